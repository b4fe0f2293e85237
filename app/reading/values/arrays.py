"""Sequences, arrays and Series as cells. Numbers and dates never become text."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Floats
from ..text import uniform
from .cells import BLANK, DATED, PLAIN, Cells, cells_of, written

Array: TypeAlias = Sequence[object] | NDArray[Any] | pl.Series
"""Anything else that numpy converts will do too, such as a pandas Series."""
Entry: TypeAlias = str | Array

_NUMBER_TYPES = {float, int, type(None), np.float64, np.int64}


def is_given(entry: Entry | None) -> bool:
    """Return whether a field holds anything."""
    if isinstance(entry, str):
        return bool(entry) and not entry.isspace()
    return entry is not None and (is_scalar(entry) or len(entry) > 0)


def is_scalar(value: object) -> bool:
    """Return whether this is a single value or a text, and no sequence."""
    return isinstance(value, str) or not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0


def is_nested(entry: Entry) -> bool:
    """Return whether each item is a row of several values."""
    if is_scalar(entry) or not len(entry):
        return False
    if shape := getattr(entry, "shape", None):
        return len(shape) > 1 and shape[1] > 1
    first = next(iter(entry))
    return not is_scalar(first) and len(first) > 1


def name_of(array: Array) -> str:
    """Return the name of a Series, or nothing for an array that has none."""
    name = getattr(array, "name", None)
    return name if isinstance(name, str) else ""


def array_cells(array: Array) -> Cells:
    """Return the cells of an array, or of a single value. None and NaN are blank."""
    if isinstance(array, pl.Series) and array.dtype in (pl.String, pl.Categorical, pl.Enum):
        return cells_of(array.cast(pl.String))
    if is_scalar(array):
        array = [array.item() if isinstance(array, np.ndarray) else array]
    if isinstance(array, np.ma.MaskedArray):
        array = array.tolist()
    if hasattr(array, "__array__"):
        values = np.asarray(array)
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim == 1 and values.dtype.kind in "fiu":
            return _number_cells(values.astype(np.float64))
        if values.ndim == 1 and values.dtype.kind in "Mm":
            return _moment_cells(values)
        array = values.tolist()
    if set(map(type, array)) <= _NUMBER_TYPES:
        try:
            return _number_cells(np.array(array, np.float64))
        except OverflowError:  # Its text will be quoted as too large.
            pass
    return _text_cells(array)


def _number_cells(numbers: Floats) -> Cells:
    return Cells(None, numbers, np.where(np.isnan(numbers), np.int8(BLANK), np.int8(PLAIN)))


def _moment_cells(values: NDArray[Any]) -> Cells:
    are_durations = values.dtype.kind == "m"
    moments = (values + np.datetime64(0, "us") if are_durations else values).astype("M8[us]")
    kinds = np.where(np.isnat(moments), np.int8(BLANK), np.int8(DATED))
    return Cells(None, np.full(len(values), np.nan), kinds, moments, are_durations)


def _text_cells(items: Iterable[object]) -> Cells:
    return cells_of(uniform("\x1f".join(map(cell_text, items))).split("\x1f"))


def mixed_cells(items: Sequence[object]) -> Cells:
    """Return the cells of floats and other things together. Only the others are parsed."""
    numbers = np.array([item if isinstance(item, float) else np.nan for item in items])
    cells = _number_cells(numbers)
    if not len(others := np.flatnonzero(np.isnan(numbers))):
        return cells
    parsed = _text_cells(items[place] for place in others.tolist())
    numbers[others], cells.kinds[others] = parsed.plain, parsed.kinds
    text = written(pl.Series(numbers)).scatter(others, parsed.text)
    return Cells(text, numbers, cells.kinds)


def cell_text(value: object) -> str:
    """Return a value as it would be typed into one cell."""
    if isinstance(value, str):
        return value.replace("\x1f", " ")
    if isinstance(value, list | tuple | np.ndarray) and not is_scalar(value):
        return " ".join(str(each) for each in value)
    return "" if value is None else str(value)


def as_lines(entry: Entry) -> str:
    """Return a short entry as it would be typed: one item a line, with tabs inside each row."""
    if is_scalar(entry):
        return cell_text(entry)
    if not is_nested(entry):
        return "\n".join(text or "NA" for text in array_cells(entry).text)
    rows: Any = np.asarray(entry) if hasattr(entry, "__array__") else entry
    return "\n".join("\t".join(map(cell_text, [row] if is_scalar(row) else row)) for row in rows)
