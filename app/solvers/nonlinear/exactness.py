"""Points that lie on the curve: give them round values and an SSE of 0, as a line does."""

import numpy as np

from ...arrays import Floats, blocks
from .problem import Problem
from .r_factors import column_sizes
from .trials import Starts, Trials

_LAST_DIGITS = 4e-15
"""The share of a value that a formula's rounding may come to: twenty units in its last place."""
_NEARLY_EXACT, _STILL_EXACT = 400, 4
"""In roundings of y: the misses for which rounder values are tried, and for which they are kept."""
_NO_EFFECT = 1e3
"""In roundings of y: a parameter that moves the curve by less may stand for 0."""


def is_exact(residuals: Floats, response: Floats) -> bool:
    """Return whether the residuals are no more than the rounding of the response."""
    for block in blocks(len(response)):
        sizes = np.abs(response[block])
        # A value near 0 may be a difference of larger ones, and so carry their rounding.
        if (np.abs(residuals[block]) > _LAST_DIGITS * (sizes + sizes.mean())).any():
            return False
    return True


def simplify_exact(problem: Problem, trials: Trials) -> None:
    """Round the trials' values in place, as 1.9999999999999998 to 2, if the fit stays exact."""
    for index in np.flatnonzero(
        trials.sse <= (_NEARLY_EXACT * problem.resolution[trials.samples]) ** 2
    ):
        samples = trials.samples[index].repeat(3)
        resolution = problem.resolution[samples[0]]
        short = np.array([float(f"{value:.11g}") for value in trials.values[index]])
        is_idle = (
            np.abs(short) * column_sizes(trials.r_factors[index, :, :-1]) < _NO_EFFECT * resolution
        )
        is_linear = np.arange(len(short)) < problem.model.linear
        values = np.vstack([np.where([is_idle, is_idle & is_linear], 0.0, short), short])
        variants = problem.tried(Starts(samples, problem.clipped(samples, values)))
        variants.settled[:] = True
        if exact := variants[variants.sse <= (_STILL_EXACT * resolution) ** 2][:1]:
            trials[np.array([index])] = exact
