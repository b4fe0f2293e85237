"""Lines, planes and polynomials: each is a set of terms for the one solver."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.parts import Monomial, NormalEquations
from ...fitting.refusals import Fault
from ...fitting.requirements import require_spread
from ...fitting.sample import Sample
from ...fitting.statistics import square_root
from ...formula.algebra import ONE
from ...formula.expression import Expression, Variable
from ...formula.structure import whole_powers
from ...messages import InputError, Note
from .decimals import typed_decimal
from .solver import solve
from .system import LinearSystem

LINE_TERMS: Mapping[str, Monomial] = {"alpha": (), "beta": (0,)}
_MOST_PARTS = 24
"""Centring a product multiplies it out, so a longer one is better taken as a single column."""


def system_of(sample: Sample, terms: Mapping[str, Monomial] = LINE_TERMS) -> LinearSystem:
    """Return the linear system of these terms, which by default are a straight line's."""
    return LinearSystem(sample, tuple(terms), tuple(terms.values()))


def system_of_expressions(sample: Sample, terms: Mapping[str, Expression]) -> LinearSystem:
    """Return the system of any terms. Products and whole powers are exact, the rest doubles."""
    count = len(sample.predictors)
    columns: dict[Expression, int] = {Variable(index): index for index in range(count)}

    def monomial(term: Expression) -> Monomial:
        powers = whole_powers(term)
        is_long = math.prod(exponent + 1 for exponent in powers.values()) > _MOST_PARTS
        factors = [term] if is_long else [part for part in powers.elements() if part != ONE]
        return tuple(sorted(columns.setdefault(factor, len(columns)) for factor in factors))

    monomials = tuple(map(monomial, terms.values()))
    return LinearSystem(sample, tuple(terms), monomials, tuple(columns)[count:])


def fit_linear_terms(sample: Sample, terms: Mapping[str, Monomial], options: Options) -> Fit:
    """Return the exact least-squares fit of these terms."""
    return solve(system_of(sample, terms), options)


def fit_line(sample: Sample, options: Options) -> Fit:
    """Return a straight line, with the balanced line beside it if only the intercept is fixed."""
    has_intercept_fixed = options.fixed.keys() == {"alpha"}
    if options.method == "balanced" and not has_intercept_fixed:
        message = "The balanced line needs a fixed intercept and a free slope."
        raise InputError(Fault.METHOD, message)
    system = system_of(sample)
    lead = solve(system, options)
    if not has_intercept_fixed:
        return lead
    if system.mean(1) == 0:
        reason = "There is no balanced line, because the x values sum to 0."
        if options.method == "balanced":
            raise InputError(Fault.METHOD, reason)
        return replace(lead, notes=(Note("method_unavailable", reason),))
    other = _balanced(system, options)
    if options.method == "balanced":
        lead, other = other, lead
    return replace(lead, alternatives={other.method: other})


def _balanced(system: LinearSystem, options: Options) -> Fit:
    """Return the line through the fixed intercept whose residuals sum to zero."""
    alpha = typed_decimal(options.fixed["alpha"])
    count, sum_x, sum_y = system.sums[0]
    coefficients = (alpha, (sum_y - count * alpha) / sum_x)
    factor = count / sum_x**2
    centre = system.centres[0]
    root = np.array([[square_root(factor)]])
    solution = system.solution(
        coefficients,
        ["beta"],
        options.confidence,
        parameter_factor=root,
        surface_factor=root * [float(centre.origin), centre.scale],
        variance_factors={"beta": factor},
        minimises_deviance=False,
    )
    return system.fit(
        solution,
        "balanced",
        error_method="The slope's standard error is s·√n/|Σx|.",
        normal_equations=NormalEquations(system.terms, system.sums, coefficients),
    )


def fit_x_on_y(sample: Sample, options: Options) -> Fit:
    """Return the line of a sample whose response is x, with the line of y on x beside it."""
    fit = replace(fit_linear_terms(sample, LINE_TERMS, options), method="x-on-y")
    if fit.statistics.null_deviance == 0:
        return fit
    usual = Sample((sample.response,), sample.predictors[0], sample.rows)
    y_on_x = replace(fit_linear_terms(usual, LINE_TERMS, Options()), method="y-on-x")
    return replace(fit, alternatives={y_on_x.method: y_on_x})


def fit_polynomial(sample: Sample, options: Options) -> Fit:
    """Return the exact least-squares polynomial of the degree in the options."""
    terms = {"alpha": (), **{f"beta{k}": (0,) * k for k in range(1, options.degree + 1)}}
    require_spread(sample, len(terms) - len(options.fixed), Fault.DEGREE)
    return fit_linear_terms(sample, terms, options)


def fit_multiple(sample: Sample, options: Options) -> Fit:
    """Return the exact least-squares fit of an intercept and a slope for each predictor."""
    slopes = {f"beta{index + 1}": (index,) for index in range(len(sample.predictors))}
    return fit_linear_terms(sample, {"alpha": (), **slopes}, options)
