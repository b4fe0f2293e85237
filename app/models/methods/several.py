"""Fit the terms of a design: columns, categories, computed terms, squares and products."""

from dataclasses import replace
from functools import partial

from ...design.design import Design
from ...design.inflation import with_centred_vifs
from ...design.stationary import stationary_point
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.algebra import ONE
from ...messages import Note
from ...solvers.exact.dependence import Naming
from ...solvers.exact.models import system_of_expressions
from ...solvers.exact.solver import solve
from ..declaration import Model, Parameter

_NO_STATIONARY_POINT = Note(
    "no_stationary_point",
    "No peak or dip is given: that needs a surface that is quadratic in every predictor, "
    "with no categories.",
)


def with_terms(model: Model, design: Design) -> Model:
    """Return the declaration with a parameter for each of the design's coefficients."""

    def parameter(name: str, label: str) -> Parameter:
        number, bracket, level = name.partition("[")
        return Parameter(name, model.symbol(number) + bracket + level, label)

    slopes = (parameter(name, label) for name, label in design.labels.items())
    return replace(model, parameters=(model.parameters[0], *slopes), solver=partial(_fit, design))


def _fit(design: Design, sample: Sample, options: Options) -> Fit:
    slopes = [(term, each) for term in design.terms for each in term.coefficients]
    terms = {"alpha": ONE, **{each.name: each.expression for _, each in slopes}}
    naming = Naming(
        ["", *(each.label for _, each in slopes)], ["fix_alpha", *(t.field for t, _ in slopes)]
    )
    fit = solve(system_of_expressions(sample, terms), options, naming)
    if not options.squares:
        return fit
    assert fit.normal_equations
    equations = fit.normal_equations
    fit = with_centred_vifs(fit, equations)
    if point := stationary_point(fit, equations, design):
        return replace(fit, stationary_point=point)
    return replace(fit, notes=(_NO_STATIONARY_POINT,))
