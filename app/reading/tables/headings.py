"""Find where a table's data start, and what its columns are called."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Mask
from ...messages import Note, listing
from ..text import quoted
from ..values.cells import BLANK, TEXT
from ..values.words import heading_of, is_unit
from .grid import Grid
from .number_headings import has_numbers_for_names
from .rows import Rows

_MOST_HEADING_ROWS = 3
_FAULTY_VALUE = re.compile(r"[<>≤≥] ?(?:[-\d.]|LO[DQ])|[\d.]+[a-zA-Z][\d.]+$")


@dataclass(frozen=True)
class Header:
    end: int
    """The first row of the grid below it."""
    rows: tuple[list[str], ...] = ()
    """The cells of its rows, top first."""
    is_doubtful: bool = False
    """Its last row might be taken for data."""

    def headings(self, width: int) -> tuple[str, ...]:
        rows, units = list(self.rows), [""] * width
        if len(rows) > 1 and _are_units(rows[-1]):
            units = rows.pop()
        names = (next((row[i] for row in reversed(rows) if row[i]), "") for i in range(width))
        return tuple(heading_of(name, unit) for name, unit in zip(names, units, strict=True))

    def notes(self) -> tuple[Note, ...]:
        if not self.is_doubtful:
            return ()
        shown = listing([quoted(cell) for cell in self.rows[-1] if cell], 4)
        return (Note("headings", f"Read as headings: {shown}."),)


def find_header(grid: Grid, rows: Rows) -> Header:
    start = rows.first_typical()
    is_title = (rows.filled == 1) & (grid.kinds[0] != BLANK)
    wordy = (rows.values == 0) & (rows.words > 0) & ~is_title & ~rows.comments
    in_use = (rows.filled > 0) & ~rows.comments

    for row in (_last(in_use, start), start):
        above = _last(in_use, row or 0)
        is_named = above is not None and wordy[above] and _names_all(grid, rows, above)
        if row is not None and not is_named and has_numbers_for_names(grid, rows, row):
            return Header(row + 1, (grid.row(row),), is_doubtful=True)

    bottom = _last(wordy, start)
    if bottom is None:
        return _without_heading_row(grid, rows, start)
    top = bottom
    while top > 0 and wordy[top - 1] and bottom - top + 1 < _MOST_HEADING_ROWS:
        top -= 1
    found = [grid.row(row) for row in range(top, bottom + 1)]
    while len(found) > 1 and any(map(_FAULTY_VALUE.match, found[-1])):
        found.pop()
    if top + len(found) < start and _are_units(below := grid.row(top + len(found))):
        found.append(below)  # Units such as %, - and 1 do not look like words.
    return Header(top + len(found), tuple(found), len(found) > 1 and not _are_units(found[-1]))


def _last(rows: Mask, before: int) -> int | None:
    found = np.flatnonzero(rows[:before])
    return int(found[-1]) if len(found) else None


def _names_all(grid: Grid, rows: Rows, row: int) -> bool:
    """The first column may go without a heading."""
    return bool(rows.words[row] + (grid.kinds[0, row] == BLANK) >= rows.numeric.sum())


def _are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    is_data = "1" in filled and set(filled) <= {"1", "-", "–"}
    return 2 * sum(map(is_unit, filled)) > len(filled) and not is_data


def _without_heading_row(grid: Grid, rows: Rows, start: int) -> Header:
    """The data begin below any title or detail. A comment just above them may be the headings."""
    is_title = (grid.kinds == TEXT).any(axis=0) & (rows.values == 0)
    is_set_apart = np.roll(rows.filled == 0, -1) | grid.says(".*[:=]")[0]
    last = _last(rows.comments | is_title | (is_set_apart & (rows.words > 0)), start)
    if last is None:
        return Header(0)
    fits = rows.comments[last] and rows.words[last] >= max(rows.numeric.sum() - 1, 2)
    return Header(last + 1, (grid.row(last),) if fits else ())
