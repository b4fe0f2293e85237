"""The last digits. SSE is too flat at its minimum to show them, so follow the gradient to 0."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from .descent import SETTLED, Trials
from .problem import Problem
from .triangles import column_sizes, solve

_MAX_STEPS = 60
_MAX_SETBACKS = 3


def polish(problem: Problem, trial: Trials) -> Trials:
    """Gauss-Newton steps from one trial that is already near its minimum."""
    best, least, setbacks, earlier = trial, np.inf, 0, None
    was_settled, noise = trial.settled, problem.noise(trial.sse)
    ceiling = trial.sse * (1 + SETTLED) + 100 * noise
    metric = trial.triangles[0, :-1, :-1]
    unseen = 0.01 * problem.resolution / column_sizes(metric)
    for _ in range(_MAX_STEPS):
        step, promised = solve(trial.triangles)
        if promised[0] < least:
            best, least = trial, promised[0]
        else:
            setbacks += 1
        is_lost = np.abs(step) <= 1e-12 * np.abs(trial.values) + unseen
        if setbacks == _MAX_SETBACKS or is_lost.all():
            break
        ahead, earlier = accelerated(trial.values, step, earlier, metric), (trial.values, step)
        trial = Trials.at(problem, ahead)
        if not trial.sse[0] <= ceiling[0]:
            break
    return replace(best, settled=was_settled | (least <= SETTLED * best.sse + noise))


def accelerated(
    values: Floats, steps: Floats, earlier: tuple[Floats, Floats] | None, metric: Floats
) -> Floats:
    """The next values of an iteration, by a secant through the last two steps (Anderson's method).

    Plain Gauss-Newton crawls or oscillates when residuals are large.
    """
    if earlier is None:
        return values + steps
    change = steps - earlier[1]
    seen = change @ metric.T
    share = np.vecdot(steps @ metric.T, seen) / (np.vecdot(seen, seen) + 1e-300)
    ahead: Floats = values + steps - share[:, None] * (values - earlier[0] + change)
    return ahead
