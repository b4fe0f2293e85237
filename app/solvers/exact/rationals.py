"""Pass between Python's fractions and FLINT's, which are much quicker in matrices."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat


def rational(value: Fraction) -> fmpq:
    """Return a fraction as FLINT's."""
    return fmpq(value.numerator, value.denominator)


def rationals(rows: Sequence[Sequence[Fraction]]) -> fmpq_mat:
    """Return rows of fractions as a matrix of FLINT's."""
    return fmpq_mat([[*map(rational, row)] for row in rows])


def fraction(value: fmpq) -> Fraction:
    """Return a fraction of FLINT's as Python's."""
    return Fraction(int(value.p), int(value.q))
