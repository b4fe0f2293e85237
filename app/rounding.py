"""Round numbers to what is known of them. This is the only module that does.

The text of a number is ASCII, so that what is copied pastes into a spreadsheet.
"""

import math
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from typing import NamedTuple

from .typography import typeset_number

UNDEFINED = "—"
DIGITS = 6
"""The significant digits of a number that has no uncertainty to round to."""
RELIABLE_DIGITS = 15
"""Any decimal with this many significant digits survives being stored as a double."""
ALL_DIGITS = 17
"""This many significant digits tell any two doubles apart."""


class Rounded(NamedTuple):
    """A number at full precision, with the text that is shown for it."""

    value: float
    text: str

    @property
    def typeset(self) -> str:
        """Return the text with a true minus sign, and any power of ten written out."""
        return typeset_number(self.text)

    def to_digits(self, digits: int) -> "Rounded":
        """Return the number with this many digits, unless its text is already complete."""
        is_complete = not math.isfinite(self.value) or self.text == in_full(self.value)
        return self if is_complete else to_digits(self.value, digits)


class LongDecimal(float):
    """A number that may be printed with more digits than a double has."""

    decimal: Decimal

    @classmethod
    def of(cls, value: Fraction, digits: int) -> "LongDecimal":
        """Return the fraction to so many digits, or whole if it ends within three more."""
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


def number_text(value: float, digits: int = DIGITS) -> str:
    """Return a number as text with at most this many significant digits."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    text = f"{value:z.{digits}g}" if digits < ALL_DIGITS else repr(float(value) + 0)
    mantissa, _, exponent = text.removesuffix(".0").partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def in_full(value: float) -> str:
    """Return the shortest text that gives a number back exactly."""
    if not isinstance(value, LongDecimal):
        return number_text(value, ALL_DIGITS)
    decimal = value.decimal
    is_plain = -6 < decimal.adjusted() < max(16, len(decimal.as_tuple().digits) + 3)
    return f"{decimal:zf}" if is_plain else f"{decimal:ze}".replace("e+", "e")


def digits_to_resolve(value: float, uncertainty: float, most: int = RELIABLE_DIGITS) -> int:
    """Return the significant digits that reach the uncertainty's second, as a timestamp needs."""
    if not (0 < abs(value) < math.inf and 0 < uncertainty < math.inf):
        return DIGITS
    return min(most, max(DIGITS, math.ceil(math.log10(abs(value)) - math.log10(uncertainty)) + 2))


def to_digits(value: float, digits: int = DIGITS) -> Rounded:
    """Round a number to significant digits."""
    return Rounded(value, number_text(value, digits))


def whole(count: float) -> Rounded:
    """Round a count, or degrees of freedom, which some corrections make fractional."""
    return Rounded(count, f"{count:.0f}" if count % 1 == 0 else number_text(count, 3))


def near_one(value: float, digits: int = DIGITS) -> Rounded:
    """Round r or R², keeping enough digits that it prints as 1 only when it is 1."""
    gap = 1 - abs(value)
    needed = math.ceil(-math.log10(gap)) + 1 if 0 < gap < 1 else 0
    digits = min(ALL_DIGITS, max(digits, needed))
    if digits < DIGITS and 0.1 < abs(value) < 1:
        return Rounded(value, f"{value:.{digits}f}")
    return to_digits(value, digits)


def statistic(value: float, digits: int = 4) -> Rounded:
    """Round F or χ², with no power of ten below a million."""
    return Rounded(value, f"{value:.0f}") if 999 < value < 1e6 else to_digits(value, digits)


def probability(value: float) -> Rounded:
    """Round a p-value to two digits."""
    if value >= 1e-4:
        return Rounded(value, f"{value:#.2g}")
    return Rounded(value, "< 1e-300" if value < 1e-300 else number_text(value, 2))


def p_is(p: float, threshold: float = 0.05) -> str:
    """Return a p-value, with the digits that show which side of the threshold it is on."""
    if p < 0.001:
        return "p < 0.001"
    digits = next((d for d in range(2, 6) if float(f"{p:.{d}g}") != round(threshold, 9)), 2)
    return f"p = {p:#.{digits}g}"


def percent(value: float, sign: str = "") -> Rounded:
    """Round a percentage to one decimal place. A `sign` of "+" marks positive values."""
    return Rounded(value, f"{value:{sign}z.1f}" if abs(value) < 1e6 else number_text(value, 3))


def to_uncertainty(value: float, uncertainty: float, *, briefly: bool = False) -> Rounded:
    """Round a number to the second digit of its uncertainty.

    `briefly` follows the Particle Data Group's rule, which keeps only one digit of an uncertainty
    whose leading digits are 355 or more.
    """
    if not (math.isfinite(value) and 0 < uncertainty < math.inf):
        return to_digits(value)
    leading, _, exponent = f"{uncertainty:.2e}".partition("e")
    last = int(exponent) - 1
    if float(leading) >= (3.55 if briefly else 9.95):
        last += 1
    return Rounded(value, _to_place(value, last))


def interval_end(
    value: float, uncertainty: float, null: float = 0, *, briefly: bool = False
) -> Rounded:
    """Round the end of an interval, but never onto the `null` value, whose side matters."""
    end = to_uncertainty(value, uncertainty, briefly=briefly)
    if 1e-12 * null < abs(value - null) < math.inf and float(end.text) == null:
        return Rounded(value, _to_place(value, math.floor(math.log10(abs(value - null)))))
    return end


def _to_place(value: float, last: int) -> str:
    """Return text whose last digit is at 10 to the power `last`, with its significant zeros."""
    if not (near := round(value, -last) if last < 300 else value):
        return f"{0:.{-last}f}" if -7 < last < 0 else "0"
    first = math.floor(math.log10(abs(near)))
    if first - last >= RELIABLE_DIGITS:
        return number_text(value, RELIABLE_DIGITS)
    if (first >= -4 or last >= -6) and (first < 6 or last <= 2):
        return f"{near:.{max(0, -last)}f}"
    digits, _, exponent = f"{near:.{max(0, first - last)}e}".partition("e")
    return f"{digits}e{int(exponent)}"
