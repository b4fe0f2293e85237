"""Levenberg-Marquardt within bounds from many starts at once, linear parameters projected out."""

import numpy as np

from ...arrays import Floats, Mask
from .problem import Problem
from .projection import project
from .r_factors import column_sizes, squared_lengths
from .step_limits import StepLimits
from .trials import Starts, Trials

SETTLED = 1e-10
"""A descent is over when its next step promises less than this share of the SSE."""
_STUCK = 1e16
"""Damping at which even the shortest steps have failed."""
_GOOD_STEP = 0.3
"""A step that delivers this share of what it promised earns less damping, as is usual."""
_RETURNING = (1.2, 100)
"""What a runaway's probe delivers over what it promised, if the parameter is on its way back.
Less is a true runaway, and more is only rounding."""


def descend(
    problem: Problem,
    starts: Starts,
    steps: int,
    *,
    tolerance: Floats | float = SETTLED,
    damping: float = 0.0,
    held: Mask | None = None,
) -> Trials:
    """Return where each start gets to in at most `steps`, with the `held` parameters unchanged.

    A descent ends when its next step promises to save less than `tolerance` of its SSE.
    """
    held = np.zeros(starts.values.shape, dtype=np.bool_) if held is None else held
    first, _ = project(
        problem, starts.samples, problem.clipped(starts.samples, starts.values), held
    )
    trials = problem.tried(Starts(starts.samples, first))
    trials.settled[:] = True
    dampings, tolerances = np.full(len(trials), damping), np.full(len(trials), tolerance)
    metric = np.zeros_like(first)
    active = np.flatnonzero(trials.sse < np.inf)
    for remaining in range(steps, -1, -1):
        samples, values = trials.samples[active], trials.values[active]
        here, before, stiffness = trials.r_factors[active], trials.sse[active], dampings[active]
        # Measure each parameter by the effect that the linear ones cannot absorb. Remembering
        # earlier effects keeps it from leaping once it has almost none.
        sizes = metric[active] = np.maximum(0.5 * metric[active], _effects(problem, values, here))
        limits, noise = (
            StepLimits(problem, samples, values, here, before),
            problem.noise(samples, before),
        )
        enough = tolerances[active] * before + noise
        moves, promised, pinned, is_probe = limits.step(
            held[active], sizes * np.sqrt(stiffness)[:, None], enough
        )
        is_free = stiffness < _STUCK
        trials.pinned[active[is_free]] = pinned[is_free]
        going = (promised > np.where(is_probe, noise, enough)) & is_free
        if not remaining or not going.any():
            trials.settled[active[going & ~is_probe]] = False
            break
        ahead, curvature = limits.after(moves), promised / squared_lengths(moves * sizes)
        if not going.all():
            active, samples, is_probe = active[going], samples[going], is_probe[going]
            ahead, before, stiffness = ahead[going], before[going], stiffness[going]
            promised, curvature = promised[going], curvature[going]
        if problem.model.linear or problem.model.scaling:
            ahead = project(problem, samples, ahead, held[active])[0]
        there, after = problem.linearize(samples, ahead)
        delivered = (before - after) / promised
        # The curvature along the step is the damping that would about halve it.
        eased = np.where(delivered > _GOOD_STEP, stiffness / 5, curvature)
        is_returning = (delivered > _RETURNING[0]) & (delivered < _RETURNING[1])
        better = np.where(is_probe, is_returning, delivered > 0)
        stiffened = np.where(is_probe, _STUCK, 4 * curvature)
        dampings[active] = np.fmin(np.where(better, eased, stiffened), _STUCK)
        moved = active[better]
        trials.values[moved], trials.r_factors[moved] = ahead[better], there[better]
        trials.sse[moved] = after[better]
    return trials


def _effects(problem: Problem, values: Floats, r_factors: Floats) -> Floats:
    """Return the size of each parameter's effect that the linear parameters cannot absorb."""
    linear, columns = problem.model.linear, r_factors[:, :, :-1]
    if scaling := problem.model.scaling:
        curves = np.matvec(columns, scaling.powers * values + scaling.shifts)
        shares = np.vecmat(curves, columns) / squared_lengths(curves)[:, None]
        columns = columns - curves[:, :, None] * np.nan_to_num(shares)[:, None]
    return column_sizes(columns[:, linear:])
