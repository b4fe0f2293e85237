"""Compare two methods of measurement: a line between them, its biases, and their agreement."""

from dataclasses import replace
from math import hypot, isfinite, nan, sqrt

import numpy as np
from scipy import special

from ...fitting.covariance import Distribution
from ...fitting.fit import Estimate, Fit
from ...fitting.options import Options
from ...fitting.parts import Agreement, Bias, Scatter
from ...fitting.sample import Sample
from ...fitting.statistics import rounded, square_root
from ...messages import Note
from ..exact.system import LinearSystem
from .centred import CentredPoints
from .deming import fit_deming, fit_weighted_deming
from .pairwise.estimators import require_few_enough
from .passing_bablok import fit_passing_bablok

_NOT_RISING = Note(
    "not_rising",
    "The two methods do not rise together, so a line between them says little about bias. "
    "Check that both columns measure the same thing, in the same order.",
    "warning",
)
_WILD_DIFFERENCE = 3
"""In median sizes, about two standard deviations. A larger difference counts as this large."""
_FEWEST_FOR_BIAS = 4
"""The test has two terms, and needs two more points to judge them by."""


def compare_methods(sample: Sample, options: Options) -> Fit:
    return _METHODS[options.method or "passing-bablok"](sample, options)


def _by_passing_bablok(sample: Sample, options: Options) -> Fit:
    require_few_enough(sample.size, "Passing-Bablok")
    points = CentredPoints(sample, options)
    return _with_agreement(fit_passing_bablok(points, options.confidence), points.system, 1.0)


def _by_deming(sample: Sample, options: Options) -> Fit:
    points = CentredPoints(sample, options)
    fit = _tested_against_identity(fit_deming(points, options.variance_ratio or 1.0))
    line = replace(fit, scatter=Scatter(fit.statistics.deviation))
    return _with_agreement(line, points.system, options.variance_ratio or 1.0)


@np.errstate(all="ignore")
def _by_weighted_deming(sample: Sample, options: Options) -> Fit:
    points, x = CentredPoints(sample, options), sample.predictors[0]
    fit = _tested_against_identity(fit_weighted_deming(points, options.variance_ratio or 1.0))
    shares = fit.residuals / x
    scatter = float(x.mean() * np.sqrt(shares @ shares / (sample.size - 2)))
    line = replace(fit, scatter=Scatter(scatter, is_proportional=True))
    return _with_agreement(line, points.system, options.variance_ratio or 1.0)


_METHODS = {
    "passing-bablok": _by_passing_bablok,
    "deming": _by_deming,
    "weighted-deming": _by_weighted_deming,
}


def _tested_against_identity(fit: Fit) -> Fit:
    t = (fit.slope.value - 1) / (fit.slope.standard_error or nan)
    slope = replace(fit.slope, t=t, p=fit.covariance.distribution.p_value(t))
    return replace(fit, parameters=(fit.intercept, slope))


def _with_agreement(fit: Fit, system: LinearSystem, variance_ratio: float) -> Fit:
    size, confidence = fit.sample.size, fit.statistics.confidence
    mean = rounded(system.mean(-1) - system.mean(1))
    squares = system.about_means(-1, -1) - 2 * system.about_means(1, -1) + system.about_means(1, 1)
    deviation = square_root(squares / (size - 1))
    critical_value = Distribution(size - 1, confidence).critical_value
    margin = critical_value * deviation / sqrt(size)
    z = float(special.ndtri((1 + confidence) / 2))
    deviation, error_of_deviation = _for_single_readings(deviation, fit.sample)
    bias_p = _bias_p_value(fit.sample, variance_ratio)
    is_tied = fit.slope.low == fit.slope.high and fit.statistics.deviance > 0

    def bias(estimate: Estimate, unbiased: float) -> Bias:
        if is_tied or not isfinite(estimate.high - estimate.low):
            return "unknown"
        if bias_p >= 1 - confidence or estimate.low <= unbiased <= estimate.high:
            return "none"
        return "higher" if estimate.low > unbiased else "lower"

    agreement = Agreement(
        mean_difference=mean,
        mean_low=mean - margin,
        mean_high=mean + margin,
        standard_deviation=deviation,
        low_limit=mean - z * deviation,
        high_limit=mean + z * deviation,
        limit_margin=hypot(margin, critical_value * z * error_of_deviation),
        bias_p=bias_p,
        constant_bias=bias(fit.intercept, 0),
        proportional_bias=bias(fit.slope, 1),
    )
    notes = fit.notes if fit.slope.value > 0 else (_NOT_RISING, *fit.notes)
    return replace(fit, agreement=agreement, alternatives={}, notes=notes)


def _for_single_readings(deviation: float, sample: Sample) -> tuple[float, float]:
    """Return the standard deviation of the difference of single readings, and its standard error.

    Means of replicates agree better than single readings do. As Bland and Altman (1999) advise,
    the variance that the averaging removed is put back.
    """
    error = deviation / sqrt(2 * (sample.size - 1))
    if (removed := sample.replicate_variances) is None or not removed.any():
        return deviation, error
    total = hypot(deviation, sqrt(removed.mean()))
    error_of_removed = float(removed.std(ddof=1)) / sqrt(sample.size)
    return total, hypot(deviation * error, error_of_removed / 2) / total


def _bias_p_value(sample: Sample, variance_ratio: float) -> float:
    """Return the p-value of Hotelling's test that the differences are 0 at every level.

    Without a bias each difference is as likely to be negative as positive, whatever its level. The
    test needs no more than that, so it holds when the scatter grows with the level. Ranks for the
    levels, and a cap on the differences, keep any one sample from deciding it.
    """
    (x,), y = sample.predictors, sample.response
    differences = y - x
    if not differences.any():
        return 1.0
    if sample.size < _FEWEST_FOR_BIAS:
        return nan
    cap = _WILD_DIFFERENCE * np.median(np.abs(differences[differences != 0]))
    scores = (differences / cap).clip(-1, 1)
    # This mean of the two readings has errors that are uncorrelated with the difference.
    levels = x + differences / (1 + variance_ratio)
    _, places, counts = np.unique(levels, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2)[places] / sample.size - 0.5
    terms = np.array([scores, scores * ranks]).T
    fitted = terms @ np.linalg.lstsq(terms, np.ones(sample.size))[0]
    return float(special.betaincc(1, (sample.size - 2) / 2, min(fitted.mean(), 1)))
