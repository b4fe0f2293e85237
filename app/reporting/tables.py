"""Any result as a few fixed tables, each with a column for the group and one for the model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import GroupedFit
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..arrays import Integers
from ..reading import CATEGORY_MARK, Column
from .single.named import NamedFit
from .topics.catalogue import row_figures_of, statistics_of

_PARAMETER_COLUMNS = (
    *("name", "label", "unit", "is_derived", "fixed"),
    *("value", "standard_error", "low", "high", "t", "p"),
)
_CLAIM_COLUMNS = {"group": pl.String, "kind": pl.String, "subject": pl.String, "p": pl.Float64}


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


def parameter_table(named: NamedFit) -> pl.DataFrame:
    """Return a row for each parameter and each derived quantity."""
    rows = [*named.parameters, *named.derived]
    columns = {name: [getattr(row, name) for row in rows] for name in _PARAMETER_COLUMNS}
    return pl.DataFrame(columns | {"errors": named.fit.covariance.estimator}, strict=False)


def statistics_table(named: NamedFit) -> pl.DataFrame:
    """Return one row, with the figures about the fit as a whole."""
    fit = named.fit
    counts = {"n": fit.sample.size, "degrees_of_freedom": fit.statistics.degrees_of_freedom}
    figures = {each.key: float(each.value.value) for each in statistics_of(named) if each.key}
    return pl.DataFrame([counts | figures])


def row_table(named: NamedFit) -> pl.DataFrame:
    """Return a row for each observation that was fitted."""
    figures = {each.key: each.values for each in row_figures_of(named)}
    return pl.DataFrame({"row": named.fit.sample.rows, **figures})


def _row_table_with_data(named: NamedFit) -> pl.DataFrame:
    columns = (data_column(column).alias(column.field) for column in named.result.columns)
    return row_table(named).with_columns(columns)


_TABLES: dict[str, Callable[[NamedFit], pl.DataFrame]] = {
    "parameters": parameter_table,
    "statistics": statistics_table,
    "rows": _row_table_with_data,
}
TABLE_NAMES = (*_TABLES, "claims")


def table_of(result: Result, name: str) -> pl.DataFrame:
    """Return one of the tables, for every fit that the result holds, with the page's errors."""
    if name == "claims":
        return pl.DataFrame([*_claims(result)], _CLAIM_COLUMNS, orient="row")
    parts = [
        _TABLES[name](NamedFit(fit.with_sound_errors)).select(
            pl.lit(group, pl.String).alias("group"), pl.lit(model).alias("model"), pl.all()
        )
        for group, model, fit in _fits(result)
    ]
    return pl.concat(parts, how="diagonal_relaxed")


def _fits(result: Result) -> list[tuple[str | None, str, SingleFit]]:
    """Return each fit that the result holds, after the names of its group and its model."""
    match result:
        case SingleFit():
            return [(None, result.model.title, result)]
        case GroupedFit():
            return [(group.name, result.model.title, group.result) for group in result.fitted]
        case Ranking():
            return [
                (group or None, entry.title, single)
                for entry in result.entries
                for group, single in entry.results.items()
            ]


def _claims(result: Result) -> Iterator[tuple[Any, ...]]:
    groups = result.fitted if isinstance(result, GroupedFit) else []
    for group, claims in [(None, result.claims), *((g.name, g.result.claims) for g in groups)]:
        yield from ((group, claim.kind, claim.subject, claim.p) for claim in claims)
