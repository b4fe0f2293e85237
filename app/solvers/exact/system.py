"""A linear model's terms with their exact sums, from which any coefficients become a Fit."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ...arrays import Floats, Mask, Points, blocks
from ...fitting.fit import Fit
from ...fitting.parts import Monomial
from ...fitting.sample import Sample
from ...fitting.solution import Solution, make_fit
from ...fitting.statistics import FitStatistics, quotient, rounded, square_root
from ...formula.expression import Equation, Expression, Indicator, Variable
from ...formula.structure import variables
from ...messages import InputError
from .rationals import fraction, rational, rationals
from .sums import ProductSums, product_sums
from .surface import UNCENTRED, Centre, column_values, expansion, sum_of_terms

_LARGEST = 1e300
"""A coefficient beyond this leaves no room in a double for its interval."""


@dataclass(frozen=True)
class LinearSystem:
    """A sample and the terms of a linear model, with the exact sums of their products."""

    sample: Sample
    names: tuple[str, ...]
    terms: tuple[Monomial, ...]
    """A term may be any product of `columns`."""
    computed: tuple[Expression, ...] = ()

    @cached_property
    def columns(self) -> tuple[Expression, ...]:
        """The sample's predictors, then what is computed from them."""
        return (*map(Variable, range(len(self.sample.predictors))), *self.computed)

    @cached_property
    def _centred_columns(self) -> list[int]:
        """The columns in use that may lie far from zero."""
        used = sorted({index for term in self.terms for index in term})
        columns = ((index, self.columns[index]) for index in used)
        return [i for i, each in columns if not isinstance(each, Indicator) and variables(each)]

    @cached_property
    def _summed(self) -> list[Monomial]:
        """The terms, what else their means need, and the response."""
        needed = [(), *((index,) for index in self._centred_columns)]
        missing = [term for term in needed if term not in self.terms]
        return [*self.terms, *missing, (len(self.columns),)]

    @cached_property
    def product_sums(self) -> ProductSums:
        """The exact sums as integers and units, from the one pass over the data."""
        sample = self.sample
        columns = [column_values(column, sample.predictors) for column in self.columns]
        return product_sums([*columns, sample.response], self._summed, sample.weights)

    @cached_property
    def sums(self) -> tuple[tuple[Fraction, ...], ...]:
        """The sum for each pair of terms. The model's terms come first, and the response last."""
        return self.product_sums.fractions()

    @cached_property
    def _totals(self) -> tuple[Fraction, tuple[Fraction, ...]]:
        """The sum of the weights, and the weighted sum of each term."""
        constant = self._summed.index(())
        return self.sums[constant][constant], self.sums[constant]

    def mean(self, index: int) -> Fraction:
        """Return a term's weighted mean. The response has the index −1."""
        weight, totals = self._totals
        return totals[index] / weight

    def about_means(self, first: int, second: int) -> Fraction:
        """Return the weighted sum of the products of two terms' deviations from their means."""
        return self.sums[first][second] - self._totals[1][first] * self.mean(second)

    @property
    def _pearson_r(self) -> float | None:
        """The correlation of x and y, if the terms are those of a straight line."""
        if self.terms != ((), (0,)) or len(self.columns) > 1:
            return None
        together, apart = self.about_means(1, -1), self.about_means(1, 1) * self.about_means(-1, -1)
        return square_root(together**2 / apart) * (-1 if together < 0 else 1) if apart else math.nan

    @cached_property
    def centres(self) -> tuple[Centre, ...]:
        """The centre of each column, and then that of the response."""
        centres = [UNCENTRED] * (len(self.columns) + 1)
        for column in (*self._centred_columns, len(self.columns)):
            index = self._summed.index((column,))
            variance = self.about_means(index, index) / self._totals[0]
            centres[column] = Centre.of_moments(self.mean(index), variance)
        return tuple(centres)

    @cached_property
    def centring(self) -> tuple[tuple[Monomial, ...], fmpq_mat]:
        """The centred and scaled terms; and each raw term, a row, as a sum of those."""
        expansions = [expansion(term, self.centres) for term in self.terms]
        parts = [*self.terms, (), *(part for shares in expansions for part in shares)]
        places = {part: place for place, part in enumerate(dict.fromkeys(parts))}
        matrix = fmpq_mat(len(self.terms), len(places))
        for row, shares in enumerate(expansions):
            for part, share in shares.items():
                matrix[row, places[part]] = share
        return tuple(places), matrix

    def sse(self, coefficients: Sequence[Fraction]) -> Fraction:
        """Return the exact weighted sum of the squared residuals that these coefficients leave."""
        unused = [Fraction(0)] * (len(self._summed) - len(self.terms) - 1)
        shares = [*coefficients, *unused, Fraction(-1)]
        units = self.product_sums.units
        scaled = fmpq_mat([[rational(a) * rational(b) for a, b in zip(shares, units, strict=True)]])
        residual, denominator = scaled.numer_denom()
        total = (residual * self.product_sums.integers * residual.transpose())[0, 0]
        return fraction(fmpq(total, denominator**2) * rational(self.product_sums.weight_unit))

    def solution(
        self,
        coefficients: Sequence[Fraction],
        names: Sequence[str],
        confidence: float,
        **found: Any,
    ) -> Solution:
        """Return the solution with these coefficients, of which those in `names` are not fixed.

        `found` are the fields of the `Solution` that say how far its values may be out.
        """
        values = dict(zip(self.names, map(self._double, coefficients), strict=True))
        sums = self.sse(coefficients), self.about_means(-1, -1), self.sums[-1][-1]
        surface, centred = self._centred(coefficients)
        plain = Equation(sum_of_terms(self.names, self.terms, self.columns), values)
        return Solution(
            sample=self.sample,
            values=values,
            names=tuple(names),
            surface=surface,
            equations=(plain, centred),
            statistics=FitStatistics.of_sums(self.sample, len(names), sums, confidence),
            **found,
        )

    def fit(self, solution: Solution, method: str, **parts: Any) -> Fit:
        """Return the fit of one of this system's solutions, which knows if it is a line."""
        return make_fit(solution, method, pearson_r=self._pearson_r, **parts)

    def on(self, sample: Sample) -> "LinearSystem":
        """Return the same terms for a sample, whose sums are kept if it is this one."""
        return self if sample is self.sample else replace(self, sample=sample)

    def _centred(self, coefficients: Sequence[Fraction]) -> tuple["CentredSurface", Equation]:
        """Return the surface and the equation of these coefficients, about the data's middle."""
        *centres, response_centre = self.centres
        parts, matrix = self.centring
        shares = (rationals([coefficients]) * matrix).entries()
        names = [*self.names, *(f"part {index}" for index in range(len(self.names), len(parts)))]
        values = {
            name: _nearest(share / math.prod(centres[index].exact_scale for index in part))
            for name, share, part in zip(names, shares, parts, strict=True)
        }
        shifted = [centre.shifted(each) for centre, each in zip(centres, self.columns, strict=True)]
        shares[parts.index(())] -= rational(response_centre.origin)
        surface = CentredSurface(self, np.array([*map(_nearest, shares)]))
        return surface, Equation(sum_of_terms(names, parts, shifted), values)

    def _double(self, coefficient: Fraction) -> float:
        """Return a coefficient as a double, or refuse one that a double cannot hold."""
        value = rounded(coefficient)
        if coefficient and not sys.float_info.min <= abs(value) < _LARGEST:
            raise InputError(
                self.sample.predictor_fields[0],
                "In these units a coefficient is too large or too small to write down (beyond "
                "1e±300). Enter the data in units that bring them nearer to 1.",
            )
        return value


@dataclass(frozen=True)
class CentredSurface:
    """A linear model's `Surface`, in its system's centred and scaled terms."""

    system: LinearSystem
    coefficients: Floats
    """These give the response less its origin."""

    @np.errstate(all="ignore")
    def values(self, points: Points) -> Floats:
        values = np.empty(len(points[0]))
        for block in blocks(len(values)):
            values[block] = self.coefficients @ self.gradient([x[block] for x in points])
        return values + float(self.system.centres[-1].origin)

    def residuals(self, points: Points, response: Floats) -> Floats:
        residuals = np.empty(len(response))
        for block in blocks(len(residuals)):
            fitted = self.coefficients @ self.gradient([x[block] for x in points])
            residuals[block] = self.system.centres[-1].offsets(response[block]) - fitted
        return residuals

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        scaled: list[Floats | Mask] = []
        for centre, column in zip(self.system.centres[:-1], self.system.columns, strict=True):
            values = column_values(column, points)
            if centre is not UNCENTRED:
                values = centre.offsets(np.asarray(values, np.float64)) / centre.scale
            scaled.append(values)
        terms, _ = self.system.centring
        design = np.empty((len(terms), len(points[0])))
        for row, term in zip(design, terms, strict=True):
            row[:] = scaled[term[0]] if term else 1
            for index in term[1:]:
                row *= scaled[index]
        return design


def _nearest(value: fmpq) -> float:
    return quotient(int(value.p), int(value.q))
