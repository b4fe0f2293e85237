"""Solve the normal equations exactly."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpq_mat, fmpz_mat

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.parts import NormalEquations
from ...fitting.requirements import free_names
from ...fitting.statistics import quotient, rounded, square_root
from .decimals import typed_decimal
from .dependence import Naming, dependence, require_distinct
from .rationals import fraction, rational
from .system import LinearSystem
from .whitening import Whitening, whiten


def solve(system: LinearSystem, options: Options, naming: Naming | None = None) -> Fit:
    """Return the system's least-squares fit. `naming` words the refusal of dependent terms."""
    free = [*map(system.names.index, free_names(system.names, system.sample, options.fixed))]
    fixed = {system.names.index(name): typed_decimal(v) for name, v in options.fixed.items()}
    sums = system.product_sums
    normal_matrix = fmpz_mat([[sums.integers[i, j] for j in free] for i in free])
    try:
        coefficients = _coefficients(system, normal_matrix, free, fixed)
    except ZeroDivisionError:
        raise dependence(system, free, normal_matrix, naming) from None

    whitening = whiten(normal_matrix)
    factors = {
        index: entry / (sums.units[index] ** 2 * sums.weight_unit)
        for index, entry in zip(free, whitening.inverse_diagonal(), strict=True)
    }
    require_distinct(system, factors, naming)
    parameter_factor, surface_factor = _factors(system, free, whitening)
    solution = system.solution(
        coefficients,
        [system.names[index] for index in free],
        options.confidence,
        parameter_factor=parameter_factor,
        surface_factor=surface_factor,
        variance_factors={system.names[index]: factor for index, factor in factors.items()},
    )
    count = len(system.terms)
    own_sums = tuple((*row[:count], row[-1]) for row in (*system.sums[:count], system.sums[-1]))
    equations = NormalEquations(system.terms, own_sums, coefficients)
    fit = system.fit(solution, "least-squares", terms=system.terms, normal_equations=equations)
    # Only slopes of several predictors, beside an intercept, have variance inflation factors.
    if len(system.sample.predictors) == 1 or system.terms[free[0]] != ():
        return fit
    parameters = list(fit.parameters)
    for index in free[1:]:
        vif = rounded(factors[index] * system.about_means(index, index))
        parameters[index] = replace(parameters[index], vif=vif)
    return replace(fit, parameters=tuple(parameters))


def _coefficients(
    system: LinearSystem, normal_matrix: fmpz_mat, free: Sequence[int], fixed: dict[int, Fraction]
) -> tuple[Fraction, ...]:
    """Return every coefficient. They are solved for in integers, and their units put back."""
    integers, units = system.product_sums.integers, [*map(rational, system.product_sums.units)]
    known = {index: -rational(value) * units[index] for index, value in fixed.items()}
    known[len(units) - 1] = units[-1]
    targets = [[sum(integers[i, j] * share for j, share in known.items())] for i in free]
    solved = fmpq_mat(normal_matrix).solve(fmpq_mat(targets)).entries()
    found = fixed | {i: fraction(entry / units[i]) for i, entry in zip(free, solved, strict=True)}
    return tuple(found[index] for index in range(len(system.terms)))


def _factors(
    system: LinearSystem, free: Sequence[int], whitening: Whitening
) -> tuple[Floats, Floats]:
    """Return the inverse of the Jacobian's factor, for the terms and for the centred terms."""
    sums = system.product_sums
    root = rational(Fraction(square_root(sums.weight_unit))) * (1 << whitening.bits)
    to_integers = fmpq_mat(len(free), len(system.terms))
    for row, index in enumerate(free):
        to_integers[row, index] = 1 / (rational(sums.units[index]) * root)

    def whitened(matrix: fmpq_mat) -> Floats:
        integers, denominator = matrix.numer_denom()
        below, rows = int(denominator), (whitening.factor * integers).tolist()
        return np.array([[quotient(int(entry), below) for entry in row] for row in rows])

    return whitened(to_integers)[:, free], whitened(to_integers * system.centring[1])
