"""Read one column of cells as numbers, dates or labels, and say what is wrong with any cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ...arrays import Floats, Mask
from ...headings import split_unit
from ...messages import InputError, Note, counted, named_rows
from ..choices import TIME_UNITS, Choices, DateOrder, DecimalMark, TimeUnit
from ..exclusions import excluding
from ..text import quoted
from . import calendars
from .cells import DATED, PLAIN, QUANTITY, STYLED, TEXT, UNSTORED, Cells, Moments, Source
from .dates import read_dates
from .grammar import PERCENTAGE, TIME
from .labels import label_codes
from .missing import MissingCodes
from .numbers import NumberReader
from .patterns import matches
from .quantities import split_quantities

_LARGEST, _SMALLEST = 1e150, 1e-150
"""The squares of numbers between these sizes neither overflow nor underflow."""
_TINY = float(np.finfo(float).tiny)
_NOT_ZERO = "(?s)[^eEdDxX×*·⋅/]*[1-9].*"
"""A number with a digit other than 0 before any exponent."""
_MOST_ROWS_OFFERED = 20
"""More unreadable cells than these are a fault of the column, and not of some rows."""


class Conventions:
    """The user's choices, and the columns that serve as evidence where those say auto."""

    def __init__(
        self, choices: Choices, columns: Sequence[Cells], declared_codes: tuple[str, ...] = ()
    ) -> None:
        self.choices = choices
        self.columns = [cells for cells in columns if cells.is_typed]
        self.missing = MissingCodes.of(choices.missing, declared_codes)
        self.numbers = NumberReader(choices.decimal, self.columns)


@dataclass(frozen=True)
class Values:
    """A column as it was read, with how its cells were written."""

    source: Source
    numbers: Floats
    """A number is NaN where the cell is missing or refused. For dates, it tells only that."""
    is_clean: bool = False
    """Every cell is an ordinary number, so none needs a closer look."""
    decimal: DecimalMark = "auto"
    unit: str = ""
    """The unit that is typed after the values."""
    is_percent: bool = False
    errors: Source | None = None
    """What follows the ± of each cell."""
    moments: Moments | None = None
    date_order: DateOrder = "auto"
    is_time_of_day: bool = False
    is_in_minutes: bool = False
    labels: tuple[str, ...] = ()
    """What the numbers of a column of labels stand for."""
    may_hide_codes: bool = False
    """The user has not said whether -999 and the like mean that a value is missing."""
    notes: tuple[Note, ...] = ()

    @property
    def any_unit(self) -> str:
        """Return the unit that is typed after the values, or else that of the heading."""
        return self.unit or split_unit(self.source.heading)[1]

    def percent_cells(self) -> Mask:
        return matches(self.source.cells.tidy(), PERCENTAGE)

    def counted_from(self, origin: datetime | None, unit: TimeUnit) -> Floats:
        """Return dates as the time since the origin, and numbers as they are."""
        if self.moments is None or origin is None:
            return self.numbers
        elapsed = self.moments - np.datetime64(origin, "us")
        return np.where(np.isnan(self.numbers), np.nan, elapsed / np.timedelta64(TIME_UNITS[unit]))


def read_column(source: Source, conventions: Conventions) -> Values:
    """Return a column's values. A cell that cannot be read is NaN, for `refuse_faults` to find."""
    source, notes = conventions.missing.blanked(source)
    if source.is_label:
        labels = label_codes(source.cells, may_fill=bool(source.position))
        notes, is_clean = (*notes, *labels.notes(source.name)), not np.isnan(labels.codes).any()
        return Values(source, labels.codes, is_clean, labels=labels.names, notes=notes)
    if ratios := calendars.as_ratios(source):
        source = replace(source, cells=ratios)
    if source.cells.has(DATED) and (years := calendars.as_first_years(source)):
        span = quoted(source.cells.at((source.cells.kinds == DATED).argmax()))
        message = f"In {source.name}, a span such as {span} is read as its first year."
        source, notes = replace(source, cells=years), (*notes, Note("split_years", message))
    values = _read_values(source, conventions)
    return replace(values, notes=(*notes, *values.notes)) if notes else values


def _read_values(source: Source, conventions: Conventions) -> Values:
    cells = source.cells
    if cells.moments is not None:
        gaps = np.where(cells.kinds == DATED, 0.0, np.nan)
        return Values(source, gaps, moments=cells.moments, is_time_of_day=cells.are_durations)
    if cells.has(DATED) and cells.count(DATED) >= cells.count(STYLED) + cells.count(PLAIN):
        return _read_dates(source, conventions)
    if dates := calendars.as_dates(source):
        return _read_dates(replace(source, cells=dates), conventions)
    if not cells.has(QUANTITY):
        return _read_numbers(source, conventions)
    amounts, unit, errors = split_quantities(source)
    note = Note("units", f"{source.name} is in {unit}, the unit typed after its values.")
    values = _read_numbers(amounts, conventions)
    return replace(values, unit=unit, errors=errors, notes=(note,) if unit else ())


def _read_numbers(source: Source, conventions: Conventions) -> Values:
    if source.cells.has(DATED):
        source = replace(source, cells=calendars.with_fractions(source.cells))
    cells, is_percent = source.cells, False
    if cells.has(STYLED):
        calendars.refuse_dates_without_year(source)
        is_percent = bool(matches(cells.tidy(cells.kinds == STYLED), PERCENTAGE).any())
    numbers, mark = conventions.numbers.read(source)
    numbers, low, high = _within_range(numbers, cells)
    if 0 < max(high, -low) < _SMALLEST:
        raise InputError(
            source.field,
            f"The numbers in {source.name} are all smaller than {_SMALLEST:g}, too small to "
            "calculate with. Give them in a smaller unit.",
        )
    if mark == "auto":
        conventions.numbers.refuse_thousands_point(source, high)
    may_hide = conventions.missing.may_hide_in(numbers, low, high)
    is_clean = not (may_hide or np.isnan(numbers).any())
    return Values(source, numbers, is_clean, mark, is_percent=is_percent, may_hide_codes=may_hide)


def _within_range(numbers: Floats, cells: Cells) -> tuple[Floats, float, float]:
    """Return the numbers, with NaN for any too large or small to use, and the others' extremes."""
    low = float(np.fmin.reduce(numbers, initial=np.inf))
    high = float(np.fmax.reduce(numbers, initial=-np.inf))
    if _TINY <= low <= high <= _LARGEST or -_LARGEST <= low <= high <= -_TINY:
        return numbers, low, high
    refused = (numbers > _LARGEST) | (numbers < -_LARGEST)
    if len(tiny := np.flatnonzero((numbers < _TINY) & (numbers > -_TINY))):
        text = cells.typed
        refused[tiny] = numbers[tiny] != 0 if text is None else matches(text[tiny], _NOT_ZERO)
    if refused.any():
        return _within_range(np.where(refused, np.nan, numbers), cells)
    return numbers, low, high


def _read_dates(source: Source, conventions: Conventions) -> Values:
    in_hours = calendars.as_hours(source)
    cells, chosen = in_hours or source.cells, conventions.choices.date_order
    beside = [each for each in conventions.columns if each is not cells]
    moments, order, notes = read_dates(cells, source.name, chosen, beside)
    dated = cells.kinds == DATED
    times = matches(cells.tidy(dated), TIME)
    is_time_of_day = bool(2 * times.sum() > len(times))
    valid = (moments >= np.datetime64("0001-01-02")) & (moments < np.datetime64("9999-12-31"))
    valid[dated] &= times == is_time_of_day
    if is_time_of_day and not in_hours:
        _refuse_midnight(source, moments, valid)
    return Values(
        source,
        np.where(valid, 0.0, np.nan),
        moments=moments,
        date_order=order,
        is_time_of_day=is_time_of_day,
        is_in_minutes=bool(in_hours),
        notes=notes,
    )


def _refuse_midnight(source: Source, times: Moments, valid: Mask) -> None:
    """Refuse times that rise but for leaps back of 12 to 24 hours, which may pass midnight."""
    steps = np.diff(times[valid]) / np.timedelta64(1, "h")
    is_leap = np.abs(steps[steps < 0] + 18) < 6
    # Runs that each start again at one time are no such leaps.
    restarts = times[valid][1:][steps < 0] == times[valid][:1]
    if len(is_leap) and is_leap.all() and not (restarts.all() and source.may_restart):
        row = int(np.flatnonzero(valid)[1 + np.argmax(steps < 0)])
        raise InputError(
            source.field,
            f"{quoted(source.cells.at(row))} in row {row + 1} of {source.name} may be on the next "
            "day. If so, write the dates too; if not, sort the rows by time.",
        )


def refuse_faults(values: Values, excluded: Mask, exclude: str) -> None:
    """Refuse the first unreadable cell in use. `exclude` is what has been excluded so far."""
    source = values.source
    faults = np.isnan(values.numbers) & (source.cells.kinds >= TEXT) & ~excluded
    if source.is_label or not faults.any():
        return
    rows = np.flatnonzero(faults)
    if source.cells.at(rows[0]) == UNSTORED:
        raise unstored_formula(source.field, f"Row {rows[0] + 1} of {source.name} is a formula")
    advice = "Correct it, or exclude the row."
    if source.position and np.isnan(values.numbers).all():
        advice = "No cell there can be read: correct them, or choose another column."
    elif len(rows) > 1:
        advice += f" {counted(len(rows) - 1, 'more cell')} there cannot be read either."
    is_few = len(rows) <= _MOST_ROWS_OFFERED and len(rows) < len(faults) / 2
    remedies = excluding(f"Exclude {named_rows(rows + 1)}", rows + 1, exclude) if is_few else ()
    message = f"{source.place(rows[0])} {fault(values, rows[0])}. {advice}"
    raise InputError(source.field, message, remedies)


def unstored_formula(field: str, subject: str) -> InputError:
    """Return the refusal of a workbook's formula that was never calculated."""
    return InputError(
        field,
        f"{subject} with no stored value. To store the values, open the workbook in a spreadsheet "
        "program, let it calculate, and save it again.",
    )


def fault(values: Values, row: int) -> str:
    """Return what is wrong with a cell, as the end of a sentence about it."""
    cells = values.source.cells
    text, kind = cells.at(row), cells.kinds[row]
    if values.moments is not None:
        order = f" ({values.date_order.replace('-', ' ')})" if values.date_order != "auto" else ""
        return "is not a time" if values.is_time_of_day else f"is not a date{order}"
    if kind == DATED:
        return "is a date or a time among numbers"
    if kind == QUANTITY and values.unit:
        return f"is not in {values.unit}, as the other values are: mixed units are not converted"
    if kind == QUANTITY:
        return "is not a number like the others there"
    if kind <= TEXT:
        is_limit = text.startswith(("<", ">", "≤", "≥"))
        return "is a limit, not a measured number" if is_limit else "is not a number"
    if re.fullmatch("[-+]?inf(inity)?", text, re.IGNORECASE):
        return "is not a finite number"
    mark, other = ("comma", ".") if values.decimal == "comma" else ("point", ",")
    if other in text:
        return f"is not a number where the decimal mark is a {mark}"
    return f"is too large or too small: sizes may run from {_SMALLEST:g} to {_LARGEST:g}"
