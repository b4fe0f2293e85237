"""Pictures for checking a fit: normality, leverage, and the differences of two methods."""

import numpy as np
from scipy import special

from ...analysis.single import SingleFit
from ...arrays import Floats
from ...fitting.parts import (
    Agreement,
)
from ...inference.percent_differences import PercentDifferences, percent_differences
from ...reporting.names import column_names, confidence_level
from ...reporting.phrases import bracketed
from ...reporting.single.named import NamedFit
from ...reporting.units import unit_of
from ...rounding import to_uncertainty
from ..drawing.canvas import FRAME, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.lettering import with_scripts
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.scales import Axis
from ..drawing.styles import BLUE, GUIDE, PENS, tint
from ..picture import Picture
from .captions import described
from .observations import FEW_POINTS, level_line
from .series import Series


def plain_picture(x_label: str, y_label: str, marks: list[Mark], title: str = "") -> Picture:
    """Return a picture of one panel with these marks."""
    chart = Chart(Axis(with_scripts(x_label)), [Panel(Axis(with_scripts(y_label)), marks)])
    count = max(len(mark.x) for mark in marks if mark.kind == "points")
    return Picture([chart], described(chart, count), title)


def dots(x: Floats, y: Floats) -> Mark:
    """Return plain points, which are smaller if there are many."""
    return Mark("points", x, y, marker=Marker(radius=1.7 if len(x) > FEW_POINTS else 3))


def has_scatter(result: SingleFit) -> bool:
    """Return whether the fit leaves residuals that can be checked."""
    is_measured = result.fit.family.is_normal
    return is_measured and bool(np.isfinite(result.diagnostics.scaled_residuals).all())


def quantile_picture(result: SingleFit) -> Picture:
    """Return the standardised residuals against the quantiles that normal ones would have."""
    diagnostics = result.diagnostics
    standardised = diagnostics.scaled_residuals * diagnostics.fit.statistics.degrees_of_freedom**0.5
    count = len(standardised)
    expected = special.ndtri((np.arange(count) + 0.625) / (count + 0.25))
    ends = expected[[0, -1]]
    marks = [Mark("line", ends, ends, PENS[0]), dots(expected, np.sort(standardised))]
    title = result.data.request.title
    return plain_picture("Normal quantile", "Standardised residual", marks, title)


def leverage_picture(result: SingleFit) -> Picture:
    """Return each row's studentized residual against its leverage."""
    diagnostics, origin = result.diagnostics, room_for(np.zeros(1), np.zeros(1))
    marks = [origin, level_line(0, GUIDE), dots(diagnostics.leverages, diagnostics.studentized)]
    return plain_picture("Leverage", "Studentized residual", marks, result.data.request.title)


def differences_picture(result: SingleFit) -> Picture:
    """Return Bland and Altman's plot of each pair's difference against its mean."""
    agreement, sample = result.fit.agreement, result.fit.sample
    assert agreement
    interval = np.repeat([agreement.mean_low, agreement.mean_high], 2)
    band = Mark("area", np.inf * np.array([-1, 1, 1, -1]), interval, tint(BLUE, 0.15), "", False)
    differences = sample.response - sample.predictors[0]
    return _against_means(result, differences, agreement, _common_unit(result), band)


def percent_differences_picture(result: SingleFit) -> Picture:
    """Return the same plot with each difference as a percentage of its pair's mean."""
    differences = percent_differences(result.fit)
    assert differences
    return _against_means(result, differences.values, differences, "% of the mean")


def _common_unit(result: SingleFit) -> str:
    units = {unit_of(column) for column in NamedFit(result).columns} - {""}
    return units.pop() if len(units) == 1 else ""


def _against_means(
    result: SingleFit,
    differences: Floats,
    agreement: Agreement | PercentDifferences,
    unit: str,
    *beneath: Mark,
) -> Picture:
    series, data = Series(result.data, result), result.data
    names, usual = column_names(data), data.calculator.axis_labels
    x_name, y_name = (usual[field] if names[field] == field else names[field] for field in "xy")
    mean, low, high = (
        to_uncertainty(level, agreement.standard_deviation).typeset
        for level in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    limits = f"{confidence_level(data)} limits of agreement: {low} to {high}"
    marks = [
        room_for(y=np.array([0, agreement.low_limit, agreement.high_limit])),
        level_line(0, Pen(FRAME)),
        *beneath,
        level_line(agreement.mean_difference, PENS[0], f"Mean difference: {mean}"),
        level_line(agreement.low_limit, PENS[1], limits),
        level_line(agreement.high_limit, PENS[1], limits),
    ]
    points = dots((series.x.values + series.y.values) / 2, differences)._replace(tags=series.tags)
    marks = [points, *marks] if len(differences) > FEW_POINTS else [*marks, points]
    x_label = f"Mean of the two methods{bracketed(_common_unit(result))}"
    y_label = f"{y_name} − {x_name}{bracketed(unit)}"
    return plain_picture(x_label, y_label, marks, data.request.title)
