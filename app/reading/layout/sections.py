"""Read one section of a grid: which way up it lies, its headings, and its rows of data."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ...arrays import Integers, Mask
from ...headings import Headings, without_unit
from ...messages import InputError
from ..choices import Choices
from ..text import MOST_COLUMNS
from ..values.cells import BLANK, DATED, QUANTITY
from ..values.words import are_years, heading_of, in_order, is_name, stems
from .grid import Grid
from .headers import Header, find_header
from .summaries import not_data

_MOST_ROWS_TO_TURN = 400
"""Unless the user asks, no more rows are turned than a plate's wells and the rows above them."""
_MOST_UNNAMED_SERIES = 102
"""More rows than the 96 wells of a plate, and a few, are taken for observations."""
_MOST_LABEL_COLUMNS = 4
"""The names of rows stand in the first columns of text, so only those are searched."""
_MOST_TITLES = 9
"""Only so many rows between the headings and the data are tried as the title of a run."""
_AXIS_NAME = re.compile(r"x|years?|jahr|année|año|anno|ano", re.IGNORECASE)
_SWEEP_NAME = re.compile(r"time|zeit|cycle(?: nr\.?)?|wavelength", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    """Rows of a source that belong together: titles, headings, data and what follows them."""

    span: slice
    """The section's rows in the source."""
    grid: Grid
    """The section's cells, turned if need be so that the series lie in columns."""
    header: Header
    names: Headings
    body: Mask
    """The rows of `grid` that are data."""
    summaries: Mask
    """The rows of `grid` that are totals, means and the like."""
    turned_rows: Integers | None = None
    """If it lay on its side, the source's rows that became its columns."""

    @cached_property
    def data(self) -> Grid:
        """Return the rows of data."""
        first, count = int(self.body.argmax()), int(np.count_nonzero(self.body))
        is_unbroken = self.body[first : first + count].all()
        return self.grid.rows(slice(first, first + count) if is_unbroken else self.body)

    @cached_property
    def points(self) -> int:
        """Return the number of rows of data with at least two values."""
        return int(np.count_nonzero(self.body & (self.grid.values > 1)))

    @cached_property
    def is_headed(self) -> bool:
        """Return whether most of its columns of numbers have a heading."""
        named = list(compress(self.names.all, self.grid.numeric))
        return 2 * sum(map(bool, named)) > len(named)

    @property
    def top(self) -> int:
        """Return the source's row where its headings start, or else its data."""
        if self.turned_rows is not None:
            return int(self.turned_rows[0])
        return int(self.span.start + self.header.start)

    @property
    def bottom(self) -> int:
        """Return the source's row below its last row of data."""
        if self.turned_rows is not None:
            return int(self.turned_rows[-1]) + 1
        return int(self.span.stop - self.body[::-1].argmax())


def read_section(grid: Grid, span: slice, turned_rows: Integers | None = None) -> Section:
    """Return the section that a part of the source makes, with its series taken to be columns."""
    header = find_header(grid)
    aliases = tuple([*map(heading_of, row)] for row in header.rows)
    body = (grid.filled > 0) & ~grid.comments
    body[: header.end] = False
    summaries, footer = not_data(grid, body) if body.any() else (body, body)
    body = body & ~summaries & ~footer
    # The name of the first run may stand under the headings, alone in a column of numbers.
    titles = min(int(grid.has_data[header.end :].argmax()), _MOST_TITLES) if body.any() else 0
    for row in range(header.end, header.end + titles):
        is_alone = grid.filled[row] == 1 and grid.is_text[0, row] and grid.numeric[0]
        body[row] &= not (is_alone and is_name(grid.line(row)))
    names = Headings(header.headings(grid.width), aliases)
    return Section(span, grid, header, names, body, summaries, turned_rows)


def upright(section: Section, choices: Choices) -> Section:
    """Return the section itself or, if it lies on its side, turned."""
    if choices.layout == "columns" or not len(rows := _rows_to_turn(section, choices)):
        return section
    if len(rows) > MOST_COLUMNS:
        raise InputError("layout", f"At most {MOST_COLUMNS:,} rows can each be read as a series.")
    grid = section.grid.rows(rows).turned()
    # Rows of labels may start below an empty corner, or after empty columns.
    grid = grid.rows(slice(int((grid.filled > 0).argmax()), None))
    return read_section(grid, section.span, rows + section.span.start)


def _rows_to_turn(section: Section, choices: Choices) -> Integers:
    """Return the rows that hold a series each, or none if the series lie in columns."""
    grid, header = section.grid, section.header
    if choices.layout == "rows" or _are_row_labels(section, choices):
        rows = np.flatnonzero((grid.filled > 1) & ~grid.comments)
        return rows[rows >= header.end - bool(header.rows)]
    is_series = grid.values > 1
    if grid.width < 3 or np.count_nonzero(is_series) > _MOST_ROWS_TO_TURN:
        return np.empty(0, np.int64)
    data = np.flatnonzero(is_series | ((grid.found_kinds == QUANTITY).sum(axis=0) > 2))
    return data if len(data) > 1 and _lies_in_rows(grid, data) else data[:0]


def _are_row_labels(section: Section, choices: Choices) -> bool:
    """Return whether a column that is asked for heads a row instead."""
    grid, asked = section.grid, (*choices.x_columns, *choices.y_columns)
    lacking = [name for name in asked if name.strip() and not section.names.matches(name)]
    if not lacking or grid.height > MOST_COLUMNS:
        return False
    columns = np.flatnonzero(~grid.numeric & grid.is_text.any(axis=1))[:_MOST_LABEL_COLUMNS]
    labels = [cell or "" for index in columns.tolist() for cell in grid.column(index).text]
    return any(map(Headings(labels).has, lacking))


def _lies_in_rows(grid: Grid, data: Integers) -> bool:
    """Return whether these are long rows with no headings above: x in one, and y in the next."""
    first, width = data[0], int(np.count_nonzero(grid.numeric))
    if (grid.words[:first] > 1).any() or grid.comments[data].any():
        return False
    values = np.count_nonzero(grid.found_kinds[:, first] >= DATED)
    words = grid.words[first] - (values - grid.all_values[first])
    if words > 1 and 2 * words > values:
        return False
    lead, is_wide = int((grid.kinds[:, data] != BLANK).any(axis=1).argmax()), width > len(data)
    if not grid.is_text[lead, data].all():
        return bool(is_wide and len(data) == 2 and grid.is_value[lead, data].all())
    labels = [grid.row(row, lead + 1)[lead] for row in data[:4]]
    label, second = map(without_unit, labels[:2])
    if _AXIS_NAME.fullmatch(label) and width >= len(data):
        return True
    numbers = grid.plain(grid.numeric & grid.is_value[:, first], first).tolist()
    shared = stems(labels)
    is_above_replicates = shared[1:2] == shared[2:3] != shared[:1] and shared[1] != second
    is_sweep = is_above_replicates or _SWEEP_NAME.fullmatch(label)
    if is_sweep and label != second and width > 2 and in_order(numbers):
        return True
    has_years_for_headings = len(data) > 2 and are_years(numbers)
    return is_wide and len(data) <= _MOST_UNNAMED_SERIES and not has_years_for_headings
