"""A curve drawn on the axes that make it a straight line."""

import re
from collections.abc import Sequence

import numpy as np

from ...analysis.inputs import FitInput
from ...arrays import Floats
from ...fitting.fit import Linearized
from ...reporting.names import column_names, model_symbol
from ...reporting.units import unit_of
from ..drawing.canvas import Picture
from ..drawing.marks import Mark, level_line
from ..drawing.styles import FRAME, PENS, VERMILION, Marker, Pen
from .captions import labelled
from .observations import dots
from .series import MOST_OVERLAID, Series

_FARTHEST_INTERCEPT = 30
"""A line drawn out more widths of the data than this would squeeze them into a corner."""
_AXES = [level_line(0, Pen(FRAME)), level_line(0, Pen(FRAME)).transposed()]


def linearization(straight: Linearized, data: FitInput | None, *, has_intercepts: bool) -> Picture:
    """Return a linearized fit's line, which may run on to the intercepts that give parameters."""
    line = straight.line
    x = line.sample.predictors[0]
    ends, axes, intercepts = np.array([x.min(), x.max()]), [], []
    if has_intercepts:
        across, up = _intercepts(ends, line.surface.values([ends]))
        ends, axes = np.sort(np.append(ends, across))[[0, -1]], _AXES
        intercepts = [Mark("points", across, up, Pen(VERMILION), "Intercepts", Marker("D", 3))]
    drawn = Mark("line", ends, line.surface.values([ends]), PENS[0])
    units = _units(data) if data else {}
    x_label = _with_units(straight.predictor_labels[0], units)
    y_label = _with_units(straight.response_label, units)
    return labelled(x_label, y_label, [*axes, drawn, *intercepts, dots(x, line.sample.response)])


def reciprocals(every: Sequence[Series]) -> Picture:
    """Return Lineweaver and Burk's plot of several series.

    Each line is the fitted curve on these axes, so it has the parameters that the tables give.
    """
    lines, points = [], []
    for series in every:
        usable, style = (series.x.values != 0) & (series.y.values != 0), series.style
        x, y = 1 / series.x.values[usable], 1 / series.y.values[usable]
        label = series.name if len(every) <= MOST_OVERLAID else ""
        points.append(Mark("points", x, y, Pen(style.colour), label, Marker(style.shape, 2.8)))
        if series.result and x.size:
            at = np.abs(x).max() * np.array([0.5, 1])
            heights = 1 / series.result.fit.surface.values(series.points_at(1 / at))
            across, up = map(np.append, (at, heights), _intercepts(at, heights))
            ends = [across.argmin(), across.argmax()]
            lines.append(Mark("line", across[ends], up[ends], style.pen, label))
    names = column_names(every[0].data)
    x_label, y_label = (
        _with_units(f"1/{names[column.field]}", {names[column.field]: unit_of(column)})
        for column in (every[0].x, every[0].y)
    )
    return labelled(x_label, y_label, [*_AXES, *lines, *points])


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
