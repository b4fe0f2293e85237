"""Lines that a few wild points do not decide, and others that minimise something but squares."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, median_size
from ...fitting.fit import Estimate, Fit
from ...fitting.options import Options
from ...fitting.parts import Scatter
from ...fitting.sample import Sample
from ...messages import Note
from .centred import CentredPoints, Line
from .losses import Iterate, least_absolute, least_huber, least_powers, residuals_from
from .pairwise.estimators import mann_kendall, require_few_enough, theil_sen
from .pairwise.slopes import PairwiseSlopes
from .robust_errors import TrimmedLine, huber_covariance, light_tailed_covariance

DEFAULT_EXPONENT = 4.0
"""The power of the residuals, where the method is chosen and no exponent is given."""
_NO_SCALE = 1e-9
"""A median residual below this share of y's spread is on its way to 0."""

_BY_TRIMMING = (
    "Standard errors are those of least squares without the wild points, widened for this line's "
    "distance from that one."
)
_NOT_UNIQUE = Note("not_unique", "The minimum is not unique: other lines fit equally well.")
_ZERO_SCALE = Note("zero_scale", "Most of the points lie exactly on one line, which is given.")
_NOT_CONVERGED = Note(
    "not_converged",
    "The search did not settle, so the last digits may be wrong. Try least absolute deviations.",
    "warning",
)
_TIED_SLOPES = Note(
    "tied_slopes",
    "So many pairs of points have exactly this slope that Sen's interval has no width. "
    "The interval given is from the standard error, which allows for the rounding of y.",
)


def fit_robust(sample: Sample, options: Options) -> Fit:
    """Return the line of the chosen robust method, by default least absolute deviations."""
    return _METHODS[options.method or "absolute"](sample, options)


def _absolute(sample: Sample, options: Options) -> Fit:
    points = CentredPoints(sample, options)
    nearest = int(np.argmin(np.abs(points.least_squares.residuals)))
    through, is_unique = least_absolute(points.x.values, points.y.values, nearest)
    fit = _resistant(points, "absolute", points.line_through(*through))
    return fit if is_unique or points.are_collinear else replace(fit, notes=(_NOT_UNIQUE,))


def _huber(sample: Sample, options: Options) -> Fit:
    points = CentredPoints(sample, options)
    if points.are_collinear:
        return _resistant(points, "huber", points.least_squares_line)
    found = least_huber(points.x.values, points.y.values, _start(points))
    line = points.line(found.height, found.slope)
    residuals = points.residuals(line)
    is_dwindling = not found.has_settled or median_size(residuals) < _NO_SCALE
    if is_dwindling and (limit := _line_of_majority(points, residuals)):
        return replace(_resistant(points, "huber", limit), notes=(_ZERO_SCALE,))
    covariance = huber_covariance(points.x.values, residuals, points.rounding_step)
    return replace(_resistant(points, "huber", line, covariance), notes=_notes_on(found))


def _power(sample: Sample, options: Options) -> Fit:
    exponent = options.exponent or DEFAULT_EXPONENT
    if exponent == 1:
        return replace(_absolute(sample, options), method="power")
    points = CentredPoints(sample, options)
    if points.are_collinear:
        return _resistant(points, "power", points.least_squares_line)
    found = least_powers(points.x.values, points.y.values, _start(points), exponent)
    line, covariance = points.line(found.height, found.slope), None
    if exponent > 2:
        covariance = light_tailed_covariance(points.x.values, points.residuals(line), exponent)
    fit = _resistant(points, "power", line, covariance, follows_median=False)
    return replace(fit, notes=_notes_on(found))


def _theil_sen(sample: Sample, options: Options) -> Fit:
    require_few_enough(sample.size, "Theil-Sen")
    points = CentredPoints(sample, options)
    slopes = PairwiseSlopes(sample.predictors[0], sample.response)
    ranked = theil_sen(slopes, options.confidence)
    fit = _resistant(points, "theil-sen", ranked.line(slopes))
    fit = replace(fit, mann_kendall=mann_kendall(slopes))
    if ranked.low == ranked.high and not points.are_collinear:
        return replace(fit, notes=(_TIED_SLOPES,))
    slope = Estimate("beta", fit.slope.value, fit.slope.standard_error, *ranked.limits)
    error_method = f"The slope's interval is Sen's, by ranks. {fit.error_method}"
    return replace(fit, parameters=(fit.intercept, slope), error_method=error_method)


_METHODS = {"absolute": _absolute, "huber": _huber, "power": _power, "theil-sen": _theil_sen}


def _start(points: CentredPoints) -> Iterate:
    return Iterate(*points.centred(points.least_squares_line))


def _notes_on(found: Iterate) -> tuple[Note, ...]:
    return () if found.has_settled else (_NOT_CONVERGED,)


def _line_of_majority(points: CentredPoints, residuals: Floats) -> Line | None:
    """Return the line that most points lie on exactly, if the residuals are heading for one."""
    x, sizes = points.x.values, np.abs(residuals)
    closest = np.flatnonzero(sizes <= median_size(sizes))
    ends = int(closest[np.argmin(x[closest])]), int(closest[np.argmax(x[closest])])
    if x[ends[0]] < x[ends[1]] and residuals_from(x, points.y.values, *ends)[1].mean() > 0.5:
        return points.line_through(*ends)
    return None


def _resistant(
    points: CentredPoints,
    method: str,
    line: Line,
    asymptotic: Floats | None = None,
    *,
    follows_median: bool = True,
) -> Fit:
    """Return a line's fit, with its asymptotic covariance if given, or else that from trimming."""
    if points.are_collinear:
        covariance, deviation = np.zeros((2, 2)), points.least_squares.observation_deviation
    else:
        trimmed = TrimmedLine.of(points.x.values, points.residuals(line), points.rounding_step)
        deviation = trimmed.deviation * points.y.centre.scale
        covariance = trimmed.covariance(follows_median) if asymptotic is None else asymptotic
    error_method = _BY_TRIMMING if asymptotic is None else "Standard errors are asymptotic."
    fit = points.fit(method, line, covariance, error_method)
    return replace(fit, is_robust=True, observation_scatter=Scatter(deviation))
