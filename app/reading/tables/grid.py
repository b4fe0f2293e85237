"""A table in text as a rectangle of cells, before anything is known of its layout."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Integers, Mask
from ..values.cells import TEXT, Cells, Kinds
from ..values.patterns import matches


@dataclass(frozen=True)
class Grid:
    cells: Cells
    """Column after column."""
    width: int
    row_width: int | None = None
    """Where commas separate, the cells in a row: more show a number cut at its own comma."""

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @property
    def kinds(self) -> Kinds:
        """By column, then row."""
        return self.cells.kinds.reshape(self.width, self.height)

    @property
    def plain(self) -> Floats:
        return self.cells.plain.reshape(self.width, self.height)

    @cached_property
    def _words(self) -> pl.Series:
        return self.cells.text.filter(self.cells.kinds == TEXT).str.strip_chars()

    def says(self, pattern: str) -> Mask:
        """The cells of text that match, shaped like `kinds`."""
        found: Mask = self.kinds == TEXT
        found[self.kinds == TEXT] = matches(self._words, pattern)
        return found

    def column(self, index: int) -> Cells:
        return self.cells[index * self.height : (index + 1) * self.height]

    def row(self, index: int) -> list[str]:
        return [(text or "").strip() for text in self.cells.text.gather_every(self.height, index)]

    def of_rows(self, rows: Integers, turned: bool = False) -> "Grid":
        """A grid of these rows alone; if turned, they become its columns."""
        places = np.arange(self.width)[:, None] * self.height + rows
        order, cells = (places.T if turned else places).ravel(), self.cells
        taken = Cells(cells.text.gather(order), cells.plain[order], cells.kinds[order])
        return Grid(taken, len(rows) if turned else self.width)
