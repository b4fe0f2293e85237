"""A model that the user types."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.expression import Expression
from ...formula.pasted import TypedFormula
from ...messages import InputError
from ...solvers.nonlinear.curve import Curve
from ..declaration import CURVE, Model, Parameter, Predictors
from ..methods.typed import fit_expressions, fit_formula, typed_curve

FORMULA = Model(
    name="formula",
    title="Your own formula",
    printed="y = f(x)",
    purpose="Any model, typed as on paper. No starting guesses needed.",
    example={
        "formula": "y = c(x - h0)^m",
        "x": "0.5, 0.7, 1, 1.4, 2, 2.8",
        "y": "0.56, 1.45, 3.55, 7.0, 14.6, 27.5",
    },
    predictors=Predictors.AS_IN_FORMULA,
    takes=CURVE | {"formula", "variable", "start", "azimuth"},
    solver=fit_formula,
    leading=("formula",),
    has_open_terms=True,
    presets={
        "Gaussian": "height*exp(-(x - centre)^2/(2*sigma^2))",
        "Logistic growth": "K/(1 + exp(-r*(x - midpoint)))",
        "Arrhenius": "A*exp(-Ea/(8.314462618*x))",
        "Rating curve": "c(x - h0)^m",
    },
)


@dataclass(frozen=True, kw_only=True)
class TypedModel(Model):
    expression: Expression

    @cached_property
    def curve(self) -> Curve:
        return typed_curve(self.expression)

    def fit_as_weighted(
        self, samples: Sequence[Sample], options: Options
    ) -> list[Fit | InputError]:
        return fit_expressions(self.curve, samples, options)


def typed_model(formula: TypedFormula) -> TypedModel:
    """Return the formula as a declaration like any other."""
    parameters = tuple(Parameter(name, name) for name in formula.parameters)
    return FORMULA.specialised(TypedModel, parameters=parameters, expression=formula.expression)
