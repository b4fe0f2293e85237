"""The calculators that suit a pasted table, each with its reason."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np

from ...analysis.comparing.ranking import CLOSE, rank
from ...analysis.data import open_source
from ...analysis.decoding import decode
from ...analysis.grouped import GroupedFit
from ...analysis.run import Result, analyse
from ...analysis.single import SingleFit
from ...messages import InputError
from ...models.catalogue import CALCULATORS
from ...reading import Limits, Table

_MOST_SUGGESTED = 6
_MOST_ROWS_RANKED = 2000
_MOST_CURVES = 3
_LEAST_R_SQUARED = 0.85
_WITH_NO_THEORY = ("polynomial", "logarithmic")


@dataclass(frozen=True)
class Suggestion:
    calculator: str
    reason: str
    fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return CALCULATORS[self.calculator].title

    @property
    def address(self) -> str:
        return f"{self.calculator}?{urlencode({'action': 'move', **self.fields})}"


_EVERYTHING = Suggestion("compare", "Ranks the whole library.", {"models": "all"})


class Pasted:
    """A table that is opened once, and fitted in several ways."""

    def __init__(self, text: str, limits: Limits) -> None:
        self._text, self._limits = text, limits
        table = open_source(decode(CALCULATORS["linear"], {"table": text}, limits), limits)
        assert table is not None
        self.table: Table = table

    def fit(self, calculator: str, **fields: str) -> Result:
        request = decode(CALCULATORS[calculator], {"table": self._text, **fields}, self._limits)
        return analyse(request, self._limits, self.table)


def suggest(pasted: Pasted) -> list[Suggestion]:
    """The likeliest first, and each calculator once."""
    line = pasted.fit("linear")
    if not isinstance(line, SingleFit):
        return [Suggestion("linear", "A line for each group."), _EVERYTHING]
    has_spare_columns = any(note.code == "columns_unused" for note in line.dataset.notes)
    several = [*_several_predictors(pasted)] if has_spare_columns else []
    is_wide = has_spare_columns and _has_like_series(pasted)
    if several and not is_wide:
        found = [*several, _line(line), *_by_values(line)]
    else:
        found = [*_of_one_predictor(pasted, line, is_wide=is_wide), *several]
    distinct: dict[str, Suggestion] = {}
    for each in found:
        distinct.setdefault(each.calculator, each)
    return [*[*distinct.values()][: _MOST_SUGGESTED - 1], _EVERYTHING]


def _has_like_series(pasted: Pasted) -> bool:
    """Whether the columns after x rise and fall together, as runs of one experiment do."""
    try:
        groups = pasted.fit("linear", y_as="groups").data.dataset.by_group().values()
    except InputError:
        return False
    if len(groups) < 2:
        return False
    size = min(len(group.rows) for group in groups)
    first, *others = (group.response.values[:size] for group in groups)
    return all(
        np.corrcoef(first, other)[0, 1] > 0.8 and 0.1 < np.ptp(other) / np.ptp(first) < 10
        for other in others
    )


def _of_one_predictor(pasted: Pasted, line: SingleFit, *, is_wide: bool) -> list[Suggestion]:
    """Pooled groups would hide their shape, so the first group speaks for all."""
    grouping, remark = {}, ""
    if candidates := line.dataset.group_candidates:
        names = pasted.table.names
        grouping = {"group_column": candidates[0]}
        remark = f"One fit for each “{names.label(names.matches(candidates[0])[0])}”."
    elif is_wide:
        grouping, remark = {"y_as": "groups"}, "One fit for each further column."
    grouped = None
    with suppress(InputError):
        grouped = pasted.fit("linear", **grouping) if grouping else None
    if not isinstance(grouped, GroupedFit):
        return [*_better_curves(line), *_doses(line), _line(line), *_by_values(line)]
    first = grouped.fitted[0].result
    found = [*_better_curves(first), *_doses(first), Suggestion("linear", "A straight line.")]
    found += _by_values(first)
    return [
        Suggestion(each.calculator, f"{each.reason} {remark}", {**each.fields, **grouping})
        for each in found
        if "group_column" in CALCULATORS[each.calculator].takes
    ]


def _line(line: SingleFit) -> Suggestion:
    r_squared = line.fit.statistics.r_squared
    fits = f", with R² = {r_squared:.3f}" if np.isfinite(r_squared) else ""
    return Suggestion("linear", f"A straight line{fits}.")


def _better_curves(line: SingleFit) -> list[Suggestion]:
    """Those that are determined, follow the points, and clearly beat the line."""
    if line.fit.sample.size > _MOST_ROWS_RANKED or line.columns[0].date_origin:
        return []
    try:
        entries = rank(line.data).entries
    except InputError:
        return []
    if any(entry.calculator == "linear" and entry.delta <= CLOSE for entry in entries):
        return []
    best = entries[0].fit.statistics.r_squared
    least = max(_LEAST_R_SQUARED, 1 - 2 * (1 - best), line.fit.statistics.r_squared)
    close = [
        entry
        for entry in entries
        if entry.fit.statistics.r_squared > least
        and (entry is entries[0] or entry.calculator != "dose-response")
        and not any(note.level == "warning" for note in entry.fit.notes)
    ]
    close.sort(key=lambda entry: entry.calculator in _WITH_NO_THEORY)
    return [
        Suggestion(
            entry.calculator, "Follows the points better than a line.", entry.candidate.fields
        )
        for entry in close[:_MOST_CURVES]
    ]


def _several_predictors(pasted: Pasted) -> Iterator[Suggestion]:
    count = len(pasted.table.numeric)
    if count == 3:
        suggestion = Suggestion("plane", "Uses all three columns, the last as y.")
    else:
        suggestion = Suggestion("multiple", "Predicts one column from the others.")
    with suppress(InputError):
        if np.ptp(pasted.fit(suggestion.calculator).data.dataset.response.values):
            yield suggestion


def _by_values(line: SingleFit) -> Iterator[Suggestion]:
    x, y = (column.values for column in line.columns)
    if line.columns[0].date_origin:
        fields = {"method": "theil-sen", "time_unit": "years"}
        yield Suggestion("robust", "A trend by the year, with the Mann-Kendall test.", fields)
        return
    if np.std(y - x) < 0.5 * np.std(x) and abs(np.mean(y - x)) < 0.3 * np.std(x):
        yield Suggestion("method-comparison", "x and y may measure the same thing.")
    if any(note.code == "outlier" for note in line.notes):
        yield Suggestion("robust", "A point lies far from the others.")


def _doses(line: SingleFit) -> Iterator[Suggestion]:
    x = line.columns[0].values
    steps = np.diff(np.log(np.unique(x[x > 0])))
    is_dilution_series = x.min() >= 0 and steps.size >= 4 and steps.min() > np.log(1.5)
    if is_dilution_series and line.fit.statistics.r_squared < 0.99:
        yield Suggestion("dose-response", "x rises by a steady factor, as doses do.")
