"""Points that lie on the curve: give them round values and an SSE of 0, as a line does."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, blocks
from .descent import Trials
from .problem import Problem
from .triangles import column_sizes


def is_exact(residuals: Floats, response: Floats) -> bool:
    """Whether the residuals are no more than the rounding of the response."""
    for block in blocks(len(response)):
        sizes = np.abs(response[block])
        # A value near 0 may be a difference of larger ones, and so carry their rounding.
        if (np.abs(residuals[block]) > 4e-15 * (sizes + sizes.mean())).any():
            return False
    return True


def simplest_exact(problem: Problem, trial: Trials) -> Trials:
    """Prefer 2 to 1.9999999999999998, and 0 to 1e-17, if the curve still meets every point."""
    enough = (4 * problem.resolution) ** 2
    if trial.sse[0] > 1e4 * enough:
        return trial
    short = np.array([float(f"{value:.11g}") for value in trial.values[0]])
    is_idle = np.abs(short) * column_sizes(trial.triangles[0, :, :-1]) < 1e3 * problem.resolution
    is_linear = np.arange(len(short)) < problem.model.linear
    zeroed = np.where([is_idle, is_idle & is_linear], 0.0, short)
    variants = Trials.at(problem, np.vstack([zeroed, short]))
    exact = variants[variants.sse <= enough][:1]
    return replace(exact, settled=np.array([True])) if exact else trial
