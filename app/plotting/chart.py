"""Panels, one above another, that share a horizontal axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .canvas import FRAME, GRID, MUTED, PAPER, Box, Canvas, Pen
from .legend import Legend
from .lettering import LABEL_SIZE, LINE_SPACING, TICK_SIZE, text_width, wrapped
from .marks import Mark, draw_mark
from .scales import Axis, Scale, Ticks

_PANEL_GAP, _EDGE, _TICK_ROW = 12.0, 8.0, 20.0
_LABEL_ROW = LABEL_SIZE * LINE_SPACING


@dataclass(frozen=True)
class Panel:
    y_axis: Axis
    marks: Sequence[Mark]
    """Drawn in order."""
    height: float = 250


@dataclass(frozen=True)
class Chart:
    x_axis: Axis
    panels: Sequence[Panel]

    def laid_out(self, width: float) -> "LaidOutChart":
        return LaidOutChart(self, width)


class LaidOutChart:
    def __init__(self, chart: Chart, width: float) -> None:
        self.panels = chart.panels
        marks = [mark for panel in self.panels for mark in panel.marks]
        self.x_scale = Scale.spanning(chart.x_axis, [m.x for m in marks if m.sets_limits], 0.04)
        self.y_scales = [
            Scale.spanning(p.y_axis, [m.y for m in p.marks if m.sets_limits], 12 / p.height)
            for p in self.panels
        ]
        sized = list(zip(self.y_scales, self.panels, strict=True))
        self.y_ticks = [scale.ticks(0, panel.height) for scale, panel in sized]
        self.y_labels = [wrapped(scale.label, LABEL_SIZE, panel.height) for scale, panel in sized]

        self.label_width = _LABEL_ROW * max(map(len, self.y_labels))
        ticks = [text_width(label, TICK_SIZE) for _, labels in self.y_ticks for label in labels]
        self.left = round(_EDGE + self.label_width + max(ticks, default=0) + 12)
        self.right, self.width = width - 2 * _EDGE, width
        self.x_label = wrapped(self.x_scale.label, LABEL_SIZE, self.right - self.left)
        self.legend_left = min(self.left, width // 12)
        self.legend = Legend.of(marks, self.right - self.legend_left)
        self.height = (
            self.legend.height
            + sum(panel.height + _PANEL_GAP for panel in self.panels)
            + (_TICK_ROW - _PANEL_GAP + _LABEL_ROW * len(self.x_label) + _EDGE)
        )

    def paint(self, canvas: Canvas, top: float) -> None:
        self.legend.paint(canvas, self.legend_left, top)
        top -= self.legend.height
        x_values, x_labels = self.x_scale.ticks(self.right - self.left, 0)
        x_places = self.x_scale.place(x_values, self.left, self.right)
        for panel, scale, ticks, label in zip(
            self.panels, self.y_scales, self.y_ticks, self.y_labels, strict=True
        ):
            box = Box(self.left, top - panel.height, self.right, top)
            self._paint_panel(canvas, panel, box, scale, ticks, x_places)
            middle = top - panel.height / 2
            canvas.text(_EDGE + self.label_width / 2, middle, label, LABEL_SIZE, angle=90)
            top = box.bottom - _PANEL_GAP

        for place, text in zip(x_places.tolist(), x_labels, strict=True):
            if abs(place - self.width / 2) + text_width(text, TICK_SIZE) / 2 <= self.width / 2:
                canvas.text(place, box.bottom - 11, [text], TICK_SIZE, colour=MUTED)
        middle = box.bottom - _TICK_ROW - _LABEL_ROW * len(self.x_label) / 2 - 2
        canvas.text((self.left + self.right) / 2, middle, self.x_label, LABEL_SIZE)

    def _paint_panel(
        self, canvas: Canvas, panel: Panel, box: Box, scale: Scale, ticks: Ticks, x_places: Floats
    ) -> None:
        def place(x: Floats, y: Floats) -> tuple[Floats, Floats]:
            return self.x_scale.place(x, box.left, box.right), scale.place(y, box.bottom, box.top)

        y_places = scale.place(ticks[0], box.bottom, box.top).tolist()
        upright = [(x, x, box.bottom, box.top) for x in x_places.tolist()]
        level = [(box.left, box.right, y, y) for y in y_places]
        grid = np.array(upright + level).reshape(-1, 4)
        canvas.strokes(grid[:, :2], grid[:, 2:], Pen(GRID, 0.8))
        canvas.clip = box
        for mark in panel.marks:
            draw_mark(canvas, mark, box, place)
        canvas.clip = None
        x = [box.left, box.right, box.right, box.left, box.left]
        canvas.line(x, [box.bottom, box.bottom, box.top, box.top, box.bottom], Pen(FRAME, 0.8))
        for y, text in zip(y_places, ticks[1], strict=True):
            canvas.text(box.left - 5, y, [text], TICK_SIZE, "right", MUTED)
        if not math.isnan(self.x_scale.zero):
            zero = self.x_scale.place(np.zeros(1), box.left, box.right)[0]
            _paint_break(canvas, zero + 0.06 * box.width, box.bottom)


def _paint_break(canvas: Canvas, x: float, y: float) -> None:
    """Zero has no place on a log axis, so the axis is cut before it."""
    canvas.line([x - 2, x + 2], [y, y], Pen(PAPER, 2))
    canvas.strokes([[x - 4, x], [x, x + 4]], [y - 4, y + 4], Pen(MUTED, 0.9))
