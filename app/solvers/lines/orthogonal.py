"""Lines for data with errors in both x and y: perpendicular, Deming's and York's."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.sample import Sample
from ...messages import InputError, Note, named_rows
from .centred import CentredPoints, line_covariance
from .deming import VERTICAL, fit_deming
from .losses import rising_root

_DIRECTIONS, _ROWS_COMPARED = 48, 20_000
"""χ² can have several minima, so it is first compared in so many directions, on so many rows."""
_STEEPEST = 1e12
"""A greater slope, in centred coordinates, is vertical but for rounding."""
_DEPENDS_ON_UNITS = Note(
    "units",
    "A perpendicular fit depends on the units: rescaling x or y gives another line. "
    "Give a variance ratio or error bars unless the two are measured alike.",
)


def fit_orthogonal(sample: Sample, options: Options) -> Fit:
    """Return York's line if there are error bars, and otherwise Deming's or the perpendicular."""
    if sample.weighting is None and sample.x_errors is None:
        fit = fit_deming(CentredPoints(sample, options), options.variance_ratio or 1.0)
        if options.variance_ratio:
            return fit
        return replace(fit, method="perpendicular", notes=(_DEPENDS_ON_UNITS,))
    if options.variance_ratio is not None:
        message = "Give either a variance ratio or error bars, not both."
        raise InputError(Fault.VARIANCE_RATIO, message)
    if sample.x_errors is None or sample.weighting is None or sample.weighting.errors is None:
        missing = Fault.PREDICTOR_ERRORS if sample.x_errors is None else Fault.RESPONSE_ERRORS
        raise InputError(missing, "York's line needs the uncertainties of both x and y.")
    if (negative := sample.rows[sample.x_errors < 0]).size:
        message = f"An uncertainty cannot be negative. See {named_rows(negative)}."
        raise InputError(Fault.PREDICTOR_ERRORS, message)
    return _york(CentredPoints(sample, options), sample.x_errors, sample.weighting.errors)


@np.errstate(all="ignore")
def _york(points: CentredPoints, x_errors: Floats, y_errors: Floats) -> Fit:
    """Return the line of least χ² for error bars in both x and y."""
    x, y = points.x.values, points.y.values
    x_variances = (x_errors / points.x.centre.scale) ** 2
    y_variances = (y_errors / points.y.centre.scale) ** 2

    def at(slope: float, stride: int = 1) -> tuple[Floats, float, Floats, Floats]:
        """Return the weights, the best height, the residuals, and each point's adjusted x."""
        weights = 1 / (y_variances[::stride] + slope * slope * x_variances[::stride])
        rises = y[::stride] - slope * x[::stride]
        height = weights @ rises / weights.sum()
        residuals = rises - height
        adjusted = x[::stride] + slope * x_variances[::stride] * weights * residuals
        return weights, height, residuals, adjusted

    def chi_squared(slope: float, stride: int = 1) -> float:
        weights, _, residuals, _ = at(slope, stride)
        return float(weights @ residuals**2)

    def derivative(angle: float) -> float:
        weights, _, residuals, adjusted = at(np.tan(angle))
        return float(np.nan_to_num(-(weights * residuals) @ adjusted) * (1 + np.tan(angle) ** 2))

    usual = np.arctan(points.centred(points.least_squares_line)[1])
    angles = np.append(np.linspace(-np.pi / 2, np.pi / 2, _DIRECTIONS + 1)[1:-1], usual)
    start = min(angles, key=lambda angle: chi_squared(np.tan(angle), 1 + len(x) // _ROWS_COMPARED))
    is_exact = points.are_collinear
    slope = np.tan(usual if is_exact else rising_root(derivative, start, 0.01))
    weights, height, _, adjusted = at(slope)
    if not (abs(slope) < _STEEPEST and np.isfinite(height)):
        raise InputError(Fault.PREDICTOR_ERRORS, VERTICAL)

    mean = np.average(adjusted, weights=weights)
    squares = float(weights @ (adjusted - mean) ** 2)
    covariance = line_covariance(mean, 1 / weights.sum(), np.divide(1, squares))
    misfit = 0.0 if is_exact else chi_squared(slope)
    if not points.sample.has_absolute_errors:
        covariance *= np.divide(misfit, len(x) - 2)
    line = points.least_squares_line if is_exact else points.line(height, slope)
    method = "Standard errors are those of York and others (2004), from the adjusted points."
    return replace(points.fit("york", line, covariance, method), york_chi_squared=misfit)
