"""Find a section's rows of headings, and so where its data start."""

import re
from itertools import compress

import numpy as np

from ....arrays import Mask
from ....headings import SCALE
from ...values.cells import BLANK, DATED, MISSING, STYLED, TEXT
from ...values.words import LABELS_HEADING, are_years, in_order, is_name, is_unit
from .grid import Grid
from .headings import Header, are_units, numbers_replicates

_MOST_HEADING_ROWS = 3
_SAMPLE_ROWS = 5000
_SCALE = re.compile(rf"(?:{SCALE})(?: ?[^\d.,].*)?")
_FAULTY_VALUE = re.compile(r"[<>≤≥] ?(?:[-\d.]|LO[DQ])|[\d.]+[a-zA-Z][\d.]+$")


def find_header(grid: Grid) -> Header:
    start = _first_typical(grid)
    top = slice(0, start + _MOST_HEADING_ROWS + 1)
    is_title = (grid.filled[top] == 1) & (grid.kinds[0, top] != BLANK)
    wordy = (grid.values[top] == 0) & (grid.words[top] > 0) & ~is_title & ~grid.comments[top]
    in_use = (grid.filled[top] > 0) & ~grid.comments[top]
    may_be_data = ~wordy & ((grid.values[top] > 0) | (grid.kinds[:, top] == MISSING).any(axis=0))

    last = _last(in_use, start)
    if last is None or not (wordy[last] and _names_all(grid, last)):
        for row in (last, start):
            # Rows such as Blank and DMSO lie between the headings and the first plain row.
            above = _last(in_use & ~may_be_data, row or 0)
            is_named = above is not None and wordy[above] and _names_all(grid, above)
            if row is not None and not is_named and _has_numbers_for_names(grid, row):
                end = row + 1 + bool(wordy[row + 1 : row + 2].any())
                return Header(row, end, tuple(map(grid.row, range(row, end))), has_numbers=True)
    bottom = _last(wordy, start)
    if bottom is None:
        return _without_heading_row(grid, start)
    first = bottom
    while first > 0 and wordy[first - 1] and bottom - first + 1 < _MOST_HEADING_ROWS:
        first -= 1
    if (
        first == bottom > 1
        and wordy[first - 2]
        and not grid.filled[first - 1]
        and sum(map(is_unit, grid.row(first))) > 1
    ):
        return Header(first - 2, first + 1, (grid.row(first - 2), grid.row(first)))
    found = [grid.row(row) for row in range(first, bottom + 1)]
    while len(found) > 1 and any(map(_FAULTY_VALUE.match, found[-1])):
        found.pop()
    end = first + len(found)
    if end < start and any(below := grid.row(end)) and are_units(below, [""] * grid.width):
        found.append(below)  # Units such as %, - and 1 do not look like words.
    elif end < grid.height and (
        _is_spanned(found[-1], below := grid.row(end)) or _are_scales(grid, end)
    ):
        found.append(below)
    return Header(first, first + len(found), tuple(found))


def _are_scales(grid: Grid, row: int) -> bool:
    """Return whether a row's only numbers are powers of ten such as $000, unlike those below."""
    columns = np.flatnonzero(grid.is_value[:, row]).tolist()
    cells, below = grid.row(row), grid.row(min(row + 1, grid.height - 1))
    return bool(columns) and all(
        _SCALE.fullmatch(cells[i])
        and not _SCALE.fullmatch(below[i])
        and not (cells[i].isdecimal() and below[i].startswith("0"))
        for i in columns
    )


def _is_spanned(names: list[str], below: list[str]) -> bool:
    """Return whether one heading stands over the columns that the next row numbers 1, 2, …"""
    second = below.index("2") if "2" in below else 0
    return numbers_replicates(below) and names[second] in ("", names[second - 1])


def _first_typical(grid: Grid) -> int:
    """Return the first row that is as full of values as most are, and so is no title or detail."""
    values = np.where(grid.comments[:_SAMPLE_ROWS], 0, grid.values[:_SAMPLE_ROWS])
    counts = np.sort(values[values > 0])
    if not len(counts):
        return int(((grid.values > 0) & ~grid.comments).argmax())
    full = values >= counts[len(counts) // 2]
    clean = full & (grid.words[:_SAMPLE_ROWS] == 0)
    return int((clean if clean.any() else full).argmax())


def _last(rows: Mask, before: int) -> int | None:
    found = rows[:before].nonzero()[0]
    return int(found[-1]) if len(found) else None


def _names_all(grid: Grid, row: int) -> bool:
    """Return whether a row names every column of numbers. The first may go without."""
    return bool(grid.words[row] + (grid.kinds[0, row] == BLANK) >= np.count_nonzero(grid.numeric))


def _without_heading_row(grid: Grid, start: int) -> Header:
    """Return a header that ends below any title. A comment above the data may be the headings."""
    if not start:
        return Header(0, 0)
    is_title = grid.is_text.any(axis=0) & (grid.values == 0)
    is_set_apart = np.roll(grid.filled == 0, -1) | grid.says(".*[:=]")[0]
    last = _last(grid.comments | is_title | (is_set_apart & (grid.words > 0)), start)
    if last is None:
        return Header(0, 0)
    if grid.comments[last] and grid.words[last] >= max(grid.numeric.sum() - 1, 2):
        # Names may have their units in a second comment.
        is_second = (
            last > 0 and grid.comments[last - 1] and grid.words[last - 1] == grid.words[last]
        )
        first = last - bool(is_second and are_units(grid.row(last), grid.row(last - 1)))
        return Header(first, last + 1, tuple(map(grid.row, range(first, last + 1))))
    return Header(last + 1, last + 1)


def _has_numbers_for_names(grid: Grid, row: int) -> bool:
    """Return whether a row is headings such as "country, 2019, 2020", and not data."""
    following = np.flatnonzero(grid.values[row + 1 : row + 200])
    if not grid.values[row] or not len(following):
        return False
    below = row + 1 + following[0]
    cells, kinds = grid.row(row), grid.kinds[:, row]
    words = list(compress(cells, grid.numeric & (kinds == TEXT)))
    columns = grid.numeric & (kinds >= STYLED)
    numbers = grid.plain(columns, row).tolist()
    if 2 * sum(map(is_name, words)) < len(words):
        return False
    if not numbers:
        under_dates = grid.kinds[grid.numeric & (kinds == DATED), below]
        return len(under_dates) > 1 and bool((under_dates >= STYLED).all())

    has_labels = not grid.numeric[0] and grid.kinds[0, below] == TEXT
    if are_years(numbers) and len(numbers) + len(words) > 1:
        # Numbers near 2000 are data if those below them are of the same sort.
        low, high = (1800, 2100) if has_labels else (400, 5000)
        next_numbers = grid.plain(columns, below)
        return bool(words) or not ((low <= next_numbers) & (next_numbers <= high)).any()
    is_series = len(numbers) > 1 and in_order(numbers)
    if kinds[grid.numeric][0] == TEXT:
        is_wavelength = numbers[0] >= 100 and numbers[0].is_integer()
        return is_series or is_wavelength or len(words) > 1
    if kinds[0] == BLANK:  # pandas numbers its columns from 0.
        return is_series and (has_labels or numbers == [*range(len(numbers))])
    is_unique = cells[0] != grid.row(below, 1)[0]
    return is_series and has_labels and is_unique and bool(LABELS_HEADING.fullmatch(cells[0]))
