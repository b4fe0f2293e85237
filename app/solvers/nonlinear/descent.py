"""Levenberg-Marquardt within bounds from many starts at once, linear parameters projected out."""

import numpy as np

from ...arrays import Floats, Integers, Mask
from .problem import Problem, stepped
from .trials import Starts, Trials
from .triangles import column_sizes, solve_within, squared_lengths

SETTLED = 1e-10
"""A descent is over when its next step promises less than this share of the SSE."""
_SPENT = 1e-7
"""The same for a runaway, which would only lose the formula's digits by going on."""
_STUCK = 1e16
"""Damping at which even the shortest steps have failed."""
_LONGEST = 10
"""The longest step of a nonlinear parameter, in multiples of its value."""
_LOGGED = (-1.5, 3)
"""The same for a positive constant, in its logarithm."""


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
    held = np.zeros(starts.values.shape, dtype=np.bool_) if held is None else held
    first = problem.project(starts.samples, problem.clipped(starts.samples, starts.values), held)[0]
    trials = problem.tried(Starts(starts.samples, first))
    trials.settled[:] = True
    dampings, tolerances = np.full(len(trials), damping), np.full(len(trials), tolerance)
    metric = np.zeros_like(first)
    active = np.flatnonzero(trials.sse < np.inf)
    for remaining in range(steps, -1, -1):
        samples, values = trials.samples[active], trials.values[active]
        here, before, stiffness = trials.triangles[active], trials.sse[active], dampings[active]
        # Measure each parameter by the effect that the linear ones cannot absorb. Remembering
        # earlier effects keeps it from leaping once it has almost none.
        sizes = metric[active] = np.maximum(0.5 * metric[active], _effects(problem, values, here))
        reach = _Reach(problem, samples, values, here, before)
        moves, promised, trials.pinned[active] = solve_within(
            here, reach.down, reach.up, held[active], sizes * np.sqrt(stiffness)[:, None]
        )
        is_running = (moves == reach.up) | (moves == reach.down)
        is_running = (is_running & (moves != 0)).any(axis=1)
        enough = np.maximum(tolerances[active], is_running * _SPENT) * before + problem.noise(
            samples, before
        )
        going = (promised > enough) & (stiffness < _STUCK)
        if not remaining or not going.any():
            trials.settled[active[going]] = False
            break
        ahead, curvature = reach.after(moves), promised / squared_lengths(moves * sizes)
        if not going.all():
            active, samples, ahead = active[going], samples[going], ahead[going]
            before, stiffness = before[going], stiffness[going]
            promised, curvature = promised[going], curvature[going]
        if problem.model.linear or problem.model.scaling:
            ahead = problem.project(samples, ahead, held[active])[0]
        there, after = problem.linearize(samples, ahead)
        delivered = (before - after) / promised
        # The curvature along the step is the damping that would about halve it.
        eased = np.where(delivered > 0.3, stiffness / 5, curvature)
        better = delivered > 0
        dampings[active] = np.fmin(np.where(better, eased, 4 * curvature), _STUCK)
        moved = active[better]
        trials.values[moved], trials.triangles[moved] = ahead[better], there[better]
        trials.sse[moved] = after[better]
    return trials


def _effects(problem: Problem, values: Floats, triangles: Floats) -> Floats:
    linear, columns = problem.model.linear, triangles[:, :, :-1]
    if scaling := problem.model.scaling:
        curves = np.matvec(columns, scaling.powers * values + scaling.shifts)
        shares = np.vecmat(curves, columns) / squared_lengths(curves)[:, None]
        columns = columns - curves[:, :, None] * np.nan_to_num(shares)[:, None]
    return column_sizes(columns[:, linear:])


class _Reach:
    """How far one step may go: to a bound, and for a nonlinear parameter by a limited ratio.

    Without that limit a runaway would always promise more, at values beyond infinity.
    A positive constant steps in its logarithm, where the valleys of most curves are straight.
    """

    def __init__(
        self, problem: Problem, samples: Integers, values: Floats, triangles: Floats, sse: Floats
    ) -> None:
        self.values, self.low, self.high = values, problem.low[samples], problem.high[samples]
        # One that is near 0 can still go far enough to matter.
        most = _LONGEST * (np.abs(values) + np.sqrt(sse)[:, None] / column_sizes(triangles)[:, :-1])
        self.is_logged = (self.low == 0) & (self.high == np.inf) & (values > 0)
        is_free = problem.model.is_linear | problem.model.is_phase
        most[:, is_free], self.is_logged[:, is_free] = np.inf, False
        self.down, self.up = (
            np.maximum(self.low - values, -most),
            np.minimum(self.high - values, most),
        )
        if self.is_logged.any():
            self.down = np.where(self.is_logged, _LOGGED[0] * values, self.down)
            self.up = np.where(self.is_logged, _LOGGED[1] * values, self.up)

    def after(self, moves: Floats) -> Floats:
        ahead = stepped(self.values, moves, self.low, self.high)
        return np.where(self.is_logged, self.values * np.exp(moves / self.values), ahead)
