"""Find a section's rows of headings, and make one heading for each column from them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from ...arrays import Mask
from ...headings import SCALE, is_known_unit, split_unit
from ..values.cells import BLANK, DATED, MISSING, STYLED, TEXT
from ..values.words import LABELS_HEADING, are_years, heading_of, in_order, is_name, is_unit
from .grid import Grid

_MOST_HEADING_ROWS = 3
"""These hold a heading that spans several columns, a name and a unit."""
_SAMPLE_ROWS = 5000
"""The first rows show how full a typical one is, even below a long preamble."""
_SCALE = re.compile(rf"(?:{SCALE})(?: ?[^\d.,].*)?")
_THOUSANDS = re.compile(rf"(?:{SCALE}|1(?:[ ,.']?000)+)(?: ?[^\d.,].*)?")
_FAULTY_VALUE = re.compile(r"[<>≤≥] ?(?:[-\d.]|LO[DQ])|[\d.]+[a-zA-Z][\d.]+$")
_FORMAT = re.compile(r"\d{0,3}[sndSND]|[FIAE]\d+(?:\.\d+)?|%[\d.]*[a-z]|Smp|Avg|Tot|Max|Min|Std|")
"""The rows of USGS files, Fortran and data loggers that say how each column is stored."""
_COMMON_NAME = re.compile(
    r"(?i)time|date|day|year\b|dose|conc|signal|value|temp|mass|ch\d|[xy]\d|.*_"
)
"""It breaks the tie between a row of names under a title and a row of units under names."""
_UNIT_SIGN = re.compile(
    rf"\S{{0,8}}(?:[°µμ‰²³]|\^-?\d|[^\W\d]/[^\W\d])\S{{0,8}}|%|.*[$€£¥₽₹]|(?:{SCALE}|1.?000\b).*"
)
_MOST_UNIT_CHARACTERS = 30
"""A longer cell is a description, and no unit."""


@dataclass(frozen=True)
class Header:
    """The rows of names, units and formats above the data."""

    start: int
    end: int
    """These two are the header's first row in the grid, and the first row below it."""
    rows: tuple[list[str], ...] = ()
    """The cells of its rows, top first."""
    has_numbers: bool = False

    def headings(self, width: int) -> tuple[str, ...]:
        """Return each column's name with its unit, such as "Mass (g)"."""
        rows, units = self._without_formats(), [""] * width
        if not rows:
            return tuple(units)
        if len(rows) > 1 and _are_units(rows[-1], rows[-2]):
            units = rows.pop()
        names = _qualified(rows[-1], rows[:-1]) if len(rows) > 1 else _spread(rows[0])
        units = ["" if unit == name else unit for name, unit in zip(names, units, strict=True)]
        return tuple(map(heading_of, names, map(heading_of, units)))

    @property
    def doubtful_row(self) -> list[str]:
        """Return the cells of a heading row that might be taken for data."""
        rows = self._without_formats()
        if self.has_numbers:
            return rows[0]
        return rows[-1] if len(rows) > 1 and not _are_units(rows[-1], rows[-2]) else []

    def _without_formats(self) -> list[list[str]]:
        """Return the rows, less any that only number replicates or say how values are stored."""
        rows = list(self.rows)
        if len(rows) > 1 and _numbers_replicates(rows[-1]):
            pairs = zip(rows[-2], _filled_across(rows[-2]), rows.pop(), strict=True)
            rows[-1] = [spread if number else name for name, spread, number in pairs]
        while len(rows) > 1 and all(map(_FORMAT.fullmatch, rows[-1])):
            if all(len(cell) < 2 for cell in rows[-1]):  # s and N are units.
                break
            rows.pop()
        return rows


def find_header(grid: Grid) -> Header:
    """Return the rows of headings above a section's first typical row, which may be none."""
    start = _first_typical(grid)
    top = slice(0, start + _MOST_HEADING_ROWS + 1)
    is_title = (grid.filled[top] == 1) & (grid.kinds[0, top] != BLANK)
    in_use = (grid.filled[top] > 0) & ~grid.comments[top]
    wordy = in_use & (grid.values[top] == 0) & (grid.words[top] > 0) & ~is_title
    # The first column may go without a name.
    wanted = np.count_nonzero(grid.numeric) - (grid.kinds[0, top] == BLANK)
    names_all = wordy & (grid.words[top] >= wanted)

    last = _last(in_use, start)
    if last is None or not names_all[last]:
        may_be_data = (grid.values[top] > 0) | (grid.kinds[:, top] == MISSING).any(axis=0)
        for row in (start,) if last is None else (last, start):
            # Rows such as Blank and DMSO lie between the headings and the first plain row.
            above = _last(wordy | (in_use & ~may_be_data), row)
            if (above is None or not names_all[above]) and _has_numbers_for_names(grid, row):
                end = row + 1 + bool(wordy[row + 1 : row + 2].any())
                return Header(row, end, tuple(map(grid.row, range(row, end))), has_numbers=True)
    bottom = _last(wordy, start)
    if bottom is None:
        return _without_heading_row(grid, start)
    return _header_of_words(grid, wordy, bottom, start)


def _header_of_words(grid: Grid, wordy: Mask, bottom: int, start: int) -> Header:
    """Return the rows of words that end at `bottom`, with any row of units or numbers below."""
    first = bottom
    while first > 0 and wordy[first - 1] and bottom - first + 1 < _MOST_HEADING_ROWS:
        first -= 1
    found = [grid.row(row) for row in range(first, bottom + 1)]
    is_apart = first == bottom > 1 and wordy[first - 2] and not grid.filled[first - 1]
    if is_apart and sum(map(is_unit, found[0])) > 1:  # An empty row parts names from their units.
        return Header(first - 2, first + 1, (grid.row(first - 2), found[0]))
    while len(found) > 1 and any(map(_FAULTY_VALUE.match, found[-1])):
        found.pop()
    if (end := first + len(found)) < grid.height:
        below = grid.row(end)
        # Units such as %, - and 1 do not look like words.
        are_units = end < start and any(below) and _are_units(below, [""] * grid.width)
        if are_units or _is_spanned(found[-1], below) or _are_scales(grid, end):
            found.append(below)
    return Header(first, first + len(found), tuple(found))


def _are_scales(grid: Grid, row: int) -> bool:
    """Return whether a row's only numbers are powers of ten such as $000, unlike those below."""
    columns = np.flatnonzero(grid.is_value[:, row]).tolist()
    cells, below = grid.row(row), grid.row(min(row + 1, grid.height - 1))
    words = compress(cells, grid.numeric & grid.is_text[:, row])
    has_unit = any(is_known_unit(word) or _THOUSANDS.fullmatch(word) for word in words)
    scale = _THOUSANDS if has_unit else _SCALE  # Only beside a unit is a bare 1000 no value.
    return bool(columns) and all(
        scale.fullmatch(cells[i])
        and not _SCALE.fullmatch(below[i])
        and not (cells[i].isdecimal() and below[i].startswith("0"))
        for i in columns
    )


def _is_spanned(names: list[str], below: list[str]) -> bool:
    """Return whether one heading stands over the columns that the next row numbers 1, 2, …"""
    second = below.index("2") if "2" in below else 0
    return _numbers_replicates(below) and names[second] in ("", names[second - 1])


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
    """Return the last of the marked rows above this one, if there is any."""
    found = rows[:before].nonzero()[0]
    return int(found[-1]) if len(found) else None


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
        is_pair = last > 0 and grid.comments[last - 1] and grid.words[last - 1] == grid.words[last]
        first = last - 1 if is_pair and _are_units(grid.row(last), grid.row(last - 1)) else last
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


def _qualified(names: list[str], above: list[list[str]]) -> list[str]:
    """Return the names with what the rows above add, such as Control above "Rep 1"."""
    upper, filled = _filled_across(above[-1]), list(filter(None, names))
    pairs = zip(upper, names, strict=True)
    both = [name if top == name else f"{top} {name}".strip() for top, name in pairs]
    # Two full rows of words may be names and units in any language, so neither is dropped.
    is_full = len(above) == 1 and all(compress(above[0], names))
    if is_full and not any(map(_is_surely_name, filled)) and not upper[0].endswith(":"):
        names = both
    elif len(set(compress(both, names))) > len(set(filled)):  # The row above tells them apart.
        do_go_round = min(Counter(filled).values()) > 1 and filled[0] != filled[1]
        if not do_go_round:  # As x, y, x, y do, under the titles of runs.
            names = [both[index] if index and name else name for index, name in enumerate(names)]
    nearest = (next(filter(None, cells), "") for cells in zip(names, *above[::-1], strict=True))
    return list(nearest)


def _spread(names: list[str]) -> list[str]:
    """Return "Dose, Control, , Treated, " with each merged heading over all its replicates."""
    places = [index for index, name in enumerate(names) if name]
    steps = {later - earlier for earlier, later in pairwise([*places, len(names)][1:])}
    if places[:2] != [0, 1] or len(places) < 3 or len(steps) > 1:
        return names
    return _filled_across(names)


def _filled_across(cells: list[str]) -> list[str]:
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def _numbers_replicates(cells: list[str]) -> bool:
    """Return whether the row is the 1, 2, 3 beneath a heading that spans its replicates."""
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 3 else -9 for cell in cells if cell]
    counts_on = all(later in (1, earlier + 1) for earlier, later in pairwise(numbers))
    return not cells[0] and numbers[:2] == [1, 2] and counts_on


def _are_units(cells: list[str], above: list[str]) -> bool:
    """Return whether a row holds the units of the names above it."""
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
    if len(set(filled)) == 1 < len(filled):
        return True
    if any(len(cell) > _MOST_UNIT_CHARACTERS or split_unit(cell)[1] for cell in filled):
        return False
    has_unit = any(len(cell) > 1 and not _COMMON_NAME.match(cell) for cell in known)
    if has_unit or any(map(_UNIT_SIGN.fullmatch, filled)):
        return True
    are_names_lower = any(name.islower() and len(name) > 1 for name in named)
    are_lower = any(cell[0].islower() for cell in filled) and not are_names_lower
    return are_lower and not any(map(_is_surely_name, filled))


def _is_surely_name(cell: str) -> bool:
    """Return whether a cell is a symbol, a common name, or a name with its own unit."""
    is_symbol = len(cell) == 1 and cell.isascii()
    return is_symbol or bool(_COMMON_NAME.match(cell) or split_unit(cell)[1])
