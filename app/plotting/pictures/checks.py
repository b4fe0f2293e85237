"""Pictures for checking a fit: normality, leverage, differences, and a linearized curve's line."""

import numpy as np
from scipy import special

from ...analysis.single import SingleFit
from ...fitting.fit import Fit
from ...fitting.parts import (
    Agreement,
)
from ...inference.diagnostics import Diagnostics
from ...reporting.names import column_names, confidence_level
from ...rounding import to_uncertainty
from ..drawing.canvas import FRAME, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.lettering import with_scripts
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.scales import Axis
from ..drawing.styles import BLUE, GUIDE, PENS, VERMILION, tint
from ..picture import Picture
from .captions import described
from .readings import FEW_POINTS, level_line
from .series import Series

_WITH_INTERCEPTS = frozenset({"lineweaver-burk", "eadie-hofstee", "scatchard", "hanes-woolf"})
_FARTHEST_INTERCEPT = 30
"""In widths of the data."""


def plain_picture(x_label: str, y_label: str, marks: list[Mark], title: str = "") -> Picture:
    chart = Chart(Axis(with_scripts(x_label)), [Panel(Axis(with_scripts(y_label)), marks)])
    count = max(len(mark.x) for mark in marks if mark.kind == "points")
    return Picture([chart], described(chart, count), title)


def dots(x: np.ndarray, y: np.ndarray) -> Mark:
    return Mark("points", x, y, marker=Marker(radius=1.7 if len(x) > FEW_POINTS else 3))


def quantile_picture(diagnostics: Diagnostics, title: str) -> Picture:
    standardised = diagnostics.scaled_residuals * diagnostics.fit.statistics.degrees_of_freedom**0.5
    count = len(standardised)
    expected = special.ndtri((np.arange(count) + 0.625) / (count + 0.25))
    ends = expected[[0, -1]]
    marks = [Mark("line", ends, ends, PENS[0]), dots(expected, np.sort(standardised))]
    return plain_picture("Normal quantile", "Residual / s", marks, title)


def leverage_picture(diagnostics: Diagnostics, title: str) -> Picture:
    origin = room_for(np.zeros(1), np.zeros(1))
    marks = [origin, level_line(0, GUIDE), dots(diagnostics.leverages, diagnostics.studentized)]
    return plain_picture("Leverage", "Studentized residual", marks, title)


def transformed_picture(fit: Fit, title: str = "") -> Picture:
    """A line whose intercepts give the parameters is drawn out to them."""
    assert fit.linearized
    line = fit.linearized.line
    x = line.sample.predictors[0]
    reach, marks = [x.min(), x.max()], []
    if fit.method in _WITH_INTERCEPTS:
        at_zero, at_end = line.surface.values([np.array([0, reach[1]])])
        root = reach[1] * at_zero / (at_zero - at_end)
        crossings = [(0, at_zero)]
        if abs(root) < _FARTHEST_INTERCEPT * np.abs(reach).max():
            crossings.append((root, 0))
        across, up = np.array(crossings).T
        reach += across.tolist()
        through_zero = level_line(0, Pen(FRAME))
        intercepts = Mark("points", across, up, Pen(VERMILION), "Intercepts", marker=Marker("D", 3))
        marks = [through_zero, through_zero.transposed(), intercepts]
    ends = np.array([min(reach), max(reach)])
    marks.insert(len(marks) - 1, Mark("line", ends, line.surface.values([ends]), PENS[0]))
    marks.append(dots(x, line.sample.response))
    return plain_picture(
        fit.linearized.predictor_labels[0], fit.linearized.response_label, marks, title
    )


def differences_picture(result: SingleFit, agreement: Agreement) -> Picture:
    """Bland and Altman's."""
    series, data = Series(result.data, result), result.data
    x, y, usual = series.x.values, series.y.values, data.calculator.axis_labels
    names = column_names(data)
    x_name, y_name = (
        usual[field] if names[field] == field else names[field] for field in ("x", "y")
    )
    mean, low, high = (
        to_uncertainty(level, agreement.mean_high - agreement.mean_difference).typeset
        for level in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    limits = f"{confidence_level(data)} limits of agreement: {low} to {high}"
    interval = np.repeat([agreement.mean_low, agreement.mean_high], 2)
    marks = [
        room_for(y=np.array([0, agreement.low_limit, agreement.high_limit])),
        level_line(0, Pen(FRAME)),
        Mark("area", np.inf * np.array([-1, 1, 1, -1]), interval, tint(BLUE, 0.15), "", False),
        level_line(agreement.mean_difference, PENS[0], f"Mean difference: {mean}"),
        level_line(agreement.low_limit, PENS[1], limits),
        level_line(agreement.high_limit, PENS[1], limits),
    ]
    points = dots((x + y) / 2, y - x)._replace(tags=series.tags)
    marks = [points, *marks] if len(x) > FEW_POINTS else [*marks, points]
    labels = "Mean of the two methods", f"{y_name} − {x_name}"
    return plain_picture(*labels, marks, data.request.title)
