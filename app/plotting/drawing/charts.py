"""Framed panels with their ticks and labels: one above another, or small ones in rows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .canvas import Box, Canvas, DrawnAxis, Size
from .lettering import LINE_SPACING, text_width, widest, wrapped
from .marks import SIDES, Mark, x_scale_of, y_scale_of
from .painting import draw_legend, draw_mark
from .scales import Axis, Scale
from .styles import FRAME, GRID, MUTED, PAPER, Pen
from .ticks import axis_label, ticks_of

_EDGE, _GAP, _CLEARANCE = 8.0, 10.0, 12
"""The spaces at the picture's edge, between small panels, and between marks and their frame."""
_SHARE_FOR_NAMES, _EMS_FOR_NAMES = 0.4, 8
"""The most that names of categories take: of the width at the left, and each at the bottom."""
_LEAST_WIDTH, _LEAST_WIDTH_OF_MANY, _MANY = 105, 70, 24
"""Many small panels are made narrower, so that they still fit on one screen."""


class LeftSide:
    """The ticks and the label of a y axis of some length. The label may be `room` long."""

    def __init__(self, scale: Scale, length: float, room: float, size: Size) -> None:
        self.scale, self.length, self._size = scale, length, size
        self.ticks = ticks_of(scale, 0, length, size.lettering)
        self._label = wrapped(axis_label(scale), size.label_lettering, room)
        self._label_width = LINE_SPACING * size.label_lettering * len(self._label)
        labels = self.ticks.labels
        if scale.axis.levels:
            ticks_width = _names_width(scale.axis, size)
            self._lines = [wrapped(name, size.lettering, ticks_width, 2) for name in labels]
        else:
            ticks_width, self._lines = widest(labels, size.lettering), [[each] for each in labels]
        self.width = _EDGE / 2 + self._label_width + ticks_width + 10

    def draw_ticks(self, canvas: Canvas, box: Box) -> None:
        """Draw the ticks' labels to the left of the box."""
        for y, lines in zip(self.ticks.places(box.bottom, box.top), self._lines, strict=True):
            canvas.text(box.left - 5, y, lines, self._size.lettering, "right", MUTED)

    def draw_label(self, canvas: Canvas, middle: float) -> None:
        """Draw the axis's label upright, centred on this height."""
        x = _EDGE / 2 + self._label_width / 2
        canvas.text(x, middle, self._label, self._size.label_lettering, angle=90)


class BottomSide:
    """The ticks and the label of an x axis of some length. The label may be `room` long."""

    def __init__(self, scale: Scale, length: float, room: float, size: Size) -> None:
        self.scale, self.length, lettering = scale, length, size.lettering
        self.ticks = ticks_of(scale, length, 0, lettering)
        self._label = wrapped(axis_label(scale), size.label_lettering, room)
        self._tick_row, self._is_turned = 7 + lettering, False
        if levels := scale.axis.levels:
            most = _EMS_FOR_NAMES * lettering
            names = ["".join(wrapped(name, lettering, most, 1)) for name in self.ticks.labels]
            self.ticks, longest = self.ticks._replace(labels=names), widest(names, lettering)
            if longest + 6 > length / len(levels):
                self._tick_row, self._is_turned = 9 + longest, True

    def draw_ticks(self, canvas: Canvas, box: Box, overhang: float) -> None:
        """Draw the ticks' labels. One that overhangs too far is nudged in, or left out."""
        lettering = canvas.size.lettering
        for x, text in zip(self.ticks.places(box.left, box.right), self.ticks.labels, strict=True):
            if self._is_turned:
                canvas.text(x, box.bottom + 5, [text], lettering, "right", MUTED, angle=90)
                continue
            half = text_width(text, lettering) / 2
            nudged = min(max(x, box.left - overhang + half), box.right + overhang - half)
            if abs(nudged - x) < 0.5 * lettering:
                canvas.text(nudged, box.bottom + 4 + lettering / 2, [text], lettering, colour=MUTED)

    def draw_label(self, canvas: Canvas, middle: float) -> None:
        """Reserve the room beneath the last panel, and draw the label in it."""
        height = LINE_SPACING * canvas.size.label_lettering * len(self._label)
        y = canvas.reserve(self._tick_row + height + _EDGE / 2) + self._tick_row + height / 2
        canvas.text(middle, y, self._label, canvas.size.label_lettering)


class Panel(NamedTuple):
    """Marks in the order of drawing, against one y axis."""

    y_axis: Axis
    marks: Sequence[Mark]
    share: float = 1
    """Its height as a share of a full panel's. An axis of categories sets its own."""

    def left_side(self, size: Size) -> LeftSide:
        """Return the panel's y axis, with the height that its share or its categories need."""
        height = max(self.share * size.panel_height, 4.4 * size.label_lettering)
        if names := self.y_axis.levels:
            is_wrapped = widest(names, size.lettering) > _names_width(self.y_axis, size)
            row = max(18, LINE_SPACING * size.lettering * (2.2 if is_wrapped else 1))
            height = len(names) * row + 6
        scale = y_scale_of(self.y_axis, self.marks, _CLEARANCE / height)
        return LeftSide(scale, height, height + size.lettering, size)


class Chart(NamedTuple):
    """Panels, one above another, that share an x axis."""

    x_axis: Axis
    panels: Sequence[Panel]

    @property
    def marks(self) -> list[Mark]:
        return [mark for panel in self.panels for mark in panel.marks]

    def sides(self, size: Size) -> tuple[list[LeftSide], BottomSide]:
        """Return each panel's left side, and a bottom side as long as those leave room for."""
        sides = [panel.left_side(size) for panel in self.panels]
        width = size.width - 2 * _EDGE - round(max(side.width for side in sides))
        return sides, BottomSide(x_scale_of(self.x_axis, self.marks, 0.04), width, width, size)

    def draw(self, canvas: Canvas) -> None:
        size = canvas.size
        sides, bottom = self.sides(size)
        right = size.width - 2 * _EDGE
        left = right - bottom.length
        canvas.x_axes.append(DrawnAxis(left / size.width, right / size.width, bottom.scale))
        indent = min(left, size.width / 8)
        draw_legend(canvas, self.marks, indent, size.width - indent)
        for panel, side in zip(self.panels, sides, strict=True):
            canvas.reserve(0 if side is sides[0] else size.lettering + 1)
            box = Box(left, canvas.reserve(side.length), bottom.length, side.length)
            _draw_panel(canvas, box, panel.marks, bottom, side)
            side.draw_ticks(canvas, box)
            side.draw_label(canvas, box.top + box.height / 2)
        bottom.draw_ticks(canvas, box, overhang=2 * _EDGE - 1)
        bottom.draw_label(canvas, (left + right) / 2)


class SmallPanels(NamedTuple):
    """Small panels in rows, all on the same scales."""

    x_axis: Axis
    y_axis: Axis
    panels: Sequence[tuple[Sequence[str], Sequence[Mark]]]
    """Each has the lines of its heading, and its marks."""

    def draw(self, canvas: Canvas) -> None:
        size, lettering, count = canvas.size, canvas.size.lettering, len(self.panels)
        least_width = _LEAST_WIDTH_OF_MANY if count > _MANY else _LEAST_WIDTH
        rows = math.ceil(count / max(3, int(0.84 * size.width / least_width)))
        columns = math.ceil(count / rows)
        height = min(0.62 * size.width / columns, 0.42 * size.panel_height)
        heading_height = LINE_SPACING * lettering * max(len(each) for each, _ in self.panels)
        row_height = heading_height + _GAP / 2 + height

        marks = [mark for _, own in self.panels for mark in own]
        side = LeftSide(y_scale_of(self.y_axis, marks, 0.08), height, rows * row_height, size)
        room = size.width - side.width - _EDGE
        width = (room + _GAP) / columns - _GAP
        bottom = BottomSide(x_scale_of(self.x_axis, marks, 0.1), width, room, size)
        draw_legend(canvas, marks, side.width, room)
        top = canvas.reserve(rows * row_height)
        for index, (heading, own) in enumerate(self.panels):
            row, column = divmod(index, columns)
            left = side.width + column * (width + _GAP)
            box = Box(left, top + (row + 1) * row_height - height, width, height)
            _draw_panel(canvas, box, own, bottom, side)
            lines = [line for text in heading for line in wrapped(text, lettering, width, 1)]
            canvas.text(left + width / 2, box.top - heading_height / 2, lines, lettering)
            if column == 0:
                side.draw_ticks(canvas, box)
            if index + columns >= count:
                bottom.draw_ticks(canvas, box, overhang=1)
        side.draw_label(canvas, top + rows * row_height / 2)
        bottom.draw_label(canvas, side.width + room / 2)


def _names_width(axis: Axis, size: Size) -> float:
    """Return the width of the margin for a y axis of categories. Longer names wrap."""
    longest = widest([*axis.levels, *axis.aligned_with], size.lettering)
    return min(longest, _SHARE_FOR_NAMES * size.width)


def _draw_panel(
    canvas: Canvas, box: Box, marks: Sequence[Mark], bottom: BottomSide, left: LeftSide
) -> None:
    upright = [(x, x, box.bottom, box.top) for x in bottom.ticks.places(box.left, box.right)]
    level = [(box.left, box.right, y, y) for y in left.ticks.places(box.bottom, box.top)]
    grid = np.array(upright + level).reshape(-1, 4)
    canvas.stroke(grid[:, :2], grid[:, 2:], Pen(GRID, 0.8))
    canvas.start_group(clip=box)
    for mark in marks:
        draw_mark(canvas, mark, box, bottom.scale, left.scale)
    canvas.start_group()
    x = [box.left, box.right, box.right, box.left, box.left]
    canvas.stroke(x, [box.bottom, box.bottom, box.top, box.top, box.bottom], Pen(FRAME, 0.8))
    if cut := bottom.scale.cut:
        _draw_cut(canvas, box.left + cut * box.width, box.bottom, run=2, rise=0)
    if cut := left.scale.cut:
        _draw_cut(canvas, box.left, box.bottom - cut * box.height, run=0, rise=2)


def _draw_cut(canvas: Canvas, x: float, y: float, run: float, rise: float) -> None:
    """Draw the gap and the two slashes that part zero from the rest of a logarithmic axis."""
    gap_x, gap_y = x + run * SIDES, y - rise * SIDES
    canvas.stroke(gap_x, gap_y, Pen(PAPER, 2))
    slash_x, slash_y = (run + 2 * rise) * SIDES, (rise + 2 * run) * SIDES
    canvas.stroke(gap_x[:, None] + slash_x, gap_y[:, None] - slash_y, Pen(MUTED, 0.9))
