"""Estimates with their intervals: a model's coefficients, or each group's parameters."""

from collections.abc import Sequence

import numpy as np

from ...analysis.grouped import GroupedFit
from ...analysis.single import SingleFit
from ...fitting.fit import Estimate
from ...models.declaration import Predictors
from ...reporting.names import confidence_level
from ...reporting.single.named import NamedFit
from ..choices import axes_of
from ..drawing.canvas import MUTED, Pen
from ..drawing.chart import Chart, Panel
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.scales import Axis
from ..drawing.styles import BLUE, VERMILION
from ..picture import Picture
from .observations import level_line
from .series import MOST_OVERLAID

_MOST_SCALES = 10
_MOST_PARAMETERS = 4
_MOST_CAPPED = 60


def has_coefficients(result: SingleFit) -> bool:
    """Return whether a model of any number of predictors has more than one slope to compare."""
    return result.model.predictors is Predictors.ANY and len(result.data.design.labels) > 1


def coefficients_picture(result: SingleFit) -> Picture:
    """Return each coefficient with its interval. Terms differ in units, so each has a scale."""
    named, data = NamedFit(result), result.data
    estimates = {each.name: each for each in named.trusted.parameters}
    terms = [[*term.coefficients] for term in data.design.terms]
    if len(terms) > _MOST_SCALES:
        terms = [[each for term in terms for each in term]]
    caveat = f" {result.sound.label}" if result.sound else ""
    key = f"Estimate, with its {confidence_level(data)} interval{caveat}"
    response = axes_of(data)[-1].label
    response = (
        f"{result.fit.counts.family.link_name}({response})" if result.fit.counts else response
    )
    charts: list[Chart] = []
    for term in terms:
        rows = term[::-1]
        marks = [mark.transposed() for mark in _intervals([estimates[row.name] for row in rows])]
        if not charts:
            marks = [mark._replace(label=key) for mark in marks]
        ends = np.concatenate([mark.x for mark in marks], axis=None)
        room = room_for(x=np.append(ends, -ends))
        zero = level_line(0, Pen(MUTED)).transposed()
        label = f"Change in {response} per unit" if term is terms[-1] else ""
        names = Axis("", levels=[row.label for row in rows], room_for=[*named.terms.values()])
        panel = Panel(names, [room, zero, *marks])
        charts.append(Chart(Axis(label), [panel]))
    description = f"Plot of each coefficient with its {confidence_level(data)} interval."
    return Picture(charts, description, data.request.title)


def compared_parameters(result: GroupedFit) -> list[str]:
    """Return the names of the first few parameters that may differ between the groups."""
    parameters = result.fitted[0].result.fit.parameters
    names = [each.name for each in parameters if not each.fixed and each.name not in result.shared]
    return sorted(names, key=lambda name: name not in result.model.quoted)[:_MOST_PARAMETERS]


def are_many(result: GroupedFit) -> bool:
    """Return whether there are too many groups to compare their parameters in the main plot."""
    return len(result.fitted) > MOST_OVERLAID and bool(compared_parameters(result))


def parameters_picture(result: GroupedFit) -> Picture:
    """Return a panel for each compared parameter, with its interval in every group."""
    groups, model, data = result.fitted, result.model, result.data
    by_name = [
        {each.name: each for each in group.result.with_sound_errors.fit.parameters}
        for group in groups
    ]
    scales = {each.name for each in model.parameters if each.has_ratio}
    key, panels = f"Estimate, with its {confidence_level(data)} interval", []
    for name in compared_parameters(result):
        marks = _intervals([estimates[name] for estimates in by_name])
        values = marks[-1].y
        low, high = np.percentile(values, [5, 95])
        is_log = name in scales and bool(values.min() > 0 and high > 10 * low)
        marks = _without_the_wildest(*marks, is_log=is_log)
        marks[1:3] = [mark._replace(label=key) for mark in marks[1:3]]
        panels.append(Panel(Axis(model.symbol(name), is_log), marks, 0.4))
    heading = data.dataset.groups.heading if data.dataset.groups else ""
    chart = Chart(Axis(heading or "Group", levels=[group.name for group in groups]), panels)
    symbols = ", ".join(panel.y_axis.label for panel in panels)
    return Picture([chart], f"Plot of {symbols} for {len(groups):,} groups.", data.request.title)


def _intervals(estimates: Sequence[Estimate]) -> list[Mark]:
    table = np.array([(each.value, each.low, each.high) for each in estimates])
    places = np.arange(len(table), dtype=np.float64)
    if len(table) > _MOST_CAPPED:
        bars = Mark("line", places[:, None], table[:, 1:], Pen(BLUE + "70", 0.5))
        return [bars, Mark("points", places, table[:, 0], Pen(BLUE), marker=Marker(radius=1.2))]
    bars = Mark("bars", places[:, None], table[:, 1:], Pen(BLUE, 1.2))
    return [bars, Mark("points", places, table[:, 0], Pen(BLUE), marker=Marker(radius=2.8))]


def _without_the_wildest(bars: Mark, points: Mark, *, is_log: bool) -> list[Mark]:
    """Return marks in which one group's wild figures run off the panel, and spare the rest."""
    figures = np.append(points.y, bars.y)
    places = np.log(figures) if is_log else figures
    low, high = np.percentile(places[np.isfinite(places)], [10, 90])
    is_usual = np.abs(places - (low + high) / 2) <= 3.5 * (high - low)
    usual = figures[is_usual]
    marks = [room_for(y=usual)]
    marks += [mark._replace(sets_limits=False) for mark in (bars, points)]
    for is_off, end, shape in (
        (points.y > usual.max(), usual.max(), "^"),
        (points.y < usual.min(), usual.min(), "v"),
    ):
        if is_off.any():
            x, marker = points.x[is_off], Marker(shape, 2.8)
            edge = np.full(len(x), end)
            marks.append(Mark("points", x, edge, Pen(VERMILION), "Off the scale", marker=marker))
    return marks
