"""A column as names: of groups, or of a category's levels."""

import numpy as np

from ...arrays import Floats, Integers
from .cells import BLANK, PLAIN, QUANTITY, TEXT, Cells, cells_of
from .patterns import distinct
from .words import LABELS_HEADING, is_unit

_NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>", "NaT"}
"""Fewer than for numbers, since "none" and "-" are good names for a control."""
_MOST_CHARACTERS = 200
_SAMPLE_ROWS = 100


def holds_text(cells: Cells, heading: str = "") -> bool:
    """Lenient, so that a column of numbers with faulty cells is reported as one."""
    words = cells.count(TEXT)
    if cells.has(QUANTITY) and _are_names(cells, heading):
        words += cells.count(QUANTITY)
    return words > 0 and words >= 3 * (int(np.count_nonzero(cells.kinds >= TEXT)) - words)


def _are_names(cells: Cells, heading: str) -> bool:
    """Whether cells such as 1A and "2 low" are names, and not amperes or an unknown unit."""
    if LABELS_HEADING.fullmatch(heading) or 2 * cells.count(TEXT) >= cells.count(QUANTITY):
        return True
    sample = cells[:_SAMPLE_ROWS]
    endings = {cell.lstrip("-+0123456789., ") for cell in sample.tidy(sample.kinds == QUANTITY)}
    return len({word.rstrip("s") for word in endings if word.isalpha() and not is_unit(word)}) > 1


def label_codes(cells: Cells) -> tuple[Floats, tuple[str, ...]]:
    """The distinct labels, and each cell's index among them; NaN where it has none."""
    if cells.count(PLAIN) + cells.count(BLANK) == len(cells):
        rows = np.flatnonzero(cells.kinds != BLANK)  # By value, so that 4 and 4.0 are one.
        _, firsts, inverse = np.unique(cells.plain[rows], return_index=True, return_inverse=True)
        codes = np.full(len(cells), np.nan)
        codes[rows] = inverse
        if cells.is_typed:
            return codes, tuple(map(cells.at, rows[firsts]))
        return codes, tuple(f"{number:.15g}" for number in cells.plain[rows[firsts]].tolist())
    spellings, indexes = distinct(cells.text)
    names = [" ".join(each[:_MOST_CHARACTERS].split()) for each in spellings.to_list()]
    places = {name: place for place, name in enumerate(dict.fromkeys(names).keys() - _NO_LABEL)}
    return np.array([places.get(name, np.nan) for name in names], float)[indexes], tuple(places)


def filled_down(codes: Floats, cells: Cells) -> Floats | None:
    """Labels written once each, at the top of their rows, for all those rows; None if not so."""
    is_labelled = cells.kinds != BLANK
    labels = codes[is_labelled]
    if not is_labelled[0] or 2 * len(labels) > len(codes) or len(np.unique(labels)) < len(labels):
        return None
    return np.asarray(labels[np.cumsum(is_labelled) - 1])


def in_order_met(codes: Floats) -> Integers:
    """The distinct codes, in order of first appearance."""
    changes = codes[np.append(True, codes[1:] != codes[:-1])]
    return np.array(list(dict.fromkeys(changes.tolist())), np.int64)


def in_level_order(codes: Floats, names: tuple[str, ...]) -> Integers:
    """Numbers ascending, and text as first met."""
    met = in_order_met(codes)
    numbers = cells_of([names[code].replace(",", ".") for code in met]).plain
    return met if np.isnan(numbers).any() else met[np.argsort(numbers, kind="stable")]
