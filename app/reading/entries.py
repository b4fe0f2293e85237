"""Read the small fields of a form, by the same rules as the data."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..messages import InputError, counted
from .cells import BLANK, STYLED, Cells, cells_of
from .conventions import Conventions
from .dataset import Choices, Column, DecimalMark, Limits
from .list_lengths import Candidates
from .list_splitting import splits
from .separators import unbracketed
from .text import quoted, uniform
from .values import Source, Values, fault, read_column

MOST_ENTRIES = 1000
_MOST_CHARACTERS = 2_000_000
_LIMITS = Limits(rows=_MOST_CHARACTERS)


def read_number(text: str, field: str, decimal: DecimalMark = "auto") -> float:
    values = _read(cells_of([uniform(text)]), field, Choices(decimal=decimal))
    if values.moments is not None:
        raise InputError(field, f"{quoted(text)} is not a number.")
    return float(values.numbers[0])


def read_values(text: str, field: str, like: Column, choices: Choices) -> Floats:
    """A list on the scale of a column: dates become days from the column's origin."""
    text = _bounded(text, field)
    choices = _as_in_data(like, choices)
    cells = cells_of([text])
    # Alone, 1,5 or 1,500 is one number only where the data are written that way.
    is_grouped = like.decimal == "point" and re.search(r",\d{3}", text)
    if cells.kinds[0] != STYLED or not (choices.decimal == "comma" or is_grouped):
        split = Candidates(splits(text, field, choices.decimal, _LIMITS)).likeliest
        if split.heading and not re.search("[=:\n]", text):
            raise InputError(field, f"{quoted(split.heading)} is not a number.")
        if split.is_doubtful:
            raise InputError(field, "Some commas may be decimal marks. Put one value on each line.")
        cells = split.cells[split.cells.kinds != BLANK]
    _check_count(len(cells), field)
    return _on_scale_of(like, cells, field, choices)


def read_points(
    text: str, field: str, like: Sequence[Column], choices: Choices
) -> tuple[Floats, ...]:
    """One point a line, with a value for each of the columns."""
    lines = [line for line in unbracketed(_bounded(text, field)).split("\n") if line.strip()]
    _check_count(len(lines), field)
    points = []
    for number, line in enumerate(lines, 1):
        split = Candidates(splits(line, field, choices.decimal, _LIMITS)).of_length(len(like))
        if split is None:
            raise InputError(
                field,
                f"Line {number}, {quoted(line)}, should have {counted(len(like), 'value')}, one "
                "for each predictor. Put one point on each line.",
            )
        points.append(split.cells.text.to_list())
    return tuple(
        _on_scale_of(column, cells_of([p[i] for p in points]), field, _as_in_data(column, choices))
        for i, column in enumerate(like)
    )


def _bounded(text: str, field: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise InputError(field, f"This is too long. Give at most {MOST_ENTRIES:,} entries.")
    return uniform(text).strip()


def _check_count(count: int, field: str) -> None:
    if count > MOST_ENTRIES:
        raise InputError(field, f"There are {count:,} entries; the limit is {MOST_ENTRIES:,}.")


def _as_in_data(like: Column, choices: Choices) -> Choices:
    return replace(
        choices,
        decimal=like.decimal if choices.decimal == "auto" else choices.decimal,
        date_order=like.date_order if choices.date_order == "auto" else choices.date_order,
    )


def _read(cells: Cells, field: str, choices: Choices) -> Values:
    source = Source(cells, field, heading=field.replace("_", " "))
    values = read_column(source, Conventions(choices, [cells]))
    if (unread := np.isnan(values.numbers)).any():
        row = int(unread.argmax())
        raise InputError(field, f"{quoted(cells.at(row))} {fault(values, row)}.")
    return values


def _on_scale_of(like: Column, cells: Cells, field: str, choices: Choices) -> Floats:
    values = _read(cells, field, choices)
    wanted = _kind(like.date_origin is not None, like.is_time_of_day)
    if len(cells) and _kind(values.moments is not None, values.is_time_of_day) != wanted:
        raise InputError(field, f"{quoted(cells.at(0))} is not {wanted}, as the data are.")
    return values.counted_from(like.date_origin)


def _kind(is_dated: bool, is_time_of_day: bool) -> str:
    return "a time" if is_time_of_day else "a date" if is_dated else "a number"
