"""The things that a chart shows: points, lines, bands and bars."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Floats
from .canvas import INK, PAPER, Canvas, Pen, Target

Kind = Literal["points", "line", "bars", "area", "words", "room"]
Tags = Callable[[], Sequence[tuple[str, str]]]
"""It returns each point's value for `exclude`, and its description."""

_SPECK = np.array([-0.02, 0.02])
"""A stroke this short, with round ends, is a dot."""
CAP = 4.2
"""Half the width of an error bar's end, which shows beside the marker however short the bar."""


def _outline(radii: Sequence[float], turn: float = 0) -> Floats:
    angles = np.radians(turn + np.linspace(0, 360, len(radii) + 1))
    return np.asarray(np.array([np.sin(angles), np.cos(angles)]) * [*radii, radii[0]])


# By matplotlib's names for them, and of about equal weight.
SHAPES = {
    "o": _outline([1] * 16),
    "s": _outline([1.3] * 4, 45),
    "^": _outline([1.4] * 3),
    "v": _outline([1.4] * 3, 180),
    "X": _outline([1.4, 1.3, 0.55, 1.3] * 4, 45),
    "*": _outline([1.6, 0.68] * 5),
    "P": _outline([1.4, 1.3, 0.55, 1.3] * 4),
    "<": _outline([1.4] * 3, 270),
    "D": _outline([1.4, 1.15] * 2),
    "_": np.array([[-1, 1, 1, -1, -1], [-0.1, -0.1, 0.1, 0.1, -0.1]]),
}


class Marker(NamedTuple):
    shape: str = "o"
    radius: float = 3.2
    is_hollow: bool = False


_DOT, _NOTHING = Marker(), np.empty(0)


class Mark(NamedTuple):
    """Something to draw, in the data's units.

    A line or an area may have several rows, each drawn apart, and NaN also starts another. Each row
    of `bars` holds two ends. `room` is not drawn, and only widens the axes.
    """

    kind: Kind
    x: Floats
    y: Floats
    pen: Pen = Pen(INK)
    label: str = ""
    """Marks with the same label share an entry in the key."""
    sets_limits: bool = True
    marker: Marker = _DOT
    tags: Tags | None = None
    words: Sequence[str] = ()

    def transposed(self) -> "Mark":
        return self._replace(x=self.y, y=self.x)


def room_for(x: Floats = _NOTHING, y: Floats = _NOTHING) -> Mark:
    """Return an invisible mark that widens the axes to take in these values."""
    return Mark("room", x, y)


def key_entry(kind: Kind, pen: Pen, label: str, marker: Marker = _DOT) -> Mark:
    """Return a mark that appears only in the legend."""
    return Mark(kind, _NOTHING, _NOTHING, pen, label, False, marker)


def joined(marks: Sequence[Mark]) -> Mark:
    """Return marks of one kind as one mark, in the style of the first."""
    first = marks[0]
    gap = [np.full(1, np.nan)] if first.kind in ("line", "area") else []
    x = np.concatenate([part for mark in marks for part in (*gap, mark.x)][len(gap) :])
    y = np.concatenate([part for mark in marks for part in (*gap, mark.y)][len(gap) :])
    return first._replace(x=x, y=y, tags=None)


def draw_placed(canvas: Canvas, mark: Mark, x: Floats, y: Floats, lettering: float = 0) -> None:
    """Draw a mark at places given in the canvas's units."""
    if not x.size:
        return
    match mark.kind:
        case "line":
            canvas.strokes(x, y, mark.pen)
        case "area":
            canvas.fill(x, y, mark.pen.colour)
        case "bars":
            _bars(canvas, x, y, mark.pen)
        case "points":
            markers(canvas, x, y, mark.marker, mark.pen.colour)
        case "words":
            for left, up, text in zip(x.tolist(), y.tolist(), mark.words, strict=True):
                canvas.text(left, up, [text], 0.9 * lettering, colour=mark.pen.colour)
    if mark.tags and canvas.for_page:
        canvas.targets += [
            Target(left, up, *tag, mark.marker.is_hollow)
            for left, up, tag in zip(x.tolist(), y.tolist(), mark.tags(), strict=False)
        ]


def markers(canvas: Canvas, x: Floats, y: Floats, marker: Marker, colour: str) -> None:
    """Draw points as one path. The renderer's own markers would make an element each."""
    x, y = x[:, None], y[:, None]
    if marker.shape == "o" and not marker.is_hollow:
        canvas.strokes(x + _SPECK, y, Pen(colour, 2 * marker.radius), is_round=True)
        return
    across, up = marker.radius * SHAPES[marker.shape]
    if marker.is_hollow:
        canvas.fill(x + across, y + up, PAPER, Pen(colour))
    else:
        canvas.fill(x + across, y + up, colour)


def _bars(canvas: Canvas, x: Floats, y: Floats, pen: Pen) -> None:
    x, y = np.broadcast_arrays(x, y)
    is_level = bool(np.nansum(np.abs(x[:, 1] - x[:, 0])))
    cap = np.array([-CAP, CAP])
    ends_x = x.reshape(-1, 1) + (np.zeros(2) if is_level else cap)
    ends_y = y.reshape(-1, 1) + (cap if is_level else np.zeros(2))
    canvas.strokes(np.concatenate([x, ends_x]), np.concatenate([y, ends_y]), pen)
