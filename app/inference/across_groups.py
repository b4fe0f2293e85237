"""The mean of a quantity over separate fits, such as one for each subject or each run."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isfinite, nan

import numpy as np

from ..fitting.covariance import Distribution
from ..fitting.fit import Estimate, wald_estimate

_RUNAWAY_RELATIVE_ERROR = 3
"""A value with an open interval and an error this many times its size is where a search gave up."""


@dataclass(frozen=True, kw_only=True)
class Mean(Estimate):
    """Its interval is t's, from the scatter of the groups' values."""

    n: int
    is_geometric: bool


def mean_of(name: str, estimates: Sequence[Estimate], is_positive: bool, confidence: float) -> Mean:
    """Return the mean of the values that the data determine: geometric if they must be positive."""
    values = np.array([each.value for each in estimates if _is_measured(each)])
    count, is_geometric = len(values), is_positive and bool((values > 0).all())
    if not count:
        return Mean(name, nan, n=0, is_geometric=is_positive)
    values = np.log(values) if is_geometric else values
    error = float(values.std(ddof=1) / np.sqrt(count)) if count > 1 else nan
    mean = wald_estimate(name, float(values.mean()), error, Distribution(count - 1, confidence))
    value, low, high = mean.value, mean.low, mean.high
    if is_geometric:
        value, low, high = np.exp([value, low, high]).tolist()
        error *= value
    return Mean(name, value, error, low, high, n=count, is_geometric=is_geometric)


def _is_measured(estimate: Estimate) -> bool:
    is_open = inf in (-estimate.low, estimate.high)
    is_near = estimate.standard_error < _RUNAWAY_RELATIVE_ERROR * abs(estimate.value)
    return isfinite(estimate.value) and (is_near or not is_open)
