"""Three axes as a cube from −1 to 1, seen in parallel projection."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from .canvas import FRAME, GRID, MUTED, Alignment, Canvas, Pen
from .lettering import LINE_SPACING, text_width, widest, wrapped
from .scales import Scale
from .sizes import Size
from .ticks import axis_label, ticks_of

_TILT = 0.4
"""The sine of the angle from which the floor is seen."""
_TALLNESS = 0.8


class Cube:
    def __init__(self, scales: Sequence[Scale], size: Size, azimuth: float) -> None:
        self.scales, self.size, self.azimuth = scales, size, azimuth
        width, lettering, label_size = (
            self.size.width,
            self.size.lettering,
            self.size.label_lettering,
        )
        self.z_ticks = ticks_of(self.scales[2], 0, 170, lettering)
        self.z_label = wrapped(axis_label(self.scales[2]), label_size, 200, 2)
        self.z_room = widest(self.z_ticks.labels, lettering) + 14
        left = self.z_room + len(self.z_label) * label_size * LINE_SPACING + 8
        floor = [ticks_of(scale, 150, 0, lettering).labels for scale in self.scales[:2]]
        tick_room = max(widest(labels, lettering) for labels in floor) + 12
        margin = 0.75 * tick_room + 1.8 * lettering
        left, right = max(left, margin), margin + 8
        self.radius = max(20, min(140, (width - left - right) / (2 * math.sqrt(2))))
        self.centre_x, self.centre_y = (width + left - right) / 2, 0.0
        self.reach = self.radius * (_TALLNESS + math.sqrt(2) * _TILT)
        longest = max(text_width(axis_label(scale), label_size) for scale in self.scales[:2])
        below = 0.25 * tick_room + lettering * (5.8 if longest > 110 else 2.8)
        self.height = 2 * self.reach + below

    def hang_from(self, top: float) -> None:
        self.centre_y = top - self.reach - 2

    def project(self, *point: Floats | float) -> tuple[Floats, Floats]:
        x, y, z = np.broadcast_arrays(*point)
        cosine, sine = math.cos(math.radians(self.azimuth)), math.sin(math.radians(self.azimuth))
        across, away = x * cosine + y * sine, y * cosine - x * sine
        up = z * _TALLNESS + away * _TILT
        return self.centre_x + self.radius * across, self.centre_y + self.radius * up

    def paint(self, canvas: Canvas) -> None:
        # The corner nearest the viewer. An edge seen end-on is labelled on the right.
        angle = math.radians(self.azimuth + 1e-6)
        near = math.copysign(1, math.sin(angle)), -math.copysign(1, math.cos(angle))
        wall_x, wall_y = np.array([1, -1, -1]) * near[0], np.array([-1, -1, 1]) * near[1]
        levels = np.array(self.z_ticks.places(-1, 1))
        canvas.strokes(*self.project(wall_x, wall_y, levels[:, None]), Pen(GRID, 0.9))
        for index in (0, 1):
            self._paint_floor_axis(canvas, index, near[index], near[1 - index])
        canvas.strokes(*self.project(wall_x, wall_y, np.array([[-1], [1]])), Pen(FRAME, 0.8))
        corners = self.project(wall_x[:, None], wall_y[:, None], np.array([-1, 1]))
        canvas.strokes(*corners, Pen(FRAME, 0.8))

        left = np.argmin(corners[0][:, 0])
        x, y = self.project(wall_x[left], wall_y[left], levels)
        for level, at_x, at_y, text in zip(levels, x, y, self.z_ticks.labels, strict=True):
            if level > self.size.lettering / 160 - 1:
                canvas.text(at_x - 6, at_y, [text], self.size.lettering, "right", MUTED)
        offset = self.z_room + len(self.z_label) * self.size.label_lettering * LINE_SPACING / 2
        middle = corners[0][left, 0] - offset, corners[1][left].mean()
        canvas.text(*middle, self.z_label, self.size.label_lettering, angle=90)

    def _paint_floor_axis(self, canvas: Canvas, index: int, corner: float, side: float) -> None:
        def on_floor(along: Floats, across: Floats | float, z: Floats | float) -> Floats:
            return np.array(self.project(*((across, along) if index else (along, across)), z))

        ends = on_floor(np.array([-1.0, 1.0]), side, -1)
        canvas.strokes(ends[0], ends[1], Pen(MUTED, 0.9))
        run, rise = ends[:, 1] - ends[:, 0]
        lettering = self.size.lettering
        ticks = ticks_of(self.scales[index], abs(run), abs(rise), lettering)
        places, labels = np.array(ticks.places(-1, 1)), ticks.labels
        lines = on_floor(places[:, None], np.array([side, -side, -side]), np.array([-1, -1, 1]))
        canvas.strokes(lines[0], lines[1], Pen(GRID, 0.9))

        length = math.hypot(run, rise)
        outward = np.array([rise, -run]) / length
        outward *= math.copysign(1, outward @ (ends.mean(axis=1) - on_floor(np.array(0.0), 0, -1)))
        align: Alignment = "left" if outward[0] > 0 else "right"
        if abs(outward[0]) < 0.15:
            align = "center"
        for place, (x, y), text in zip(places, on_floor(places, side, -1).T, labels, strict=True):
            # Where the two axes meet, the longer one leaves room for the other's label.
            if place * corner < 1 - lettering / 92 or abs(run) < 1.42 * self.radius:
                canvas.strokes([x, x + 4 * outward[0]], [y, y + 4 * outward[1]], Pen(MUTED, 0.9))
                canvas.text(
                    x + 8 * outward[0],
                    y + (lettering + 1) * outward[1],
                    [text],
                    lettering,
                    align,
                    MUTED,
                )
        label = wrapped(
            axis_label(self.scales[index]), self.size.label_lettering, max(length, 110), 2
        )
        clearance = abs(outward[0]) * widest(labels, lettering) + lettering * (
            1.8 + 0.72 * len(label)
        )
        x, y = ends.mean(axis=1) + outward * clearance
        tilt = (math.degrees(math.atan2(rise, run)) + 90) % 180 - 90
        canvas.text(x, y, label, self.size.label_lettering, angle=tilt)
