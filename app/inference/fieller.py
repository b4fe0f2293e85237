"""Fieller's interval for a ratio of estimates, such as the log dose that gives a response."""

from math import inf

import numpy as np

from ..arrays import Floats
from ..fitting.fit import Fit
from ..formula.derivatives import derivative
from ..formula.evaluation import value_of
from ..formula.expression import Expression, Negation, Number, Operation
from ..formula.structure import symbols


def fieller_margins(misses: Floats, tilt: Floats, own_misses: Floats | float = 0.0) -> Floats:
    """Return how far below and how far above each of several ratios its interval ends, as two rows.

    All are in units of the denominator over the critical value. `misses` has a column for each
    ratio r, with how far each independent error moves numerator − r·denominator, and `tilt` says
    the same of the denominator. `own_misses` are errors of the numerators alone. Where the
    denominator could be 0, both ends are open.
    """
    # Measured from the estimate, where numerator − r·denominator is 0, no digits cancel.
    square, half_linear = 1 - tilt @ tilt, -(tilt @ misses)
    if not square > 0:
        return np.outer([-inf, inf], np.ones(misses.shape[1]))
    width = np.sqrt(half_linear**2 + square * ((misses**2).sum(axis=0) + own_misses**2))
    return np.asarray((half_linear + np.outer([-1, 1], width)) / square)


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
    if not denominator:
        return -inf, inf
    reach, value = covariance.distribution.critical_value / denominator, numerator / denominator
    moves = reach * covariance.scale * covariance.parameter_factor @ gradient
    low, high = value + fieller_margins(moves @ [[1], [-value]], moves[:, 1])[:, 0]
    return float(low), float(high)
