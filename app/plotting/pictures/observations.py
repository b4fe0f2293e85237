"""The marks for what was observed: points, error bars, means, shares and residuals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...analysis.inputs import sizes_of
from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.glm import GlmFamily
from ...inference.observed import Observed
from ..choices import options_of
from ..drawing.charts import Chart, Panel
from ..drawing.marks import SIDES, Mark, joined, legend_entry, level_line, room_for, thinned
from ..drawing.painting import MOST_DOTS_ON_PAGE
from ..drawing.scales import Axis, Scale, extremes
from ..drawing.styles import BLUE, INK, MUTED, PLAIN, RING, VERMILION, Marker, Pen, tint
from .series import MOST_OVERLAID, Series

FEW_POINTS = 200
"""More points than this would bury the lines, and so are drawn small and beneath them."""
_MOST_ERROR_BARS = 500
"""More would merge into a block, so an even selection is drawn."""
_MOST_SHARE_BARS = 60
"""With more rows than this, their intervals would hide the curve, and bins of them are shown."""
_FARTHEST_EXCLUDED, _EDGE = 0.5, 0.1
"""An excluded point further than the first share of the data's height is marked at the second."""
_FAINT = 0.22
"""The opacity of the rows outside the condition."""
_JITTER = 0.09
"""How far beyond 0 or 1 a single outcome is drawn, where no share or curve can lie."""
_GOLDEN_SHARE = 0.6180339887
"""Its multiples fill the unit interval evenly, so that neighbours get unlike offsets."""
_MEANS = {"mean-sd": "Mean ± SD", "mean-sem": "Mean ± SEM"}


class Layers(NamedTuple):
    """What a main plot holds besides its points and curves, as `plots.py` chooses it."""

    asked: frozenset[str]
    """The values of `draw`."""
    residuals: Callable[[Fit], Floats]
    shares: GlmFamily | None
    """The family of a response that is a proportion, whose observed shares get intervals."""
    compares_methods: bool
    """Whether the points are judged against y = x, and what is predicted is their mean bias."""
    is_straight: bool
    """Whether every curve is a straight line, and so needs no tracing."""


@dataclass(frozen=True)
class Scene:
    """The series in a picture, and what is common to them."""

    every: Sequence[Series]
    x_axis: Axis
    y_axis: Axis
    layers: Layers
    is_small: bool = False

    @cached_property
    def count(self) -> int:
        return sum(len(series.y.values) for series in self.every)

    @cached_property
    def points(self) -> str:
        return options_of(self.every[0].data).points

    @cached_property
    def window(self) -> Scale:
        """The range of y that the fitted observations take up."""
        ends = [extremes(series.y.values, self.y_axis) for series in self.every]
        return Scale.spanning(self.y_axis, ends, 0)

    def marker(self, shape: str, *, has_bars: bool = False) -> Marker:
        """Return the marker for observations, which is smaller where there are many."""
        if self.count > MOST_DOTS_ON_PAGE and not self.is_small:
            return Marker(radius=1.6)
        radius = 1.7 if self.count > FEW_POINTS else 2.5 if self.count > 50 or has_bars else 3.2
        return Marker(shape, min(radius, 2) if self.is_small else radius)


def dots(x: Floats, y: Floats) -> Mark:
    """Return plain points, which are smaller if there are many."""
    return Mark("points", x, y, marker=Marker(radius=1.7 if len(x) > FEW_POINTS else 3))


def with_lines(points: list[Mark], lines: list[Mark], count: int) -> list[Mark]:
    """Return the marks in the order of drawing, in which few points go on top and many beneath."""
    return points + lines if count > FEW_POINTS else lines + points


def observation_marks(series: Series, x: Floats, scene: Scene, label: str = "") -> list[Mark]:
    """Return a series's points and error bars, or the mean and spread at each x."""
    if scene.points in _MEANS:
        return _means(series, x, scene, label)
    y, style, shares = series.y.values, series.style, []
    if family := scene.layers.shares:
        shares = share_marks(series, x, family)
        y = y if sizes_of(series.plotted) else jittered(x, y)
    bars = _error_bars(series, x) + [mark for mark in shares if mark.kind != "points"]
    marker = scene.marker(style.shape, has_bars=bool(bars))
    tags = (lambda: series.tags) if scene.count <= MOST_DOTS_ON_PAGE else None
    # A group's many points would hide its curve, which has their colour.
    is_pale = scene.count > FEW_POINTS and style is not PLAIN
    pen = tint(style.colour, 0.4) if is_pale else Pen(style.colour)
    return [
        room_for(extremes(x, scene.x_axis), extremes(y, scene.y_axis)),
        *bars,
        Mark("points", x, y, pen, label, marker, sets_limits=False, tags=tags),
        *(mark for mark in shares if mark.kind == "points"),
    ]


def share_marks(series: Series, x: Floats, family: GlmFamily) -> list[Mark]:
    """Return the interval of each row's share, or the shares of bins of rows with theirs."""
    sizes = sizes_of(series.plotted)
    observed = Observed(family, x, series.y.values, sizes.values if sizes else np.ones(len(x)))
    confidence, is_plain = series.data.options.confidence, series.style is PLAIN
    label = f"Observed share, with its {100 * confidence:g}% interval" if is_plain else ""
    room = room_for(y=np.array([0.0, 1.0]))
    if sizes and len(x) <= _MOST_SHARE_BARS:
        pen = Pen(series.style.colour, 0.9)
        return [room, Mark("bars", x[:, None], observed.intervals(confidence), pen, label)]
    bins, pen = observed.binned(), Pen(VERMILION if is_plain else series.style.colour, 1.1)
    return [
        room,
        Mark("bars", bins.places[:, None], bins.intervals(confidence), pen, label),
        Mark("points", bins.places, bins.values, pen, label, Marker("s", 2.4)),
    ]


def jittered(x: Floats, outcomes: Floats) -> Floats:
    """Return heights just beyond 0 and 1, so that outcomes at one x do not hide each other."""
    order = np.arange(len(x))
    if len(x) <= 20_000:  # More are drawn as shades, which are not worth the sorting.
        order[np.lexsort((x, outcomes))] = order.copy()
    return np.asarray(outcomes + (2 * outcomes - 1) * _JITTER * (order * _GOLDEN_SHARE % 1))


def excluded_marks(series: Series, x: Floats, scene: Scene) -> list[Mark]:
    """Return excluded rows as hollow points, and those outside the condition as faint ones.

    A wild excluded point is marked at the edge, so that it does not set the axis.
    """
    y, colour = series.y.excluded_values, series.style.colour
    if "excluded" not in scene.layers.asked or not len(y):
        return []
    is_drawable, is_outside, marks = np.isfinite(x) & np.isfinite(y), series.plotted.is_outside, []
    if (outside := np.flatnonzero(is_drawable & is_outside)).size:
        radius = min(scene.marker("o").radius, 1.6 if outside.size > FEW_POINTS else 2.6)
        outside = outside[thinned(outside.size, MOST_DOTS_ON_PAGE)]
        marker = Marker(series.style.shape, radius)
        marks += [
            legend_entry("points", tint(INK, _FAINT), "Outside the condition", Marker("o", 2.6)),
            Mark("points", x[outside], y[outside], tint(colour, _FAINT), marker=marker),
        ]
    shown = np.flatnonzero(is_drawable & ~is_outside)
    shown = shown[thinned(shown.size, MOST_DOTS_ON_PAGE)]
    places = scene.window.place(y[shown])
    is_above = (places > 1 + _FARTHEST_EXCLUDED) & (scene.y_axis.high is None)
    is_below = (places < -_FARTHEST_EXCLUDED) & (scene.y_axis.low is None)
    ends = scene.window.values_at(np.array([1 + _EDGE, -_EDGE]))
    heights = np.select([is_above, is_below], [*ends], y[shown])
    for chosen, arrow, label in (
        (~(is_above | is_below), "", "Excluded"),
        (is_above, "^", "Excluded, above the plot"),
        (is_below, "v", "Excluded, below the plot"),
    ):
        if (rows := shown[chosen]).size:
            marker = Marker(arrow or series.style.shape, 2.2 if scene.is_small else 3, True)
            tags = partial(series.excluded_tags, rows)
            marks += [
                legend_entry("points", Pen(INK), label, RING._replace(shape=arrow or "o")),
                Mark("points", x[rows], heights[chosen], Pen(colour), marker=marker, tags=tags),
            ]
    return marks


def pooled_marks(scene: Scene) -> list[Mark]:
    """Return the observations of many series in one style, as one mark of each kind."""
    alike: dict[tuple[object, ...], list[Mark]] = {}
    for series in scene.every:
        used = observation_marks(series, series.x.values, scene)
        for mark in (*used, *excluded_marks(series, series.x.excluded_values, scene)):
            kind = mark.kind, mark.marker, mark.label, mark.x.shape[1:]
            alike.setdefault(kind, []).append(mark)
    marks = []
    for mark in map(joined, alike.values()):
        shown = thinned(len(mark.x), _MOST_ERROR_BARS) if mark.kind == "bars" else slice(None)
        marks.append(mark._replace(x=mark.x[shown], y=mark.y[shown], pen=Pen(MUTED, 0.7)))
    return marks


def residual_chart(scene: Scene, *above: Panel, x: Floats | None = None) -> Chart:
    """Return a chart of the residuals, beneath any other panels, against `x` or their own."""
    points = [_residuals(each.result.fit, each, scene, x) for each in scene.every if each.result]
    rooms = [] if above else [room_for(x=extremes(mark.x, scene.x_axis)) for mark in points]
    if len(points) > MOST_OVERLAID:
        points = [joined(points)]
    largest = max(max(mark.y.max(), -mark.y.min()) for mark in points)
    zero = level_line(0, Pen(BLUE if len(points) == 1 else MUTED))
    marks = [*rooms, room_for(y=largest * SIDES), *with_lines(points, [zero], scene.count)]
    return Chart(scene.x_axis, [*above, Panel(Axis("Residual"), marks, share=0.28)])


def _residuals(fit: Fit, series: Series, scene: Scene, x: Floats | None) -> Mark:
    y = series.of_own_rows(scene.layers.residuals(fit))
    if x is None:  # Where x is the response, a residual stands at its fitted value.
        x = series.x.values - y if series.data.calculator.x_is_response else series.x.values
    pen, marker = Pen(series.style.colour), scene.marker(series.style.shape)
    tags = (lambda: series.tags) if scene.count <= FEW_POINTS else None
    return Mark("points", x, y, pen, marker=marker, sets_limits=False, tags=tags)


def _means(series: Series, x: Floats, scene: Scene, label: str) -> list[Mark]:
    places, place_of, counts = np.unique(x, return_inverse=True, return_counts=True)
    y, pen = series.y.values, Pen(series.style.colour)
    means = np.bincount(place_of, y) / counts
    margins = np.sqrt(np.bincount(place_of, (y - means[place_of]) ** 2) / (counts - 1))
    if scene.points == "mean-sem":
        margins /= np.sqrt(counts)
    barred = np.flatnonzero(counts > 1)
    barred = barred[thinned(barred.size, _MOST_ERROR_BARS), None]
    return [
        Mark("bars", places[barred], means[barred] + SIDES * margins[barred], pen),
        Mark("points", places, means, pen, label, scene.marker(series.style.shape, has_bars=True)),
        legend_entry("bars", Pen(INK), _MEANS[scene.points] if barred.size else ""),
    ]


def _error_bars(series: Series, x: Floats) -> list[Mark]:
    dataset, shown, bars = series.plotted, thinned(len(x), _MOST_ERROR_BARS), []
    x, y = x[shown, None], series.y.values[shown, None]
    pen = Pen(series.style.colour, 1 if len(x) <= FEW_POINTS else 0.4)
    if dataset.y_error:
        bars.append(Mark("bars", x, y + SIDES * dataset.y_error.values[shown, None], pen))
    if dataset.x_error:
        bars.append(Mark("bars", x + SIDES * dataset.x_error.values[shown, None], y, pen))
    return bars
