"""A model that the user types."""

from ...formula.pasted import TypedFormula
from ..declaration import CURVE, Model, Parameter, Predictors
from ..methods.typed import TypedModel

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
    leading=("formula",),
    has_open_terms=True,
    presets={
        "Gaussian": "height*exp(-(x - centre)^2/(2*sigma^2))",
        "Logistic growth": "K/(1 + exp(-r*(x - midpoint)))",
        "Arrhenius": "A*exp(-Ea/(8.314462618*x))",
        "Rating curve": "c(x - h0)^m",
    },
)


def typed_model(formula: TypedFormula) -> TypedModel:
    """Return the formula as a declaration like any other."""
    parameters = tuple(Parameter(name, name) for name in formula.parameters)
    return FORMULA.specialised(TypedModel, parameters=parameters, expression=formula.expression)
