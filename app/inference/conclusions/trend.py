"""The claim that y rises or falls with x. One test decides it."""

from math import isinf, isnan, nan

from ...fitting.parts import MannKendall
from ..claims import Claim, Evidence


def slope_claim(evidence: Evidence) -> Claim:
    """Return the claim by the slope's p-value or, if it has only an interval, one that agrees."""
    slope, distribution = evidence.fit.slope, evidence.fit.covariance.distribution
    margin = slope.value - slope.low if slope.value > 0 else slope.high - slope.value
    if not isnan(slope.p):
        p = slope.p
    elif margin == 0:
        p = float(slope.value == 0)
    else:
        p = distribution.p_value(distribution.critical_value * slope.value / margin)
    return Claim("trend", slope.name, p, slope)


def mann_kendall_claim(evidence: Evidence, test: MannKendall) -> Claim:
    """Return the claim by Mann-Kendall's test. It has no p if even perfect order would fail."""
    slope = evidence.fit.slope
    lacks_points = test.p >= evidence.significance and isinf(slope.high - slope.low)
    return Claim("trend", slope.name, nan if lacks_points else test.p, slope)
