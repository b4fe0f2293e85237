"""The marks for what was fitted: curves and their bands."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...formula.evaluation import evaluate
from ...formula.expression import Equation
from ...inference.prediction import band
from ..drawing.canvas import Pen
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.scales import Scale
from ..drawing.styles import tint
from ..sampling import CLOSE, ROUGH, Closeness, Trace, trace
from .series import Series

_EVEN_SHARES = np.linspace(0, 1, 33)
_MOST_HINTS = 20_000


class Extent(NamedTuple):
    """The ranges of a series's observations and answers, or else the user's limits."""

    x: Scale
    y: Scale


class DrawnCurve:
    """A fitted curve, sampled for drawing. One whose response is x is drawn on its side."""

    def __init__(
        self, fit: Fit, series: Series, extent: Extent, closeness: Closeness = CLOSE
    ) -> None:
        self._fit, self._series = fit, series
        self._x_is_response = fit.sample.response_field == series.x.field
        self._span, self._window = extent[::-1] if self._x_is_response else extent
        if fit.is_line and not (extent.x.axis.is_log or extent.y.axis.is_log):
            self._trace = Trace(self._span.values_at(_EVEN_SHARES))
        else:
            self._trace = trace(self._heights, self._span, self._window, self._hints(), closeness)

    def line(self, pen: Pen, label: str = "") -> list[Mark]:
        heights = self._heights(self._trace.x)
        marks = [
            Mark("line", *self._trace.line(heights), pen, label, sets_limits=False),
            self._room(heights, 3 if self._trace.is_bounded else 0.3),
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

    def bands(self, colour: str, *, of_mean: bool, of_observation: bool) -> list[Mark]:
        if not (of_mean or of_observation):
            return []
        limits, marks = band(self._fit, self._series.points_at(self._trace.x)), []
        if of_mean:
            x, low, high = self._trace.outline(limits.mean_low, limits.mean_high)
            if (low < high).any():
                marks += [_area(x, low, high, band_pen(colour)), self._room([low, high], 0.3)]
        if of_observation:
            x, low, high = self._trace.outline(limits.low, limits.high)
            if (low < high).any():
                edges = Mark("line", x, np.array([low, high]), prediction_pen(colour), "", False)
                marks += [edges, self._room([low, high], 1)]
        return self._turned(marks)

    def _heights(self, x: Floats) -> Floats:
        return self._fit.surface.values(self._series.points_at(x))

    def _hints(self) -> Floats:
        """Return the places where a narrow peak may lie: at an observation, or a parameter's
        value."""
        series = self._series
        x, y = (series.y, series.x) if self._x_is_response else (series.x, series.y)
        some = x.values[:: 1 + len(x.values) // _MOST_HINTS]
        farthest = x.values[[y.values.argmin(), y.values.argmax()]]
        return np.concatenate([some, farthest, [*self._fit.values.values()]])

    def _room(self, heights: Floats | list[Floats], reach: float) -> Mark:
        """Return room for the heights that lie within `reach` window heights of the window."""
        values = np.ravel(heights)
        is_near = np.abs(self._window.place(values) - 0.5) <= 0.5 + reach
        return room_for(self._trace.x[[0, -1]], values[is_near])

    def _turned(self, marks: list[Mark]) -> list[Mark]:
        return [mark.transposed() for mark in marks] if self._x_is_response else marks


def rough_line(fit: Fit, series: Series, extent: Extent, pen: Pen) -> list[Mark]:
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
            return [Mark("line", x, y, pen, sets_limits=False)]
    return DrawnCurve(fit, series, extent, ROUGH).line(pen)


def band_pen(colour: str) -> Pen:
    return tint(colour, 0.15)


def prediction_pen(colour: str) -> Pen:
    return Pen(colour, 0.8, (4, 2.5))


def _area(x: Floats, low: Floats, high: Floats, pen: Pen, label: str = "") -> Mark:
    """Return the area between two curves, as a polygon for each stretch where both are known."""
    known = np.flatnonzero(low <= high)
    stretches = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    gap = [np.nan]
    across = [part for at in stretches for part in (gap, x[at], x[at[::-1]])]
    up = [part for at in stretches for part in (gap, low[at], high[at[::-1]])]
    return Mark("area", np.concatenate(across[1:]), np.concatenate(up[1:]), pen, label, False)
