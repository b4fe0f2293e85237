"""Numbers as text. Signs are ASCII, so that what is copied pastes into a spreadsheet."""

import math
from datetime import timedelta
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from ..reading import Column

UNDEFINED = "—"
DIGITS = 6


def figure(value: float, digits: int = DIGITS) -> str:
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    text = f"{value:z.{digits}g}" if digits < 17 else repr(float(value) + 0).removesuffix(".0")
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


class LongDecimal(float):
    """A fraction to so many digits, which may be more than a float has."""

    decimal: Decimal

    @classmethod
    def of(cls, value: Fraction, digits: int) -> "LongDecimal":
        """A decimal that ends within three more digits is kept whole."""
        for context in (Context(prec=digits + 3), Context(prec=digits)):
            decimal = context.divide(value.numerator, value.denominator).normalize(context)
            if not context.flags[Inexact]:
                break
        return cls._holding(decimal)

    @classmethod
    def _holding(cls, decimal: Decimal) -> "LongDecimal":
        number = cls(decimal)
        number.decimal = decimal
        return number

    def __neg__(self) -> "LongDecimal":
        return self._holding(self.decimal.copy_negate())


def in_full(value: float) -> str:
    if not isinstance(value, LongDecimal):
        return figure(value, 17)
    decimal = value.decimal
    is_plain = -6 < decimal.adjusted() < max(16, len(decimal.as_tuple().digits) + 3)
    return f"{decimal:zf}" if is_plain else f"{decimal:ze}".replace("e+", "e")


def digits_to_resolve(value: float, uncertainty: float, most: int = 15) -> int:
    """Enough to show two digits of the uncertainty, as a timestamp needs."""
    if not (0 < abs(value) < math.inf and 0 < uncertainty < math.inf):
        return DIGITS
    return min(most, max(DIGITS, math.ceil(math.log10(abs(value)) - math.log10(uncertainty)) + 2))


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
