"""The last digits. SSE is too flat at its minimum to show them, so follow the gradient to 0."""

import numpy as np

from ...arrays import Floats, Mask
from .descent import SETTLED
from .problem import Problem, stepped
from .r_factors import column_sizes, solve_within
from .step_limits import LONG_STEP
from .trials import Starts, Trials

_MAX_STEPS = 60
_MAX_SETBACKS = 3
"""After this many steps that did not shorten the next, only rounding is left."""
_LAST_DIGIT = 1e-12
"""A step below this share of a value changes none of the ten digits that are shown."""


def polish(problem: Problem, trials: Trials, held: Mask | None = None) -> Trials:
    """Return the trials after Gauss-Newton steps, which need them to be near their minima.

    Those that reach the minimum itself come back settled. The `held` parameters do not move.
    """
    active = np.arange(len(trials))
    held = np.zeros(trials.values.shape, dtype=np.bool_) if held is None else held
    best, least, setbacks = trials[active], np.full(len(trials), np.inf), np.zeros(len(trials))
    metric, noise = trials.r_factors[:, :-1, :-1], problem.noise(trials.samples, trials.sse)
    ceiling = (
        trials.sse * (1 + SETTLED) + 100 * noise + np.fmin(trials.rounding(), 1e-4 * trials.sse)
    )
    sizes = column_sizes(metric)
    unseen = 0.01 * problem.resolution[trials.samples, None] / sizes
    scatter = np.sqrt(trials.sse)[:, None] / sizes
    earlier = None
    for remaining in range(problem.affordable(_MAX_STEPS), -1, -1):
        samples, values = trials.samples, trials.values
        low, high = problem.low[samples], problem.high[samples]
        moves, promised, pinned = solve_within(
            trials.r_factors, low - values, high - values, held[active]
        )
        is_sound = trials.sse <= ceiling[active]
        is_newly_on = problem.on_bounds(trials) > problem.on_bounds(best)[active]
        is_better = is_sound & ((promised < least[active]) | is_newly_on.any(axis=1))
        best[active[is_better]], least[active[is_better]] = trials[is_better], promised[is_better]
        setbacks[active] += ~is_better
        is_lost = np.abs(moves) <= np.where(
            pinned, 0, _LAST_DIGIT * np.abs(values) + unseen[active]
        )
        going = is_sound & (setbacks[active] < _MAX_SETBACKS) & ~is_lost.all(axis=1)
        # So long a step is that of a runaway, which has no last digits.
        is_long = np.abs(moves) > np.where(
            pinned, np.inf, LONG_STEP * np.abs(values) + scatter[active]
        )
        going &= ~(is_long & ~problem.model.is_linear & ~problem.model.is_phase).any(axis=1)
        if not remaining or not going.any():
            break
        ahead = problem.clipped(samples, accelerated(values, moves, earlier, metric[active]))
        ahead = np.where(pinned, stepped(values, moves, low, high), ahead)
        active, earlier = active[going], (values[going], moves[going])
        trials = problem.tried(Starts(samples[going], ahead[going]))
    best.settled[:] = least <= SETTLED * best.sse + noise
    return best


def accelerated(
    values: Floats, steps: Floats, earlier: tuple[Floats, Floats] | None, metric: Floats
) -> Floats:
    """Return an iteration's next values, by a secant through its last two steps.

    Plain Gauss-Newton crawls or oscillates when residuals are large. This is Anderson's method.
    """
    if earlier is None:
        return values + steps
    change = steps - earlier[1]
    seen = np.matvec(metric, change)
    share = np.vecdot(np.matvec(metric, steps), seen) / (np.vecdot(seen, seen) + 1e-300)
    ahead: Floats = values + steps - share[:, None] * (values - earlier[0] + change)
    return ahead
