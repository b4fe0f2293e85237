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
"""A difference is capped at this many median sizes, which is about two standard deviations."""
_FEWEST_FOR_BIAS = 4
"""The test has two terms, and needs two more points to judge them by."""


@np.errstate(all="ignore")
def compare_methods(sample: Sample, options: Options) -> Fit:
    """Return the line of the chosen method, by default Passing and Bablok's, with the agreement."""
    if options.method not in ("deming", "weighted-deming"):
        require_few_enough(sample.size, "Passing-Bablok")
        points = CentredPoints(sample, options)
        return _with_agreement(fit_passing_bablok(points, options.confidence), points, 1.0)
    points, ratio = CentredPoints(sample, options), options.variance_ratio or 1.0
    if options.method == "deming":
        fit = fit_deming(points, ratio)
        scatter = Scatter(fit.statistics.deviation)
    else:
        fit, x = fit_weighted_deming(points, ratio), sample.predictors[0]
        shares = fit.residuals / x
        deviation = float(x.mean() * np.sqrt(shares @ shares / (sample.size - 2)))
        scatter = Scatter(deviation, is_proportional=True)
    # Methods that agree have a slope of 1, so that is what it is tested against.
    t = (fit.slope.value - 1) / (fit.slope.standard_error or nan)
    slope = replace(fit.slope, t=t, p=fit.covariance.distribution.p_value(t))
    fit = replace(fit, parameters=(fit.intercept, slope), observation_scatter=scatter)
    return _with_agreement(fit, points, ratio)


def _with_agreement(fit: Fit, points: CentredPoints, variance_ratio: float) -> Fit:
    """Return the fit with Bland and Altman's limits of agreement, and the verdicts on its bias."""
    system, size, confidence = points.system, fit.sample.size, fit.statistics.confidence
    mean = rounded(system.mean(-1) - system.mean(1))
    squares = system.about_means(-1, -1) - 2 * system.about_means(1, -1) + system.about_means(1, 1)
    deviation = square_root(squares / (size - 1))
    critical_value = Distribution(size - 1, confidence).critical_value
    margin = critical_value * deviation / sqrt(size)
    z = float(special.ndtri((1 + confidence) / 2))
    deviation, error_of_deviation = _for_single_observations(deviation, fit.sample)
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


def _for_single_observations(deviation: float, sample: Sample) -> tuple[float, float]:
    """Return the standard deviation of a difference of single observations, and its error.

    Means of replicates agree better than single observations do. As Bland and Altman (1999)
    advise, the variance that the averaging removed is put back.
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
    # This mean of the two observations has errors that are uncorrelated with the difference.
    levels = x + differences / (1 + variance_ratio)
    _, places, counts = np.unique(levels, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2)[places] / sample.size - 0.5
    terms = np.array([scores, scores * ranks]).T
    fitted = terms @ np.linalg.lstsq(terms, np.ones(sample.size))[0]
    return float(special.betaincc(1, (sample.size - 2) / 2, min(fitted.mean(), 1)))
