"""Fit a formula that the user typed: exactly if it is linear in its parameters, else by search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import accepted
from ...fitting.sample import Sample
from ...formula.algebra import ZERO
from ...formula.derivatives import linear_parts
from ...formula.evaluation import value_of
from ...formula.expression import Equation, Expression, Operation
from ...formula.pasted import read_formula
from ...formula.structure import nodes, symbols
from ...formula.tokens import FormulaError
from ...messages import InputError, named_rows
from ...solvers.exact.models import system_of_expressions
from ...solvers.exact.solver import solve
from ...solvers.exact.surface import column_values
from ...solvers.nonlinear.curve import THOROUGH, Curve
from ...solvers.nonlinear.solver import NoFitError, fit_curves

_ADVICE = "Measure over a wider range, or use a formula with fewer parameters."
KNOWN_PART = "known part"  # no parameter can have this name


def typed_curve(expression: Expression) -> Curve:
    """Return the curve of a typed formula, which gets the thorough search."""
    return Curve(expression, symbols(expression), _ADVICE, effort=THOROUGH)


def fit_formula(sample: Sample, options: Options) -> Fit:
    """Return the fit of `options.formula`, which is in x or in x1, x2, …"""
    formula = read_formula(options.formula, predictors=len(sample.predictors))
    return accepted(*fit_expressions(typed_curve(formula.expression), [sample], options))


def fit_expressions(
    curve: Curve, samples: Sequence[Sample], options: Options
) -> list[Fit | InputError]:
    """Return each sample's fit, or why it has none. Those that need the search share one."""
    exact = [_exact_fit(curve.expression, sample, options) for sample in samples]
    rest = [sample for sample, fit in zip(samples, exact, strict=True) if fit is None]
    searched = iter(fit_curves(curve, rest, options) if rest else ())
    fits: list[Fit | InputError] = [fit or next(searched) for fit in exact]
    return [
        FormulaError(f"{fit.message} {_likely_cause(curve.expression, sample)}")
        if isinstance(fit, NoFitError)
        else fit
        for sample, fit in zip(samples, fits, strict=True)
    ]


def _exact_fit(expression: Expression, sample: Sample, options: Options) -> Fit | None:
    """Return the exact fit of a linear formula, or None where the search must answer.

    The search can answer where some terms cannot be told apart.
    """
    if options.bounds or not (parts := linear_parts(expression)):
        return None
    terms, offset = parts
    if offset != ZERO:
        terms[KNOWN_PART] = offset
        options = replace(options, fixed={**options.fixed, KNOWN_PART: 1.0})
    system = system_of_expressions(sample, terms)
    if len(set(system.terms)) < len(system.terms):
        return None
    for column in system.computed:
        if not (np.abs(column_values(column, sample.predictors)) <= 1e150).all():
            return None
    try:
        fit = solve(system, options)
    except InputError:
        return None
    parameters = tuple(replace(p, vif=np.nan) for p in fit.parameters if p.name != KNOWN_PART)
    typed = Equation(expression, {parameter.name: parameter.value for parameter in parameters})
    # With no intercept to rely on, it has none of a linear model's analysis of variance.
    plain = replace(fit, terms=(), normal_equations=None, pearson_r=None)
    return replace(plain, parameters=parameters, equations=(typed, *fit.equations[1:]))


@np.errstate(all="ignore")
def _likely_cause(expression: Expression, sample: Sample) -> str:
    """Return a sentence on where a part with no parameter, such as ln(x) or a divisor, fails."""
    failing = np.zeros(sample.size, dtype=np.bool_)
    for node in nodes(expression):
        if not symbols(node):
            failing |= ~np.isfinite(value_of(node, {}, sample.predictors))
        elif isinstance(node, Operation) and node.operator == "/" and not symbols(node.right):
            failing |= value_of(node.right, {}, sample.predictors) == 0
    if failing.any():
        return f"Part of it is undefined at {named_rows(sample.rows[failing])}."
    return (
        "Look for a logarithm, root or power of a negative number, or a division by 0; "
        "or give starting values."
    )
