"""How far one step may go: to a bound, and for a nonlinear parameter by a limited ratio.

Without that limit a runaway would always promise more, at values beyond infinity.
"""

import numpy as np

from ...arrays import Floats, Integers, Mask
from .problem import Problem, stepped
from .r_factors import column_sizes, solve_within

LONG_STEP = 0.1
"""Near a minimum, only a runaway would still move by this share of its value."""
_LONGEST = 10
"""The longest step, in multiples of the value: no slope holds beyond an order of magnitude."""
_LOGGED = (-1.5, 3)
"""The longest steps in a positive constant's logarithm, in which most valleys are straight."""
_SPENT = 3e7
"""A formula loses half its digits, as (1 + u)^g does, where the gain is about this many times
the rounding of SSE. A runaway that went further would begin to fit the rounding."""


class StepLimits:
    """How far each parameter may move in one step from these values, down and up."""

    def __init__(
        self, problem: Problem, samples: Integers, values: Floats, r_factors: Floats, sse: Floats
    ) -> None:
        self.values, self.r_factors = values, r_factors
        self.spent = _SPENT * problem.resolution[samples] * np.sqrt(sse)
        self.low, self.high = low, high = problem.low[samples], problem.high[samples]
        self.is_limited = is_limited = ~(problem.model.is_linear | problem.model.is_phase)
        # One that is near 0 can still go far enough to matter.
        scatter = np.sqrt(sse)[:, None] / column_sizes(r_factors)[:, :-1]
        most = np.where(is_limited, _LONGEST * (np.abs(values) + scatter), np.inf)
        self.down, self.up = np.maximum(low - values, -most), np.minimum(high - values, most)
        self.is_logged = is_limited & (low == 0) & (high == np.inf) & (values > 0)
        if self.is_logged.any():
            self.down = np.where(self.is_logged, _LOGGED[0] * values, self.down)
            self.up = np.where(self.is_logged, _LOGGED[1] * values, self.up)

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
        if not is_running.any():
            return moves, promised, pinned, is_running[:, 0]
        spent = np.maximum(enough, self.spent)
        is_probe = is_running.any(axis=1) & (promised <= spent)
        if not (is_running := is_running & pinned).any():
            return moves, promised, pinned, is_probe
        columns = r_factors[:, :, :-1]
        pulls = np.vecmat(r_factors[:, :, -1] - np.matvec(columns, moves), columns)
        is_far = (moves != self.low - self.values) & (moves != self.high - self.values)
        waits = is_running & is_far & (np.abs(pulls * moves) < spent[:, None] / 4)
        if (some := np.flatnonzero(waits.any(axis=1) & ~is_probe)).size:
            moves[some], promised[some], _ = solve_within(
                r_factors[some], down[some], up[some], (held | waits)[some], damping[some]
            )
        return moves, promised, pinned, is_probe

    def after(self, moves: Floats) -> Floats:
        """Return the values after these moves, which a positive constant makes in its logarithm."""
        ahead = stepped(self.values, moves, self.low, self.high)
        return np.where(self.is_logged, self.values * np.exp(moves / self.values), ahead)
