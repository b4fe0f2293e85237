"""Passing and Bablok's line, with the paper's intervals and a band for the bias at any level."""

from dataclasses import replace
from fractions import Fraction
from math import inf, isfinite, sqrt

import numpy as np
from scipy import special

from ...arrays import Floats
from ...fitting.fit import Estimate, Fit
from ...fitting.parts import Scatter
from ...fitting.refusals import Fault
from ...fitting.statistics import rounded
from ...messages import InputError, Note
from .centred import CentredPoints, Line
from .pairwise.estimators import RankedSlope, passing_bablok
from .pairwise.slopes import PairwiseSlopes
from .robust_errors import TrimmedLine

_RESAMPLES, _MOST_ROWS_RESAMPLED = 500, 600
"""These give the errors to about 3%, in a few milliseconds."""
_ERROR_METHOD = (
    "The intervals of α and β are Passing and Bablok's, by ranks. Those of the line and the bias "
    f"are from a seeded bootstrap ({_RESAMPLES} draws)."
)
_TIED_SLOPES = Note(
    "tied_slopes",
    "So many pairs of points have exactly this slope that its interval by ranks has no width. "
    "Enter the readings with more digits, or use Deming's line.",
    "warning",
)


def fit_passing_bablok(points: CentredPoints, confidence: float) -> Fit:
    """Return Passing and Bablok's line, or refuse methods that do not rise together."""
    sample = points.sample
    slopes = PairwiseSlopes(sample.predictors[0], sample.response)
    ranked = passing_bablok(slopes, confidence)
    if not isinstance(ranked.value, Fraction):
        raise InputError(
            Fault.METHOD,
            "Passing-Bablok needs two methods that rise together, and here most pairs of points "
            "fall steeply or share their x. Check the columns, or choose Deming's line.",
        )
    line = ranked.line(slopes)
    if points.are_collinear:
        covariance, scatter = np.zeros((2, 2)), Scatter(points.least_squares.observation_deviation)
    else:
        residuals = points.residuals(line)
        trimmed = TrimmedLine.of(points.x.values, residuals, points.rounding_step)
        slope_error = _slope_error(points, ranked, confidence) or trimmed.slope_error
        covariance = _bootstrap(points, line, slope_error)
        scatter = _scatter(points, residuals, trimmed.deviation)

    fit = points.fit("passing-bablok", line, covariance, _ERROR_METHOD)
    low, high = _intercept_limits(slopes, ranked, fit.intercept, sample.predictors[0])
    slope_low, slope_high = ranked.limits
    return replace(
        fit,
        parameters=(
            Estimate("alpha", fit.intercept.value, low=low, high=high),
            Estimate("beta", fit.slope.value, low=slope_low, high=slope_high),
        ),
        observation_scatter=scatter,
        is_robust=True,
        notes=(_TIED_SLOPES,) if ranked.low == ranked.high and not points.are_collinear else (),
    )


def _intercept_limits(
    slopes: PairwiseSlopes, ranked: RankedSlope, resampled: Estimate, x: Floats
) -> tuple[float, float]:
    """Return the intercept's interval, from the lines at the ends of the slope's."""
    if not (isinstance(ranked.low, Fraction) and isinstance(ranked.high, Fraction)):
        return -inf, inf
    ends = [rounded(slopes.median_intercept(slope)) for slope in (ranked.low, ranked.high)]
    if x.min() < 0 < x.max():
        # The paper's limits only turn the line about its middle, which moves nothing near there.
        ends += [resampled.low, resampled.high]
    return min(ends), max(ends)


def _slope_error(points: CentredPoints, ranked: RankedSlope, confidence: float) -> float:
    """Return the standard error that the slope's interval implies, in centred coordinates."""
    width = float(ranked.high - ranked.low) * points.x.centre.scale / points.y.centre.scale
    return width / (2 * float(special.ndtri((1 + confidence) / 2)))


def _bootstrap(points: CentredPoints, line: Line, slope_error: float) -> Floats:
    """Return a covariance of the height and the slope that assumes nothing about the scatter.

    Each resample's slope is taken to first order, and its height is then the median. A sample of
    long data shows the same covariance, but for a known factor.
    """
    if not isfinite(slope_error):
        return np.full((2, 2), np.nan)
    x, residuals = points.x.values, points.residuals(line)
    random, rows = np.random.default_rng(0), min(len(x), _MOST_ROWS_RESAMPLED)
    share = rows / len(x)
    # Sorted first, so that the order of the rows does not matter.
    chosen = np.lexsort((residuals, x))[random.choice(len(x), rows, replace=False)]
    # Spread over their rounding, or a median of tied values would never move.
    x, residuals = x[chosen], residuals[chosen] + points.rounding_step * (random.random(rows) - 0.5)
    # A point pulls on the median slope by how many more of its slopes lie above it than below.
    pulls = np.sign((x - x[:, None]) * (residuals - residuals[:, None])).sum(axis=1)

    draws = random.integers(rows, size=(_RESAMPLES, rows))
    turns = (pulls - pulls.mean())[draws].sum(axis=1)
    turns *= slope_error / sqrt(share) / (turns.std() or 1.0)
    rises = np.median(residuals[draws] - turns[:, None] * x[draws], axis=1)
    return np.asarray(np.cov(rises, turns) * share)


def _scatter(points: CentredPoints, residuals: Floats, constant: float) -> Scatter:
    """Return the robust scatter, which grows in proportion to x if that is the likelier."""
    x, scale = points.sample.predictors[0], points.y.centre.scale
    if x.min() > 0:
        shares = x / x.mean()
        growing = TrimmedLine.of(points.x.values, residuals / shares, points.rounding_step)
        if growing.deviation * np.exp(np.log(shares).mean()) < constant:
            return Scatter(growing.deviation * scale, is_proportional=True)
    return Scatter(constant * scale)
