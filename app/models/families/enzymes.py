"""Enzyme kinetics and binding. The examples are made up, unless credited."""

from functools import partial

from ..declaration import (
    CURVE,
    OTHER_ERRORS,
    WEIGHTS,
    Derived,
    Family,
    Method,
    Model,
    Parameter,
    positive,
)
from ..domain import CONCENTRATIONS
from ..methods.saturation import Parameterization, saturation_methods

_AXES = {"x": "Substrate S", "y": "Rate v"}
_V_MAX = Parameter("v_max", "Vmax", "the rate at saturation", is_scale=True)
SATURATION_ADVICE = (
    "Measure at higher concentrations, until the curve clearly levels off, and at some where it "
    "is still rising."
)
_VERTICAL_ONLY = WEIGHTS | {"bounds", "share"}
saturation_model = partial(
    Model,
    advice=SATURATION_ADVICE,
    takes=CURVE | {"acf"},
    methods=(
        Method("v-nlls", "v-NLLS"),
        Method("n-nlls", "n-NLLS", refuses=_VERTICAL_ONLY | OTHER_ERRORS),
        Method("lineweaver-burk", "Lineweaver-Burk", refuses=_VERTICAL_ONLY),
        Method("eadie-hofstee", "Eadie-Hofstee", refuses=_VERTICAL_ONLY),
        Method("scatchard", "Scatchard", refuses=_VERTICAL_ONLY),
        Method("hanes-woolf", "Hanes-Woolf", refuses=_VERTICAL_ONLY),
    ),
    about_methods="Judge the methods by η² and η*², which are on the original axes. A "
    "linearization’s own r² describes only its transformed plot. v-NLLS minimises vertical "
    "distances, and n-NLLS distances normal to the curve.",
)

MICHAELIS_MENTEN = saturation_model(
    name="michaelis-menten",
    title="Michaelis-Menten",
    printed="v = Vmax·S/(Km + S)",
    purpose="Enzyme kinetics, by six methods side by side.",
    source="Michaelis and Menten (1913), Biochemische Zeitschrift 49",
    aliases=("Monod", "one-site binding", "rectangular hyperbola", "Lineweaver-Burk", "Emax"),
    formula="v_max*x/(k_m + x)",
    parameters=(
        _V_MAX,
        Parameter("k_m", "Km", "the concentration at half that rate", is_scale=True),
    ),
    procedure=partial(saturation_methods, Parameterization("S", "v", power=1)),
    hints={"x": "Substrate concentrations S, separated by commas.", "y": "Rates v."},
    axis_labels=_AXES,
    asymptote="v_max",
    typical={"v_max": 213, "k_m": 0.064},
    # Treloar's puromycin data (1974).
    example={
        "x": "0.02, 0.02, 0.06, 0.06, 0.11, 0.11, 0.22, 0.22, 0.56, 0.56, 1.1, 1.1",
        "y": "76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200",
    },
)
HILL = Model(
    name="hill",
    title="Hill equation",
    printed="v = Vmax·S^h/(K½^h + S^h)",
    purpose="Cooperative binding or kinetics: an S-shaped rise from 0.",
    source="Hill (1910), Journal of Physiology 40",
    potency="k_half",
    aliases=("allosteric sigmoidal", "cooperativity", "sigmoid Emax", "Moser"),
    formula="v_max*x^h/(k_half^h + x^h)",
    parameters=(
        _V_MAX,
        positive("k_half", "K½", "the concentration at half that rate"),
        positive("h", "h", "the Hill coefficient, above 1 for positive cooperativity"),
    ),
    domain=CONCENTRATIONS,
    advice=SATURATION_ADVICE,
    axis_labels=_AXES,
    asymptote="v_max",
    contains=("michaelis-menten",),
    typical={"v_max": 95, "k_half": 4, "h": 2.4},
    example={
        "x": "1, 1.5, 2, 3, 4, 5, 6, 8, 11, 15, 20",
        "y": "4.6, 8.9, 15.2, 31.0, 47.2, 60.2, 70.0, 80.3, 87.6, 91.1, 91.8",
    },
)
SUBSTRATE_INHIBITION = Model(
    name="substrate-inhibition",
    title="Substrate inhibition",
    printed="v = Vmax·S/(Km + S + S²/Ki)",
    purpose="A rate that peaks, and falls again with more substrate.",
    source="Haldane (1930), Enzymes",
    aliases=("Haldane", "Andrews"),
    formula="v_max*x/(k_m + x + x^2/k_i)",
    parameters=(
        positive("v_max", "Vmax", "the rate that saturation would give with no inhibition"),
        positive("k_m", "Km", "the Michaelis constant"),
        positive("k_i", "Ki", "the dissociation constant of the second, inhibiting molecule"),
    ),
    derived=(Derived("x_peak", "sqrt(k_m*k_i)", "Sopt", "where the rate peaks", is_positive=True),),
    domain=CONCENTRATIONS,
    advice="Measure well below the peak, and well above it.",
    axis_labels=_AXES,
    contains=("michaelis-menten",),
    typical={"v_max": 120, "k_m": 3, "k_i": 40},
    example={
        "x": "0.5, 1, 2, 4, 7, 12, 20, 35, 55, 80, 120",
        "y": "16.9, 29.9, 47.5, 64.7, 74.6, 78.2, 71.8, 60.8, 50.3, 41.6, 30.5",
    },
)
TOTAL_BINDING = Model(
    name="total-binding",
    title="Total binding, one site",
    printed="B = Bmax·L/(Kd + L) + NS·L + background",
    purpose="Saturation binding from which the nonspecific part has not been subtracted.",
    source="Motulsky and Christopoulos (2004), Fitting Models to Biological Data",
    aliases=("radioligand", "saturation binding", "Kd", "nonspecific binding"),
    formula="b_max*x/(k_d + x) + ns*x + background",
    parameters=(
        Parameter("b_max", "Bmax", "the specific binding at saturation", is_scale=True),
        positive("k_d", "Kd", "the dissociation constant"),
        Parameter("ns", "NS", "the slope of the nonspecific binding"),
        Parameter("background", "background", "the signal with no ligand"),
    ),
    quoted=("b_max", "k_d"),
    domain=CONCENTRATIONS,
    advice="Measure from well below Kd to far above it, or fix NS or the background.",
    axis_labels={"x": "Ligand L", "y": "Total binding B"},
    contains=("michaelis-menten", "linear"),
    typical={"b_max": 1200, "k_d": 2.5, "ns": 14, "background": 60},
    example={
        "x": "0, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, 45, 60",
        "y": "51, 280, 399, 601, 707, 946, 1082, 1211, 1417, 1605, 1843, 2021",
    },
)

FAMILY = Family(
    "enzymes",
    "Enzymes and binding",
    (MICHAELIS_MENTEN, HILL, SUBSTRATE_INHIBITION, TOTAL_BINDING),
)
