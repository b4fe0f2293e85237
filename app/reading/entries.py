"""Read the small fields of a form, by the same rules as the data."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..headings import folded
from ..limits import Limits
from ..messages import InputError, counted, listing
from .choices import Choices, DecimalMark
from .dataset import Column
from .sources.list_splitting import split_values
from .sources.separators import unbracketed
from .text import quoted, uniform
from .values.arrays import Array, Entry, array_cells, as_lines, is_nested, is_scalar
from .values.cells import BLANK, QUANTITY, STYLED, Cells, Source, cells_of, kind_of
from .values.column import Conventions, Values, fault, read_column
from .values.labels import typed_numbers
from .values.quantities import same_unit

MOST_ENTRIES = 1000
"""This limits typed text. Arrays are limited by whoever passes them."""
_MOST_CHARACTERS = 2_000_000
"""Longer text is refused before it is split, since it is far more than so many entries need."""
ENTRY_LIMITS = Limits(rows=_MOST_CHARACTERS)
_POINT_SEPARATORS = ("\t", ";", ", ", ",", " +")


def read_number(text: str, field: str, decimal: DecimalMark = "auto") -> float:
    """Return one number, which may be written in any style that the data may be."""
    values = _read(cells_of([uniform(text)]), field, Choices(decimal=decimal))
    if values.moments is not None or values.unit or values.errors:
        raise InputError(field, f"{quoted(text)} is not a number.")
    return float(values.numbers[0])


def read_values(entry: Entry, field: str, like: Column, choices: Choices) -> Floats:
    """Return a list on a column's scale: dates count from its origin, and levels become codes."""
    if is_nested(entry):
        entry = as_lines(entry)
    if not isinstance(entry, str):
        return on_scale_of(like, array_cells(entry), field, choices)
    text = bounded(entry, field)
    if like.levels:
        names = [text] if text in like.levels else re.split("[\n\t;,]", text)
        cells = cells_of([name for name in names if name.strip()])
    else:
        cells = _split_values(text, field, like, _as_in_data(like, choices))
    if text and not len(cells):
        raise InputError(field, f"{quoted(text)} holds no value. Enter one, or leave this empty.")
    check_count(len(cells), field)
    return on_scale_of(like, cells, field, choices)


def _split_values(text: str, field: str, like: Column, choices: Choices) -> Cells:
    # Alone, 1,5 or 1,500 is one number only where the data are written that way.
    is_grouped = like.decimal == "point" and re.search(r",\d{3}", text)
    kind = kind_of(text)
    if kind == QUANTITY or (kind == STYLED and (choices.decimal == "comma" or is_grouped)):
        return cells_of([text])
    split = split_values(text, field, choices.decimal, ENTRY_LIMITS).likeliest
    if split.heading and not re.search("[=:\n]", text):
        raise InputError(field, f"{quoted(split.heading)} is not a number.")
    if split.is_doubtful:
        raise InputError(field, "Some commas may be decimal marks. Put one value on each line.")
    return split.cells[split.cells.kinds != BLANK]


def read_points(
    entry: Entry, field: str, like: Sequence[Column], choices: Choices
) -> tuple[Floats, ...]:
    """Return the values for each of the columns, from one point a line or a row."""
    if len(like) == 1:
        return (read_values(entry, field, like[0], choices),)
    if isinstance(entry, str) or is_scalar(entry):
        text = unbracketed(bounded(as_lines(entry), field))
        lines = [line for line in text.split("\n") if line.strip()]
        check_count(len(lines), field)
        rows: Array = lines
    elif hasattr(entry, "__array__"):
        rows = np.atleast_2d(entry)
    else:  # A flat array is one point, unless its items are lines.
        is_point = len(entry) == len(like) and not is_nested(entry)
        rows = [entry] if is_point and not _are_lines(entry, like) else entry
    if isinstance(rows, np.ndarray) and rows.shape[1] == len(like):
        columns = list(rows.T)
    else:
        points = [_point(row, n, field, like, choices) for n, row in enumerate(rows, 1)]
        columns = [[point[index] for point in points] for index in range(len(like))]
    pairs = zip(like, columns, strict=True)
    return tuple(on_scale_of(each, array_cells(items), field, choices) for each, items in pairs)


def _are_lines(items: Array, like: Sequence[Column]) -> bool:
    pairs = zip(items, like, strict=True)
    return all(
        isinstance(item, str) and item not in column.levels and re.search(r"[\t;,]|\d \d", item)
        for item, column in pairs
    )


def _point(
    row: object, number: int, field: str, like: Sequence[Column], choices: Choices
) -> Sequence[object]:
    """Return one point's values, one for each column."""
    if not isinstance(row, str):
        items: list[object] = [row] if is_scalar(row) else list(row)  # type: ignore[call-overload]
    elif any(column.levels for column in like):
        cut = (re.split(separator, row.strip(" ()[]")) for separator in _POINT_SEPARATORS)
        items = [*next((each for each in cut if len(each) == len(like)), [])]
    else:
        split = split_values(row, field, choices.decimal, ENTRY_LIMITS).of_length(len(like))
        items = split.cells.text.to_list() if split else []
    if len(items) != len(like):
        names = listing([column.heading or column.field for column in like], 12)
        raise InputError(
            field,
            f"Line {number}, {quoted(str(row))}, should have {counted(len(like), 'value')}: "
            f"{names}, in that order. Put one point on each line.",
        )
    return items


def bounded(text: str, field: str) -> str:
    """Return typed text made uniform, and refuse it if it is far too long."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(field, f"This is too long. Give at most {MOST_ENTRIES:,} entries.")
    return uniform(text).strip()


def check_count(count: int, field: str) -> None:
    """Refuse more entries than the limit."""
    if count > MOST_ENTRIES:
        raise InputError(field, f"There are {count:,} entries; the limit is {MOST_ENTRIES:,}.")


def _as_in_data(like: Column, choices: Choices) -> Choices:
    """Return the choices that read an entry as a column's own cells were read."""
    return Choices(
        decimal=like.decimal if choices.decimal == "auto" else choices.decimal,
        date_order=like.date_order if choices.date_order == "auto" else choices.date_order,
    )


def _read(cells: Cells, field: str, choices: Choices, heading: str = "") -> Values:
    """Return the values of an entry, in which a gap is a fault too."""
    source = Source(
        cells,
        field,
        heading or field.replace("_", " "),
        separator=",",
        may_restart=True,
        is_undated=not heading,
    )
    values = read_column(source, Conventions(replace(choices, missing="none"), [cells]))
    if not values.is_clean and (unread := np.isnan(values.numbers)).any():
        row = int(unread.argmax())
        raise InputError(field, f"{quoted(cells.at(row))} {fault(values, row)}.")
    return values


def on_scale_of(like: Column, cells: Cells, field: str, choices: Choices) -> Floats:
    """Return the values of cells on a column's scale, and refuse any that are not of its kind."""
    if like.levels:
        return _level_codes(like, cells, field)
    is_dated = like.date_origin is not None
    # The heading tells 202309 and 1:30 apart here as it did in the data.
    heading = ("mm:ss" if like.is_in_minutes else "date") if is_dated else ""
    values = _read(cells, field, _as_in_data(like, choices), heading)
    wanted = _kind(is_dated, like.is_time_of_day)
    if len(cells) and _kind(values.moments is not None, values.is_time_of_day) != wanted:
        raise InputError(field, f"{quoted(cells.at(0))} is not {wanted}, as the data are.")
    if values.errors or (values.unit and not same_unit(values.unit, like.unit)):
        unit = f" in {like.unit}, as the data are" if like.unit and not values.errors else ""
        raise InputError(field, f"{quoted(cells.at(0))} is not a plain number{unit}.")
    if values.is_percent and like.unit == "%" and not like.is_percent:
        return np.where(values.percent_cells(), 100 * values.numbers, values.numbers)
    return values.counted_from(like.date_origin, like.time_unit)


def _kind(is_dated: bool, is_time_of_day: bool) -> str:
    return "a time" if is_time_of_day else "a date" if is_dated else "a number"


def level_index(like: Column, name: str) -> int | None:
    """Return the level of a category that a name means: as typed, in any case, or as a number."""
    name = name.strip().strip("\"'")
    if name in like.levels:
        return like.levels.index(name)
    found = [index for index, level in enumerate(like.levels) if folded(level) == folded(name)]
    if not found:
        numbers = typed_numbers([name, *like.levels])
        found = np.flatnonzero(numbers[1:] == numbers[0]).tolist()
    return found[0] if len(found) == 1 else None


def _level_codes(like: Column, cells: Cells, field: str) -> Floats:
    names = [name or "" for name in cells.text]
    codes = {name: level_index(like, name) for name in dict.fromkeys(names)}
    if unseen := [name for name, code in codes.items() if code is None]:
        raise InputError(
            field,
            f"{like.heading or like.field} has no level {quoted(unseen[0])} in the rows fitted. "
            f"Its levels are {listing(like.levels, 12)}.",
        )
    return np.array([codes[name] for name in names], np.float64)
