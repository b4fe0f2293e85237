"""Observations and curves against one predictor: on one plot, in small panels or in a crowd."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from ...analysis.single import SingleFit
from ...fitting.fit import Fit
from ...formula.evaluation import evaluate
from ...inference.prediction import band
from ...reporting.names import confidence_level, method_label
from ..choices import axes_of, with_x_limits
from ..drawing.canvas import Part, Picture
from ..drawing.charts import Chart, Panel, SmallPanels
from ..drawing.marks import Mark, joined, legend_entry, level_line, room_for, x_scale_of, y_scale_of
from ..drawing.scales import Scale
from ..drawing.styles import BLUE, GUIDE, MUTED, PENS, PLAIN, Marker, Pen, tint
from .captions import described, equation_of, r_squared_of
from .curves import DrawnCurve, Extent, answer_marks, band_pen, prediction_pen, rough_line
from .observations import (
    Layers,
    Scene,
    excluded_marks,
    observation_marks,
    pooled_marks,
    residual_chart,
    with_lines,
)
from .series import Series

_UNNAMED = "Fit"
_MOST_CURVES = 400
"""More would merge into a block, so an even selection is drawn."""


def overlaid(every: Sequence[Series], layers: Layers) -> Picture:
    """Return every series on one plot."""
    scene = _scene(every, layers)
    marks = _stacked(every, scene)
    if {mark.label for mark in marks} == {"", _UNNAMED}:  # A lone curve needs no legend.
        marks = _without_unnamed(marks)
    return _on_one_plot(marks, scene)


def in_panels(every: Sequence[Series], layers: Layers) -> Picture:
    """Return a small panel for each series, all on the same scales."""
    scene, panels = _scene(every, layers, is_small=True), []
    for series in every:
        heading = [series.name if series.result else f"{series.name} (not fitted)"]
        if "equation" in layers.asked and series.result and not series.level:
            heading.append(r_squared_of(series.result.fit))
        panels.append((heading, _without_unnamed(_stacked([series], scene))))
    parts: list[Part] = [SmallPanels(scene.x_axis, scene.y_axis, panels)]
    if "residuals" in layers.asked:
        parts.append(residual_chart(scene))
    description = (
        f"{len(every)} small plots of {scene.y_axis.label} against {scene.x_axis.label}, from "
        f"{every[0].name} to {every[-1].name}, each with its points and its curve."
    )
    return Picture(parts, description)


def crowded(every: Sequence[Series], layers: Layers) -> Picture:
    """Return every group's points on one plot, under their curves as thin lines."""
    scene = _scene(every, layers)
    marks = pooled_marks(scene)
    fitted = [(series, series.result.fit) for series in every if series.result]
    chosen = fitted[:: math.ceil(len(fitted) / _MOST_CURVES)]
    window, curves = y_scale_of(scene.y_axis, marks), []
    for series, fit in chosen:
        extent = Extent(Scale.spanning(scene.x_axis, [series.x.values], 0), window)
        curves += rough_line(fit, series, scene, extent)
    some = "" if len(chosen) == len(every) else f"{len(chosen):,} of "
    pen = tint(BLUE, 0.6, width=0.35 if len(chosen) > 100 else 0.7)
    lines = joined([mark for mark in curves if mark.kind == "line"])
    marks += [mark for mark in curves if mark.kind == "area"]
    marks.append(lines._replace(pen=pen, label=f"Curves of {some}{len(every):,} groups"))
    return _on_one_plot(marks, scene)


def _scene(every: Sequence[Series], layers: Layers, *, is_small: bool = False) -> Scene:
    first, axes = every[0], axes_of(*(series.data for series in every))
    x_axis = with_x_limits(axes[first.along], first.x, first.data)
    return Scene(every, x_axis, axes[-1], layers, is_small)


def _on_one_plot(marks: list[Mark], scene: Scene) -> Picture:
    if "residuals" in scene.layers.asked:
        return described(residual_chart(scene, Panel(scene.y_axis, marks)), scene.count)
    return described(Chart(scene.x_axis, [Panel(scene.y_axis, marks, share=1.2)]), scene.count)


def _without_unnamed(marks: list[Mark]) -> list[Mark]:
    return [mark._replace(label="") if mark.label == _UNNAMED else mark for mark in marks]


def _stacked(every: Sequence[Series], scene: Scene) -> list[Mark]:
    """Return the marks of several series in the order of drawing, after the legend's entries."""
    bands, curves, answers, observations = [], [], [], []
    for series in every:
        label = _label(series, scene)
        own_label = label if series.name and not scene.is_small else ""
        used = observation_marks(series, series.x.values, scene, own_label)
        observations += used + excluded_marks(series, series.x.excluded_values, scene)
        read_off = _answers(series, scene, used)
        answers += read_off
        if series.result and series.x.levels:
            curves += _level_means(series.result.fit, series, label)
        elif series.result:
            extent = _extent(series.result, series, scene, used + read_off)
            own_bands, own_curves = _bands_and_curves(series.result, series, scene, extent, label)
            bands += own_bands
            curves += own_curves
    legend = [*_legend(every[0], scene, curves, bands)]
    fitted = [*bands, *curves, *_guides(every, scene, observations), *answers]
    return legend + with_lines(observations, fitted, 0 if scene.is_small else scene.count)


def _label(series: Series, scene: Scene) -> str:
    if (result := series.result) is None:
        return f"{series.name} (not fitted)"
    name = "" if scene.is_small else series.name
    if series.ranked and not series.name:
        name = next(iter(series.ranked))
    elif not name and "methods" in scene.layers.asked and result.fit.alternatives:
        name = method_label(result.fit.method)
    if "equation" in scene.layers.asked and not (series.level or scene.is_small):
        return equation_of(result, name)
    return name or _UNNAMED


def _answers(series: Series, scene: Scene, observations: list[Mark]) -> list[Mark]:
    """Return the answers, with room for many unknowns but not for one that is far out."""
    marks = answer_marks(series, of_mean=scene.layers.compares_methods)
    for many in [mark for mark in marks if mark.kind == "points" and not mark.sets_limits]:
        is_near = np.abs(x_scale_of(scene.x_axis, observations).place(many.x) - 0.5) < 0.8
        marks.append(room_for(many.x[is_near], many.y[is_near]))
    return marks


def _extent(result: SingleFit, series: Series, scene: Scene, marks: list[Mark]) -> Extent:
    """Return the range of the marks. It starts at a zero nearby, if that shows the curve's form."""
    span, window = x_scale_of(scene.x_axis, marks), y_scale_of(scene.y_axis, marks)
    is_near_zero = not scene.x_axis.is_log and 0 < span.low < span.high / 3
    may_start_at_zero = is_near_zero and scene.x_axis.low is None and not series.ranked
    if may_start_at_zero and (result.model.asymptote or _passes_through_origin(result.fit, series)):
        span = span._replace(low=0)
    return Extent(span, window)


def _passes_through_origin(fit: Fit, series: Series) -> bool:
    """Return whether the model makes y zero where x is, and not an estimate that is 0 by chance."""
    is_by_chance = any(each.value == 0 and not each.fixed for each in fit.parameters)
    return not is_by_chance and evaluate(fit.equations[0], series.points_at(np.zeros(1)))[0] == 0


def _bands_and_curves(
    result: SingleFit, series: Series, scene: Scene, extent: Extent, label: str
) -> tuple[list[Mark], list[Mark]]:
    pen, curve = series.style.pen, DrawnCurve(result.fit, series, scene, extent)
    # A flat group's shape is arbitrary, and its band would flood the others' curves.
    is_flat_group = series.name and not series.level and result.claims.fails("effect")
    bands = [] if is_flat_group else curve.bands(pen.colour, scene.layers.asked)
    curves = curve.line(pen._replace(width=1.2) if scene.is_small else pen, label)
    for own, (name, other) in zip(PENS[1:], _rivals(result, series, scene), strict=False):
        if series.name and not scene.is_small:  # The colour already tells the series.
            own = Pen(pen.colour, 0.7, own.dashes)
        curves += DrawnCurve(other, series, scene, extent).line(own, name)
    if not series.name and (parts := result.model.components(result.fit)):
        *peaks, (baseline_name, baseline) = parts.items()
        for (name, peak), own in zip(peaks, cycle(PENS[1:])):
            name = name if len(peaks) < len(PENS) else ""
            curves.append(curve.component(peak, Pen(own.colour), name))
        curves.append(curve.component(baseline, GUIDE, baseline_name))
    return bands, curves


def _rivals(result: SingleFit, series: Series, scene: Scene) -> Iterator[tuple[str, Fit]]:
    """Yield the label and the fit of each further curve: other models, or other methods."""
    has_equation = "equation" in scene.layers.asked and not series.name
    for title, rival in [*series.ranked.items()][1:]:
        yield equation_of(rival, title) if has_equation else title, rival.fit
    if "methods" in scene.layers.asked and not series.ranked:
        for method, fit in result.fit.alternatives.items():
            yield method_label(method), fit


def _level_means(fit: Fit, series: Series, label: str) -> list[Mark]:
    """Return the fitted mean of each level of a category, to stand beside its observations."""
    codes = np.unique(series.x.values)
    limits, pen, x = band(fit, [codes]), Pen(BLUE, 1.4), codes + 0.18
    if label == _UNNAMED:
        label = f"Fit, with its {confidence_level(series.data)} interval"
    return [
        Mark("bars", x[:, None], np.column_stack([limits.mean_low, limits.mean_high]), pen, label),
        Mark("points", x, limits.values, pen, label, Marker("s", 2.6)),
    ]


def _legend(first: Series, scene: Scene, curves: list[Mark], bands: list[Mark]) -> Iterator[Mark]:
    """Yield the entries that lead the legend, whatever the order of drawing."""
    if first.ranked and first.name and not scene.is_small:
        yield legend_entry("line", Pen(MUTED, 1.8), next(iter(first.ranked)))
    for mark in curves:
        if mark.kind == "line":
            yield legend_entry("line", mark.pen, mark.label)
    colour, level = BLUE if first.style is PLAIN else MUTED, confidence_level(first.data)
    if any(mark.kind == "area" for mark in bands):
        yield legend_entry("area", band_pen(colour), f"{level} confidence band")
    if any(mark.kind == "line" for mark in bands):
        yield legend_entry("line", prediction_pen(colour), f"{level} prediction band")


def _guides(every: Sequence[Series], scene: Scene, observations: list[Mark]) -> Iterator[Mark]:
    """Yield the identity line, the one equation of several levels, and an asymptote nearby."""
    first, result = every[0], next((series.result for series in every if series.result), None)
    if result is None or first.ranked:
        return
    if scene.layers.compares_methods:
        ends = x_scale_of(scene.x_axis, observations, 0.1).values_at(np.linspace(0, 1, 33))
        yield Mark("line", ends, ends, GUIDE, "Identity", sets_limits=False)
    if first.level and first.level.position == 0 and "equation" in scene.layers.asked:
        yield legend_entry("room", GUIDE, equation_of(result))
    if not first.name and (level := result.fit.values.get(result.model.asymptote)) is not None:
        height = np.array([level])
        if -0.5 < y_scale_of(scene.y_axis, observations).place(height)[0] < 2.2:
            yield from (level_line(level, GUIDE, "Asymptote"), room_for(y=height))
