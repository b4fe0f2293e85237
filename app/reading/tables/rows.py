"""What each row of a grid holds, counted over the columns that hold numbers or dates."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...arrays import Mask
from ..values.cells import BLANK, DATED, MISSING, TEXT
from ..values.patterns import matches
from .grid import Grid

Counts = NDArray[np.int16]
_SAMPLE_ROWS = 5000
_COMMENT = r"(?s)(?:#|//|%).*"
_SHEET_ERROR = r"#[A-Z¡¿/0]+[!?]"


@dataclass(frozen=True)
class Rows:
    numeric: Mask
    """By column: it holds numbers or dates, and is no mere remark beside the table."""
    filled: Counts
    values: Counts
    words: Counts
    """Cells of text in the numeric columns."""
    comments: Mask

    def first_typical(self) -> int:
        """The first row that is as full of values as most are, and so is no title or detail."""
        values = np.where(self.comments[:_SAMPLE_ROWS], 0, self.values[:_SAMPLE_ROWS])
        if not values.any():
            return int(((self.values > 0) & ~self.comments).argmax())
        usual = np.sort(values[values > 0])[np.count_nonzero(values) // 2]
        full = values >= usual
        clean = full & (self.words[:_SAMPLE_ROWS] == 0)
        return int((clean if clean.any() else full).argmax())


def count_rows(grid: Grid) -> Rows:
    kinds = grid.kinds
    is_value, is_text = kinds >= DATED, kinds == TEXT
    has_values = _per_row(is_value) > 0
    comments = _comments(grid, has_values)
    data = has_values & ~comments
    values = np.array([np.count_nonzero(column & data) for column in is_value])
    words = np.array([np.count_nonzero(column & data) for column in is_text])
    numeric = (values > 0) & (values >= words) & (4 * values >= values.max())
    return Rows(
        numeric,
        _per_row(kinds != BLANK),
        _per_row(is_value[numeric]),
        _per_row(is_text[numeric]),
        comments,
    )


def _per_row(cells: Mask) -> Counts:
    counts: Counts = cells.sum(axis=0, dtype=np.int16)
    return counts


def _comments(grid: Grid, has_values: Mask) -> Mask:
    comments: Mask = grid.says(_COMMENT)[0]
    if comments.any():
        comments &= ~grid.says(_SHEET_ERROR)[0]
        if 2 * np.count_nonzero(comments & has_values) > np.count_nonzero(has_values):
            comments &= ~has_values  # Labels such as #1, #2.
    bare = (grid.kinds[0] == MISSING) & ~has_values
    if bare.any():
        comments[bare] = matches(grid.column(0).text.filter(bare), " *(?:#[^A-Za-z]*|//+)")
        comments[bare] &= ~(grid.kinds[1:, bare] == TEXT).any(axis=0)  # A column headed #.
    return comments
