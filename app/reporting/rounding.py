"""Numbers rounded to what is known of them, which keep their full value."""

import math
from datetime import timedelta
from typing import NamedTuple

from ..reading import Column
from ..typography import typeset_number
from .numbers import DIGITS, cell, digits_to_resolve, figure, in_full

_MOST_DIGITS = 15


class Rounded(NamedTuple):
    value: float
    text: str
    """In ASCII, so that it pastes into a spreadsheet."""

    @property
    def typeset(self) -> str:
        return typeset_number(self.text)

    def to_digits(self, digits: int) -> "Rounded":
        """With this many digits, unless it has more."""
        is_complete = not math.isfinite(self.value) or self.text == in_full(self.value)
        return self if is_complete else shown(self.value, digits)


def shown(value: float, digits: int = DIGITS) -> Rounded:
    return Rounded(value, figure(value, digits))


def whole(count: float) -> Rounded:
    """A count, or degrees of freedom, which an allowance for autocorrelation makes fractional."""
    return Rounded(count, f"{count:.0f}" if count % 1 == 0 else figure(count, 3))


def near_one(value: float, digits: int = DIGITS) -> Rounded:
    """r or R², which prints as 1 only when it is 1."""
    gap = 1 - abs(value)
    needed = math.ceil(-math.log10(gap)) + 1 if 0 < gap < 1 else 0
    digits = min(17, max(digits, needed))
    if digits < DIGITS and 0.1 < abs(value) < 1:
        return Rounded(value, f"{value:.{digits}f}")
    return shown(value, digits)


def statistic(value: float, digits: int = 4) -> Rounded:
    """F or χ², with no power of ten below a million."""
    return Rounded(value, f"{value:.0f}") if 999 < value < 1e6 else shown(value, digits)


def probability(value: float) -> Rounded:
    if value >= 1e-4:
        return Rounded(value, f"{value:#.2g}")
    return Rounded(value, "< 1e-300" if value < 1e-300 else figure(value, 2))


def percent(value: float, sign: str = "") -> Rounded:
    return Rounded(value, f"{value:{sign}z.1f}" if abs(value) < 1e6 else figure(value, 3))


def to_uncertainty(value: float, uncertainty: float, *, briefly: bool = False) -> Rounded:
    """To the second digit of the uncertainty.

    `briefly` follows the Particle Data Group: one digit, unless it leads with less than 355.
    """
    if not (math.isfinite(value) and 0 < uncertainty < math.inf):
        return shown(value)
    leading, _, exponent = f"{uncertainty:.2e}".partition("e")
    last = int(exponent) - 1
    if float(leading) >= (3.55 if briefly else 9.95):
        last += 1
    return Rounded(value, _to_place(value, last))


def interval_end(
    value: float, uncertainty: float, null: float = 0, *, briefly: bool = False
) -> Rounded:
    """An end near the `null` value keeps a digit more, since which side it is on matters."""
    end = to_uncertainty(value, uncertainty, briefly=briefly)
    if 1e-12 * null < abs(value - null) < math.inf and float(end.text) == null:
        return Rounded(value, _to_place(value, math.floor(math.log10(abs(value - null)))))
    return end


def reading(value: float, column: Column, uncertainty: float | None = None) -> Rounded | str:
    """In a column's own terms: as it was typed, or else to its uncertainty. A date is text."""
    if column.date_origin is not None and math.isfinite(value):
        text = cell(value, column, 17 if uncertainty is None else DIGITS)
        is_to_the_day = (uncertainty or 0) > timedelta(days=1) / column.time_step
        return text.partition(" ")[0] if is_to_the_day else text
    if uncertainty is None:
        return shown(value, 17)
    if 0 < uncertainty < math.inf or math.isinf(value):
        return interval_end(value, uncertainty)
    return shown(value, digits_to_resolve(value, 1e-4 * float(column.values.std())))


def _to_place(value: float, last: int) -> str:
    """With its last digit at 10 to the power `last`, keeping the zeros that are significant."""
    if not (near := round(value, -last) if last < 300 else value):
        return f"{0:.{-last}f}" if -7 < last < 0 else "0"
    first = math.floor(math.log10(abs(near)))
    if first - last >= _MOST_DIGITS:
        return figure(value, _MOST_DIGITS)
    if (first >= -4 or last >= -6) and (first < 6 or last <= 2):
        return f"{near:.{max(0, -last)}f}"
    digits, _, exponent = f"{near:.{max(0, first - last)}e}".partition("e")
    return f"{digits}e{int(exponent)}"
