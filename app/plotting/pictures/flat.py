"""Readings and their curves against one predictor: on one plot, in small panels or in a crowd."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...analysis.ranking import Ranking
from ...analysis.run import Result
from ...analysis.single import SingleFit
from ...arrays import Floats
from ...fitting.fit import Fit
from ...inference.prediction import band
from ...models.declaration import Model
from ...reporting.names import confidence_level, method_label
from ...solvers.lines.fits import ComparisonLine
from ..choices import axes_of, drawn, with_x_limits
from ..drawing.canvas import MUTED, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.marks import Mark, Marker, key_entry
from ..drawing.panels import x_scale_of, y_scale_of
from ..drawing.scales import Scale
from ..drawing.small_panels import SmallPanels
from ..drawing.styles import BLUE, GUIDE, PENS, PLAIN, tint
from ..picture import Part, Picture
from ..sampling import CLOSE, ROUGH
from .answers import answer_marks
from .captions import described, equation_of, r_squared_of
from .curves import DrawnCurve, Extent, band_pen, prediction_pen
from .readings import FEW_POINTS, Scene, excluded_marks, level_line, reading_marks, residual_panel
from .series import Series

_MOST_CURVES = 400


def overlaid(result: Result, every: Sequence[Series], shown: frozenset[str]) -> Picture:
    scene = _scene(result, every, shown)
    layers = [_layers(result, series, scene) for series in every]
    bands, curves, readings, answers = (
        [mark for marks in layer for mark in marks] for layer in zip(*layers, strict=True)
    )
    if not isinstance(result, Ranking):
        curves += _guides(every, scene, readings)
    # Few points matter more than the lines do.
    if scene.count > FEW_POINTS:
        marks = [*readings, *bands, *curves, *answers]
    else:
        marks = [*bands, *curves, *answers, *readings]
    key = [*_series_key(curves), *_band_key(result, every, bands)]
    if {mark.label for mark in (*key, *marks)} == {"", "Fit"}:
        key, marks = [], [mark._replace(label="") for mark in marks]
    panels = [Panel(scene.y_axis, [*key, *marks], 1 if "residuals" in shown else 1.2)]
    chart = Chart(scene.x_axis, [*panels, *_residuals(every, scene)])
    return Picture([chart], described(chart, scene.count), result.data.request.title)


def in_panels(result: Result, every: Sequence[Series]) -> Picture:
    scene = replace(_scene(result, every, drawn(result.data.request)), is_small=True)
    panels, all_bands = [], []
    for series in every:
        bands, curves, readings, answers = _layers(result, replace(series, name=""), scene)
        lines = [mark._replace(label="") if mark.kind == "line" else mark for mark in curves]
        heading = [series.name]
        if "equation" in scene.drawn and not series.level:
            heading.append(r_squared_of(series.result.fit) if series.result else "not fitted")
        marks = [*bands, *lines, *_guides([series], scene, readings), *answers, *readings]
        panels.append((heading, marks))
        all_bands += bands
    panels[0][1][:0] = _band_key(result, every, all_bands)
    parts: list[Part] = [SmallPanels(scene.x_axis, scene.y_axis, panels)]
    if residuals := _residuals(every, scene):
        room = Mark("room", np.concatenate([series.x.values for series in every]), np.zeros(1))
        (panel,) = residuals
        parts.append(Chart(scene.x_axis, [replace(panel, marks=[room, *panel.marks])]))
    description = (
        f"{len(every)} small plots of {scene.y_axis.label} against {scene.x_axis.label}, from "
        f"{every[0].name} to {every[-1].name}, each with its points and its curve."
    )
    return Picture(parts, description, result.data.request.title)


def crowded(result: Result, every: Sequence[Series]) -> Picture:
    """Every point, under the curves as thin lines."""
    scene = _scene(result, every, drawn(result.data.request))
    whole = Series(result.data, None, style=PLAIN._replace(colour=MUTED))
    marks = reading_marks(whole, whole.x.values, scene)
    marks += excluded_marks(whole, whole.x.excluded_values, scene)
    window = y_scale_of(scene.y_axis, marks, 0)
    fitted = [series for series in every if series.result]
    chosen = fitted[:: math.ceil(len(fitted) / _MOST_CURVES)]
    pen = tint(BLUE, 0.6)._replace(width=0.35 if len(chosen) > 100 else 0.7)
    lines = []
    for series in chosen:
        assert series.result
        extent = Extent(Scale.spanning(scene.x_axis, [series.x.values], 0), window)
        drawn_curve = DrawnCurve(series.result.fit, series, extent, ROUGH).line(pen)
        lines += [mark for mark in drawn_curve if mark.kind == "line"]
        marks += [mark for mark in drawn_curve if mark.kind == "area"]
    x = np.concatenate([part for line in lines for part in (line.x, [np.nan])])
    y = np.concatenate([part for line in lines for part in (line.y, [np.nan])])
    some = "" if len(chosen) == len(every) else f"{len(chosen):,} of "
    marks.append(Mark("line", x, y, pen, f"Curves of {some}{len(every):,} groups", False))
    chart = Chart(scene.x_axis, [Panel(scene.y_axis, marks), *_residuals(fitted, scene)])
    return Picture([chart], described(chart, scene.count), result.data.request.title)


def _scene(result: Result, every: Sequence[Series], shown: frozenset[str]) -> Scene:
    data, along = result.data, every[0].along
    axes = axes_of(data)
    x_axis = with_x_limits(axes[along], data.as_fitted.predictors[along], data)
    return Scene(x_axis, axes[-1], shown, len(data.dataset.rows))


def _layers(
    result: Result, series: Series, scene: Scene
) -> tuple[list[Mark], list[Mark], list[Mark], list[Mark]]:
    """Its bands, curves, readings and answers."""
    single, label = series.result, _label(result, series, scene)
    readings = reading_marks(series, series.x.values, scene, label if series.name else "")
    answers = answer_marks(series)
    bands: list[Mark] = []
    curves: list[Mark] = []
    if single and series.x.levels:
        curves = _level_means(single.fit, series, label)
    elif single:
        extent, pen = _extent(result, scene, [*readings, *answers]), series.style.pen
        closeness = ROUGH if scene.is_small else CLOSE
        curve = DrawnCurve(single.fit, series, extent, closeness)
        asked = {"of_mean": "band" in scene.drawn, "of_reading": "prediction" in scene.drawn}
        bands = curve.bands(pen.colour, **asked)
        curves = curve.line(pen._replace(width=1.2) if scene.is_small else pen, label)
        for own, (name, other) in zip(PENS[1:], _others(result, single, scene), strict=False):
            own = Pen(pen.colour, 0.7, own.dashes) if series.name else own
            curves += DrawnCurve(other, series, extent, closeness).line(own, name)
    readings += excluded_marks(series, series.x.excluded_values, scene)
    return bands, curves, readings, answers


def _extent(result: Result, scene: Scene, marks: list[Mark]) -> Extent:
    """A curve that levels off is followed back to x = 0, if that is near."""
    span, window = x_scale_of(scene.x_axis, marks, 0), y_scale_of(scene.y_axis, marks, 0)
    model, axis = result.data.calculator, scene.x_axis
    starts_at_zero = isinstance(model, Model) and (model.asymptote or model.is_drawn_by_level)
    if starts_at_zero and not axis.is_log and axis.low is None and 0 < span.low < span.high / 3:
        span = span._replace(low=0)
    return Extent(span, window)


def _label(result: Result, series: Series, scene: Scene) -> str:
    if (single := series.result) is None:
        return series.name and f"{series.name} (not fitted)"
    name = series.name
    if isinstance(result, Ranking):
        name = result.entries[0].title
    elif not name and "methods" in scene.drawn and single.fit.alternatives:
        name = method_label(single.fit.method)
    if "equation" in scene.drawn and not (series.level or scene.is_small):
        return equation_of(single, name)
    return name or "Fit"


def _others(result: Result, single: SingleFit, scene: Scene) -> Iterator[tuple[str, Fit]]:
    if isinstance(result, Ranking):
        for entry in result.drawn[1:]:
            rival = SingleFit(entry.model, result.data, entry.fit)
            has_equation = "equation" in scene.drawn
            yield equation_of(rival, entry.title) if has_equation else entry.title, entry.fit
    elif "methods" in scene.drawn:
        for method, fit in single.fit.alternatives.items():
            yield method_label(method), fit


def _level_means(fit: Fit, series: Series, label: str) -> list[Mark]:
    """Beside the readings of each level of a category."""
    codes = np.unique(series.x.values)
    limits, pen, x = band(fit, [codes]), Pen(BLUE, 1.4), codes + 0.18
    ends = np.column_stack([limits.mean_low, limits.mean_high])
    if label == "Fit":
        label = f"Fit, with its {confidence_level(series.data)} interval"
    return [
        Mark("bars", x[:, None], ends, pen, label),
        Mark("points", x, limits.values, pen, label, marker=Marker("s", 2.6)),
    ]


def _guides(every: Sequence[Series], scene: Scene, readings: list[Mark]) -> Iterator[Mark]:
    first = every[0]
    if (single := next((series.result for series in every if series.result), None)) is None:
        return
    if isinstance(single.fit, ComparisonLine):
        ends = x_scale_of(scene.x_axis, readings, 0.1).values_at(np.linspace(0, 1, 33))
        yield Mark("line", ends, ends, GUIDE, "Identity", sets_limits=False)
    if first.level and "equation" in scene.drawn:
        yield key_entry("room", GUIDE, equation_of(single))
    level = single.fit.values.get(single.model.asymptote)
    if level is not None and not first.name:
        share = y_scale_of(scene.y_axis, readings, 0).place(np.array([level]))[0]
        if -0.5 < share < 2.2:
            yield level_line(level, GUIDE, "Asymptote")
            yield Mark("room", np.empty(0), np.array([level]))


def _series_key(curves: list[Mark]) -> list[Mark]:
    """So that the curves lead the key, whatever lies over what."""
    named = (mark for mark in curves if mark.label and mark.kind == "line" and mark.pen != GUIDE)
    return [key_entry("line", mark.pen, mark.label) for mark in named]


def _band_key(result: Result, every: Sequence[Series], bands: list[Mark]) -> Iterator[Mark]:
    colour = BLUE if every[0].style is PLAIN else MUTED
    level, kinds = confidence_level(result.data), {mark.kind for mark in bands}
    if "area" in kinds:
        yield key_entry("area", band_pen(colour), f"{level} confidence band")
    if "line" in kinds:
        yield key_entry("line", prediction_pen(colour), f"{level} prediction band")


def _residuals(every: Sequence[Series], scene: Scene) -> list[Panel]:
    if "residuals" not in scene.drawn:
        return []

    def places(series: Series) -> Floats:
        return series.x.values - series.residuals if series.data.is_sideways else series.x.values

    return [residual_panel([(each, places(each)) for each in every if each.result], scene)]
