"""Exact sums of products of columns: the one pass over the data that a linear fit makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

import numpy as np
from flint import fmpz_mat

from ...arrays import Floats, Integers, blocks
from .decimals import IntegerColumn, as_integers
from .limbs import LIMB_BITS, Limbs

Term = tuple[int, ...]
"""The columns that it multiplies, in order: () is 1 and (0, 0) is the first column squared."""

_DIGITS_FOR_ALL_TERMS = 8000
_BLOCKS_IN_AN_INT64 = 1000


@dataclass(frozen=True)
class ProductSums:
    """The sum for terms i and j is integers[i][j]·units[i]·units[j]·weight_unit."""

    integers: list[list[int]]
    units: list[Fraction]
    weight_unit: Fraction

    def fractions(self) -> tuple[tuple[Fraction, ...], ...]:
        weighted = [unit * self.weight_unit for unit in self.units]
        return tuple(
            tuple(
                Fraction(total * a.numerator * b.numerator, a.denominator * b.denominator)
                for total, b in zip(row, self.units, strict=True)
            )
            for row, a in zip(self.integers, weighted, strict=True)
        )


def product_sums(
    columns: Sequence[Floats], terms: Sequence[Term], weights: Floats | None = None
) -> ProductSums:
    # Columns that span absurd ranges would otherwise make the integers, and the work, unbounded.
    most_digits = min(250, max(36, _DIGITS_FOR_ALL_TERMS // sum(map(len, terms))))
    exact = [as_integers(column, most_digits) for column in columns]
    weight = None if weights is None else as_integers(weights, most_digits)

    total = fmpz_mat(len(terms), len(terms))
    row_blocks = list(blocks(len(columns[0])))
    for run in blocks(len(row_blocks), _BLOCKS_IN_AN_INT64):
        limb_sums: Integers = np.zeros((), np.int64)
        for block in row_blocks[run]:
            right = _term_limbs(exact, terms, block)
            left = right if weight is None else _times(right, weight.limbs(block))
            stacked = _stack(right)
            products = (stacked if weight is None else _stack(left)) @ stacked.T
            limb_sums = limb_sums + products.astype(np.int64)
        total += (
            _place_values(left) * fmpz_mat(limb_sums.tolist()) * _place_values(right).transpose()
        )

    return ProductSums(
        [[int(entry) for entry in row] for row in total.tolist()],
        [prod((exact[index].unit for index in term), start=Fraction(1)) for term in terms],
        Fraction(1) if weight is None else weight.unit,
    )


def squares_about_mean(values: Floats) -> Fraction:
    (count, total), (_, squares) = product_sums([values], [(), (0,)]).fractions()
    return squares - total**2 / count


def _term_limbs(
    columns: Sequence[IntegerColumn], terms: Sequence[Term], block: slice
) -> list[Limbs]:
    known: dict[Term, Limbs] = {(i,): column.limbs(block) for i, column in enumerate(columns)}
    known[()] = Limbs(np.ones((1, known[(0,)].digits.shape[1])), 1)
    for term in terms:
        for length in range(2, len(term) + 1):
            if (part := term[:length]) not in known:
                known[part] = known[part[:-1]] * known[part[-1:]]
    return [known[term] for term in terms]


def _times(terms: Sequence[Limbs], weight: Limbs) -> list[Limbs]:
    return [term * weight for term in terms]


def _stack(terms: Sequence[Limbs]) -> Floats:
    return np.concatenate([term.digits for term in terms])


def _place_values(terms: Sequence[Limbs]) -> fmpz_mat:
    """The matrix that puts stacked limbs back together into their terms."""
    places = [(row, place) for row, term in enumerate(terms) for place in range(len(term.digits))]
    matrix = fmpz_mat(len(terms), len(places))
    for column, (row, place) in enumerate(places):
        matrix[row, column] = 1 << LIMB_BITS * place
    return matrix
