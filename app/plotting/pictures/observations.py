"""The marks for what was measured: points, error bars, means and residuals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...arrays import Floats
from ..drawing.canvas import INK, MUTED, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.density import MOST_DOTS_ON_PAGE
from ..drawing.marks import Mark, Marker, joined, key_entry, room_for
from ..drawing.scales import Axis, Scale, extremes
from ..drawing.styles import BLUE, PLAIN, tint
from .outcomes import are_single_outcomes, share_marks, spread_out
from .series import MOST_OVERLAID, Series

FEW_POINTS = 200
"""More points than this would bury the lines, and so are drawn beneath them."""
_MOST_ERROR_BARS = 500
_SIDES = np.array([-1, 1])
_RESIDUALS_SHARE = 0.28
_FARTHEST_EXCLUDED, _EDGE = 0.5, 0.1
"""An excluded point further than the first share of the data's height is marked at the second."""
_FAINT = 0.22
"""The opacity of the rows outside the condition."""
_MEANS = {"mean-sd": "Mean ± SD", "mean-sem": "Mean ± SEM"}


@dataclass(frozen=True)
class Scene:
    """What is common to the series in a picture."""

    x_axis: Axis
    y_axis: Axis
    drawn: frozenset[str]
    responses: Sequence[Floats]
    """The values of y that each series was fitted to."""
    is_small: bool = False

    @cached_property
    def count(self) -> int:
        return sum(map(len, self.responses))

    @cached_property
    def window(self) -> Scale:
        """Return the range of y that the fitted observations take up."""
        return Scale.spanning(self.y_axis, [extremes(y, self.y_axis) for y in self.responses], 0)

    def marker(self, shape: str, *, has_bars: bool = False) -> Marker:
        if self.count > MOST_DOTS_ON_PAGE and not self.is_small:
            return Marker(radius=1.6)
        radius = 1.7 if self.count > FEW_POINTS else 2.5 if self.count > 50 or has_bars else 3.2
        return Marker(shape, min(radius, 2) if self.is_small else radius)


def observation_marks(series: Series, x: Floats, scene: Scene, label: str = "") -> list[Mark]:
    """Return a series's points and error bars, or the mean and spread at each x."""
    y, style = series.y.values, series.style
    if (spread := series.data.request.points) in _MEANS:
        return _means(series, x, scene, label, spread)
    shares = share_marks(series, x, series.data.options.confidence)
    y = spread_out(x, y) if are_single_outcomes(series) else y
    bars = _error_bars(series, x) + [mark for mark in shares if mark.kind != "points"]
    marker = scene.marker(style.shape, has_bars=bool(bars))
    tags = series.tags if scene.count <= MOST_DOTS_ON_PAGE else None
    # A group's many points would hide its curve, which has their colour.
    is_pale = scene.count > FEW_POINTS and style is not PLAIN
    pen = tint(style.colour, 0.4) if is_pale else Pen(style.colour)
    return [
        room_for(extremes(x, scene.x_axis), extremes(y, scene.y_axis)),
        *bars,
        Mark("points", x, y, pen, label, False, marker, tags),
        *(mark for mark in shares if mark.kind == "points"),
    ]


def excluded_marks(series: Series, x: Floats, scene: Scene) -> list[Mark]:
    """Return excluded rows as hollow points, and those outside the condition as faint ones.

    A wild excluded point is marked at the edge, so that it does not set the axis.
    """
    y = series.y.excluded_values
    if "excluded" not in scene.drawn or not len(y):
        return []
    is_drawable, is_outside = np.isfinite(x) & np.isfinite(y), series.plotted.is_outside
    marks = _faint_marks(series, x[is_drawable & is_outside], y[is_drawable & is_outside], scene)
    shown = np.flatnonzero(is_drawable & ~is_outside)
    shown = shown[:: 1 + len(shown) // MOST_DOTS_ON_PAGE]
    places = scene.window.place(y[shown])
    is_above = (places > 1 + _FARTHEST_EXCLUDED) & (scene.y_axis.high is None)
    is_below = (places < -_FARTHEST_EXCLUDED) & (scene.y_axis.low is None)
    top, bottom = scene.window.values_at(np.array([1 + _EDGE, -_EDGE]))
    heights = np.where(is_above, top, np.where(is_below, bottom, y[shown]))
    pen = Pen(series.style.colour)
    for chosen, shape, own_shape, label in (
        (~(is_above | is_below), "o", series.style.shape, "Excluded"),
        (is_above, "^", "^", "Excluded, above the plot"),
        (is_below, "v", "v", "Excluded, below the plot"),
    ):
        if chosen.any():
            marker = Marker(own_shape, 2.2 if scene.is_small else 3, is_hollow=True)
            tags = partial(series.excluded_tags, shown[chosen])
            marks += [
                key_entry("points", Pen(INK), label, Marker(shape, 3, is_hollow=True)),
                Mark("points", x[shown[chosen]], heights[chosen], pen, marker=marker, tags=tags),
            ]
    return marks


def _faint_marks(series: Series, x: Floats, y: Floats, scene: Scene) -> list[Mark]:
    """Return the rows outside the condition, which show where the fitted ones were chosen from."""
    if not len(x):
        return []
    stride = 1 + len(x) // MOST_DOTS_ON_PAGE
    radius = min(scene.marker("o").radius, 1.6 if len(x) > FEW_POINTS else 2.6)
    pen, marker = tint(series.style.colour, _FAINT), Marker(series.style.shape, radius)
    return [
        key_entry("points", tint(INK, _FAINT), "Outside the condition", Marker("o", 2.6)),
        Mark("points", x[::stride], y[::stride], pen, marker=marker),
    ]


def pooled_marks(every: Sequence[Series], scene: Scene) -> list[Mark]:
    """Return the observations of many series in one style, as one mark of each kind."""
    alike: dict[tuple[object, ...], list[Mark]] = {}
    for series in every:
        used = observation_marks(series, series.x.values, scene)
        for mark in (*used, *excluded_marks(series, series.x.excluded_values, scene)):
            kind = mark.kind, mark.marker, mark.label, mark.x.shape[1:]
            alike.setdefault(kind, []).append(mark)
    marks = []
    for members in alike.values():
        mark = joined(members)._replace(pen=Pen(MUTED, 0.7))
        stride = 1 + len(mark.x) // _MOST_ERROR_BARS if mark.kind == "bars" else 1
        marks.append(mark._replace(x=mark.x[::stride], y=mark.y[::stride]))
    return marks


def residual_panel(placed: Sequence[tuple[Series, Floats]], scene: Scene) -> Panel:
    """Return the panel of residuals, given each series with its places along the bottom."""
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
    """Return the residuals as a chart of their own, where no other part shares their axis."""
    panel = residual_panel(placed, scene)
    rooms = [room_for(x=extremes(x, scene.x_axis)) for _, x in placed]
    return Chart(scene.x_axis, [replace(panel, marks=[*rooms, *panel.marks])])


def level_line(height: float, pen: Pen, label: str = "") -> Mark:
    """Return a level line that runs from edge to edge of its panel."""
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
