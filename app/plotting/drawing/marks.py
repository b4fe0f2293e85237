"""The things that a chart shows, in the data's units: points, lines, areas and bars."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Floats
from .scales import Axis, Scale
from .styles import DOT, INK, Marker, Pen

Kind = Literal["points", "line", "bars", "area", "words", "room"]
Tags = Sequence[tuple[str, str]]
"""Each point's value for `exclude`, and its description."""

SIDES = np.array([-1, 1])
_NOTHING, _GAP = np.empty(0), np.full(1, np.nan)


class Mark(NamedTuple):
    """Something to draw.

    A line or an area may have several rows, each drawn apart, and NaN also starts another. Each row
    of `bars` holds two ends. `room` is not drawn, and only widens the axes.
    """

    kind: Kind
    x: Floats
    y: Floats
    pen: Pen = Pen(INK)
    label: str = ""
    """Marks with the same label share an entry in the legend."""
    marker: Marker = DOT
    sets_limits: bool = True
    tags: Callable[[], Tags] | None = None
    words: Sequence[str] = ()

    def transposed(self) -> "Mark":
        return self._replace(x=self.y, y=self.x)


def room_for(x: Floats = _NOTHING, y: Floats = _NOTHING) -> Mark:
    """Return an invisible mark that widens the axes to take in these values."""
    return Mark("room", x, y)


def legend_entry(kind: Kind, pen: Pen, label: str, marker: Marker = DOT) -> Mark:
    """Return a mark that appears only in the legend."""
    return Mark(kind, _NOTHING, _NOTHING, pen, label, marker)


def level_line(height: float, pen: Pen, label: str = "") -> Mark:
    """Return a horizontal line that runs from edge to edge of its panel."""
    return Mark("line", np.inf * SIDES, np.full(2, height), pen, label, sets_limits=False)


def with_gaps(paths: Iterable[Floats]) -> Floats:
    """Return one coordinate of several paths as a single array, with NaN between them."""
    return np.concatenate([_GAP, *(part for path in paths for part in (path, _GAP))])[1:-1]


def joined(marks: Sequence[Mark]) -> Mark:
    """Return marks of one kind as one mark, in the style of the first."""
    join = with_gaps if marks[0].kind in ("line", "area") else np.concatenate
    x, y = join([mark.x for mark in marks]), join([mark.y for mark in marks])
    return marks[0]._replace(x=x, y=y, tags=None)


def thinned(count: int, most: int) -> slice:
    """Return a slice that takes at most `most` of `count` items, evenly spaced."""
    return slice(None, None, 1 + count // most)


def legend_of(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    """Return one mark of each kind for each label."""
    entries: dict[str, dict[str, Mark]] = {}
    for mark in marks:
        if mark.label:
            entries.setdefault(mark.label, {}).setdefault(mark.kind, mark)
    return {label: [*kinds.values()] for label, kinds in entries.items()}


def x_scale_of(axis: Axis, marks: Iterable[Mark], padding: float = 0) -> Scale:
    """Return the horizontal scale that holds the marks that set limits."""
    return Scale.spanning(axis, [mark.x for mark in marks if mark.sets_limits], padding)


def y_scale_of(axis: Axis, marks: Iterable[Mark], padding: float = 0) -> Scale:
    """Return the vertical scale that holds the marks that set limits."""
    return Scale.spanning(axis, [mark.y for mark in marks if mark.sets_limits], padding)
