"""A key that flows above the plot, where it can hide no data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .canvas import Canvas
from .lettering import TICK_SIZE, text_width
from .marks import Mark, draw_placed

_SWATCH, _GAP, _ROW = 20.0, 12.0, 16.0


@dataclass(frozen=True)
class Legend:
    entries: list[tuple[Mark, float, int]]
    """Each with its distance from the left, and its row."""

    @classmethod
    def of(cls, marks: Sequence[Mark], width: float) -> "Legend":
        entries, left, row = [], 0.0, 0
        for mark in marks:
            if mark.label and mark.x.size:
                length = _SWATCH + 5 + text_width(mark.label, TICK_SIZE)
                if left and left + length > width:
                    left, row = 0.0, row + 1
                entries.append((mark, left, row))
                left += length + _GAP
        return cls(entries)

    @property
    def height(self) -> float:
        return _ROW * (self.entries[-1][2] + 1) + 4 if self.entries else 0

    def paint(self, canvas: Canvas, left: float, top: float) -> None:
        for mark, offset, row in self.entries:
            x, y = {
                "line": ([0, 1], [0, 0]),
                "strokes": ([0, 1], [0, 0]),
                "area": ([0, 1, 1, 0], [-5, -5, 5, 5]),
            }.get(mark.kind, ([0.6], [0]))
            start, middle = left + offset, top - _ROW * (row + 0.5)
            draw_placed(canvas, mark, start + _SWATCH * np.array(x), middle + np.array(y))
            canvas.text(start + _SWATCH + 5, middle, [mark.label], TICK_SIZE, "left")
