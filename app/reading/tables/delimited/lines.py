"""Cut strictly delimited text into a grid, at a cost that follows the cells really there.

Short lines are filled out, so one very long line could make a small text a vast grid. Such a line
is cut short instead.
"""

import csv
import io
from collections.abc import Callable
from functools import partial
from itertools import chain, islice, zip_longest

import numpy as np
import polars as pl

from ....arrays import Integers
from ....messages import InputError, Note, counted
from ...text import MOST_CELLS, MOST_COLUMNS, lines_of, replaced, too_large
from ...values.cells import classify
from ..layout.grid import Grid
from .separators import cells_in, commonest, sample_lines

QUOTED = r'"(?:[^"]|"")*"'
_FEW_LINES = 400
"""Below this, Python cuts the cells sooner than polars sets up its columns."""
_FEW_CHARACTERS = 4_000_000
_FREE_CELLS = 200_000
_MOST_PADDING = 4
"""The grid may be this many times the cells that are there, or `_FREE_CELLS`."""

Cut = tuple[Grid, Callable[[], Integers], tuple[Note, ...]]
"""The grid, a way to count each line's cells, and a note on any that were cut short."""


def cut_cells(text: str, separator: str, line_count: int, field: str) -> Cut:
    if line_count <= _FEW_LINES and len(text) <= _FEW_CHARACTERS:
        return _cut_few_lines(text, separator, field)
    widths = [len(cells_in(line, separator)) for line in sample_lines(text)] or [1]
    width = max(widths)
    if width <= _MOST_PADDING * commonest(widths) and width * line_count <= 2 * len(text):
        try:
            grid = _cut_many_lines(text, separator, width, line_count, field)
            return grid, partial(_line_widths, text, separator), ()
        except pl.exceptions.PolarsError:  # Some line is longer than those of the sample.
            pass
    text = replaced(text, r"\n{3,}", "\n\n")
    bare = replaced(text, rf"(?m)\x{ord(separator):02x}+$", "")
    filled = _line_widths(bare, separator)
    width, notes = _affordable_width(filled, field)
    grid = _cut_many_lines(text, separator, width, len(filled), field, may_truncate=True)
    return grid, partial(_line_widths, text, separator), notes


def _cut_few_lines(text: str, separator: str, field: str) -> Cut:
    try:
        rows = list(csv.reader(io.StringIO(text, newline="\n"), delimiter=separator))
    except csv.Error:
        limit = csv.field_size_limit()
        raise InputError(field, f"A cell is longer than the limit, {limit:,} characters.") from None
    widths = [len(row) for row in rows]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width = max(map(len, rows), default=0)
    notes: tuple[Note, ...] = ()
    if width * len(rows) > _FREE_CELLS or width > MOST_COLUMNS:
        width, notes = _affordable_width(np.array([len(row) for row in rows]), field)
    cells = list(chain.from_iterable(islice(zip_longest(*rows), width))) or [None]
    grid = Grid.of(classify(pl.Series(cells, dtype=pl.String)), max(width, 1))
    return grid, partial(np.array, widths), notes


def _affordable_width(widths: Integers, field: str) -> tuple[int, tuple[Note, ...]]:
    most = max(_MOST_PADDING * int(widths.sum()), _FREE_CELLS) // len(widths)
    is_long = widths > max(most, 1)
    # One more column shows which rows went on.
    width = int(widths[~is_long].max(initial=1)) + bool(is_long.any())
    if width > MOST_COLUMNS:
        raise too_large(field)
    if not is_long.any():
        return width, ()
    message = (
        f"Cells past column {width:,} are not read, in {counted(int(is_long.sum()), 'line')} far "
        f"longer than the rest. The first is line {is_long.argmax() + 1:,}."
    )
    return width, (Note("long_lines", message),)


def _cut_many_lines(
    text: str, separator: str, width: int, line_count: int, field: str, may_truncate: bool = False
) -> Grid:
    if width > MOST_COLUMNS or width * line_count > MOST_CELLS:
        raise too_large(field)
    # polars would take some first bytes for the mark of zlib data, so they go after an empty line.
    skipped = int(text.startswith(("x", "(")) and text[1:2] not in (separator, "\n"))
    frame = pl.read_csv(
        (f"\n{text}" if skipped else text).encode(),
        skip_lines=skipped,
        has_header=False,
        separator=separator,
        schema={str(index): pl.String for index in range(width)},
        missing_columns="insert",
        truncate_ragged_lines=may_truncate,
        extra_columns="ignore" if may_truncate else "raise",
        raise_if_empty=False,
    )
    return Grid.of(classify(pl.concat(frame.get_columns(), rechunk=False)), width)


def _line_widths(text: str, separator: str) -> Integers:
    lines = lines_of(replaced(text, QUOTED, "0") if '"' in text else text)
    return lines.str.count_matches(separator, literal=True).to_numpy().astype(np.int64) + 1
