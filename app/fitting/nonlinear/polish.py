"""The last digits. SSE is too flat at its minimum to show them, so follow the gradient to 0."""

import numpy as np

from ...arrays import Floats
from .descent import Trials
from .problem import Problem
from .triangles import column_sizes, solve

_MAX_STEPS = 60
_MAX_SETBACKS = 3


def polish(problem: Problem, trial: Trials) -> Trials:
    """Gauss-Newton steps from one trial that is already near its minimum."""
    best, least, setbacks = trial, np.inf, 0
    values, triangles, sse = trial.values, trial.triangles, trial.sse
    ceiling = sse * (1 + 1e-10) + 100 * problem.noise(sse)
    metric = triangles[0, :-1, :-1]
    earlier = None
    for _ in range(_MAX_STEPS):
        step, promised = solve(triangles, False)
        if promised[0] < least:
            best, least = Trials(values, triangles, sse, trial.settled), promised[0]
        else:
            setbacks += 1
        # A step is done with once it is lost in its own parameter, or in the data.
        unseen = 0.01 * problem.resolution / column_sizes(metric)
        if setbacks == _MAX_SETBACKS or (np.abs(step) <= 1e-12 * np.abs(values) + unseen).all():
            break
        values, earlier = accelerated(values, step, earlier, metric), (values, step)
        triangles, sse = problem.linearize(values)
        if not sse[0] <= ceiling[0]:
            break
    return best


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


def is_exact(residuals: Floats, response: Floats) -> bool:
    """Whether the residuals are no more than the rounding of the response."""
    sizes = np.abs(response)
    return bool(
        (np.abs(residuals) <= 4e-15 * (sizes + np.minimum(sizes.mean(), 1e3 * sizes))).all()
    )


def simplest_exact(problem: Problem, trial: Trials) -> Trials:
    """For points on the curve, prefer 2 to 1.9999999999999998 and 0 to 1e-17 if they fit too."""
    enough = (4 * problem.resolution) ** 2
    if trial.sse[0] > 1e4 * enough:
        return trial
    short = np.array([float(f"{value:.11g}") for value in trial.values[0]])
    idle = np.abs(short) * column_sizes(trial.triangles[0, :, :-1]) < 1e3 * problem.resolution
    is_linear = np.arange(len(short)) < problem.model.linear
    variants = np.where([idle, idle & is_linear, idle & False], 0.0, short)
    triangles, sse = problem.linearize(variants)
    fits = sse <= enough
    return Trials(variants, triangles, sse, fits)[fits][:1] if fits.any() else trial
