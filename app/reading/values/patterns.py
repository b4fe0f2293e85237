"""Match and tidy a column of text. Patterns must be understood by both polars and `re`.

A call to polars costs as much as matching some fifty cells in Python, so few cells are done here.
"""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Integers, Mask

_FEW_CELLS = 64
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


def first_match(
    text: pl.Series, patterns: Sequence[tuple[int, str]], otherwise: int
) -> NDArray[np.int8]:
    """For each cell, the code of the first pattern that it matches."""
    if (cells := _few(text)) is not None:
        found = (
            next((code for code, pattern in patterns if re.fullmatch(pattern, cell)), otherwise)
            for cell in cells
        )
        return np.fromiter(found, np.int8, len(cells))
    codes = np.full(len(text), otherwise, np.int8)
    for code, pattern in patterns:
        if (left := codes == otherwise).any():
            codes[left] = np.where(matches(text.filter(left), pattern), code, otherwise)
    return codes


def tidy_cell(cell: str) -> str:
    """Without padding or quotes, and with ASCII for its typographic look-alikes."""
    if not cell.isascii():
        cell = re.sub(_RAISED, r"^\g<0>", cell).translate(_TRANSLATION)
    return cell.strip(_PADDING)


def tidy(text: pl.Series) -> pl.Series:
    if (cells := _few(text)) is not None:
        return pl.Series(list(map(tidy_cell, cells)), dtype=pl.String)
    if text.str.contains("[^ -~]").any():
        text = text.str.replace_all(_RAISED, "^$0").str.replace_many(_LOOK_ALIKES)
    return text.str.strip_chars(_PADDING)


def stripped(text: pl.Series, places: Integers) -> pl.Series:
    """The cells at these places, without the spaces around them."""
    if len(places) > _FEW_CELLS:
        return text.gather(places).str.strip_chars()
    return pl.Series([(text[place] or "").strip() for place in places.tolist()], dtype=pl.String)
