"""A moment that is spread over several columns: a date and a time, or a year and its parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from ....headings import without_unit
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
    year = next(years, None) if len(columns) > 2 else None
    return _date_and_time(columns, headings) or (
        None if year is None else _year_and_parts(columns, headings, year)
    )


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


def _year_and_parts(
    columns: Sequence[Cells], headings: Sequence[str], year: int
) -> JoinedMoment | None:
    years = columns[year].plain[columns[year].kinds != BLANK]
    if not np.isin(years, range(1600, 2201)).all() or (
        len(set(years[:_SAMPLE_ROWS])) == len(columns[0])
    ):
        return None
    names = [without_unit(heading).lower() for heading in headings[: len(columns)]]
    text, parts = _digits(columns[year]).forward_fill(), [year]
    following = columns[min(year + 1, len(columns) - 1)]
    if following.kinds[0] == TEXT and kind_of(f"{text[0]} {following.at(0)}") == DATED:
        text, parts = text + " " + following.tidy(), [year, year + 1]  # Such as Jan or Q1.
    elif (
        re.match("q|trim", "".join(names[year + 1 : year + 2]))
        and np.isin(following.plain, range(1, 5)).all()
    ):
        text, parts = text + "-Q" + following.tidy(), [year, year + 1]
    for pattern, low, high, separator in _PARTS if len(parts) == 1 else ():
        named = (
            i for i, name in enumerate(names) if i not in parts and re.fullmatch(pattern, name)
        )
        beside = (
            i
            for i in (parts[-1] + 1, parts[-1] - 1)
            if 0 <= i < len(columns) and i not in parts and _runs_through(columns[i], low, high)
        )
        index = next(named, next(beside, None))
        if index is None or not np.isin(columns[index].plain, range(low, high + 1)).all():
            break
        text, parts = text + separator + _digits(columns[index]), [*parts, index]
    if len(parts) == 1:
        return None
    cells = classify(text + ":00" if len(parts) == 4 else text)
    return JoinedMoment(tuple(parts), "Date (joined)" if "date" in names else "Date", cells)


def _runs_through(cells: Cells, low: int, high: int) -> bool:
    """Return whether the numbers rise to about the top of this range, and only then start again."""
    restarts = np.flatnonzero(np.diff(cells.plain.clip(-1, 99)) < 0)
    return bool(
        len(restarts) and (cells.plain[restarts] >= 0.75 * high).all() and cells.plain.min() == low
    )


def _digits(cells: Cells) -> pl.Series:
    return pl.Series(cells.plain, nan_to_null=True).cast(pl.Int32).cast(pl.String).str.zfill(2)
