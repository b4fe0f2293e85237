"""Descend by Levenberg-Marquardt within bounds, from many starts at once.

What enters the curve linearly is solved for in closed form after every step: variable projection.
"""

import numpy as np

from ...arrays import Floats, Integers, Mask
from .problem import Problem, stepped
from .r_factors import column_sizes, solve_within, squared_lengths
from .trials import Starts, Trials

SETTLED = 1e-10
"""A descent is over when its next step promises less than this share of the SSE."""
LONG_STEP = 0.1
"""Near a minimum, only a runaway would still move by this share of its value."""
_STUCK = 1e16
"""At this damping even the shortest steps have failed."""
_GOOD_STEP, _EASING, _STIFFENING = 0.3, 5, 4
"""As is usual, a step that delivers the first share of its promise divides the damping by the
second figure. One that fails sets it to the third, times the curvature along the step."""
_RETURNING = (1.2, 100)
"""What a runaway's probe delivers over what it promised, if the parameter is on its way back.
Less is a true runaway, and more is only rounding."""
_LONGEST = 10
"""The longest step, in multiples of the value: no slope holds beyond an order of magnitude."""
_LONGEST_IN_LOGARITHM = (-1.5, 3)
"""The longest steps in a positive constant's logarithm, in which most valleys are straight."""
_SPENT = 3e7
"""A formula loses half its digits, as (1 + u)^g does, where the gain is about this many times
the rounding of SSE. A runaway that went further would begin to fit the rounding."""


def project(
    problem: Problem, samples: Integers, values: Floats, held: Mask | None = None
) -> tuple[Floats, Floats]:
    """Return the values with the linear ones or the hidden scale made best, and their SSE."""
    model, linear = problem.model, problem.model.linear
    held = np.zeros(values.shape, dtype=np.bool_) if held is None else held
    width = 1 if model.scaling else linear
    r_factors = problem.r_factors(model.linear_parts, width, samples, values)
    columns, residuals = r_factors[:, :, :-1], r_factors[:, :, -1]
    if model.scaling:
        scales = residuals[:, :1] / columns[:, 0]
        scaled = model.scaling.applied(values, scales)
        is_usable = (np.isfinite(scaled) & ~(held & (scaled != values))).all(axis=1)
        is_usable &= problem.within(samples, scaled)
        values = np.where(is_usable[:, None], scaled, values)
        residuals = residuals - columns[:, :, 0] * np.where(is_usable[:, None], scales, 1)
    elif linear:
        low, high = problem.low[samples, :linear], problem.high[samples, :linear]
        held = held[:, :linear]
        base = np.where(held, values[:, :linear], np.minimum(np.maximum(low, 0), high))
        residuals -= np.matvec(columns, base)
        steps = solve_within(r_factors, low - base, high - base, held)[0]
        residuals = residuals - np.matvec(columns, steps)
        values = values.copy()
        values[:, :linear] = stepped(base, steps, low, high)
    return values, problem.allowed_sse(samples, values, residuals)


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
    first = problem.clipped(starts.samples, starts.values)
    trials = problem.trials_at(starts.samples, project(problem, starts.samples, first, held)[0])
    trials.settled[:] = True
    dampings, tolerances = np.full(len(trials), damping), np.full(len(trials), tolerance)
    metric = np.zeros_like(first)
    active = np.flatnonzero(trials.sse < np.inf)
    for remaining in range(steps, -1, -1):
        samples, values = trials.samples[active], trials.values[active]
        here, before, stiffness = trials.r_factors[active], trials.sse[active], dampings[active]
        # Remembering a parameter's earlier effects keeps it from leaping once it has almost none.
        sizes = np.maximum(metric[active] / 2, _own_effects(problem, values, here))
        metric[active] = sizes
        limits = _StepLimits(problem, samples, values, here, before)
        rounding = problem.sse_rounding(samples, before)
        enough = tolerances[active] * before + rounding
        resistance = sizes * np.sqrt(stiffness)[:, None]
        moves, promised, pinned, is_probe = limits.step(held[active], resistance, enough)
        is_free = stiffness < _STUCK
        trials.pinned[active[is_free]] = pinned[is_free]
        going = (promised > np.where(is_probe, rounding, enough)) & is_free
        if not remaining or not going.any():
            trials.settled[active[going & ~is_probe]] = False
            break
        # The curvature along the step is the damping that would about halve it.
        ahead, curvature = limits.after(moves), promised / squared_lengths(moves * sizes)
        if not going.all():
            active, samples, is_probe = active[going], samples[going], is_probe[going]
            ahead, before, stiffness = ahead[going], before[going], stiffness[going]
            promised, curvature = promised[going], curvature[going]
        if problem.model.linear or problem.model.scaling:
            ahead = project(problem, samples, ahead, held[active])[0]
        there, after = problem.linearize(samples, ahead)
        delivered = (before - after) / promised
        is_returning = (delivered > _RETURNING[0]) & (delivered < _RETURNING[1])
        is_better = np.where(is_probe, is_returning, delivered > 0)
        eased = np.where(delivered > _GOOD_STEP, stiffness / _EASING, curvature)
        stiffened = np.where(is_probe, _STUCK, _STIFFENING * curvature)
        dampings[active] = np.fmin(np.where(is_better, eased, stiffened), _STUCK)
        moved = active[is_better]
        trials.values[moved], trials.r_factors[moved] = ahead[is_better], there[is_better]
        trials.sse[moved] = after[is_better]
    return trials


def _own_effects(problem: Problem, values: Floats, r_factors: Floats) -> Floats:
    """Return the size of each parameter's effect that the linear parameters cannot absorb."""
    columns = r_factors[:, :, :-1]
    if scaling := problem.model.scaling:
        curves = np.matvec(columns, scaling.powers * values + scaling.shifts)
        shares = np.vecmat(curves, columns) / squared_lengths(curves)[:, None]
        columns = columns - curves[:, :, None] * np.nan_to_num(shares)[:, None]
    return column_sizes(columns[:, problem.model.linear :])


class _StepLimits:
    """How far one step may go: to a bound, and for a nonlinear parameter by a limited ratio.

    Without that limit a runaway would always promise more, at values beyond infinity.
    """

    def __init__(
        self, problem: Problem, samples: Integers, values: Floats, r_factors: Floats, sse: Floats
    ) -> None:
        self.values, self.r_factors = values, r_factors
        self.spent = _SPENT * problem.resolution[samples] * np.sqrt(sse)
        self.low, self.high = low, high = problem.low[samples], problem.high[samples]
        self.is_limited = ~(problem.model.is_linear | problem.model.is_phase)
        # A parameter that is near 0 can still go far enough to matter.
        scatter = np.sqrt(sse)[:, None] / column_sizes(r_factors)[:, :-1]
        most = np.where(self.is_limited, _LONGEST * (np.abs(values) + scatter), np.inf)
        self.down, self.up = np.maximum(low - values, -most), np.minimum(high - values, most)
        self.is_logged = self.is_limited & (low == 0) & (high == np.inf) & (values > 0)
        if self.is_logged.any():
            self.down = np.where(self.is_logged, _LONGEST_IN_LOGARITHM[0] * values, self.down)
            self.up = np.where(self.is_logged, _LONGEST_IN_LOGARITHM[1] * values, self.up)

    def step(
        self, held: Mask, damping: Floats, enough: Floats
    ) -> tuple[Floats, Floats, Mask, Mask]:
        """Return the moves, the fall in SSE they promise, which are pinned and which are probes.

        A runaway with little more to give waits while the others settle, and then probes. Only a
        try tells it from one that is on its way back, whose gains are more than it promises.
        """
        r_factors, down, up = self.r_factors, self.down, self.up
        moves, promised, pinned = solve_within(r_factors, down, up, held, damping)
        is_running = self.is_limited & (np.abs(moves) > LONG_STEP * np.abs(self.values))
        spent = np.maximum(enough, self.spent)
        is_probe = is_running.any(axis=1) & (promised <= spent)
        if (is_running & pinned).any():
            columns = r_factors[:, :, :-1]
            pulls = np.vecmat(r_factors[:, :, -1] - np.matvec(columns, moves), columns)
            is_far = (moves != self.low - self.values) & (moves != self.high - self.values)
            waits = is_running & pinned & is_far & (np.abs(pulls * moves) < spent[:, None] / 4)
            if (some := np.flatnonzero(waits.any(axis=1) & ~is_probe)).size:
                moves[some], promised[some], _ = solve_within(
                    r_factors[some], down[some], up[some], (held | waits)[some], damping[some]
                )
        return moves, promised, pinned, is_probe

    def after(self, moves: Floats) -> Floats:
        """Return the values after these moves, which a positive constant makes in its logarithm."""
        ahead = stepped(self.values, moves, self.low, self.high)
        return np.where(self.is_logged, self.values * np.exp(moves / self.values), ahead)
