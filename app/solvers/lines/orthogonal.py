"""Lines for data with errors in both x and y: perpendicular, Deming's and York's."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ...arrays import Floats
from ...fitting.fit import (
    Fit,
    LineFit,
)
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.statistics import square_root
from ...messages import InputError, Note, named_rows
from .centred import CentredPoints
from .descent import descend

_DEPENDS_ON_UNITS = Note(
    "units",
    "A perpendicular fit depends on the units: rescaling x or y gives another line. "
    "Give a variance ratio or error bars unless the two are measured alike.",
)
_VERTICAL = "The best line through these points is vertical or has no one direction."


@dataclass(frozen=True, kw_only=True)
class YorkLine(LineFit):
    misfit: float

    @property
    def chi_squared(self) -> float:
        return self.misfit


def fit_orthogonal(sample: Sample, options: Options) -> Fit:
    if sample.weighting is None and sample.x_errors is None:
        return _deming(CentredPoints(sample, options), options.variance_ratio)
    if options.variance_ratio is not None:
        raise InputError("variance_ratio", "Give either a variance ratio or error bars, not both.")
    if sample.x_errors is None or sample.weighting is None or sample.weighting.errors is None:
        missing = "x_error" if sample.x_errors is None else "y_error"
        raise InputError(missing, "York's line needs the uncertainties of both x and y.")
    if (negative := sample.rows[sample.x_errors < 0]).size:
        raise InputError(
            "x_error", f"An uncertainty cannot be negative. See {named_rows(negative)}."
        )
    return _york(CentredPoints(sample, options), sample.x_errors, sample.weighting.errors)


def _deming(points: CentredPoints, variance_ratio: float | None) -> Fit:
    design, ratio = points.design, Fraction(repr(variance_ratio or 1.0))
    xx, xy, yy = design.about_means(1, 1), design.about_means(1, -1), design.about_means(-1, -1)
    gap = yy - ratio * xx
    if xy == 0 and gap >= 0:
        raise InputError("x", _VERTICAL)
    if points.least_squares.statistics.sse == 0 or xy == 0:
        beta = xy / xx
    else:
        # Of the two ways to write the root, take the one with no cancellation.
        hypotenuse = Fraction(square_root(1 + (gap / xy) ** 2 / (4 * ratio))) * 2 * abs(xy)
        total = abs(gap) + hypotenuse * Fraction(square_root(ratio))
        beta = total / (2 * xy) if gap > 0 else 2 * ratio * xy / total
    line = design.mean(-1) - beta * design.mean(1), beta

    scales = points.x.centre.scale / points.y.centre.scale
    covariance = _jackknife(points.x.values, points.y.values, float(ratio) * scales * scales)
    if points.least_squares.statistics.sse == 0:
        covariance = np.zeros((2, 2))
    method = "deming" if variance_ratio else "perpendicular"
    fit = points.fit(method, line, covariance, "Standard errors are by the jackknife.")
    return fit if variance_ratio else replace(fit, notes=(_DEPENDS_ON_UNITS,))


@np.errstate(all="ignore")
def _jackknife(x: Floats, y: Floats, ratio: float) -> Floats:
    count = len(x)
    dx, dy = x - x.mean(), y - y.mean()
    xx, xy, yy = (a @ b - a * b * count / (count - 1) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    gap = yy - ratio * xx
    total = np.abs(gap) + np.hypot(gap, 2 * np.sqrt(ratio) * xy)
    slopes = np.where(gap > 0, total / (2 * xy), 2 * ratio * xy / total)
    slopes[xx < 1e-12 * (dx @ dx)] = np.nan
    heights = (y.mean() - dy / (count - 1)) - slopes * (x.mean() - dx / (count - 1))
    return np.asarray(np.cov(heights, slopes) * (count - 1) ** 2 / count)


@np.errstate(all="ignore")
def _york(points: CentredPoints, x_errors: Floats, y_errors: Floats) -> Fit:
    x, y = points.x.values, points.y.values
    x_variances = (x_errors / points.x.centre.scale) ** 2
    y_variances = (y_errors / points.y.centre.scale) ** 2

    def at(slope: float, stride: int = 1) -> tuple[Floats, float, Floats, Floats]:
        """Weights, the best height, residuals, and where each point is moved to in x."""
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

    # χ² can have several minima, so look in every direction first.
    usual = np.arctan(points.centred(points.least_squares_line)[1])
    angles = np.append(np.linspace(-np.pi / 2, np.pi / 2, 49)[1:-1], usual)
    start = min(angles, key=lambda angle: chi_squared(np.tan(angle), 1 + len(x) // 20_000))
    is_exact = points.least_squares.statistics.sse == 0
    slope = np.tan(usual if is_exact else descend(derivative, start, 0.01))
    weights, height, _, adjusted = at(slope)
    if not (abs(slope) < 1e12 and np.isfinite(height)):
        raise InputError("x_error", _VERTICAL)

    mean = np.average(adjusted, weights=weights)
    covariance = np.array([[mean**2, -mean], [-mean, 1]]) / (weights @ (adjusted - mean) ** 2)
    covariance[0, 0] += 1 / weights.sum()
    misfit = 0.0 if is_exact else chi_squared(slope)
    if not points.design.sample.has_absolute_errors:
        covariance *= np.divide(misfit, len(x) - 2)
    line = points.least_squares_line if is_exact else points.line(height, slope)
    method = "Standard errors are those of York and others (2004), from the adjusted points."
    return points.fit("york", line, covariance, method).as_kind(YorkLine, misfit=misfit)
