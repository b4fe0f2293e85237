"""The marks for what was measured: points, error bars, means and residuals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ..drawing.canvas import INK, MUTED, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.density import MOST_DOTS_ON_PAGE
from ..drawing.marks import Mark, Marker, joined, key_entry, room_for
from ..drawing.scales import Axis, extremes
from ..drawing.styles import BLUE, PLAIN, tint
from .series import MOST_OVERLAID, Series

FEW_POINTS = 200
"""More would bury the lines, and so lie beneath them."""
_MOST_ERROR_BARS = 500
_SIDES = np.array([-1, 1])
_RESIDUALS_SHARE = 0.28
_MEANS = {"mean-sd": "Mean ± SD", "mean-sem": "Mean ± SEM"}


@dataclass(frozen=True)
class Scene:
    """What is common to the series in a picture."""

    x_axis: Axis
    y_axis: Axis
    drawn: frozenset[str]
    count: int
    """Of the readings in all."""
    is_small: bool = False

    def marker(self, shape: str, *, has_bars: bool = False) -> Marker:
        if self.count > MOST_DOTS_ON_PAGE and not self.is_small:
            return Marker(radius=1.6)
        radius = 1.7 if self.count > FEW_POINTS else 2.5 if self.count > 50 or has_bars else 3.2
        return Marker(shape, min(radius, 2) if self.is_small else radius)


def reading_marks(series: Series, x: Floats, scene: Scene, label: str = "") -> list[Mark]:
    y, style = series.y.values, series.style
    if (spread := series.data.request.points) in _MEANS:
        return _means(series, x, scene, label, spread)
    bars = _error_bars(series, x)
    marker = scene.marker(style.shape, has_bars=bool(bars))
    tags = series.tags if scene.count <= MOST_DOTS_ON_PAGE else None
    # A group's many points would hide its curve, which has their colour.
    is_pale = scene.count > FEW_POINTS and style is not PLAIN
    pen = tint(style.colour, 0.4) if is_pale else Pen(style.colour)
    return [
        room_for(extremes(x, scene.x_axis), extremes(y, scene.y_axis)),
        *bars,
        Mark("points", x, y, pen, label, False, marker, tags),
    ]


def excluded_marks(series: Series, x: Floats, scene: Scene) -> list[Mark]:
    y = series.y.excluded_values
    if "excluded" not in scene.drawn or not len(y):
        return []
    shown = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if not shown.size:
        return []

    def tags() -> list[tuple[str, str]]:
        return series.excluded_tags(shown) if len(y) <= MOST_DOTS_ON_PAGE else []

    shown = shown[:: 1 + len(shown) // MOST_DOTS_ON_PAGE]
    marker = Marker(series.style.shape, 2.2 if scene.is_small else 3, is_hollow=True)
    return [
        key_entry("points", Pen(INK), "Excluded", Marker("o", 3, is_hollow=True)),
        Mark("points", x[shown], y[shown], Pen(series.style.colour), marker=marker, tags=tags),
    ]


def pooled_marks(every: Sequence[Series], scene: Scene) -> list[Mark]:
    """The readings of many series in one style, as one mark of each kind."""
    marks = []
    for marks_of in (
        (reading_marks(series, series.x.values, scene) for series in every),
        (excluded_marks(series, series.x.excluded_values, scene) for series in every),
    ):
        for alike in zip(*filter(None, marks_of), strict=True):
            mark = joined(alike)._replace(pen=Pen(MUTED, 0.7))
            stride = 1 + len(mark.x) // _MOST_ERROR_BARS if mark.kind == "bars" else 1
            marks.append(mark._replace(x=mark.x[::stride], y=mark.y[::stride]))
    return marks


def residual_panel(placed: Sequence[tuple[Series, Floats]], scene: Scene) -> Panel:
    """Of each series, at its places along the bottom."""
    points = [
        Mark("points", x, series.residuals, Pen(series.style.colour), sets_limits=False)._replace(
            marker=scene.marker(series.style.shape),
            tags=series.tags if scene.count <= FEW_POINTS else None,
        )
        for series, x in placed
    ]
    if len(points) > MOST_OVERLAID:
        points = [joined(points)]
    largest = max(max(mark.y.max(), -mark.y.min()) for mark in points)
    zero = level_line(0, Pen(BLUE if len(points) == 1 else MUTED))
    marks = [*points, zero] if scene.count > FEW_POINTS else [zero, *points]
    return Panel(Axis("Residual"), [room_for(y=largest * _SIDES), *marks], _RESIDUALS_SHARE)


def residual_chart(placed: Sequence[tuple[Series, Floats]], scene: Scene) -> Chart:
    """For a picture whose other parts have no axis to share with it."""
    panel = residual_panel(placed, scene)
    rooms = [room_for(x=extremes(x, scene.x_axis)) for _, x in placed]
    return Chart(scene.x_axis, [replace(panel, marks=[*rooms, *panel.marks])])


def level_line(height: float, pen: Pen, label: str = "") -> Mark:
    """From edge to edge, wherever those are."""
    return Mark("line", np.inf * _SIDES, np.full(2, height), pen, label, sets_limits=False)


def _means(series: Series, x: Floats, scene: Scene, label: str, spread: str) -> list[Mark]:
    places, place_of, counts = np.unique(x, return_inverse=True, return_counts=True)
    y, pen = series.y.values, Pen(series.style.colour)
    means = np.bincount(place_of, y) / counts
    margins = np.sqrt(np.bincount(place_of, (y - means[place_of]) ** 2) / (counts - 1))
    if spread == "mean-sem":
        margins /= np.sqrt(counts)
    barred = np.flatnonzero(counts > 1)
    barred = barred[:: 1 + len(barred) // _MOST_ERROR_BARS]
    ends = means[barred, None] + _SIDES * margins[barred, None]
    marker = scene.marker(series.style.shape, has_bars=True)
    return [
        Mark("bars", places[barred, None], ends, pen),
        Mark("points", places, means, pen, label, marker=marker),
        key_entry("bars", Pen(INK), _MEANS[spread] if barred.size else ""),
    ]


def _error_bars(series: Series, x: Floats) -> list[Mark]:
    dataset, bars = series.plotted, []
    shown = slice(None, None, 1 + len(x) // _MOST_ERROR_BARS), None
    x, y = x[shown], series.y.values[shown]
    pen = Pen(series.style.colour, 1 if len(x) <= FEW_POINTS else 0.4)
    if dataset.y_error:
        bars.append(Mark("bars", x, y + _SIDES * dataset.y_error.values[shown], pen))
    if dataset.x_error:
        bars.append(Mark("bars", x + _SIDES * dataset.x_error.values[shown], y, pen))
    return bars
