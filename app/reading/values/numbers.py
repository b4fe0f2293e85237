"""Numbers in any style: settle a column's decimal mark, and convert its cells."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats
from ...messages import InputError, Remedy
from ..choices import DecimalMark
from ..text import quoted
from .cells import DATED, QUANTITY, STYLED, Cells, Source, cells_of, plain_values
from .grammar import CURRENCY, FRACTION, NUMBER, TIMES_TEN, WITH_COMMA, WITH_POINT
from .patterns import exchanged, groups_of, matches

EVIDENCE_ROWS = 2000
"""So many rows of another column are enough to show how it is written."""
LARGEST_EVIDENCE = 1e70
"""Products of squares of such numbers still do not overflow."""
_GRAMMARS = {"point": f"{WITH_POINT}|{FRACTION}", "comma": f"{WITH_COMMA}|{FRACTION}"}


class _Numbers:
    """The numbers of one column under either decimal mark."""

    def __init__(self, cells: Cells) -> None:
        self.rows = cells.kinds >= STYLED
        self.text = cells.tidy(self.rows)
        self.fits = {mark: matches(self.text, pattern) for mark, pattern in _GRAMMARS.items()}

    def mark_shown(self) -> DecimalMark:
        """Return the mark under which more of the cells are numbers, or auto for neither."""
        lead = self.fits["point"].sum() - self.fits["comma"].sum()
        if lead:
            return "point" if lead > 0 else "comma"
        # Nobody writes $1,200 for a dollar and twenty cents.
        return "point" if matches(self.text, r"[^0-9]*[$£¥₹].*,[0-9]{3}\)?").any() else "auto"

    def values(self, mark: DecimalMark) -> Floats:
        """Return each cell's value under a mark, for which auto means a point, or else NaN."""
        values, fits = np.full(len(self.rows), np.nan), self.fits.get(mark, self.fits["point"])
        values[self.rows] = np.where(fits, _converted(self.text, mark), np.nan)
        return values


def _converted(text: pl.Series, mark: DecimalMark) -> Floats:
    """Return the values of tidy cells, by rewriting every style to the plain one."""
    if not matches(text, "[-0-9.,]*").all():
        if (is_fraction := matches(text, FRACTION)).any():
            values = np.empty(len(text))
            values[is_fraction] = _fractions(text.filter(is_fraction))
            values[~is_fraction] = _converted(text.filter(~is_fraction), mark)
            return values
        text = (
            text.str.replace_all(rf"{CURRENCY}|[ '){{}}]", "")
            .str.replace(rf"[dD]|{TIMES_TEN}\(?", "e")
            .str.replace(r"10\^\(?", "1e")
            # Moving the exponent keeps 7.1% the double nearest 0.071; dividing would not.
            .str.replace_many({"(": "-", "%": "e-2"})
        )
    if mark == "comma":
        return plain_values(exchanged(exchanged(text, ".", ""), ",", "."))
    return plain_values(exchanged(text, ",", ""))


def _fractions(text: pl.Series) -> Floats:
    parts = groups_of(text, r"([0-9]+ )?([0-9]+) ?/ ?([0-9]+)")
    whole, above, below = (np.nan_to_num(plain_values(part.str.strip_chars())) for part in parts)
    return np.where(matches(text, "-.*"), -1, 1) * (whole * below + above) / below


def likely_numbers(cells: Cells, beside: Iterable[Cells] = ()) -> Floats:
    """Return the numbers as they most likely read, for evidence only. It refuses nothing."""
    if cells.has(QUANTITY):
        cells = cells_of(cells.tidy().str.extract(f"^({NUMBER})"))
    values = cells.plain
    if cells.has(STYLED):
        numbers = _Numbers(cells)
        mark = numbers.mark_shown()
        values = numbers.values(_mark_agreed(beside) if mark == "auto" else mark)
    return np.where(np.abs(values) < LARGEST_EVIDENCE, values, np.nan)


def _mark_agreed(columns: Iterable[Cells]) -> DecimalMark:
    """Return the mark of all the columns that show one, or auto if none does or they differ."""
    shown = {_Numbers(cells[:EVIDENCE_ROWS]).mark_shown() for cells in columns} - {"auto"}
    return shown.pop() if len(shown) == 1 else "auto"


class NumberReader:
    """Reads numbers by the mark that the user chose, or that their column or the others show."""

    def __init__(self, chosen: DecimalMark, columns: Sequence[Cells]) -> None:
        self._chosen, self._columns = chosen, columns
        self._may_have_commas = chosen == "comma" or any(cells.has(STYLED) for cells in columns)

    def read(self, source: Source) -> tuple[Floats, DecimalMark]:
        """Return the values, with NaN for none, and the mark, which is auto if none showed."""
        cells = source.cells
        if not (cells.is_typed and (self._may_have_commas or cells.has(STYLED))):
            return cells.plain, "auto"
        numbers = _Numbers(cells)
        has_commas = matches(numbers.text, ".*,.*").any()
        # Workbooks and programs write points whatever the user's own custom, so 2.5 stays 2.5.
        marks = (self._chosen if has_commas else "auto", numbers.mark_shown(), self._chosen)
        mark = next((each for each in marks if each != "auto"), None) or self._mark_elsewhere
        values = numbers.values(mark)
        if mark == "auto" and has_commas:
            with_comma = numbers.values("comma")
            for row in np.flatnonzero((values < with_comma) | (values > with_comma)):
                cell = f"In {source.name}, {quoted(cells.at(row))}"
                raise _which_mark(cell, with_comma[row], values[row])
        return values, mark if has_commas or mark == "comma" else "auto"

    def refuse_thousands_point(self, source: Source, largest: float) -> None:
        """Refuse 1.050 beside 950, or beside 15.01.2024 and semicolons: it may not be 1.05."""
        cells, has_semicolons = source.cells, source.separator.startswith(";")
        is_possible = cells.is_typed and largest < 1000 and not source.separator.startswith(",")
        if not is_possible or self._chosen != "auto":
            return
        is_whole = largest.is_integer() and largest >= (10 if has_semicolons else 100)
        if not (is_whole or (has_semicolons and self._has_dotted_dates)):
            return
        sample = cells[:EVIDENCE_ROWS]
        rows = np.flatnonzero(sample.kinds >= STYLED)
        text, sizes = sample.tidy(sample.kinds >= STYLED), np.abs(sample.plain[rows])
        has_point = matches(text, r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
        if not has_point.any() or not (has_point | matches(text, "-?[0-9]{1,3}")).all():
            return
        # 100, 33.333, 11.111 lie closer together as they stand than as thousands.
        thousands = np.where(has_point, 1000 * sizes, sizes)
        spread, spread_of_thousands = (v.max() / v[v > 0].min() for v in (sizes, thousands))
        is_likely = has_semicolons or spread_of_thousands < spread / 10
        if is_likely and self._mark_elsewhere != "point":
            row = has_point.argmax()
            raise _which_mark(source.place(rows[row]), thousands[row], sizes[row])

    @cached_property
    def _has_dotted_dates(self) -> bool:
        firsts = (cells.at(0) for cells in self._columns if cells.kinds[0] == DATED)
        return any(re.match(r"\d\d?\.\d\d?\.", first) for first in firsts)

    @cached_property
    def _mark_elsewhere(self) -> DecimalMark:
        return _mark_agreed(self._columns)


def _which_mark(cell: str, with_comma: float, with_point: float) -> InputError:
    return InputError(
        "decimal",
        f"{cell} is {with_comma:.15g} if the decimal mark is a comma, or {with_point:.15g} if it "
        "is a point. Choose the decimal mark.",
        [Remedy(f"Decimal {mark}", {"decimal": mark}) for mark in ("comma", "point")],
    )
