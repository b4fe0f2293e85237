"""Fit many seeded samples at once, and count the claims of an effect. The benchmark uses it too."""

import numpy as np

from leastwise.design.design import Design
from leastwise.fitting.fit import Fit
from leastwise.fitting.options import Options
from leastwise.formula.evaluation import evaluate
from leastwise.formula.expression import Equation
from leastwise.formula.pasted import read_formula
from leastwise.inference.catalogue import claims_of
from leastwise.inference.claims import Evidence
from leastwise.models.catalogue import LIBRARY
from leastwise.models.families.typed import typed_model
from tests.samples import sample_of

CURVES = {
    model.name: model
    for family in LIBRARY
    for model in family.members
    if getattr(model, "formula", "") and model.typical
}


def design_of(model, size=None):
    """Return the x of a model's example, or so many values that are spread as those are."""
    fields = ["x"] if "x" in model.example else ["x1", "x2"]
    columns = [np.array(model.example[field].split(","), dtype=float) for field in fields]
    if size is None or columns[1:]:
        return columns
    return [np.quantile(np.unique(columns[0]), np.linspace(0, 1, size))]


def typical_curve(model, points):
    return evaluate(Equation(model.curve.expression, model.typical), points)


def share_claimed(model, points, responses):
    return np.mean(are_claimed(model, points, responses))


def are_claimed(model, points, responses):
    """`model` is a declaration or a typed formula. A refusal claims nothing."""
    samples, options = [sample_of(*points, y) for y in responses], Options(intervals=False)
    with np.errstate(all="ignore"):
        if isinstance(model, str):
            fits = typed_model(read_formula(model, predictors=1)).fit_each(samples, options)
        else:
            fits = model.fit_each(samples, options)
    no_terms = Design((), None)
    return [
        isinstance(fit, Fit) and claims_of(Evidence(fit, no_terms, ())).holds("effect")
        for fit in fits
    ]
