"""Estimates with their intervals: a model's coefficients, or each group's parameters."""

from collections.abc import Sequence

import numpy as np

from ...analysis.grouping.result import GroupedFit
from ...analysis.single import SingleFit
from ...fitting.fit import Estimate
from ...reporting.names import confidence_level
from ...reporting.single.named import NamedFit
from ..choices import axes_of
from ..drawing.canvas import Picture
from ..drawing.charts import Chart, Panel
from ..drawing.marks import Mark, level_line, room_for
from ..drawing.scales import Axis
from ..drawing.styles import BLUE, MUTED, VERMILION, Marker, Pen
from .series import MOST_OVERLAID

_MOST_SCALES, _MOST_PARAMETERS = 10, 4
"""More charts or panels than these would not fit on a screen."""
_MOST_CAPPED = 60
"""The caps of more intervals than this would touch."""


def coefficients(result: SingleFit) -> Picture:
    """Return each coefficient with its interval. Terms differ in units, so each has a scale."""
    named, level = NamedFit(result), confidence_level(result.data)
    estimates = {each.name: each for each in result.with_sound_errors.fit.parameters}
    terms = [[*term.coefficients] for term in result.data.design.terms]
    if len(terms) > _MOST_SCALES:
        terms = [[each for term in terms for each in term]]
    caveat = f" {result.sound.label}" if result.sound else ""
    key = f"Estimate, with its {level} interval{caveat}"
    response, link = axes_of(result.data)[-1].label, result.fit.family.link.name
    response = response if link == "identity" else f"{link}({response})"
    charts: list[Chart] = []
    for term in terms:
        rows = term[::-1]
        bars, points = _intervals([estimates[row.name] for row in rows], "" if charts else key)
        ends = np.append(bars.y, points.y)
        marks = [room_for(y=np.append(ends, -ends)), level_line(0, Pen(MUTED)), bars, points]
        names = Axis("", levels=[row.label for row in rows], aligned_with=[*named.terms.values()])
        label = f"Change in {response} per unit" if term is terms[-1] else ""
        charts.append(Chart(Axis(label), [Panel(names, [mark.transposed() for mark in marks])]))
    return Picture(charts, f"Plot of each coefficient with its {level} interval.")


def are_many(result: GroupedFit) -> bool:
    """Return whether there are too many groups to compare their parameters in the main plot."""
    return len(result.fitted) > MOST_OVERLAID and bool(_compared_parameters(result))


def by_group(result: GroupedFit) -> Picture:
    """Return a panel for each compared parameter, with its interval in every group."""
    groups, model, labels = result.fitted, result.model, result.data.dataset.groups
    fits = [group.result.with_sound_errors.fit for group in groups]
    by_name = [{each.name: each for each in fit.parameters} for fit in fits]
    scales = {each.name for each in model.parameters if each.has_ratio}
    key, panels = f"Estimate, with its {confidence_level(result.data)} interval", []
    for name in _compared_parameters(result):
        bars, points = _intervals([estimates[name] for estimates in by_name], key)
        low, high = np.percentile(points.y, [5, 95])
        is_log = name in scales and bool(points.y.min() > 0 and high > 10 * low)
        marks = _without_the_wildest(bars, points, is_log=is_log)
        panels.append(Panel(Axis(model.symbol(name), is_log), marks, share=0.4))
    heading = labels.heading if labels else ""
    chart = Chart(Axis(heading or "Group", levels=[group.name for group in groups]), panels)
    symbols = ", ".join(panel.y_axis.label for panel in panels)
    return Picture([chart], f"Plot of {symbols} for {len(groups):,} groups.")


def _compared_parameters(result: GroupedFit) -> list[str]:
    """Return the names of the first few parameters that may differ between the groups."""
    parameters = result.fitted[0].result.fit.parameters
    names = [each.name for each in parameters if not each.fixed and each.name not in result.shared]
    return sorted(names, key=lambda name: name not in result.model.quoted)[:_MOST_PARAMETERS]


def _intervals(estimates: Sequence[Estimate], label: str) -> tuple[Mark, Mark]:
    """Return the bars and the points of estimates that stand at 0, 1, 2, …"""
    table = np.array([(each.value, each.low, each.high) for each in estimates])
    places, is_crowded = np.arange(len(table), dtype=np.float64), len(table) > _MOST_CAPPED
    bars = Mark("bars", places[:, None], table[:, 1:], Pen(BLUE, 1.2), label)
    if is_crowded:
        bars = bars._replace(kind="line", pen=Pen(BLUE + "70", 0.5))
    marker = Marker(radius=1.2 if is_crowded else 2.8)
    return bars, Mark("points", places, table[:, 0], Pen(BLUE), label, marker)


def _without_the_wildest(bars: Mark, points: Mark, *, is_log: bool) -> list[Mark]:
    """Return marks in which one group's wild figures run off the panel, and spare the rest."""
    figures = np.append(points.y, bars.y)
    places = np.log(figures) if is_log else figures
    low, high = np.percentile(places[np.isfinite(places)], [10, 90])
    usual = figures[np.abs(places - (low + high) / 2) <= 3.5 * (high - low)]
    marks = [room_for(y=usual), *(mark._replace(sets_limits=False) for mark in (bars, points))]
    for x, end, shape in (
        (points.x[points.y > usual.max()], usual.max(), "^"),
        (points.x[points.y < usual.min()], usual.min(), "v"),
    ):
        if x.size:
            y, marker = np.full(x.size, end), Marker(shape, 2.8)
            marks.append(Mark("points", x, y, Pen(VERMILION), "Off the scale", marker))
    return marks
