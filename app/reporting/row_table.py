"""The data row by row, with what the fit makes of each."""

import io
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from ..analysis.single import SingleFit
from ..arrays import Integers
from ..reading.dataset import Column
from .numbers import cell, digits_to_resolve, figure
from .report import Report

MOST_ROWS_SHOWN = 100
_MOST_COLUMNS_SHOWN = 12


@dataclass(frozen=True)
class ShownRow:
    number: int
    cells: list[str]
    is_excluded: bool = False


def row_frame(report: SingleFit) -> pl.DataFrame:
    fit, diagnostics = report.fit, report.diagnostics
    return pl.DataFrame(
        {
            "row": fit.sample.rows,
            "fitted": fit.fitted,
            "residual": fit.residuals,
            "leverage": diagnostics.leverages,
            "studentized": diagnostics.studentized,
            "cooks_distance": diagnostics.cooks_distances,
        }
    )


def csv_export(report: Report) -> bytes:
    """The rows used, laid out so that the reader gives each column its role again."""
    dataset, fit = report.dataset, report.fit
    errors = dataset.error_columns
    headings = [
        "row",
        *(_as_text(column.heading or column.field) for column in report.columns),
        *(column.field for column in errors),
        "fitted",
        "residual",
    ]
    series = [dataset.rows, *map(_exported, report.columns + errors), fit.fitted, fit.residuals]
    content = io.BytesIO()
    # Headings go as a row of their own, since two may be the same.
    pl.DataFrame([headings], orient="row").write_csv(
        content, include_bom=True, include_header=False, line_terminator="\r\n"
    )
    pl.DataFrame({str(place): column for place, column in enumerate(series)}).write_csv(
        content,
        include_header=False,
        line_terminator="\r\n",
        datetime_format="%Y-%m-%d %H:%M:%S%.f",
        time_format="%H:%M:%S%.f",
    )
    return content.getvalue()


def shown_columns(report: Report) -> list[Column]:
    errors = report.dataset.error_columns
    return [*report.dataset.predictors[:_MOST_COLUMNS_SHOWN], report.dataset.response, *errors]


def rows_as_read(report: Report) -> list[ShownRow]:
    """The first and last rows used, and the excluded ones."""
    return _shown(report, ends(report.fit.sample.size, each_end=10), [])


def diagnostic_rows(report: Report) -> list[ShownRow]:
    """All of them, or those with the largest residuals."""
    fit, diagnostics = report.fit, report.diagnostics
    chosen = np.arange(fit.sample.size)
    if fit.sample.size > MOST_ROWS_SHOWN:
        sizes = np.abs(diagnostics.scaled_residuals)
        chosen = np.sort(np.argpartition(-sizes, MOST_ROWS_SHOWN)[:MOST_ROWS_SHOWN])
    statistics = fit.statistics.standard_error
    fitted = [figure(value, digits_to_resolve(value, statistics)) for value in fit.fitted[chosen]]
    residuals = np.where(
        np.abs(fit.residuals[chosen]) < 1e-10 * statistics, 0, fit.residuals[chosen]
    )
    measures = diagnostics.leverages, diagnostics.studentized, diagnostics.cooks_distances
    figures = [residuals, *(values[chosen].round(9) for values in measures)]
    return _shown(report, chosen, [fitted, *([figure(v, 4) for v in each] for each in figures)])


def ends(count: int, each_end: int) -> Integers:
    """The indexes of all rows, or of the first and last few."""
    if count <= 2 * each_end:
        return np.arange(count)
    return np.append(np.arange(each_end), np.arange(count - each_end, count))


def _shown(report: Report, chosen: Integers, extras: list[list[str]]) -> list[ShownRow]:
    dataset, columns = report.dataset, shown_columns(report)
    data = [[cell(value, column) for value in column.values[chosen].tolist()] for column in columns]
    rows = [
        ShownRow(number, cells)
        for number, *cells in zip(dataset.rows[chosen].tolist(), *data, *extras, strict=True)
    ]
    for index, number in enumerate(dataset.excluded_rows[:MOST_ROWS_SHOWN].tolist()):
        cells = [cell(column.excluded_values[index], column) for column in columns]
        rows.append(ShownRow(number, cells + [""] * len(extras), is_excluded=True))
    return sorted(rows, key=lambda row: row.number)


def _as_text(heading: str) -> str:
    """A spreadsheet would run a heading that looks like a formula."""
    heading = " ".join(heading.split())
    return f"'{heading}" if heading[0] in "=+-@" else heading


def _exported(column: Column) -> pl.Series:
    if column.date_origin is None:
        return pl.Series(column.values)
    offsets = np.rint(column.values * (timedelta(days=1) / timedelta(microseconds=1)))
    moments = pl.Series(np.datetime64(column.date_origin, "us") + offsets.astype("timedelta64[us]"))
    if column.is_time_of_day and moments.dt.date().n_unique() == 1:
        return moments.dt.time()
    return moments.dt.date() if (moments.dt.truncate("1d") == moments).all() else moments
