"""Marks such as x and (c), which stand where a number is withheld."""

import numpy as np

from ...messages import Note, listing
from ..text import quoted
from ..values.patterns import distinct, matches
from .grid import Grid

_MARK = r"[^\W\d_oOlI]|[(\[][^\W\d_]{1,2}[)\]]"
"""The letters o, l and I are more likely slips for 0 and 1."""
_WORD = r"[^\d#<>]{1,12}"


def with_marks_as_gaps(grid: Grid) -> tuple[Grid, tuple[Note, ...]]:
    """Return the grid with a gap for each mark in a column whose numbers go on around it."""
    is_under_value = np.zeros_like(grid.is_text)
    is_under_value[:, 1:] = grid.is_text[:, 1:] & grid.is_value[:, :-1]
    if not is_under_value.any():
        return grid, ()
    is_over_value = np.roll(grid.is_value, -1, axis=1)
    columns, rows = np.nonzero(grid.is_text & (grid.numeric[:, None] | is_over_value))
    spellings, codes = distinct(grid.text_at(columns, rows))
    lowest, highest = np.full(grid.height, len(codes)), np.zeros(grid.height, np.int64)
    np.minimum.at(lowest, rows, codes)
    np.maximum.at(highest, rows, codes)
    # Headings differ from one another, and a title stands alone in its row.
    may_be_gap = (lowest == highest)[rows] | (grid.values[rows] > 0)
    # A word is a mark too if it fills the columns of numbers in several rows.
    fills_row = (grid.words[rows] > 1) & (grid.values[rows] == 0) & (lowest == highest)[rows]
    recurs = np.bincount(codes, fills_row / np.maximum(grid.words[rows], 1), len(spellings)) > 1.5
    is_mark = matches(spellings, _MARK) | (matches(spellings, _WORD) & recurs)
    may_be_gap &= is_mark[codes] & (grid.filled[rows] > 1) & grid.numeric[columns]
    last_values = grid.height - 1 - grid.is_value[:, ::-1].argmax(axis=1)
    goes_on = (rows < last_values[columns]) | (columns > grid.numeric.argmax())
    marks = np.unique(codes[may_be_gap & is_under_value[columns, rows] & goes_on])
    if not len(marks):
        return grid, ()
    is_gap = np.zeros(len(grid.cells), bool)
    is_gap[grid.column_places[columns] + grid.row_places[rows]] = may_be_gap & np.isin(codes, marks)
    names = listing([quoted(spellings[code]) for code in marks.tolist()])
    note = Note("missing_code", f"Read as no value: {names}.")
    return Grid.of(grid.cells.blanked(is_gap), grid.width), (note,)
