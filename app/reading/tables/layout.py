"""Find the table in a grid: which way up it lies, its headings, and its rows of data."""

import re
from dataclasses import dataclass

import numpy as np

from ...arrays import Mask
from ...messages import InputError, Note
from ..text import quoted
from ..values.cells import DATED, TEXT
from ..values.words import are_years
from .grid import Grid
from .headings import Header, find_header
from .rows import Rows, count_rows
from .summaries import left_out_note, not_data

_MOST_ROWS_TO_TURN = 102
_AXIS_NAME = re.compile(r"x|years?|jahr|année|año|anno|ano", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header: Header
    body: Mask
    """The rows of the grid that are data."""
    notes: tuple[Note, ...]


def find_layout(grid: Grid, field: str) -> Layout:
    rows = count_rows(grid)
    if not rows.numeric.any():
        raise InputError(
            field,
            "No rows of numbers were found. Give one row a line, with tabs, commas, semicolons or "
            "spaces between the cells, and keep units in the headings.",
        )
    notes = []
    if _lies_in_rows(grid, rows):
        grid = grid.of_rows(np.flatnonzero(rows.values > 1), turned=True)
        rows = count_rows(grid)
        notes.append(
            Note("transposed", "The table lies on its side: each row is read as a column.")
        )
    header, body = _header_and_body(grid, rows)
    if part := _longest_table(rows, body):
        grid = grid.of_rows(np.arange(part.start, part.stop))
        rows = count_rows(grid)
        header, body = _header_and_body(grid, rows)
        notes.append(Note("tables", "There are several tables, and the longest is read."))

    left_out = rows.comments.copy()
    if (grid.kinds[:, header.end :] == TEXT).any() and body.any():
        left_out |= not_data(grid, rows, body)
        body &= ~left_out
    lost = header.end + np.flatnonzero((left_out & (rows.values > 0))[header.end :])
    if len(lost):
        notes.append(
            left_out_note([next(filter(None, grid.row(row))) for row in lost[:4]], len(lost))
        )
    _refuse_long_rows(grid, body, field)
    return Layout(grid, header, body, (*notes, *header.notes()))


def _header_and_body(grid: Grid, rows: Rows) -> tuple[Header, Mask]:
    header = find_header(grid, rows)
    body = (rows.filled > 0) & ~rows.comments
    body[: header.end] = False
    repeated = _repeated_headings(grid, header, body & (grid.kinds == TEXT).any(axis=0))
    their_titles = np.roll(repeated, -1) & (rows.filled == 1) & (rows.values == 0)
    return header, body & ~repeated & ~their_titles


def _lies_in_rows(grid: Grid, rows: Rows) -> bool:
    """A few long rows of values with no headings above: x in one row, y in the next."""
    is_data = rows.values > 1
    if not 2 <= np.count_nonzero(is_data) <= min(rows.numeric.sum(), _MOST_ROWS_TO_TURN):
        return False
    data = np.flatnonzero(is_data)
    if (rows.words[: data[0] + 1] > 1).any() or rows.comments[data].any():
        return False
    is_wide = rows.numeric.sum() > len(data)
    if not (grid.kinds[0, data] == TEXT).all():
        return bool(is_wide and len(data) == 2 and (grid.kinds[0, data] >= DATED).all())
    if _AXIS_NAME.fullmatch(grid.column(0).at(data[0])):
        return True
    years_are_headings = len(data) > 2 and are_years(grid.plain[rows.numeric, data[0]].tolist())
    return bool(is_wide and not years_are_headings)


def _repeated_headings(grid: Grid, header: Header, wordy: Mask) -> Mask:
    """Files joined end to end, and printed pages, repeat the heading rows."""
    repeated = np.zeros(grid.height, bool)
    for cells in header.rows:
        same = wordy.copy()
        for index, cell in enumerate(cells):
            if cell and same.any():
                text = grid.column(index).text.filter(same).str.strip_chars()
                same[same.copy()] = text.eq_missing(cell).to_numpy()
        repeated |= same
    return repeated


def _longest_table(rows: Rows, body: Mask) -> range | None:
    """A gap, perhaps a title, and then new headings start another table. None if there is one."""
    after_gap = np.roll(rows.filled == 0, 1)
    after_gap |= np.roll(after_gap & (rows.filled == 1), 1)
    starts = np.flatnonzero(body & after_gap & (rows.values == 0) & (rows.words > 1))
    if not len(starts):
        return None
    sizes = np.add.reduceat(body & (rows.values > 1), [0, *starts], dtype=int)
    if np.count_nonzero(sizes) < 2:
        return None
    edges, longest = [0, *starts, len(body)], sizes.argmax()
    return range(edges[longest], edges[longest + 1])


def _refuse_long_rows(grid: Grid, body: Mask, field: str) -> None:
    if grid.row_width is None or grid.row_width >= grid.width:
        return
    too_long = body & (grid.kinds[grid.row_width] >= DATED)
    if too_long.any():
        row = int(too_long.argmax())
        line = ",".join(grid.row(row)).rstrip(",")
        raise InputError(
            field,
            f"Row {np.count_nonzero(body[: row + 1])}, {quoted(line)}, has more cells than the "
            f"table's {grid.row_width} columns. If a number holds a comma, put it in quotes, or "
            "separate the cells with semicolons or tabs.",
        )
