"""Observations and curves against one predictor: on one plot, in small panels or in a crowd."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ...analysis.run import Result
from ...analysis.single import SingleFit
from ...arrays import Floats
from ..choices import axes_of, drawn, with_x_limits
from ..drawing.chart import Chart, Panel
from ..drawing.marks import Mark, joined
from ..drawing.panels import y_scale_of
from ..drawing.scales import Scale
from ..drawing.small_panels import SmallPanels
from ..drawing.styles import BLUE, tint
from ..picture import Part, Picture
from .captions import described, r_squared_of
from .curves import Extent, rough_line
from .layers import UNNAMED, stacked
from .observations import Scene, pooled_marks, residual_chart, residual_panel
from .series import Series, series_of

_MOST_CURVES = 400


def overlaid(result: Result, every: Sequence[Series], shown: frozenset[str]) -> Picture:
    """Return every series on one plot, with the things that are named in `shown`."""
    scene = _scene(result, every, shown)
    marks = stacked(result, every, scene)
    if {mark.label for mark in marks} == {"", UNNAMED}:
        marks = _without_unnamed(marks)
    return _with_residuals(result, marks, every, scene)


def methods_picture(result: SingleFit) -> Picture:
    """Return the curve that each of the model's methods finds, on one plot."""
    shown = frozenset({"methods"}) | (drawn(result.data.request) & {"excluded"})
    return overlaid(result, series_of(result), shown)


def in_panels(result: Result, every: Sequence[Series]) -> Picture:
    """Return a small panel for each series, all on the same scales."""
    scene = replace(_scene(result, every, drawn(result.data.request)), is_small=True)
    panels = []
    for series in every:
        heading = [series.name if series.result else f"{series.name} (not fitted)"]
        if "equation" in scene.drawn and series.result and not series.level:
            heading.append(r_squared_of(series.result.fit))
        panels.append((heading, _without_unnamed(stacked(result, [series], scene))))
    parts: list[Part] = [SmallPanels(scene.x_axis, scene.y_axis, panels)]
    if "residuals" in scene.drawn:
        parts.append(residual_chart(_residual_places(every), scene))
    description = (
        f"{len(every)} small plots of {scene.y_axis.label} against {scene.x_axis.label}, from "
        f"{every[0].name} to {every[-1].name}, each with its points and its curve."
    )
    return Picture(parts, description, result.data.request.title)


def crowded(result: Result, every: Sequence[Series]) -> Picture:
    """Return every group's points on one plot, under their curves as thin lines."""
    scene = _scene(result, every, drawn(result.data.request))
    marks = pooled_marks(every, scene)
    fitted = [(series, series.result.fit) for series in every if series.result]
    chosen = fitted[:: math.ceil(len(fitted) / _MOST_CURVES)]
    pen = tint(BLUE, 0.6)._replace(width=0.35 if len(chosen) > 100 else 0.7)
    window, curves = y_scale_of(scene.y_axis, marks, 0), []
    for series, fit in chosen:
        extent = Extent(Scale.spanning(scene.x_axis, [series.x.values], 0), window)
        curves += rough_line(fit, series, extent, pen._replace(colour=BLUE))
    some = "" if len(chosen) == len(every) else f"{len(chosen):,} of "
    lines = joined([mark for mark in curves if mark.kind == "line"])
    marks += [mark for mark in curves if mark.kind == "area"]
    marks.append(lines._replace(pen=pen, label=f"Curves of {some}{len(every):,} groups"))
    return _with_residuals(result, marks, every, scene)


def _scene(result: Result, every: Sequence[Series], shown: frozenset[str]) -> Scene:
    first = every[0]
    axes = axes_of(*(series.data for series in every))
    x_axis = with_x_limits(axes[first.along], first.x, first.data)
    return Scene(x_axis, axes[-1], shown, [series.y.values for series in every])


def _with_residuals(
    result: Result, marks: list[Mark], every: Sequence[Series], scene: Scene
) -> Picture:
    if "residuals" in scene.drawn:
        panels = [Panel(scene.y_axis, marks), residual_panel(_residual_places(every), scene)]
    else:
        panels = [Panel(scene.y_axis, marks, 1.2)]
    chart = Chart(scene.x_axis, panels)
    return Picture([chart], described(chart, scene.count), result.data.request.title)


def _residual_places(every: Sequence[Series]) -> list[tuple[Series, Floats]]:
    """Return each fitted series with the x of its residuals. Where x is the response, it is
    fitted."""
    return [
        (
            series,
            series.x.values - series.residuals
            if series.data.calculator.x_is_response
            else series.x.values,
        )
        for series in every
        if series.result
    ]


def _without_unnamed(marks: list[Mark]) -> list[Mark]:
    return [mark._replace(label="") if mark.label == UNNAMED else mark for mark in marks]
