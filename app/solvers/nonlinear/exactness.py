"""Points that lie on the curve: give them round values and an SSE of 0, as a line does."""

import numpy as np

from ...arrays import Floats, blocks
from .problem import Problem
from .trials import Starts, Trials
from .triangles import column_sizes


def is_exact(residuals: Floats, response: Floats) -> bool:
    """Whether the residuals are no more than the rounding of the response."""
    for block in blocks(len(response)):
        sizes = np.abs(response[block])
        # A value near 0 may be a difference of larger ones, and so carry their rounding.
        if (np.abs(residuals[block]) > 4e-15 * (sizes + sizes.mean())).any():
            return False
    return True


def simplify_exact(problem: Problem, trials: Trials) -> None:
    """Prefer 2 to 1.9999999999999998, and 0 to 1e-17, if the curve still meets every point."""
    for index in np.flatnonzero(trials.sse <= (400 * problem.resolution[trials.samples]) ** 2):
        samples = trials.samples[index].repeat(3)
        resolution = problem.resolution[samples[0]]
        short = np.array([float(f"{value:.11g}") for value in trials.values[index]])
        is_idle = np.abs(short) * column_sizes(trials.triangles[index, :, :-1]) < 1e3 * resolution
        is_linear = np.arange(len(short)) < problem.model.linear
        values = np.vstack([np.where([is_idle, is_idle & is_linear], 0.0, short), short])
        variants = problem.tried(Starts(samples, problem.clipped(samples, values)))
        variants.settled[:] = True
        if exact := variants[variants.sse <= (4 * resolution) ** 2][:1]:
            trials[np.array([index])] = exact
