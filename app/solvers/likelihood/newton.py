"""Minimize a deviance by Newton's method, from several starts at once, with parameters held."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import TINY, Floats, Mask
from .problem import Quadratic

NewtonSteps = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]

CONVERGED = 1e-10
"""The fall in deviance that a further step may promise. That step is 1e-5 standard errors long,
and Newton's method squares the error when it takes it."""
_MOST_STEPS = 80
"""Outcomes that are split perfectly need about 30 to show it, and other data under 10."""
_LONGEST_STEP = 10.0
"""A step may move the linear predictor this far beyond its present size. Further away, the
quadratic misleads."""
_LEAST_GAIN = 0.4
"""The share of its promise that a step must keep, or be halved. Less would let steps overshoot."""
_ROUNDING = 1e-13
"""A rise in deviance below this share of it and of the counts may be rounding, and is let pass."""
_RIDGE = 1e-15
"""This keeps a step finite where rows that are fitted perfectly leave no information."""


class Minima(NamedTuple):
    """One for each start, along the first axis of every array."""

    points: Floats
    deviances: Floats
    last_steps: Floats
    pulls: Floats
    """The slope of the least deviance by each held parameter."""
    converged: Mask


@np.errstate(all="ignore")
def minimize(
    evaluate: Callable[[Floats], Quadratic],
    starts: Floats,
    held: Floats | None = None,
    tolerance: float | Floats = CONVERGED,
    newton_steps: NewtonSteps | None = None,
    most_steps: int = _MOST_STEPS,
) -> Minima:
    """Return the minimum that each row of `starts` leads to.

    `held` has a matrix for each start. Each of its rows that is not zero is a combination of the
    coefficients, which keeps the value that it has at the start. `newton_steps` is for an
    information matrix that is stored in a form of its own.
    """
    count, newton_steps = len(starts), newton_steps or _newton_steps
    held = np.zeros((count, 0, starts.shape[1])) if held is None else held
    points, steps = starts.copy(), np.zeros_like(starts)
    deviances, falls = np.full((2, count), np.inf)
    scores = np.zeros_like(starts)
    pulls, tolerances = np.zeros(held.shape[:2]), np.broadcast_to(tolerance, count)
    active = np.arange(count)
    for _ in range(most_steps):
        trials = points[active] + steps[active]
        found = evaluate(trials)
        before = deviances[active]
        slack = _ROUNDING * (1 + np.abs(before) + found.information[:, 0, 0])
        needed = _LEAST_GAIN * np.vecdot(steps[active], scores[active])
        is_better = np.isfinite(found.deviance) & (found.deviance <= before - needed + slack)
        is_better &= np.isfinite(found.information).all(axis=(1, 2))
        steps[active[~is_better]] /= 2
        moved, score = active[is_better], found.score[is_better]
        points[moved], deviances[moved] = trials[is_better], found.deviance[is_better]
        step, pulls[moved] = newton_steps(score, found.information[is_better], held[moved])
        scores[moved], falls[moved] = score, np.abs(np.vecdot(step, score))
        reach = _LONGEST_STEP + np.sqrt(np.vecdot(points[moved], points[moved]))
        steps[moved] = step * np.minimum(1, reach / np.sqrt(np.vecdot(step, step)))[:, None]
        active = np.flatnonzero((falls > tolerances) & np.isfinite(deviances))
        if not len(active):
            break
    converged = falls <= tolerances
    last = np.where(converged[:, None], steps, 0)
    return Minima(points + last, deviances - np.where(converged, falls, 0), last, pulls, converged)


def _newton_steps(score: Floats, information: Floats, held: Floats) -> tuple[Floats, Floats]:
    """Return the steps, and from their Lagrange multipliers the slopes of the deviance."""
    count, conditions, size = held.shape
    system = np.zeros((count, size + conditions, size + conditions))
    system[:, :size, :size] = information
    system[:, size:, :size], system[:, :size, size:] = held, held.mT
    diagonal = np.einsum("bii->bi", system)
    diagonal[:, :size] += _RIDGE * diagonal[:, :size].max(axis=1, keepdims=True) + TINY
    diagonal[:, size:] = ~held.any(axis=2)
    targets = np.zeros((count, size + conditions, 1))
    targets[:, :size, 0] = score
    solved = np.linalg.solve(system, targets)[..., 0]
    return solved[:, :size], -2 * solved[:, size:]
