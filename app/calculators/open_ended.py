"""Calculators for when no built-in model is the obvious one."""

from ..formula.tokens import MAX_LENGTH
from ..models.methods.comparison import compare_models
from ..models.methods.typed import fit_formula
from .calculator import Calculator, Effort, Predictors
from .curves import ISOTHERM
from .fields import text
from .forms import DataForm, OnePredictor, Predicting, Surface, Weighted


class FormulaForm(DataForm, Weighted, Predicting, Surface):
    formula = text("Formula", "In x, or in x1, x2, … Other names are parameters.", most=MAX_LENGTH)
    start = text("Starting values", "Not needed. Such as a=2, b=0.1", most=2000)


class CompareForm(OnePredictor, Weighted):
    pass


OPEN_ENDED = (
    Calculator(
        "formula",
        "Your own formula",
        "y = f(x)",
        "Any model, typed as on paper. No starting guesses needed.",
        FormulaForm,
        fit_formula,
        {
            "formula": "y = c(x - h0)^m",
            "x": "0.5, 0.7, 1, 1.4, 2, 2.8",
            "y": "0.56, 1.45, 3.55, 7.0, 14.6, 27.5",
        },
        Predictors.AS_IN_FORMULA,
        Effort.SEARCHED,
        leading_fields=("formula",),
        presets={
            "Gaussian": "height*exp(-(x - centre)^2/(2*sigma^2))",
            "Logistic growth": "K/(1 + exp(-r*(x - midpoint)))",
            "Arrhenius": "A*exp(-Ea/(8.314462618*x))",
            "Rating curve": "c(x - h0)^m",
        },
    ),
    Calculator(
        "compare",
        "Compare models",
        "nine models, ranked by AICc",
        "When you do not know which curve suits your data.",
        CompareForm,
        compare_models,
        ISOTHERM,
        effort=Effort.SEARCHED,
    ),
)
