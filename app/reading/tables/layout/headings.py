"""One heading for each column, from rows of names, units and formats."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise

from ....headings import SCALE, split_unit
from ...values.words import heading_of, is_unit

_FORMAT = re.compile(r"\d{0,3}[sndSND]|[FIAE]\d+(?:\.\d+)?|%[\d.]*[a-z]|Smp|Avg|Tot|Max|Min|Std|")
"""The rows of USGS files, Fortran and data loggers that say how each column is stored."""
_COMMON_NAME = re.compile(
    r"(?i)time|date|day|year\b|dose|conc|signal|value|temp|mass|ch\d|[xy]\d|.*_"
)
"""It breaks the tie between a row of names under a title and a row of units under names."""
_UNIT_SIGN = re.compile(
    rf"\S{{0,8}}(?:[°µμ‰²³]|\^-?\d|[^\W\d]/[^\W\d])\S{{0,8}}|%|.*[$€£¥₽₹]|(?:{SCALE}|1.?000\b).*"
)
_MOST_UNIT_CHARACTERS = 30


@dataclass(frozen=True)
class Header:
    start: int
    end: int
    """Its first row in the grid, and the first below it."""
    rows: tuple[list[str], ...] = ()
    """The cells of its rows, top first."""
    has_numbers: bool = False

    def headings(self, width: int) -> tuple[str, ...]:
        rows, units = self._without_formats(), [""] * width
        if not rows:
            return tuple(units)
        if len(rows) > 1 and are_units(rows[-1], rows[-2]):
            units = rows.pop()
        names = rows[-1]
        names = _qualified(names, rows[:-1]) if len(rows) > 1 else _spread(names)
        pairs = zip(names, units, strict=True)
        return tuple(
            heading_of(name, "" if unit == name else heading_of(unit)) for name, unit in pairs
        )

    @property
    def doubtful_row(self) -> list[str]:
        """Return the cells of a heading row that might be taken for data."""
        rows = self._without_formats()
        if self.has_numbers:
            return rows[0]
        return rows[-1] if len(rows) > 1 and not are_units(rows[-1], rows[-2]) else []

    def _without_formats(self) -> list[list[str]]:
        rows = list(self.rows)
        if len(rows) > 1 and numbers_replicates(rows[-1]):
            pairs = zip(rows[-2], _filled_across(rows[-2]), rows.pop(), strict=True)
            rows[-1] = [spread if number else name for name, spread, number in pairs]
        while len(rows) > 1 and all(map(_FORMAT.fullmatch, rows[-1])):
            if all(len(cell) < 2 for cell in rows[-1]):  # s and N are units.
                break
            rows.pop()
        return rows


def _qualified(names: list[str], above: list[list[str]]) -> list[str]:
    """Return the names with what the rows above add, such as Control above "Rep 1"."""
    upper = _filled_across(above[-1])
    both = [
        f"{top} {name}".strip() if top != name else name
        for top, name in zip(upper, names, strict=True)
    ]
    filled = list(filter(None, names))
    tells_apart = len(set(compress(both, names))) > len(set(filled)) and not _repeats_whole(names)
    # Two full rows of words may be names and units in any language, so neither is dropped.
    is_full = len(above) == 1 and all(
        top for top, name in zip(above[0], names, strict=True) if name
    )
    if is_full and not any(map(_is_surely_name, filled)) and not upper[0].endswith(":"):
        names = both
    elif tells_apart:
        names = [
            names[0],
            *(each if name else "" for each, name in zip(both[1:], names[1:], strict=True)),
        ]
    return [
        name or next((row[index] for row in reversed(above) if row[index]), "")
        for index, name in enumerate(names)
    ]


def _spread(names: list[str]) -> list[str]:
    """Return "Dose, Control, , Treated, " with each merged heading over all its replicates."""
    places = [index for index, name in enumerate(names) if name]
    steps = {later - earlier for earlier, later in pairwise([*places, len(names)][1:])}
    if places[:2] != [0, 1] or len(places) < 3 or len(steps) > 1:
        return names
    return _filled_across(names)


def _filled_across(cells: list[str]) -> list[str]:
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def numbers_replicates(cells: list[str]) -> bool:
    """Return whether the row is the 1, 2, 3 beneath a heading that spans its replicates."""
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 3 else -9 for cell in cells if cell]
    counts_on = all(later in (1, earlier + 1) for earlier, later in pairwise(numbers))
    return not cells[0] and numbers[:2] == [1, 2] and counts_on


def _repeats_whole(names: list[str]) -> bool:
    """Return whether the names go round, as in x, y, x, y, under the titles of runs."""
    filled = list(filter(None, names))
    return min(Counter(filled).values()) > 1 and filled[0] != filled[1]


def are_units(cells: list[str], above: list[str]) -> bool:
    """Return whether a row holds the units of the names above it."""
    filled = [cell for cell in cells if cell]
    if "1" in filled and set(filled) <= {"1", "-", "–"}:
        return False
    known = [cell for cell in filled if is_unit(cell)]
    if 2 * len(known) > len(filled):
        return True
    # Units that are not known here pass in good company, under a full row of names.
    named = [name for name, cell in zip(above, cells, strict=True) if cell]
    if not all(named) or len(set(named)) < len(named):
        return False
    if len(set(filled)) == 1 < len(filled):
        return True
    has_sign = any(map(_UNIT_SIGN.fullmatch, filled)) or any(
        len(cell) > 1 and not _COMMON_NAME.match(cell) for cell in known
    )
    are_lower = any(cell[0].islower() for cell in filled) and not any(
        name.islower() and len(name) > 1 for name in named
    )
    return (has_sign or (are_lower and not any(map(_is_surely_name, filled)))) and all(
        len(cell) <= _MOST_UNIT_CHARACTERS and not split_unit(cell)[1] for cell in filled
    )


def _is_surely_name(cell: str) -> bool:
    """Return whether a cell is a symbol, a common name, or a name with its own unit."""
    is_symbol = len(cell) == 1 and cell.isascii()
    return is_symbol or bool(_COMMON_NAME.match(cell) or split_unit(cell)[1])
