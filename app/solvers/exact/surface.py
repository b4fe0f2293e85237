"""Evaluate a linear model about the middle of its data, where doubles lose nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import groupby

import numpy as np

from ...arrays import Floats, Points, blocks
from ...fitting.statistics import square_root
from ...formula.expression import Expression, Number, Operation, Symbol, Variable
from .decimals import rounding_errors
from .sums import Term


@dataclass(frozen=True)
class Centre:
    origin: Fraction
    """A round decimal near the mean."""
    scale: float
    """A power of two near the spread."""

    @classmethod
    def of_moments(cls, mean: Fraction, variance: Fraction) -> "Centre":
        spread = square_root(variance) or abs(float(mean)) or 1.0
        origin = Fraction(round(mean, -math.floor(math.log10(spread))))
        return cls(origin, 2.0 ** round(math.log2(spread)))

    def offsets(self, values: Floats) -> Floats:
        origin = float(self.origin)
        if abs(origin) < 1000 * self.scale:
            return values - origin
        # Far from zero, as with timestamps, a decimal's rounding to a double starts to matter.
        return (values - origin) + (rounding_errors(values) - float(self.origin - Fraction(origin)))


@dataclass(frozen=True)
class CentredSurface:
    terms: tuple[Term, ...]
    centres: tuple[Centre, ...]
    response_centre: Centre
    coefficients: Floats
    """Of the centred and scaled terms, giving the response less its origin."""

    @np.errstate(all="ignore")
    def values(self, points: Points) -> Floats:
        values = np.empty(len(points[0]))
        for block in blocks(len(values)):
            values[block] = self.coefficients @ self._design(points, block)
        return values + float(self.response_centre.origin)

    def residuals(self, points: Points, response: Floats) -> Floats:
        residuals = np.empty(len(response))
        for block in blocks(len(residuals)):
            fitted = self.coefficients @ self._design(points, block)
            residuals[block] = self.response_centre.offsets(response[block]) - fitted
        return residuals

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        return self._design(points, slice(None))

    def _design(self, points: Points, block: slice) -> Floats:
        scaled = [c.offsets(p[block]) / c.scale for c, p in zip(self.centres, points, strict=True)]
        design = np.ones((len(self.terms), len(scaled[0])))
        for row, term in zip(design, self.terms, strict=True):
            for index in term:
                row *= scaled[index]
        return design


def expansion(term: Term, centres: Sequence[Centre]) -> dict[Term, Fraction]:
    """A raw term as a sum of centred and scaled ones."""
    parts: dict[Term, Fraction] = {(): Fraction(1)}
    for index in term:
        grown = {part: share * centres[index].origin for part, share in parts.items()}
        for part, share in parts.items():
            longer = (*part, index)
            grown[longer] = grown.get(longer, 0) + share * Fraction(centres[index].scale)
        parts = grown
    return parts


def sum_of_terms(
    names: Sequence[str], terms: Sequence[Term], origins: Sequence[float]
) -> Expression:
    def power(index: int, exponent: int) -> Expression:
        base: Expression = Variable(index)
        if origin := origins[index]:
            base = Operation("-" if origin > 0 else "+", base, Number(abs(origin)))
        return base if exponent == 1 else Operation("^", base, Number(exponent))

    def product(name: str, term: Term) -> Expression:
        factors = [Symbol(name), *(power(i, len(list(run))) for i, run in groupby(term))]
        return reduce(lambda left, right: Operation("*", left, right), factors)

    return reduce(lambda left, right: Operation("+", left, right), map(product, names, terms))
