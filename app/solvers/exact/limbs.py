"""Columns of long integers, cut into limbs small enough for BLAS to multiply exactly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, Mask

LIMB_BITS = (53 - (BLOCK_ROWS - 1).bit_length()) // 2
"""A block's sum of products of two limbs must fit in a double's 53 bits."""
_BASE = float(1 << LIMB_BITS)


def _limb_count(bound: int) -> int:
    """Return how many limbs hold an integer of this magnitude."""
    return max(1, -(-bound.bit_length() // LIMB_BITS))


@dataclass(frozen=True)
class Limbs:
    """A column of integers, each as a few limbs of `LIMB_BITS` bits."""

    digits: Floats | Mask
    """The limbs are signed and shaped (limbs, rows), with the least significant first."""
    bound: int
    """No integer is larger in magnitude."""

    @classmethod
    def of_doubles(cls, values: Floats, bound: int) -> "Limbs":
        """Return the integers nearest to the values, which are overwritten."""
        digits = np.empty((_limb_count(bound), len(values)))
        for place in range(len(digits) - 1, 0, -1):
            np.rint(values * _BASE**-place, out=digits[place])
            values -= digits[place] * _BASE**place
        np.rint(values, out=digits[0])
        return cls(digits, bound)

    @classmethod
    def of_naturals(cls, values: Sequence[int]) -> "Limbs":
        """Return the limbs of Python's integers, none of which may be negative."""
        bound = max(values)
        shifts = range(0, _limb_count(bound) * LIMB_BITS, LIMB_BITS)
        digits = [[(value >> shift) % (1 << LIMB_BITS) for value in values] for shift in shifts]
        return cls(np.array(digits, dtype=np.float64), bound)

    def __mul__(self, other: "Limbs") -> "Limbs":
        short, long = sorted((self.digits, other.digits), key=len)
        bound = self.bound * other.bound
        digits = np.zeros((_limb_count(bound), long.shape[1]))
        for place, digit in enumerate(short):
            digits[place : place + len(long)] += digit * long
        for place in range(len(digits) - 1):
            carry = np.rint(digits[place] / _BASE)
            digits[place] -= carry * _BASE
            digits[place + 1] += carry
        return Limbs(digits, bound)
