"""The calculators that suit a pasted table, each with its reason."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np

from ...analysis.data import open_source
from ...analysis.decoding import decode
from ...analysis.ranking import CLOSE, Ranking
from ...analysis.run import Result, analyse
from ...analysis.single import SingleFit
from ...messages import InputError
from ...models.catalogue import CALCULATORS
from ...reading import Limits, Table

_MOST_SUGGESTED = 7
_MOST_ROWS_RANKED = 2000
_MOST_CURVES = 3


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
    """The likeliest first."""
    line = pasted.fit("linear")
    if not isinstance(line, SingleFit):
        return [Suggestion("linear", "A line for each group.")]
    dataset = line.dataset
    best = [*_better_curves(pasted, line)]
    r_squared = line.fit.statistics.r_squared
    fits = f", with R² = {r_squared:.3f}" if np.isfinite(r_squared) else ""
    best.append(Suggestion("linear", f"A straight line{fits}."))
    for column in dataset.group_candidates[:1]:
        fields = {**best[0].fields, "group_column": column}
        name = pasted.table.names.label(pasted.table.names.matches(column)[0])
        best.insert(0, Suggestion(best[0].calculator, f"One fit for each “{name}”.", fields))
    named = {each.calculator for each in best}
    others = [*_by_columns(pasted, line, best[0])]
    others += [each for each in _by_values(line) if each.calculator not in named]
    everything = Suggestion("compare", "Ranks the whole library.", {"models": "all"})
    return [*[*best, *others][: _MOST_SUGGESTED - 1], everything]


def _better_curves(pasted: Pasted, line: SingleFit) -> Iterator[Suggestion]:
    """Only where the data speak clearly against the line."""
    if line.fit.sample.size > _MOST_ROWS_RANKED or line.columns[0].date_origin:
        return
    with suppress(InputError):
        ranking = pasted.fit("compare")
        assert isinstance(ranking, Ranking)
        if all(entry.delta > CLOSE for entry in ranking.entries if entry.calculator == "linear"):
            best = ranking.entries[0]
            reason = f"The best of {len(ranking.entries)} common curves."
            yield Suggestion(best.calculator, reason, best.fields)
            for entry in ranking.entries[1:_MOST_CURVES]:
                if entry.delta <= CLOSE and entry.calculator != best.calculator:
                    same = f"The same curve as {entry.same_as}." if entry.same_as else ""
                    yield Suggestion(entry.calculator, same or "Fits nearly as well.", entry.fields)


def _by_columns(pasted: Pasted, line: SingleFit, best: Suggestion) -> Iterator[Suggestion]:
    if not any(note.code == "columns_unused" for note in line.dataset.notes):
        return
    if not line.dataset.group_candidates:
        fields = {**best.fields, "y_as": "groups"}
        yield Suggestion(best.calculator, "Each further column as a group.", fields)
    count = len(pasted.table.numeric)
    if count == 3:
        suggestion = Suggestion("plane", "Uses all three columns, the last as y.")
    else:
        suggestion = Suggestion("multiple", f"Predicts one of the {count:,} columns from the rest.")
    with suppress(InputError):
        if np.ptp(pasted.fit(suggestion.calculator).data.dataset.response.values):
            yield suggestion


def _by_values(line: SingleFit) -> Iterator[Suggestion]:
    x, y = (column.values for column in line.columns)
    if line.columns[0].date_origin:
        fields = {"method": "theil-sen", "time_unit": "years"}
        yield Suggestion("robust", "A trend by the year, with the Mann-Kendall test.", fields)
        return
    if any(note.code == "outlier" for note in line.notes):
        yield Suggestion("robust", "A point lies far from the others.")
    if x.min() >= 0 and x.any() and x.max() >= 300 * x[x > 0].min():
        yield Suggestion("dose-response", "x spans several powers of ten, as doses do.")
    if np.std(y - x) < 0.3 * np.std(x) and abs(np.mean(y - x)) < 0.3 * np.std(x):
        yield Suggestion("method-comparison", "x and y may measure the same thing.")
