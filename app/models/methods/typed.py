"""Fit a formula that the user typed: exactly if it is linear in its parameters, else by search."""

from dataclasses import fields, replace

import numpy as np

from ...fitting.fit import Fit, LeastSquaresFit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.algebra import ZERO
from ...formula.evaluation import value_of
from ...formula.expression import Equation, Expression, Operation
from ...formula.linearity import linear_parts
from ...formula.pasted import read_formula
from ...formula.structure import nodes, symbols
from ...formula.tokens import FormulaError
from ...messages import InputError, named_rows
from ...solvers.exact.models import system_of_expressions
from ...solvers.exact.solver import solve
from ...solvers.exact.surface import column_values
from ...solvers.nonlinear.curve import THOROUGH, Curve
from ...solvers.nonlinear.solver import NoFitError, fit_curve

_ADVICE = "Measure over a wider range, or use a formula with fewer parameters."
_OFFSET = "known part"  # no parameter can have this name


def typed_curve(expression: Expression) -> Curve:
    return Curve(expression, symbols(expression), _ADVICE, effort=THOROUGH)


def fit_formula(sample: Sample, options: Options) -> Fit:
    """`options.formula`, in x or in x1, x2, …"""
    formula = read_formula(options.formula, predictors=len(sample.predictors))
    return fit_expression(typed_curve(formula.expression), sample, options)


def fit_expression(curve: Curve, sample: Sample, options: Options) -> Fit:
    try:
        return _exact_fit(curve.expression, sample, options) or fit_curve(curve, sample, options)
    except NoFitError as refusal:
        raise FormulaError(f"{refusal.message} {_likely_cause(curve.expression, sample)}") from None


def _exact_fit(expression: Expression, sample: Sample, options: Options) -> Fit | None:
    """None where the search must answer, as it can when some terms cannot be told apart."""
    if options.bounds or not (parts := linear_parts(expression)):
        return None
    terms, offset = parts
    if offset != ZERO:
        terms[_OFFSET] = offset
        options = replace(options, fixed={**options.fixed, _OFFSET: 1.0})
    system = system_of_expressions(sample, terms)
    for column in system.computed:
        if not (np.abs(column_values(column, sample.predictors)) <= 1e150).all():
            return None
    try:
        fit = solve(system, options)
    except InputError:
        return None
    parameters = tuple(replace(p, vif=np.nan) for p in fit.parameters if p.name != _OFFSET)
    typed = Equation(expression, {parameter.name: parameter.value for parameter in parameters})
    # With no intercept to rely on, it has none of a linear model's analysis of variance.
    plain = LeastSquaresFit(
        **{each.name: getattr(fit, each.name) for each in fields(LeastSquaresFit)}
    )
    return replace(plain, parameters=parameters, equations=(typed, *fit.equations[1:]))


@np.errstate(all="ignore")
def _likely_cause(expression: Expression, sample: Sample) -> str:
    """Name the rows where a part with no parameter, such as ln(x) or a divisor, fails."""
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
