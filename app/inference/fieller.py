"""Fieller's interval for a ratio of estimates, such as the log dose that gives a response."""

from math import inf, sqrt

import numpy as np

from ..arrays import Floats
from ..fitting.fit import Fit
from ..formula.derivatives import derivative
from ..formula.evaluation import value_of
from ..formula.expression import Expression, Negation, Number, Operation
from ..formula.structure import symbols


def ratio_limits(
    numerator: float, denominator: float, moves: Floats, critical: float
) -> tuple[float, float]:
    """Return the ends of the ratios r for which numerator − r·denominator could be 0.

    `moves` has a column for each of the two, with how far each independent error moves it. Where
    the denominator could be 0 itself, both ends are open.
    """
    if not denominator:
        return -inf, inf
    ratio = numerator / denominator
    # About the estimate, where the numerator is 0, no digits cancel.
    miss, tilt = critical / denominator * np.array([moves @ [1, -ratio], moves[:, 1]])
    square, half_linear = 1 - tilt @ tilt, -(miss @ tilt)
    if not square > 0:
        return -inf, inf
    width = sqrt(half_linear**2 + square * (miss @ miss))
    low, high = (float(ratio + (half_linear + side) / square) for side in (-width, width))
    return low, high


def fieller_interval(expression: Expression, fit: Fit) -> tuple[float, float] | None:
    """Return the interval of a ratio of linear forms, or of 10 to such a power, or else None."""
    match expression:
        case Operation("^", Number(10), exponent) if ends := fieller_interval(exponent, fit):
            low, high = np.power(10.0, ends).tolist()
            return low, high
        case Negation(operand) if ends := fieller_interval(operand, fit):
            return -ends[1], -ends[0]
        case Operation("/"):
            return _of_ratio(expression, fit)
    return None


def _of_ratio(ratio: Operation, fit: Fit) -> tuple[float, float] | None:
    covariance, parts = fit.covariance, (ratio.left, ratio.right)
    slopes = [[derivative(part, name) for part in parts] for name in covariance.names]
    if any(symbols(slope) for pair in slopes for slope in pair):
        return None
    gradient = np.array([[value_of(slope, {}, ()) for slope in pair] for pair in slopes])
    numerator, denominator = (float(value_of(part, fit.values, ())) for part in parts)
    moves = covariance.scale * covariance.parameter_factor @ gradient
    return ratio_limits(numerator, denominator, moves, covariance.distribution.critical_value)
