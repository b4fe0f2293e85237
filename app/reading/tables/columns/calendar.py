"""A moment that is spread over several columns: a date and a time, or a year and its parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from ....arrays import Floats
from ....headings import without_unit
from ...evidence import are_whole
from ...values.cells import BLANK, DATED, TEXT, Cells, classify, kind_of
from ...values.dates import TIME
from ...values.patterns import matches

_MOST_COLUMNS_TRIED = 9
_SAMPLE_ROWS = 50
_PARTS = (
    ("month|mo|mon|mm|monat", 1, 12, "-"),
    ("day|dd|dy|tag", 1, 31, "-"),
    ("hour|hr|hh", 0, 23, " "),
    ("min(?:ute)?|mn|mm", 0, 59, ":"),
)
"""Each one's headings, range and separator. Values that fill the range need no such heading."""


@dataclass(frozen=True)
class JoinedMoment:
    parts: tuple[int, ...]
    heading: str
    cells: Cells


def joined_moments(columns: Sequence[Cells], headings: Sequence[str]) -> JoinedMoment | None:
    """Return the one column of dates that several make, or None if there are no such columns."""
    columns = columns[:_MOST_COLUMNS_TRIED]
    years = (index for index, cells in enumerate(columns) if 1600 <= cells.plain[0] <= 2200)
    joined, year = _date_and_time(columns, headings), next(years, None)
    if joined or year is None or len(columns) < 3:
        return joined
    names = [without_unit(heading).lower() for heading in headings[: len(columns)]]
    return _year_and_parts(columns, names, year)


def _date_and_time(columns: Sequence[Cells], headings: Sequence[str]) -> JoinedMoment | None:
    """Join a column of dates that repeat with the time of day in the next."""
    for index, (dates, times) in enumerate(pairwise(columns)):
        if dates.kinds[0] == times.kinds[0] == DATED and ":" not in dates.at(0):
            sample = times[:_SAMPLE_ROWS]
            are_times = matches(sample.tidy(sample.kinds != BLANK), TIME).all()
            if are_times and dates.text.n_unique() < len(dates):
                heading = " ".join(headings[index : index + 2]).strip() or "Date and time"
                cells = classify(dates.tidy() + " " + times.tidy())
                return JoinedMoment((index, index + 1), heading, cells)
    return None


def _year_and_parts(columns: Sequence[Cells], names: list[str], year: int) -> JoinedMoment | None:
    """Join a year that repeats, or is written once, with its quarter or its month, day and time."""
    years = columns[year].plain[columns[year].kinds != BLANK]
    if not _are_within(years, 1600, 2200) or len(set(years[:_SAMPLE_ROWS])) == len(columns[0]):
        return None
    after = min(year + 1, len(columns) - 1)
    period, parts, separators = columns[after], [year], [""]
    if period.kinds[0] == TEXT and kind_of(f"{years[0]:.0f} {period.at(0)}") == DATED:
        parts, separators = [year, after], ["", " "]  # Such as Jan or Q1.
    elif re.match("q|trim", names[after]) and _are_within(period.plain, 1, 4):
        parts, separators = [year, after], ["", "-Q"]
    for pattern, low, high, separator in _PARTS if len(parts) == 1 else ():
        free = [index for index in range(len(columns)) if index not in parts]
        named = [index for index in free if re.fullmatch(pattern, names[index])]
        beside = (i for i in free if abs(i - parts[-1]) == 1 and _rises_to(columns[i], low, high))
        index = named[0] if named else next(beside, None)
        if index is None or not _are_within(columns[index].plain, low, high):
            break
        parts, separators = [*parts, index], [*separators, separator]
    if len(parts) == 1:
        return None
    text = _digits(columns[year]).forward_fill()
    for index, separator in zip(parts[1:], separators[1:], strict=True):
        is_period = separators[1] != "-"
        text += separator + (period.tidy() if is_period else _digits(columns[index]))
    cells = classify(text + ":00" if len(parts) == 4 else text)
    return JoinedMoment(tuple(parts), "Date (joined)" if "date" in names else "Date", cells)


def _are_within(numbers: Floats, low: int, high: int) -> bool:
    return bool(low <= numbers.min() and numbers.max() <= high and are_whole(numbers))


def _rises_to(cells: Cells, low: int, high: int) -> bool:
    """Return whether the numbers rise to about the top of this range, and only then start again."""
    numbers = cells.plain[: 40 * _SAMPLE_ROWS].clip(-1, 99)
    tops = numbers[:-1][np.diff(numbers) < 0]
    return bool(len(tops) and tops.min() >= 0.75 * high and numbers.min() == low)


def _digits(cells: Cells) -> pl.Series:
    return pl.Series(cells.plain, nan_to_null=True).cast(pl.Int32).cast(pl.String).str.zfill(2)
