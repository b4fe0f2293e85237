"""Find grids of wells, with lettered rows and numbered columns, in a text such as an export."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from ..messages import InputError
from ..reading.values.cells import DATED, is_value, kind_of

ROW_NAMES = (*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF"))
_MOST_COLUMNS = 48
"""With the 32 rows from A to AF, this is the largest plate, of 1,536 wells."""
_FEWEST_WELLS = 6
"""The smallest plate has this many."""

_SEPARATORS = "\t;,| "
_LETTERED_ROW = re.compile(r"""\n[\t;,| "]{0,40}[B-Hb-h]"?[\t;,| ]""")
_NOT_A_TITLE = re.compile(r"(?i)[\W\d_]*|rows?|wells?|index|row ?[/\\] ?col\w*|sep=.?|.*\d:\d\d.*")
"""A line with a time of day would give next week's plate another heading."""
_MOST_GRIDS = 50
"""Each grid becomes a column of the table, so their number is bounded."""
_MOST_LINES = 8 * len(ROW_NAMES)
"""These are enough for a reader that gives each row a line for each of eight wavelengths."""

Lines = Sequence[Sequence[str]]


@dataclass(frozen=True)
class WellGrid:
    """One block of cells in the shape of a plate."""

    title: str
    """The text in its corner, on the line above it or at the end of its rows, if there is any."""
    rows: tuple[str, ...]
    columns: tuple[int, ...]
    cells: dict[str, str]
    """The text in each well, such as B7, row by row."""

    @property
    def filled(self) -> int:
        """The number of wells that hold anything."""
        return sum(map(bool, self.cells.values()))

    @property
    def amounts(self) -> int:
        """The number of wells that hold a number, with or without a unit."""
        return sum(map(is_amount, self.cells.values()))

    @property
    def is_worded(self) -> bool:
        """Whether most of the wells in use hold names."""
        return 2 * self.amounts < self.filled


def is_amount(cell: str) -> bool:
    """Return whether a cell holds a number, with or without a unit."""
    return is_value(cell) and kind_of(cell) != DATED


def may_hold_plate(text: str) -> bool:
    """Return whether some line starts as a plate's row does, which is much quicker to tell."""
    return _LETTERED_ROW.search(text) is not None


def find_grids(text: str, field: str) -> list[WellGrid]:
    """Return the grids in the text, from top to bottom and from left to right."""
    for separator in _SEPARATORS:
        lines = _split_lines(text, separator) if separator in text else []
        grids = list(_grids(lines, separator, field))
        if len(grids) > _MOST_GRIDS:
            raise InputError(field, f"There are more than {_MOST_GRIDS} grids of wells.")
        if grids:
            return grids
    return []


def bare_grid(text: str, rows: tuple[str, ...], columns: tuple[int, ...]) -> WellGrid | None:
    """Return a block of cells that has no letters as a grid of this shape, if it has that shape."""
    text = re.sub(r"\Asep=.\n", "", text).strip("\r\n")
    for separator in _SEPARATORS:
        lines = _split_lines(text, separator)
        lines = lines[1:] if lines and lines[0] == [*map(str, columns)] else lines
        if len(lines) == len(rows) and max(map(len, lines)) == len(columns):
            lettered = {row: [line] for row, line in zip(rows, lines, strict=True)}
            return next(_layers(lettered, 0, columns, ()))
    return None


def _split_lines(text: str, separator: str) -> list[list[str]]:
    """Return the cells of each line, without the spaces round them."""
    lines = text.splitlines()
    if separator == " ":
        return [line.split() for line in lines]
    try:
        rows = [next(csv.reader([line], delimiter=separator), []) for line in lines]
    except csv.Error:  # A cell of more than 128 kB is no well's.
        return []
    return [[cell.strip() for cell in row] for row in rows]


def _grids(lines: Lines, separator: str, field: str) -> Iterator[WellGrid]:
    """Yield the grids under each run of column numbers that has lettered rows below it."""
    filled = [index for index, line in enumerate(lines) if any(line)]
    for place, top in enumerate(filled[:-1]):
        for start, numbers in _numbered_runs(lines[top]):
            if (letter := _letter_column(lines[top], start, lines[filled[place + 1]])) is None:
                continue
            below = [lines[index] for index in filled[place + 1 : place + 1 + _MOST_LINES]]
            rows = _lettered_rows(below, letter)
            if len(rows) < 2 or len(rows) * len(numbers) < _FEWEST_WELLS:
                continue
            is_spaced = separator == " "
            first = letter + 1 if is_spaced else max(start, letter + 1)
            _check_widths(rows, first + len(numbers), separator, field)
            corner = " ".join(lines[top][:start]) if is_spaced else _cell(lines[top], start - 1)
            yield from _layers(rows, first, numbers, (corner, _title_above(lines, top, is_spaced)))


def _letter_column(header: Sequence[str], start: int, below: Sequence[str]) -> int | None:
    """Return where the letters stand under a header whose numbers begin at `start`, if they do.

    A header's empty corner is often lost in pasting, and always between spaces. A row of wells
    whose own values count up is no header.
    """
    for column in (start - 1, 0):
        if (row := _row_number(below, column)) >= 0:
            return None if row > 0 and _row_number(header, column) == row - 1 else column
    return None


def _numbered_runs(line: Sequence[str]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield where each run of column numbers such as 1, 2, 3 starts, and those numbers."""
    numbers = [int(cell) if re.fullmatch("[0-9]{1,2}", cell) else -2 for cell in line]
    start = 0
    for index in range(1, len(numbers) + 1):
        if index == len(numbers) or numbers[index] != numbers[index - 1] + 1:
            run = tuple(numbers[start:index])
            if len(run) > 1 and run[0] >= 1 and run[-1] <= _MOST_COLUMNS:
                yield start, run
            start = index


def _cell(line: Sequence[str], index: int) -> str:
    return line[index] if 0 <= index < len(line) else ""


def _row_number(line: Sequence[str], index: int) -> int:
    """Return which of the first eight rows, from 0, a cell names, or -1. X and Y start no plate."""
    name = _cell(line, index).upper()
    return ROW_NAMES.index(name) if name in ROW_NAMES[:8] else -1


def _lettered_rows(lines: Lines, letter: int) -> Mapping[str, Lines]:
    """Return the lines of each row. A reader writes further wavelengths on lines with no letter."""
    names = ROW_NAMES[_row_number(lines[0], letter) :]
    lettered = (i for i, line in enumerate(lines) if i and _cell(line, letter))
    depth = next(lettered, len(lines))
    rows: dict[str, Lines] = {}
    for name, index in zip(names, range(0, len(lines), depth), strict=False):
        if _cell(lines[index], letter).upper() != name:
            break
        rows[name] = lines[index : index + depth]
    return rows


def _check_widths(rows: Mapping[str, Lines], width: int, separator: str, field: str) -> None:
    """Refuse a row whose cells do not match its wells, as when a cell holds a comma or a space."""
    # In a reader's CSV file, every row may end with the same wavelength.
    has_own_ends = len({_cell(lines[0], width) for lines in rows.values()}) > 1
    for name, (line, *_) in rows.items():
        is_cut_at_commas = separator == "," and has_own_ends and _cell(line, width)
        if is_cut_at_commas or (separator == " " and len(line) != width):
            raise InputError(
                field,
                f"Row {name} of the plate does not have one cell for each column. Separate the "
                "wells with tabs, as a spreadsheet does when you copy them.",
            )


def _title_above(lines: Lines, top: int, is_spaced: bool) -> str:
    """Return the one cell above a grid, or above an empty line if it stands alone there."""

    def cells(index: int) -> list[str]:
        return [cell for cell in lines[index] if cell] if index >= 0 else []

    above = cells(top - 1 if cells(top - 1) or cells(top - 3) else top - 2)
    is_title = (is_spaced or len(above) == 1) and _row_number(above, 0) < 0
    return " ".join(above) if is_title else ""


def _layers(
    rows: Mapping[str, Lines], first: int, numbers: tuple[int, ...], titles: Sequence[str]
) -> Iterator[WellGrid]:
    """Yield a grid for each of the lines that a row has."""
    shared_title = next((title for title in titles if not _NOT_A_TITLE.fullmatch(title)), "")
    depth = min(map(len, rows.values()))
    for layer in range(depth):
        ends = {_cell(lines[layer], first + len(numbers)) for lines in rows.values()}
        title = ends.pop() if depth > 1 and len(ends) == 1 else shared_title
        cells = {
            f"{name}{number}": _cell(lines[layer], first + place)
            for name, lines in rows.items()
            for place, number in enumerate(numbers)
        }
        title = f"Signal {title}" if title[:1].isdigit() else title
        yield WellGrid(title.rstrip(":")[:100], tuple(rows), numbers, cells)
