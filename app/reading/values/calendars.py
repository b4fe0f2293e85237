"""Dates and times that look like something else, told apart by the heading or the whole column."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from ...messages import InputError
from .cells import DATED, PLAIN, STYLED, Cells, classify
from .dates import LAP_TIME
from .numbers import FRACTION
from .patterns import matches
from .source import Source

_SAMPLE_ROWS = 60
_YEAR = "((?:18|19|20|21)[0-9]{2})"
_MONTH = "(0[1-9]|1[0-2])"
_DATE_HEADING = re.compile(
    r"date|datum|fecha|\bdata\b|day|month|monat|mois|\bmes|maand|period|yyyy|jjjj|\bym\b|yrmo",
    re.IGNORECASE,
)
_RATIO_HEADING = re.compile(r"dilu|verdünn|\bratio\b|\btit(?:er|re)", re.IGNORECASE)
_MINUTES_HEADING = re.compile(
    r"(?<![a-z:])(?:mm?|mins?|minutes?) ?: ?(?:ss?|secs?|seconds?)\b"
    r"|[(\[/] ?min(?:utes?|s)?\b(?!:)",
    re.IGNORECASE,
)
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
_SPLIT_YEAR = "([0-9]{4})[-/–]([0-9]{2}|[0-9]{4})"
_SERIAL_HEADING = re.compile(r"(?:date|datum|fecha)(?:[ /_]?time)?", re.IGNORECASE)
_SERIAL_ZERO = np.datetime64("1899-12-30", "s")
_SERIAL_RANGE = (25_569, 55_153)
"""The days that a spreadsheet counts for 1970 and 2050."""


def as_dates(source: Source) -> Cells | None:
    """Return numbers such as 20240131 and 09.2023 as dates, if something says that they are."""
    cells = source.cells
    is_headed = bool(source.heading and _DATE_HEADING.search(source.heading))
    if not len(cells) or not (cells.is_typed or is_headed):
        return None
    if (cells.plain[0] < 1 or 13 < cells.plain[0] < 1800) and not is_headed:
        return None  # It starts with neither a month nor a year.
    first = 0 if cells.kinds[0] >= STYLED else (cells.kinds >= STYLED).argmax()
    if not _ANY_DISGUISE.fullmatch(cells.at(first)):
        return _from_serials(cells) if _SERIAL_HEADING.fullmatch(source.heading) else None
    is_number = cells.kinds >= STYLED
    text = cells.tidy(is_number)
    pattern = next((each for each in _DISGUISES if matches(text, each).all()), None)
    if pattern is None or not len(text):
        return None
    dates = cells.tidy().str.replace(f"^{pattern}$", _DISGUISES[pattern])
    has_leading_zero = matches(text[:_SAMPLE_ROWS], "0.*").any()
    if is_headed or has_leading_zero or _passes_new_year(dates.filter(is_number)):
        return classify(dates)
    return None


def as_first_years(source: Source) -> Cells | None:
    """Return 2005/06 and 2006/07 as 2005 and 2006, or None if the second parts are months."""
    cells = source.cells
    if not cells.is_typed or not re.fullmatch(
        _SPLIT_YEAR, cells.at((cells.kinds == DATED).argmax())
    ):
        return None
    parts = cells.tidy(cells.kinds == DATED).str.extract_groups(f"^{_SPLIT_YEAR}$").struct.unnest()
    first, second = (part.cast(pl.Int64).to_numpy() for part in parts)
    is_sure = len(np.unique(first)) > 1 or second[0] > 12 or source.is_undated
    if not (is_sure and ((second - first) % 100 == 1).all()):
        return None
    return classify(cells.tidy().str.replace(f"^{_SPLIT_YEAR}$", "$1"))


def _from_serials(cells: Cells) -> Cells | None:
    """Return the dates that a spreadsheet saved as its own count of days, such as 45306."""
    is_plain = cells.kinds == PLAIN
    days = cells.plain[is_plain]
    if not len(days) or days.min() < _SERIAL_RANGE[0] or days.max() > _SERIAL_RANGE[1]:
        return None
    moments = _SERIAL_ZERO + np.rint(days * 86400).astype("m8[s]")
    text = cells.text.clone().scatter(np.flatnonzero(is_plain), moments.astype(str))
    return classify(text)


def _passes_new_year(dates: pl.Series) -> bool:
    """Return whether they run month by month, or closer, from one year into the next."""
    parts = dates.str.extract_groups("^([0-9]+)-([0-9]+)").struct.unnest().cast(pl.Int64)
    years, months = (part.to_numpy() for part in parts)
    steps = np.abs(np.diff(12 * years + months))
    return len(steps) > 2 and years.min() < years.max() and np.quantile(steps, 0.75) <= 3


def as_hours(source: Source) -> Cells | None:
    """Return minutes and seconds such as 75:30 as 1:15:30, or None if the times are not so."""
    cells = source.cells
    sample = cells[:_SAMPLE_ROWS]
    is_headed = _MINUTES_HEADING.search(source.heading)
    if not (is_headed or matches(sample.tidy(sample.kinds == DATED), LAP_TIME).any()):
        return None
    text = cells.tidy()
    parts = text.str.extract_groups(r"^([0-9]{1,4}):([0-9]{2}(?:[.,][0-9]+)?)$").struct.unnest()
    minutes = pl.col("1").cast(pl.Int64)
    clock = pl.format("{}:{}:{}", minutes // 60, (minutes % 60).cast(pl.String).str.zfill(2), "2")
    rewritten = parts.select(clock).to_series()
    return replace(cells, typed=rewritten.fill_null(text)) if rewritten.count() else None


def as_ratios(source: Source) -> Cells | None:
    """Return 1:20 as a twentieth under a heading such as Dilution, and None under any other."""
    if not _RATIO_HEADING.search(source.heading) or source.cells.is_plain:
        return None
    return classify(source.cells.tidy().str.replace("^([0-9]+) ?: ?([0-9]+)$", "$1/$2"))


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
    if _RATIO_HEADING.search(source.heading):
        return
    if not len(text) or not matches(text, "[0-3]?[0-9]/[0-3]?[0-9]").all():
        return
    above, below = np.array([cell.split("/") for cell in text], np.int64).T
    are_dates = min(above.min(), below.min()) > 0 and min(above.max(), below.max()) <= 12
    is_unreduced = (np.gcd(above, below) > 1).any() and len(set(below)) > 1
    is_daily = len(text) > 3 and 2 * np.count_nonzero(np.diff(below) == 1) > len(text)
    has_leading_zero = matches(text, "0.*|.*/0.*").any()
    is_headed = _DATE_HEADING.search(source.heading)
    if are_dates and (
        is_headed or has_leading_zero or is_unreduced or (is_daily and below.max() > 12)
    ):
        raise InputError(
            source.field,
            f"{source.place(int((sample.kinds >= STYLED).argmax()))} looks like a date with no "
            "year. Add the year or, if these are fractions, write them as decimals.",
        )
