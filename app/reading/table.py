"""The one table that lists, pasted text, files, frames and unknowns all become."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from ..arrays import Floats, Mask
from ..headings import Headings
from ..messages import Note
from .choices import Choices
from .layout.skipped import SkippedLines
from .text import as_csv
from .values.arrays import Array, array_cells
from .values.cells import DATED, Cells, Source
from .values.column import Conventions, Values, read_column, refuse_faults
from .values.labels import holds_text

_MOST_COLUMNS_AS_EVIDENCE = 200
"""So many columns show the decimal mark and the order of dates. More would add nothing."""


@dataclass(frozen=True)
class Block:
    """One of the tables in a source, as it is offered."""

    title: str
    rows: int
    columns: int


@dataclass(frozen=True)
class Table:
    """Named columns of equal length, whose cells are each typed as a number, date, text or gap.

    Rows are never removed, so row n is at index n - 1 of every column after any step.
    """

    field: str
    """The field beside which a message about the cells belongs."""
    names: Headings
    columns: Sequence[Cells]
    """The source's own columns, and then any that were added to them."""
    write: Callable[[], str] | None = None
    """This returns the whole source as text. It is None where the columns are all that there is."""
    notes: tuple[Note, ...] = ()
    added: int = 0
    """The number of columns that the reader or a step added."""
    inputs: frozenset[int] = frozenset()
    """The columns that added ones were computed from."""
    outside: Mask | None = None
    """The rows that a condition leaves out. They are not fitted, but can be drawn."""
    dropped: Mask | None = None
    """The rows that are no points at all, such as those of a blank."""
    lists: Mapping[str, Source] = dataclasses.field(default_factory=dict)
    """If the first columns were typed as lists, each one by its field, which is its role."""
    roles: Mapping[str, list[int]] = dataclasses.field(default_factory=dict)
    """The columns of x, y and group by default, where whoever built the table knows them."""
    separator: str = ""
    missing_codes: tuple[str, ...] = ()
    """The codes for a missing value that the source declares."""
    joined: tuple[int, ...] = ()
    """Columns that hold the parts of a date, which the first added column puts together."""
    run_column: int | None = None
    """The column of the runs' titles, if repeated runs were joined."""
    skipped: SkippedLines | None = None
    blocks: tuple[Block, ...] = ()
    """All the tables of the source, if there are several."""
    block: int = 1
    is_turned: bool = False
    unstored: tuple[int, ...] = ()
    """The columns that hold formulas with no stored value."""
    encoding: str = ""
    """The encoding of a text file that is not in Unicode."""
    sheets: tuple[str, ...] = ()
    sheet: str = ""

    @classmethod
    def of(cls, columns: Iterable[tuple[str, Array | Cells]], field: str = "table") -> Self:
        """Return a table of these headings and columns, in which None and NaN are gaps."""
        headings, arrays = zip(*columns, strict=True)
        return cls(field, Headings(headings), [*map(_as_cells, arrays)])

    @property
    def headings(self) -> Sequence[str]:
        """Return each column's heading, which is empty where it has none."""
        return self.names.all

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        """Return the number of columns that are the source's own."""
        return len(self.columns) - self.added

    @cached_property
    def numeric(self) -> tuple[int, ...]:
        """Return the columns that hold numbers or dates, from 0, even with some faulty cells."""
        counts = [int(np.count_nonzero(cells.kinds >= DATED)) for cells in self.columns]
        most = max(counts)
        return tuple(
            index
            for index, count in enumerate(counts)
            if count and (self.headings[index] or 3 * count > most) and not self.is_text(index)
        )

    def is_text(self, index: int) -> bool:
        return holds_text(self.columns[index], self.headings[index])

    def source(self, index: int, *, is_label: bool = False) -> Source:
        """Return a column's cells, with what a message about one of them needs."""
        cells, heading = self.columns[index], self.headings[index]
        if index < len(self.lists):
            typed = [*self.lists.values()][index]
            return replace(typed, cells=cells, is_label=is_label or typed.is_label)
        return Source(cells, self.field, heading, index + 1, is_label, self.separator)

    def conventions(self, choices: Choices, more: Sequence[Cells] = ()) -> Conventions:
        """Return what settles the decimal mark and the order of dates for all the columns."""
        indexes = range(len(self.columns)) if self.lists else self.numeric
        evidence = [self.columns[index] for index in indexes[:_MOST_COLUMNS_AS_EVIDENCE]]
        return Conventions(choices, [*evidence, *more], self.missing_codes)

    def values(self, index: int, choices: Choices, *, as_labels: bool = False) -> Values:
        """Return a column as numbers, dates or labels, with NaN for a gap or an unreadable cell."""
        return read_column(self.source(index, is_label=as_labels), self.conventions(choices))

    def numbers(self, index: int, choices: Choices, ignored: Mask | None = None) -> Floats:
        """Return a column's numbers, and refuse an unreadable cell outside the `ignored` rows."""
        values = self.values(index, choices)
        if not values.is_clean:
            unused = np.zeros(self.rows, bool) if ignored is None else ignored
            refuse_faults(values, unused, choices.exclude)
        return values.numbers

    def with_column(self, heading: str, column: Array | Cells) -> Self:
        """Return the table with one more column at its end."""
        names = replace(self.names, all=(*self.headings, heading))
        columns = [*self.columns, _as_cells(column)]
        return replace(self, names=names, columns=columns, added=self.added + 1)

    def with_values(self, index: int, column: Array | Cells) -> Self:
        """Return the table with other values in one of its columns."""
        columns = [*self.columns[:index], _as_cells(column), *self.columns[index + 1 :]]
        return replace(self, columns=columns)

    def with_notes(self, *notes: Note) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def keeping(self, rows: Mask) -> Self:
        """Return the table with all other rows `outside`."""
        return replace(self, outside=~rows if self.outside is None else self.outside | ~rows)

    def dropping(self, rows: Mask) -> Self:
        """Return the table with these rows `dropped` too."""
        return replace(self, dropped=rows if self.dropped is None else self.dropped | rows)

    def as_text(self, most_bytes: int) -> str | None:
        """Return text that reads as this table did, or None if it would be longer than allowed."""
        if self.write is None and self.width * self.rows > most_bytes:
            return None
        text = self.write() if self.write else self._columns_as_text()
        return text if len(text) <= most_bytes and len(text.encode()) <= most_bytes else None

    def _columns_as_text(self) -> str:
        columns = [cells.text for cells in self.columns[: self.width]]
        if any(self.headings[: self.width]):
            pairs = zip(self.headings, columns, strict=False)
            columns = [pl.Series([heading]).append(text) for heading, text in pairs]
        return as_csv(columns)


def _as_cells(column: Array | Cells) -> Cells:
    return column if isinstance(column, Cells) else array_cells(column)
