"""Figures that follow from a fit's sums of squares. Each is rounded once, at the end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf, nan

import numpy as np

from ..arrays import Floats
from .covariance import Distribution
from .family import NORMAL, Family
from .sample import Sample


def rounded(value: Fraction) -> float:
    return quotient(value.numerator, value.denominator)


def quotient(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return inf if (numerator > 0) == (denominator > 0) else -inf


def square_root(value: Fraction) -> float:
    """The nearest double, even where the square is beyond a double's range."""
    if value < 0:
        return nan
    shift = max(0, 80 - (value.numerator.bit_length() - value.denominator.bit_length()) // 2)
    root = math.isqrt((value.numerator << 2 * shift) // value.denominator)
    return rounded(Fraction(root, 1 << shift))


@dataclass(frozen=True)
class FitStatistics:
    size: int
    free_parameters: int
    deviance: Fraction
    """For a normal response, the sum of the squared residuals, with weights of mean 1."""
    null_deviance: Fraction
    """The deviance of one mean for all rows."""
    about_zero: Fraction
    confidence: float
    known_variance: Fraction | None = None
    """That of a row of weight 1, when absolute error bars give it."""
    log_weights: float = 0.0
    """Σ ln w, with the weights scaled to a mean of 1."""
    family: Family = NORMAL

    @classmethod
    def of_sums(
        cls, sample: Sample, free_parameters: int, sums: Sequence[Fraction], confidence: float
    ) -> "FitStatistics":
        """From the weighted squares of the residuals, about the mean, and about zero."""
        sse, about_mean, about_zero = sums
        log_weights = sample.weighting.log_sum if sample.weighting else 0.0
        figures = sse, about_mean, about_zero, confidence, known_variance(sample), log_weights
        return cls(sample.size, free_parameters, *figures)

    @classmethod
    def of_residuals(
        cls, sample: Sample, residuals: Floats, free_parameters: int, confidence: float
    ) -> "FitStatistics":
        """For fits in floating point. The residuals must be finite."""
        sums = sample.sum_of_squares(residuals), sample.about_mean, sample.about_zero
        return cls.of_sums(sample, free_parameters, sums, confidence)

    @classmethod
    def of_means(
        cls, family: Family, sample: Sample, means: Floats, free_parameters: int, confidence: float
    ) -> "FitStatistics":
        """Return the statistics of fitted means, for a response that is not normal."""
        overall = np.full(sample.size, np.average(sample.response, weights=sample.prior_weights))
        deviance, null = (Fraction(family.deviance(sample, each)) for each in (means, overall))
        variance = None if family.estimates_scale else Fraction(1)
        figures = deviance, null, Fraction(0), confidence, variance
        return cls(sample.size, free_parameters, *figures, family=family)

    @property
    def degrees_of_freedom(self) -> int:
        return self.size - self.free_parameters

    @property
    def sum_of_squares(self) -> float:
        return rounded(self.deviance)

    @cached_property
    def mean_square(self) -> Fraction | None:
        return self.deviance / self.degrees_of_freedom if self.degrees_of_freedom > 0 else None

    @cached_property
    def standard_error(self) -> float:
        return nan if self.mean_square is None else square_root(self.mean_square)

    @property
    def exact_variance(self) -> Fraction | None:
        return self.mean_square if self.known_variance is None else self.known_variance

    @cached_property
    def variance(self) -> float:
        """That of one observation of weight 1, from which all errors and intervals scale."""
        return nan if self.exact_variance is None else rounded(self.exact_variance)

    @property
    def deviation(self) -> float:
        """The root of `variance`, even where that is beyond a double's range."""
        return nan if self.exact_variance is None else square_root(self.exact_variance)

    @cached_property
    def r_squared(self) -> float:
        return _share_explained(self.deviance, self.null_deviance)

    @property
    def r_squared_about_zero(self) -> float:
        return _share_explained(self.deviance, self.about_zero)

    @property
    def adjusted_r_squared(self) -> float:
        if self.mean_square is None or self.size < 2:
            return nan
        return _share_explained(self.mean_square, self.null_deviance / (self.size - 1))

    @property
    def multiple_r(self) -> float:
        return square_root(1 - self.deviance / self.null_deviance) if self.null_deviance else nan

    @property
    def aicc(self) -> float:
        """Comparable across weightings. Where the variance is known, it is χ² + 2p."""
        if self.known_variance is not None:
            return rounded(self.deviance / self.known_variance) + 2 * self.free_parameters
        k = self.free_parameters + 1
        if self.size - k - 1 <= 0:
            return nan
        if self.deviance == 0:
            return -inf
        log_sse = math.log(self.deviance.numerator) - math.log(self.deviance.denominator)
        penalty = 2 * k + 2 * k * (k + 1) / (self.size - k - 1)
        return self.size * (log_sse - math.log(self.size)) - self.log_weights + penalty

    @cached_property
    def distribution(self) -> Distribution:
        is_known = self.known_variance is not None
        return Distribution(inf if is_known else self.degrees_of_freedom, self.confidence)

    def weighted_by(self, weight: float) -> float:
        return rounded(self.deviance * Fraction(weight))


def known_variance(sample: Sample) -> Fraction | None:
    if sample.weighting is None or not sample.weighting.absolute:
        return None
    return 1 / Fraction(sample.weighting.mean)


def _share_explained(left: Fraction, whole: Fraction) -> float:
    return rounded(1 - left / whole) if whole else nan
