"""Exact sums of products of columns: the one pass over the data that a linear fit makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

import numpy as np
from flint import fmpz_mat

from ...arrays import Floats, Integers, Mask, blocks
from ...fitting.parts import Monomial
from .decimals import IntegerColumn, as_integers
from .limbs import LIMB_BITS, Limbs

_DIGITS_FOR_ALL_TERMS = 8000
"""Columns that span absurd ranges would otherwise make the integers, and the work, unbounded."""
_FEWEST_DIGITS, _MOST_DIGITS = 36, 250
"""A column keeps at least twice a double's digits, and at most what a double's range can scale."""
_BLOCKS_IN_AN_INT64 = 1000
"""A block's sums have 53 bits, and this many add ten more."""


@dataclass(frozen=True)
class ProductSums:
    """The sum for terms i and j is integers[i, j]·units[i]·units[j]·weight_unit."""

    integers: fmpz_mat
    units: list[Fraction]
    weight_unit: Fraction

    def fractions(self) -> tuple[tuple[Fraction, ...], ...]:
        """Return the sum for every pair of terms, as a symmetric table."""
        units = [unit.as_integer_ratio() for unit in self.units]
        top, bottom = self.weight_unit.as_integer_ratio()
        zero = Fraction(0)  # as between any two levels of a category
        rows: list[list[Fraction]] = []
        for i, (totals, (a, b)) in enumerate(zip(self.integers.tolist(), units, strict=True)):
            pairs = zip(totals[i:], units[i:], strict=True)
            rest = [
                Fraction(int(total) * a * c * top, b * d * bottom) if total else zero
                for total, (c, d) in pairs
            ]
            rows.append([row[i] for row in rows] + rest)
        return tuple(map(tuple, rows))


def product_sums(
    columns: Sequence[Floats | Mask], terms: Sequence[Monomial], weights: Floats | None = None
) -> ProductSums:
    """Return the exact weighted sum over the rows of the product of each pair of terms."""
    used = [index for term in terms for index in term]
    degree = sum(columns[index].dtype != np.bool_ for index in used)
    most_digits = min(_MOST_DIGITS, max(_FEWEST_DIGITS, _DIGITS_FOR_ALL_TERMS // degree))
    exact = {index: as_integers(columns[index], most_digits) for index in set(used)}
    weight = None if weights is None else as_integers(weights, most_digits)

    total = fmpz_mat(len(terms), len(terms))
    row_blocks = list(blocks(len(columns[0])))
    for run in blocks(len(row_blocks), _BLOCKS_IN_AN_INT64):
        total += _sums_of_products(exact, terms, weight, row_blocks[run])
    return ProductSums(
        total,
        [prod((exact[index].unit for index in term), start=Fraction(1)) for term in terms],
        Fraction(1) if weight is None else weight.unit,
    )


def _sums_of_products(
    columns: Mapping[int, IntegerColumn],
    terms: Sequence[Monomial],
    weight: IntegerColumn | None,
    row_blocks: Sequence[slice],
) -> fmpz_mat:
    """Return the sums over these blocks, from one product of matrices of limbs for each."""
    limb_sums: Integers = np.zeros((), np.int64)
    for block in row_blocks:
        right = _term_limbs(columns, terms, block)
        weights = weight.limbs(block) if weight else None
        left = [term * weights for term in right] if weights else right
        stacked = _stack(right)
        if len(row_blocks) == 1 and len(stacked) > stacked.shape[1]:
            # With more limbs than rows, the whole integers are fewer than the pairs of limbs.
            whole = _whole(right)
            return (whole if weight is None else _whole(left)) * whole.transpose()
        products = (stacked if weight is None else _stack(left)) @ stacked.T
        limb_sums = limb_sums + products.astype(np.int64)
    return _place_values(left) * fmpz_mat(limb_sums.tolist()) * _place_values(right).transpose()


def squares_about_mean(values: Floats) -> Fraction:
    """Return the exact sum of the squares of a column's deviations from its mean."""
    (count, total), (_, squares) = product_sums([values], [(), (0,)]).fractions()
    return squares - total**2 / count


def _term_limbs(
    columns: Mapping[int, IntegerColumn], terms: Sequence[Monomial], block: slice
) -> list[Limbs]:
    known: dict[Monomial, Limbs] = {(i,): column.limbs(block) for i, column in columns.items()}
    known[()] = Limbs(np.ones_like(next(iter(known.values())).digits[:1], np.bool_), 1)
    for term in terms:
        for length in range(2, len(term) + 1):
            if (part := term[:length]) not in known:
                known[part] = known[part[:-1]] * known[part[-1:]]
    return [known[term] for term in terms]


def _stack(terms: Sequence[Limbs]) -> Floats:
    return np.concatenate([term.digits for term in terms], dtype=np.float64)


def _whole(terms: Sequence[Limbs]) -> fmpz_mat:
    return _place_values(terms) * fmpz_mat(_stack(terms).astype(np.int64).tolist())


def _place_values(terms: Sequence[Limbs]) -> fmpz_mat:
    """Return the matrix that puts stacked limbs back together into their terms."""
    places = [(row, place) for row, term in enumerate(terms) for place in range(len(term.digits))]
    matrix = fmpz_mat(len(terms), len(places))
    for column, (row, place) in enumerate(places):
        matrix[row, column] = 1 << LIMB_BITS * place
    return matrix
