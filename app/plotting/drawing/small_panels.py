"""Small panels in rows, each with its name, all on the same scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .canvas import Box, Canvas
from .legend import Legend
from .lettering import LINE_SPACING, wrapped
from .marks import Mark
from .panels import EDGE, BottomSide, LeftSide, paint_panel, x_scale_of, y_scale_of
from .scales import Axis
from .sizes import Size

_GAP = 10.0
_LEAST_WIDTH, _LEAST_WIDTH_OF_MANY, _MANY = 105, 70, 24


@dataclass(frozen=True)
class SmallPanels:
    x_axis: Axis
    y_axis: Axis
    panels: Sequence[tuple[Sequence[str], Sequence[Mark]]]
    """Each has the lines of its heading, and its marks."""

    def laid_out(self, size: Size) -> "LaidOutSmallPanels":
        return LaidOutSmallPanels(self, size)


class LaidOutSmallPanels:
    def __init__(self, grid: SmallPanels, size: Size) -> None:
        self._panels, self._size = grid.panels, size
        marks = [mark for _, own in grid.panels for mark in own]
        least = _LEAST_WIDTH_OF_MANY if len(grid.panels) > _MANY else _LEAST_WIDTH
        most = max(3, int(0.84 * size.width / least))
        rows = math.ceil(len(grid.panels) / most)
        self._columns = math.ceil(len(grid.panels) / rows)
        self._height = min(0.62 * size.width / self._columns, 0.42 * size.panel_height)
        lines = max(len(heading) for heading, _ in grid.panels)
        self._heading = LINE_SPACING * size.lettering * lines + _GAP / 2
        self._all_rows = rows * (self._heading + self._height)

        y_scale = y_scale_of(grid.y_axis, marks, 0.08)
        self._side = LeftSide(y_scale, self._height, self._all_rows, size)
        room = size.width - self._side.width - EDGE
        self._width = (room + _GAP) / self._columns - _GAP
        self._bottom = BottomSide(x_scale_of(grid.x_axis, marks, 0.1), self._width, room, size)
        self._legend = Legend(marks, room, size.lettering)
        self.height = self._legend.height + self._all_rows + self._bottom.height

    def paint(self, canvas: Canvas, top: float) -> None:
        side, bottom, lettering = self._side, self._bottom, self._size.lettering
        self._legend.paint(canvas, side.width, top)
        top -= self._legend.height
        for index, (heading, marks) in enumerate(self._panels):
            row, column = divmod(index, self._columns)
            left = side.width + column * (self._width + _GAP)
            floor = top - (row + 1) * (self._heading + self._height)
            box = Box(left, floor, left + self._width, floor + self._height)
            paint_panel(canvas, box, marks, bottom, side, self._size)
            lines = [line for text in heading for line in wrapped(text, lettering, box.width, 1)]
            canvas.text(
                left + box.width / 2, box.top + (self._heading - _GAP / 2) / 2, lines, lettering
            )
            if column == 0:
                side.paint_ticks(canvas, box)
            if index + self._columns >= len(self._panels):
                bottom.paint_ticks(canvas, box, 1)
        side.paint_label(canvas, top - self._all_rows / 2)
        bottom.paint_label(canvas, (side.width + self._size.width - EDGE) / 2, box.bottom)
