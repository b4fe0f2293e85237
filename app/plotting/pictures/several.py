"""A fit to several predictors: its surface, its contours, or observed against fitted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

import numpy as np
from contourpy import contour_generator

from ...analysis.single import SingleFit
from ...arrays import Floats, Integers
from ...fitting.fit import Fit
from ...fitting.parts import (
    StationaryPoint,
)
from ...messages import InputError
from ..choices import axes_of, drawn, with_x_limits
from ..drawing.canvas import INK, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.marks import Mark, Marker
from ..drawing.panels import x_scale_of
from ..drawing.scales import Axis, Scale
from ..drawing.solid import SurfaceChart, best_azimuth
from ..drawing.styles import BLUE, GREEN, PENS, STYLES, VERMILION, tint
from ..drawing.ticks import ticks_of
from ..picture import Part, Picture
from .answers import DIAMOND, prediction_marks
from .captions import described, equation_of
from .observations import (
    FEW_POINTS,
    Scene,
    excluded_marks,
    observation_marks,
    residual_chart,
    residual_panel,
)
from .series import Series, series_of, value_names

_GRID = np.linspace(0, 1, 48)
_NEAR = 0.6
"""A stationary point within this many widths of the data is brought into view."""


def azimuth_of(result: SingleFit) -> float | None:
    """Return the angle to view the fit from, or None if it cannot be drawn as a surface."""
    columns, fit = result.data.as_fitted.predictors, result.fit
    if "azimuth" not in result.model.takes or [column.levels for column in columns] != [(), ()]:
        return None
    chosen = result.data.request.azimuth
    return (
        best_azimuth(fit.sample.predictors, fit.surface.values) if chosen is None else chosen % 360
    )


def surface_picture(result: SingleFit, azimuth: float) -> Picture:
    """Return the points and the fitted surface in three dimensions."""
    data, fit, series = result.data, result.fit, Series(result.data, result)
    if data.request.points != "all":
        raise InputError("points", "A surface is drawn with every point. Choose Every point.")
    first, second, y_axis = axes_of(data)
    shown, predicted = drawn(data.request), result.fitted_predictions
    columns = [*series.plotted.predictors, series.y]
    solid = SurfaceChart(
        (with_x_limits(first, series.x, data), second, y_axis),
        [column.values for column in columns],
        fit.fitted,
        fit.surface.values,
        [column.excluded_values for column in columns] if "excluded" in shown else (),
        [*predicted.points, predicted.band.values] if predicted else (),
        surface_label=equation_of(result) if "equation" in shown else "Fitted surface",
        azimuth=azimuth,
    )
    parts: list[Part] = [solid]
    description = (
        f"Three-dimensional plot of {y_axis.label} against {first.label} and {second.label}: "
        f"{fit.sample.size:,} points and the fitted surface."
    )
    if "residuals" in shown:
        scene = Scene(_fitted_axis(y_axis), y_axis, shown, [series.y.values])
        parts.append(residual_chart([(series, fit.fitted)], scene))
        description += " The residuals are beneath."
    return Picture(parts, description, data.request.title)


def observed_against_fitted(result: SingleFit, models: Mapping[str, Fit]) -> Picture:
    """Return the plot that serves any number of predictors.

    For a ranking, `models` are the fits to draw by their titles, with that of `result` first.
    """
    data, fit, series = result.data, result.fit, Series(result.data, result)
    y_axis, shown = axes_of(data)[-1], drawn(data.request)
    x_axis = with_x_limits(_fitted_axis(y_axis), series.y, data)
    scene = Scene(
        x_axis, replace(y_axis, label=f"Observed {y_axis.label}"), shown, [series.y.values]
    )
    observations = observation_marks(series, fit.fitted, scene, next(iter(models), ""))
    for (title, other), style in zip([*models.items()][1:], STYLES[1:], strict=False):
        observations += observation_marks(replace(series, style=style), other.fitted, scene, title)
    ends = x_scale_of(x_axis, observations, 0).values_at(_GRID)
    label = equation_of(result) if "equation" in shown else "Perfect fit"
    line = Mark("line", ends, ends, PENS[0], label)
    marks = [*observations, line] if scene.count > FEW_POINTS else [line, *observations]
    if len(series.y.excluded_values):
        left_out = [column.excluded_values for column in series.plotted.predictors]
        marks += excluded_marks(series, fit.surface.values(left_out), scene)
    if predicted := result.fitted_predictions:
        marks += prediction_marks(predicted.band.values, predicted.band)
    panels = [Panel(scene.y_axis, marks)]
    if "residuals" in shown:
        panels.append(residual_panel([(series, fit.fitted)], scene))
    chart = Chart(x_axis, panels)
    return Picture([chart], described(chart, scene.count), data.request.title)


def has_contours(result: SingleFit) -> bool:
    """Return whether the fit is a curved surface. A flat plane's contours are not worth drawing."""
    design = result.data.design
    if len(design.predictors) < 2 or any(column.levels for column in design.columns):
        return False
    if result.fit.stationary_point:
        return True
    may_curve = result.data.formula is not None or len(design.terms) > 2
    return len(design.predictors) == 2 and may_curve and not series_of(result)


def contour_picture(result: SingleFit) -> Picture:
    """Return contours over the first two predictors. Others are held at the stationary point."""
    data, fit = result.data, result.fit
    first, second, *held_axes, y_axis = axes_of(data)
    columns, point = data.as_fitted.predictors, fit.stationary_point
    first = with_x_limits(first, columns[0], data)
    x, y = (column.values for column in columns[:2])
    marks = [Mark("points", x, y, Pen(INK), "Observations", marker=Marker(radius=2.2))]
    held = [float(column.values.mean()) for column in columns[2:]]
    if point and _is_near(point, fit.sample.predictors):
        at, held = np.array(point.as_fitted[:2])[:, None], [*point.as_fitted[2:-1]]
        star = Marker("*", 5)
        marks.append(
            Mark("points", at[0], at[1], Pen(VERMILION), point.kind.capitalize(), marker=star)
        )
    across = Scale.spanning(first, [mark.x for mark in marks], 0.05)
    up = Scale.spanning(second, [mark.y for mark in marks], 0.06)
    grid_x, grid_y = np.meshgrid(across.values_at(_GRID), up.values_at(_GRID))
    others = [np.full(grid_x.size, value) for value in held]
    heights = fit.surface.values([grid_x.ravel(), grid_y.ravel(), *others]).reshape(grid_x.shape)

    where = [
        f"{axis.label} = {value_names([value], column, 4)[0]}"
        for axis, value, column in zip(held_axes, held, columns[2:], strict=True)
    ]
    label = f"Fitted {y_axis.label}" + (f" at {', '.join(where)}" if where else "")
    marks[:0] = _contours(grid_x, grid_y, heights, fit.sample.response, label)
    if predicted := result.fitted_predictions:
        x, y, *_ = predicted.points
        marks.append(Mark("points", x, y, Pen(GREEN), "Prediction", marker=DIAMOND))
    first, second = (
        replace(axis, low=float(grid.min()), high=float(grid.max()))
        for axis, grid in ((first, grid_x), (second, grid_y))
    )
    chart = Chart(first, [Panel(second, marks, 1.3)])
    return Picture([chart], described(chart, fit.sample.size), data.request.title)


def _is_near(point: StationaryPoint, predictors: tuple[Floats, ...]) -> bool:
    return all(
        x.min() - _NEAR * np.ptp(x) <= at <= x.max() + _NEAR * np.ptp(x)
        for at, x in zip(point.as_fitted, predictors, strict=False)
    )


def _contours(x: Floats, y: Floats, z: Floats, observed: Floats, label: str) -> Iterator[Mark]:
    """Yield the contour lines and their labels, over shading that darkens with height."""
    reach = np.ptp(observed)
    scale = Scale.spanning(Axis(""), [z.clip(observed.min() - reach, observed.max() + reach)], 0)
    ticks = ticks_of(scale, 0, 1000, 1)
    generator = contour_generator(x, y, np.ma.masked_invalid(z), fill_type="OuterOffset")
    lines: list[Floats] = []
    places: list[Floats] = []
    words = []
    for level, text in zip(scale.values_at(np.array(ticks.shares)), ticks.labels, strict=True):
        polygons, offsets = cast(
            tuple[list[Floats], list[Integers]], generator.filled(level, np.inf)
        )
        rings = [
            ring
            for polygon, starts in zip(polygons, offsets, strict=True)
            for ring in np.split(polygon, starts[1:-1])
        ]
        yield Mark("area", *_joined(rings), tint(BLUE, 0.07), sets_limits=False)
        lines += (own := [np.asarray(line) for line in generator.lines(level)])
        if own and len(longest := max(own, key=len)) > 12:
            places.append(longest[len(longest) * (3 + len(places) % 3) // 8])
            words.append(text)
    yield Mark("line", *_joined(lines), Pen(BLUE, 0.8), label, sets_limits=False)
    across, up = np.reshape(places, (-1, 2)).T
    yield Mark("words", across, up, Pen(INK), sets_limits=False, words=words)


def _joined(paths: list[Floats]) -> tuple[Floats, Floats]:
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for path in paths for part in (path, gap))])[1:-1].T
    return x, y


def _fitted_axis(y_axis: Axis) -> Axis:
    return replace(y_axis, label=f"Fitted {y_axis.label}", low=None, high=None)
