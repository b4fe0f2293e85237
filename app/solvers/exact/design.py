"""A linear model's terms with their exact sums, from which any coefficients become a Fit."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat

from ...fitting.covariance import Covariance
from ...fitting.fit import (
    Estimate,
    Fit,
    LineFit,
    wald_estimate,
)
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics, known_variance, rounded, square_root
from ...formula.expression import Equation
from ...messages import InputError
from .sums import ProductSums, Term, product_sums
from .surface import Centre, CentredSurface, expansion, sum_of_terms


def rationals(rows: Sequence[Sequence[Fraction]]) -> fmpq_mat:
    return fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in row] for row in rows])


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


@dataclass(frozen=True)
class Design:
    sample: Sample
    names: tuple[str, ...]
    terms: tuple[Term, ...]
    """The constant first. Any part of a term is a term too."""

    @cached_property
    def product_sums(self) -> ProductSums:
        columns = [*self.sample.predictors, self.sample.response]
        return product_sums(columns, [*self.terms, (len(columns) - 1,)], self.sample.weights)

    @cached_property
    def sums(self) -> tuple[tuple[Fraction, ...], ...]:
        """The response is the last term."""
        return self.product_sums.fractions()

    def mean(self, index: int) -> Fraction:
        return self.sums[0][index] / self.sums[0][0]

    def about_means(self, first: int, second: int) -> Fraction:
        return self.sums[first][second] - self.sums[0][first] * self.mean(second)

    @property
    def is_line(self) -> bool:
        return self.terms == ((), (0,))

    @property
    def pearson_r(self) -> float:
        together, apart = self.about_means(1, -1), self.about_means(1, 1) * self.about_means(-1, -1)
        return square_root(together**2 / apart) * (-1 if together < 0 else 1) if apart else math.nan

    @cached_property
    def centres(self) -> tuple[Centre, ...]:
        """Of each predictor, then of the response."""
        indexes = [self.terms.index((i,)) for i in range(len(self.sample.predictors))]
        return tuple(
            Centre.of_moments(self.mean(i), self.about_means(i, i) / self.sums[0][0])
            for i in (*indexes, -1)
        )

    @cached_property
    def centring(self) -> fmpq_mat:
        """Each raw term, a row, in centred and scaled terms."""
        matrix = fmpq_mat(len(self.terms), len(self.terms))
        for row, term in enumerate(self.terms):
            for part, share in expansion(term, self.centres).items():
                matrix[row, self.terms.index(part)] = fmpq(share.numerator, share.denominator)
        return matrix

    def sse(self, coefficients: Sequence[Fraction]) -> Fraction:
        residual = rationals([[*coefficients, Fraction(-1)]])
        return fraction((residual * rationals(self.sums) * residual.transpose())[0, 0])

    def statistics(
        self, coefficients: Sequence[Fraction], free: int, confidence: float
    ) -> FitStatistics:
        totals = self.sse(coefficients), self.about_means(-1, -1), self.sums[-1][-1]
        return FitStatistics(
            self.sample.size, free, *totals, confidence, known_variance(self.sample)
        )

    def fit(
        self,
        method: str,
        coefficients: Sequence[Fraction],
        statistics: FitStatistics,
        variance_factors: Mapping[int, Fraction],
        covariance: Covariance,
    ) -> Fit:
        """`variance_factors` has the free terms: a coefficient's variance over the scatter's."""
        parameters = []
        for index, (name, coefficient) in enumerate(zip(self.names, coefficients, strict=True)):
            value = self._double(coefficient)
            if index not in variance_factors:
                parameters.append(Estimate(name, value, fixed=True))
            elif (variance := statistics.exact_variance) is None:
                parameters.append(Estimate(name, value))
            else:
                error = square_root(variance * variance_factors[index])
                parameters.append(wald_estimate(name, value, error, statistics.distribution))

        *centres, response_centre = self.centres
        centred = [
            fraction(entry) for entry in (rationals([coefficients]) * self.centring).entries()
        ]
        unscaled = [
            share / math.prod(Fraction(centres[i].scale) for i in term)
            for share, term in zip(centred, self.terms, strict=True)
        ]
        equations = (
            self._equation(coefficients, [0.0] * len(centres)),
            self._equation(unscaled, [float(centre.origin) for centre in centres]),
        )
        centred[0] -= response_centre.origin
        surface = CentredSurface(
            self.terms,
            tuple(centres),
            response_centre,
            np.array([*map(rounded, centred)]),
        )
        fit = Fit(
            method=method,
            sample=self.sample,
            parameters=tuple(parameters),
            surface=surface,
            covariance=covariance,
            equations=equations,
            statistics=statistics,
        )
        return fit.as_kind(LineFit, pearson_r=self.pearson_r) if self.is_line else fit

    def _equation(self, coefficients: Sequence[Fraction], origins: Sequence[float]) -> Equation:
        values = dict(zip(self.names, map(rounded, coefficients), strict=True))
        return Equation(sum_of_terms(self.names, self.terms, origins), values)

    def _double(self, coefficient: Fraction) -> float:
        value = rounded(coefficient)
        if coefficient and not sys.float_info.min <= abs(value) < 1e300:
            raise InputError(
                self.sample.predictor_fields[0],
                "In these units a coefficient is too large or too small to write down (beyond "
                "1e±300). Enter the data in units that bring them nearer to 1.",
            )
        return value
