"""Find the last digits by following the gradient to 0, since SSE is too flat to show them."""

import numpy as np

from ...arrays import TINY, Floats, Mask
from .descent import LONG_STEP, SETTLED
from .problem import Problem, stepped
from .r_factors import column_sizes, solve_within
from .trials import Trials

_MOST_STEPS = 60
"""Even with large residuals, where each step gains only a third of a digit, these are enough."""
_MOST_SETBACKS = 3
"""After this many steps that did not shorten the next, only rounding is left."""
_LAST_DIGIT, _UNSEEN = 1e-12, 0.01
"""A step below the first share of a value changes none of the ten digits that are shown. Nor does
one that moves the curve by the second share of its rounding."""
_ROUNDING_RISE, _LARGEST_RISE = 100, 1e-4
"""SSE may seem to rise by so many times its own rounding, and by that of the values up to this
share. A step that raises it more has left the minimum."""
_ROUND_DIGITS = 11
"""An exact fit's values are tried with this many digits, one more than is shown."""
_NEARLY_EXACT, _STILL_EXACT = 400, 4
"""Rounder values are tried if the misses are within the first number of roundings of y, and kept if
they stay within the second."""
_NO_EFFECT = 1e3
"""A parameter that moves the curve by fewer roundings of y than this may stand for 0."""


def polish(problem: Problem, trials: Trials, held: Mask | None = None) -> Trials:
    """Return the trials after Gauss-Newton steps, which need them to be near their minima.

    Those that reach the minimum itself come back settled. The `held` parameters do not move.
    """
    active = np.arange(len(trials))
    held = np.zeros(trials.values.shape, dtype=np.bool_) if held is None else held
    best, least, setbacks = trials[active], np.full(len(trials), np.inf), np.zeros(len(trials))
    rounding = problem.sse_rounding(trials.samples, trials.sse)
    ceiling = trials.sse * (1 + SETTLED) + _ROUNDING_RISE * rounding
    ceiling += np.fmin(trials.rounding(), _LARGEST_RISE * trials.sse)
    metric = trials.r_factors[:, :-1, :-1]
    sizes = column_sizes(metric)
    unseen = _UNSEEN * problem.resolution[trials.samples, None] / sizes
    scatter = np.sqrt(trials.sse)[:, None] / sizes
    can_run_away = ~problem.model.is_linear & ~problem.model.is_phase
    earlier = None
    for remaining in range(problem.affordable_steps(_MOST_STEPS), -1, -1):
        samples, values, r_factors = trials.samples, trials.values, trials.r_factors
        low, high = problem.low[samples], problem.high[samples]
        moves, promised, pinned = solve_within(r_factors, low - values, high - values, held[active])
        is_sound = trials.sse <= ceiling[active]
        is_newly_on = problem.on_bounds(trials) > problem.on_bounds(best)[active]
        is_better = is_sound & ((promised < least[active]) | is_newly_on.any(axis=1))
        best[active[is_better]], least[active[is_better]] = trials[is_better], promised[is_better]
        setbacks[active] += ~is_better
        lengths, magnitudes = np.abs(moves), np.abs(values)
        is_done = lengths <= np.where(pinned, 0, _LAST_DIGIT * magnitudes + unseen[active])
        # A runaway has no last digits.
        is_running = can_run_away & ~pinned & (lengths > LONG_STEP * magnitudes + scatter[active])
        going = is_sound & (setbacks[active] < _MOST_SETBACKS)
        going &= ~is_done.all(axis=1) & ~is_running.any(axis=1)
        if not remaining or not going.any():
            break
        ahead = problem.clipped(samples, accelerated(values, moves, earlier, metric[active]))
        ahead = np.where(pinned, stepped(values, moves, low, high), ahead)
        active, earlier = active[going], (values[going], moves[going])
        trials = problem.trials_at(samples[going], ahead[going])
    best.settled[:] = least <= SETTLED * best.sse + rounding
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
    share = np.vecdot(np.matvec(metric, steps), seen) / (np.vecdot(seen, seen) + TINY)
    ahead: Floats = values + steps - share[:, None] * (values - earlier[0] + change)
    return ahead


def round_if_exact(problem: Problem, trials: Trials) -> None:
    """Round the trials' values in place, as 1.9999999999999998 to 2, if the fit stays exact."""
    resolutions = problem.resolution[trials.samples]
    for index in np.flatnonzero(trials.sse <= (_NEARLY_EXACT * resolutions) ** 2):
        short = np.array([float(f"{value:.{_ROUND_DIGITS}g}") for value in trials.values[index]])
        is_idle = np.abs(short) * trials.effects[index] < _NO_EFFECT * resolutions[index]
        # The first that is exact wins: all idle values at 0, only the linear ones, or none.
        zeroed = np.where([is_idle, is_idle & problem.model.is_linear], 0.0, short)
        samples = trials.samples[index].repeat(3)
        variants = problem.trials_at(samples, problem.clipped(samples, np.vstack([zeroed, short])))
        variants.settled[:] = True
        if exact := variants[variants.sse <= (_STILL_EXACT * resolutions[index]) ** 2]:
            trials[np.array([index])] = exact[:1]
