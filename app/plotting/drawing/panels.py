"""One framed panel, and the lettering along its sides."""

from collections.abc import Sequence

import numpy as np

from .canvas import FRAME, GRID, MUTED, PAPER, Box, Canvas, Pen
from .density import draw_mark
from .lettering import LINE_SPACING, text_width, widest, wrapped
from .marks import Mark
from .scales import Axis, Scale
from .sizes import Size
from .ticks import axis_label, ticks_of

EDGE = 8.0
_SHARE_FOR_NAMES = 0.4
_LONGEST_NAME = 8
"""The most ems that a category's name may take along the bottom."""


def x_scale_of(axis: Axis, marks: Sequence[Mark], padding: float = 0.04) -> Scale:
    return Scale.spanning(axis, [mark.x for mark in marks if mark.sets_limits], padding)


def y_scale_of(axis: Axis, marks: Sequence[Mark], padding: float = 0.05) -> Scale:
    return Scale.spanning(axis, [mark.y for mark in marks if mark.sets_limits], padding)


def names_width(axis: Axis, size: Size) -> float:
    """Return the width of the margin for an upright axis of names. Longer ones wrap."""
    longest = widest([*axis.levels, *axis.room_for], size.lettering)
    return min(longest, _SHARE_FOR_NAMES * size.width)


class LeftSide:
    """A y axis's ticks and label. The label may take the height `room`."""

    def __init__(self, scale: Scale, height: float, room: float, size: Size) -> None:
        self.scale, self._size = scale, size
        self.ticks = ticks_of(scale, 0, height, size.lettering)
        self._label = wrapped(axis_label(scale), size.label_lettering, room)
        self._label_width = LINE_SPACING * size.label_lettering * len(self._label)
        labels = self.ticks.labels
        if scale.axis.levels:
            ticks_width = names_width(scale.axis, size)
            self._lines = [wrapped(name, size.lettering, ticks_width, 2) for name in labels]
        else:
            ticks_width, self._lines = widest(labels, size.lettering), [[each] for each in labels]
        self.width = EDGE / 2 + self._label_width + ticks_width + 10

    def paint_ticks(self, canvas: Canvas, box: Box) -> None:
        for y, lines in zip(self.ticks.places(box.bottom, box.top), self._lines, strict=True):
            canvas.text(box.left - 5, y, lines, self._size.lettering, "right", MUTED)

    def paint_label(self, canvas: Canvas, middle: float) -> None:
        x = EDGE / 2 + self._label_width / 2
        canvas.text(x, middle, self._label, self._size.label_lettering, angle=90)


class BottomSide:
    """An x axis's ticks and label. The label may take the width `room`."""

    def __init__(self, scale: Scale, width: float, room: float, size: Size) -> None:
        self.scale, self._size = scale, size
        self.ticks = ticks_of(scale, width, 0, size.lettering)
        self._label = wrapped(axis_label(scale), size.label_lettering, room)
        self._tick_row, self._is_turned = 7 + size.lettering, False
        if levels := scale.axis.levels:
            longest = _LONGEST_NAME * size.lettering
            names = [
                "".join(wrapped(name, size.lettering, longest, 1)) for name in self.ticks.labels
            ]
            self.ticks, length = self.ticks._replace(labels=names), widest(names, size.lettering)
            if length + 6 > width / len(levels):
                self._tick_row, self._is_turned = 9 + length, True
        self._label_height = LINE_SPACING * size.label_lettering * len(self._label)
        self.height = self._tick_row + self._label_height + EDGE / 2

    def paint_ticks(self, canvas: Canvas, box: Box, overhang: float) -> None:
        """Draw the labels. One that overhangs the panel too far is nudged in, or left out."""
        lettering = self._size.lettering
        for x, text in zip(self.ticks.places(box.left, box.right), self.ticks.labels, strict=True):
            if self._is_turned:
                canvas.text(x, box.bottom - 5, [text], lettering, "right", MUTED, angle=90)
                continue
            half = text_width(text, lettering) / 2
            nudged = min(max(x, box.left - overhang + half), box.right + overhang - half)
            if abs(nudged - x) < 0.5 * lettering:
                canvas.text(nudged, box.bottom - 4 - lettering / 2, [text], lettering, colour=MUTED)

    def paint_label(self, canvas: Canvas, middle: float, bottom: float) -> None:
        y = bottom - self._tick_row - self._label_height / 2
        canvas.text(middle, y, self._label, self._size.label_lettering)


def paint_panel(
    canvas: Canvas, box: Box, marks: Sequence[Mark], bottom: BottomSide, left: LeftSide, size: Size
) -> None:
    upright = [(x, x, box.bottom, box.top) for x in bottom.ticks.places(box.left, box.right)]
    level = [(box.left, box.right, y, y) for y in left.ticks.places(box.bottom, box.top)]
    grid = np.array(upright + level).reshape(-1, 4)
    canvas.strokes(grid[:, :2], grid[:, 2:], Pen(GRID, 0.8))
    canvas.clip_to(box)
    known = len(canvas.targets)
    for mark in marks:
        draw_mark(canvas, mark, box, bottom.scale, left.scale, size.lettering)
    canvas.clip_to(None)
    canvas.targets[known:] = [
        target
        for target in canvas.targets[known:]
        if box.left <= target.x <= box.right and box.bottom <= target.y <= box.top
    ]
    x = [box.left, box.right, box.right, box.left, box.left]
    canvas.strokes(x, [box.bottom, box.bottom, box.top, box.top, box.bottom], Pen(FRAME, 0.8))
    # Zero has no place on a log axis, so the axis is cut after it.
    if cut := bottom.scale.cut:
        _paint_cut(canvas, box.left + cut * box.width, box.bottom, np.array([[2.0], [0]]))
    if cut := left.scale.cut:
        _paint_cut(canvas, box.left, box.bottom + cut * box.height, np.array([[0], [2.0]]))


def _paint_cut(canvas: Canvas, x: float, y: float, along: np.ndarray) -> None:
    gap_x, gap_y = along * [-1, 1] + [[x], [y]]
    canvas.strokes(gap_x, gap_y, Pen(PAPER, 2))
    slant_x, slant_y = (along + 2 * along[::-1]) * [-1, 1]
    canvas.strokes(gap_x[:, None] + slant_x, gap_y[:, None] + slant_y, Pen(MUTED, 0.9))
