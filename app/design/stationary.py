"""The peak, dip or saddle of a second-order surface."""

from fractions import Fraction

import numpy as np

from ..fitting.fit import Fit
from ..fitting.parts import Curvature, NormalEquations, StationaryPoint
from ..fitting.statistics import rounded
from ..solvers.exact.rationals import fraction, rationals
from .design import Design


def stationary_point(
    fit: Fit, equations: NormalEquations, design: Design
) -> StationaryPoint | None:
    """Return where the surface is level, if it is quadratic and curves in every direction."""
    count = len(design.predictors)
    if any(len(term) > 2 or max(term, default=0) >= count for term in equations.terms):
        return None
    slopes = [[Fraction(0)] for _ in range(count)]
    curvature = [[Fraction(0)] * count for _ in range(count)]
    for term, coefficient in zip(equations.terms, equations.solution, strict=True):
        if len(term) == 1:
            slopes[term[0]][0] -= coefficient
        elif term:
            curvature[term[0]][term[1]] += coefficient
            curvature[term[1]][term[0]] += coefficient
    try:
        solved = rationals(curvature).solve(rationals(slopes))
    except ZeroDivisionError:
        return None
    point = [np.array([rounded(fraction(entry))]) for entry in solved.entries()]
    height = fit.surface.values(point)
    transforms = (*design.predictors, design.response)
    *x, y = (float(each.back(at)[0]) for each, at in zip(transforms, [*point, height], strict=True))
    is_inside = fit.leverages(point)[0] <= fit.leverages(fit.sample.predictors).max() * (1 + 1e-9)
    kind = _kind(curvature, design.response.rises)
    return StationaryPoint(
        tuple(x), y, kind, not is_inside, tuple(np.ravel([*point, height]).tolist())
    )


def _kind(curvature: list[list[Fraction]], rises: bool) -> Curvature:
    """Return the kind of point by Sylvester's criterion, which needs no common units."""
    sign = 1 if curvature[0][0] > 0 else -1
    for size in range(1, len(curvature) + 1):
        if rationals([row[:size] for row in curvature[:size]]).det() * sign**size <= 0:
            return "saddle"
    return "minimum" if (sign > 0) == rises else "maximum"
