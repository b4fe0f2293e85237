"""Adsorption isotherms. The examples are made up."""

from functools import partial

from ...solvers.nonlinear.curve import Order
from ..declaration import Derived, Family, Model, Parameter, positive
from ..domain import ABOVE_ZERO, BELOW_ONE, CONCENTRATIONS, Domain
from ..methods.saturation import Parameterization, saturation_methods
from .enzymes import SATURATION_ADVICE, saturation_model

_AXES = {"x": "Equilibrium concentration c", "y": "Amount adsorbed q"}
_isotherm = partial(Model, domain=CONCENTRATIONS, axis_labels=_AXES)
_with_plateau = partial(_isotherm, advice=SATURATION_ADVICE, asymptote="q_max")
_CAPACITY = positive("q_max", "qmax", "the amount adsorbed at saturation")
_AFFINITY = positive("k", "K", "the affinity")
_MONOLAYER = positive("q_m", "qm", "the amount in one full layer")

LANGMUIR = saturation_model(
    name="langmuir",
    title="Langmuir isotherm",
    printed="Γ = Γmax·Kc/(1 + Kc)",
    purpose="Adsorption that levels off, by six methods side by side.",
    source="Langmuir (1918), Journal of the American Chemical Society 40",
    aliases=("monolayer adsorption", "LMMpro"),
    formula="gamma_max*k*x/(1 + k*x)",
    parameters=(
        Parameter("gamma_max", "Γmax", "the amount in a full layer", is_scale=True),
        Parameter("k", "K", "the affinity", is_scale=True),
    ),
    procedure=partial(saturation_methods, Parameterization("c", "Γ", power=-1)),
    hints={
        "x": "Equilibrium concentrations or pressures c, separated by commas.",
        "y": "Amounts adsorbed Γ.",
    },
    axis_labels={"x": "Concentration c", "y": "Amount adsorbed Γ"},
    asymptote="gamma_max",
    typical={"gamma_max": 2650, "k": 0.0094},
    example={"x": "20, 50, 100, 200, 400, 800", "y": "410, 820, 1290, 1730, 2110, 2340"},
)
FREUNDLICH = _isotherm(
    name="freundlich",
    title="Freundlich isotherm",
    printed="q = KF·c^(1/n)",
    purpose="Adsorption on a mixed surface, with no sign of a plateau.",
    source="Freundlich (1906), Zeitschrift für physikalische Chemie 57",
    formula="k*x^(1/n)",
    parameters=(
        positive("k", "KF", "the amount adsorbed at a concentration of 1"),
        positive("n", "n", "the curvature, above 1 for favourable adsorption"),
    ),
    typical={"k": 12, "n": 2.4},
    example={
        "x": "1, 2.5, 5, 10, 20, 40, 70, 110, 160",
        "y": "11.3, 18.9, 25.0, 31.9, 42.2, 56.3, 70.8, 85.1, 98.7",
    },
)
TEMKIN = _isotherm(
    name="temkin",
    title="Temkin isotherm",
    printed="q = B·ln(AT·c)",
    purpose="Middling coverage, where the heat of adsorption falls steadily as the surface fills.",
    source="Temkin and Pyzhev (1940), Acta Physicochimica URSS 12",
    aliases=("Tempkin",),
    formula="b*ln(a*x)",
    parameters=(
        Parameter("b", "B", "the gain in q for each factor of e in c", is_scale=True),
        positive("a", "AT", "the binding constant"),
    ),
    domain=Domain("The Temkin isotherm needs concentrations above 0", ABOVE_ZERO),
    typical={"b": 18, "a": 0.9},
    example={
        "x": "2, 4, 8, 15, 30, 55, 90, 140, 200",
        "y": "10.0, 23.1, 36.2, 47.4, 59.4, 70.8, 79.0, 86.4, 92.6",
    },
)
SIPS = _with_plateau(
    name="sips",
    title="Sips isotherm",
    printed="q = qmax·(Kc)^m/(1 + (Kc)^m)",
    purpose="Like Freundlich at low concentrations, but with a plateau.",
    source="Sips (1948), Journal of Chemical Physics 16",
    aliases=("Langmuir-Freundlich", "Liu", "Koble-Corrigan"),
    formula="q_max*(k*x)^m/(1 + (k*x)^m)",
    parameters=(_CAPACITY, _AFFINITY, positive("m", "m", "the heterogeneity, 1 for Langmuir")),
    contains=("langmuir",),
    typical={"q_max": 140, "k": 0.08, "m": 0.75},
    example={
        "x": "0.5, 1.5, 3, 6, 12, 25, 50, 100, 180, 300",
        "y": "11.1, 23.9, 36.7, 50.9, 68.4, 89.3, 101.7, 115.0, 125.2, 132.1",
    },
)
REDLICH_PETERSON = _isotherm(
    name="redlich-peterson",
    title="Redlich-Peterson isotherm",
    printed="q = KR·c/(1 + aR·c^g)",
    purpose="Linear at low concentrations, and like Freundlich at high ones.",
    source="Redlich and Peterson (1959), Journal of Physical Chemistry 63",
    formula="k*x/(1 + a*x^g)",
    parameters=(
        positive("k", "KR", "the slope at low concentrations"),
        positive("a", "aR", "how soon the curve bends"),
        positive("g", "g", "the exponent, 1 for Langmuir"),
    ),
    advice="Measure at lower concentrations, where q is still in proportion to c.",
    contains=("langmuir",),
    typical={"k": 15, "a": 0.25, "g": 0.85},
    example={
        "x": "0.5, 1.5, 3, 6, 12, 25, 50, 100, 180, 300",
        "y": "6.3, 16.4, 27.1, 42.3, 59.6, 76.2, 94.8, 110.1, 124.3, 137.6",
    },
)
TOTH = _with_plateau(
    name="toth",
    title="Tóth isotherm",
    printed="q = qmax·Kc/(1 + (Kc)^t)^(1/t)",
    purpose="A mixed surface that is linear at low pressures and saturates at high ones.",
    source="Tóth (1971), Acta Chimica Academiae Scientiarum Hungaricae 69",
    aliases=("Toth",),
    formula="q_max*k*x/(1 + (k*x)^m)^(1/m)",
    parameters=(_CAPACITY, _AFFINITY, positive("m", "t", "the heterogeneity, 1 for Langmuir")),
    contains=("langmuir",),
    typical={"q_max": 6.2, "k": 0.15, "m": 0.7},
    example={
        "x": "0.5, 1.5, 3, 6, 12, 25, 50, 100, 180, 300",
        "y": "0.37, 0.87, 1.45, 2.16, 3.00, 3.90, 4.53, 5.06, 5.39, 5.57",
    },
)
TWO_SITE_LANGMUIR = _isotherm(
    name="two-site-langmuir",
    title="Two-site Langmuir isotherm",
    printed="q = q₁K₁c/(1 + K₁c) + q₂K₂c/(1 + K₂c)",
    purpose="Strong and weak sites, seen over a wide range of concentrations.",
    source="Langmuir (1918), Journal of the American Chemical Society 40",
    aliases=("dual-site Langmuir", "bi-Langmuir", "two-site binding", "double Langmuir"),
    formula="q1*k1*x/(1 + k1*x) + q2*k2*x/(1 + k2*x)",
    parameters=(
        positive("q1", "q₁", "the capacity of the strong sites"),
        positive("k1", "K₁", "their affinity"),
        positive("q2", "q₂", "the capacity of the weak sites"),
        positive("k2", "K₂", "their affinity"),
    ),
    order=Order("k1", "k2", swap=(("q1", "q2"),)),
    derived=(Derived("q_max", "q1 + q2", "qmax", "the capacity of all sites", is_positive=True),),
    quoted=("q_max", "k1", "k2"),
    advice="Measure at both lower and higher concentrations, or use one Langmuir site.",
    defaults={"x_scale": "log"},
    contains=("langmuir",),
    typical={"q1": 40, "k1": 2, "q2": 90, "k2": 0.02},
    example={
        "x": "0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500",
        "y": "3.9, 5.7, 12.9, 21.2, 28.4, 35.7, 44.4, 54.8, 68.9, 85.8, 99.0, 114.5, 120.2",
    },
)
BET = Model(
    name="bet",
    title="BET isotherm",
    printed="q = qm·Cx/((1 − x)(1 − x + Cx))",
    purpose="A gas that adsorbs in many layers, usually at p/p₀ from 0.05 to 0.35.",
    source="Brunauer, Emmett and Teller (1938), Journal of the American Chemical Society 60",
    aliases=("Brunauer-Emmett-Teller", "surface area", "multilayer"),
    formula="q_m*c*x/((1 - x)*(1 - x + c*x))",
    parameters=(_MONOLAYER, positive("c", "C", "how much more strongly the first layer binds")),
    domain=Domain(
        "A relative pressure p/p₀ must be from 0 to below 1",
        high=BELOW_ONE,
        remedy="Divide pressures by the saturation pressure, and percentages by 100.",
    ),
    advice="Measure at lower relative pressures, around the knee of the isotherm.",
    axis_labels={"x": "Relative pressure p/p₀", "y": "Amount adsorbed q"},
    typical={"q_m": 46, "c": 90},
    example={
        "x": "0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.35",
        "y": "30.4, 40.4, 44.7, 48.7, 51.5, 55.5, 59.6, 64.6, 68.4",
    },
)
GAB = Model(
    name="gab",
    title="GAB isotherm",
    printed="q = qm·CKa/((1 − Ka)(1 − Ka + CKa))",
    purpose="Moisture in foods and other solids, up to a water activity of about 0.9.",
    source="Anderson (1946), Journal of the American Chemical Society 68",
    aliases=("Guggenheim-Anderson-de Boer", "moisture sorption", "water activity"),
    formula="q_m*c*k*x/((1 - k*x)*(1 - k*x + c*k*x))",
    parameters=(
        _MONOLAYER,
        positive("c", "C", "how much more strongly the first layer binds"),
        positive("k", "K", "the factor for the further layers, 1 for BET"),
    ),
    domain=Domain(
        "A water activity must be from 0 to 1",
        high=1,
        remedy="Divide a relative humidity in percent by 100.",
    ),
    advice="Measure at both low and high water activities.",
    axis_labels={"x": "Water activity a", "y": "Moisture content q"},
    contains=("bet",),
    typical={"q_m": 7.5, "c": 14, "k": 0.82},
    example={
        "x": "0.06, 0.11, 0.23, 0.33, 0.43, 0.53, 0.69, 0.75, 0.84, 0.9",
        "y": "3.3, 4.6, 6.9, 8.7, 10.2, 11.7, 16.4, 19.0, 23.3, 28.2",
    },
)

FAMILY = Family(
    "adsorption",
    "Adsorption",
    (LANGMUIR, FREUNDLICH, TEMKIN, SIPS, REDLICH_PETERSON, TOTH, TWO_SITE_LANGMUIR, BET, GAB),
)
