"""One heading for each column, from rows of names, units and formats."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise

from ...values.words import heading_of, is_unit

_FORMAT = re.compile(r"\d{0,3}[sndSND]|[FIAE]\d+(?:\.\d+)?|%[\d.]*[a-z]|Smp|Avg|Tot|Max|Min|Std|")
"""The rows of USGS files, Fortran and data loggers that say how each column is stored."""
_SURELY_UNIT = re.compile(r"(?!(?:day|week|month|year|hour|count|unit|in)$)\S.+|[%°]")
_COMMON_NAME = re.compile(
    r"(?i)time|date|day|year|dose|conc|signal|value|temp|mass|ch\d|[xy]\d|.*_"
)
_UNIT_SIGN = re.compile(r"\S{0,8}(?:[°µμ‰²³]|\^-?\d|[^\W\d]/[^\W\d])\S{0,8}")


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
        """The cells of a heading row that might be taken for data."""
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
    """Fill blanks from above, and tell "Rep 1" under Control from "Rep 1" under Treated."""
    upper = _filled_across(above[-1])
    both = [
        f"{top} {name}".strip() if top != name else name
        for top, name in zip(upper, names, strict=True)
    ]
    filled = list(filter(None, names))
    tells_apart = len(set(compress(both, names))) > len(set(filled)) and not _repeats_whole(names)
    if tells_apart:
        names = [
            names[0],
            *(each if name else "" for each, name in zip(both[1:], names[1:], strict=True)),
        ]
    return [
        name or next((row[index] for row in reversed(above) if row[index]), "")
        for index, name in enumerate(names)
    ]


def _spread(names: list[str]) -> list[str]:
    """In "Dose, Control, , , Treated, , ", each heading was merged across its replicates."""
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
    """Whether the row is the 1, 2, 3 beneath a heading that spans its replicates."""
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 3 else -9 for cell in cells if cell]
    counts_on = all(later in (1, earlier + 1) for earlier, later in pairwise(numbers))
    return not cells[0] and numbers[:2] == [1, 2] and counts_on


def _repeats_whole(names: list[str]) -> bool:
    """As in x, y, x, y, where the row above holds the titles of runs."""
    return min(Counter(filter(None, names)).values()) > 1


def are_units(cells: list[str], above: list[str]) -> bool:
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
    is_shared = len(set(filled)) < len(filled) and not _repeats_whole(cells[:1] + filled)
    is_one = len(set(filled)) == 1 < len(filled)
    is_likely = any(map(_SURELY_UNIT.fullmatch, known)) or any(map(_UNIT_SIGN.fullmatch, filled))
    is_likely |= all(name[0].isupper() for name in named) and all(map(_may_be_unit, filled))
    return is_shared or is_one or (is_likely and all(len(cell) <= 14 for cell in filled))


def _may_be_unit(cell: str) -> bool:
    """Such as knots or PSU, but neither a name nor a symbol."""
    return len(cell) > 1 and " " not in cell and not (cell.istitle() or _COMMON_NAME.match(cell))
