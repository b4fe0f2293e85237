"""Levenberg-Marquardt within bounds from many starts at once, linear parameters projected out."""

import numpy as np

from ...arrays import Floats, Mask
from .problem import Problem, stepped
from .trials import Starts, Trials
from .triangles import column_sizes, solve_within, squared_lengths

SETTLED = 1e-10
"""A descent is over when its next step promises less than this share of the SSE."""
_STUCK = 1e16
"""Damping at which even the shortest steps have failed."""
_FIRST_GAP = 0.1


def descend(
    problem: Problem,
    starts: Starts,
    steps: int,
    *,
    tolerance: Floats | float = SETTLED,
    damping: float = 0.0,
    held: Mask | None = None,
) -> Trials:
    """Take up to `steps` from each start, until one promises under `tolerance` of its SSE."""
    linear = problem.model.linear
    held = np.zeros(starts.values.shape, dtype=np.bool_) if held is None else held
    first = problem.project(starts.samples, problem.clipped(starts.samples, starts.values), held)[0]
    trials = problem.tried(Starts(starts.samples, first))
    trials.settled[:] = True
    dampings, gaps = np.full(len(trials), damping), np.full(len(trials), _FIRST_GAP)
    metric, tolerances = np.zeros_like(first), np.full(len(trials), tolerance)
    active = np.flatnonzero(trials.sse < np.inf)
    for remaining in range(steps, -1, -1):
        samples, values = trials.samples[active], trials.values[active]
        here, before, stiffness = trials.triangles[active], trials.sse[active], dampings[active]
        low, high = problem.low[samples], problem.high[samples]
        # Measure each parameter by the effect that the linear ones cannot absorb. Remembering
        # earlier effects keeps it from leaping once it has almost none.
        sizes = 0.5 * metric[active]
        sizes[:, linear:] = np.maximum(sizes[:, linear:], column_sizes(here[:, linear:, linear:-1]))
        metric[active] = sizes
        resistance = sizes * np.sqrt(stiffness)[:, None]
        moves, promised, pinned = solve_within(
            here, low - values, high - values, held[active], resistance
        )
        trials.pinned[active] = pinned
        enough = tolerances[active] * before + problem.noise(samples, before)
        going = (promised > enough) & (stiffness < _STUCK)
        ahead = stepped(values, moves, low, high)
        if (is_vanishing := pinned & (ahead == 0))[:, linear:].any():
            # A rate or a width of 0 usually takes a term away for good, so close in on it.
            ahead = np.where(is_vanishing, values * gaps[active, None], ahead)
            gaps[active[is_vanishing[:, linear:].any(axis=1)]] **= 2
        curvature = promised / squared_lengths(moves * sizes)
        if not going.all():
            active, samples, ahead = active[going], samples[going], ahead[going]
            before, stiffness = before[going], stiffness[going]
            promised, curvature = promised[going], curvature[going]
        if not active.size or not remaining:
            break
        ahead = problem.project(samples, ahead, held[active])[0]
        there, after = problem.linearize(samples, ahead)
        delivered = (before - after) / promised
        # The curvature along the step is the damping that would about halve it.
        eased = np.where(delivered > 0.3, stiffness / 5, curvature)
        better = delivered > 0
        dampings[active] = np.fmin(np.where(better, eased, 4 * curvature), _STUCK)
        gaps[active[~better]] = _FIRST_GAP
        moved = active[better]
        trials.values[moved], trials.triangles[moved] = ahead[better], there[better]
        trials.sse[moved] = after[better]
    trials.settled[active] = False
    return trials
