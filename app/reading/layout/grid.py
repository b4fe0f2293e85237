"""A rectangle of cells, and what each of its rows holds. Its parts and turns share the cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Floats, Integers, Mask
from ..values.cells import BLANK, DATED, MISSING, QUANTITY, TEXT, Cells, Kinds
from ..values.patterns import matches, stripped, without_repeats

_Counts = NDArray[np.int16]
_Selection = slice | Integers | Mask

_COMMENT = r"(?s)(?:#|//|%).*"
_SHEET_ERROR = r"#[A-Z¡¿/0]+[!?]"
_MOST_CELLS_IN_LINE = 20
"""A line is only quoted or searched, and its first cells are enough for that."""


@dataclass(frozen=True)
class Grid:
    """A view of some rows and columns of a source's cells."""

    cells: Cells
    column_places: Integers
    row_places: Integers
    """A cell's place among `cells` is the sum of its column's and its row's."""
    found_kinds: Kinds
    """Like every array of cells here, this is by column and then by row."""

    @classmethod
    def of(cls, cells: Cells, width: int) -> "Grid":
        """Return the grid of cells that run column after column."""
        height = len(cells) // width
        kinds = cells.kinds.reshape(width, height)
        return cls(cells, np.arange(width) * height, np.arange(height), kinds)

    @property
    def width(self) -> int:
        return len(self.column_places)

    @property
    def height(self) -> int:
        return len(self.row_places)

    def rows(self, which: _Selection) -> "Grid":
        """Return the grid of some of the rows."""
        places = self.row_places[which]
        return Grid(self.cells, self.column_places, places, self.found_kinds[:, which])

    def columns(self, which: _Selection) -> "Grid":
        return Grid(self.cells, self.column_places[which], self.row_places, self.found_kinds[which])

    def turned(self) -> "Grid":
        """Return the grid with its rows as columns."""
        return Grid(self.cells, self.row_places, self.column_places, self.found_kinds.T)

    def column(self, index: int) -> Cells:
        """Return the cells of one column."""
        start, places = int(self.column_places[index]), self.row_places
        if len(places) and places[-1] - places[0] == len(places) - 1:  # A slice copies nothing.
            return self.cells[start + int(places[0]) : start + int(places[-1]) + 1]
        return self.cells[start + places]

    def row(self, index: int, most: int | None = None) -> list[str]:
        """Return the text of a row's cells, or of its first few, without padding."""
        text, places = self.cells.text, self.column_places[:most] + self.row_places[index]
        return [(text[place] or "").strip() for place in places.tolist()]

    def line(self, index: int) -> str:
        """Return the row's first cells, as they would be read out."""
        filled = self.column_places[self.found_kinds[:, index] != BLANK][:_MOST_CELLS_IN_LINE]
        return " ".join(self.cells.at(place)[:300] for place in filled + self.row_places[index])

    def text_at(self, columns: Integers, rows: Integers) -> pl.Series:
        """Return the text of one cell for each pair of a column and a row."""
        return stripped(self.cells.text[self.column_places[columns] + self.row_places[rows]])

    def plain(self, columns: _Selection, rows: _Selection | int) -> Floats:
        """Return the plain numbers where these columns and rows cross."""
        return self.cells.plain[np.add.outer(self.column_places[columns], self.row_places[rows])]

    def says(self, pattern: str) -> Mask:
        """Return the cells of text that match, shaped like `kinds`."""
        found = self.is_text.copy()
        words, indexes = self._words
        found[self.is_text] = matches(words, pattern)[indexes]
        return found

    @cached_property
    def _words(self) -> tuple[pl.Series, Integers | slice]:
        columns, rows = np.nonzero(self.is_text)
        places = self.column_places[columns] + self.row_places[rows]
        words, indexes = without_repeats(self.cells.text[places])
        return stripped(words), indexes

    @cached_property
    def kinds(self) -> Kinds:
        """Return the kinds as they bear on the layout: 24h is a value only beside another such."""
        is_quantity = self.found_kinds == QUANTITY
        if not is_quantity.any():
            return self.found_kinds
        beside = np.zeros_like(is_quantity)
        beside[:, 1:] = is_quantity[:, :-1]
        beside[:, :-1] |= is_quantity[:, 1:]
        is_usual = 2 * is_quantity.sum(axis=1) > (self.found_kinds >= DATED).sum(axis=1)
        is_alone = is_quantity & ~beside & ~(is_usual & (is_quantity.sum(axis=1) > 1))[:, None]
        return np.where(is_alone, np.int8(TEXT), self.found_kinds)

    @cached_property
    def is_text(self) -> Mask:
        return np.equal(self.kinds, TEXT)

    @cached_property
    def is_value(self) -> Mask:
        """Return the cells that hold a number or a date."""
        return self.kinds >= DATED

    @cached_property
    def filled(self) -> _Counts:
        """Return the number of cells in each row that are not blank."""
        return _per_row(self.kinds != BLANK)

    @cached_property
    def all_values(self) -> _Counts:
        """Return the number of values in each row."""
        return _per_row(self.is_value)

    @cached_property
    def has_data(self) -> Mask:
        """Return for each row whether it holds a value, and is no comment."""
        return (self.all_values > 0) & ~self.comments

    @cached_property
    def values(self) -> _Counts:
        """Return the number of values that each row has in the numeric columns."""
        return self.all_values if self.numeric.all() else _per_row(self.is_value[self.numeric])

    @cached_property
    def words(self) -> _Counts:
        """Return the number of cells of text that each row has in the numeric columns."""
        return _per_row(self.is_text[self.numeric])

    @cached_property
    def comments(self) -> Mask:
        """Return for each row whether it starts with the sign of a comment."""
        comments = np.zeros(self.height, bool)
        first = self.kinds[0]
        rows = np.flatnonzero((first == TEXT) | (first == MISSING))
        text = self.text_at(np.zeros_like(rows), rows)
        if not (marked := matches(text, _COMMENT)).any():
            return comments
        comments[rows[marked]] = ~matches(text.filter(marked), _SHEET_ERROR)
        has_values = self.all_values > 0
        if 2 * np.count_nonzero(comments & has_values) > np.count_nonzero(has_values):
            comments &= ~has_values  # Labels such as #1, #2.
        # A bare # with more cells beside it heads a column, and #N/A is a missing value.
        is_bare = first[rows] == MISSING
        comments[rows[is_bare]] &= matches(text.filter(is_bare), "#[^A-Za-z]*|//+")
        comments[rows[is_bare]] &= ~(self.kinds[1:, rows[is_bare]] >= TEXT).any(axis=0)
        return comments

    @cached_property
    def numeric(self) -> Mask:
        """Return for each column whether it holds values, and is no remark beside the table."""
        values, words = self._per_column
        return np.asarray((values > 0) & (values >= words) & (4 * values >= values.max()))

    @cached_property
    def labelled(self) -> Mask:
        """Return for each column whether most rows of data have text there."""
        values, words = self._per_column
        return (words > values) & (2 * words > np.count_nonzero(self.has_data))

    @cached_property
    def _per_column(self) -> tuple[Integers, Integers]:
        """Return the numbers of values and of words in each column's rows of data."""

        def counts(cells: Mask) -> Integers:
            cells = cells & self.has_data
            if self.width > self.height // 1000:
                return np.asarray(cells.sum(axis=1))
            return np.array([np.count_nonzero(column) for column in cells])  # Faster, if long.

        return counts(self.is_value), counts(self.is_text)


def _per_row(cells: Mask) -> _Counts:
    return np.asarray(cells.sum(axis=0, dtype=np.int16))
