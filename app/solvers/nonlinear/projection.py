"""Solve in closed form for what enters the curve linearly, given the other parameters."""

import numpy as np

from ...arrays import Floats, Integers, Mask
from .problem import Problem, stepped
from .r_factors import solve_within
from .scaling import Scaling


def project(
    problem: Problem, samples: Integers, values: Floats, held: Mask | None = None
) -> tuple[Floats, Floats]:
    """Return the values with their linear parameters made best for the others, and their SSE."""
    model, linear = problem.model, problem.model.linear
    held = np.zeros(values.shape, dtype=np.bool_) if held is None else held
    if model.scaling:
        return _rescaled(problem, model.scaling, samples, values, held)
    r_factors = problem.r_factors(model.linear_parts, linear, samples, values)
    columns, residuals = r_factors[:, :, :-1], r_factors[:, :, -1]
    if linear:
        low, high = problem.low[samples, :linear], problem.high[samples, :linear]
        held = held[:, :linear]
        base = np.where(held, values[:, :linear], np.minimum(np.maximum(low, 0), high))
        residuals -= np.matvec(columns, base)
        steps = solve_within(r_factors, low - base, high - base, held)[0]
        residuals = residuals - np.matvec(columns, steps)
        values = values.copy()
        values[:, :linear] = stepped(base, steps, low, high)
    return values, problem.judged(samples, values, residuals)


def _rescaled(
    problem: Problem, scaling: Scaling, samples: Integers, values: Floats, held: Mask
) -> tuple[Floats, Floats]:
    """Return the values with their hidden scale made best, where it may move, and their SSE."""
    r_factors = problem.r_factors(problem.model.scaled_parts, 1, samples, values)
    scales = r_factors[:, 0, 1:] / r_factors[:, 0, :1]
    scaled = scaling.applied(values, scales)
    is_free = ~(held & (scaled != values)).any(axis=1)
    is_usable = (is_free & problem.within(samples, scaled) & np.isfinite(scaled).all(axis=1))[
        :, None
    ]
    values = np.where(is_usable, scaled, values)
    residuals = r_factors[:, :, 1] - r_factors[:, :, 0] * np.where(is_usable, scales, 1)
    return values, problem.judged(samples, values, residuals)
