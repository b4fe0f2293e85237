"""The sets of observations that a result is drawn as, each with its own curve."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...analysis.comparing.ranking import Ranking
from ...analysis.grouping.result import Group, GroupedFit
from ...analysis.inputs import FitInput
from ...analysis.run import Result
from ...analysis.single import SingleFit
from ...arrays import Floats, Integers, Points
from ...messages import InputError
from ...models.declaration import Predictors
from ...reading import Column, Dataset
from ...reporting.names import original_name
from ...reporting.values import column_text
from ...typography import MINUS, typeset_numbers
from ..choices import options_of, short_name
from ..drawing.marks import Tags
from ..drawing.styles import PLAIN, STYLES, Style

MOST_OVERLAID, MOST_PANELS = len(STYLES), 48
"""Series are overlaid while each has a style of its own, and get panels while those are legible."""


class Level(NamedTuple):
    """One of the `values` that the `held` predictor takes, in a fit to two."""

    held: int
    values: Floats
    position: int

    def holds(self, column: Floats) -> Integers:
        """Return the indexes of the values that are nearer to this level than to any other."""
        nearest = np.searchsorted((self.values[1:] + self.values[:-1]) / 2, column)
        return np.flatnonzero(nearest == self.position)


@dataclass(frozen=True)
class Series:
    """One set of observations with its own curve: a whole fit, a group, or a level."""

    data: FitInput
    result: SingleFit | None
    """It is None for a group that could not be fitted."""
    name: str = ""
    style: Style = PLAIN
    level: Level | None = None
    ranked: Mapping[str, SingleFit] = field(default_factory=dict)
    """In a ranking, the models to draw by their titles. The first is that of `result`."""

    @property
    def along(self) -> int:
        """The index of the predictor that runs along the bottom."""
        return 1 - self.level.held if self.level else 0

    @cached_property
    def plotted(self) -> Dataset:
        return self._own(self.data.as_fitted)

    @property
    def x(self) -> Column:
        return self.plotted.predictors[self.along]

    @property
    def y(self) -> Column:
        return self.plotted.response

    def of_own_rows(self, values: Floats) -> Floats:
        """Return this series's part of an array that has a value for each row of its fit."""
        return values[self._rows[0]] if self.level else values

    def points_at(self, x: Floats) -> Points:
        """Return the values of all the predictors, at these places along the bottom."""
        if self.level is None:
            return [x]
        held = np.full(len(x), self.level.values[self.level.position])
        return [x, held] if self.level.held else [held, x]

    @cached_property
    def tags(self) -> Tags:
        return _tags(self._own(self.data.dataset))

    def excluded_tags(self, shown: Integers) -> Tags:
        """Return the tags of the excluded observations that have these indexes."""
        given = self._own(self.data.dataset).take(shown[:0], shown)
        if (labels := given.replicates) is not None:
            labels = replace(labels, codes=labels.excluded_codes)
        return _tags(replace(given, rows=given.excluded_rows, replicates=labels), are_excluded=True)

    @cached_property
    def _rows(self) -> tuple[Integers, Integers]:
        """The indexes of the used and of the excluded observations at this level."""
        assert self.level
        column = self.data.as_fitted.predictors[self.level.held]
        return self.level.holds(column.values), self.level.holds(column.excluded_values)

    def _own(self, dataset: Dataset) -> Dataset:
        return dataset.take(*self._rows) if self.level else dataset


def leading(result: SingleFit | Ranking) -> SingleFit:
    """Return the fit that is drawn, with the errors that the page uses."""
    return (result.leader.result if isinstance(result, Ranking) else result).with_sound_errors


def series_of(result: Result) -> list[Series]:
    """Return the result's series, or none if no one predictor can run along the bottom."""
    if isinstance(result, GroupedFit):
        every = [*_by_group(result)]
    elif isinstance(result, Ranking):
        every = [*_of_ranking(result)]
    else:
        every = _of_one_fit(leading(result))
    if len(every) > MOST_OVERLAID or not (every and every[0].name):
        return every
    return [replace(each, style=style) for each, style in zip(every, STYLES, strict=False)]


def value_names(values: Sequence[float], column: Column, digits: int = 10) -> list[str]:
    """Return values as text: a category's levels, dates, or numbers."""
    if column.levels:
        return [column.levels[int(code)] if code >= 0 else "" for code in values]
    if column.date_origin:
        return [column_text(value, column) for value in values]
    style = f".{digits}g"
    return [format(value, style).replace("-", MINUS) for value in values]


def _by_group(result: GroupedFit) -> Iterator[Series]:
    for group in result.groups:
        name = _group_name(result, group.name)
        if isinstance(group, Group):
            yield Series(group.result.data, group.result.with_sound_errors, name)
        elif _can_be_plotted(group.data):
            yield Series(group.data, None, name)


def _of_ranking(result: Ranking) -> Iterator[Series]:
    models = result.drawn
    for group, leader in result.leader.results.items():
        ranked = {model.title: model.results[group] for model in models}
        if result.groups:
            yield Series(leader.data, leader, _group_name(result, group), ranked=ranked)
            continue
        first, *others = ([x.levels for x in each.dataset.predictors] for each in ranked.values())
        # The curves must be in the same columns, of which one is not a category.
        if all(other == first and not all(first) for other in others):
            yield from (replace(each, ranked=ranked) for each in _of_one_fit(leading(result)))


def _of_one_fit(result: SingleFit) -> list[Series]:
    """Return the whole fit if it has one predictor, or its levels if one of two has few."""
    data, model, columns = result.data, result.model, result.data.as_fitted.predictors
    if len(columns) == 1:
        return [Series(data, result)]
    if len(columns) > 2 or all(column.levels for column in columns):
        return []
    held = 0 if columns[0].levels else 1
    column = columns[held]
    if model.is_drawn_by_level or column.levels:
        most = MOST_PANELS
    elif model.predictors is Predictors.AS_IN_FORMULA and not options_of(data).wants_surface:
        most = min(MOST_OVERLAID, len(column.values) // 3)  # A curve needs three points.
    else:
        return []
    # The first rows settle it for a predictor that is measured, and spare sorting the rest.
    if len(np.unique(column.values[:500])) > most or len(values := np.unique(column.values)) > most:
        return []
    name = "" if column.levels else f"{short_name(data, column)} = "
    return [
        Series(data, result, name + text, level=Level(held, values, position))
        for position, text in enumerate(value_names(values.tolist(), column, 6))
    ]


def _group_name(result: Result, name: str) -> str:
    """Return a group's name for a legend. A bare number says little, so 3 becomes Run 3."""
    labels = result.data.dataset.groups
    if any(map(str.isalpha, name)) or not labels:
        return name
    return f"{labels.heading} {typeset_numbers(name)}".strip()


def _can_be_plotted(data: FitInput) -> bool:
    """Return whether a failed group has points to show, which lie in its transforms' domains."""
    try:
        return bool(data.as_fitted.rows.size)
    except InputError:
        return False


def _tags(given: Dataset, *, are_excluded: bool = False) -> Tags:
    """Return the tags of a dataset's rows, which give y and the first three predictors."""
    told = []
    for column in (*given.predictors[:3], given.response):
        name = original_name(column)
        values = column.excluded_values if are_excluded else column.values
        told.append([f"{name} = {text}" for text in value_names(values.tolist(), column)])
    return [
        (given.exclusion(index), f"R{given.observation_name(index)[1:]}: {', '.join(cells)}")
        for index, cells in enumerate(zip(*told, strict=True))
    ]
