"""The rows with what the fit makes of them, or any table of a result, as a CSV file."""

import io
import math
import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import GroupedFit
from ..analysis.inputs import counts_of, sizes_of
from ..analysis.run import Result
from ..arrays import Floats
from ..reading import GROUP_MARK, Dataset
from ..reporting.content import Cell, Joined, ResultTable, words_of
from ..reporting.tables import data_column, label_column
from ..rounding import Rounded, in_full

# A spreadsheet runs a cell that starts like a formula, and may start a cell at any of these.
_LIKE_A_FORMULA = re.compile(r"(^|[;\t])(?=\s*['=+\-@])")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def exported_columns(result: Result) -> list[pl.Series]:
    """Return the rows that were used, laid out so that the reader finds each column's role.

    A ranking gives the fitted values and the residuals of its best model.
    """
    dataset, design = result.data.dataset, result.data.design
    if isinstance(result, GroupedFit):
        fits = {group.name: group.result.fit for group in result.fitted}
    else:
        results = result.leader.results if isinstance(result, Ranking) else {"": result}
        fits = {group: each.fit for group, each in results.items()}
    columns = [pl.Series("row", dataset.rows)]
    columns += map(data_column, (*dataset.predictors, counts_of(dataset)))
    columns += [pl.Series(column.field, column.values) for column in dataset.error_columns]
    if groups := dataset.groups:
        heading = (groups.heading or "group") + GROUP_MARK
        columns.append(label_column(heading, groups.names, groups.codes))
    for heading, by_group in (
        ("fitted", {group: fit.fitted for group, fit in fits.items()}),
        ("residual", {group: fit.residuals for group, fit in fits.items()}),
    ):
        columns.append(_with_gaps(heading, in_row_order(dataset, by_group, math.nan)))
    if sizes := sizes_of(dataset):
        columns.append(pl.Series(sizes.field, sizes.values))
    columns += map(data_column, dataset.extras.values())
    for each in (*design.predictors, design.response):
        if not each.is_identity:
            columns.append(_with_gaps(f"{each.label}, as fitted", each.forward(each.column.values)))
    return columns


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


def in_row_order(dataset: Dataset, by_group: Mapping[str, Floats], missing: float) -> Floats:
    """Return the groups' values as one column. Data with no groups have theirs under no name."""
    if not (labels := dataset.groups):
        return by_group[""]
    column = np.full(len(labels.codes), missing, np.float64)
    for name, (rows, _) in zip(labels.names, labels.members(), strict=True):
        column[rows] = by_group.get(name, missing)
    return column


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
