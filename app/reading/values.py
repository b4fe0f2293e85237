"""One column of cells as numbers or dates, or the message about the cell that is neither."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ..arrays import Floats, Mask
from ..messages import InputError, counted
from .cells import DATED, PLAIN, STYLED, TEXT, Cells, classify
from .conventions import Conventions
from .dataset import DateOrder, DecimalMark
from .dates import TIME, Moments
from .numbers import LARGEST, MOST_CHARACTERS, matches, out_of_range
from .text import quoted

_DATE_HEADING = re.compile(r"date|datum|fecha|day|yyyymmdd", re.IGNORECASE)
_PACKED_DATE = r" *((?:18|19|20)[0-9]{2})(0[1-9]|1[0-2])([0-3][0-9]) *"
"""20240131 is a date only under a heading that says so."""


@dataclass(frozen=True)
class Source:
    """The cells of a list or a table column, and how to speak of them."""

    cells: Cells
    field: str
    """Where a message about them belongs."""
    heading: str = ""
    position: int | None = None
    """In a table, from 1."""

    @property
    def name(self) -> str:
        return self.heading or (f"column {self.position}" if self.position else self.field)


@dataclass(frozen=True)
class Values:
    source: Source
    numbers: Floats
    """NaN where the cell is missing or refused. For dates, it tells only that."""
    decimal: DecimalMark = "auto"
    moments: Moments | None = None
    date_order: DateOrder = "auto"
    is_time_of_day: bool = False

    def faults(self) -> Mask:
        return np.isnan(self.numbers) & (self.source.cells.kinds >= TEXT)

    def counted_from(self, origin: datetime | None) -> Floats:
        if self.moments is None or origin is None:
            return self.numbers
        days: Floats = (self.moments - np.datetime64(origin, "us")) / np.timedelta64(1, "D")
        return np.where(np.isnan(self.numbers), np.nan, days)


def read_column(source: Source, conventions: Conventions) -> Values:
    if _DATE_HEADING.search(source.heading) and _are_packed(source.cells):
        dashed = source.cells.text.str.replace(f"^{_PACKED_DATE}$", "$1-$2-$3")
        source = replace(source, cells=classify(dashed))
    cells = source.cells
    dates = cells.count(DATED)
    if dates and dates >= cells.count(STYLED) + cells.count(PLAIN):
        return _read_dates(source, conventions)
    numbers, mark = conventions.numbers(cells, source.name)
    refused = out_of_range(cells.text, numbers)
    return Values(source, np.where(refused, np.nan, numbers) if refused.any() else numbers, mark)


def _are_packed(cells: Cells) -> bool:
    return bool(matches(cells.text[:99].drop_nulls(), _PACKED_DATE).all())


def _read_dates(source: Source, conventions: Conventions) -> Values:
    moments, order = conventions.dates(source.cells, source.name)
    dated = source.cells.kinds == DATED
    times = matches(source.cells.tidy(dated), TIME)
    is_time_of_day = bool(2 * times.sum() > len(times))
    valid = (moments >= np.datetime64("0001-01-02")) & (moments < np.datetime64("9999-12-31"))
    valid[dated] &= times == is_time_of_day
    if is_time_of_day:
        _refuse_midnight(source, moments, valid)
    return Values(source, np.where(valid, 0.0, np.nan), "auto", moments, order, is_time_of_day)


def _refuse_midnight(source: Source, times: Moments, valid: Mask) -> None:
    """Times that only rise, but for leaps back of 12 to 24 hours, may have run into the next."""
    steps = np.diff(times[valid]) / np.timedelta64(1, "h")
    if (steps < 0).any() and (np.abs(steps[steps < 0] + 18) < 6).all():
        row = int(np.flatnonzero(valid)[1 + np.argmax(steps < 0)])
        raise InputError(
            source.field,
            f"{quoted(source.cells.at(row))} in row {row + 1} of {source.name} may be on the next "
            "day. If so, write the dates too; if not, sort the rows by time.",
        )


def refuse_faults(values: Values, excluded: Mask) -> None:
    faults = values.faults() & ~excluded
    if not faults.any():
        return
    source, row, count = values.source, int(faults.argmax()), int(faults.sum())
    is_headed_column = source.position and source.heading
    place = f"column {quoted(source.heading)}" if is_headed_column else source.name
    advice = "Correct it, or exclude the row."
    if source.position and np.isnan(values.numbers).all():
        advice = "No cell there can be read: correct them, or choose another column."
    elif count > 1:
        advice += f" {counted(count - 1, 'more cell')} there cannot be read either."
    cell = quoted(source.cells.at(row))
    raise InputError(
        source.field, f"{cell} in row {row + 1} of {place} {fault(values, row)}. {advice}"
    )


def fault(values: Values, row: int) -> str:
    """What is wrong with a cell, as the end of a sentence about it."""
    cells = values.source.cells
    text, kind = cells.at(row), cells.kinds[row]
    if values.moments is not None:
        order = f" ({values.date_order.replace('-', ' ')})" if values.date_order != "auto" else ""
        return "is not a time" if values.is_time_of_day else f"is not a date{order}"
    if kind == DATED:
        return "is a date or a time among numbers"
    if kind <= TEXT:
        is_limit = text.startswith(("<", ">", "≤", "≥"))
        return "is a limit, not a measured number" if is_limit else "is not a number"
    if len(text) > MOST_CHARACTERS:
        return f"is too long: a number may have {MOST_CHARACTERS} characters"
    if re.fullmatch("[-+]?inf(inity)?", text, re.IGNORECASE):
        return "is not a finite number"
    if values.decimal == "comma" and "." in text:
        return "is not a number where the decimal mark is a comma"
    if values.decimal != "comma" and "," in text:
        return "is not a number where the decimal mark is a point"
    return f"is too large or too small: sizes may run from {1 / LARGEST:g} to {LARGEST:g}"
