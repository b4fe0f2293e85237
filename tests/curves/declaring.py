"""Curves for tests of the solver."""

from leastwise.formula.parser import parse
from leastwise.formula.structure import symbols
from leastwise.solvers.nonlinear.curve import Curve


def curve_of(formula, predictors=1, **declared):
    expression = parse(formula, predictors)
    return Curve(expression, symbols(expression), **declared)


def codes(fit):
    return [note.code for note in fit.notes]
