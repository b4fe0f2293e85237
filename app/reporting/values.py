"""A value in its column's own terms, which may be a date or a time of day."""

import math
from datetime import timedelta

from ..reading import Column
from ..rounding import (
    ALL_DIGITS,
    DIGITS,
    RELIABLE_DIGITS,
    Rounded,
    digits_to_resolve,
    interval_end,
    number_text,
    to_digits,
)

_ROWS_FOR_SPREAD = 10_000
"""The first rows of a column tell its spread well enough to choose digits by."""


def column_text(value: float, column: Column, digits: int = ALL_DIGITS) -> str:
    """Return a value as text. With fewer than all digits, a time stops at the second."""
    if column.date_origin is None:
        return number_text(value, digits)
    step = timedelta(milliseconds=1) if digits == ALL_DIGITS else timedelta(seconds=1)
    try:
        when = column.date_origin + step * round(value * (column.time_step / step))
    except (OverflowError, ValueError):
        return number_text(value)
    text = when.isoformat(" ", "milliseconds").removesuffix(".000")
    return text.partition(" ")[2] if column.is_time_of_day else text.removesuffix(" 00:00:00")


def in_column_units(
    value: float, column: Column, uncertainty: float | None = None
) -> Rounded | str:
    """Return a value as it was typed or, given an uncertainty, rounded to that. A date is text.

    Where the uncertainty is 0 or unknown, the value gets enough digits to tell it from the other
    values of its column.
    """
    if column.date_origin is not None and math.isfinite(value):
        text = column_text(value, column, ALL_DIGITS if uncertainty is None else DIGITS)
        is_to_the_day = (uncertainty or 0) > timedelta(days=1) / column.time_step
        return text.partition(" ")[0] if is_to_the_day else text
    if uncertainty is None:
        return to_digits(value, RELIABLE_DIGITS if abs(value) < 1e15 else ALL_DIGITS)
    if 0 < uncertainty < math.inf or math.isinf(value):
        return interval_end(value, uncertainty)
    spread = float(column.values[:_ROWS_FOR_SPREAD].std())
    return to_digits(value, digits_to_resolve(value, 1e-4 * spread))
