"""Match and tidy a column of text.

A call to polars costs as much as matching a hundred cells in Python, so a few cells are done in
Python. Patterns must therefore mean the same to both.
"""

import re

import numpy as np
import polars as pl

from ...arrays import Integers, Mask

_FEW_CELLS = 200
"""Python matches up to about this many cells sooner than polars starts."""
_SHORT_CELL = 80
"""Longer cells go to polars, whose time is linear whatever they hold."""
_SAMPLE_CELLS = 4000
"""So many cells show whether a long column repeats itself."""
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


def few_cells(text: pl.Series) -> list[str] | None:
    """Return the cells as a list if Python is the faster for them, and else None."""
    if len(text) > _FEW_CELLS:
        return None
    cells = [cell or "" for cell in text.to_list()]
    return cells if max(map(len, cells), default=0) <= _SHORT_CELL else None


def matches(text: pl.Series, pattern: str) -> Mask:
    """Return which cells match the pattern in full."""
    if (cells := few_cells(text)) is not None:
        return np.fromiter(map(bool, map(re.compile(pattern).fullmatch, cells)), bool, len(cells))
    return text.fill_null("").str.contains(f"^(?:{pattern})$").to_numpy(writable=True)


def tidy_cell(cell: str) -> str:
    """Return a cell without padding or quotes, and with ASCII for typographic look-alikes."""
    if not cell.isascii():
        cell = re.sub(_RAISED, r"^\g<0>", cell).translate(_TRANSLATION)
    return cell.strip(_PADDING)


def tidy(text: pl.Series) -> pl.Series:
    """Return every cell as `tidy_cell` would."""
    if (cells := few_cells(text)) is not None:
        return pl.Series(list(map(tidy_cell, cells)), dtype=pl.String)
    if text.str.contains("[^ -~]").any():
        text = text.str.replace_all(_RAISED, "^$0").str.replace_many(_LOOK_ALIKES)
    return text.str.strip_chars(_PADDING)


def stripped(text: pl.Series) -> pl.Series:
    """Return every cell without the white space around it."""
    if (cells := few_cells(text)) is not None:
        return pl.Series([cell.strip() for cell in cells], dtype=pl.String)
    return text.str.strip_chars()


def exchanged(text: pl.Series, mark: str, replacement: str) -> pl.Series:
    """Return every cell with a replacement for each occurrence of the mark."""
    if (cells := few_cells(text)) is not None:
        return pl.Series([cell.replace(mark, replacement) for cell in cells], dtype=pl.String)
    return text.str.replace_all(mark, replacement, literal=True)


def distinct(text: pl.Series) -> tuple[pl.Series, Integers]:
    """Return the different cells in the order met, and each cell's index among them."""
    if (cells := few_cells(text)) is not None:
        places: dict[str, int] = {}
        indexes = np.array([places.setdefault(cell, len(places)) for cell in cells], np.int64)
        return pl.Series(list(places), dtype=pl.String), indexes
    text = text.fill_null("")
    different = text.unique(maintain_order=True)
    return different, text.cast(pl.Enum(different)).to_physical().to_numpy().astype(np.int64)


def without_repeats(text: pl.Series) -> tuple[pl.Series, Integers | slice]:
    """Return what `distinct` does if a long column repeats itself, and else all of the column."""
    step = len(text) // _SAMPLE_CELLS
    does_repeat = step >= 4 and 2 * text.gather_every(step).n_unique() < _SAMPLE_CELLS
    return distinct(text) if does_repeat else (text, slice(None))


def groups_of(text: pl.Series, pattern: str) -> pl.DataFrame:
    """Return a column for each of the pattern's groups, with null where a cell does not match."""
    return text.str.extract_groups(pattern).struct.unnest()
