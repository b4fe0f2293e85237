"""Cells, each sorted into what it appears to hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, SupportsInt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Floats, Integers, Mask
from ...headings import UNIT
from .dates import DATE, Moments
from .numbers import FRACTION, NUMBER, plain_values
from .patterns import distinct, first_match, first_match_of, picked, repeats, tidy, tidy_cell

# In order, so that `kinds >= DATED` finds the values, and `kinds >= STYLED` the bare numbers.
BLANK, MISSING, TEXT, DATED, QUANTITY, STYLED, PLAIN = range(7)
Kinds = NDArray[np.int8]

UNSTORED = "=UNCALCULATED"
"""Stands in a sheet's text for a formula with no stored value."""
PLUS_MINUS = r" ?(?:±|\+/?-|\\pm) ?"
_ANY_UNIT = rf"(?: ?{UNIT}|x|(?: [^\W\d_]|[^\W\d_]{{2}})[^\W\d_]{{0,11}}(?:/[^\s,;]{{1,12}})?)"
_AMOUNT = rf"(?:{NUMBER}|{FRACTION})"
_QUANTITY = (
    rf"{_AMOUNT}{_ANY_UNIT}?(?:{PLUS_MINUS}{_AMOUNT}{_ANY_UNIT}?)?"
    rf"|\([-+0-9.,]+{PLUS_MINUS}[0-9.,]+\){_ANY_UNIT}?"
)
"""A number with its unit, its error bar or both."""
# "Na" is left out: it is sodium.
_MISSING = (
    r"[-.?_*/…:;,=#·×†‡ ]+|\( ?[-.*]* ?\)|\[ ?[-.*]* ?\]|NA|na"
    r"|(?i:#?n/a|#na|#nv|#n/d|n\. ?[ad]\.?|n/?d|-?nan|nat|null|none|missing|<na>|k\. ?a\.|\\n)"
)
_WORDS = -1
"""Stands for TEXT while the other patterns are tried, and spares most text from them."""
_PATTERNS = (
    (BLANK, ""),
    (MISSING, _MISSING),
    (_WORDS, r"[^0-9]*|[0-9]{1,2} ?(?i:[ap]m)"),
    (STYLED, NUMBER),
    (DATED, DATE),
    (STYLED, FRACTION),
    (QUANTITY, _QUANTITY),
)
_SIMPLE = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Cells:
    typed: pl.Series | None
    """Their text; None if they came as numbers or dates."""
    plain: Floats
    """The values of the PLAIN cells, if a point is the decimal mark; otherwise NaN."""
    kinds: Kinds
    moments: Moments | None = None
    """If they came as dates or durations."""
    are_durations: bool = False
    """Their moments then count from the start of 1970, as times of day do."""

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, rows: slice | Mask | Integers) -> Self:
        typed = self.typed
        if typed is not None:
            typed = typed[rows] if isinstance(rows, slice) else picked(typed, _places(rows))
        moments = None if self.moments is None else self.moments[rows]
        return type(self)(typed, self.plain[rows], self.kinds[rows], moments, self.are_durations)

    @property
    def is_typed(self) -> bool:
        return self.typed is not None

    @property
    def text(self) -> pl.Series:
        return self._written if self.typed is None else self.typed

    def at(self, row: SupportsInt) -> str:
        place = int(row) % len(self)
        text = self[place : place + 1].text[0] if self.typed is None else self.typed[place]
        return str(text or "").strip()

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind)) if self.has(kind) else 0

    def has(self, kind: int) -> bool:
        return kind in self._kind_bytes

    @property
    def is_plain(self) -> bool:
        """Return whether there is nothing but plain numbers."""
        return self._kind_bytes == PLAIN.to_bytes() * len(self.kinds)

    def tidy(self, rows: Mask | None = None) -> pl.Series:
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

    @cached_property
    def _written(self) -> pl.Series:
        if self.moments is None:
            return written(pl.Series(self.plain, nan_to_null=True))
        text = pl.Series(self.moments).cast(pl.String).str.strip_suffix(".000000")
        return text.str.strip_prefix("1970-01-01 ") if self.are_durations else text


def _places(rows: Mask | Integers) -> Integers:
    return np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)


def written(numbers: pl.Series) -> pl.Series:
    """Return numbers as text, with 1.234 as 1.2340 so that it cannot be taken for a thousand."""
    text = numbers.cast(pl.String).str.strip_suffix(".0")
    return text.str.replace(r"^-?[1-9]\d{0,2}\.\d{3}$", "${0}0")


def classify(text: pl.Series) -> Cells:
    """Return the text as typed cells. Each step sees only what the one before could not read."""
    plain = plain_values(text)
    kinds = np.full(len(text), PLAIN, np.int8)
    is_odd = np.isnan(plain)
    if 10 * text.null_count() > len(text) > 1000:
        kinds[is_odd] = BLANK
        is_odd &= text.is_not_null().to_numpy()
    if len(odd := is_odd.nonzero()[0]):
        rest = picked(text, odd)
        rest, indexes = distinct(rest) if repeats(rest) else (rest, slice(None))
        values, found = _look_closer(tidy(rest))
        kinds[odd] = found[indexes]
        if (found == PLAIN).any():
            plain = np.require(plain, requirements="W")
            plain[odd] = values[indexes]
    return Cells(text, plain, kinds)


def _look_closer(text: pl.Series) -> tuple[Floats, Kinds]:
    values = plain_values(text)
    unknown = np.isnan(values)
    kinds = np.full(len(text), PLAIN, np.int8)
    kinds[unknown] = first_match(text if unknown.all() else text.filter(unknown), _PATTERNS, TEXT)
    kinds[kinds == _WORDS] = TEXT
    return values, kinds


def cells_of(texts: Sequence[str]) -> Cells:
    return classify(pl.Series(texts, dtype=pl.String))


def of_numbers(numbers: Floats) -> Cells:
    kinds = np.full(len(numbers), PLAIN, np.int8)
    kinds[np.isnan(numbers)] = BLANK
    return Cells(None, numbers, kinds)


def of_moments(values: NDArray[Any]) -> Cells:
    are_durations = values.dtype.kind == "m"
    moments = (values + np.datetime64(0, "us") if are_durations else values).astype("M8[us]")
    kinds = np.where(np.isnat(moments), BLANK, DATED).astype(np.int8)
    return Cells(None, np.full(len(values), np.nan), kinds, moments, are_durations)


def kind_of(text: str) -> int:
    """Return the kind of one cell, for which a call to polars would cost too much."""
    if _SIMPLE.fullmatch(text):
        return PLAIN
    if len(text := tidy_cell(text)) > 60:
        return TEXT
    kind = first_match_of(text, _PATTERNS, TEXT)
    return TEXT if kind == _WORDS else kind


def is_value(text: str) -> bool:
    """Return whether a cell is a date or a number, with a known unit if it has any."""
    kind = kind_of(text)
    if kind == QUANTITY:
        return re.search(rf"[\d%] ?{UNIT}$|{PLUS_MINUS}", tidy_cell(text)) is not None
    return kind >= DATED
