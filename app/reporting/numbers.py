"""Numbers as text. Signs are ASCII, so that what is copied pastes into a spreadsheet."""

import math
from datetime import datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction

from ..reading.dataset import Column

UNDEFINED = "—"
DIGITS = 6
_LONGEST_EXACT = Context(prec=15)
_ROUNDED = Context(prec=10)


def figure(value: float, digits: int = DIGITS) -> str:
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    text = f"{value:z.{digits}g}" if digits < 17 else repr(float(value) + 0).removesuffix(".0")
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def in_full(value: float) -> str:
    return figure(value, 17)


def digits_to_resolve(value: float, uncertainty: float, most: int = 15) -> int:
    """Enough to show two digits of the uncertainty, as a timestamp needs."""
    if not (0 < abs(value) < math.inf and 0 < uncertainty < math.inf):
        return DIGITS
    return min(most, max(DIGITS, math.ceil(math.log10(abs(value)) - math.log10(uncertainty)) + 2))


def near_one(value: float) -> str:
    """r or R², which prints as 1 only when it is 1."""
    return figure(value, digits_to_resolve(value, 1 - abs(value), 17))


def probability(value: float) -> str:
    return "< 1e-300" if value < 1e-300 else figure(value, 3)


def span(low: str, high: str) -> str:
    """An interval, from its ends as text."""
    if UNDEFINED in (low, high):
        return UNDEFINED
    return f"{low} to {high}".replace("-∞", "open").replace("∞", "open")


def exact(value: Fraction | Decimal) -> str:
    """Every digit of a short decimal; otherwise ten."""
    if isinstance(value, Fraction):
        value = _LONGEST_EXACT.divide(value.numerator, value.denominator)
    short = value.normalize(_ROUNDED)
    if short != value and len((whole := value.normalize()).as_tuple().digits) <= 13:
        short = whole
    return f"{short:zf}" if -6 < short.adjusted() < 13 else f"{short:ze}".replace("e+", "e")


def moment(days: float, column: Column) -> str:
    """A date or time in ISO 8601, to the millisecond, without parts that are zero."""
    assert column.date_origin
    try:
        when: datetime = column.date_origin + timedelta(milliseconds=round(days * 86_400_000))
    except (OverflowError, ValueError):
        return figure(days)
    text = when.isoformat(" ", "milliseconds").removesuffix(".000")
    return text.partition(" ")[2] if column.is_time_of_day else text.removesuffix(" 00:00:00")


def cell(value: float, column: Column, digits: int = 17) -> str:
    """A value in the column's own terms. Rounded moments stop at the second."""
    if column.date_origin is None:
        return figure(value, digits)
    if digits < 17 and math.isfinite(value):
        value = round(value * 86_400) / 86_400
    return moment(value, column)
