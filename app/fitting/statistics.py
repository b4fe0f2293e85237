"""Figures that follow from a fit's deviance. Each is exact until it is rounded at the end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf, nan

from ..arrays import Floats
from .covariance import Distribution
from .family import NORMAL, Family
from .sample import Sample

_ROOT_BITS = 80
"""A root is taken to this many bits, so that rounding it to a double's 53 is all but exact."""


def rounded(value: Fraction) -> float:
    """Return the nearest double, which is infinite beyond the range of doubles."""
    return quotient(value.numerator, value.denominator)


def quotient(numerator: int, denominator: int) -> float:
    """Return the double nearest to a ratio of integers, or infinity beyond the range of doubles."""
    try:
        return numerator / denominator
    except OverflowError:
        return inf if (numerator > 0) == (denominator > 0) else -inf


def square_root(value: Fraction) -> float:
    """Return the double nearest to the root, even where the square is beyond a double's range."""
    numerator, denominator = value.numerator, value.denominator
    if numerator < 0:
        return nan
    shift = max(0, _ROOT_BITS - (numerator.bit_length() - denominator.bit_length()) // 2)
    return quotient(math.isqrt((numerator << 2 * shift) // denominator), 1 << shift)


@dataclass(frozen=True)
class JointScatter:
    """The scatter of all the groups of a joint fit, which each group's errors rest on."""

    shared: tuple[str, ...]
    """The parameters that have one value in all groups."""
    free_parameters: int
    degrees_of_freedom: int
    deviance: Fraction
    """The deviance of all the groups, on this group's scale of weights."""


@dataclass(frozen=True)
class FitStatistics:
    """The deviance of a fit and its degrees of freedom, and all that follows from them."""

    size: int
    free_parameters: int
    """For one group of a joint fit, only its own are counted."""
    deviance: Fraction
    """For a normal response, the sum of the squared residuals, with weights of mean 1."""
    null_deviance: Fraction
    """The deviance of one mean for all rows."""
    about_zero: Fraction
    """The weighted sum of the squares of the response."""
    confidence: float
    known_variance: Fraction | None = None
    """The variance of a row of weight 1, where absolute error bars or the family give it."""
    log_weights: float = 0.0
    """Σ ln w, with the weights scaled to a mean of 1."""
    family: Family = NORMAL
    joint: JointScatter | None = None

    @classmethod
    def of_sums(
        cls, sample: Sample, free_parameters: int, sums: Sequence[Fraction], confidence: float
    ) -> "FitStatistics":
        """Return those of the weighted squares of the residuals, about the mean and about zero."""
        deviance, null_deviance, about_zero = sums
        weighting, variance = sample.weighting, None
        if weighting and weighting.absolute:
            variance = 1 / Fraction(weighting.mean)
        figures = deviance, null_deviance, about_zero, confidence, variance
        return cls(sample.size, free_parameters, *figures, weighting.log_sum if weighting else 0.0)

    @classmethod
    def of_residuals(
        cls, sample: Sample, residuals: Floats, free_parameters: int, confidence: float
    ) -> "FitStatistics":
        """Return those of a fit in floating point, whose residuals must be finite."""
        sums = sample.sum_of_squares(residuals), sample.about_mean, sample.about_zero
        return cls.of_sums(sample, free_parameters, sums, confidence)

    @property
    def degrees_of_freedom(self) -> int:
        """The residual degrees of freedom, which for a joint fit are those of all its groups."""
        return self.joint.degrees_of_freedom if self.joint else self.size - self.free_parameters

    @property
    def sum_of_squares(self) -> float:
        return rounded(self.deviance)

    @cached_property
    def mean_square(self) -> Fraction | None:
        """The deviance for each degree of freedom, or None where there are none."""
        freedom = self.degrees_of_freedom
        return (self.joint or self).deviance / freedom if freedom > 0 else None

    @cached_property
    def standard_error(self) -> float:
        """The standard error of the estimate: the root of the mean square."""
        return nan if self.mean_square is None else square_root(self.mean_square)

    @property
    def exact_variance(self) -> Fraction | None:
        """The variance of an observation of weight 1, from which all errors and intervals scale."""
        return self.mean_square if self.known_variance is None else self.known_variance

    @cached_property
    def variance(self) -> float:
        return nan if self.exact_variance is None else rounded(self.exact_variance)

    @property
    def deviation(self) -> float:
        """The root of `variance`, even where that is beyond a double's range."""
        known = self.known_variance
        return self.standard_error if known is None else square_root(known)

    @cached_property
    def r_squared(self) -> float:
        return self._share_explained(self.deviance, self.null_deviance)

    @property
    def r_squared_about_zero(self) -> float:
        return self._share_explained(self.deviance, self.about_zero)

    @property
    def adjusted_r_squared(self) -> float:
        """R² adjusted for the number of parameters. One group of a joint fit has none."""
        if self.joint or self.mean_square is None or self.size < 2:
            return nan
        return self._share_explained(self.mean_square, self.null_deviance / (self.size - 1))

    @property
    def multiple_r(self) -> float:
        """The root of R², or NaN where the fit has no R²."""
        share = self.family.r_squared(self.deviance, self.null_deviance)
        return nan if share is None else square_root(share)

    @property
    def aicc(self) -> float:
        """Akaike's criterion, comparable across weightings. With a known variance it is χ² + 2p.

        One group of a joint fit has none.
        """
        if self.joint:
            return nan
        if self.known_variance is not None:
            return rounded(self.deviance / self.known_variance) + 2 * self.free_parameters
        estimated = self.free_parameters + 1  # the variance too
        if self.size - estimated - 1 <= 0:
            return nan
        if self.deviance == 0:
            return -inf
        log_deviance = math.log(self.deviance.numerator) - math.log(self.deviance.denominator)
        penalty = 2 * estimated + 2 * estimated * (estimated + 1) / (self.size - estimated - 1)
        return self.size * (log_deviance - math.log(self.size)) - self.log_weights + penalty

    @cached_property
    def distribution(self) -> Distribution:
        """Student's t on the residual degrees of freedom, or z where the variance is known."""
        is_known = self.known_variance is not None
        return Distribution(inf if is_known else self.degrees_of_freedom, self.confidence)

    def weighted_by(self, weight: float) -> float:
        """Return the deviance with every weight multiplied by this one."""
        return rounded(self.deviance * Fraction(weight))

    def _share_explained(self, left: Fraction, whole: Fraction) -> float:
        share = self.family.r_squared(left, whole)
        return nan if share is None else rounded(share)
