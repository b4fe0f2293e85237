"""Calculators for several predictors."""

from ..models.methods.classic import fit_power_plane
from ..solvers.exact.models import fit_multiple
from .calculator import Calculator, Effort, Predictors
from .curves import ABOUT_LOGS, log_methods
from .forms import Interactions, Surface, TwoPredictors, WeightedByResponse, fixed

TWELVE_POINTS = {
    "n": "12",
    "x1": "3245, 2567, 2783, 1234, 5345, 5329, 3002, 2976, 1034, 2984, 3892, 534",
    "x2": ".008, .011, .009, .015, .006, .007, .008, .010, .018, .010, .007, .020",
    "y": "89, 75, 57, 34, 101, 121, 68, 79, 25, 59, 96, 12",
}


class MultipleForm(TwoPredictors, Interactions, WeightedByResponse):
    fix_alpha = fixed("intercept α")


class PlaneForm(MultipleForm, Surface):
    fix_beta1 = fixed("β₁")
    fix_beta2 = fixed("β₂")


class PowerPlaneForm(TwoPredictors, Surface, WeightedByResponse):
    method = log_methods()
    fix_a = fixed("a")
    fix_b1 = fixed("b₁")
    fix_b2 = fixed("b₂")


SEVERAL_PREDICTORS = (
    Calculator(
        "plane",
        "Regression plane",
        "y = α + β₁x₁ + β₂x₂",
        "Two predictors, drawn in three dimensions.",
        PlaneForm,
        fit_multiple,
        TWELVE_POINTS,
        Predictors.TWO,
        Effort.SOLVED,
        has_numbered_terms=True,
    ),
    Calculator(
        "multiple",
        "Multiple regression",
        "y = α + β₁x₁ + … + βₖxₖ",
        "Up to 100 predictors, with interactions if you want them.",
        MultipleForm,
        fit_multiple,
        # Brownlee's stack loss data (1960).
        {
            "x1": "80,80,75,62,62,62,62,62,58,58,58,58,58,58,50,50,50,50,50,56,70",
            "x2": "27,27,25,24,22,23,24,24,23,18,18,17,18,19,18,18,19,19,20,20,20",
            "x3": "89,88,90,87,87,87,93,93,87,80,89,88,82,93,89,86,72,79,80,82,91",
            "y": "42,37,37,28,18,18,19,20,15,14,14,13,11,12,8,7,8,8,9,15,15",
        },
        Predictors.ANY,
        has_numbered_terms=True,
    ),
    Calculator(
        "power-plane",
        "Power law in two predictors",
        "y = a·x₁^b₁·x₂^b₂",
        "When two quantities multiply, as in engineering correlations.",
        PowerPlaneForm,
        fit_power_plane,
        TWELVE_POINTS,
        Predictors.TWO,
        about_methods=ABOUT_LOGS,
    ),
)
