"""A key that flows above the plot, where it can hide no data."""

from collections.abc import Iterable

import numpy as np

from .canvas import Canvas
from .lettering import LINE_SPACING, widest, wrapped
from .marks import Mark, draw_placed

_SWATCH, _SPACE, _GAP = 22.0, 5.0, 12.0
_MOST_LINES = 5
_SWATCHES = {
    "line": np.array([[0, _SWATCH], [0, 0]]),
    "area": np.array([[0, _SWATCH, _SWATCH, 0], [-5, -5, 5, 5]]),
    "bars": np.array([[[_SWATCH / 2] * 2], [[-6, 6]]]),
    "points": np.array([[_SWATCH / 2], [0]]),
}


def key_of(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    """For each label, one mark of each kind."""
    entries: dict[str, dict[str, Mark]] = {}
    for mark in marks:
        if mark.label:
            entries.setdefault(mark.label, {}).setdefault(mark.kind, mark._replace(tags=None))
    return {label: [*kinds.values()] for label, kinds in entries.items()}


class Legend:
    def __init__(self, marks: Iterable[Mark], width: float, lettering: float) -> None:
        self._lettering, self._row = lettering, max(16, LINE_SPACING * lettering)
        self._entries: list[tuple[list[Mark], list[str], float, int]] = []
        left, row, rows = 0.0, 0, 0
        for label, members in key_of(marks).items():
            lines = wrapped(label, lettering, width - _SWATCH - _SPACE, _MOST_LINES)
            length = _SWATCH + _SPACE + widest(lines, lettering) if len(lines) < 2 else width
            if left and left + length > width:
                left, row = 0.0, rows
            self._entries.append((members, lines, left, row))
            left, rows = left + length + _GAP, max(rows, row + len(lines))
        self.height = self._row * rows + 4 if rows else 0

    def paint(self, canvas: Canvas, left: float, top: float) -> None:
        for members, lines, offset, row in self._entries:
            start, middle = left + offset, top - self._row * (row + len(lines) / 2)
            for mark in members:
                if (swatch := _SWATCHES.get(mark.kind)) is not None:
                    draw_placed(canvas, mark, start + swatch[0], middle + swatch[1])
            canvas.text(start + _SWATCH + _SPACE, middle, lines, self._lettering, "left")
