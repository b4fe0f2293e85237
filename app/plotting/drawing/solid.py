"""Points and a surface in three dimensions."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask, Points
from .canvas import FRAME, GRID, INK, MUTED, Alignment, Box, Canvas, Pen
from .density import draw_mark
from .legend import Legend
from .lettering import LINE_SPACING, text_width, widest, wrapped
from .marks import Mark, Marker, key_entry, markers
from .scales import Axis, Scale
from .sizes import Size
from .styles import BLUE, GREEN, VERMILION
from .ticks import label_of, ticks_of

_TILT = 0.4
"""The sine of the angle from which the floor is seen."""
_TALLNESS = 0.8
_MESH = 13
_PADDING = 0.03
_MOST_STEMS = 400
_ABOVE, _BELOW, _SHEET = Pen(INK), Pen(VERMILION), Pen(BLUE + "38")
_HOLLOW, _DIAMOND = Marker(radius=3, is_hollow=True), Marker("D", 3.4)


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

    def laid_out(self, size: Size) -> "LaidOutSurfaceChart":
        return LaidOutSurfaceChart(self, size)


def best_azimuth(points: Points, surface: Callable[[Points], Floats]) -> float:
    """The view from the lowest corner, from which the surface faces the viewer."""
    (left, right), (front, back) = ((each.min(), each.max()) for each in points[:2])
    heights = surface([np.array([right, right, left, left]), np.array([front, back, back, front])])
    return 35 + 90 * int(np.argmin(np.nan_to_num(heights, nan=np.inf)))


class LaidOutSurfaceChart:
    """Works in a cube from −1 to 1, seen in parallel projection."""

    def __init__(self, solid: SurfaceChart, size: Size) -> None:
        self.azimuth, self.size = solid.azimuth, size
        sets = solid.points, solid.excluded, solid.marked, solid.room
        groups = [group or [np.empty(0)] * 3 for group in sets]
        columns = [list(each) for each in zip(*groups, strict=True)]
        self.scales = [Scale.spanning(solid.axes[i], columns[i], _PADDING) for i in (0, 1)]
        ground = np.meshgrid(*map(_mesh_values, self.scales))
        heights = solid.surface([side.ravel() for side in ground])
        known = np.concatenate(columns[2])
        low, high = np.nanmin(known), np.nanmax(known)
        reach = heights.clip(low - (high - low), high + (high - low))
        self.scales.append(Scale.spanning(solid.axes[2], [*columns[2], reach], _PADDING))

        self.points, self.excluded, self.marked = map(self._in_cube, groups[:3])
        self.feet = self.scales[2].place(solid.fitted, -1, 1).clip(-1, 1)
        self.mesh = self._in_cube([*ground, heights.reshape(_MESH, _MESH)])
        self.mesh[2][~(np.abs(self.mesh[2]) <= 1)] = np.nan

        is_above, is_inside = solid.points[2] >= solid.fitted, _is_inside(self.points)
        self.sides = is_above & is_inside, ~is_above & is_inside
        radius = 3.2 if len(is_above) <= 50 else 2.4 if len(is_above) <= 200 else 1.6
        self.above, self.below = Marker("o", radius), Marker("v" if radius > 2 else "o", radius)
        self.legend = Legend(self._key(solid), size.width - 32, size.lettering)
        self._measure()

    def _key(self, solid: SurfaceChart) -> list[Mark]:
        sets = [
            (self.sides[0].any(), _ABOVE, self.above, "Above the surface"),
            (self.sides[1].any(), _BELOW, self.below, "Below"),
            (self.excluded[0].size, _ABOVE, _HOLLOW, "Excluded"),
            (self.marked[0].size, Pen(GREEN), _DIAMOND, solid.marked_label),
        ]
        return [key_entry("area", _SHEET, solid.surface_label)] + [
            key_entry("points", pen, label, marker) for is_met, pen, marker, label in sets if is_met
        ]

    def _measure(self) -> None:
        width, lettering, label_size = (
            self.size.width,
            self.size.lettering,
            self.size.label_lettering,
        )
        self.z_ticks = ticks_of(self.scales[2], 0, 170, lettering)
        self.z_label = wrapped(label_of(self.scales[2]), label_size, 200, 2)
        self.z_room = widest(self.z_ticks.labels, lettering) + 14
        left = self.z_room + len(self.z_label) * label_size * LINE_SPACING + 8
        floor = [ticks_of(scale, 150, 0, lettering).labels for scale in self.scales[:2]]
        tick_room = max(widest(labels, lettering) for labels in floor) + 12
        margin = 0.75 * tick_room + 1.8 * lettering
        left, right = max(left, margin), margin + 8
        self.radius = max(20, min(140, (width - left - right) / (2 * math.sqrt(2))))
        self.centre_x, self.centre_y = (width + left - right) / 2, 0.0
        self.reach = self.radius * (_TALLNESS + math.sqrt(2) * _TILT)
        longest = max(text_width(label_of(scale), label_size) for scale in self.scales[:2])
        below = 0.25 * tick_room + lettering * (5.8 if longest > 110 else 2.8)
        self.height = self.legend.height + 2 * self.reach + below

    def paint(self, canvas: Canvas, top: float) -> None:
        self.legend.paint(canvas, 16, top)
        self.centre_y = top - self.legend.height - self.reach - 2
        box = Box(0, top - self.height, self.size.width, top)
        self._paint_axes(canvas)
        self._paint_points(canvas, box, self.sides[1], _BELOW, self.below)
        self._paint_surface(canvas)
        self._paint_points(canvas, box, self.sides[0], _ABOVE, self.above)
        for group, marker, colour in (
            (self.excluded, _HOLLOW, INK),
            (self.marked, _DIAMOND, GREEN),
        ):
            if (shown := np.flatnonzero(_is_inside(group))).size:
                x, y = self._project(*(each[shown[:: 1 + shown.size // 1000]] for each in group))
                markers(canvas, x, y, marker, colour)

    def _in_cube(self, points: Points) -> list[Floats]:
        return [scale.place(each, -1, 1) for scale, each in zip(self.scales, points, strict=True)]

    def _project(self, *point: Floats | float) -> tuple[Floats, Floats]:
        x, y, z = np.broadcast_arrays(*point)
        cosine, sine = math.cos(math.radians(self.azimuth)), math.sin(math.radians(self.azimuth))
        across, away = x * cosine + y * sine, y * cosine - x * sine
        up = z * _TALLNESS + away * _TILT
        return self.centre_x + self.radius * across, self.centre_y + self.radius * up

    def _paint_points(
        self, canvas: Canvas, box: Box, chosen: Mask, pen: Pen, marker: Marker
    ) -> None:
        x, y, z = (column[chosen] for column in self.points)
        if x.size and len(chosen) <= _MOST_STEMS:
            stems = self._project(x[:, None], y[:, None], np.column_stack([z, self.feet[chosen]]))
            canvas.strokes(*stems, Pen(pen.colour, 1.1))
        x, y = self._project(x, y, z)
        across, up = Scale(Axis(""), box.left, box.right), Scale(Axis(""), box.bottom, box.top)
        draw_mark(canvas, Mark("points", x, y, pen, marker=marker), box, across, up)

    def _paint_surface(self, canvas: Canvas) -> None:
        x, y = self._project(*self.mesh)
        x, y = (
            np.stack([a[:-1, :-1], a[:-1, 1:], a[1:, 1:], a[1:, :-1]], axis=-1).reshape(-1, 4)
            for a in (x, y)
        )
        # Tiles that wind opposite ways would cancel where the surface folds over itself.
        winding = (x * np.roll(y, 1, axis=1) - y * np.roll(x, 1, axis=1)).sum(axis=1)
        for facing in (winding > 0, winding < 0):
            if facing.any():
                canvas.fill(x[facing], y[facing], _SHEET.colour)
        threads = (np.concatenate([each[::2], each.T[::2]]) for each in self.mesh)
        canvas.strokes(*self._project(*threads), Pen(BLUE, 0.6))

    def _paint_axes(self, canvas: Canvas) -> None:
        # The corner nearest the viewer. An edge seen end-on is labelled on the right.
        angle = math.radians(self.azimuth + 1e-6)
        near = math.copysign(1, math.sin(angle)), -math.copysign(1, math.cos(angle))
        wall_x, wall_y = np.array([1, -1, -1]) * near[0], np.array([-1, -1, 1]) * near[1]
        levels = np.array(self.z_ticks.places(-1, 1))
        canvas.strokes(*self._project(wall_x, wall_y, levels[:, None]), Pen(GRID, 0.9))
        for index in (0, 1):
            self._paint_floor_axis(canvas, index, near[index], near[1 - index])
        canvas.strokes(*self._project(wall_x, wall_y, np.array([[-1], [1]])), Pen(FRAME, 0.8))
        corners = self._project(wall_x[:, None], wall_y[:, None], np.array([-1, 1]))
        canvas.strokes(*corners, Pen(FRAME, 0.8))

        left = np.argmin(corners[0][:, 0])
        x, y = self._project(wall_x[left], wall_y[left], levels)
        for level, at_x, at_y, text in zip(levels, x, y, self.z_ticks.labels, strict=True):
            if level > self.size.lettering / 160 - 1:
                canvas.text(at_x - 6, at_y, [text], self.size.lettering, "right", MUTED)
        offset = self.z_room + len(self.z_label) * self.size.label_lettering * LINE_SPACING / 2
        middle = corners[0][left, 0] - offset, corners[1][left].mean()
        canvas.text(*middle, self.z_label, self.size.label_lettering, angle=90)

    def _paint_floor_axis(self, canvas: Canvas, index: int, corner: float, side: float) -> None:
        def project(along: Floats, across: Floats | float, z: Floats | float) -> Floats:
            return np.array(self._project(*((across, along) if index else (along, across)), z))

        ends = project(np.array([-1.0, 1.0]), side, -1)
        canvas.strokes(ends[0], ends[1], Pen(MUTED, 0.9))
        run, rise = ends[:, 1] - ends[:, 0]
        lettering = self.size.lettering
        ticks = ticks_of(self.scales[index], abs(run), abs(rise), lettering)
        places, labels = np.array(ticks.places(-1, 1)), ticks.labels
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
            label_of(self.scales[index]), self.size.label_lettering, max(length, 110), 2
        )
        clearance = abs(outward[0]) * widest(labels, lettering) + lettering * (
            1.8 + 0.72 * len(label)
        )
        x, y = ends.mean(axis=1) + outward * clearance
        tilt = (math.degrees(math.atan2(rise, run)) + 90) % 180 - 90
        canvas.text(x, y, label, self.size.label_lettering, angle=tilt)


def _mesh_values(scale: Scale) -> Floats:
    margin = _PADDING / (1 + 2 * _PADDING)
    return scale.values_at(np.linspace(margin, 1 - margin, _MESH))


def _is_inside(points: Points) -> Mask:
    x, y, z = (np.abs(each) <= 1 + 1e-9 for each in points)
    return np.asarray(x & y & z)
