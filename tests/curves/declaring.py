"""Curves for tests of the solver."""

from leastwise.fitting.refusals import accepted
from leastwise.formula.parser import parse
from leastwise.formula.pasted import read_formula
from leastwise.formula.structure import symbols
from leastwise.models.families.typed import typed_model
from leastwise.solvers.nonlinear.curve import Curve
from leastwise.solvers.nonlinear.solver import fit_curves


def curve_of(formula, predictors=1, **declared):
    expression = parse(formula, predictors)
    return Curve(expression, symbols(expression), **declared)


def fit_formula(formula, sample, options):
    """Returns the fit of a formula in x or in x1, x2, …, as the formula calculator makes it."""
    model = typed_model(read_formula(formula, predictors=len(sample.predictors)))
    return model.fit(sample, options)


def codes(fit):
    return [note.code for note in fit.notes]


def fit_curve(curve, sample, options):
    """Returns one sample's fit, or raises the reason why it has none."""
    return accepted(*fit_curves(curve, [sample], options))
