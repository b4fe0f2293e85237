"""A moment that is spread over several columns: a date and a time, or a year, a month and a day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from ....headings import without_unit
from ...values.cells import BLANK, DATED, Cells, classify
from ...values.dates import TIME
from ...values.patterns import matches

_MOST_COLUMNS_TRIED = 9
_SAMPLE_ROWS = 50
_PARTS = (
    "year|yr|yy|yyyy|jahr",
    "month|mo|mon|mm|monat",
    "day|dd|dy|tag",
    "hour|hr|hh",
    "min(?:ute)?|mn|mm",
)
_RANGES = ((1000, 2200), (1, 12), (1, 31), (0, 23), (0, 59))
DECIMAL_DATE = re.compile(r"dec(?:imal)?[ _.]?(?:date|year)|decimal", re.IGNORECASE)


@dataclass(frozen=True)
class JoinedMoment:
    parts: tuple[int, ...]
    heading: str
    cells: Cells


def joined_moments(columns: Sequence[Cells], headings: Sequence[str]) -> JoinedMoment | None:
    columns = columns[:_MOST_COLUMNS_TRIED]
    return _date_and_time(columns, headings) or _year_and_month(columns, headings)


def _date_and_time(columns: Sequence[Cells], headings: Sequence[str]) -> JoinedMoment | None:
    """A column of dates that repeat, with the time of day in the next."""
    for index, (dates, times) in enumerate(pairwise(columns)):
        if dates.kinds[0] == times.kinds[0] == DATED and ":" not in dates.at(0):
            sample = times[:_SAMPLE_ROWS]
            are_times = matches(sample.tidy(sample.kinds != BLANK), TIME).all()
            if are_times and dates.text.n_unique() < len(dates):
                heading = " ".join(headings[index : index + 2]).strip() or "Date and time"
                cells = classify(dates.tidy() + " " + times.tidy())
                return JoinedMoment((index, index + 1), heading, cells)
    return None


def _year_and_month(columns: Sequence[Cells], headings: Sequence[str]) -> JoinedMoment | None:
    names = [without_unit(heading).lower() for heading in headings[: len(columns)]]
    parts: list[int] = []
    for pattern, (low, high) in zip(_PARTS, _RANGES, strict=True):
        named = (
            i for i, name in enumerate(names) if i not in parts and re.fullmatch(pattern, name)
        )
        index = next(named, None)
        if index is None or not np.isin(columns[index].plain, range(low, high + 1)).all():
            break
        parts.append(index)
    if len(parts) < 2:
        return None
    found = [pl.lit(pl.Series(columns[index].plain).cast(pl.Int32)) for index in parts]
    fields = [field.cast(pl.String).str.zfill(2) for field in found]
    layout = {2: "{}-{}", 3: "{}-{}-{}", 4: "{}-{}-{} {}:00", 5: "{}-{}-{} {}:{}"}[len(parts)]
    cells = classify(pl.select(pl.format(layout, *fields)).to_series())
    return JoinedMoment(tuple(parts), "Date (joined)" if "date" in names else "Date", cells)
