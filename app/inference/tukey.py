"""Tukey's adjustment of a t test and its interval, for the largest of all pairwise differences.

SciPy has the studentized range, but takes milliseconds for each p-value and a tenth of a second
for each quantile. Twelve groups have 66 pairs for each parameter.
"""

from functools import cache

import numpy as np
from scipy import special

from ..arrays import Floats

_LARGE_DEGREES_OF_FREEDOM = 1e7
"""Here t is the normal distribution to six digits."""
_RANGES = np.linspace(0, 16, 1601)
"""Beyond the last of these, the pairs exceed it separately, and Bonferroni's factor is exact."""
_QUANTILE_STEPS = 12
"""Each step gains about a digit."""


def tukey_p_values(t: Floats, degrees_of_freedom: Floats, groups: int) -> Floats:
    """Return the chance that some pair of so many equal groups gives each t, or a larger one."""
    freedom = np.minimum(degrees_of_freedom, _LARGE_DEGREES_OF_FREEDOM)
    single = 2 * special.stdtr(freedom, -np.abs(t))
    return np.asarray(np.minimum(single * _multiplicity(np.abs(t), freedom, groups), 1))


def tukey_critical_values(confidence: float, degrees_of_freedom: Floats, groups: int) -> Floats:
    """Return the multiple of its standard error within which every pair's difference lies."""
    freedom, places = np.unique(
        np.minimum(degrees_of_freedom, _LARGE_DEGREES_OF_FREEDOM), return_inverse=True
    )
    multiplicity = np.ones(len(freedom))
    for _ in range(_QUANTILE_STEPS):
        t = -special.stdtrit(freedom, (1 - confidence) / multiplicity / 2)
        multiplicity = _multiplicity(t, freedom, groups)
    return np.asarray(t[places])


@np.errstate(all="ignore")
def _multiplicity(t: Floats, freedom: Floats, groups: int) -> Floats:
    """Return how many times as likely it is that some pair exceeds t as that a given one does.

    That is the same ratio for a known σ, averaged over the estimate s that gave so large a t.
    """
    t, freedom = np.minimum(t, 1e100)[:, None], freedom[:, None]
    # The grid is about the likeliest ln s, whose tail towards 0 is the longer one.
    steps = np.linspace(-1, 0.5, 181) * (10 / np.sqrt(freedom) + 12 / freedom)
    log_s = steps - np.log1p(t * t / freedom) / 2
    z = t * np.exp(log_s)
    log_weights = freedom * (log_s - np.expm1(2 * log_s) / 2) + special.log_ndtr(-z)
    ratios = np.interp(np.sqrt(2) * z, _RANGES, _multiplicity_for_known_sigma(groups))
    return np.asarray((special.softmax(log_weights, axis=1) * ratios).sum(axis=1))


@cache
def _multiplicity_for_known_sigma(groups: int) -> Floats:
    """Return P(the range of so many normal values exceeds w) over that for two, at `_RANGES`."""
    step = 0.25
    largest = _RANGES[:, None] / 2 + np.arange(-8, 8, step)
    below = special.ndtr(largest)
    # Given the largest value, this is the chance that another lies further below it than w.
    far_below = special.ndtr(largest - _RANGES[:, None]) / below
    some_far_below = -np.expm1(special.xlog1py(groups - 1, -far_below))
    density = groups * below ** (groups - 1) * np.exp(-(largest**2) / 2) / np.sqrt(2 * np.pi)
    return np.asarray(step * (density * some_far_below).sum(axis=1) / special.erfc(_RANGES / 2))
