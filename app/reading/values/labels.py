"""A column as names: of groups, or of a category's levels."""

import numpy as np
import polars as pl

from ...arrays import Floats, Integers
from .cells import BLANK, MISSING, PLAIN, TEXT, Cells, cells_of

_NO_LABEL = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>", "NaT"]
"""Fewer than for numbers, since "none" and "-" are good names for a control."""
_MOST_CHARACTERS = 200


def holds_text(cells: Cells) -> bool:
    """Lenient, so that a column of numbers with faulty cells is reported as one."""
    return cells.has(TEXT) and cells.count(TEXT) >= 3 * int(np.count_nonzero(cells.kinds > TEXT))


def label_codes(cells: Cells) -> tuple[Floats, tuple[str, ...]]:
    """The distinct labels, and each cell's index among them; NaN where it has none."""
    if ((cells.kinds == PLAIN) | (cells.kinds <= MISSING)).all() and not cells.count(MISSING):
        rows = np.flatnonzero(cells.kinds != BLANK)  # By value, so that 4 and 4.0 are one.
        _, firsts, inverse = np.unique(cells.plain[rows], return_index=True, return_inverse=True)
        codes = np.full(len(cells), np.nan)
        codes[rows] = inverse
        return codes, tuple(cells[rows[firsts]].text.str.strip_chars())
    text = cells.text.str.strip_chars().str.head(_MOST_CHARACTERS)
    names = text.unique(maintain_order=True).drop_nulls()
    names = names.filter(~names.is_in(_NO_LABEL))
    indexes = text.cast(pl.Enum(names), strict=False).to_physical()
    return indexes.cast(pl.Float64).to_numpy(), tuple(names)


def filled_down(codes: Floats, cells: Cells) -> Floats | None:
    """Labels written once each, at the top of their rows, for all those rows; None if not so."""
    is_labelled = cells.kinds != BLANK
    labels = codes[is_labelled]
    if not is_labelled[0] or 2 * len(labels) > len(codes) or len(np.unique(labels)) < len(labels):
        return None
    return np.asarray(labels[np.cumsum(is_labelled) - 1])


def in_order_met(codes: Floats) -> Integers:
    """The distinct codes, in order of first appearance."""
    return pl.Series(codes).unique(maintain_order=True).to_numpy().astype(np.int64)


def in_level_order(codes: Floats, names: tuple[str, ...]) -> Integers:
    """Numbers ascending, and text as first met."""
    met = in_order_met(codes)
    numbers = cells_of([names[code].replace(",", ".") for code in met]).plain
    return met if np.isnan(numbers).any() else met[np.argsort(numbers, kind="stable")]
