"""A parameter's interval and test, from its standard error."""

from math import nan

from .fit import Parameter
from .statistics import FitStatistics


def estimate(
    name: str, value: float, standard_error: float, statistics: FitStatistics
) -> Parameter:
    margin = statistics.critical_value * standard_error
    t = value / standard_error if standard_error else nan
    return Parameter(
        name, value, standard_error, value - margin, value + margin, t, statistics.p_value(t)
    )
