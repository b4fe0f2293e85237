"""Find where a section's data start, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise

import numpy as np

from ...arrays import Mask
from ..values.cells import BLANK, DATED, STYLED, TEXT
from ..values.words import LABELS_HEADING, are_years, heading_of, in_order, is_name, is_unit
from .grid import Grid

_MOST_HEADING_ROWS = 3
_SAMPLE_ROWS = 5000
_FAULTY_VALUE = re.compile(r"[<>≤≥] ?(?:[-\d.]|LO[DQ])|[\d.]+[a-zA-Z][\d.]+$")
_FORMAT = re.compile(r"\d{0,3}[sndSND]|[FIAE]\d+(?:\.\d+)?|%[\d.]*[a-z]|Smp|Avg|Tot|Max|Min|Std|")
"""The rows of USGS files, Fortran and data loggers that say how each column is stored."""
_SURELY_UNIT = re.compile(r"(?!(?:day|week|month|year|hour|count|unit|in)$)\S.+|[%°]")
_UNIT_SIGN = re.compile(r"\S{0,8}(?:[°µμ‰²³]|\^-?\d|[^\W\d]/[^\W\d])\S{0,8}")


@dataclass(frozen=True)
class Header:
    start: int
    end: int
    """Its first row in the grid, and the first below it."""
    rows: tuple[list[str], ...] = ()
    """The cells of its rows, top first."""
    has_numbers: bool = False

    def headings(self, width: int) -> tuple[str, ...]:
        rows, units = self._without_formats(), [""] * width
        if not rows:
            return tuple(units)
        if len(rows) > 1 and _are_units(rows[-1], rows[-2]):
            units = rows.pop()
        names = rows[-1]
        names = _qualified(names, rows[:-1]) if len(rows) > 1 else _spread(names)
        pairs = zip(names, units, strict=True)
        return tuple(
            heading_of(name, "" if unit == name else heading_of(unit)) for name, unit in pairs
        )

    @property
    def doubtful_row(self) -> list[str]:
        """The cells of a heading row that might be taken for data."""
        rows = self._without_formats()
        if self.has_numbers:
            return rows[0]
        return rows[-1] if len(rows) > 1 and not _are_units(rows[-1], rows[-2]) else []

    def _without_formats(self) -> list[list[str]]:
        rows = list(self.rows)
        while len(rows) > 1 and all(map(_FORMAT.fullmatch, rows[-1])):
            if all(len(cell) < 2 for cell in rows[-1]):  # s and N are units.
                break
            rows.pop()
        return rows


def _qualified(names: list[str], above: list[list[str]]) -> list[str]:
    """Fill blanks from above, and tell "Rep 1" under Control from "Rep 1" under Treated."""
    upper = accumulate(above[-1], lambda last, cell: cell or last)  # As if merged across.
    both = [
        f"{top} {name}".strip() if top != name else name
        for top, name in zip(upper, names, strict=True)
    ]
    filled = list(filter(None, names))
    tells_apart = len(set(compress(both, names))) > len(set(filled)) and not _repeats_whole(names)
    if tells_apart:
        names = [
            names[0],
            *(each if name else "" for each, name in zip(both[1:], names[1:], strict=True)),
        ]
    return [
        name or next((row[index] for row in reversed(above) if row[index]), "")
        for index, name in enumerate(names)
    ]


def _spread(names: list[str]) -> list[str]:
    """In "Dose, Control, , , Treated, , ", each heading was merged across its replicates."""
    places = [index for index, name in enumerate(names) if name]
    steps = {later - earlier for earlier, later in pairwise([*places, len(names)][1:])}
    if places[:2] != [0, 1] or len(places) < 3 or len(steps) > 1:
        return names
    return list(accumulate(names, lambda last, name: name or last))


def _repeats_whole(names: list[str]) -> bool:
    """As in x, y, x, y, where the row above holds the titles of runs."""
    return min(Counter(filter(None, names)).values()) > 1


def _are_units(cells: list[str], above: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if "1" in filled and set(filled) <= {"1", "-", "–"}:
        return False
    known = [cell for cell in filled if is_unit(cell)]
    if 2 * len(known) > len(filled):
        return True
    # Units that are not known here pass in good company, under a full row of names.
    named = [name for name, cell in zip(above, cells, strict=True) if cell]
    if not all(named) or len(set(named)) < len(named):
        return False
    is_shared = len(set(filled)) < len(filled) and not _repeats_whole(cells[:1] + filled)
    is_one = len(set(filled)) == 1 < len(filled)
    is_likely = any(map(_SURELY_UNIT.fullmatch, known)) or any(map(_UNIT_SIGN.fullmatch, filled))
    return is_shared or is_one or (is_likely and all(len(cell) <= 14 for cell in filled))


def find_header(grid: Grid) -> Header:
    start = _first_typical(grid)
    top = slice(0, start + _MOST_HEADING_ROWS + 1)
    is_title = (grid.filled[top] == 1) & (grid.kinds[0, top] != BLANK)
    wordy = (grid.values[top] == 0) & (grid.words[top] > 0) & ~is_title & ~grid.comments[top]
    in_use = (grid.filled[top] > 0) & ~grid.comments[top]

    last = _last(in_use, start)
    if last is None or not (wordy[last] and _names_all(grid, last)):
        for row in (last, start):
            above = _last(in_use, row or 0)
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
    found = [grid.row(row) for row in range(first, bottom + 1)]
    while len(found) > 1 and any(map(_FAULTY_VALUE.match, found[-1])):
        found.pop()
    end = first + len(found)
    if end < start and any(below := grid.row(end)) and _are_units(below, [""] * grid.width):
        found.append(below)  # Units such as %, - and 1 do not look like words.
    return Header(first, first + len(found), tuple(found))


def _first_typical(grid: Grid) -> int:
    """The first row that is as full of values as most are, and so is no title or detail."""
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
    """The first column may go without a heading."""
    return bool(grid.words[row] + (grid.kinds[0, row] == BLANK) >= np.count_nonzero(grid.numeric))


def _without_heading_row(grid: Grid, start: int) -> Header:
    """The data begin below any title or detail. A comment just above them may be the headings."""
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
        first = last - bool(is_second and _are_units(grid.row(last), grid.row(last - 1)))
        return Header(first, last + 1, tuple(map(grid.row, range(first, last + 1))))
    return Header(last + 1, last + 1)


def _has_numbers_for_names(grid: Grid, row: int) -> bool:
    """Tell a row of headings such as "country, 2019, 2020" from a row of data."""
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
