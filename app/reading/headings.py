"""Find where a table's data start, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Mask
from ..messages import Note, listing
from .cells import BLANK, DATED, STYLED, TEXT
from .grid import Grid
from .rows import Rows
from .text import quoted
from .words import heading_of, is_name, is_unit

_MOST_HEADING_ROWS = 3


@dataclass(frozen=True)
class Header:
    end: int
    """The first row of the grid below it."""
    rows: tuple[list[str], ...] = ()
    """The cells of its rows, top first."""
    notes: tuple[Note, ...] = ()

    def headings(self, width: int) -> tuple[str, ...]:
        rows, units = list(self.rows), [""] * width
        if len(rows) > 1 and _are_units(rows[-1]):
            units = rows.pop()
        names = (next((row[i] for row in reversed(rows) if row[i]), "") for i in range(width))
        return tuple(heading_of(name, unit) for name, unit in zip(names, units, strict=True))


def find_header(grid: Grid, rows: Rows) -> Header:
    start = rows.first_typical()
    above = slice(0, start)
    is_title = (rows.filled[above] == 1) & (grid.kinds[0, above] != BLANK)
    wordy = (rows.values[above] == 0) & (rows.words[above] > 0) & ~is_title
    named = _last(wordy & ~rows.comments[above])
    is_complete = named is not None and rows.words[named] >= rows.numeric.sum() - (
        grid.kinds[0, named] == BLANK
    )
    previous = _last((rows.filled[above] > 0) & ~rows.comments[above])
    for row in (previous, start):
        if row is not None and _has_numbers_for_names(
            grid, rows, row, is_complete and named == _last((rows.filled[:row] > 0))
        ):
            cells = grid.row(row)
            shown = listing([quoted(cell) for cell in cells if cell], 4)
            return Header(row + 1, (cells,), (Note("headings", f"{shown} are read as headings."),))
    if named is None:
        return _commented_header(grid, rows, start)
    if previous is not None and previous == named + 1 and _are_units(grid.row(previous)):
        named = previous
    top = named
    while (
        top > max(named - _MOST_HEADING_ROWS + 1, 0)
        and wordy[top - 1]
        and not rows.comments[top - 1]
    ):
        top -= 1
    found = [grid.row(row) for row in range(top, named + 1)]
    while len(found) > 1 and any(
        re.match(r"[<>≤≥]|[\d.]+[a-zA-Z][\d.]+$", cell) for cell in found[-1]
    ):
        found.pop()  # Limits or slips of the hand in every column: a row of data.
    return Header(top + len(found), tuple(found))


def _last(rows: Mask) -> int | None:
    return int(np.flatnonzero(rows)[-1]) if rows.any() else None


def _are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells[1:] if cell] or cells[:1]
    units = sum(map(is_unit, filled)) + is_unit(cells[0])
    return 2 * units > sum(map(bool, cells)) and not all(cell in "-–1" for cell in cells)


def _commented_header(grid: Grid, rows: Rows, start: int) -> Header:
    """No heading row: the last comment serves if it fits, and the data start below any title."""
    above = slice(0, start)
    has_text = (grid.kinds[:, above] == TEXT).any(axis=0)
    is_detail = (rows.words[above] > 0) & (
        (rows.filled[1 : start + 1] == 0) | grid.says(".*[:=]")[0, above]
    )
    last = _last(rows.comments[above] | (has_text & (rows.values[above] == 0)) | is_detail)
    if last is None:
        return Header(0)
    fits = rows.comments[last] and rows.words[last] >= max(rows.numeric.sum() - 1, 2)
    return Header(last + 1, (grid.row(last),) if fits else ())


def are_years(numbers: list[float]) -> bool:
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    in_order = all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)
    return in_order and all(1800 <= number <= 2100 and number.is_integer() for number in numbers)


def _has_numbers_for_names(grid: Grid, rows: Rows, row: int, is_under_names: bool) -> bool:
    """Whether a row that holds values is the heading row, such as "country, 2019, 2020"."""
    below = np.flatnonzero(rows.values[row + 1 : row + 200]) + row + 1
    if is_under_names or not rows.values[row] or not len(below):
        return False
    kinds = grid.kinds[rows.numeric]
    plain = grid.plain[rows.numeric]
    is_number = kinds[:, row] >= STYLED
    numbers = plain[is_number, row].tolist()
    cells = [cell for cell, wanted in zip(grid.row(row), rows.numeric, strict=True) if wanted]
    words = [cell for cell, kind in zip(cells, kinds[:, row], strict=True) if kind == TEXT]
    if not all(map(is_name, words)):
        return False
    if not numbers:  # Dates above numbers.
        return (
            bool((kinds[kinds[:, row] == DATED][:, below] >= STYLED).all()) and rows.values[row] > 1
        )
    if are_years(numbers) and len(numbers) + len(words) > 1:
        return bool(words) or not _continues(numbers, plain[is_number, below[0]].tolist())
    in_order = len(numbers) > 1 and numbers in (sorted(set(numbers)), sorted(set(numbers))[::-1])
    if kinds[0, row] == TEXT:
        return in_order or len(words) > 1 or (numbers[0] >= 100 and numbers[0].is_integer())
    # pandas numbers both its rows and its columns from 0.
    return bool(grid.kinds[0, row] == BLANK and numbers == [*range(max(len(numbers), 2))])


def _continues(first: list[float], second: list[float]) -> bool:
    return all(abs(one - other) <= 150 for one, other in zip(first, second, strict=True))
