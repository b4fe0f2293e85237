"""Dates and times: settle a column's order of day, month and year, and convert its cells.

The right order makes a series run forward in small steps. An invalid date is read as NaT.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import polars as pl

from ...messages import InputError, Note, Remedy, question
from ..choices import DateOrder
from ..text import quoted
from .cells import DATED, Cells, Moments
from .grammar import CLOCK, MONTHS, YEAR_LAST
from .numbers import EVIDENCE_ROWS
from .patterns import groups_of, matches

_NO_DATE = "1970-01-01"
"""The day on which a time alone falls."""
_MONTHS_IN = {"q": 3, "t": 3, "k": 3, "h": 6, "s": 6, "m": 1}
"""The length of a period, by its initial."""
_SHORT_DATE = r"[0-9]{2}[-/.][0-9]{2}[-/.][0-9]{2}(?:[^0-9].*)?"
_RECENT_YEAR_FIRST = "[12].*"
"""Only a first part from 10 to 29 is taken for a year when another order is as good."""
_MUCH = 5
"""A step this many times another is much the larger: a month against a day, a year a month."""
_MOST_REVERSALS = 0.1
"""So many of a series' steps may go back, since runs or groups may each start again."""


def read_dates(
    cells: Cells, name: str, chosen: DateOrder, beside: Sequence[Cells]
) -> tuple[Moments, DateOrder, tuple[Note, ...]]:
    """Return the moments, their order (auto if they have none) and any question about it.

    If two orders are equally likely, the column is refused.
    """
    by_order = _valid_orders(cells, chosen)
    if "auto" in by_order:
        return by_order["auto"], "auto", ()
    first, *rivals = _likeliest_orders(cells, by_order, beside)
    moments = by_order[first]
    rivals = [each for each in rivals if not np.array_equal(by_order[each], moments, True)]
    if not rivals:
        return moments, first, ()
    row = ((moments < by_order[rivals[0]]) | (moments > by_order[rivals[0]])).argmax()
    words = {order: order.replace("-", " ") for order in (first, *rivals)}
    days = [(by_order[order][row].item(), words[order]) for order in words]
    meanings = ", or ".join(f"{day.day} {day:%B %Y} with the {how}" for day, how in days if day)
    doubt = f"In {name}, {quoted(cells.at(row))} is {meanings}."
    remedies = [Remedy(words[order].capitalize(), {"date_order": order}) for order in words]
    if (first, rivals[0]) == ("day-first", "month-first"):
        raise InputError("date_order", f"{doubt} Choose the order of day and month.", remedies)
    message = f"Which order are the dates in? {doubt} The first of these is used."
    return moments, first, (question(message, *remedies[1:]),)


def _valid_orders(cells: Cells, chosen: DateOrder) -> dict[DateOrder, Moments]:
    """Return the dates under each order that makes the most of them valid.

    The one order is auto if they leave no room for doubt, as with the names of months.
    """
    rows = cells.kinds == DATED
    text = cells.tidy(rows)
    orders: list[DateOrder] = ["auto"]
    if matches(text, YEAR_LAST).any():
        orders = ["day-first", "month-first"]
        if matches(text[:EVIDENCE_ROWS], _SHORT_DATE).all():
            orders.append("year-first")
    orders = [chosen] if chosen in orders else orders
    by_order = {order: np.full(len(cells), "NaT", "datetime64[us]") for order in orders}
    for order, moments in zip(orders, _converted(text, orders), strict=True):
        by_order[order][rows] = moments
    faults = {order: np.isnat(moments).sum() for order, moments in by_order.items()}
    return {order: by_order[order] for order in orders if faults[order] == min(faults.values())}


def _likeliest_orders(
    cells: Cells, by_order: dict[DateOrder, Moments], beside: Sequence[Cells]
) -> list[DateOrder]:
    """Return the orders that remain in question, the likeliest first."""
    orders, text = list(by_order), cells.tidy(cells.kinds == DATED)
    if orders[1:] and (elsewhere := _order_agreed(beside)) in orders:
        return [elsewhere]
    if "." in text[0][:3] and "day-first" in orders:  # No country puts the month first with dots.
        orders = [order for order in orders if order != "month-first"]
    if len(orders) == 1:
        return orders
    disorder, steps = {}, {}
    for order in orders:
        disorder[order], steps[order] = _course(by_order[order])
    if (least := min(disorder.values()))[0] <= _MOST_REVERSALS:
        orders = [order for order in orders if disorder[order] == least]
    year_last: list[DateOrder] = [order for order in orders if order != "year-first"]
    if not year_last or year_last == orders:
        return orders
    ratio = min(steps[order] for order in year_last) / steps["year-first"]
    if ratio <= 1 / _MUCH or not matches(text[:EVIDENCE_ROWS], _RECENT_YEAR_FIRST).all():
        return year_last
    return ["year-first", *year_last] if ratio > _MUCH else orders


def _order_agreed(columns: Sequence[Cells]) -> DateOrder:
    """Return the order of all the columns that allow just one, or else auto."""
    valid = (_valid_orders(each[:EVIDENCE_ROWS], "auto") for each in columns if each.has(DATED))
    shown = {order for orders in valid if len(orders) == 1 for order in orders} - {"auto"}
    return shown.pop() if len(shown) == 1 else "auto"


def _course(dates: Moments) -> tuple[tuple[float, bool], float]:
    """Return how disorderly a series is, and its median step in days.

    The disorder is the share of steps that go against the others, and whether any is far longer.
    """
    steps = np.diff(dates[~np.isnat(dates)].astype("M8[D]").astype(np.int64))
    steps = steps[steps != 0]
    sizes = np.abs(steps)
    if len(steps) < 3:  # Too few to show any course.
        return (0, False), sizes.max(initial=1)
    reversals, step = min((steps < 0).mean(), (steps > 0).mean()), float(np.median(sizes))
    return (reversals, sizes.max() > _MUCH**2 * step), step


def _converted(text: pl.Series, orders: Sequence[DateOrder]) -> Iterator[Moments]:
    """Yield the moments of tidy cells that match DATE, once for each order."""
    text = text.str.to_lowercase()
    day = text.str.replace("[0-9]+:.*", "")
    clock = text.str.strip_prefix(day)
    # Long tables repeat their days and their times, so each is worked out once.
    days, clocks = day.unique(), clock.unique()
    elapsed = clock.replace_strict(clocks, _time_of_day(clocks))
    for order in orders:
        dates = pl.Series([_calendar_date(each or _NO_DATE, order) for each in days], dtype=pl.Date)
        yield (day.replace_strict(days, dates).cast(pl.Datetime("us")) + elapsed).to_numpy()


def _calendar_date(text: str, order: DateOrder) -> date | None:
    words = re.findall(r"[0-9]+|[^\W\d]+", text)
    numbers = [word for word in words if word.isdigit()]
    named = [MONTHS[word] for word in words if word in MONTHS]
    year_first = len(numbers[0]) == 4 or (order == "year-first" and len(numbers) == 3)
    year = numbers.pop(0 if year_first else -1)
    rest = [int(number) for number in numbers]
    if not (named or year_first or order == "month-first"):
        rest.reverse()
    month, day, *_ = [*named, *rest, 1]
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # As POSIX has it.
    initials = (word for word in words if len(word) == 1)
    period = next(initials, "") if len(rest) == 1 and not named else ""
    try:
        if period == "w":
            return date.fromisocalendar(int(year), month, 1)
        return date(century + int(year), (month - 1) * _MONTHS_IN.get(period, 1) + 1, day)
    except ValueError:
        return None


def _time_of_day(clock: pl.Series) -> pl.Series:
    """Return the time since midnight in UTC, which is null where the clock is invalid."""

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64).fill_null(0)

    hour, half = number("hour"), pl.col("half")
    valid = (half.is_null() | (hour <= 12)) & (number("minute") < 60) & (number("second") <= 60)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    west = pl.col("zone_hour").str.starts_with("-").fill_null(False)
    zone = number("zone_hour") * 60 + number("zone_minute") * (1 - 2 * west.cast(pl.Int64))
    seconds = (hour * 60 + number("minute") - zone) * 60 + number("second")
    micros = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64).fill_null(0)
    fields = groups_of(clock, f"^{CLOCK}")
    elapsed = fields.select(pl.when(valid).then(seconds * 1_000_000 + micros)).to_series()
    return elapsed.cast(pl.Duration("us"))
