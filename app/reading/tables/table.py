"""One table of a source: its named columns, and how it was found there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...messages import Note
from ..values.cells import DATED, Cells
from ..values.labels import holds_text
from .columns.names import Names
from .layout.skipped import SkippedLines


@dataclass(frozen=True)
class Block:
    """One of the tables in a source, as it is offered."""

    title: str
    rows: int
    columns: int


@dataclass(frozen=True)
class Table:
    field: str
    """Where a message about its cells belongs."""
    names: Names
    columns: Sequence[Cells]
    """Those of the source, then any that the reader made: `joined`'s, and `run_column`."""
    write: Callable[[int], str | None]
    """Gives the source as text; None if that is surely longer than so many characters."""
    notes: tuple[Note, ...] = ()
    separator: str = ""
    missing_codes: tuple[str, ...] = ()
    """Those that the source declares."""
    joined: tuple[int, ...] = ()
    """Columns that hold the parts of a date, which the first column past `width` puts together."""
    run_column: int | None = None
    """Where repeated runs were joined, the column of their titles."""
    skipped: SkippedLines | None = None
    blocks: tuple[Block, ...] = ()
    """All the tables of the source, if there are several."""
    block: int = 1
    is_turned: bool = False
    unstored: tuple[int, ...] = ()
    """The columns that hold formulas with no stored value."""
    sheets: tuple[str, ...] = ()
    sheet: str = ""

    @property
    def headings(self) -> tuple[str, ...]:
        """One for each column; empty where it has none."""
        return self.names.headings

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        """The number of columns that are the source's own."""
        return len(self.columns) - bool(self.joined) - (self.run_column is not None)

    @cached_property
    def numeric(self) -> tuple[int, ...]:
        """The columns that hold numbers or dates, from 0, even with some faulty cells."""
        counts = [int(np.count_nonzero(cells.kinds >= DATED)) for cells in self.columns]
        most = max(counts)
        return tuple(
            index
            for index, count in enumerate(counts)
            if count and (self.headings[index] or 3 * count > most) and not self.is_text(index)
        )

    def is_text(self, index: int) -> bool:
        return holds_text(self.columns[index], self.headings[index])

    def as_text(self, most_bytes: int) -> str | None:
        """Text that reads as this table does under the same choices; None if it would be longer."""
        text = self.write(most_bytes)
        fits = text is not None and len(text) <= most_bytes and len(text.encode()) <= most_bytes
        return text if fits else None
