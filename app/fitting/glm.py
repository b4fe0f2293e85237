"""The families that are fitted by maximum likelihood: the binomial and the Poisson."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan
from typing import ClassVar

import numpy as np
from scipy import special

from ..arrays import Floats, Mask
from .family import Family
from .links import LOG, LOGIT, Curve, GlmLink

_LARGEST_COUNT = 1e15
"""Beyond this, a double does not tell whole numbers from others."""


@dataclass(frozen=True)
class GlmFamily(Family):
    """A family with all that its solver, its checks and its sentences need.

    A new one gives its names, `variance`, `variance_growth` and `deviances`. The defaults suit
    any counts over an exposure.
    """

    link: GlmLink

    canonical_link: ClassVar[GlmLink | None] = None
    """The link under which the observed information is the expected one."""
    largest_mean: ClassVar[float] = inf
    ratios: ClassVar[dict[str, str]] = {LOG.name: "rate ratio"}
    """What the exponential of a coefficient is called, under each link that gives it a meaning."""
    observation: ClassVar[str] = "A count"
    domain: ClassVar[str] = "a whole number from 0"
    """These two say in a refusal what `is_possible` allows."""
    all_zero: ClassVar[str] = "Every count is 0"
    separation: ClassVar[str] = "Some rows that the model can single out hold only zeros"
    """Why estimates run away. It may call the predictors {model}."""
    separation_advice: ClassVar[str] = "Join rare levels"

    @abstractmethod
    def variance_growth(self, mean: Floats, complement: Floats) -> Floats:
        """Return the derivative of the variance's logarithm by the mean."""

    def curve(self, linear: Floats) -> Curve:
        """Return the mean at each linear predictor, with its complement and its slope."""
        mean, _, slope = self.link.curve(linear)
        return mean, self.variance(mean) / mean, slope

    def total_deviance(self, response: Floats, sizes: Floats | None, curve: Curve) -> Floats:
        """Return the deviance of the rows along the last axis."""
        return _sum(self.deviances(response, curve[0]), sizes)

    def saturated_log_likelihood(self, response: Floats, sizes: Floats) -> float:
        """Return the log-likelihood of a model that fits every row, or NaN to give no AIC."""
        return nan

    def can_be_overdispersed(self, sizes: Floats | None) -> bool:
        """Return whether rows of these sizes could vary more than the family supposes."""
        return not self.estimates_scale

    def is_possible(self, values: Floats) -> Mask:
        """Return whether each value could have been observed."""
        return are_counts(values)

    @property
    def ratio_name(self) -> str:
        """What the exponential of a coefficient is called, or nothing if it has no meaning."""
        return self.ratios.get(self.link.name, "")


class Binomial(GlmFamily):
    """Outcomes that are yes or no, as the share of each row's trials that were yes."""

    name = r_name = "binomial"
    is_proportion = True
    canonical_link = LOGIT
    largest_mean = 1.0
    ratios: ClassVar[dict[str, str]] = {LOGIT.name: "odds ratio"}
    all_zero = "No outcome is yes"
    separation = "{model} splits some or all of the outcomes perfectly"
    separation_advice = "Add rows where both outcomes occur"

    def variance(self, means: Floats) -> Floats:
        return means * (1 - means)

    def variance_growth(self, mean: Floats, complement: Floats) -> Floats:
        return 1 / mean - 1 / complement

    def deviances(self, response: Floats, means: Floats) -> Floats:
        return _binomial_deviances(response, means, 1 - means)

    def curve(self, linear: Floats) -> Curve:
        return self.link.curve(linear)

    def total_deviance(self, response: Floats, sizes: Floats | None, curve: Curve) -> Floats:
        """Return the deviance along the last axis, with all its digits for a probability near 1."""
        mean, complement, _ = curve
        if sizes is None:  # A single outcome needs only its own probability.
            return np.asarray(-2 * np.log(response * mean + (1 - response) * complement).sum(-1))
        return _sum(_binomial_deviances(response, mean, complement), sizes)

    def saturated_log_likelihood(self, response: Floats, sizes: Floats) -> float:
        if not self.can_be_overdispersed(sizes):
            return 0.0
        counts = np.rint(sizes * response)
        ways = -special.betaln(counts + 1, sizes - counts + 1) - np.log(sizes + 1)
        return float((ways - sizes * (special.entr(response) + special.entr(1 - response))).sum())

    def can_be_overdispersed(self, sizes: Floats | None) -> bool:
        """Return False for single outcomes, whose variance follows from their mean alone."""
        return sizes is not None and bool(sizes.max() > 1)


class Poisson(GlmFamily):
    """Counts of independent events, as the rate over each row's exposure."""

    name, r_name = "Poisson", "poisson"
    canonical_link = LOG

    def variance(self, means: Floats) -> Floats:
        return means

    def variance_growth(self, mean: Floats, complement: Floats) -> Floats:
        return 1 / mean

    def deviances(self, response: Floats, means: Floats) -> Floats:
        return 2 * (_log_ratios(response, means) - (response - means))

    def saturated_log_likelihood(self, response: Floats, sizes: Floats) -> float:
        counts = np.rint(sizes * response)
        return float((special.xlogy(counts, counts) - counts - special.gammaln(counts + 1)).sum())


@dataclass(frozen=True)
class Dispersion:
    """Pearson's χ² of one fit, or of all groups together."""

    chi_squared: float
    degrees_of_freedom: int
    can_exceed: bool
    """Whether the rows could vary more than their family supposes."""

    @classmethod
    def of_all(cls, parts: Sequence["Dispersion"]) -> "Dispersion":
        """Return the dispersion of several fits together."""
        freedom = sum(each.degrees_of_freedom for each in parts)
        can_exceed = any(each.can_exceed for each in parts)
        return cls(sum(each.chi_squared for each in parts), freedom, can_exceed)

    @property
    def ratio(self) -> float:
        """How many times the variance is what the family supposes."""
        return self.chi_squared / self.degrees_of_freedom if self.degrees_of_freedom > 0 else nan

    @property
    def p(self) -> float:
        return float(special.chdtrc(self.degrees_of_freedom, self.chi_squared))


def are_counts(values: Floats) -> Mask:
    """Return whether each value is a whole number from 0."""
    return np.asarray((values >= 0) & (values == values.round()) & (values <= _LARGEST_COUNT))


def _sum(deviances: Floats, sizes: Floats | None) -> Floats:
    return np.asarray(deviances.sum(axis=-1) if sizes is None else deviances @ sizes)


def _log_ratios(observed: Floats, expected: Floats) -> Floats:
    """Return observed · ln(observed/expected), which is 0 where nothing was observed."""
    return np.asarray(observed * np.log((observed + (observed == 0)) / expected))


def _binomial_deviances(response: Floats, mean: Floats, complement: Floats) -> Floats:
    return 2 * (_log_ratios(response, mean) + _log_ratios(1 - response, complement))
