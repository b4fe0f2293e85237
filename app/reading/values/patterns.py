"""Match and tidy a column of text. Patterns must be understood by both polars and `re`.

A call to polars costs as much as matching a hundred or more cells in Python, so few cells are
done here.
"""

import re
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Integers, Mask

_FEW_CELLS = 200
_SAMPLE_CELLS = 4000
_SHORT_CELL = 80
"""Longer cells go to polars, whose time is linear whatever they hold."""
_PADDING = " \t\n'\"“”"
_RAISED = "[⁺⁻⁰¹²³⁴-⁹]+"
_LOOK_ALIKES = {
    **dict.fromkeys("−–—‐‑‒﹣－⁻", "-"),
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("’‘ʼ´٬", "'"),
    **dict(zip("＋⁺．٫，％٪：／⁄（）＄￥μ", "++..,%%://()$¥µ", strict=True)),
    **dict(zip("½⅓⅔¼¾⅛", (" 1/2", " 1/3", " 2/3", " 1/4", " 3/4", " 1/8"), strict=True)),
    **{chr(ord(zero) + digit): str(digit) for zero in "０٠۰०০" for digit in range(10)},
    **{raised: str(digit) for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}
_TRANSLATION = str.maketrans(_LOOK_ALIKES)

Patterns = tuple[tuple[int, str], ...]
"""Each has a code, and no group that captures."""


def _few(text: pl.Series) -> list[str] | None:
    if len(text) > _FEW_CELLS:
        return None
    cells = [cell or "" for cell in text.to_list()]
    return cells if max(map(len, cells), default=0) <= _SHORT_CELL else None


def matches(text: pl.Series, pattern: str) -> Mask:
    if (cells := _few(text)) is not None:
        return np.fromiter(map(bool, map(re.compile(pattern).fullmatch, cells)), bool, len(cells))
    text = text.fill_null("") if text.has_nulls() else text
    return text.str.contains(f"^(?:{pattern})$").to_numpy(writable=True)


@cache
def _any_of(patterns: Patterns) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for _, pattern in patterns))


def first_match_of(cell: str, patterns: Patterns, otherwise: int) -> int:
    found = _any_of(patterns).fullmatch(cell)
    return patterns[found.lastindex - 1][0] if found and found.lastindex else otherwise


def first_match(text: pl.Series, patterns: Patterns, otherwise: int) -> NDArray[np.int8]:
    """Return for each cell the code of the first pattern that it matches."""
    if (cells := _few(text)) is not None:
        return np.array([first_match_of(cell, patterns, otherwise) for cell in cells], np.int8)
    codes = np.full(len(text), otherwise, np.int8)
    for code, pattern in patterns:
        if (left := codes == otherwise).any():
            codes[left] = np.where(matches(text.filter(left), pattern), code, otherwise)
    return codes


def tidy_cell(cell: str) -> str:
    """Return a cell without padding or quotes, and with ASCII for typographic look-alikes."""
    if not cell.isascii():
        cell = re.sub(_RAISED, r"^\g<0>", cell).translate(_TRANSLATION)
    return cell.strip(_PADDING)


def tidy(text: pl.Series) -> pl.Series:
    if (cells := _few(text)) is not None:
        return pl.Series(list(map(tidy_cell, cells)), dtype=pl.String)
    if text.str.contains("[^ -~]").any():
        text = text.str.replace_all(_RAISED, "^$0").str.replace_many(_LOOK_ALIKES)
    return text.str.strip_chars(_PADDING)


def picked(text: pl.Series, places: Integers) -> pl.Series:
    if len(places) > _FEW_CELLS:
        return text.gather(places)
    return pl.Series([text[place] for place in places.tolist()], dtype=pl.String)


def stripped(text: pl.Series) -> pl.Series:
    if (cells := _few(text)) is not None:
        return pl.Series([cell.strip() for cell in cells], dtype=pl.String)
    return text.str.strip_chars()


def exchanged(text: pl.Series, mark: str, replacement: str) -> pl.Series:
    if (cells := _few(text)) is not None:
        return pl.Series([cell.replace(mark, replacement) for cell in cells], dtype=pl.String)
    return text.str.replace_all(mark, replacement, literal=True)


def distinct(text: pl.Series) -> tuple[pl.Series, Integers]:
    """Return the different cells in the order met, and each cell's index among them."""
    if (cells := _few(text)) is not None:
        places: dict[str, int] = {}
        indexes = np.array([places.setdefault(cell, len(places)) for cell in cells], np.int64)
        return pl.Series(list(places), dtype=pl.String), indexes
    text = text.fill_null("") if text.has_nulls() else text
    different = text.unique(maintain_order=True)
    return different, text.cast(pl.Enum(different)).to_physical().to_numpy().astype(np.int64)


def repeats(text: pl.Series) -> bool:
    """Return whether a long column has so few different cells that each is best read once."""
    if len(text) < 4 * _SAMPLE_CELLS:
        return False
    return 2 * text.gather_every(len(text) // _SAMPLE_CELLS).n_unique() < _SAMPLE_CELLS
