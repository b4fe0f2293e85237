"""Fit a formula that the user typed: exactly if it is linear in its parameters, else by search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.algebra import ZERO
from ...formula.derivatives import linear_parts
from ...formula.evaluation import value_of
from ...formula.expression import Equation, Expression, Operation
from ...formula.structure import nodes, symbols
from ...formula.tokens import FormulaError
from ...messages import InputError, named_rows
from ...solvers.exact.models import system_of_expressions
from ...solvers.exact.solver import solve
from ...solvers.exact.surface import column_values
from ...solvers.nonlinear.curve import THOROUGH, Curve
from ...solvers.nonlinear.solver import NoFitError, fit_curves
from ..batch import Outcomes, fit_remaining
from ..declaration import Model
from .linearized import LARGEST

_ADVICE = "Measure over a wider range, or use a formula with fewer parameters."
KNOWN_PART = "known part"  # no parameter can have this name


@dataclass(frozen=True, kw_only=True)
class TypedModel(Model):
    """The declaration of a formula that the user typed, which gets the thorough search."""

    expression: Expression

    @cached_property
    def curve(self) -> Curve:
        return Curve(self.expression, symbols(self.expression), _ADVICE, effort=THOROUGH)

    def fit_as_weighted(self, samples: Sequence[Sample], options: Options) -> Outcomes:
        exact = [_exact_fit(self.expression, sample, options) or sample for sample in samples]
        fits = fit_remaining(partial(fit_curves, self.curve, options=options), exact)
        return [
            FormulaError(f"{fit.message} {_likely_cause(self.expression, sample)}")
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
        if not (np.abs(column_values(column, sample.predictors)) <= LARGEST).all():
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
