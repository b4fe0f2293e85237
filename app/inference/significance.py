"""The one place that keeps a p from contradicting the interval beside it."""

from collections.abc import Mapping
from dataclasses import replace
from math import isclose, isnan, nan, ulp

from ..fitting.covariance import Distribution
from ..fitting.fit import Estimate, Fit
from ..fitting.solution import UNBOUNDED

Bounds = Mapping[str, tuple[float, float]]


def with_sound_tests(fit: Fit, bounds: Bounds) -> Fit:
    """Return the fit with t tests only beside the intervals they invert, where 0 is possible."""
    distribution = fit.error_scale[0].covariance.distribution

    def judged(parameter: Estimate) -> Estimate:
        low, high = bounds.get(parameter.name, UNBOUNDED)
        agrees = parameter.is_profiled or _is_wald(parameter, distribution)
        if isnan(parameter.p) or (low < 0 < high and agrees):
            return parameter
        return replace(parameter, t=nan, p=nan)

    parameters = tuple(map(judged, fit.parameters))
    return fit if parameters == fit.parameters else replace(fit, parameters=parameters)


def _is_wald(estimate: Estimate, distribution: Distribution) -> bool:
    margin, rounding = distribution.critical_value * estimate.standard_error, ulp(estimate.value)
    return all(
        isclose(side, margin, abs_tol=4 * rounding)
        for side in (estimate.value - estimate.low, estimate.high - estimate.value)
    )
