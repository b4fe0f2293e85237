"""The sets of observations that a result is drawn as, each with its own curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...analysis.comparing.ranking import Ranking
from ...analysis.grouped import Group, GroupedFit
from ...analysis.inputs import FitInput
from ...analysis.run import Result
from ...analysis.single import SingleFit
from ...arrays import Floats, Integers, Points
from ...messages import InputError
from ...models.declaration import Predictors
from ...reading import Column, Dataset
from ...reporting.names import column_names, original_name
from ...reporting.values import column_text
from ...typography import MINUS, typeset_numbers
from ..drawing.styles import PLAIN, STYLES, Style

MOST_OVERLAID, MOST_PANELS = len(STYLES), 48


@dataclass(frozen=True)
class Level:
    """One value of the predictor that is held, in a fit to two."""

    held: int
    values: Floats
    """These are all the values that the held predictor takes."""
    index: int

    def holds(self, column: Floats) -> Integers:
        """Return the indexes of the values that are nearer to this level than to any other."""
        nearest = np.searchsorted((self.values[1:] + self.values[:-1]) / 2, column)
        return np.flatnonzero(nearest == self.index)


@dataclass(frozen=True)
class Series:
    """One set of observations with its own curve: a whole fit, a group, or a level."""

    data: FitInput
    result: SingleFit | None
    """It is None for a group that could not be fitted."""
    name: str = ""
    style: Style = PLAIN
    level: Level | None = None

    @property
    def along(self) -> int:
        """Return the index of the predictor that runs along the bottom."""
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

    @property
    def residuals(self) -> Floats:
        assert self.result
        fit = self.result.fit
        residuals = fit.family.residuals(fit.sample, fit.fitted) if fit.counts else fit.residuals
        return residuals[self._chosen[0]] if self.level else residuals

    def points_at(self, x: Floats) -> Points:
        if self.level is None:
            return [x]
        points = [x, x]
        points[self.level.held] = np.full(len(x), self.level.values[self.level.index])
        return points

    def tags(self) -> list[tuple[str, str]]:
        """Return each observation's value for `exclude`, and its description."""
        return self._used_tags

    def excluded_tags(self, shown: Integers) -> list[tuple[str, str]]:
        read = self._own(self.data.dataset).take(shown[:0], shown)
        if (labels := read.replicates) is not None:
            labels = replace(labels, codes=labels.excluded_codes)
        values = [column.excluded_values for column in _columns(read)]
        return _tags(replace(read, rows=read.excluded_rows, replicates=labels), values)

    @cached_property
    def _used_tags(self) -> list[tuple[str, str]]:
        read = self._own(self.data.dataset)
        return _tags(read, [column.values for column in _columns(read)])

    @cached_property
    def _chosen(self) -> tuple[Integers, Integers]:
        assert self.level
        column = self.data.as_fitted.predictors[self.level.held]
        return self.level.holds(column.values), self.level.holds(column.excluded_values)

    def _own(self, dataset: Dataset) -> Dataset:
        return dataset.take(*self._chosen) if self.level else dataset


def value_names(values: Sequence[float], column: Column, digits: int = 10) -> list[str]:
    """Return values as text: a category's levels, dates, or numbers."""
    if column.levels:
        return [column.levels[int(code)] if code >= 0 else "" for code in values]
    if column.date_origin:
        return [column_text(value, column) for value in values]
    style = f".{digits}g"
    return [format(value, style).replace("-", MINUS) for value in values]


def leading(result: SingleFit | Ranking) -> SingleFit:
    """Return the fit that is drawn, with the errors that the page uses."""
    if isinstance(result, Ranking):
        return result.leader.result.with_sound_errors
    return result.with_sound_errors


def series_of(result: Result) -> list[Series]:
    """Return the result's series, or none if no one predictor can run along the bottom."""
    if isinstance(result, GroupedFit):
        every = [*_by_group(result)]
    elif isinstance(result, Ranking) and result.groups:
        fits = result.leader.results.items()
        every = [Series(each.data, each, _group_name(result, name)) for name, each in fits]
    elif isinstance(result, Ranking) and not _share_their_axes(result):
        return []
    elif len(result.data.as_fitted.predictors) == 1:
        return [Series(leading(result).data, leading(result))]
    else:
        every = _by_level(leading(result))
    if len(every) > MOST_OVERLAID:
        return every
    return [replace(each, style=style) for each, style in zip(every, STYLES, strict=False)]


def _by_group(result: GroupedFit) -> Iterator[Series]:
    for group in result.groups:
        name = _group_name(result, group.name)
        if isinstance(group, Group):
            yield Series(group.result.data, group.result.with_sound_errors, name)
        elif _can_be_plotted(group.data):
            yield Series(group.data, None, name)


def _group_name(result: Result, name: str) -> str:
    """Return a group's name for a legend. A bare number says little, so 3 becomes Run 3."""
    labels = result.data.dataset.groups
    if any(map(str.isalpha, name)) or not labels:
        return name
    return f"{labels.heading} {typeset_numbers(name)}".strip()


def _share_their_axes(result: Ranking) -> bool:
    """Return whether the models to draw are curves in the same columns, with no lone category."""
    first, *others = ([c.levels for c in each.result.dataset.predictors] for each in result.drawn)
    return all(other == first and not all(first) for other in others)


def _can_be_plotted(data: FitInput) -> bool:
    """Return whether a failed group has points to show, which lie in its transforms' domains."""
    try:
        return bool(data.as_fitted.rows.size)
    except InputError:
        return False


def _by_level(result: SingleFit) -> list[Series]:
    data, model = result.data, result.model
    columns, request = data.as_fitted.predictors, data.request
    if len(columns) != 2 or all(column.levels for column in columns):
        return []
    held = 0 if columns[0].levels else 1
    column = columns[held]
    if model.is_drawn_by_level or column.levels:
        most = MOST_PANELS
    elif model.predictors is Predictors.AS_IN_FORMULA:
        asks_for_surface = request.azimuth is not None or request.download == "gif"
        most = 0 if asks_for_surface else min(MOST_OVERLAID, len(column.values) // 3)
    else:
        return []
    # The first rows settle it for a predictor that is measured, and spare sorting the rest.
    if any(len(values := np.unique(column.values[:rows])) > most for rows in (500, None)):
        return []
    name = "" if column.levels else f"{_short_name(data, column)} = "
    return [
        Series(data, result, name + text, level=Level(held, values, index))
        for index, text in enumerate(value_names(values.tolist(), column, 6))
    ]


def _short_name(data: FitInput, column: Column) -> str:
    usual = data.calculator.axis_labels.get(column.field)
    is_named = column.heading or ";" in data.request.x_label
    return usual if usual and not is_named else column_names(data)[column.field]


def _tags(read: Dataset, values: Sequence[Floats]) -> list[tuple[str, str]]:
    told = []
    for column, own in zip(_columns(read), values, strict=True):
        name = original_name(column)
        told.append([f"{name} = {text}" for text in value_names(own.tolist(), column)])
    return [
        (read.exclusion(index), f"R{read.observation_name(index)[1:]}: {', '.join(cells)}")
        for index, cells in enumerate(zip(*told, strict=True))
    ]


def _columns(dataset: Dataset) -> list[Column]:
    """Return the columns that a point's description gives."""
    return [*dataset.predictors[:3], dataset.response]
