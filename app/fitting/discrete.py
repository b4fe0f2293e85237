"""The binomial and Poisson families, for outcomes that are yes or no and for counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import nan, pi, sqrt

import numpy as np
from scipy import special

from ..arrays import Floats
from ..formula.expression import Call, Expression, Negation, Number, Operation
from .family import Family, Link

Curve = tuple[Floats, Floats, Floats]
"""The mean, its complement and its slope by the linear predictor. The variance is the mean times
its complement, which is 1 − mean for a probability, without that subtraction's rounding, and 1 for
a rate."""

# The linear predictor is kept within these, where a mean and its square are still doubles.
_LARGEST_LOG, _LARGEST_PROBIT = 300.0, 25.0


@dataclass(frozen=True)
class DiscreteFamily(Family):
    """A family with the derivatives that maximum likelihood needs."""

    link_name: str
    curve: Callable[[Floats], Curve]
    bend: Callable[[Floats], Floats]
    """The derivative of the slope's logarithm by the linear predictor."""
    mean_formula: Callable[[Expression], Expression]
    """Writes the mean, given the linear predictor."""

    @property
    def is_binomial(self) -> bool:
        return self.name == "binomial"

    @property
    def is_canonical(self) -> bool:
        """Whether the observed information is the expected one."""
        return self.link_name != "probit"

    def variance_growth(self, mean: Floats, complement: Floats) -> Floats:
        """Return the derivative of the variance's logarithm by the mean."""
        return 1 / mean - 1 / complement if self.is_binomial else 1 / mean

    def total_deviance(self, response: Floats, sizes: Floats | None, curve: Curve) -> Floats:
        """Return the deviance along the last axis, with all its digits for a probability near 1."""
        mean, complement, _ = curve
        if self.is_binomial and sizes is None:  # A single outcome needs only its own probability.
            return np.asarray(-2 * np.log(response * mean + (1 - response) * complement).sum(-1))
        if self.is_binomial:
            deviances = _binomial_deviances(response, mean, complement)
        else:
            deviances = self.deviances(response, mean)
        return np.asarray(deviances.sum(axis=-1) if sizes is None else deviances @ sizes)


@dataclass(frozen=True)
class Dispersion:
    """Pearson's χ² of one fit, or of all groups together."""

    chi_squared: float
    degrees_of_freedom: int
    can_exceed: bool
    """False for single yes/no outcomes, whose variance follows from their mean alone."""

    @classmethod
    def of_all(cls, parts: Sequence["Dispersion"]) -> "Dispersion":
        """Return that of several fits together."""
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


def _log_ratios(observed: Floats, expected: Floats) -> Floats:
    """Return observed · ln(observed/expected), which is 0 where nothing was observed."""
    return np.asarray(observed * np.log((observed + (observed == 0)) / expected))


def _binomial_deviances(response: Floats, mean: Floats, complement: Floats) -> Floats:
    return 2 * (_log_ratios(response, mean) + _log_ratios(1 - response, complement))


def _logistic_curve(linear: Floats) -> Curve:
    odds = np.exp(linear.clip(-_LARGEST_LOG, _LARGEST_LOG))
    complement = 1 / (1 + odds)
    mean = odds * complement
    return mean, complement, mean * complement


def _normal_curve(linear: Floats) -> Curve:
    linear = linear.clip(-_LARGEST_PROBIT, _LARGEST_PROBIT)
    return special.ndtr(linear), special.ndtr(-linear), np.exp(linear * linear / -2) / sqrt(2 * pi)


def _exponential_curve(linear: Floats) -> Curve:
    mean = np.exp(linear.clip(-_LARGEST_LOG, _LARGEST_LOG))
    return mean, np.ones(1), mean


def _logistic_formula(linear: Expression) -> Expression:
    return Operation("/", Number(1), Operation("+", Number(1), Call("exp", Negation(linear))))


def _normal_formula(linear: Expression) -> Expression:
    scaled = Operation("/", Negation(linear), Call("sqrt", Number(2)))
    return Operation("/", Call("erfc", scaled), Number(2))


def _binomial_variance(mean: Floats) -> Floats:
    return mean * (1 - mean)


LOGIT = DiscreteFamily(
    name="binomial",
    link=Link(response=special.logit, response_back=special.expit),
    link_slope=lambda mean: 1 / _binomial_variance(mean),
    variance=_binomial_variance,
    deviances=lambda response, mean: _binomial_deviances(response, mean, 1 - mean),
    estimates_scale=False,
    link_name="logit",
    curve=_logistic_curve,
    bend=lambda linear: -np.tanh(linear / 2),
    mean_formula=_logistic_formula,
)
PROBIT = DiscreteFamily(
    name="binomial",
    link=Link(response=special.ndtri, response_back=special.ndtr),
    link_slope=lambda mean: 1 / _normal_curve(special.ndtri(mean))[2],
    variance=LOGIT.variance,
    deviances=LOGIT.deviances,
    estimates_scale=False,
    link_name="probit",
    curve=_normal_curve,
    bend=lambda linear: -linear.clip(-_LARGEST_PROBIT, _LARGEST_PROBIT),
    mean_formula=_normal_formula,
)
POISSON = DiscreteFamily(
    name="poisson",
    link=Link(response=np.log, response_back=np.exp),
    link_slope=np.reciprocal,
    variance=np.positive,
    deviances=lambda response, mean: 2 * (_log_ratios(response, mean) - (response - mean)),
    estimates_scale=False,
    link_name="log",
    curve=_exponential_curve,
    bend=np.ones_like,
    mean_formula=lambda linear: Call("exp", linear),
)
