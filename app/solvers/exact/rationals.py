"""Pass between Python's fractions and FLINT's, which are much quicker in matrices."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def rationals(rows: Sequence[Sequence[Fraction]]) -> fmpq_mat:
    return fmpq_mat([[*map(rational, row)] for row in rows])


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
