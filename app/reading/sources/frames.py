"""Tables that come with their columns already apart: DataFrames, mappings, records and rows."""

import re
from collections.abc import Mapping, Sequence, Sized
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import polars as pl

from ...limits import Limits
from ...messages import InputError, counted
from ..layout.grid import Grid
from ..table import Table
from ..text import MOST_CELLS, MOST_COLUMNS, as_csv, quoted, too_large, too_many_rows, uniform
from ..values.arrays import Array, cell_text, is_nested, is_scalar, mixed_cells
from ..values.words import heading_of
from .delimited import Delimited

_FRAME_CALL = re.compile(
    r"(?:[^\n(]{0,60}(?:<-|=))?\s{0,9}(?:\w+[.:]+)?(?:data\.frame|data\.table|tibble|DataFrame)\("
)
_NAME = r"""(?<=[,({\s])["'`]?([^\W\d][^"'`=:,\n]{0,60}?)["'`]? ?[=:]\s{0,9}"""
_VECTOR = re.compile(
    rf"{_NAME}(?:(?:factor\()?(?:c\(|\[)([^()\[\]]*+)[)\]]|(\d{{1,4}}):(\d{{1,4}})\b)"
)
_OTHER_ARGUMENT = re.compile(rf"{_NAME}[\w.]{{1,30}}[(:]")
_ITEM = re.compile(r"""'([^']*+)'|"([^"]*+)"|(\d++)L|([^,\s][^,]*+)""")


def named_columns(source: Any, field: str) -> list[tuple[str, Array]] | None:
    """Return the headings and columns, or None for rows whose layout is yet to be found."""
    if isinstance(source, Mapping):
        return [(str(name), column) for name, column in source.items()]
    if isinstance(source, pl.DataFrame):
        return [(column.name, column) for column in source]
    if hasattr(source, "iloc"):
        return _pandas_columns(source.to_frame() if source.ndim == 1 else source)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return [(name, source[name]) for name in source.dtype.names]
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "fiu":
        return [("", column) for column in source.T]
    if is_scalar(source):
        raise InputError(field, "This is not a table. Give text, columns, records or rows.")
    if len(source) and all(isinstance(record, Mapping) for record in source):
        names = dict.fromkeys(name for record in source for name in record)
        if len(names) * len(source) > _most_cells(source):
            raise InputError(field, "The records have too few keys in common to be one table.")
        return [(str(name), [record.get(name) for record in source]) for name in names]
    return None


def _pandas_columns(frame: Any) -> list[tuple[str, Array]]:
    """Return a frame's columns, with its index first if that has a name or holds dates."""
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    kept = [each for each in levels if each.name is not None or each.dtype.kind in "Mm"]
    columns = [(str(each.name or "date"), each) for each in kept]
    return columns + [(cell_text(name), column) for name, column in frame.items()]


def frame_table(named: Sequence[tuple[str, Array]], field: str, limits: Limits) -> Table:
    """Return the table of these headings and columns, which must be equally long lists."""
    if len(named) > MOST_COLUMNS:
        raise too_large(field)
    for name, column in named:
        if is_scalar(column) or is_nested(column) or isinstance(column, Mapping):
            raise InputError(field, f"The column {quoted(name)} must be a list of values.")
        if len(column) != len(named[0][1]):
            raise InputError(
                field,
                f"The column {quoted(name)} has {counted(len(column), 'value')}, but "
                f"{quoted(named[0][0])} has {len(named[0][1]):,}. They must be equally long.",
            )
    if not named or not len(named[0][1]):
        raise InputError(field, "The table is empty.")
    if len(named[0][1]) > limits.rows:
        raise too_many_rows(field, limits)
    return Table.of(((heading_of(uniform(name)), column) for name, column in named), field)


def grid_of_rows(rows: Array, field: str, limits: Limits) -> Delimited:
    """Return rows of cells as a sheet would hold them, headings and all."""
    if len(rows) > 2 * limits.rows:
        raise too_many_rows(field, limits)
    lines: list[Any] = [[row] if is_scalar(row) else row for row in rows]
    width = max(map(len, lines))
    if width > MOST_COLUMNS or width * len(lines) > _most_cells(lines):
        raise too_large(field)
    cells = mixed_cells([*chain.from_iterable(zip_longest(*lines))] or [None])
    grid = Grid.of(cells, max(width, 1))

    def write() -> str:
        return as_csv([grid.column(index).text for index in range(grid.width)])

    return Delimited(grid, write)


def _most_cells(rows: Sequence[Sized]) -> int:
    """Return the size to which uneven rows may be filled out, so that cost follows the input."""
    return min(MOST_CELLS, 10 * sum(map(len, rows)) + 100_000)


def vectors_in_code(text: str, field: str) -> list[tuple[str, Array]]:
    """Return the columns of `data.frame(a = c(1, 2), …)` or the like, and none for other text."""
    call = _FRAME_CALL.match(text)
    arguments = text[call.end() - 1 :] if call else ""
    if other := _OTHER_ARGUMENT.search(_VECTOR.sub("", arguments)):
        advice = f"Write out the values of {quoted(other[1])}, as c(1, 2, 3)."
        raise InputError(field, f"Code is not run. {advice}")
    vectors: list[tuple[str, Array]] = []
    for name, values, first, last in _VECTOR.findall(arguments):
        items = ["".join(parts).strip() for parts in _ITEM.findall(values)]
        vectors.append((name, range(int(first), int(last) + 1) if first else items))
    if sum(len(items) for _, items in vectors) > len(text) + 100_000:  # As by many a 1:9999.
        raise too_large(field)
    return vectors
