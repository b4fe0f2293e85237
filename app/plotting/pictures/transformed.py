"""A curve drawn on the axes that make it a straight line."""

import re
from collections.abc import Sequence

import numpy as np

from ...analysis.inputs import FitInput
from ...arrays import Floats
from ...fitting.fit import Fit
from ...reporting.names import column_names, model_symbol
from ...reporting.units import unit_of
from ..drawing.canvas import FRAME, Pen
from ..drawing.marks import Mark, Marker
from ..drawing.styles import PENS, VERMILION
from ..picture import Picture
from .checks import dots, plain_picture
from .observations import level_line
from .series import MOST_OVERLAID, Series

_WITH_INTERCEPTS = frozenset({"lineweaver-burk", "eadie-hofstee", "scatchard", "hanes-woolf"})
_FARTHEST_INTERCEPT = 30
"""A line drawn out more widths of the data than this would squeeze them into a corner."""
_THROUGH_ZERO = [level_line(0, Pen(FRAME)), level_line(0, Pen(FRAME)).transposed()]


def transformed_picture(fit: Fit, title: str = "", data: FitInput | None = None) -> Picture:
    """Return a linearized fit's line, drawn out to the intercepts that give its parameters."""
    assert fit.linearized
    line = fit.linearized.line
    x = line.sample.predictors[0]
    ends, axes, intercepts = np.array([x.min(), x.max()]), [], []
    if fit.method in _WITH_INTERCEPTS:
        across, up = _intercepts(ends, line.surface.values([ends]))
        ends, axes = np.sort(np.append(ends, across))[[0, -1]], _THROUGH_ZERO
        marker = Marker("D", 3)
        intercepts = [Mark("points", across, up, Pen(VERMILION), "Intercepts", marker=marker)]
    drawn = Mark("line", ends, line.surface.values([ends]), PENS[0])
    labels = fit.linearized.predictor_labels[0], fit.linearized.response_label
    x_label, y_label = (_with_units(label, _units(data) if data else {}) for label in labels)
    marks = [*axes, drawn, *intercepts, dots(x, line.sample.response)]
    return plain_picture(x_label, y_label, marks, title)


def reciprocal_picture(every: Sequence[Series]) -> Picture:
    """Return Lineweaver and Burk's plot of several series.

    Each line is the fitted curve on these axes, so it has the parameters that the tables give.
    """
    lines, points = [], []
    for series in every:
        x, y = series.x.values, series.y.values
        usable, style = (x != 0) & (y != 0), series.style
        label = series.name if len(every) <= MOST_OVERLAID else ""
        marker = Marker(style.shape, 2.8)
        points.append(
            Mark("points", 1 / x[usable], 1 / y[usable], Pen(style.colour), label, marker=marker)
        )
        if series.result and usable.any():
            at = np.abs(points[-1].x).max() * np.array([0.5, 1])
            heights = 1 / series.result.fit.surface.values(series.points_at(1 / at))
            across, up = map(np.append, (at, heights), _intercepts(at, heights))
            ends = [across.argmin(), across.argmax()]
            lines.append(Mark("line", across[ends], up[ends], style.pen, label))
    first = every[0]
    names = column_names(first.data)
    x_label, y_label = (
        _with_units(f"1/{names[column.field]}", {names[column.field]: unit_of(column)})
        for column in (first.x, first.y)
    )
    marks = [*_THROUGH_ZERO, *lines, *points]
    return plain_picture(x_label, y_label, marks, first.data.request.title)


def _intercepts(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return where the line through two points meets the y axis and, if near, the x axis."""
    slope = (y[1] - y[0]) / (x[1] - x[0])
    at_zero = y[0] - slope * x[0]
    if abs(root := -at_zero / slope) < _FARTHEST_INTERCEPT * np.abs(x).max():
        return np.array([0, root]), np.array([at_zero, 0])
    return np.zeros(1), np.array([at_zero])


def _units(data: FitInput) -> dict[str, str]:
    """Return each column's unit, by every symbol that a linearization may give the column."""
    columns = data.as_fitted.predictors[0], data.as_fitted.response
    return {
        symbol: unit_of(column)
        for column in columns
        for symbol in (column.field, model_symbol(data, column.field))
        if symbol
    }


def _with_units(label: str, units: dict[str, str]) -> str:
    """Return a label such as "1/S (1/mM)" or "ln y (y in kg)", as far as the units are known."""
    parts = [units.get(part, "") if part != "1" else part for part in label.split("/", 1)]
    if all(parts):
        compound = (
            f"({part})" if parts[1:] and re.search("[/· ]", part) else part for part in parts
        )
        return f"{label} ({'/'.join(compound)})"
    used = [f"{word} in {units[word]}" for word in re.findall(r"\w+", label) if units.get(word)]
    return f"{label} ({', '.join(used)})" if used else label
