"""A fit to several predictors: its surface, its contours, or observed against fitted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

import numpy as np
from contourpy import contour_generator

from ...analysis.single import SingleFit
from ...arrays import Floats, Integers, Points
from ...fitting.fit import Fit
from ...fitting.parts import StationaryPoint
from ...messages import InputError
from ..choices import axes_of, options_of, with_x_limits
from ..drawing.canvas import Picture
from ..drawing.charts import Chart, Panel
from ..drawing.marks import Kind, Mark, with_gaps, x_scale_of, y_scale_of
from ..drawing.scales import Axis, Scale
from ..drawing.styles import BLUE, DIAMOND, GREEN, INK, PENS, STYLES, VERMILION, Marker, Pen, tint
from ..drawing.surface import NO_POINTS, SurfaceChart
from ..drawing.ticks import ticks_of
from .captions import described, equation_of
from .curves import prediction_marks
from .observations import (
    Layers,
    Scene,
    excluded_marks,
    observation_marks,
    residual_chart,
    with_lines,
)
from .series import Series, series_of, value_names

_GRID = np.linspace(0, 1, 48)
_NEAR = 0.6
"""A stationary point within this many widths of the data is brought into view."""
_SHORTEST_LABELLED = 12
"""A contour that crosses no more cells of the grid than this has no room for its label."""


def has_surface(result: SingleFit) -> bool:
    """Return whether the fit can be drawn in three dimensions."""
    levels = [column.levels for column in result.data.as_fitted.predictors]
    return "azimuth" in result.model.takes and levels == [(), ()]


def best_azimuth(fit: Fit) -> float:
    """Return the angle of the lowest corner, from which the surface faces the viewer."""
    (left, right), (front, back) = ((each.min(), each.max()) for each in fit.sample.predictors)
    corners = np.array([right, right, left, left]), np.array([front, back, back, front])
    return 35 + 90 * int(np.argmin(np.nan_to_num(fit.surface.values(corners), nan=np.inf)))


def surface(result: SingleFit, azimuth: float, layers: Layers) -> Picture:
    """Return the points and the fitted surface in three dimensions."""
    data, fit, series = result.data, result.fit, Series(result.data, result)
    if options_of(data).points != "all":
        raise InputError("points", "A surface is drawn with every point. Choose Every point.")
    first, second, y_axis = axes_of(data)
    columns, predicted = [*series.plotted.predictors, series.y], result.fitted_predictions
    chart = SurfaceChart(
        (with_x_limits(first, series.x, data), second, y_axis),
        fit.surface.values,
        equation_of(result) if "equation" in layers.asked else "Fitted surface",
        azimuth,
        points=[column.values for column in columns],
        fitted=fit.fitted,
        excluded=[each.excluded_values for each in columns]
        if "excluded" in layers.asked
        else NO_POINTS,
        marked=[*predicted.points, predicted.band.values] if predicted else NO_POINTS,
    )
    description = (
        f"Three-dimensional plot of {y_axis.label} against {first.label} and {second.label}: "
        f"{fit.sample.size:,} points and the fitted surface."
    )
    if "residuals" not in layers.asked:
        return Picture([chart], description)
    residuals = residual_chart(Scene([series], _fitted_axis(y_axis), y_axis, layers), x=fit.fitted)
    return Picture([chart, residuals], f"{description} The residuals are beneath.")


def observed_against_fitted(
    result: SingleFit, ranked: Mapping[str, Fit], layers: Layers
) -> Picture:
    """Return the plot that serves any number of predictors.

    In a ranking, `ranked` has the fits to draw by their titles, with that of `result` first.
    """
    data, fit, series = result.data, result.fit, Series(result.data, result)
    y_axis = axes_of(data)[-1]
    x_axis = with_x_limits(_fitted_axis(y_axis), series.y, data)
    scene = Scene([series], x_axis, replace(y_axis, label=f"Observed {y_axis.label}"), layers)
    points = observation_marks(series, fit.fitted, scene, next(iter(ranked), ""))
    for (title, other), style in zip([*ranked.items()][1:], STYLES[1:], strict=False):
        points += observation_marks(replace(series, style=style), other.fitted, scene, title)
    ends = x_scale_of(x_axis, points).values_at(_GRID)
    label = equation_of(result) if "equation" in layers.asked else "Perfect fit"
    marks = with_lines(points, [Mark("line", ends, ends, PENS[0], label)], scene.count)
    if len(series.y.excluded_values):
        left_out = [column.excluded_values for column in series.plotted.predictors]
        marks += excluded_marks(series, fit.surface.values(left_out), scene)
    if predicted := result.fitted_predictions:
        marks += prediction_marks(predicted.band.values, predicted.band)
    panel = Panel(scene.y_axis, marks)
    if "residuals" in layers.asked:
        return described(residual_chart(scene, panel, x=fit.fitted), scene.count)
    return described(Chart(x_axis, [panel]), scene.count)


def has_contours(result: SingleFit, point: StationaryPoint | None) -> bool:
    """Return whether the fit is a curved surface. A flat plane's contours are not worth drawing."""
    design = result.data.design
    if len(design.predictors) < 2 or any(column.levels for column in design.columns):
        return False
    may_curve = result.data.formula is not None or len(design.terms) > 2
    return bool(point) or (len(design.predictors) == 2 and may_curve and not series_of(result))


def contours(result: SingleFit, point: StationaryPoint | None) -> Picture:
    """Return contours over the first two predictors. Others are held at the point, if near."""
    data, fit, columns = result.data, result.fit, result.data.as_fitted.predictors
    first, second, *held_axes, y_axis = axes_of(data)
    x, y, *others = (column.values for column in columns)
    marks = [Mark("points", x, y, Pen(INK), "Observations", Marker(radius=2.2))]
    held = [float(values.mean()) for values in others]
    if point and _is_near(point, fit.sample.predictors):
        (x, y), held = np.array(point.as_fitted[:2])[:, None], [*point.as_fitted[2:-1]]
        marks.append(Mark("points", x, y, Pen(VERMILION), point.kind.capitalize(), Marker("*", 5)))
    first = with_x_limits(first, columns[0], data)
    across = x_scale_of(first, marks, 0.05).values_at(_GRID)
    up = y_scale_of(second, marks, 0.06).values_at(_GRID)
    grid = [each.ravel() for each in np.meshgrid(across, up)]
    heights = fit.surface.values([*grid, *(np.full_like(grid[0], value) for value in held)])

    where = ", ".join(
        f"{axis.label} = {value_names([value], column, 4)[0]}"
        for axis, value, column in zip(held_axes, held, columns[2:], strict=True)
    )
    label = f"Fitted {y_axis.label}" + (f" at {where}" if where else "")
    marks[:0] = _contour_marks(across, up, heights.reshape(len(up), -1), fit.sample.response, label)
    if predicted := result.fitted_predictions:
        x, y, *_ = predicted.points
        marks.append(Mark("points", x, y, Pen(GREEN), "Prediction", DIAMOND))
    first = replace(first, low=across[0], high=across[-1])
    second = replace(second, low=up[0], high=up[-1])
    return described(Chart(first, [Panel(second, marks, share=1.3)]), fit.sample.size)


def _is_near(point: StationaryPoint, predictors: Points) -> bool:
    return all(
        x.min() - _NEAR * np.ptp(x) <= at <= x.max() + _NEAR * np.ptp(x)
        for at, x in zip(point.as_fitted, predictors, strict=False)
    )


def _contour_marks(x: Floats, y: Floats, z: Floats, observed: Floats, label: str) -> Iterator[Mark]:
    """Yield the contour lines and their labels, over shading that darkens with height."""

    def mark(kind: Kind, paths: list[Floats], pen: Pen, label: str = "") -> Mark:
        across, up = (with_gaps(path[:, index] for path in paths) for index in (0, 1))
        return Mark(kind, across, up, pen, label, sets_limits=False)

    reach = np.ptp(observed)
    scale = Scale.spanning(Axis(""), [z.clip(observed.min() - reach, observed.max() + reach)], 0)
    ticks = ticks_of(scale, 0, 1000, 1)
    generator = contour_generator(x, y, np.ma.masked_invalid(z), fill_type="OuterOffset")
    lines: list[Floats] = []
    places: dict[str, Floats] = {}
    for level, text in zip(scale.values_at(np.array(ticks.shares)), ticks.labels, strict=True):
        filled = cast(tuple[list[Floats], list[Integers]], generator.filled(level, np.inf))
        polygons = (np.split(each, starts[1:-1]) for each, starts in zip(*filled, strict=True))
        yield mark("area", [ring for rings in polygons for ring in rings], tint(BLUE, 0.07))
        own = cast(list[Floats], generator.lines(level))
        lines += own
        if own and len(longest := max(own, key=len)) > _SHORTEST_LABELLED:
            # The labels are staggered about the lines' middles, so that neighbours do not touch.
            places[text] = longest[len(longest) * (3 + len(places) % 3) // 8]
    yield mark("line", lines, Pen(BLUE, 0.8), label)
    across, up = np.reshape([*places.values()], (-1, 2)).T
    yield Mark("words", across, up, sets_limits=False, words=[*places])


def _fitted_axis(y_axis: Axis) -> Axis:
    return replace(y_axis, label=f"Fitted {y_axis.label}", low=None, high=None)
