"""One column of cells as numbers, dates or labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from ...arrays import Floats, Mask
from ...headings import split_unit
from ...messages import InputError, Note, listing
from ..choices import TIME_UNITS, DateOrder, DecimalMark, TimeUnit
from ..text import quoted
from .calendars import (
    as_dates,
    as_first_years,
    as_hours,
    as_ratios,
    refuse_dates_without_year,
    with_fractions,
)
from .cells import DATED, PLAIN, QUANTITY, STYLED, Cells
from .conventions import Conventions
from .dates import TIME, Moments
from .labels import CodedLabels, label_codes
from .numbers import LARGEST, SMALLEST, TINY, underflows
from .patterns import matches
from .quantities import split_quantities
from .source import Source

_PERCENTAGE = r".*%\)?"


@dataclass(frozen=True)
class Values:
    source: Source
    numbers: Floats
    """NaN where the cell is missing or refused. For dates, it tells only that."""
    low: float = np.nan
    high: float = np.nan
    """The extremes of a column of numbers."""
    is_clean: bool = False
    """Every cell is an ordinary number, so none needs a closer look."""
    decimal: DecimalMark = "auto"
    unit: str = ""
    """Typed after the values."""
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
        return self.unit or (split_unit(self.source.heading)[1] if self.source.heading else "")

    def percent_cells(self) -> Mask:
        return matches(self.source.cells.tidy(), _PERCENTAGE)

    def counted_from(self, origin: datetime | None, unit: TimeUnit) -> Floats:
        if self.moments is None or origin is None:
            return self.numbers
        elapsed = self.moments - np.datetime64(origin, "us")
        return np.where(np.isnan(self.numbers), np.nan, elapsed / np.timedelta64(TIME_UNITS[unit]))


def read_column(source: Source, conventions: Conventions) -> Values:
    cells, notes = conventions.missing.blanked(source)
    if notes:
        source = replace(source, cells=cells)
    if not source.is_label and (ratios := as_ratios(source)):
        cells = with_fractions(ratios)
        source = replace(source, cells=cells)
    if not source.is_label and cells.has(DATED) and (years := as_first_years(source)):
        span = quoted(cells.at((cells.kinds == DATED).argmax()))
        message = f"In {source.name}, a span such as {span} is read as its first year."
        cells, notes = years, (*notes, Note("split_years", message))
        source = replace(source, cells=cells)
    if source.is_label:
        values = _read_labels(source)
    elif cells.moments is not None:
        gaps = np.where(cells.kinds == DATED, 0.0, np.nan)
        values = Values(source, gaps, moments=cells.moments, is_time_of_day=cells.are_durations)
    elif cells.has(DATED) and cells.count(DATED) >= cells.count(STYLED) + cells.count(PLAIN):
        values = _read_dates(source, conventions)
    elif dates := as_dates(source):
        values = _read_dates(replace(source, cells=dates), conventions)
    elif cells.has(QUANTITY):
        amounts, unit, errors = split_quantities(source)
        values = replace(_read_numbers(amounts, conventions), unit=unit, errors=errors)
        if unit:
            message = f"{source.name} is in {unit}, the unit typed after its values."
            notes = (*notes, Note("units", message))
    else:
        values = _read_numbers(source, conventions)
    return replace(values, notes=(*notes, *values.notes)) if notes else values


def _read_labels(source: Source) -> Values:
    labels = label_codes(source.cells, may_fill=bool(source.position))
    codes, notes = labels.codes, [*_spelling_notes(labels, source.name)]
    if labels.is_filled:
        notes += [Note("labels_filled", f"Each label in {source.name} holds until the next one.")]
    is_clean = not np.isnan(codes).any()
    return Values(source, codes, is_clean=is_clean, labels=labels.names, notes=tuple(notes))


def _spelling_notes(labels: CodedLabels, column: str) -> Iterator[Note]:
    def first_of(sets: Sequence[Sequence[str]]) -> str:
        return f"In {column}, " + listing([f"“{name}”" for name in sets[0]])

    if sets := labels.joined:
        more = ", and likewise for other labels" if sets[1:] else ""
        yield Note("labels_joined", f"{first_of(sets)} are read as one label{more}.")
    if sets := labels.kept_apart:
        message = f"{first_of(sets)} are different labels. If they are one, spell them alike."
        yield Note("labels_alike", message)


def _read_numbers(source: Source, conventions: Conventions) -> Values:
    if source.cells.has(DATED):
        source = replace(source, cells=with_fractions(source.cells))
    cells = source.cells
    is_percent = False
    if cells.has(STYLED):
        refuse_dates_without_year(source)
        is_percent = bool(matches(cells.tidy(cells.kinds == STYLED), _PERCENTAGE).any())
    numbers, mark = conventions.numbers(source)
    low, high = float(numbers.min(initial=np.inf)), float(numbers.max(initial=-np.inf))
    is_complete = low <= high
    if (refused := _out_of_range(cells, numbers, low, high)) is not None:
        numbers, is_complete = np.where(refused, np.nan, numbers), False
    if not is_complete:
        low = float(np.fmin.reduce(numbers, initial=np.inf))
        high = float(np.fmax.reduce(numbers, initial=-np.inf))
    if 0 < max(high, -low) < SMALLEST:
        raise InputError(
            source.field,
            f"The numbers in {source.name} are all smaller than {SMALLEST:g}, too small to "
            "calculate with. Give them in a smaller unit.",
        )
    if mark == "auto":
        conventions.refuse_thousands_point(source, high)
    may_hide_codes = conventions.missing.may_hide_in(numbers, low, high)
    return Values(
        source,
        numbers,
        low,
        high,
        is_clean=is_complete and not may_hide_codes,
        decimal=mark,
        is_percent=is_percent,
        may_hide_codes=may_hide_codes,
    )


def _out_of_range(cells: Cells, numbers: Floats, low: float, high: float) -> Mask | None:
    """Return the numbers too large or too small to calculate with, or None if there are none."""
    is_bounded, is_far_from_zero = low >= -LARGEST and high <= LARGEST, low >= TINY or high <= -TINY
    if is_bounded and is_far_from_zero:
        return None
    refused: Mask = np.zeros(len(numbers), bool) if is_bounded else np.abs(numbers) > LARGEST
    if len(tiny := ((numbers < TINY) & (numbers > -TINY)).nonzero()[0]):
        refused[tiny] = underflows(cells[tiny].text) if cells.is_typed else numbers[tiny] != 0
    return refused if refused.any() else None


def _read_dates(source: Source, conventions: Conventions) -> Values:
    in_hours = as_hours(source)
    cells = in_hours or source.cells
    moments, order, notes = conventions.dates(cells, source.name)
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
