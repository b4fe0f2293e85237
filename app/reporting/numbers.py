"""A value in its column's own terms."""

from datetime import timedelta

from ..reading import Column
from ..rounding import UNDEFINED as UNDEFINED
from ..rounding import LongDecimal as LongDecimal
from ..rounding import digits_to_resolve as digits_to_resolve
from ..rounding import in_full as in_full
from ..rounding import number_text

figure = number_text


def cell(value: float, column: Column, digits: int = 17) -> str:
    """A value in the column's own terms. Rounded moments stop at the second."""
    if column.date_origin is None:
        return figure(value, digits)
    step = timedelta(milliseconds=1) if digits == 17 else timedelta(seconds=1)
    try:
        when = column.date_origin + step * round(value * (column.time_step / step))
    except (OverflowError, ValueError):
        return figure(value)
    text = when.isoformat(" ", "milliseconds").removesuffix(".000")
    return text.partition(" ")[2] if column.is_time_of_day else text.removesuffix(" 00:00:00")
