"""Link functions: the transforms under which a curve is a straight line."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from scipy import special

from ..arrays import Floats
from ..formula.expression import Call, Expression, Negation, Number, Operation

Curve = tuple[Floats, Floats, Floats]
"""The mean, its complement and its slope by the linear predictor. The variance is the mean times
its complement. For a probability that is 1 − mean, without that subtraction's rounding."""

# The linear predictor is kept within these, where a mean and its square are still doubles.
_LARGEST_LOG, _LARGEST_PROBIT = 300.0, 25.0


def _identity(values: Floats) -> Floats:
    return values


@dataclass(frozen=True)
class Link:
    """The transforms of x and of y under which a curve is a straight line."""

    predictor: Callable[[Floats], Floats] = _identity
    response: Callable[[Floats], Floats] = _identity
    response_back: Callable[[Floats], Floats] = _identity
    name: str = "identity"
    """What R calls the link, if it is that of a family."""


@dataclass(frozen=True, kw_only=True)
class GlmLink(Link):
    """The link of a generalized linear model, with the derivatives that its solver needs."""

    symbol: str
    """The function's name in an equation."""
    curve: Callable[[Floats], Curve]
    """Gives the mean at each value of the linear predictor, with its complement and its slope."""
    bend: Callable[[Floats], Floats]
    """Gives the derivative of the slope's logarithm by the linear predictor."""
    mean_formula: Callable[[Expression], Expression]
    """Gives the formula of the mean, from that of the linear predictor."""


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
    return mean, 1 - mean, mean


def _logistic_formula(linear: Expression) -> Expression:
    return Operation("/", Number(1), Operation("+", Number(1), Call("exp", Negation(linear))))


def _normal_formula(linear: Expression) -> Expression:
    scaled = Operation("/", Negation(linear), Call("sqrt", Number(2)))
    return Operation("/", Call("erfc", scaled), Number(2))


def _logistic_bend(linear: Floats) -> Floats:
    return -np.tanh(linear / 2)


def _normal_bend(linear: Floats) -> Floats:
    return -linear.clip(-_LARGEST_PROBIT, _LARGEST_PROBIT)


def _exponential_formula(linear: Expression) -> Expression:
    return Call("exp", linear)


LOGIT = GlmLink(
    name="logit",
    symbol="logit",
    response=special.logit,
    response_back=special.expit,
    curve=_logistic_curve,
    bend=_logistic_bend,
    mean_formula=_logistic_formula,
)
PROBIT = GlmLink(
    name="probit",
    symbol="probit",
    response=special.ndtri,
    response_back=special.ndtr,
    curve=_normal_curve,
    bend=_normal_bend,
    mean_formula=_normal_formula,
)
LOG = GlmLink(
    name="log",
    symbol="ln",
    response=np.log,
    response_back=np.exp,
    curve=_exponential_curve,
    bend=np.ones_like,
    mean_formula=_exponential_formula,
)
