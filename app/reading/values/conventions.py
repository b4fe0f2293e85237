"""Settle the decimal mark and the order of day and month, for a whole column at a time."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Mask
from ...messages import InputError, Remedy
from ..choices import Choices, DateOrder, DecimalMark
from ..text import quoted
from .cells import DATED, STYLED, Cells
from .dates import YEAR_LAST, Moments, moments
from .missing import MissingCodes
from .numbers import FRACTION, WITH_COMMA, WITH_POINT, styled_values
from .patterns import matches
from .source import Source

_MARK_ANSWERS = [Remedy(f"Decimal {mark}", {"decimal": mark}) for mark in ("comma", "point")]
_ORDER_ANSWERS = [
    Remedy("Day first", {"date_order": "day-first"}),
    Remedy("Month first", {"date_order": "month-first"}),
]
_EVIDENCE_ROWS = 2000
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")
_GRAMMARS = {"point": f"{WITH_POINT}|{FRACTION}", "comma": f"{WITH_COMMA}|{FRACTION}"}
Option = TypeVar("Option")


class _Numbers:
    """The numbers of one column under either decimal mark."""

    def __init__(self, cells: Cells) -> None:
        self.rows = cells.kinds >= STYLED
        self.text = cells.tidy(self.rows)
        self.fits = {mark: matches(self.text, pattern) for mark, pattern in _GRAMMARS.items()}

    def shown(self) -> DecimalMark | None:
        """The mark under which more of the cells are numbers."""
        lead = self.fits["point"].sum() - self.fits["comma"].sum()
        if not lead and matches(self.text, r"[^0-9]*[$£¥₹].*,[0-9]{3}\)?").any():
            return "point"  # Nobody writes $1,200 for a dollar and twenty cents.
        return "point" if lead > 0 else "comma" if lead < 0 else None

    def values(self, mark: DecimalMark) -> Floats:
        values = np.full(len(self.rows), np.nan)
        values[self.rows] = np.where(self.fits[mark], styled_values(self.text, mark), np.nan)
        return values


class _Dates:
    """The dates of one column under either order of day and month."""

    def __init__(self, cells: Cells) -> None:
        rows = cells.kinds == DATED
        self.text = cells.tidy(rows)
        self.has_order = bool(matches(self.text, YEAR_LAST).any())
        self.read: dict[DateOrder, Moments] = {}
        orders = _ORDERS if self.has_order else _ORDERS[:1]
        for order, found in zip(orders, moments(self.text, orders), strict=True):
            self.read[order] = np.full(len(cells), "NaT", "datetime64[us]")
            self.read[order][rows] = found

    def may_start_with_year(self) -> bool:
        """In 24/01/05, 24/01/06, … the part that changes is more likely the day than the year."""
        sample = self.text[:_EVIDENCE_ROWS]
        if not matches(sample, r"(?:1[3-9]|2[0-9])[-/][01][0-9][-/][0-3][0-9](?: .*)?").all():
            return False
        return sample.str.head(2).n_unique() < sample.str.slice(6, 2).n_unique()

    def shown(self) -> DateOrder | None:
        """The order under which more of the cells are dates."""
        if not self.has_order:
            return None
        lead = np.isnat(self.read["month-first"]).sum() - np.isnat(self.read["day-first"]).sum()
        return "day-first" if lead > 0 else "month-first" if lead < 0 else None


class Conventions:
    """The user's choices, and the columns that serve as evidence where those say auto."""

    def __init__(
        self, choices: Choices, columns: Sequence[Cells], declared_codes: tuple[str, ...] = ()
    ) -> None:
        self.choices = choices
        self.columns = [cells for cells in columns if cells.is_typed]
        self.missing = MissingCodes.of(choices.missing, declared_codes)
        self._has_styled_numbers = any(cells.has(STYLED) for cells in self.columns)

    def numbers(self, source: Source) -> tuple[Floats, DecimalMark]:
        """The values, NaN where there is none, and the mark: auto if nothing showed one."""
        cells, name, chosen = source.cells, source.name, self.choices.decimal
        is_plain = chosen != "comma" and not self._has_styled_numbers and not cells.has(STYLED)
        if is_plain or not cells.is_typed:
            return cells.plain, "auto"
        numbers = _Numbers(cells)
        has_commas = matches(numbers.text, ".*,.*").any()
        # Workbooks and programs write points whatever the user's own custom, so 2.5 stays 2.5.
        mark = chosen if chosen != "auto" and has_commas else numbers.shown() or chosen
        if mark == "auto":
            mark = self._mark_elsewhere or "auto"
        if mark != "auto":
            return numbers.values(mark), mark if has_commas or mark == "comma" else "auto"
        with_point = numbers.values("point")
        if has_commas:
            with_comma = numbers.values("comma")
            row = _first((with_point < with_comma) | (with_point > with_comma))
            if row is not None:
                raise InputError(
                    "decimal",
                    f"In {name}, {quoted(cells.at(row))} is {with_comma[row]:.15g} if the decimal "
                    f"mark is a comma, or {with_point[row]:.15g} if it is a point. Choose the "
                    "decimal mark.",
                    _MARK_ANSWERS,
                )
        return with_point, "auto"

    def refuse_thousands_point(self, source: Source, largest: float) -> None:
        """Beside 950, or beside 15.01.2024 and semicolons, 1.050 may well be no 1.05."""
        cells, has_semicolons = source.cells, source.separator.startswith(";")
        is_possible = cells.is_typed and largest < 1000 and not source.separator.startswith(",")
        if not is_possible or self.choices.decimal != "auto":
            return
        is_whole = largest.is_integer() and largest >= (10 if has_semicolons else 100)
        if not (is_whole or (has_semicolons and self._has_dotted_dates)):
            return
        sample = cells[:_EVIDENCE_ROWS]
        rows = np.flatnonzero(sample.kinds >= STYLED)
        text, sizes = sample.tidy(sample.kinds >= STYLED), np.abs(sample.plain[rows])
        has_point = matches(text, r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
        if not has_point.any() or not (has_point | matches(text, "-?[0-9]{1,3}")).all():
            return
        # 100, 33.333, 11.111 lie closer together as they stand than as thousands.
        thousands = np.where(has_point, 1000 * sizes, sizes)
        is_closer = _spread(thousands) < _spread(sizes) / 10
        if (is_closer or has_semicolons) and self._mark_elsewhere != "point":
            row = int(has_point.argmax())
            raise InputError(
                "decimal",
                f"{source.place(int(rows[row]))} is {thousands[row]:.0f} if the decimal mark is a "
                f"comma, or {sizes[row]:g} if it is a point. Choose the decimal mark.",
                _MARK_ANSWERS,
            )

    def dates(self, cells: Cells, name: str) -> tuple[Moments, DateOrder]:
        """The moments, NaT where there is none, and the order: auto if it made no difference."""
        dates = _Dates(cells)
        day_first = dates.read["day-first"]
        if not dates.has_order:
            return day_first, "auto"
        chosen = self.choices.date_order
        if chosen == "auto" and dates.may_start_with_year():
            raise InputError(
                "date_order",
                f"In {name}, {quoted(dates.text[0])} could start with the day or with the year. "
                "Choose day first, or write the years with four digits.",
            )
        order = chosen if chosen != "auto" else dates.shown() or self._order_elsewhere
        if order:
            return dates.read[order], order
        month_first = dates.read["month-first"]
        row = _first((day_first < month_first) | (day_first > month_first))
        if row is None:
            return day_first, "auto"
        if cells.at(row)[:3].count("."):  # No country writes the month first with dots.
            return day_first, "day-first"
        one, other = (
            f"{(day := each[row].item()).day} {day:%B %Y}" for each in dates.read.values()
        )
        raise InputError(
            "date_order",
            f"In {name}, {quoted(cells.at(row))} is {one} if the day comes first, or {other} if "
            "the month does. Choose the order of day and month.",
            _ORDER_ANSWERS,
        )

    @cached_property
    def _samples(self) -> list[Cells]:
        return [column[:_EVIDENCE_ROWS] for column in self.columns]

    @cached_property
    def _has_dotted_dates(self) -> bool:
        firsts = (cells.at(0) for cells in self.columns if cells.kinds[0] == DATED)
        return any(re.match(r"\d\d?\.\d\d?\.", first) for first in firsts)

    @cached_property
    def _mark_elsewhere(self) -> DecimalMark | None:
        return _agreed({_Numbers(cells).shown() for cells in self._samples})

    @cached_property
    def _order_elsewhere(self) -> DateOrder | None:
        return _agreed({_Dates(cells).shown() for cells in self._samples if cells.count(DATED)})


def _agreed(shown: set[Option | None]) -> Option | None:
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None


def _spread(sizes: Floats) -> float:
    return float(sizes.max() / sizes[sizes > 0].min())


def _first(rows: Mask) -> int | None:
    return int(rows.argmax()) if rows.any() else None
