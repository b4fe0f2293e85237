"""Points and a surface in three dimensions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask, Points
from .canvas import INK, Box, Canvas, Pen
from .cube import Cube
from .density import MOST_DOTS_ON_PAGE, draw_mark
from .legend import Legend
from .marks import Mark, Marker, key_entry, markers
from .scales import Axis, Scale
from .sizes import Size
from .styles import BLUE, GREEN, VERMILION

_MESH = 13
_PADDING = 0.03
_MOST_STEMS = 400
_ABOVE, _BELOW, _SHEET = Pen(INK), Pen(VERMILION), Pen(BLUE + "38")
_HOLLOW, _DIAMOND = Marker(radius=3, is_hollow=True), Marker("D", 3.4)


@dataclass(frozen=True)
class SurfaceChart:
    axes: tuple[Axis, Axis, Axis]
    points: Points
    """These are the two predictors and the response."""
    fitted: Floats
    surface: Callable[[Points], Floats]
    excluded: Points = ()
    marked: Points = ()
    room: Points = ()
    """These points are not drawn, and only widen the axes."""
    marked_label: str = "Prediction"
    surface_label: str = "Fitted surface"
    azimuth: float = 35

    def laid_out(self, size: Size) -> "LaidOutSurfaceChart":
        return LaidOutSurfaceChart(self, size)


def best_azimuth(points: Points, surface: Callable[[Points], Floats]) -> float:
    """Return the angle of the lowest corner, from which the surface faces the viewer."""
    (left, right), (front, back) = ((each.min(), each.max()) for each in points[:2])
    heights = surface([np.array([right, right, left, left]), np.array([front, back, back, front])])
    return 35 + 90 * int(np.argmin(np.nan_to_num(heights, nan=np.inf)))


class LaidOutSurfaceChart:
    def __init__(self, solid: SurfaceChart, size: Size) -> None:
        self.size = size
        sets = solid.points, solid.excluded, solid.marked, solid.room
        groups = [group or [np.empty(0)] * 3 for group in sets]
        columns = [list(each) for each in zip(*groups, strict=True)]
        self.scales = [Scale.spanning(solid.axes[i], columns[i], _PADDING) for i in (0, 1)]
        ground = np.meshgrid(*map(_mesh_values, self.scales))
        heights = solid.surface([side.ravel() for side in ground])
        del columns[2][1]  # An excluded wild point must not flatten the surface.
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
        self.cube = Cube(self.scales, size, solid.azimuth)
        self.height = self.legend.height + self.cube.height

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

    def paint(self, canvas: Canvas, top: float) -> None:
        self.legend.paint(canvas, 16, top)
        self.cube.hang_from(top - self.legend.height)
        box = Box(0, top - self.height, self.size.width, top)
        self.cube.paint(canvas)
        self._paint_points(canvas, box, self.sides[1], _BELOW, self.below)
        self._paint_surface(canvas)
        self._paint_points(canvas, box, self.sides[0], _ABOVE, self.above)
        for group, marker, colour in (
            (self.excluded, _HOLLOW, INK),
            (self.marked, _DIAMOND, GREEN),
        ):
            if (inside := np.flatnonzero(_is_inside(group))).size:
                shown = inside[:: 1 + inside.size // MOST_DOTS_ON_PAGE]
                x, y = self.cube.project(*(each[shown] for each in group))
                markers(canvas, x, y, marker, colour)

    def _in_cube(self, points: Points) -> list[Floats]:
        return [scale.place(each, -1, 1) for scale, each in zip(self.scales, points, strict=True)]

    def _paint_points(
        self, canvas: Canvas, box: Box, chosen: Mask, pen: Pen, marker: Marker
    ) -> None:
        x, y, z = (column[chosen] for column in self.points)
        if x.size and len(chosen) <= _MOST_STEMS:
            stems = self.cube.project(
                x[:, None], y[:, None], np.column_stack([z, self.feet[chosen]])
            )
            canvas.strokes(*stems, Pen(pen.colour, 1.1))
        x, y = self.cube.project(x, y, z)
        across, up = Scale(Axis(""), box.left, box.right), Scale(Axis(""), box.bottom, box.top)
        draw_mark(canvas, Mark("points", x, y, pen, marker=marker), box, across, up)

    def _paint_surface(self, canvas: Canvas) -> None:
        x, y = self.cube.project(*self.mesh)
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
        canvas.strokes(*self.cube.project(*threads), Pen(BLUE, 0.6))


def _mesh_values(scale: Scale) -> Floats:
    margin = _PADDING / (1 + 2 * _PADDING)
    return scale.values_at(np.linspace(margin, 1 - margin, _MESH))


def _is_inside(points: Points) -> Mask:
    x, y, z = (np.abs(each) <= 1 + 1e-9 for each in points)
    return np.asarray(x & y & z)
