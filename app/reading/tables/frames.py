"""Tables that come with their columns already apart: DataFrames, mappings, records and rows."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ...limits import Limits
from ...messages import InputError, counted
from ..text import MOST_CELLS, MOST_COLUMNS, quoted, too_large, too_many_rows, uniform
from ..values.arrays import Array, array_cells, cell_text, is_nested, is_scalar
from ..values.cells import Cells
from ..values.words import heading_of
from .columns.names import Names
from .table import Table


def named_columns(source: Any, field: str) -> list[tuple[str, Array]] | None:
    """The headings and columns; None for rows of cells, whose layout is yet to be found."""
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
        if len(names) * len(source) > min(MOST_CELLS, 10 * sum(map(len, source)) + 100_000):
            raise InputError(field, "The records have too few keys in common to be one table.")
        return [(str(name), [record.get(name) for record in source]) for name in names]
    return None


def _pandas_columns(frame: Any) -> list[tuple[str, Array]]:
    """An index that has a name or holds dates is a column too."""
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    kept = [each for each in levels if each.name is not None or each.dtype.kind in "Mm"]
    columns = [(str(each.name or "date"), each) for each in kept]
    return columns + [(cell_text(name), column) for name, column in frame.items()]


def frame_table(named: Sequence[tuple[str, Array]], field: str, limits: Limits) -> Table:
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
    headings = tuple(heading_of(uniform(name)) for name, _ in named)
    columns = [array_cells(column) for _, column in named]
    return Table(field, Names(headings), columns, partial(_written, headings, columns))


def _written(headings: tuple[str, ...], columns: Sequence[Cells], most: int) -> str | None:
    if len(columns) * len(columns[0]) > most:
        return None
    frame = pl.DataFrame({str(place): cells.text for place, cells in enumerate(columns)})
    if any(headings):
        frame = pl.concat([pl.DataFrame([headings], frame.schema, orient="row"), frame])
    return "sep=;\n" + frame.write_csv(include_header=False, separator=";")


def rows_as_text(rows: Array) -> str:
    """Rows of cells as a sheet holds them, headings and all. Rows that are text are its lines."""
    if all(isinstance(row, str) for row in rows):
        return "\n".join(map(str, rows))
    cells: Any = ([row] if is_scalar(row) else row for row in rows)
    return "sep=\t\n" + "\n".join("\t".join(map(_in_sheet, row)) for row in cells)


def _in_sheet(value: object) -> str:
    text = cell_text(value)
    if isinstance(value, float):  # 1.2340 cannot be taken for a thousand.
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in '"\t\n') else text
