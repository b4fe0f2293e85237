"""Does a response surface have an optimum, and how well is its place known?"""

from functools import cache

import numpy as np

from ...arrays import Floats
from ...design.design import Design
from ...fitting.fit import Fit
from ...fitting.parts import StationaryPoint
from ..claims import WHOLE, Claim, Evidence

_DIRECTIONS = 256
"""Tried beside the axes of the data and of the surface, in search of the least certain one."""


def optimum_claim(evidence: Evidence, point: StationaryPoint) -> Claim:
    """Return the claim that the surface curves as it seems to, and that it has an optimum.

    A maximum or a minimum must curve in every direction, so its p-value is the largest of all the
    directions'. A saddle must rise in some direction and fall in another.
    """
    fit = evidence.fit
    t = _curvature_t_values(fit)
    weakest = min(t.max(), -t.min()) if point.kind == "saddle" else np.abs(t).min()
    p = 0.0 if evidence.leaves_no_scatter else fit.covariance.distribution.p_value(float(weakest))
    if point.kind == "saddle":
        # The best of several directions was chosen.
        return Claim("saddle", WHOLE, min(p * len(point.x), 1.0))
    is_outside = point.extrapolated or np.isnan([*point.x, point.y]).any()
    return Claim("optimum", WHOLE, 1.0 if is_outside else p)


@np.errstate(all="ignore")
def stationary_interval(
    fit: Fit, design: Design, point: StationaryPoint
) -> tuple[list[float], list[float]]:
    """Return the low and the high ends of the stationary point's place, by the delta method."""
    place = np.array(point.as_fitted[:-1])
    # How each parameter tilts the surface there. The point then moves until it is level again.
    tilts = _second_derivatives(fit) @ place
    for row, term in enumerate(fit.terms):
        if len(term) == 1:
            tilts[row, term[0]] = 1
    moves = np.linalg.solve(_hessian(fit), tilts.T)
    errors = np.array([_standard_error(fit, each) for each in moves])
    margins = fit.covariance.distribution.critical_value * errors
    ends = [
        sorted(transform.back(np.array([middle - margin, middle + margin])).tolist())
        for transform, middle, margin in zip(design.predictors, place, margins, strict=True)
    ]
    return [low for low, _ in ends], [high for _, high in ends]


def _curvature_t_values(fit: Fit) -> Floats:
    """Return the surface's curvature in each of many directions, in standard errors."""
    spreads = np.array([np.ptp(x) for x in fit.sample.predictors])
    hessian = _hessian(fit)
    principal = np.linalg.eigh(hessian * np.outer(spreads, spreads)).eigenvectors.T
    directions = np.vstack([principal, _other_directions(len(spreads))]) * spreads
    slopes = np.einsum("di,pij,dj->dp", directions, _second_derivatives(fit), directions)
    curvatures = np.einsum("di,ij,dj->d", directions, hessian, directions)
    return np.asarray(curvatures / _standard_error(fit, slopes))


@cache
def _other_directions(count: int) -> Floats:
    return np.vstack([np.eye(count), np.random.default_rng(0).normal(size=(_DIRECTIONS, count))])


def _second_derivatives(fit: Fit) -> Floats:
    """Return the matrix of second derivatives of each parameter's term."""
    count = len(fit.sample.predictors)
    matrices = np.zeros((len(fit.terms), count, count))
    for matrix, term in zip(matrices, fit.terms, strict=True):
        if len(term) == 2:
            matrix[term[0], term[1]] += 1
            matrix[term[1], term[0]] += 1
    return matrices


def _hessian(fit: Fit) -> Floats:
    return np.tensordot([*fit.values.values()], _second_derivatives(fit), 1)


def _standard_error(fit: Fit, slopes: Floats) -> Floats:
    """Return the standard error of each row's combination of the parameters."""
    free = [[*fit.values].index(name) for name in fit.covariance.names]
    moves = slopes[..., free] @ fit.covariance.parameter_factor.T
    return np.asarray(fit.covariance.scale * np.linalg.norm(moves, axis=-1))
