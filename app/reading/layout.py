"""Tell a grid's rows of data from its titles, headings, summaries and footnotes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Mask
from ..messages import InputError, Note, listing
from .cells import BLANK, DATED, TEXT
from .grid import Grid
from .headings import Header, are_years, find_header
from .rows import Rows, count_rows
from .text import quoted
from .words import FOOTNOTE, LOOSE_SUMMARY, PROSE, SUMMARY, is_name

_MOST_FOOTER_ROWS = 200
_MOST_ROWS_TO_TURN = 102


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header: Header
    body: Mask
    """The rows of the grid that are data."""
    notes: tuple[Note, ...]


def left_out_note(labels: list[str]) -> Note:
    return Note("rows_left_out", f"Left out, as not data: {listing([*map(quoted, labels)], 4)}.")


def find_layout(grid: Grid, field: str) -> Layout:
    rows = count_rows(grid)
    if not rows.numeric.any():
        raise InputError(
            field,
            "No columns of numbers were found. Give one row a line, with tabs, commas, semicolons "
            "or spaces between the cells, and no units in them.",
        )
    if _lies_in_rows(grid, rows):
        turned = grid.of_rows(np.flatnonzero(rows.values > 1), turned=True)
        note = Note("transposed", "The table lies on its side, so each row is read as a column.")
        return _layout(turned, count_rows(turned), field, (note,))
    return _layout(grid, rows, field, ())


def _layout(grid: Grid, rows: Rows, field: str, notes: tuple[Note, ...]) -> Layout:
    header = find_header(grid, rows)
    body = (rows.filled > 0) & ~rows.comments
    body[: header.end] = False
    wordy = body & (grid.kinds == TEXT).any(axis=0)
    left_out = rows.comments & (rows.values > 0)
    left_out[: header.end] = False
    if wordy.any():
        body &= ~_repeated_headings(grid, header, wordy)
        part = _largest_table(rows, body)
        if part != slice(0, grid.height):
            notes += (Note("tables", "There are several tables; the longest is read."),)
            inner = grid.of_rows(np.arange(grid.height)[part])
            if len(notes) < 3 and (inner_rows := count_rows(inner)).numeric.any():
                return _layout(inner, inner_rows, field, notes)
        not_data = _summaries_and_footnotes(grid, rows, body)
        body &= ~not_data
        left_out |= not_data & (rows.values > 0)
    if left_out.any():
        firsts = [next(filter(None, grid.row(row))) for row in np.flatnonzero(left_out)[:5]]
        notes += (left_out_note(firsts + [""] * (int(left_out.sum()) - len(firsts))),)
    _refuse_long_rows(grid, body, field)
    return Layout(grid, header, body, notes + header.notes)


def _lies_in_rows(grid: Grid, rows: Rows) -> bool:
    """A few long rows of values with no headings above: x in one row, y in the next."""
    data = np.flatnonzero(rows.values > 1)
    if not 2 <= len(data) <= _MOST_ROWS_TO_TURN or rows.numeric.sum() <= len(data):
        return False
    if (rows.words[: data[0] + 1] > 1).any() or rows.comments[data].any():
        return False
    if not (grid.kinds[0, data] == TEXT).all():
        return len(data) == 2 and bool((grid.kinds[0, data] >= DATED).all())
    first = grid.plain[rows.numeric, data[0]].tolist()
    names_years = grid.row(data[0])[0].lower().startswith(("year", "jahr", "an", "añ", "x"))
    return len(data) == 2 or names_years or not are_years(first)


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


def _largest_table(rows: Rows, body: Mask) -> slice:
    """A gap, perhaps a title, and then a row of new headings start another table."""
    after_gap = np.roll(rows.filled == 0, 1)
    after_gap |= np.roll(after_gap & (rows.filled == 1), 1)
    full = body & (rows.values > 1)
    seen = np.cumsum(full)
    is_start = body & after_gap & (rows.values == 0) & (rows.words > 1)
    starts = np.flatnonzero(is_start & (seen > 0) & (seen < seen[-1]))
    edges = [0, *starts.tolist(), len(body)]
    largest = int(np.add.reduceat(full, edges[:-1], dtype=int).argmax())
    return slice(edges[largest], edges[largest + 1])


def _summaries_and_footnotes(grid: Grid, rows: Rows, body: Mask) -> Mask:
    # A label stands before the row's second value; later words are remarks beside the table.
    is_early = np.cumsum(grid.kinds >= DATED, axis=0, dtype=np.int16) < 2
    summaries: Mask = (grid.says(SUMMARY) & is_early).any(axis=0) & body
    footer = _footer(grid, rows, body, summaries)
    # So many that they are a category of the data.
    is_category = 2 * np.count_nonzero(summaries & ~footer) >= np.count_nonzero(body & ~footer)
    if not (body & ~footer).any():
        return np.zeros_like(body)
    return footer if is_category else footer | summaries


def _footer(grid: Grid, rows: Rows, body: Mask, summaries: Mask) -> Mask:
    """The run of rows at the end that are summaries, footnotes or results set apart."""
    last = np.flatnonzero(body)[-_MOST_FOOTER_ROWS:]
    end = grid.of_rows(last)
    lead = (end.kinds != BLANK).argmax(axis=0), np.arange(len(last))
    is_text = end.kinds[lead] == TEXT
    is_misplaced = is_text & rows.numeric[lead[0]]
    is_alone = end.says(r"(?s).*\pL\pL.*")[lead] & (rows.filled[last] == 1) & is_misplaced
    is_prose = end.says(PROSE)[lead] & (is_misplaced | (rows.values[last] == 0))
    certain = summaries[last] | is_alone | is_prose | end.says(FOOTNOTE)[lead]
    loose = end.says(LOOSE_SUMMARY)[lead]
    named = np.array(
        [is_name(end.cells.at(column * len(last) + row)) for column, row in zip(*lead, strict=True)]
    )
    after_gap = rows.filled[last - 1] == 0
    stray = is_text & named & (is_misplaced | (rows.values[last] == 0))
    # Doubtful rows count only below a row that surely ends the data.
    opens = certain | (loose & (is_misplaced | after_gap)) | (stray & after_gap)
    belongs = (
        certain | loose | stray | (~is_text & (rows.values[last] == 0) & (rows.filled[last] == 1))
    )
    in_run = np.logical_and.accumulate(belongs[::-1])[::-1]
    footer = np.zeros_like(body)
    footer[last] = np.logical_or.accumulate(opens & in_run)
    return footer


def _refuse_long_rows(grid: Grid, body: Mask, field: str) -> None:
    if grid.row_width is None or grid.row_width >= grid.width:
        return
    too_long = body & (grid.kinds[grid.row_width] >= DATED)
    if too_long.any():
        row = int(too_long.argmax())
        raise InputError(
            field,
            f"Row {np.count_nonzero(body[: row + 1])}, {quoted(','.join(grid.row(row)).rstrip(','))}, "
            f"has more cells than the table's {grid.row_width} columns. If a number holds a comma, "
            "put it in quotes, or separate the cells with semicolons or tabs.",
        )
