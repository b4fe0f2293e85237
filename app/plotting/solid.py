"""Points and a surface in three dimensions."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Points
from .canvas import FRAME, GRID, MUTED, Alignment, Box, Canvas, Pen
from .legend import Legend
from .lettering import LABEL_SIZE, LINE_SPACING, TICK_SIZE, text_width, wrapped
from .marks import BLUE, DATA, GREEN, VERMILION, Mark, draw_mark, draw_placed
from .scales import Axis, Scale

_TILT = 0.4
"""The sine of the angle from which the floor is seen."""
_TALLNESS = 0.8
_MESH = 13
_MOST_STEMS = 400
_ABOVE, _BELOW, _SHEET = DATA, Pen(VERMILION), Pen(BLUE + "38")


@dataclass(frozen=True)
class SurfaceChart:
    axes: tuple[Axis, Axis, Axis]
    points: Points
    """Two predictors and the response."""
    fitted: Floats
    surface: Callable[[Points], Floats]
    excluded: Points = ()
    marked: Points = ()
    room: Points = ()
    """Points that are not drawn, and only widen the axes."""
    marked_label: str = "Prediction"
    surface_label: str = "Fitted surface"
    azimuth: float = 35

    def laid_out(self, width: float) -> "LaidOutSurfaceChart":
        return LaidOutSurfaceChart(self, width)


def best_azimuth(points: Points, surface: Callable[[Points], Floats]) -> float:
    """The view from the lowest corner, from which the surface faces the viewer."""
    (left, right), (front, back) = ((each.min(), each.max()) for each in points[:2])
    heights = surface([np.array([right, right, left, left]), np.array([front, back, back, front])])
    return 35 + 90 * int(np.argmin(np.nan_to_num(heights, nan=np.inf)))


class LaidOutSurfaceChart:
    """Works in a cube from −1 to 1, seen in parallel projection."""

    def __init__(self, solid: SurfaceChart, width: float) -> None:
        self.azimuth, self.width = solid.azimuth, width
        sets = solid.points, solid.excluded, solid.marked, solid.room
        groups = [group or [np.empty(0)] * 3 for group in sets]
        columns = [list(each) for each in zip(*groups, strict=True)]
        self.scales = [Scale.spanning(solid.axes[i], columns[i], 0.03) for i in (0, 1)]
        ground = np.meshgrid(*map(_mesh_values, self.scales))
        heights = solid.surface([side.ravel() for side in ground])
        known = np.concatenate(columns[2])
        low, high = np.nanmin(known), np.nanmax(known)
        reach = heights.clip(low - (high - low), high + (high - low))
        self.scales.append(Scale.spanning(solid.axes[2], [*columns[2], reach], 0.03))

        self.points, self.excluded, self.marked = map(self._in_cube, groups[:3])
        self.feet = self.scales[2].place(solid.fitted, -1, 1).clip(-1, 1)
        self.mesh = self._in_cube([*ground, heights.reshape(_MESH, _MESH)])
        self.mesh[2][~(np.abs(self.mesh[2]) <= 1)] = np.nan

        is_above = solid.points[2] >= solid.fitted
        self.sides = is_above, ~is_above
        self.key = [
            Mark("points", self.feet[is_above], self.feet, _ABOVE, "Above the surface"),
            Mark("points", self.feet[~is_above], self.feet, _BELOW, "Below"),
            Mark("area", heights, heights, _SHEET, solid.surface_label),
            Mark("hollow", self.excluded[0], self.feet, DATA, "Excluded"),
            Mark("diamonds", self.marked[0], self.feet, Pen(GREEN), solid.marked_label),
        ]
        self.legend = Legend.of(self.key, width - 32)
        self.z_ticks = self.scales[2].ticks(0, 170)
        self.z_label = wrapped(self.scales[2].label, LABEL_SIZE, 200, 2)
        self.z_room = _widest(self.z_ticks[1]) + 14
        left = self.z_room + len(self.z_label) * LABEL_SIZE * LINE_SPACING + 8
        self.tick_room = max(_widest(scale.ticks(150, 0)[1]) for scale in self.scales[:2]) + 12
        margin = 0.75 * self.tick_room + 20
        left, right = max(left, margin), margin + 8
        self.radius = min(140, (width - left - right) / (2 * math.sqrt(2)))
        self.centre_x = (width + left - right) / 2
        self.reach = self.radius * (_TALLNESS + math.sqrt(2) * _TILT)
        longest = max(text_width(scale.label, LABEL_SIZE) for scale in self.scales[:2])
        below = 30 + 0.25 * self.tick_room + (34 if longest > 110 else 0)
        self.height = self.legend.height + 2 * self.reach + below
        self.centre_y = 0.0

    def paint(self, canvas: Canvas, top: float) -> None:
        self.legend.paint(canvas, 16, top)
        self.centre_y = top - self.legend.height - self.reach - 2
        box = Box(0, top - self.height, self.width, top)
        self._paint_axes(canvas)
        self._paint_points(canvas, box, self.sides[1], _BELOW)
        self._paint_surface(canvas)
        self._paint_points(canvas, box, self.sides[0], _ABOVE)
        for mark, group in zip(self.key[3:], (self.excluded, self.marked), strict=True):
            draw_placed(canvas, mark, *self._project(*group))

    def _in_cube(self, points: Points) -> list[Floats]:
        return [scale.place(each, -1, 1) for scale, each in zip(self.scales, points, strict=True)]

    def _project(self, *point: Floats | float) -> tuple[Floats, Floats]:
        x, y, z = np.broadcast_arrays(*point)
        cosine, sine = math.cos(math.radians(self.azimuth)), math.sin(math.radians(self.azimuth))
        across, away = x * cosine + y * sine, y * cosine - x * sine
        up = z * _TALLNESS + away * _TILT
        return self.centre_x + self.radius * across, self.centre_y + self.radius * up

    def _paint_points(self, canvas: Canvas, box: Box, chosen: np.ndarray, pen: Pen) -> None:
        x, y, z = (column[chosen] for column in self.points)
        if len(chosen) <= _MOST_STEMS:
            stems = self._project(x[:, None], y[:, None], np.column_stack([z, self.feet[chosen]]))
            canvas.strokes(*stems, Pen(pen.colour, 1.1))
        draw_mark(canvas, Mark("points", *self._project(x, y, z), pen), box, lambda *xy: xy)

    def _paint_surface(self, canvas: Canvas) -> None:
        x, y = self._project(*self.mesh)
        x, y = (
            np.stack([a[:-1, :-1], a[:-1, 1:], a[1:, 1:], a[1:, :-1]], axis=-1).reshape(-1, 4)
            for a in (x, y)
        )
        # Tiles that wind opposite ways would cancel where the surface folds over itself.
        winding = (x * np.roll(y, 1, axis=1) - y * np.roll(x, 1, axis=1)).sum(axis=1)
        for facing in (winding > 0, winding < 0):
            canvas.fill(x[facing], y[facing], _SHEET.colour)
        threads = (np.concatenate([each[::2], each.T[::2]]) for each in self.mesh)
        canvas.strokes(*self._project(*threads), Pen(BLUE, 0.6))

    def _paint_axes(self, canvas: Canvas) -> None:
        # The corner nearest the viewer. An edge seen end-on is labelled on the right.
        angle = math.radians(self.azimuth + 1e-6)
        near = math.copysign(1, math.sin(angle)), -math.copysign(1, math.cos(angle))
        wall_x, wall_y = np.array([1, -1, -1]) * near[0], np.array([-1, -1, 1]) * near[1]
        levels = self.scales[2].place(self.z_ticks[0], -1, 1)
        canvas.strokes(*self._project(wall_x, wall_y, levels[:, None]), Pen(GRID, 0.9))
        for index in (0, 1):
            self._paint_floor_axis(canvas, index, near[index], near[1 - index])
        canvas.strokes(*self._project(wall_x, wall_y, np.array([[-1], [1]])), Pen(FRAME, 0.8))
        corners = self._project(wall_x[:, None], wall_y[:, None], np.array([-1, 1]))
        canvas.strokes(*corners, Pen(FRAME, 0.8))

        left = np.argmin(corners[0][:, 0])
        x, y = self._project(wall_x[left], wall_y[left], levels)
        for level, at_x, at_y, text in zip(levels, x, y, self.z_ticks[1], strict=True):
            if level > -0.93:
                canvas.text(at_x - 6, at_y, [text], TICK_SIZE, "right", MUTED)
        offset = self.z_room + len(self.z_label) * LABEL_SIZE * LINE_SPACING / 2
        middle = corners[0][left, 0] - offset, corners[1][left].mean()
        canvas.text(*middle, self.z_label, LABEL_SIZE, angle=90)

    def _paint_floor_axis(self, canvas: Canvas, index: int, corner: float, side: float) -> None:
        def project(along: Floats, across: Floats | float, z: Floats | float) -> Floats:
            return np.array(self._project(*((across, along) if index else (along, across)), z))

        ends = project(np.array([-1.0, 1.0]), side, -1)
        canvas.line(ends[0], ends[1], Pen(MUTED, 0.9))
        run, rise = ends[:, 1] - ends[:, 0]
        values, labels = self.scales[index].ticks(abs(run), abs(rise))
        places = self.scales[index].place(values, -1, 1)
        lines = project(places[:, None], np.array([side, -side, -side]), np.array([-1, -1, 1]))
        canvas.strokes(lines[0], lines[1], Pen(GRID, 0.9))

        length = math.hypot(run, rise)
        outward = np.array([rise, -run]) / length
        outward *= math.copysign(1, outward @ (ends.mean(axis=1) - project(np.array(0.0), 0, -1)))
        align: Alignment = "left" if outward[0] > 0 else "right"
        if abs(outward[0]) < 0.15:
            align = "center"
        for place, (x, y), text in zip(places, project(places, side, -1).T, labels, strict=True):
            # Where the two axes meet, the longer one leaves room for the other's label.
            if place * corner < 0.88 or abs(run) < 1.42 * self.radius:
                canvas.strokes([x, x + 4 * outward[0]], [y, y + 4 * outward[1]], Pen(MUTED, 0.9))
                canvas.text(
                    x + 8 * outward[0], y + 12 * outward[1], [text], TICK_SIZE, align, MUTED
                )
        label = wrapped(self.scales[index].label, LABEL_SIZE, max(length, 110), 2)
        clearance = abs(outward[0]) * _widest(labels) + 20 + len(label) * LABEL_SIZE * 0.65
        x, y = ends.mean(axis=1) + outward * clearance
        tilt = (math.degrees(math.atan2(rise, run)) + 90) % 180 - 90
        canvas.text(x, y, label, LABEL_SIZE, angle=tilt)


def _mesh_values(scale: Scale) -> Floats:
    margin = 0.028 * (scale.high - scale.low)
    places = np.linspace(scale.low + margin, scale.high - margin, _MESH)
    return np.asarray(10**places) if scale.axis.is_log else places


def _widest(labels: list[str]) -> float:
    return max((text_width(label, TICK_SIZE) for label in labels), default=0)
