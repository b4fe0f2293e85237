"""Recover the decimals that were typed from the doubles that they were read into."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from ...arrays import Floats, Integers, Mask, blocks
from .limbs import Limbs

_MOST_ROWS_OF_LONG_DECIMALS = 100_000
"""A longer column of 16 or 17 digits is a program's output, and is taken as its doubles."""
_PROBE_ROWS = 200
"""These few rule out most numbers of decimal places, before every row is tried."""
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
"""The powers of ten that a double holds exactly."""
_MOST_PLACES = 290
"""Ten to this power, split in halves and multiplied, is still a double."""


@dataclass(frozen=True)
class IntegerColumn:
    """A column's values as whole multiples of one unit."""

    unit: Fraction
    limbs: Callable[[slice], Limbs]


def typed_decimal(value: float) -> Fraction:
    """Return the shortest decimal that reads as this double, which is what was typed."""
    return Fraction(repr(float(value)))


def as_integers(column: Floats | Mask, most_digits: int) -> IntegerColumn:
    """Return the column as integers, exact to `most_digits` places below its largest value."""
    if column.dtype == np.bool_:
        return IntegerColumn(Fraction(1), lambda block: Limbs(column[None, block], 1))
    values = np.asarray(column, np.float64)
    largest = float(max(values.max(), -values.min()))
    probe = values[:: max(1, len(values) // _PROBE_ROWS)]
    if (places := _shared_places(values, probe, largest)) is not None:
        scale = _EXACT_POWERS[places]
        bound = max(1, math.ceil(largest * scale))
        return IntegerColumn(
            Fraction(1, 10**places), lambda block: Limbs.of_doubles(values[block] * scale, bound)
        )
    smallest = float(np.abs(values).min(where=values != 0, initial=largest))
    smallest = max(smallest, largest * 10.0 ** (17 - most_digits), 1e-270)
    if len(values) > _MOST_ROWS_OF_LONG_DECIMALS and _shortest(probe, _places(probe))[1].any():
        return _binary(values, smallest, largest)
    return _floating_decimals(values, smallest, max(smallest, largest))


def rounding_errors(values: Floats) -> Floats:
    """Return what each typed decimal lost in becoming a double."""
    places = _places(values)
    _, hundredths, excess = _shortest(values, places)
    return np.asarray((hundredths / 100 - excess) / _powers_of_ten()[0, places])


def _shared_places(values: Floats, probe: Floats, largest: float) -> int | None:
    """Return the decimal places that write every value exactly in a double's digits, if any do."""

    def is_whole(part: Floats, scale: Floats) -> np.ndarray:
        return np.asarray((np.rint(part * scale) / scale == part).all(axis=-1))

    scales = _EXACT_POWERS[: np.searchsorted(_EXACT_POWERS * largest, 2.0**51)]
    for places in np.flatnonzero(is_whole(probe, scales[:, None])):
        if all(is_whole(values[block], scales[places]) for block in blocks(len(values), 1 << 15)):
            return int(places)
    return None


def _binary(values: Floats, smallest: float, largest: float) -> IntegerColumn:
    """Return the doubles themselves, as multiples of a power of two."""
    shift = 53 - math.frexp(smallest)[1]
    bound = math.ceil(math.ldexp(largest, shift))
    return IntegerColumn(
        Fraction(2) ** -shift, lambda block: Limbs.of_doubles(values[block] * 2.0**shift, bound)
    )


def _floating_decimals(values: Floats, smallest: float, largest: float) -> IntegerColumn:
    """Return each value as 17 digits times its own power of ten."""
    most, fewest = _places(np.array([smallest, largest])).tolist()
    powers = Limbs.of_naturals([10**power for power in range(most - fewest + 1)])

    def limbs(block: slice) -> Limbs:
        places = np.clip(_places(values[block]), fewest, most)
        leading, hundredths, _ = _shortest(values[block], places)
        digits = Limbs.of_doubles(leading, 10**15) * Limbs(np.full((1, len(places)), 100.0), 101)
        digits.digits[0] += hundredths
        return digits * Limbs(powers.digits[:, most - places], powers.bound)

    return IntegerColumn(Fraction(10) ** -(most + 2), limbs)


def _places(values: Floats) -> Integers:
    """Return the decimal places that give each value 15 digits."""
    magnitudes = np.clip(np.nan_to_num(np.abs(values)), 10.0 ** (15 - _MOST_PLACES), 1e290)
    return np.asarray(14 - np.floor(np.log10(magnitudes)).astype(np.int64))


def _shortest(values: Floats, places: Integers) -> tuple[Floats, Floats, Floats]:
    """Return three parts of values·10^places.

    They are the whole part, the fewest further digits that identify the double (in hundredths), and
    the double's own excess over the whole part.
    """
    power, power_rest = _powers_of_ten()[:, places]
    product = values * power
    # Dekker's method gives the product's rounding error.
    (a, a_rest), (b, b_rest) = _halves(values), _halves(power)
    error = ((a * b - product) + a * b_rest + a_rest * b) + a_rest * b_rest
    leading = np.rint(product)
    excess = (product - leading) + (error + values * power_rest)
    tolerance = np.spacing(np.abs(values)) * power / 2
    hundredths = np.rint(excess * 100)
    for shorter in (np.rint(excess * 10) * 10, 0.0):
        hundredths = np.where(np.abs(excess - shorter / 100) <= tolerance, shorter, hundredths)
    return leading, hundredths, excess


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Return each double as the sum of two with half its bits each (Veltkamp's split)."""
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


@cache
def _powers_of_ten() -> Floats:
    """Return each power as a double and what that leaves. Negative ones index from the end."""
    exact = [Fraction(10) ** k for k in (*range(_MOST_PLACES + 1), *range(-_MOST_PLACES, 0))]
    return np.array([[float(p), float(p - Fraction(float(p)))] for p in exact]).T
