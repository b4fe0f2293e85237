"""The order of day, month and year: the right one makes a series run forward in small steps."""

from dataclasses import dataclass

import numpy as np

from ...messages import InputError, Note, Remedy, question
from ..choices import DateOrder
from ..text import quoted
from .cells import DATED, Cells
from .dates import YEAR_LAST, Moments, moments
from .patterns import matches

_SHORT_DATE = r"[0-9]{2}[-/.][0-9]{2}[-/.][0-9]{2}(?:[^0-9].*)?"
_RECENT_YEAR_FIRST = "[12].*"
"""Only a first part from 10 to 29 is taken for a year when another order is as good."""
_MUCH = 5
"""A step this many times another is much the larger: a month against a day, a year a month."""


@dataclass(frozen=True)
class _Course:
    """How a series of dates runs."""

    reversals: float
    """The share of steps that go against the others."""
    is_erratic: bool
    step: float
    """The median, in days."""

    @classmethod
    def of(cls, dates: Moments) -> "_Course":
        steps = np.diff(dates[~np.isnat(dates)].astype("M8[D]").astype(np.int64))
        if len(steps := steps[steps != 0]) < 3:  # Too few to show any course.
            return cls(0, False, float(np.abs(steps).max(initial=1)))
        reversals, sizes = min((steps < 0).mean(), (steps > 0).mean()), np.abs(steps)
        return cls(reversals, sizes.max() > _MUCH**2 * np.median(sizes), np.median(sizes))


class Dates:
    """The dates of one column, under each order that makes the most of them valid."""

    def __init__(self, cells: Cells, chosen: DateOrder = "auto") -> None:
        self.cells, rows = cells, cells.kinds == DATED
        text = cells.tidy(rows)
        self.has_order = bool(matches(text, YEAR_LAST).any())
        orders: list[DateOrder] = ["day-first", "month-first"] if self.has_order else ["day-first"]
        if self.has_order and matches(text[:2000], _SHORT_DATE).all():
            orders.append("year-first")
        orders = [chosen] if chosen in orders else orders
        found = dict(zip(orders, moments(text, orders), strict=True))
        faults = {order: np.isnat(dates).sum() for order, dates in found.items()}
        self.read: dict[DateOrder, Moments] = {}
        for order in orders:
            if faults[order] == min(faults.values()):
                self.read[order] = np.full(len(cells), "NaT", "datetime64[us]")
                self.read[order][rows] = found[order]
        self._is_dotted = self.has_order and "." in text[0][:3]
        self._is_recent = (
            "year-first" in self.read and matches(text[:2000], _RECENT_YEAR_FIRST).all()
        )

    def shown(self) -> DateOrder | None:
        """Return the one order under which the dates are valid, if there is only one."""
        return next(iter(self.read)) if self.has_order and len(self.read) == 1 else None

    def settled(self, name: str, elsewhere: DateOrder | None) -> tuple[DateOrder, tuple[Note, ...]]:
        """Return the likeliest order and any question about it. Refuse if none is likelier."""
        orders = [elsewhere] if elsewhere and elsewhere in self.read else list(self.read)
        if (
            self._is_dotted and "day-first" in orders
        ):  # No country writes the month first with dots.
            orders = [order for order in orders if order != "month-first"]
        if len(orders) == 1:
            return orders[0], ()
        courses = {order: _Course.of(self.read[order]) for order in orders}
        best = min((each.reversals, each.is_erratic) for each in courses.values())
        if best[0] <= 0.1:  # Runs or groups may each start again.
            orders = [o for o in orders if (courses[o].reversals, courses[o].is_erratic) == best]
        rivals: list[DateOrder] = [order for order in orders if order != "year-first"]
        if rivals and "year-first" in orders:
            ratio = min(courses[order].step for order in rivals) / courses["year-first"].step
            if self._is_recent and ratio > 1 / _MUCH:
                orders = ["year-first", *rivals] if ratio > _MUCH else [*rivals, "year-first"]
            else:
                orders = rivals
        first = self.read[orders[0]]
        others = [o for o in orders[1:] if not np.array_equal(self.read[o], first, equal_nan=True)]
        if not others:
            return orders[0], ()
        doubt = self._doubt(name, [orders[0], *others])
        if orders[0] == "day-first" and others[0] == "month-first":
            message = f"{doubt} Choose the order of day and month."
            raise InputError("date_order", message, [*map(_remedy, (orders[0], *others))])
        message = f"Which order are the dates in? {doubt} The first of these is used."
        return orders[0], (question(message, *map(_remedy, others)),)

    def _doubt(self, name: str, orders: list[DateOrder]) -> str:
        one, other = (self.read[order] for order in orders[:2])
        row = int(((one < other) | (one > other)).argmax())
        days = [(self.read[order][row].item(), order.replace("-", " ")) for order in orders]
        meanings = ", or ".join(f"{day.day} {day:%B %Y} with the {how}" for day, how in days if day)
        return f"In {name}, {quoted(self.cells.at(row))} is {meanings}."


def _remedy(order: DateOrder) -> Remedy:
    return Remedy(order.replace("-", " ").capitalize(), {"date_order": order})
