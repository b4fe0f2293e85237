"""One column of cells as numbers or dates, or the message about the cell that is neither."""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ..arrays import Floats, Mask
from ..messages import InputError, counted
from .cells import DATED, PLAIN, STYLED, TEXT, Cells
from .conventions import Conventions
from .dataset import DateOrder, DecimalMark
from .dates import TIME, Moments
from .numbers import LARGEST, MOST_CHARACTERS, matches, out_of_range
from .text import quoted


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
    cells = source.cells
    dates = cells.count(DATED)
    if dates and dates >= cells.count(STYLED) + cells.count(PLAIN):
        return _read_dates(source, conventions)
    numbers, mark = conventions.numbers(cells, source.name)
    refused = out_of_range(cells.text, numbers)
    return Values(source, np.where(refused, np.nan, numbers) if refused.any() else numbers, mark)


def _read_dates(source: Source, conventions: Conventions) -> Values:
    moments, order = conventions.dates(source.cells, source.name)
    dated = source.cells.kinds == DATED
    times = matches(source.cells.tidy(dated), TIME)
    is_time_of_day = bool(2 * times.sum() > len(times))
    valid = (moments >= np.datetime64("0001-01-02")) & (moments < np.datetime64("9999-12-31"))
    valid[dated] &= times == is_time_of_day
    return Values(source, np.where(valid, 0.0, np.nan), "auto", moments, order, is_time_of_day)


def refuse_faults(values: Values, excluded: Mask) -> None:
    faults = values.faults() & ~excluded
    if not faults.any():
        return
    source, row, others = values.source, int(faults.argmax()), int(faults.sum()) - 1
    place = (
        f"column {quoted(source.heading)}" if source.position and source.heading else source.name
    )
    raise InputError(
        source.field,
        f"{quoted(source.cells.at(row))} in row {row + 1} of {place} {fault(values, row)}. "
        "Correct it, or exclude the row."
        + (f" {counted(others, 'more cell')} there cannot be read either." if others else ""),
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
