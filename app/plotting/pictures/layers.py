"""All the marks of one series: its bands, curves, answers and observations."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ...analysis.comparing.ranking import Ranking
from ...analysis.run import Result
from ...analysis.single import SingleFit
from ...fitting.fit import Fit
from ...inference.prediction import band
from ...reporting.names import confidence_level, method_label
from ..drawing.canvas import MUTED, Pen
from ..drawing.marks import Mark, Marker, key_entry, room_for
from ..drawing.panels import x_scale_of, y_scale_of
from ..drawing.styles import BLUE, GUIDE, PENS, PLAIN
from ..sampling import CLOSE, ROUGH
from .answers import answer_marks
from .captions import equation_of
from .curves import DrawnCurve, Extent, band_pen, prediction_pen
from .observations import FEW_POINTS, Scene, excluded_marks, level_line, observation_marks
from .series import Series

UNNAMED = "Fit"


class Layers(NamedTuple):
    bands: list[Mark]
    curves: list[Mark]
    answers: list[Mark]
    observations: list[Mark]


def layers_of(result: Result, series: Series, scene: Scene) -> Layers:
    """Return the marks of one series, sorted into the layers in which they are drawn."""
    single, label = series.result, _label(result, series, scene)
    is_keyed = series.name and not scene.is_small
    observations = observation_marks(series, series.x.values, scene, label if is_keyed else "")
    answers, excluded = (
        answer_marks(series),
        excluded_marks(series, series.x.excluded_values, scene),
    )
    answers += _room_for_near(answers, observations, scene)
    if single is None:
        return Layers([], [], [], observations + excluded)
    if series.x.levels:
        return Layers([], _level_means(single.fit, series, label), answers, observations + excluded)

    extent, pen = _extent(result, series, scene, observations + answers), series.style.pen
    closeness = ROUGH if scene.is_small else CLOSE
    curve = DrawnCurve(single.fit, series, extent, closeness)
    # A flat group's shape is arbitrary, and its band would flood the others' curves.
    is_flat_group = series.name and not series.level and single.claims.fails("effect")
    drawn = frozenset() if is_flat_group else scene.drawn
    bands = curve.bands(pen.colour, of_mean="band" in drawn, of_observation="prediction" in drawn)
    curves = curve.line(pen._replace(width=1.2) if scene.is_small else pen, label)
    for own, (name, other) in zip(PENS[1:], _others(result, series, scene), strict=False):
        thin = Pen(pen.colour, 0.7, own.dashes)
        curves += DrawnCurve(other, series, extent, closeness).line(thin if is_keyed else own, name)
    if not series.name:
        curves += _components(single, curve)
    return Layers(bands, curves, answers, observations + excluded)


def stacked(result: Result, every: Sequence[Series], scene: Scene) -> list[Mark]:
    """Return the marks of several series in the order of drawing, after the legend's entries."""
    layers = [layers_of(result, series, scene) for series in every]
    bands, curves, answers, observations = (
        [mark for marks in layer for mark in marks] for layer in zip(*layers, strict=True)
    )
    key = [key_entry("line", mark.pen, mark.label) for mark in curves if mark.kind == "line"]
    if isinstance(result, Ranking) and every[0].name and not scene.is_small:
        key.insert(0, key_entry("line", Pen(MUTED, 1.8), result.leader.title))
    key += _band_key(result, every[0], bands)
    if not isinstance(result, Ranking):
        curves += _guides(every, scene, observations)
    if scene.count > FEW_POINTS and not scene.is_small:
        return [*key, *observations, *bands, *curves, *answers]
    return [*key, *bands, *curves, *answers, *observations]


def _room_for_near(answers: list[Mark], observations: list[Mark], scene: Scene) -> Iterator[Mark]:
    """Yield room for many unknowns, but not for one so far out that it would squeeze the rest."""
    for mark in [each for each in answers if each.kind == "points" and not each.sets_limits]:
        is_near = np.abs(x_scale_of(scene.x_axis, observations, 0).place(mark.x) - 0.5) < 0.8
        yield room_for(mark.x[is_near], mark.y[is_near])


def _extent(result: Result, series: Series, scene: Scene, marks: list[Mark]) -> Extent:
    span, window = x_scale_of(scene.x_axis, marks, 0), y_scale_of(scene.y_axis, marks, 0)
    is_near_zero = not scene.x_axis.is_log and 0 < span.low < span.high / 3
    is_free = scene.x_axis.low is None and not isinstance(result, Ranking)
    if is_near_zero and is_free and _starts_at_zero(series):
        span = span._replace(low=0)
    return Extent(span, window)


def _starts_at_zero(series: Series) -> bool:
    """Return whether the curve levels off, or passes through the origin."""
    assert series.result
    fit = series.result.fit
    if fit.is_line:
        return series.result.passes_through_origin
    origin = series.points_at(np.zeros(1))
    return bool(series.result.model.asymptote or fit.surface.values(origin)[0] == 0)


def _label(result: Result, series: Series, scene: Scene) -> str:
    if (single := series.result) is None:
        return f"{series.name} (not fitted)"
    name = "" if scene.is_small else series.name
    if isinstance(result, Ranking) and not series.name:
        name = result.leader.title
    elif not name and "methods" in scene.drawn and single.fit.alternatives:
        name = method_label(single.fit.method)
    if "equation" in scene.drawn and not (series.level or scene.is_small):
        return equation_of(single, name)
    return name or UNNAMED


def _others(result: Result, series: Series, scene: Scene) -> Iterator[tuple[str, Fit]]:
    """Yield the label and the fit of each further curve: other models, or other methods."""
    if isinstance(result, Ranking):
        for entry in result.drawn[1:]:
            rival = entry.results[series.data.group if result.groups else ""]
            has_equation = "equation" in scene.drawn and not series.name
            yield equation_of(rival, entry.title) if has_equation else entry.title, rival.fit
    elif series.result and "methods" in scene.drawn:
        for method, fit in series.result.fit.alternatives.items():
            yield method_label(method), fit


def _components(single: SingleFit, curve: DrawnCurve) -> Iterator[Mark]:
    """Yield a thin line for each peak and for the baseline, of a model that is their sum."""
    if parts := [*single.model.components(single.fit).items()]:
        *peaks, (name, baseline) = parts
        for (label, peak), pen in zip(peaks, cycle(PENS[1:])):
            yield curve.component(peak, Pen(pen.colour, 1), label if len(peaks) < len(PENS) else "")
        yield curve.component(baseline, GUIDE, name)


def _level_means(fit: Fit, series: Series, label: str) -> list[Mark]:
    """Return the fitted mean of each level of a category, to stand beside its observations."""
    codes = np.unique(series.x.values)
    limits, pen, x = band(fit, [codes]), Pen(BLUE, 1.4), codes + 0.18
    ends = np.column_stack([limits.mean_low, limits.mean_high])
    if label == UNNAMED:
        label = f"Fit, with its {confidence_level(series.data)} interval"
    return [
        Mark("bars", x[:, None], ends, pen, label),
        Mark("points", x, limits.values, pen, label, marker=Marker("s", 2.6)),
    ]


def _guides(every: Sequence[Series], scene: Scene, observations: list[Mark]) -> Iterator[Mark]:
    first = every[0]
    if (single := next((series.result for series in every if series.result), None)) is None:
        return
    if single.fit.agreement:
        ends = x_scale_of(scene.x_axis, observations, 0.1).values_at(np.linspace(0, 1, 33))
        yield Mark("line", ends, ends, GUIDE, "Identity", sets_limits=False)
    if first.level and first.level.index == 0 and "equation" in scene.drawn:
        yield key_entry("room", GUIDE, equation_of(single))
    if not first.name and (level := single.fit.values.get(single.model.asymptote)) is not None:
        height = np.array([level])
        if -0.5 < y_scale_of(scene.y_axis, observations, 0).place(height)[0] < 2.2:
            yield from (level_line(level, GUIDE, "Asymptote"), room_for(y=height))


def _band_key(result: Result, first: Series, bands: list[Mark]) -> Iterator[Mark]:
    colour = BLUE if first.style is PLAIN else MUTED
    level, kinds = confidence_level(result.data), {mark.kind for mark in bands if not mark.label}
    if "area" in kinds:
        yield key_entry("area", band_pen(colour), f"{level} confidence band")
    if "line" in kinds:
        yield key_entry("line", prediction_pen(colour), f"{level} prediction band")
