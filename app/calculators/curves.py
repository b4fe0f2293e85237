"""Calculators for curves in one predictor."""

from ..models.methods.classic import fit_exponential, fit_hyperbolic, fit_logarithmic, fit_power
from ..models.methods.dose_response import fit_dose_response
from ..models.methods.saturation import fit_langmuir, fit_michaelis_menten
from ..solvers.exact.models import fit_polynomial
from .calculator import Calculator
from .fields import Choice, positive, whole
from .forms import SCALES, CurveForm, data_list, fixed, methods
from .lines import EIGHT_POINTS

ABOUT_LOGS = (
    "Spreadsheet trendlines give the linearized fit: a straight line through the logarithms, "
    "which treats percent errors as equal. The direct fit minimises the errors in y itself, "
    "so the largest values count for more."
)
_ABOUT_SATURATION = (
    "Judge the methods by η² and η*², which are on the original axes. A linearization’s own r² "
    "describes only its transformed plot. v-NLLS minimises vertical distances, and n-NLLS "
    "distances normal to the curve."
)
ISOTHERM = {"x": "20, 50, 100, 200, 400, 800", "y": "410, 820, 1290, 1730, 2110, 2340"}


def log_methods() -> Choice:
    return methods("auto", "linearized", "direct")


class PolynomialForm(CurveForm):
    degree = whole("Degree", 1, 20, default="2")
    fix_alpha = fixed("intercept α")


class TwoParameterForm(CurveForm):
    fix_a = fixed("a")
    fix_b = fixed("b")


class LogFitForm(TwoParameterForm):
    method = log_methods()


class HyperbolicForm(TwoParameterForm):
    method = methods("direct", "linearized")


class SaturationForm(CurveForm):
    method = methods(
        "v-nlls", "n-nlls", "lineweaver-burk", "eadie-hofstee", "scatchard", "hanes-woolf"
    )
    acf = positive("Axes conversion factor", "Units of x in one unit of y. Default: σx/σy.")


class MichaelisMentenForm(SaturationForm):
    x = data_list("x", "Substrate concentrations S, separated by commas.")
    y = data_list("y", "Rates v.")
    fix_v_max = fixed("Vmax")
    fix_k_m = fixed("Km")


class LangmuirForm(SaturationForm):
    x = data_list("x", "Equilibrium concentrations or pressures c, separated by commas.")
    y = data_list("y", "Amounts adsorbed Γ.")
    fix_gamma_max = fixed("Γmax")
    fix_k = fixed("K")


class DoseResponseForm(CurveForm):
    x = data_list("x", "Doses, not their logarithms. Zero is allowed.")
    y = data_list("y", "Responses.")
    x_scale = Choice("x axis", dict(reversed(SCALES.items())))
    fix_bottom = fixed("bottom")
    fix_top = fixed("top")
    fix_ec50 = fixed("EC50")
    fix_hill = fixed("hill")


CURVES = (
    Calculator(
        "polynomial",
        "Polynomial",
        "y = α + β₁x + … + βₖxᵏ",
        "A smooth bend with no theory behind it, up to degree 20.",
        PolynomialForm,
        fit_polynomial,
        {"x": "2000, 2005, 2010, 2015, 2020, 2025", "y": "10.2, 12.9, 17.1, 22.4, 29.3, 37.0"},
        leading_fields=("degree",),
        has_numbered_terms=True,
    ),
    Calculator(
        "power",
        "Power law",
        "y = a·x^b",
        "Scaling laws, and Freundlich isotherms.",
        LogFitForm,
        fit_power,
        {
            "x": "25, 46, 78, 22, 99, 89, 83, 52, 73",
            "y": "124, 254, 378, 101, 678, 540, 490, 267, 350",
        },
        about_methods=ABOUT_LOGS,
    ),
    Calculator(
        "exponential",
        "Exponential",
        "y = a·e^(bx)",
        "Growth or decay at a steady percent rate.",
        LogFitForm,
        fit_exponential,
        {"x": "0, 1, 2, 3, 4, 5", "y": "1.2, 2.1, 5.5, 9, 26, 48"},
        about_methods=ABOUT_LOGS,
    ),
    Calculator(
        "hyperbolic",
        "Hyperbola",
        "y = a/(x + b)",
        "A value that falls in inverse proportion, as rain intensity does with duration.",
        HyperbolicForm,
        fit_hyperbolic,
        {"x": "5, 10, 15, 30, 60, 120, 180", "y": "8, 5, 4, 2.5, 1.5, 1, 0.8"},
        about_methods="A spreadsheet’s line through 1/y gives the linearized fit, in which the "
        "smallest values of y count the most. The direct fit minimises the errors in y itself.",
    ),
    Calculator(
        "logarithmic",
        "Logarithmic",
        "y = a + b·ln x",
        "Equal steps in y for each doubling of x.",
        TwoParameterForm,
        fit_logarithmic,
        EIGHT_POINTS,
    ),
    Calculator(
        "michaelis-menten",
        "Michaelis-Menten",
        "v = Vmax·S/(Km + S)",
        "Enzyme kinetics, by six methods side by side.",
        MichaelisMentenForm,
        fit_michaelis_menten,
        # Treloar's puromycin data (1974).
        {
            "x": "0.02, 0.02, 0.06, 0.06, 0.11, 0.11, 0.22, 0.22, 0.56, 0.56, 1.1, 1.1",
            "y": "76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200",
        },
        about_methods=_ABOUT_SATURATION,
        asymptote="v_max",
        axis_labels={"x": "Substrate S", "y": "Rate v"},
    ),
    Calculator(
        "langmuir",
        "Langmuir isotherm",
        "Γ = Γmax·Kc/(1 + Kc)",
        "Adsorption that levels off, by six methods side by side.",
        LangmuirForm,
        fit_langmuir,
        ISOTHERM,
        about_methods=_ABOUT_SATURATION,
        asymptote="gamma_max",
        axis_labels={"x": "Concentration c", "y": "Amount adsorbed Γ"},
    ),
    Calculator(
        "dose-response",
        "Dose-response",
        "y = bottom + (top − bottom)/(1 + (EC50/x)^hill)",
        "An S-shaped response on a log dose axis: EC50, IC50, ELISA.",
        DoseResponseForm,
        fit_dose_response,
        {
            "x": "0, 0, 0.1, 0.3, 1, 3, 10, 30, 100, 300",
            "y": "3.1, 4.6, 5.9, 10.4, 24.8, 52.1, 78.6, 93.5, 97.2, 100.4",
        },
        axis_labels={"x": "Dose", "y": "Response"},
    ),
)
