"""A sample of each of a table's columns, and what it shows that one column is."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...headings import folded, split_unit, without_unit
from ...messages import Note, Remedy, listing, question
from .. import evidence
from ..table import Table
from ..values.cells import DATED, QUANTITY
from ..values.numbers import likely_numbers
from ..values.words import (
    ERRORS_HEADING,
    LABELS_HEADING,
    ROW_NAMES_HEADING,
    TIME_HEADING,
    are_years,
    stems,
)

MOST_COLUMNS_TRIED = 12
"""A wider table is judged by its first columns, which are those that the defaults take."""
_SAMPLE_ROWS = 200
"""So many rows show a column's role, and judging it then costs the same at any length."""


class Samples:
    """A sample of each column, by its index, with what has been concluded from the samples."""

    def __init__(self, table: Table) -> None:
        self.table, self.headings = table, table.headings
        self.passed_over: dict[int, str] = {}
        """Columns that are no variables, each with why: "label", "mean", "errors" or "setting"."""
        self.questions: list[Note] = []
        self._samples: dict[int, Floats] = {}

    def __getitem__(self, index: int) -> Floats:
        """Return a column's numbers in rows from all over the table. Dates give their row."""
        if index not in self._samples:
            cells = self.table.columns[index]
            cells = cells[:: len(cells) // _SAMPLE_ROWS] if len(cells) > 2 * _SAMPLE_ROWS else cells
            if self.is_dated(index):
                self._samples[index] = np.arange(len(cells), dtype=float)
            else:
                beside = (self.table.columns[i] for i in self.table.numeric[:MOST_COLUMNS_TRIED])
                self._samples[index] = likely_numbers(cells, beside)
        return self._samples[index]

    @cached_property
    def stems(self) -> list[str]:
        """Return the headings without their marks. A blank one continues that to its left."""
        found = stems(self.headings)
        for index in range(1, len(found)):
            found[index] = found[index if self.headings[index] else index - 1]
        return found

    def name(self, *indexes: int) -> str:
        """Return the columns as a message names them."""
        named = ((index + 1, self.headings[index][:40]) for index in indexes)
        return listing([f"“{heading}”" if heading else f"column {n}" for n, heading in named])

    def value(self, *indexes: int) -> str:
        """Return what chooses the columns in one field, which has room for fifty."""
        positions = ",".join(f"#{index + 1}" for index in indexes[:50])
        return positions if indexes[1:] else self.table.names.value(indexes[0])

    def ask(self, message: str, *remedies: Remedy) -> None:
        self.questions.append(question(message, *remedies))

    def use_as(self, role: str, index: int, **more: str) -> Remedy:
        """Return the answer that gives a column this role."""
        fields = {f"{role}_column": self.value(index), **more}
        return Remedy(f"Use {self.name(index)} as {role}", fields)

    def likeness(self, one: int, other: int, x: int | None = None) -> evidence.Likeness:
        return evidence.likeness(self[one], self[other], None if x is None else self[x])

    def is_dated(self, index: int) -> bool:
        """Return whether more than a third of a column's first cells are dates."""
        kinds = self.table.columns[index].kinds[:_SAMPLE_ROWS].tobytes()
        return 3 * kinds.count(DATED) > len(kinds)

    def is_constant(self, index: int) -> bool:
        """Return whether a column has three cells or more, and all are the same."""
        cells = self.table.columns[index]
        return len(cells) > 2 and cells.at(0) == cells.at(-1) and cells.text.n_unique() == 1

    def is_headed_as_time(self, index: int) -> bool:
        return bool(TIME_HEADING.fullmatch(folded(without_unit(self.headings[index]))))

    def is_headed_as_errors(self, index: int) -> bool:
        return bool(ERRORS_HEADING.fullmatch(folded(without_unit(self.headings[index]))))

    def is_headed_as_label(self, index: int) -> bool:
        """Return whether a column is headed as labels are, and its whole numbers allow that."""
        heading, head = folded(self.headings[index]), self.table.columns[index][:_SAMPLE_ROWS]
        is_first = index == self.table.numeric[0] and any(self.headings)
        is_row_name = is_first and ROW_NAMES_HEADING.fullmatch(heading)
        if not (is_row_name or LABELS_HEADING.fullmatch(heading)) or head.has(DATED):
            return False
        numbers = likely_numbers(head)
        if not evidence.are_whole(numbers) or are_years(numbers.tolist()):
            return False
        is_counter = np.isin(np.diff(numbers), (0, 1)).all() or evidence.counts_up(numbers)
        return bool(is_row_name or is_counter or (is_first and not evidence.is_designed(numbers)))

    def is_counter(self, index: int) -> bool:
        """Return whether a column counts up, and is not a quantity, a time or years."""
        head = self.table.columns[index][:_SAMPLE_ROWS]
        if head.has(QUANTITY) or not evidence.counts_up(head.plain):
            return False
        if split_unit(self.headings[index])[1] or self.is_headed_as_time(index):
            return False
        firsts = np.unique(head.plain[head.plain > 0]).tolist()[:9]
        return not (firsts and are_years(firsts))

    def is_mean(self, index: int, columns: Sequence[int]) -> bool:
        """Return whether a column is the mean of a run of others, just before it or after it."""
        place = columns.index(index)
        if self.headings[index] not in ("", self.stems[index]):
            return False  # Its heading counts it among the replicates.
        sides = (columns[:place][::-1], columns[place + 1 :], columns[place + 2 :])
        runs = ([self[each] for each in side[:MOST_COLUMNS_TRIED]] for side in sides if side[1:])
        return any(evidence.is_mean_of_first(self[index], np.array(run)) for run in runs)
