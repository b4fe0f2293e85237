"""The marks for what was fitted: curves, their bands, and the values that were read off them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...formula.evaluation import evaluate
from ...formula.expression import Equation
from ...inference.inversion import Inversion
from ...inference.prediction import Band, band
from ..drawing.marks import Mark, room_for, thinned, with_gaps
from ..drawing.scales import Scale
from ..drawing.styles import DIAMOND, GREEN, PLAIN, PURPLE, Marker, Pen, tint
from ..sampling import CLOSE, ROUGH, Trace, trace
from .observations import Scene
from .series import MOST_OVERLAID, Series

_EVEN_SHARES = np.linspace(0, 1, 33)
_MOST_HINTS = 20_000
"""A peak that is narrow enough to lie between so many observations cannot be seen."""
_FEW_ANSWERS, _SMALL_DIAMOND = 8, Marker("D", 2)
"""More are drawn small and without intervals, so that they do not bury the observations."""


class Extent(NamedTuple):
    """The ranges of a series's observations and answers, or else the user's limits."""

    x: Scale
    y: Scale


class DrawnCurve:
    """A fitted curve, sampled for drawing. One whose response is x is drawn on its side."""

    def __init__(self, fit: Fit, series: Series, scene: Scene, extent: Extent) -> None:
        self._fit, self._series = fit, series
        self._x_is_response = fit.sample.response_field == series.x.field
        self._span, self._window = extent[::-1] if self._x_is_response else extent
        if scene.layers.is_straight and not (extent.x.axis.is_log or extent.y.axis.is_log):
            self._trace = Trace(self._span.values_at(_EVEN_SHARES))
        else:
            closeness = ROUGH if len(scene.every) > MOST_OVERLAID else CLOSE
            self._trace = trace(self._heights, self._span, self._window, self._hints(), closeness)

    def line(self, pen: Pen, label: str = "") -> list[Mark]:
        """Return the curve, with a dash for its value at zero on a logarithmic axis."""
        heights = self._heights(self._trace.x)
        marks = [
            Mark("line", *self._trace.line(heights), pen, label, sets_limits=False),
            self._room(heights, reach=3 if self._trace.is_bounded else 0.3),
        ]
        if envelope := self._trace.envelope(heights):
            note = "Range of swings too fast to draw"
            marks.insert(0, _area(*envelope, tint(pen.colour, 0.3), note))
        if self._span.zero is not None:
            zero = np.zeros(1)
            marks.append(Mark("points", zero, self._heights(zero), pen, marker=Marker("_", 8)))
        return self._turned(marks)

    def component(self, equation: Equation, pen: Pen, label: str) -> Mark:
        """Return the line of one part of the curve, such as a single peak."""
        heights = evaluate(equation, [self._trace.x])
        return Mark("line", self._trace.x, heights, pen, label, sets_limits=False)

    def bands(self, colour: str, asked: frozenset[str]) -> list[Mark]:
        """Return the confidence band and the prediction band, as far as they were asked for."""
        if not asked & {"band", "prediction"}:
            return []
        limits, marks = band(self._fit, self._series.points_at(self._trace.x)), []
        x, low, high = self._trace.outline(limits.mean_low, limits.mean_high)
        if "band" in asked and (low < high).any():
            marks += [_area(x, low, high, band_pen(colour)), self._room([low, high], reach=0.3)]
        x, low, high = self._trace.outline(limits.low, limits.high)
        if "prediction" in asked and (low < high).any():
            edges, pen = np.array([low, high]), prediction_pen(colour)
            marks += [Mark("line", x, edges, pen, sets_limits=False), self._room(edges, reach=1)]
        return self._turned(marks)

    def _heights(self, x: Floats) -> Floats:
        return self._fit.surface.values(self._series.points_at(x))

    def _hints(self) -> Floats:
        """Return where a narrow peak may lie: at an observation, or at a parameter's value."""
        x, y = self._series.x.values, self._series.y.values
        if self._x_is_response:
            x, y = y, x
        some, farthest = x[thinned(len(x), _MOST_HINTS)], x[[y.argmin(), y.argmax()]]
        return np.concatenate([some, farthest, [*self._fit.values.values()]])

    def _room(self, heights: Floats | list[Floats], reach: float) -> Mark:
        """Return room for the heights that lie within `reach` window heights of the window."""
        values = np.ravel(heights)
        is_near = np.abs(self._window.place(values) - 0.5) <= 0.5 + reach
        return room_for(self._trace.x[[0, -1]], values[is_near])

    def _turned(self, marks: list[Mark]) -> list[Mark]:
        return [mark.transposed() for mark in marks] if self._x_is_response else marks


def rough_line(fit: Fit, series: Series, scene: Scene, extent: Extent) -> list[Mark]:
    """Return a curve for a crowd of them. One that is plainly smooth is spared the tracing."""
    span, window = extent
    if not series.data.calculator.x_is_response:
        x = span.values_at(span.cut + (1 - span.cut) * _EVEN_SHARES)
        y = fit.surface.values([x])
        heights, observed = window.place(y), series.x.values >= x[0]
        through = np.interp(span.place(series.x.values[observed]), span.place(x), heights)
        # A chord misses a curve by an eighth of the second difference.
        misses = np.append(np.diff(heights, 2) / 8, through - window.place(fit.fitted[observed]))
        if np.abs(misses).max() < ROUGH.tolerance:
            return [Mark("line", x, y, sets_limits=False)]
    return DrawnCurve(fit, series, scene, extent).line(PLAIN.pen)


def band_pen(colour: str) -> Pen:
    """Return the fill of a confidence band."""
    return tint(colour, 0.15)


def prediction_pen(colour: str) -> Pen:
    """Return the dashed pen of a prediction band's edges."""
    return Pen(colour, 0.8, (4, 2.5))


def answer_marks(series: Series, *, of_mean: bool) -> list[Mark]:
    """Return the marks for a series's predictions, inverse predictions and unknowns."""
    if (result := series.result) is None:
        return []
    own, level, marks = "" if series.style is PLAIN else series.style.colour, series.level, []
    if predicted := result.fitted_predictions:
        shown = level.holds(predicted.points[level.held]) if level else slice(None)
        limits = Band(*(values[shown] for values in vars(predicted.band).values()))
        x = predicted.points[series.along][shown]
        marks += prediction_marks(x, limits, own, of_mean=of_mean)
    marks += _inversions(result.fitted_inversions, own, "Read off the fit")
    marks += _inversions([each.as_fitted for each in result.unknowns], own, "Unknowns")
    return [mark.transposed() for mark in marks] if result.model.x_is_response else marks


def prediction_marks(x: Floats, at: Band, colour: str = "", *, of_mean: bool = False) -> list[Mark]:
    """Return a diamond for each prediction, with the interval of an observation or of the mean."""
    pen = Pen(colour or GREEN, 1.2)
    if len(x) > _FEW_ANSWERS:
        return [Mark("points", x, at.values, pen, "Prediction", _SMALL_DIAMOND)]
    ends = np.column_stack([at.low, at.high])
    # A probability or a rate has only the interval of the mean.
    ends = np.where(of_mean | np.isnan(ends), np.column_stack([at.mean_low, at.mean_high]), ends)
    points = Mark("points", x, at.values, pen, "Prediction", DIAMOND)
    return [Mark("bars", x[:, None], ends, pen), points] if len(x) else []


def _inversions(found: Sequence[Inversion], colour: str, label: str) -> list[Mark]:
    solved = [(at.x, at.y, at.low, at.high) for at in found if np.isfinite(at.x)]
    if not solved:
        return []
    table = np.array(solved)
    x, y, pen = table[:, 0], table[:, 1], Pen(colour or PURPLE, 1.2)
    if len(solved) > _FEW_ANSWERS:
        return [Mark("points", x, y, pen, label, _SMALL_DIAMOND, sets_limits=False)]
    bars = Mark("bars", table[:, 2:], y[:, None], pen, sets_limits=False)
    return [bars, Mark("points", x, y, pen, label, DIAMOND)]


def _area(x: Floats, low: Floats, high: Floats, pen: Pen, label: str = "") -> Mark:
    """Return the area between two curves, as a polygon for each stretch where both are known."""
    known = np.flatnonzero(low <= high)
    stretches = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    across = with_gaps(np.append(x[at], x[at[::-1]]) for at in stretches)
    up = with_gaps(np.append(low[at], high[at[::-1]]) for at in stretches)
    return Mark("area", across, up, pen, label, sets_limits=False)
