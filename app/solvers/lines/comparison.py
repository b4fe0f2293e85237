"""Compare two methods of measurement: a line between them, its biases, and their agreement."""

from dataclasses import replace
from math import isfinite, nan, sqrt

import numpy as np
from scipy import special

from ...fitting.covariance import Distribution
from ...fitting.fit import Estimate, Fit
from ...fitting.options import Options
from ...fitting.parts import (
    Agreement,
    Bias,
    Scatter,
)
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


def compare_methods(sample: Sample, options: Options) -> Fit:
    return _METHODS[options.method or "passing-bablok"](sample, options)


def _by_passing_bablok(sample: Sample, options: Options) -> Fit:
    require_few_enough(sample.size, "Passing-Bablok")
    points = CentredPoints(sample, options)
    return _with_agreement(fit_passing_bablok(points, options.confidence), points.system)


def _by_deming(sample: Sample, options: Options) -> Fit:
    points = CentredPoints(sample, options)
    fit = _tested_against_identity(fit_deming(points, options.variance_ratio or 1.0))
    line = replace(fit, scatter=Scatter(fit.statistics.deviation))
    return _with_agreement(line, points.system)


@np.errstate(all="ignore")
def _by_weighted_deming(sample: Sample, options: Options) -> Fit:
    points, x = CentredPoints(sample, options), sample.predictors[0]
    fit = _tested_against_identity(fit_weighted_deming(points, options.variance_ratio or 1.0))
    shares = fit.residuals / x
    scatter = float(x.mean() * np.sqrt(shares @ shares / (sample.size - 2)))
    line = replace(fit, scatter=Scatter(scatter, is_proportional=True))
    return _with_agreement(line, points.system)


_METHODS = {
    "passing-bablok": _by_passing_bablok,
    "deming": _by_deming,
    "weighted-deming": _by_weighted_deming,
}


def _tested_against_identity(fit: Fit) -> Fit:
    t = (fit.slope.value - 1) / (fit.slope.standard_error or nan)
    slope = replace(fit.slope, t=t, p=fit.covariance.distribution.p_value(t))
    return replace(fit, parameters=(fit.intercept, slope))


def _with_agreement(fit: Fit, system: LinearSystem) -> Fit:
    size, confidence = fit.sample.size, fit.statistics.confidence
    mean = rounded(system.mean(-1) - system.mean(1))
    squares = system.about_means(-1, -1) - 2 * system.about_means(1, -1) + system.about_means(1, 1)
    deviation = square_root(squares / (size - 1))
    margin = Distribution(size - 1, confidence).critical_value * deviation / sqrt(size)
    reach = float(special.ndtri((1 + confidence) / 2)) * deviation
    is_tied = fit.slope.low == fit.slope.high and fit.statistics.deviance > 0
    agreement = Agreement(
        mean_difference=mean,
        mean_low=mean - margin,
        mean_high=mean + margin,
        standard_deviation=deviation,
        low_limit=mean - reach,
        high_limit=mean + reach,
        constant_bias="unknown" if is_tied else _bias(fit.intercept, 0),
        proportional_bias="unknown" if is_tied else _bias(fit.slope, 1),
    )
    notes = fit.notes if fit.slope.value > 0 else (_NOT_RISING, *fit.notes)
    return replace(fit, agreement=agreement, alternatives={}, notes=notes)


def _bias(estimate: Estimate, unbiased: float) -> Bias:
    if estimate.low > unbiased:
        return "higher"
    if estimate.high < unbiased:
        return "lower"
    return "none" if isfinite(estimate.high - estimate.low) else "unknown"
