"""Settle the decimal mark and the order of day and month, for a whole column at a time."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Mask
from ...messages import InputError, Note, Remedy
from ..choices import Choices, DateOrder, DecimalMark
from ..text import quoted
from .cells import DATED, QUANTITY, STYLED, Cells, classify
from .date_order import Dates
from .dates import Moments
from .missing import MissingCodes
from .numbers import FRACTION, NUMBER, WITH_COMMA, WITH_POINT, styled_values
from .patterns import matches
from .source import Source

_MARK_ANSWERS = [Remedy(f"Decimal {mark}", {"decimal": mark}) for mark in ("comma", "point")]
_EVIDENCE_ROWS = 2000
LARGEST_EVIDENCE = 1e70
"""Products of squares of such numbers still do not overflow."""
_GRAMMARS = {"point": f"{WITH_POINT}|{FRACTION}", "comma": f"{WITH_COMMA}|{FRACTION}"}
Option = TypeVar("Option")


class _Numbers:
    """The numbers of one column under either decimal mark."""

    def __init__(self, cells: Cells) -> None:
        self.rows = cells.kinds >= STYLED
        self.text = cells.tidy(self.rows)
        self.fits = {mark: matches(self.text, pattern) for mark, pattern in _GRAMMARS.items()}

    def shown(self) -> DecimalMark | None:
        """Return the mark under which more of the cells are numbers."""
        lead = self.fits["point"].sum() - self.fits["comma"].sum()
        if not lead and matches(self.text, r"[^0-9]*[$£¥₹].*,[0-9]{3}\)?").any():
            return "point"  # Nobody writes $1,200 for a dollar and twenty cents.
        return "point" if lead > 0 else "comma" if lead < 0 else None

    def values(self, mark: DecimalMark) -> Floats:
        values = np.full(len(self.rows), np.nan)
        values[self.rows] = np.where(self.fits[mark], styled_values(self.text, mark), np.nan)
        return values


def likely_numbers(cells: Cells, beside: Iterable[Cells] = ()) -> Floats:
    """Return the numbers as they most likely read, for evidence only. It refuses nothing."""
    if cells.has(QUANTITY):
        cells = classify(cells.tidy().str.extract(f"^({NUMBER})"))
    values = cells.plain
    if cells.has(STYLED):
        numbers = _Numbers(cells)
        values = numbers.values(numbers.shown() or _mark_shown(beside) or "point")
    return np.where(np.abs(values) < LARGEST_EVIDENCE, values, np.nan)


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
        """Return the values, with NaN for none, and the mark, which is auto if none showed."""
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
        """Refuse 1.050 beside 950, or beside 15.01.2024 and semicolons: it may not be 1.05."""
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

    def dates(self, cells: Cells, name: str) -> tuple[Moments, DateOrder, tuple[Note, ...]]:
        """Return the moments, their order (auto if they have none) and any question about it."""
        dates = Dates(cells, self.choices.date_order)
        order, notes = dates.settled(
            name, self._order_elsewhere(cells) if len(dates.read) > 1 else None
        )
        return dates.read[order], order if dates.has_order else "auto", notes

    def _order_elsewhere(self, own: Cells) -> DateOrder | None:
        others = (cells[:_EVIDENCE_ROWS] for cells in self.columns if cells is not own)
        return _agreed({Dates(cells).shown() for cells in others if cells.has(DATED)})

    @cached_property
    def _has_dotted_dates(self) -> bool:
        firsts = (cells.at(0) for cells in self.columns if cells.kinds[0] == DATED)
        return any(re.match(r"\d\d?\.\d\d?\.", first) for first in firsts)

    @cached_property
    def _mark_elsewhere(self) -> DecimalMark | None:
        return _mark_shown(self.columns)


def _mark_shown(columns: Iterable[Cells]) -> DecimalMark | None:
    return _agreed({_Numbers(cells[:_EVIDENCE_ROWS]).shown() for cells in columns})


def _agreed(shown: set[Option | None]) -> Option | None:
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None


def _spread(sizes: Floats) -> float:
    return float(sizes.max() / sizes[sizes > 0].min())


def _first(rows: Mask) -> int | None:
    return int(rows.argmax()) if rows.any() else None
