"""Dates and times that look like something else, or are spread over several columns.

The heading or the whole column tells them apart, and they are rewritten in a form beyond doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from ...arrays import Floats
from ...headings import without_unit
from ...messages import InputError
from ..evidence import are_whole
from .cells import BLANK, DATED, PLAIN, STYLED, TEXT, Cells, Source, cells_of, kind_of
from .grammar import FRACTION, LAP_TIME, TIME
from .numbers import EVIDENCE_ROWS
from .patterns import groups_of, matches
from .words import DATE_HEADING, MINUTES_HEADING, RATIO_HEADING, SERIAL_DATE_HEADING

_SAMPLE_ROWS = 60
"""The first rows show how a column's dates or times are written."""
_YEAR, _MONTH = "((?:18|19|20|21)[0-9]{2})", "(0[1-9]|1[0-2])"
_DAY, _HOUR, _MINUTE = "([0-3][0-9])", "([012][0-9])", "([0-5][0-9])"
_DISGUISES = {
    f"{_YEAR}{_MONTH}{_DAY}{_HOUR}{_MINUTE}{_MINUTE}": "$1-$2-$3 $4:$5:$6",
    f"{_YEAR}{_MONTH}{_DAY}{_HOUR}{_MINUTE}": "$1-$2-$3 $4:$5",
    f"{_YEAR}{_MONTH}{_DAY}": "$1-$2-$3",
    f"{_YEAR}{_MONTH}": "$1-$2-01",
    rf"{_YEAR}\.{_MONTH}": "$1-$2-01",
    rf"(0?[1-9]|1[0-2])\.{_YEAR}": "$2-$1-01",
}
"""Ways of writing dates that are also numbers, and the same dates as ISO writes them."""
_ANY_DISGUISE = re.compile("|".join(_DISGUISES))
_SPLIT_YEAR = "^([0-9]{4})[-/–]([0-9]{2}|[0-9]{4})$"
_SERIAL_ZERO = np.datetime64("1899-12-30", "s")
_SERIAL_RANGE = (25_569, 55_153)
"""The days that a spreadsheet counts for 1970 and 2050."""
_ROWS_BEFORE_JOINING = 50
"""The first rows rule out most tables, before whole columns are joined into dates."""
_MOST_COLUMNS_JOINED = 9
"""The parts of a date stand at the start of a table."""
_PARTS = (
    ("month|mo|mon|mm|monat", 1, 12, "-"),
    ("day|dd|dy|tag", 1, 31, "-"),
    ("hour|hr|hh", 0, 23, " "),
    ("min(?:ute)?|mn|mm", 0, 59, ":"),
)
"""Each part's headings, range and separator. Values that fill the range need no such heading."""


def as_dates(source: Source) -> Cells | None:
    """Return numbers such as 20240131 and 09.2023 as dates, if something says that they are."""
    cells, is_headed = source.cells, DATE_HEADING.search(source.heading)
    if not len(cells) or not (cells.is_typed or is_headed):
        return None
    if (cells.plain[0] < 1 or 13 < cells.plain[0] < 1800) and not is_headed:
        return None  # It starts with neither a month nor a year.
    is_number = cells.kinds >= STYLED
    if not _ANY_DISGUISE.fullmatch(cells.at(is_number.argmax())):
        return _from_serials(cells) if SERIAL_DATE_HEADING.fullmatch(source.heading) else None
    text = cells.tidy(is_number)
    pattern = next((each for each in _DISGUISES if matches(text, each).all()), None)
    if pattern is None or not len(text):
        return None
    dates = cells.tidy().str.replace(f"^{pattern}$", _DISGUISES[pattern])
    has_leading_zero = matches(text[:_SAMPLE_ROWS], "0.*").any()
    if is_headed or has_leading_zero or _passes_new_year(dates.filter(is_number)):
        return cells_of(dates)
    return None


def _from_serials(cells: Cells) -> Cells | None:
    """Return the dates that a spreadsheet saved as its own count of days, such as 45306."""
    rows = np.flatnonzero(cells.kinds == PLAIN)
    days = cells.plain[rows]
    if not len(days) or days.min() < _SERIAL_RANGE[0] or days.max() > _SERIAL_RANGE[1]:
        return None
    moments = _SERIAL_ZERO + np.rint(days * 86400).astype("m8[s]")
    return cells_of(cells.text.clone().scatter(rows, moments.astype(str)))


def _passes_new_year(dates: pl.Series) -> bool:
    """Return whether they run by quarters, or closer, from one year into the next."""
    years, months = groups_of(dates, "^([0-9]+)-([0-9]+)").cast(pl.Int64).to_numpy().T
    steps = np.abs(np.diff(12 * years + months))
    return len(steps) > 2 and years.min() < years.max() and np.quantile(steps, 0.75) <= 3


def as_first_years(source: Source) -> Cells | None:
    """Return 2005/06 and 2006/07 as 2005 and 2006, or None if the second parts are months."""
    cells, is_dated = source.cells, source.cells.kinds == DATED
    if not (cells.is_typed and re.match(_SPLIT_YEAR, cells.at(is_dated.argmax()))):
        return None
    first, second = groups_of(cells.tidy(is_dated), _SPLIT_YEAR).cast(pl.Int64).to_numpy().T
    is_sure = len(np.unique(first)) > 1 or second[0] > 12 or source.is_undated
    if not (is_sure and ((second - first) % 100 == 1).all()):
        return None
    return cells_of(cells.tidy().str.replace(_SPLIT_YEAR, "$1"))


def as_hours(source: Source) -> Cells | None:
    """Return minutes and seconds such as 75:30 as 1:15:30, or None if the times are not so."""
    cells, sample = source.cells, source.cells[:_SAMPLE_ROWS]
    has_decimals = matches(sample.tidy(sample.kinds == DATED), LAP_TIME).any()
    if not (has_decimals or MINUTES_HEADING.search(source.heading)):
        return None
    parts = groups_of(cells.tidy(), r"^([0-9]{1,4}):([0-9]{2}(?:[.,][0-9]+)?)$")
    minutes = pl.col("1").cast(pl.Int64)
    clock = pl.format("{}:{}:{}", minutes // 60, (minutes % 60).cast(pl.String).str.zfill(2), "2")
    rewritten = parts.select(clock).to_series()
    return replace(cells, typed=rewritten.fill_null(cells.tidy())) if rewritten.count() else None


def as_ratios(source: Source) -> Cells | None:
    """Return 1:20 as a twentieth under a heading such as Dilution, and None under any other."""
    if not RATIO_HEADING.search(source.heading) or source.cells.is_plain:
        return None
    text = source.cells.tidy().str.replace("^([0-9]+) ?: ?([0-9]+)$", "$1/$2")
    return with_fractions(cells_of(text))


def with_fractions(cells: Cells) -> Cells:
    """Return the cells with 1/2000 as a fraction and not a month, if others are fractions."""
    kinds, dated = cells.kinds.copy(), cells.kinds == DATED
    if matches(cells.tidy(cells.kinds == STYLED), FRACTION).any():
        kinds[dated] = np.where(matches(cells.tidy(dated), FRACTION), STYLED, DATED)
    return replace(cells, kinds=kinds)


def refuse_dates_without_year(source: Source) -> None:
    """Refuse 3/14, 3/15, 3/16, which are days of March where 1/2, 1/4, 1/8 are fractions."""
    sample = source.cells[:_SAMPLE_ROWS]
    text = sample.tidy(sample.kinds >= STYLED)
    may_be_dates = len(text) and matches(text, "[0-3]?[0-9]/[0-3]?[0-9]").all()
    if not may_be_dates or RATIO_HEADING.search(source.heading):
        return
    above, below = np.array([cell.split("/") for cell in text], np.int64).T
    are_valid = min(above.min(), below.min()) > 0 and min(above.max(), below.max()) <= 12
    is_unreduced = (np.gcd(above, below) > 1).any() and len(set(below)) > 1
    is_daily = len(text) > 3 and 2 * (np.diff(below) == 1).sum() > len(text) and below.max() > 12
    is_declared = DATE_HEADING.search(source.heading) or matches(text, "0.*|.*/0.*").any()
    if are_valid and (is_declared or is_unreduced or is_daily):
        raise InputError(
            source.field,
            f"{source.place((sample.kinds >= STYLED).argmax())} looks like a date with no "
            "year. Add the year or, if these are fractions, write them as decimals.",
        )


def joined_dates(
    columns: Sequence[Cells], headings: Sequence[str]
) -> tuple[tuple[int, ...], str, Cells] | None:
    """Return the columns that make one date, its heading and its cells, or None if none do."""
    columns = columns[:_MOST_COLUMNS_JOINED]
    for index, (dates, times) in enumerate(pairwise(columns)):
        if _are_date_and_time(dates, times):
            heading = " ".join(headings[index : index + 2]).strip() or "Date and time"
            return (index, index + 1), heading, cells_of(dates.tidy() + " " + times.tidy())
    year = next((i for i, cells in enumerate(columns) if 1600 <= cells.plain[0] <= 2200), None)
    if year is None or len(columns) < 3:
        return None
    years = columns[year].plain[columns[year].kinds != BLANK]
    is_yearly = len(set(years[:_ROWS_BEFORE_JOINING])) == len(columns[0])
    if is_yearly or not _are_within(years, 1600, 2200):
        return None  # Only a year that repeats, or is written once, has parts.
    names = [without_unit(heading).lower() for heading in headings[: len(columns)]]
    if not (parts := _parts_of_year(columns, names, year)):
        return None
    text = sum(parts.values(), _digits(columns[year]).forward_fill())
    cells = cells_of(text + ":00" if len(parts) == 3 else text)  # An hour needs its minutes.
    return (year, *parts), "Date (joined)" if "date" in names else "Date", cells


def _are_date_and_time(dates: Cells, times: Cells) -> bool:
    """Return whether one column has dates that repeat, and the other has times of day."""
    if not dates.kinds[0] == times.kinds[0] == DATED or ":" in dates.at(0):
        return False
    sample = times[:_ROWS_BEFORE_JOINING]
    are_times = matches(sample.tidy(sample.kinds != BLANK), TIME).all()
    return bool(are_times and dates.text.n_unique() < len(dates))


def _parts_of_year(columns: Sequence[Cells], names: list[str], year: int) -> dict[int, pl.Series]:
    """Return the text that follows the year, by column: its quarter, or its month, day and time."""
    after = min(year + 1, len(columns) - 1)
    period, first_year = columns[after], columns[year].plain[0]
    if period.kinds[0] == TEXT and kind_of(f"{first_year:.0f} {period.at(0)}") == DATED:
        return {after: " " + period.tidy()}  # Such as Jan or Q1.
    if re.match("q|trim", names[after]) and _are_within(period.plain, 1, 4):
        return {after: "-Q" + period.tidy()}
    parts: dict[int, pl.Series] = {}
    last = year
    for pattern, low, high, separator in _PARTS:
        free = [index for index in range(len(columns)) if index not in (year, *parts)]
        found = [index for index in free if re.fullmatch(pattern, names[index])]
        found = found or [i for i in free if abs(i - last) == 1 and _cycles(columns[i], low, high)]
        if not (found and _are_within(columns[found[0]].plain, low, high)):
            break
        last = found[0]
        parts[last] = separator + _digits(columns[last])
    return parts


def _are_within(numbers: Floats, low: int, high: int) -> bool:
    return bool(low <= numbers.min() and numbers.max() <= high and are_whole(numbers))


def _cycles(cells: Cells, low: int, high: int) -> bool:
    """Return whether the numbers rise to about the top of this range, and only then start again."""
    numbers = cells.plain[:EVIDENCE_ROWS].clip(-1, 99)
    tops = numbers[:-1][np.diff(numbers) < 0]
    return bool(len(tops) and tops.min() >= 0.75 * high and numbers.min() == low)


def _digits(cells: Cells) -> pl.Series:
    return pl.Series(cells.plain, nan_to_null=True).cast(pl.Int32).cast(pl.String).str.zfill(2)
