"""The claims of a straight line: a trend, or a bias between two methods of measurement."""

from collections.abc import Iterator
from math import isinf, isnan, nan

from ..claims import WHOLE, Claim
from .evidence import Evidence


def trend_claims(evidence: Evidence) -> Iterator[Claim]:
    """Yield the claim that y rises or falls with x. One test decides it."""
    fit = evidence.fit
    is_dose_line = fit.counts and not evidence.design.terms
    if (fit.is_line or is_dose_line) and not (fit.agreement or fit.slope.fixed):
        p = fit.mann_kendall.p if fit.mann_kendall else _slope_p_value(evidence)
        if (
            p >= evidence.significance
            and fit.mann_kendall
            and isinf(fit.slope.high - fit.slope.low)
        ):
            p = nan  # So few points could not pass the test, even in perfect order.
        yield Claim("trend", fit.slope.name, p, fit.slope)


def bias_claims(evidence: Evidence) -> Iterator[Claim]:
    """Yield the claim that one method of measurement reads higher than the other, at any level."""
    if agreement := evidence.fit.agreement:
        yield Claim("bias", WHOLE, agreement.bias_p)


def _slope_p_value(evidence: Evidence) -> float:
    """Return the slope's p-value or, if it has only an interval, one that agrees with that."""
    slope, distribution = evidence.fit.slope, evidence.fit.covariance.distribution
    if not isnan(slope.p):
        return slope.p
    margin = slope.value - slope.low if slope.value > 0 else slope.high - slope.value
    if margin == 0:
        return float(slope.value == 0)
    return distribution.p_value(distribution.critical_value * slope.value / margin)
