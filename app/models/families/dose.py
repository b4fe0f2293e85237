"""Dose and response. The examples are made up."""

from functools import partial

from ...solvers.nonlinear.curve import Order
from ..declaration import Derived, Family, Model, Parameter, positive
from ..domain import Domain
from ..methods.dose_response import fit_doses, fit_log_doses, fit_sigmoid
from ..methods.five_parameters import fit_either_sign, fit_five_parameters

_BOTH_ENDS = (
    "Add doses until the response is flat at both ends, and some on the slope between; "
    "or fix a plateau at a control’s value."
)
_in_dose = partial(
    Model,
    domain=Domain(
        "A dose must be 0 or more (not its log)", remedy="For logarithms, use Log dose-response."
    ),
    advice=_BOTH_ENDS,
    defaults={"x_scale": "log"},
    hints={"x": "Doses, not their logarithms. Zero is allowed.", "y": "Responses."},
    axis_labels={"x": "Dose", "y": "Response"},
)
_PLATEAUS = (
    Parameter("bottom", "bottom", "the lower plateau"),
    Parameter("top", "top", "the upper plateau"),
)
_HILL = Parameter("hill", "hill", "the steepness, negative for a falling curve")
_HALFWAY = "the dose halfway between the plateaus"
_PART_WAY = "the dose {}% of the way from one fitted plateau to the other"

DOSE_RESPONSE = _in_dose(
    name="dose-response",
    title="Dose-response",
    printed="y = bottom + (top − bottom)/(1 + (EC50/x)^hill)",
    purpose="An S-shaped response on a log dose axis: EC50, IC50, ELISA.",
    source="DeLean, Munson and Rodbard (1978), American Journal of Physiology 235",
    aliases=("4PL", "four-parameter logistic", "log-logistic", "IC50", "ED50", "variable slope"),
    formula="bottom + (top - bottom)/(1 + (ec50/x)^hill)",
    parameters=(*_PLATEAUS, positive("ec50", "EC50", _HALFWAY), _HILL),
    order=Order("top", "bottom", negate=("hill",)),
    derived=(
        Derived("log_ec50", "log10(ec50)", "log EC50", "its logarithm to base 10"),
        Derived("ec10", "ec50/9^(1/abs(hill))", "EC10", _PART_WAY.format(10), is_positive=True),
        Derived("ec90", "ec50*9^(1/abs(hill))", "EC90", _PART_WAY.format(90), is_positive=True),
    ),
    potency="ec50",
    quoted=("ec50", "hill"),
    procedure=fit_doses,
    contains=("hill", "hyperbolic"),
    typical={"bottom": 3.5, "top": 100, "ec50": 3, "hill": 1.1},
    example={
        "x": "0, 0, 0.1, 0.3, 1, 3, 10, 30, 100, 300",
        "y": "3.1, 4.6, 5.9, 10.4, 24.8, 52.1, 78.6, 93.5, 97.2, 100.4",
    },
)
LOG_DOSE_RESPONSE = Model(
    name="log-dose-response",
    title="Log dose-response",
    printed="y = bottom + (top − bottom)/(1 + 10^((log EC50 − x)·hill))",
    purpose="The same S-shaped curve, when x is already the logarithm of the dose.",
    source="Motulsky and Christopoulos (2004), Fitting Models to Biological Data",
    aliases=("4PL", "log(agonist)", "log(inhibitor)", "pEC50", "pIC50", "pKa titration"),
    formula="bottom + (top - bottom)/(1 + 10^((log_ec50 - x)*hill))",
    parameters=(*_PLATEAUS, Parameter("log_ec50", "log EC50", "x halfway between them"), _HILL),
    order=Order("top", "bottom", negate=("hill",)),
    derived=(Derived("ec50", "10^log_ec50", "EC50", _HALFWAY, is_positive=True),),
    potency="ec50",
    quoted=("ec50", "hill"),
    advice=_BOTH_ENDS,
    procedure=fit_log_doses,
    hints={"x": "Logarithms of the doses, to base 10.", "y": "Responses."},
    axis_labels={"x": "log₁₀ dose", "y": "Response"},
    contains=("logistic-growth",),
    typical={"bottom": 8, "top": 102, "log_ec50": -6.8, "hill": -1},
    example={
        "x": "-9.5, -9, -8.5, -8, -7.5, -7, -6.5, -6, -5.5, -5, -4.5",
        "y": "101.1, 100.8, 99.5, 96.7, 88.1, 64.8, 39.7, 20.5, 13.0, 8.7, 7.4",
    },
)
FIVE_PARAMETER_LOGISTIC = _in_dose(
    name="five-parameter-logistic",
    title="Five-parameter logistic",
    printed="y = D + (A − D)/(1 + (x/C)^B)^G",
    purpose="An immunoassay’s standard curve that bends more sharply at one end.",
    source="Gottschalk and Dunn (2005), Analytical Biochemistry 343",
    aliases=("5PL", "asymmetric sigmoid", "ELISA"),
    formula="d + (a - d)/(1 + (x/c)^b)^g",
    parameters=(
        Parameter("a", "A", "the plateau at low doses, or at high ones if B is negative"),
        Parameter("b", "B", "the steepness, whose sign says which end the asymmetry is at"),
        positive("c", "C", "the dose that places the curve, which is halfway only if G is 1"),
        Parameter("d", "D", "the other plateau"),
        positive("g", "G", "the asymmetry, 1 for none"),
    ),
    fitter=fit_either_sign,
    procedure=fit_five_parameters,
    derived=(Derived("ec50", "c*(2^(1/g) - 1)^(1/b)", "EC50", _HALFWAY, is_positive=True),),
    potency="ec50",
    quoted=("ec50", "b", "g"),
    advice="Add doses until the response is flat at both ends, or use the four-parameter curve.",
    contains=("dose-response", "toth"),
    typical={"a": 0.08, "b": 1.5, "c": 30, "d": 2.9, "g": 0.5},
    example={
        "x": "0, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000",
        "y": "0.07, 0.08, 0.11, 0.18, 0.33, 0.78, 1.31, 1.83, 2.34, 2.57, 2.70, 2.79, 2.83",
    },
)
HORMESIS = _in_dose(
    name="hormesis",
    title="Hormesis",
    printed="y = c + (d − c + f·x)/(1 + (x/m)^b)",
    purpose="A response that low doses stimulate and high ones suppress.",
    source="Brain and Cousens (1989), Weed Research 29",
    potency="m",
    aliases=("Brain-Cousens", "biphasic dose-response"),
    formula="c + (d - c + f*x)/(1 + (x/m)^b)",
    parameters=(
        Parameter("c", "c", "the response at high doses, if b is above 1"),
        Parameter("d", "d", "the response at a dose of 0"),
        Parameter("f", "f", "the stimulation, above 0 for hormesis"),
        positive("m", "m", "the dose that places the fall, which is not the EC50"),
        positive("b", "b", "the steepness of the fall"),
    ),
    quoted=("f", "m", "b"),
    contains=("dose-response",),
    typical={"c": 8, "d": 100, "f": 22, "m": 4, "b": 2.3},
    example={
        "x": "0, 0, 0.1, 0.3, 0.6, 1, 2, 3, 5, 10, 20, 40, 100, 300",
        "y": "100.0, 101.3, 103.2, 107.5, 111.3, 118.7, 121.8, "
        "113.8, 81.1, 42.0, 20.3, 14.8, 10.2, 12.5",
    },
)
BOLTZMANN = Model(
    name="boltzmann",
    title="Boltzmann sigmoid",
    printed="y = bottom + (top − bottom)/(1 + e^((x½ − x)/slope))",
    purpose="A switch between two states on a linear axis: channel gating, melting curves.",
    source="Hille (2001), Ion Channels of Excitable Membranes, 3rd edition",
    aliases=("V50", "melting temperature", "Tm", "thermal shift", "activation curve"),
    formula="bottom + (top - bottom)/(1 + exp((x_half - x)/slope))",
    parameters=(
        *_PLATEAUS,
        Parameter("x_half", "x½", "x halfway between them"),
        Parameter("slope", "slope", "the slope factor: larger is shallower, and negative falls"),
    ),
    order=Order("top", "bottom", negate=("slope",)),
    quoted=("x_half", "slope"),
    advice="Measure until y is flat at both ends, and on the slope between; or fix a plateau.",
    procedure=fit_sigmoid,
    axis_labels={"x": "Voltage or temperature x", "y": "Response"},
    contains=("logistic-growth",),
    typical={"bottom": 0.03, "top": 1, "x_half": -28, "slope": 7.5},
    example={
        "x": "-80, -70, -60, -50, -40, -30, -20, -10, 0, 10, 20",
        "y": "0.035, 0.041, 0.047, 0.086, 0.172, 0.434, 0.749, 0.908, 0.978, 0.982, 0.997",
    },
)

FAMILY = Family(
    "dose",
    "Dose and response",
    (DOSE_RESPONSE, LOG_DOSE_RESPONSE, FIVE_PARAMETER_LOGISTIC, HORMESIS, BOLTZMANN),
)
