"""Panels, one above another, that share a horizontal axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from .canvas import Box, Canvas
from .legend import Legend
from .lettering import LINE_SPACING, widest
from .marks import Mark
from .panels import EDGE, BottomSide, LeftSide, names_width, paint_panel, x_scale_of, y_scale_of
from .scales import Axis
from .sizes import Size

_CLEARANCE = 12
"""The space between the outermost marks and the frame."""


@dataclass(frozen=True)
class Panel:
    y_axis: Axis
    marks: Sequence[Mark]
    """They are drawn in order."""
    share: float = 1
    """Its height as a share of a full panel's."""

    def height(self, size: Size) -> float:
        if rows := len(self.y_axis.levels):
            is_wrapped = widest([*self.y_axis.levels], size.lettering) > names_width(
                self.y_axis, size
            )
            return rows * max(18, LINE_SPACING * size.lettering * (2.2 if is_wrapped else 1)) + 6
        return max(self.share * size.panel_height, 4.4 * size.label_lettering)


@dataclass(frozen=True)
class Chart:
    x_axis: Axis
    panels: Sequence[Panel]

    def laid_out(self, size: Size) -> "LaidOutChart":
        return LaidOutChart(self, size)


class LaidOutChart:
    def __init__(self, chart: Chart, size: Size) -> None:
        self._panels, self._size = chart.panels, size
        self._gap = size.lettering + 1
        self.heights = [panel.height(size) for panel in chart.panels]
        self.sides = []
        for panel, height in zip(chart.panels, self.heights, strict=True):
            scale = y_scale_of(panel.y_axis, panel.marks, _CLEARANCE / height)
            self.sides.append(LeftSide(scale, height, height + size.lettering, size))
        self.left, self.right = round(max(side.width for side in self.sides)), size.width - 2 * EDGE
        marks = [mark for panel in chart.panels for mark in panel.marks]
        width = self.right - self.left
        self.bottom = BottomSide(x_scale_of(chart.x_axis, marks), width, width, size)
        self._legend_left = min(self.left, size.width / 8)
        self._legend = Legend(marks, size.width - self._legend_left, size.lettering)
        panels = sum(self.heights) + self._gap * (len(self.heights) - 1)
        self.height = self._legend.height + panels + self.bottom.height

    def paint(self, canvas: Canvas, top: float) -> None:
        canvas.x_axes.append((self.left, self.right, self.bottom.scale))
        self._legend.paint(canvas, self._legend_left, top)
        top -= self._legend.height
        for panel, side, height in zip(self._panels, self.sides, self.heights, strict=True):
            box = Box(self.left, top - height, self.right, top)
            paint_panel(canvas, box, panel.marks, self.bottom, side, self._size)
            side.paint_ticks(canvas, box)
            side.paint_label(canvas, top - height / 2)
            top = box.bottom - self._gap
        self.bottom.paint_ticks(canvas, box, 2 * EDGE - 1)
        self.bottom.paint_label(canvas, (self.left + self.right) / 2, box.bottom)
