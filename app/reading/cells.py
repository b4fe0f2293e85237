"""Cells of text, each sorted into what it appears to hold."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self, SupportsInt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..arrays import Floats, Mask
from .dates import DATE
from .numbers import NUMBER, matches, plain_values, tidy

# In order, so that `kinds >= DATED` finds the values.
BLANK, MISSING, TEXT, DATED, STYLED, PLAIN = range(6)
Kinds = NDArray[np.int8]

# "Na" is left out: it is sodium.
_MISSING = (
    r"[-.?_*/…:;,=#· ]+|NA|na"
    r"|(?i:#?n/a|#na|#nv|#n/d|n\. ?[ad]\.?|n/?d|-?nan|nat|null|none|missing|<na>|k\. ?a\.|\\n)"
)
_VALUE = re.compile(rf"{NUMBER}|{DATE}")


@dataclass(frozen=True)
class Cells:
    text: pl.Series
    plain: Floats
    """The values of the PLAIN cells, if a point is the decimal mark; otherwise NaN."""
    kinds: Kinds

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, rows: slice | Mask) -> Self:
        text = self.text[rows] if isinstance(rows, slice) else self.text.filter(rows)
        return type(self)(text, self.plain[rows], self.kinds[rows])

    def at(self, row: SupportsInt) -> str:
        return str(self.text[int(row)] or "").strip()

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind))

    def tidy(self, rows: Mask) -> pl.Series:
        return self._tidy.filter(rows)

    @cached_property
    def _tidy(self) -> pl.Series:
        return tidy(self.text)


def classify(text: pl.Series) -> Cells:
    """Each step looks only at the cells that the one before left, so clean data cost one pass."""
    plain = plain_values(text)
    kinds = np.full(len(text), PLAIN, np.int8)
    odd = np.isnan(plain)
    if odd.any():
        kinds[odd] = BLANK
        odd &= text.is_not_null().to_numpy()
        rest = tidy(text.filter(odd))
        plain = np.require(plain, requirements="W")
        plain[odd] = plain_values(rest)
        kinds[odd] = _kinds(rest, np.isnan(plain[odd]))
    return Cells(text, plain, kinds)


def _kinds(text: pl.Series, unknown: Mask) -> Kinds:
    kinds = np.where(unknown, TEXT, PLAIN).astype(np.int8)
    for kind, pattern in ((STYLED, NUMBER), (BLANK, ""), (MISSING, _MISSING), (DATED, DATE)):
        unknown = kinds == TEXT
        if unknown.any():
            kinds[unknown] = np.where(matches(text.filter(unknown), pattern), kind, TEXT)
    return kinds


def cells_of(texts: list[str]) -> Cells:
    return classify(pl.Series(texts, dtype=pl.String))


def is_value(text: str) -> bool:
    """For the few cells that decide a layout, where a call to polars would cost too much."""
    text = text.strip(" \t\"'").replace("−", "-").replace("\u00a0", " ").replace("\u202f", " ")
    return len(text) < 60 and _VALUE.fullmatch(text) is not None
