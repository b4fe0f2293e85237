"""Adsorption isotherms."""

from ..declaration import CURVE, Family, Model, Parameter
from ..methods.saturation import fit_langmuir
from .enzymes import ABOUT_SATURATION, SATURATION_METHODS

LANGMUIR = Model(
    name="langmuir",
    title="Langmuir isotherm",
    printed="Γ = Γmax·Kc/(1 + Kc)",
    purpose="Adsorption that levels off, by six methods side by side.",
    example={"x": "20, 50, 100, 200, 400, 800", "y": "410, 820, 1290, 1730, 2110, 2340"},
    parameters=(
        Parameter("gamma_max", "Γmax", "the amount in a full layer"),
        Parameter("k", "K", "the affinity"),
    ),
    formula="gamma_max*k*x/(1 + k*x)",
    takes=CURVE | {"acf"},
    solver=fit_langmuir,
    methods=SATURATION_METHODS,
    hints={
        "x": "Equilibrium concentrations or pressures c, separated by commas.",
        "y": "Amounts adsorbed Γ.",
    },
    axis_labels={"x": "Concentration c", "y": "Amount adsorbed Γ"},
    asymptote="gamma_max",
    about_methods=ABOUT_SATURATION,
)

FAMILY = Family("adsorption", "Adsorption", (LANGMUIR,))
