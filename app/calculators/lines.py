"""Calculators for straight lines."""

from ..reporting.names import WEIGHTS
from ..solvers.exact.models import fit_line, fit_x_on_y
from ..solvers.lines.orthogonal import fit_orthogonal
from ..solvers.lines.robust import DEFAULT_EXPONENT, fit_robust
from .calculator import Calculator, Effort
from .fields import Choice, Number, positive
from .forms import CurveForm, OnePredictor, Predicting, XErrors, YErrors, fixed, methods

EIGHT_POINTS = {"n": "8", "x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}


class LinearForm(CurveForm):
    fix_alpha = fixed("intercept α")
    fix_beta = fixed("slope β")
    method = methods("least-squares", "balanced", description="They differ when α is fixed.")


class XOnYForm(OnePredictor, XErrors, Predicting):
    fix_alpha = fixed("intercept α")
    fix_beta = fixed("slope β")
    weights = Choice("Weights", WEIGHTS)


class OrthogonalForm(OnePredictor, XErrors, YErrors, Predicting):
    variance_ratio = positive(
        "Variance ratio", "Of the y errors over the x errors, for Deming’s line."
    )


class RobustForm(OnePredictor, Predicting):
    method = methods("absolute", "huber", "power")
    exponent = Number(
        "Exponent",
        lambda exponent: 1 <= exponent <= 10,
        "from 1 to 10",
        description="For least powers.",
        render_kw={"placeholder": f"{DEFAULT_EXPONENT:g}"},
    )


LINES = (
    Calculator(
        "linear",
        "Linear regression",
        "y = α + βx",
        "The usual straight line, for trends and calibrations.",
        LinearForm,
        fit_line,
        EIGHT_POINTS,
        effort=Effort.SOLVED,
        calibrates=True,
        about_methods="With a fixed intercept, least squares is what spreadsheets, R and NIST "
        "give. The balanced line, which LMMpro uses, makes the residuals sum to zero.",
    ),
    Calculator(
        "x-on-y",
        "Regression of x on y",
        "x = α + βy",
        "When y is known well and the scatter is in x.",
        XOnYForm,
        fit_x_on_y,
        EIGHT_POINTS,
        effort=Effort.SOLVED,
        is_sideways=True,
        about_methods="x on y minimises horizontal distances, and y on x vertical ones. "
        "The lines cross at the means. Weights and fixed values apply to x on y alone.",
    ),
    Calculator(
        "orthogonal",
        "Orthogonal regression",
        "y = α + βx",
        "When x and y both have errors: perpendicular, Deming or York.",
        OrthogonalForm,
        fit_orthogonal,
        EIGHT_POINTS,
        about_methods="Least squares takes x as exact, so errors in x flatten its slope.",
    ),
    Calculator(
        "robust",
        "Robust regression",
        "y = α + βx",
        "When a few wild points should not decide the line.",
        RobustForm,
        fit_robust,
        {
            "x": "1.1, 2, 3.05, 4.2, 5, 6.1, 7.15, 7.9, 9.1",
            "y": "2.23, 3.81, 6.12, 8.37, 9.94, 31, 14.26, 15.72, 18.15",
        },
        leading_fields=("method",),
        about_methods="Least squares always has the higher R², because R² is made of squares. "
        "Judge the lines by the plot.",
    ),
)
