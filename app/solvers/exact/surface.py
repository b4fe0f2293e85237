"""Write a linear model's terms about the middle of its data, where doubles lose nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import groupby

import numpy as np
from flint import fmpq

from ...arrays import Floats, Mask, Points
from ...fitting.parts import Monomial
from ...fitting.statistics import square_root
from ...formula.algebra import power
from ...formula.evaluation import evaluate
from ...formula.expression import (
    Equation,
    Expression,
    Indicator,
    Number,
    Operation,
    Symbol,
    Variable,
)
from .decimals import rounding_errors
from .rationals import rational

_FAR_FROM_ZERO = 1000
"""Beyond this many spreads, as with timestamps, a decimal's rounding to a double matters."""


@dataclass(frozen=True)
class Centre:
    """The origin and the scale that bring a column's values near 1."""

    origin: Fraction
    """A round decimal near the mean."""
    scale: float
    """A power of two near the spread."""

    @classmethod
    def of_moments(cls, mean: Fraction, variance: Fraction) -> "Centre":
        """Return the centre of a column that has this mean and variance."""
        spread = square_root(variance) or abs(float(mean)) or 1.0
        origin = Fraction(round(mean, -math.floor(math.log10(spread))))
        return cls(origin, 2.0 ** round(math.log2(spread)))

    @property
    def exact_scale(self) -> fmpq:
        return fmpq(*self.scale.as_integer_ratio())

    def shifted(self, column: Expression) -> Expression:
        """Return the formula of the column less its origin."""
        origin = float(self.origin)
        if not origin:
            return column
        return Operation("-" if origin > 0 else "+", column, Number(abs(origin)))

    def offsets(self, values: Floats) -> Floats:
        """Return the typed decimals less the origin, rounded only once."""
        origin = float(self.origin)
        if abs(origin) < _FAR_FROM_ZERO * self.scale:
            return values - origin
        return (values - origin) + (rounding_errors(values) - float(self.origin - Fraction(origin)))


UNCENTRED = Centre(Fraction(0), 1.0)


def column_values(column: Expression, points: Points) -> Floats | Mask:
    """Return a predictor or a computed column at each point, with NaN outside its domain."""
    if isinstance(column, Variable):
        return points[column.index]
    if isinstance(column, Indicator):
        return np.asarray(points[column.index] == column.code)
    values = evaluate(Equation(column, {}), points)
    return np.where(np.isfinite(values), values, np.nan)


def expansion(term: Monomial, centres: Sequence[Centre]) -> dict[Monomial, fmpq]:
    """Return a raw term as a sum of centred and scaled ones, each with its coefficient."""
    parts: dict[Monomial, fmpq] = {(): fmpq(1)}
    for index in term:
        origin, scale = rational(centres[index].origin), centres[index].exact_scale
        grown = {part: share * origin for part, share in parts.items() if origin}
        for part, share in parts.items():
            longer = (*part, index)
            grown[longer] = grown.get(longer, 0) + share * scale
        parts = grown
    return parts


def sum_of_terms(
    names: Sequence[str], terms: Sequence[Monomial], columns: Sequence[Expression]
) -> Expression:
    """Return the formula in which each name multiplies its term."""

    def product(name: str, term: Monomial) -> Expression:
        powers = (power(columns[i], Number(len(list(run)))) for i, run in groupby(term))
        return reduce(partial(Operation, "*"), [Symbol(name), *powers])

    return reduce(partial(Operation, "+"), map(product, names, terms))
