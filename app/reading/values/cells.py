"""Cells, each sorted into the kind of thing that it appears to hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self, SupportsInt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Floats, Integers, Mask
from ...headings import UNIT
from ..text import quoted
from .grammar import DATE, FRACTION, NO_VALUE, NUMBER, PLUS_MINUS, WITH_UNIT_OR_ERROR
from .patterns import few_cells, matches, tidy, tidy_cell, without_repeats

BLANK, MISSING, TEXT, DATED, QUANTITY, STYLED, PLAIN = range(7)
"""The kinds, as in "", NA, abc, 2024-01-31, 5 mM, $1,200 and 1.5.

They are in order, so that `kinds >= DATED` finds the values, and `kinds >= STYLED` the numbers.
"""
Kinds = NDArray[np.int8]
Moments = NDArray[np.datetime64]

UNSTORED = "=UNCALCULATED"
"""This stands in a sheet's text for a formula with no stored value."""
_PATTERNS = (
    (BLANK, ""),
    (MISSING, NO_VALUE),
    (TEXT, r"[^0-9]*|[0-9]{1,2} ?(?i:[ap]m)"),  # This spares most text from the long patterns.
    (STYLED, NUMBER),
    (DATED, DATE),
    (STYLED, FRACTION),
    (QUANTITY, WITH_UNIT_OR_ERROR),
)
"""A cell that is not PLAIN has the kind of the first of these that it matches, or else is TEXT."""
_ANY_PATTERN = "|".join(f"({pattern})" for _, pattern in _PATTERNS)
_SIMPLE_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_LONGEST_VALUE = 60
"""A longer cell is text, and is spared the patterns."""
_CELLS_WORTH_THREADS = 50_000
"""A shorter column is converted before threads could start."""


@dataclass(frozen=True)
class Cells:
    """A column of cells, before anything is decided about its decimal mark or its dates."""

    typed: pl.Series | None
    """The cells' text, or None if they came as numbers or dates."""
    plain: Floats
    """The values of the PLAIN cells, if a point is the decimal mark; otherwise NaN."""
    kinds: Kinds
    moments: Moments | None = None
    """The cells' values, if they came as dates or durations."""
    are_durations: bool = False
    """Their moments then count from the start of 1970, as times of day do."""

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, rows: slice | Mask | Integers) -> Self:
        if not isinstance(rows, slice) and rows.dtype == bool:
            rows = np.flatnonzero(rows)
        typed = None if self.typed is None else self.typed[rows]
        moments = None if self.moments is None else self.moments[rows]
        return type(self)(typed, self.plain[rows], self.kinds[rows], moments, self.are_durations)

    @property
    def is_typed(self) -> bool:
        return self.typed is not None

    @property
    def is_plain(self) -> bool:
        """Return whether there is nothing but plain numbers."""
        return self._kind_bytes == PLAIN.to_bytes() * len(self.kinds)

    @cached_property
    def text(self) -> pl.Series:
        """Return the cells as they were typed, or else as they could be."""
        if self.typed is not None:
            return self.typed
        if self.moments is None:
            return written(pl.Series(self.plain, nan_to_null=True))
        text = pl.Series(self.moments).cast(pl.String).str.strip_suffix(".000000")
        return text.str.strip_prefix("1970-01-01 ") if self.are_durations else text

    def at(self, row: SupportsInt) -> str:
        """Return the text of one cell."""
        place = int(row) % len(self)
        text = self[place : place + 1].text[0] if self.typed is None else self.typed[place]
        return str(text or "").strip()

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind)) if self.has(kind) else 0

    def has(self, kind: int) -> bool:
        return kind in self._kind_bytes

    def tidy(self, rows: Mask | None = None) -> pl.Series:
        """Return the text of all or some cells, in the form that the patterns expect."""
        return self._tidy if rows is None or rows.all() else self._tidy.filter(rows)

    def blanked(self, rows: Mask) -> Self:
        """Return a copy in which these cells are marked as missing."""
        plain, kinds = np.where(rows, np.nan, self.plain), np.where(rows, MISSING, self.kinds)
        return replace(self, plain=plain, kinds=kinds.astype(np.int8))

    @cached_property
    def _kind_bytes(self) -> bytes:
        """Return the kinds as bytes, in which Python finds one sooner than numpy can start."""
        return self.kinds.tobytes()

    @cached_property
    def _tidy(self) -> pl.Series:
        return tidy(self.text)


@dataclass(frozen=True)
class Source:
    """The cells of a list or a table's column, with what is known of where they stand."""

    cells: Cells
    field: str
    """The field beside which a message about the cells belongs."""
    heading: str = ""
    position: int | None = None
    """The column's place in a table, from 1."""
    is_label: bool = False
    """They are to be read as names, even if they are numbers."""
    separator: str = ""
    """What stood between the cells, which hints at the decimal mark."""
    may_restart: bool = False
    """The rows come in runs or groups, so a time may go back to its start."""
    is_undated: bool = False
    """The cells belong with numbers that are no dates, so 2011/12 is a year and no month."""

    @property
    def name(self) -> str:
        return self.heading or (f"column {self.position}" if self.position else self.field)

    def place(self, row: SupportsInt) -> str:
        """Return a cell as a message names it: “1o.5” in row 3 of column “dose”."""
        name = f"column {quoted(self.heading)}" if self.position and self.heading else self.name
        return f"{quoted(self.cells.at(row))} in row {int(row) + 1} of {name}"


def written(numbers: pl.Series) -> pl.Series:
    """Return numbers as text, with 1.234 as 1.2340 so that it cannot be taken for a thousand."""
    text = numbers.cast(pl.String).str.strip_suffix(".0")
    return text.str.replace(r"^-?[1-9]\d{0,2}\.\d{3}$", "${0}0")


def plain_values(text: pl.Series) -> Floats:
    """Return numbers as a program writes them, correctly rounded, and NaN for anything else."""
    if len(text) < _CELLS_WORTH_THREADS:
        return text.cast(pl.Float64, strict=False).to_numpy()
    query = text.to_frame().lazy().cast(pl.Float64, strict=False)
    return query.collect(engine="streaming").to_series().to_numpy()


def cells_of(texts: Sequence[str | None] | pl.Series) -> Cells:
    """Return text as cells. Each step sees only what the one before could not read."""
    text = texts if isinstance(texts, pl.Series) else pl.Series(texts, dtype=pl.String)
    plain, kinds = plain_values(text), np.full(len(text), PLAIN, np.int8)
    is_odd = np.isnan(plain)
    if 10 * text.null_count() > len(text) > 1000:  # A sparse sheet is mostly blanks.
        kinds[is_odd] = BLANK
        is_odd &= text.is_not_null().to_numpy()
    if len(odd := is_odd.nonzero()[0]):
        rest, indexes = without_repeats(text[odd])
        rest = tidy(rest)
        values = plain_values(rest)
        kinds[odd] = _kinds(rest, np.isnan(values))[indexes]
        if not np.isnan(values).all():
            plain = np.require(plain, requirements="W")
            plain[odd] = values[indexes]
    return Cells(text, plain, kinds)


def _kinds(text: pl.Series, is_odd: Mask) -> Kinds:
    """Return the kinds of tidy cells, of which those that are not odd are PLAIN."""
    kinds = np.full(len(text), PLAIN, np.int8)
    if (cells := few_cells(text)) is not None:
        kinds[is_odd] = [_kind_by_pattern(cell) for cell in compress(cells, is_odd)]
        return kinds
    for kind, pattern in _PATTERNS:
        if is_odd.any():
            is_match = matches(text.filter(is_odd), pattern)
            kinds[is_odd] = np.where(is_match, kind, TEXT)
            is_odd[is_odd] = ~is_match
    return kinds


def _kind_by_pattern(cell: str) -> int:
    found = re.fullmatch(_ANY_PATTERN, cell)
    return _PATTERNS[found.lastindex - 1][0] if found and found.lastindex else TEXT


def kind_of(text: str) -> int:
    """Return the kind of one cell, for which a call to polars would cost too much."""
    if _SIMPLE_NUMBER.fullmatch(text):
        return PLAIN
    text = tidy_cell(text)
    return TEXT if len(text) > _LONGEST_VALUE else _kind_by_pattern(text)


def is_value(text: str) -> bool:
    """Return whether a cell is a date or a number, with a known unit if it has any."""
    kind = kind_of(text)
    if kind == QUANTITY:
        return re.search(rf"[\d%] ?{UNIT}$|{PLUS_MINUS}", tidy_cell(text)) is not None
    return kind >= DATED
