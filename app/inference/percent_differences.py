"""How far two methods of measurement differ, relative to the size of what they measure."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Floats
from ..fitting.fit import Fit


@dataclass(frozen=True)
class PercentDifferences:
    """Each pair's y − x as a percentage of its mean, with Bland and Altman's limits for those."""

    values: Floats
    mean_difference: float
    standard_deviation: float
    low_limit: float
    high_limit: float


def percent_differences(fit: Fit) -> PercentDifferences | None:
    """Return a method comparison's differences, or None unless every pair's mean is positive."""
    x, y = fit.sample.predictors[0], fit.sample.response
    if len(y) < 2 or not (x + y > 0).all():
        return None
    values = 200 * (y - x) / (x + y)
    mean, deviation = float(values.mean()), float(np.std(values, ddof=1))
    if (removed := fit.sample.replicate_variances) is not None:  # for single readings
        deviation = float(np.sqrt(deviation**2 + np.mean(removed * (200 / (x + y)) ** 2)))
    margin = deviation * float(special.ndtri((1 + fit.statistics.confidence) / 2))
    return PercentDifferences(values, mean, deviation, mean - margin, mean + margin)
