"""A key that flows above the plot, where it can hide no data."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .canvas import Canvas
from .lettering import LINE_SPACING, widest, wrapped
from .marks import Mark, draw_placed

_SWATCH, _INDENT, _GAP = 22.0, 27.0, 12.0
_MOST_LINES = 5
_SWATCHES = {
    "line": np.array([[0, _SWATCH], [0, 0]]),
    "area": np.array([[0, _SWATCH, _SWATCH, 0], [-5, -5, 5, 5]]),
    "bars": np.array([[[_SWATCH / 2] * 2], [[-6, 6]]]),
    "points": np.array([[_SWATCH / 2], [0]]),
}


def key_of(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    """Return one mark of each kind for each label."""
    entries: dict[str, dict[str, Mark]] = {}
    for mark in marks:
        if mark.label:
            entries.setdefault(mark.label, {}).setdefault(mark.kind, mark._replace(tags=None))
    return {label: [*kinds.values()] for label, kinds in entries.items()}


class _Entry(NamedTuple):
    marks: list[Mark]
    lines: list[str]
    row: int
    left: float
    text_before: float
    """The length of the other entries' text that lies to the left of this one."""


class Legend:
    def __init__(self, marks: Iterable[Mark], width: float, lettering: float) -> None:
        self._lettering, self._row = lettering, max(16, LINE_SPACING * lettering)
        self._entries: list[_Entry] = []
        left, text_before, row, rows = 0.0, 0.0, 0, 0
        for label, members in key_of(marks).items():
            lines = wrapped(label, lettering, width - _INDENT, _MOST_LINES)
            length = widest(lines, lettering) if len(lines) < 2 else width
            if left and left + _INDENT + length > width:
                left, text_before, row = 0.0, 0.0, rows
            self._entries.append(_Entry(members, lines, row, left, text_before))
            left, text_before = left + _INDENT + length + _GAP, text_before + length
            rows = max(rows, row + len(lines))
        self.height = self._row * rows + 4 if rows else 0

    def paint(self, canvas: Canvas, left: float, top: float) -> None:
        for entry in self._entries:
            start, middle = left + entry.left, top - self._row * (entry.row + len(entry.lines) / 2)
            with canvas.closing_up(entry.text_before):
                for mark in entry.marks:
                    if (swatch := _SWATCHES.get(mark.kind)) is not None:
                        draw_placed(canvas, mark, start + swatch[0], middle + swatch[1])
                canvas.text(start + _INDENT, middle, entry.lines, self._lettering, "left")
