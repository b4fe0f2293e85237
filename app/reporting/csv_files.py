"""The rows with what the fit makes of them, or any table of a result, as a CSV file."""

import io
import math
import re

import numpy as np
import polars as pl

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouped import GroupedFit
from ..analysis.inputs import counts_of, sizes_of
from ..analysis.run import Result
from ..arrays import Floats, Integers
from ..reading import CATEGORY_MARK, GROUP_MARK, Column
from ..rounding import Rounded, in_full
from .content import Cell, Joined, ResultTable, words_of

# A spreadsheet runs a cell that starts like a formula, and may start a cell at any of these.
_LIKE_A_FORMULA = re.compile(r"(^|[;\t])(?=\s*['=+\-@])")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def exported_columns(result: Result) -> list[pl.Series]:
    """Return the rows that were used, laid out so that the reader finds each column's role."""
    dataset = result.data.dataset
    fitted, residuals = _fitted_and_residuals(result)
    columns = [
        pl.Series("row", dataset.rows),
        *map(data_column, (*dataset.predictors, counts_of(dataset))),
        *(pl.Series(column.field, column.values) for column in dataset.error_columns),
    ]
    if groups := dataset.groups:
        heading = (groups.heading or "group") + GROUP_MARK
        columns.append(label_column(heading, groups.names, groups.codes))
    return [
        *columns,
        _with_gaps("fitted", fitted),
        _with_gaps("residual", residuals),
        *(pl.Series(sizes.field, sizes.values) for sizes in filter(None, [sizes_of(dataset)])),
        *map(data_column, dataset.extras.values()),
        *(
            _with_gaps(f"{each.label}, as fitted", each.forward(each.column.values))
            for each in (*result.data.design.predictors, result.data.design.response)
            if not each.is_identity
        ),
    ]


def _with_gaps(heading: str, values: Floats) -> pl.Series:
    """Return a column whose cells are empty where there is no value, as in a group that failed."""
    return pl.Series(heading, np.where(np.isfinite(values), values, np.nan), nan_to_null=True)


def table_as_csv(table: ResultTable) -> bytes:
    """Return a table of a result as a file, with its numbers in full."""

    def field(cell: Cell) -> str:
        if isinstance(cell, Rounded) and math.isfinite(cell.value):
            return in_full(cell.value)
        return _as_field(words_of(cell))

    headings = [
        f"{table.headings[place - 1]} {heading}" if isinstance(heading, Joined) else heading
        for place, heading in enumerate(table.headings)
    ]
    lines = (",".join(map(field, row)) + "\r\n" for row in (headings, *table.rows))
    return "".join(lines).encode("utf-8-sig")


def rows_as_csv(result: Result) -> bytes:
    """Return every row that was used as a file, with its fitted value and its residual."""
    columns = exported_columns(result)
    content = io.BytesIO()
    headings = [" ".join(column.name.split()) for column in columns]
    all_quoted = any(map(_NEEDS_QUOTES.search, headings))
    headings = [_as_field(heading, is_quoted=all_quoted) for heading in headings]
    content.write(f"{','.join(headings)}\r\n".encode("utf-8-sig"))
    pl.DataFrame({str(place): _guarded(each) for place, each in enumerate(columns)}).write_csv(
        content,
        include_header=False,
        line_terminator="\r\n",
        quote_style="never",
        datetime_format="%Y-%m-%d %H:%M:%S%.f",
        time_format="%H:%M:%S%.f",
    )
    return content.getvalue()


def _fitted_and_residuals(result: Result) -> tuple[Floats, Floats]:
    """Return both for each row, or NaN in a failed group. A ranking gives its best model's."""
    if isinstance(result, GroupedFit):
        fits = {group.name: group.result for group in result.fitted}
    else:
        fits = {**result.leader.results} if isinstance(result, Ranking) else {"": result}
    if not (labels := result.data.dataset.groups):
        return fits[""].fit.fitted, fits[""].fit.residuals
    members = dict(zip(labels.names, labels.members(), strict=True))
    fitted, residuals = np.full((2, len(labels.codes)), np.nan)
    for name, single in fits.items():
        used, _ = members[name]
        fitted[used], residuals[used] = single.fit.fitted, single.fit.residuals
    return fitted, residuals


def label_column(heading: str, names: tuple[str, ...], codes: Integers) -> pl.Series:
    """Return a column that holds the name for each code."""
    return pl.Series(heading, names, pl.Enum(names)).gather(codes)


def data_column(column: Column) -> pl.Series:
    """Return a column as it was given: as numbers, dates, times or a category's levels."""
    heading = column.label or column.field
    if column.levels:
        return label_column(heading + CATEGORY_MARK, column.levels, column.values.astype(np.int64))
    if column.date_origin is None:
        return pl.Series(heading, column.values)
    moments = pl.Series(heading, column.moments(column.values))
    if column.is_time_of_day and moments.dt.date().n_unique() == 1:
        return moments.dt.time()
    return moments.dt.date() if (moments.dt.truncate("1d") == moments).all() else moments


def _guarded(column: pl.Series) -> pl.Series:
    if not isinstance(column.dtype, pl.Enum):
        return column
    return pl.Series([*map(_as_field, column.dtype.categories)]).gather(column.to_physical())


def _as_field(text: str, *, is_quoted: bool = False) -> str:
    """Return text as a CSV field that no spreadsheet will run, even where semicolons separate."""
    text = _LIKE_A_FORMULA.sub(r"\1'", text)
    if is_quoted or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text
