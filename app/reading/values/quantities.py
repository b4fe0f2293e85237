"""Cells such as "5 mM" and "1.2 ± 0.1", taken apart into a number, a unit and an error bar."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from ...arrays import Mask
from ...headings import without_unit
from ...messages import InputError
from .cells import BLANK, QUANTITY, STYLED, Cells, Source, cells_of
from .grammar import FRACTION, NUMBER, PLUS_MINUS
from .patterns import distinct, groups_of, tidy_cell

_AMOUNT_AND_UNIT = rf"^({FRACTION}|{NUMBER}) ?([^0-9.,'/ ].*)?$"
_SPELLINGS = {
    "^u": "µ",
    "^(?:hrs?|hours?)$": "h",
    "^(?:mins|minutes?)$": "min",
    "^(?:secs?|seconds?)$": "s",
    "^([a-z]{3,})s$": r"\1",
    "^([µmd]?)l$": r"\1L",
}


def split_quantities(source: Source) -> tuple[Source, str, Source | None]:
    """Return the bare numbers, their unit and their error bars.

    A cell whose unit is not the column's stays a QUANTITY, and so becomes a fault.
    """
    cells = source.cells
    has_number = cells.kinds >= QUANTITY
    text = cells.tidy().str.replace(PLUS_MINUS, "±").str.replace(r"^\((.*±[^()]*)\)", "$1")
    before, after = text.str.splitn("±", 2).struct.unnest()
    amounts, units = groups_of(before, _AMOUNT_AND_UNIT)
    errors, error_units = groups_of(after, _AMOUNT_AND_UNIT)
    units = units.fill_null(error_units).fill_null("")
    bare = cells_of(amounts)
    # Zero is zero in any unit, and is often typed bare.
    unit, differs = _commonest(units, has_number & ~((bare.plain == 0) & (units == "").to_numpy()))
    differs |= (error_units.fill_null(units) != units).to_numpy() & has_number
    is_read = has_number & ~differs & (bare.kinds >= STYLED)
    bare = Cells(
        amounts.zip_with(pl.Series(is_read), cells.text),
        np.where(is_read, bare.plain, np.nan),
        np.where(is_read, bare.kinds, np.minimum(cells.kinds, QUANTITY)),
    )
    return replace(source, cells=bare), unit, _error_source(source, errors, has_number)


def _commonest(units: pl.Series, counted: Mask) -> tuple[str, Mask]:
    """Return the unit that most of the counted cells have, and which of them have another."""
    typed, indexes = distinct(units)
    places: dict[str, int] = {}
    codes = np.array([places.setdefault(_spelled(unit), len(places)) for unit in typed])[indexes]
    if not counted.any():
        return "", counted
    is_same = codes == np.bincount(codes[counted]).argmax()
    # Tidying wrote m² as m^2.
    unit = str(units[int(np.flatnonzero(is_same & counted)[-1])])
    return unit.replace("^2", "²").replace("^3", "³"), counted & ~is_same


def _spelled(unit: str) -> str:
    """Return the one spelling that stands for all those of a unit."""
    for pattern, spelling in _SPELLINGS.items():
        unit = re.sub(pattern, spelling, unit)
    return unit


def same_unit(one: str, other: str) -> bool:
    """Return whether two units are spellings of one, as uM and µM are."""
    return _spelled(tidy_cell(one)) == _spelled(tidy_cell(other))


def _error_source(source: Source, errors: pl.Series, has_number: Mask) -> Source | None:
    """Return the error bars, which every value must have, or None if none has."""
    found = cells_of(errors)
    has_error = (found.kinds != BLANK) & has_number
    if not has_error.any():
        return None
    if (lacking := has_number & ~has_error).any():
        raise InputError(
            source.field,
            f"{source.place(has_error.argmax())} has an error bar, but row "
            f"{lacking.argmax() + 1} has none. Give one with every value, or with none.",
        )
    heading = f"error bar of {without_unit(source.name)}".replace("%", "")
    return replace(source, cells=found.blanked(~has_number), heading=heading)
