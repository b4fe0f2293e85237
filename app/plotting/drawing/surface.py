"""Points and a surface in three dimensions, inside a cube of three axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Mask, Points
from .canvas import Alignment, Box, Canvas
from .lettering import LINE_SPACING, widest, wrapped
from .marks import SIDES, Mark, legend_entry, thinned
from .painting import MOST_DOTS_ON_PAGE, draw_legend, draw_mark, draw_markers
from .scales import Axis, Scale
from .styles import BLUE, DIAMOND, FRAME, GREEN, GRID, INK, MUTED, RING, VERMILION, Marker, Pen
from .ticks import axis_label, ticks_of

_TILT = 0.4
"""The sine of the angle from which the floor is seen."""
_TALLNESS = 0.8
"""The cube's height as a share of its width."""
_MESH, _PADDING = 13, 0.03
"""A surface is evaluated on a square mesh of this many lines, inside this margin."""
_MOST_STEMS = 400
"""More stems from the points to the surface would hide it."""
_SHEET = Pen(BLUE + "38")
NO_POINTS = (np.empty(0),) * 3


class _Cube:
    """Three axes from −1 to 1 in parallel projection, in the box that they reserve."""

    def __init__(self, canvas: Canvas, scales: Sequence[Scale], azimuth: float) -> None:
        self._canvas, self._scales, self._azimuth = canvas, scales, azimuth
        size, lettering = canvas.size, canvas.size.lettering
        self._z_ticks = ticks_of(scales[2], 0, 170, lettering)
        self._z_label = wrapped(axis_label(scales[2]), size.label_lettering, 200, 2)
        z_room = widest(self._z_ticks.labels, lettering) + 14
        z_label_width = len(self._z_label) * size.label_lettering * LINE_SPACING
        self._z_label_offset = z_room + z_label_width / 2

        floor_ticks = [ticks_of(scale, 150, 0, lettering).labels for scale in scales[:2]]
        tick_room = max(widest(labels, lettering) for labels in floor_ticks) + 12
        margin = 0.75 * tick_room + 1.8 * lettering
        left, right = max(z_room + z_label_width + 8, margin), margin + 8
        self._radius = max(20, min(140, (size.width - left - right) / (2 * math.sqrt(2))))
        half_height = self._radius * (_TALLNESS + math.sqrt(2) * _TILT)
        label_wraps = widest([*map(axis_label, scales[:2])], size.label_lettering) > 110
        height = 2 * half_height + 0.25 * tick_room + lettering * (5.8 if label_wraps else 2.8)
        self.box = Box(0, canvas.reserve(height), size.width, height)
        self._centre = (size.width + left - right) / 2, self.box.top + half_height + 2

    def project(self, *point: Floats | float) -> tuple[Floats, Floats]:
        """Return the places on the canvas of points in the cube."""
        x, y, z = np.broadcast_arrays(*point)
        cosine, sine = math.cos(math.radians(self._azimuth)), math.sin(math.radians(self._azimuth))
        across, away = x * cosine + y * sine, y * cosine - x * sine
        up = z * _TALLNESS + away * _TILT
        return self._centre[0] + self._radius * across, self._centre[1] - self._radius * up

    def draw(self) -> None:
        """Draw the floor and the two far walls, with their ticks and labels."""
        canvas, size = self._canvas, self._canvas.size
        # This is the corner nearest the viewer. An edge seen end-on is labelled on the right.
        angle = math.radians(self._azimuth + 1e-6)
        near = math.copysign(1, math.sin(angle)), -math.copysign(1, math.cos(angle))
        wall_x, wall_y = np.array([1, -1, -1]) * near[0], np.array([-1, -1, 1]) * near[1]
        levels = np.array(self._z_ticks.places(-1, 1))
        canvas.stroke(*self.project(wall_x, wall_y, levels[:, None]), Pen(GRID, 0.9))
        for index in (0, 1):
            self._draw_floor_axis(index, near[index], near[1 - index])
        canvas.stroke(*self.project(wall_x, wall_y, SIDES[:, None]), Pen(FRAME, 0.8))
        edges_x, edges_y = self.project(wall_x[:, None], wall_y[:, None], SIDES)
        canvas.stroke(edges_x, edges_y, Pen(FRAME, 0.8))

        left = np.argmin(edges_x[:, 0])
        x, (_, heights) = edges_x[left, 0], self.project(wall_x[left], wall_y[left], levels)
        for level, y, text in zip(levels, heights, self._z_ticks.labels, strict=True):
            if level > size.lettering / 160 - 1:  # A lower label would touch those of the floor.
                canvas.text(x - 6, y, [text], size.lettering, "right", MUTED)
        middle = x - self._z_label_offset, edges_y[left].mean()
        canvas.text(*middle, self._z_label, size.label_lettering, angle=90)

    def _draw_floor_axis(self, index: int, near_end: float, side: float) -> None:
        def on_floor(along: Floats, across: Floats | float, z: Floats | float = -1) -> Floats:
            return np.array(self.project(*((across, along) if index else (along, across)), z))

        canvas, size, lettering = self._canvas, self._canvas.size, self._canvas.size.lettering
        ends = on_floor(SIDES, side)
        canvas.stroke(ends[0], ends[1], Pen(MUTED, 0.9))
        run, fall = ends[:, 1] - ends[:, 0]
        ticks = ticks_of(self._scales[index], abs(run), abs(fall), lettering)
        places, labels = np.array(ticks.places(-1, 1)), ticks.labels
        grid = on_floor(places[:, None], np.array([side, -side, -side]), np.array([-1, -1, 1]))
        canvas.stroke(grid[0], grid[1], Pen(GRID, 0.9))

        length, middle = math.hypot(run, fall), ends.mean(axis=1)
        outward = np.array([fall, -run]) / length
        outward *= math.copysign(1, outward @ (middle - on_floor(np.array(0.0), 0)))
        align: Alignment = "left" if outward[0] > 0 else "right"
        if abs(outward[0]) < 0.15:
            align = "center"
        for place, (x, y), text in zip(places, on_floor(places, side).T, labels, strict=True):
            # Where the two axes meet, the longer one leaves room for the other's label.
            if place * near_end < 1 - lettering / 92 or abs(run) < 1.42 * self._radius:
                canvas.stroke([x, x + 4 * outward[0]], [y, y + 4 * outward[1]], Pen(MUTED, 0.9))
                beside = x + 8 * outward[0], y + (lettering + 1) * outward[1]
                canvas.text(*beside, [text], lettering, align, MUTED)
        label = wrapped(axis_label(self._scales[index]), size.label_lettering, max(length, 110), 2)
        tick_room = abs(outward[0]) * widest(labels, lettering)
        x, y = middle + outward * (tick_room + lettering * (1.8 + 0.72 * len(label)))
        tilt = (math.degrees(math.atan2(-fall, run)) + 90) % 180 - 90
        canvas.text(x, y, label, size.label_lettering, angle=tilt)


@dataclass
class SurfaceChart:
    """A surface with the points above and below it. Only the azimuth may change, for a film."""

    axes: Sequence[Axis]
    surface: Callable[[Points], Floats]
    surface_label: str
    azimuth: float
    points: Points = NO_POINTS
    """These are the two predictors and the response."""
    fitted: Floats = field(default_factory=lambda: np.empty(0))
    excluded: Points = NO_POINTS
    marked: Points = NO_POINTS
    marked_label: str = "Prediction"
    room: Points = NO_POINTS
    """These points are not drawn, and only widen the axes."""

    def __post_init__(self) -> None:
        x, y, z = zip(self.points, self.marked, self.room, self.excluded, strict=True)
        floor = Scale.spanning(self.axes[0], x, _PADDING), Scale.spanning(self.axes[1], y, _PADDING)
        margin = _PADDING / (1 + 2 * _PADDING)
        shares = np.linspace(margin, 1 - margin, _MESH)
        ground = np.meshgrid(*(scale.values_at(shares) for scale in floor))
        heights = self.surface([side.ravel() for side in ground])
        # Neither an excluded wild point nor a pole of the surface may flatten the rest.
        known = np.concatenate(z[:-1])
        low, high = np.nanmin(known), np.nanmax(known)
        near = heights.clip(low - (high - low), high + (high - low))
        self._scales = *floor, Scale.spanning(self.axes[2], [known, near], _PADDING)

        self._mesh = self._in_cube([*ground, heights.reshape(_MESH, _MESH)])
        self._mesh[2][~(np.abs(self._mesh[2]) <= 1)] = np.nan
        self._points, self._excluded, self._marked = map(
            self._in_cube, (self.points, self.excluded, self.marked)
        )
        is_above, is_inside = self.points[2] >= self.fitted, _is_inside(self._points)
        self._is_above, self._is_below = is_above & is_inside, ~is_above & is_inside

    def draw(self, canvas: Canvas) -> None:
        radius = 3.2 if len(self.fitted) <= 50 else 2.4 if len(self.fitted) <= 200 else 1.6
        above = legend_entry("points", Pen(INK), "Above the surface", Marker("o", radius))
        below_marker = Marker("v" if radius > 2 else "o", radius)
        below = legend_entry("points", Pen(VERMILION), "Below", below_marker)
        excluded = legend_entry("points", Pen(INK), "Excluded", RING)
        marked = legend_entry("points", Pen(GREEN), self.marked_label, DIAMOND)
        entries = [
            (legend_entry("area", _SHEET, self.surface_label), True),
            (above, self._is_above.any()),
            (below, self._is_below.any()),
            (excluded, self.excluded[0].size),
            (marked, self.marked[0].size),
        ]
        legend = [entry for entry, is_used in entries if is_used]
        draw_legend(canvas, legend, 16, canvas.size.width - 32)
        cube = _Cube(canvas, self._scales, self.azimuth)
        cube.draw()
        self._draw_points(canvas, cube, self._is_below, below)
        self._draw_surface(canvas, cube)
        self._draw_points(canvas, cube, self._is_above, above)
        for points, entry in ((self._excluded, excluded), (self._marked, marked)):
            if (inside := np.flatnonzero(_is_inside(points))).size:
                shown = inside[thinned(inside.size, MOST_DOTS_ON_PAGE)]
                x, y = cube.project(*(each[shown] for each in points))
                draw_markers(canvas, x, y, entry.marker, entry.pen.colour)

    def _in_cube(self, points: Points) -> list[Floats]:
        return [scale.place(each, -1, 1) for scale, each in zip(self._scales, points, strict=True)]

    def _draw_points(self, canvas: Canvas, cube: _Cube, chosen: Mask, style: Mark) -> None:
        x, y, z = (column[chosen] for column in self._points)
        if x.size and len(chosen) <= _MOST_STEMS:
            feet = self._scales[2].place(self.fitted[chosen], -1, 1).clip(-1, 1)
            stems = cube.project(x[:, None], y[:, None], np.column_stack([z, feet]))
            canvas.stroke(*stems, Pen(style.pen.colour, 1.1))
        (x, y), box = cube.project(x, y, z), cube.box
        across, up = Scale(Axis(""), box.left, box.right), Scale(Axis(""), box.bottom, box.top)
        draw_mark(canvas, style._replace(x=x, y=y), box, across, up)

    def _draw_surface(self, canvas: Canvas, cube: _Cube) -> None:
        x, y = (
            np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1).reshape(-1, 4)
            for at in cube.project(*self._mesh)
        )
        # Tiles that wind opposite ways would cancel where the surface folds over itself.
        winding = (y * np.roll(x, 1, axis=1) - x * np.roll(y, 1, axis=1)).sum(axis=1)
        for facing in (winding > 0, winding < 0):
            if facing.any():
                canvas.fill(x[facing], y[facing], _SHEET.colour)
        threads = (np.concatenate([each[::2], each.T[::2]]) for each in self._mesh)
        canvas.stroke(*cube.project(*threads), Pen(BLUE, 0.6))


def _is_inside(points: Points) -> Mask:
    x, y, z = (np.abs(each) <= 1 + 1e-9 for each in points)
    return np.asarray(x & y & z)
