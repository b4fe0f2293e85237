"""Solve the normal equations exactly."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from ...arrays import Floats
from ...fitting.covariance import Covariance
from ...fitting.fit import (
    LeastSquaresLine,
    LinearFit,
    NormalEquations,
)
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.statistics import quotient, rounded, square_root
from ...messages import InputError, listing
from .design import Design, fraction, rationals
from .whitening import Whitening, whiten


def typed_decimal(value: float) -> Fraction:
    return Fraction(repr(float(value)))


def solve(design: Design, options: Options) -> LinearFit:
    free = [*map(design.names.index, free_names(design.names, design.sample, options.fixed))]
    fixed = {design.names.index(name): typed_decimal(v) for name, v in options.fixed.items()}
    sums, integers = design.sums, design.product_sums
    normal_matrix = rationals([[sums[i][j] for j in free] for i in free])
    targets = [[sums[i][-1] - sum(sums[i][j] * held for j, held in fixed.items())] for i in free]
    try:
        solved = normal_matrix.solve(rationals(targets)).entries()
    except ZeroDivisionError:
        raise _dependence(design, free, normal_matrix) from None
    found = {**fixed, **dict(zip(free, map(fraction, solved), strict=True))}
    coefficients = tuple(found[index] for index in range(len(design.terms)))

    whitening = whiten(fmpz_mat([[integers.integers[i][j] for j in free] for i in free]))
    factors = {
        index: entry / (integers.units[index] ** 2 * integers.weight_unit)
        for index, entry in zip(free, whitening.inverse_diagonal(), strict=True)
    }
    statistics = design.statistics(coefficients, len(free), options.confidence)
    whitener = _whitener(design, free, whitening)
    covariance = Covariance(
        tuple(design.names[index] for index in free),
        _parameter_factor(design, free, whitening),
        whitener,
        statistics.deviation,
        statistics.distribution,
    )
    fit = design.fit("least-squares", coefficients, statistics, factors, covariance)
    parameters = list(fit.parameters)
    if len(design.sample.predictors) > 1 and 0 in free:
        for index in free[1:]:
            vif = rounded(factors[index] * design.about_means(index, index))
            parameters[index] = replace(parameters[index], vif=vif)
    return fit.as_kind(
        LeastSquaresLine if design.is_line else LinearFit,
        parameters=tuple(parameters),
        normal_equations=NormalEquations(design.terms, sums, coefficients),
        whitener=whitener,
    )


def _parameter_factor(design: Design, free: Sequence[int], whitening: Whitening) -> Floats:
    """The whitening of the free terms' integers, restated for the terms themselves."""
    root = Fraction(square_root(design.product_sums.weight_unit)) * (1 << whitening.bits)
    units = [(design.product_sums.units[index] * root).as_integer_ratio() for index in free]
    return np.array(
        [
            [
                quotient(int(entry) * under, over)
                for entry, (over, under) in zip(row, units, strict=True)
            ]
            for row in whitening.factor.tolist()
        ]
    )


def _whitener(design: Design, free: Sequence[int], whitening: Whitening) -> Floats:
    """The whitening of the free terms' integers, restated for the centred terms."""
    to_integers = fmpq_mat(len(free), len(design.terms))
    for row, index in enumerate(free):
        unit = design.product_sums.units[index]
        to_integers[row, index] = fmpq(unit.denominator, unit.numerator)
    exact, denominator = (to_integers * design.centring).numer_denom()
    weight_root = Fraction(square_root(design.product_sums.weight_unit))
    top, bottom = (1 / (weight_root * (int(denominator) << whitening.bits))).as_integer_ratio()
    rows = (whitening.factor * exact).tolist()
    return np.array([[int(entry) * top / bottom for entry in row] for row in rows])


def _dependence(design: Design, free: Sequence[int], normal_matrix: fmpq_mat) -> InputError:
    """Name the first term that the earlier ones determine."""
    reduced, rank = normal_matrix.rref()
    first = next((k for k in range(rank) if reduced[k, k] == 0), rank)
    fields = design.sample.predictor_fields
    term, *others = [
        design.terms[free[k]] for k in (first, *range(first)) if k == first or reduced[k, first]
    ]
    name, *causes = ["·".join(fields[i] for i in part) for part in (term, *others) if part]
    field = fields[term[0]] if len(term) == 1 else "interactions"
    if causes:
        return InputError(
            field,
            f"{name} can be worked out exactly from {listing(causes, most=12)}, so their effects "
            "cannot be told apart. Remove one of them, or add rows that break the pattern.",
        )
    value = np.prod([design.sample.predictors[i][0] for i in term])
    return InputError(
        field,
        f"Every {name} is {value:.15g}, so the data cannot show how {design.sample.response_field} "
        f"changes with it. At least two different values of {name} are needed.",
    )
