"""Dates and times: the unit to tell them in, and how a copy of an equation counts them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import inf

from ..fitting.fit import Estimate
from ..formula.expression import Expression, Operation, Symbol, Variable
from ..formula.structure import children
from ..reading import TIME_UNITS, Column, TimeUnit
from ..rounding import in_full, to_uncertainty
from .content import words_of
from .phrases import uncertainty_of
from .values import in_column_units

_DAY = timedelta(days=1)
_SHORTEST_SERIES: dict[TimeUnit, float] = {
    "years": 365,
    "days": 2,
    "hours": 2 / 24,
    "minutes": 1 / 1440,
    "seconds": 0,
}
"""A series must span this many days to be told in each unit."""
_FIRST_SHARED_DATE = datetime(1900, 3, 1)
"""Spreadsheets disagree on the dates before this."""


def natural_step(column: Column) -> tuple[TimeUnit, float]:
    """Return the unit that suits a dated column's length, and how many of its own that holds.

    A unit other than the default was chosen by the user, and is kept.
    """
    unit = column.time_unit
    if unit == "days":
        days = column.values.max() - column.values.min()
        unit = next(unit for unit, least in _SHORTEST_SERIES.items() if days >= least)
    return unit, TIME_UNITS[unit] / column.time_step


def positions(node: Expression) -> set[str]:
    """Return the parameters that are places along x, as m is in x − m, and so may be dates."""
    match node:
        case Operation("-" | "min" | "max", Variable(0), Symbol(name)):
            return {name}
        case Operation("-" | "min" | "max", Symbol(name), Variable(0)):
            return {name}
    return {name for child in children(node) for name in positions(child)}


def as_date(estimate: Estimate, column: Column, level: str) -> tuple[str, str]:
    """Return an estimate as text such as "2024-03-14 ± 2 days", and its interval."""
    error = uncertainty_of(estimate)
    value, low, high = (
        words_of(in_column_units(each, column, error))
        for each in (estimate.value, estimate.low, estimate.high)
    )
    if 0 < estimate.standard_error < inf:
        value += f" ± {to_uncertainty(error, error, briefly=True).typeset} {column.time_unit}"
    return value, f"{level} interval {low} to {high}" if estimate.low < estimate.high else ""


def spreadsheet_time(cell: str, column: Column) -> str:
    """Return the formula that turns a cell's date, which counts days, into the column's values."""
    if (origin := column.date_origin) is None:
        return cell
    parts = [cell]
    if not column.is_time_of_day:
        start = max(origin, _FIRST_SHARED_DATE)
        parts.append(f"DATE({start.year},{start.month},{start.day})")
        if early := (start.date() - origin.date()).days:
            parts[-1] += f"+{early}"
    if seconds := _since_midnight(origin).total_seconds():
        parts.append(f"{in_full(seconds)}/86400")
    days = f"({'-'.join(parts)})" if parts[1:] else cell
    if column.time_step > _DAY:
        return f"({days}/{in_full(column.time_step / _DAY)})"
    return days if column.time_step == _DAY else f"({days}*{_DAY // column.time_step})"


def python_time(name: str, column: Column) -> str:
    """Return the Python expression that turns a datetime into the column's values."""
    if (origin := column.date_origin) is None:
        return name
    start = repr(origin).removeprefix("datetime.").replace(", 0, 0)", ")")
    if column.is_time_of_day:
        start = f"timedelta(seconds={_since_midnight(origin).total_seconds():.15g})"
    unit = "days=365.25" if column.time_unit == "years" else f"{column.time_unit}=1"
    return f"(({name} - {start})/timedelta({unit}))"


def python_imports(names: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Return the import that dated variables need, and a comment on what each must be."""
    kinds = [
        f"# {name} is a {'timedelta since 0:00' if column.is_time_of_day else 'datetime'}."
        for name, column in zip(names, columns, strict=True)
        if column.date_origin
    ]
    return ["from datetime import datetime, timedelta", *kinds] if kinds else []


def _since_midnight(moment: datetime) -> timedelta:
    return moment - moment.replace(hour=0, minute=0, second=0, microsecond=0)
