"""Enzyme kinetics and binding."""

from ..declaration import CURVE, WEIGHTS, Family, Method, Model, Parameter
from ..methods.saturation import fit_michaelis_menten

ABOUT_SATURATION = (
    "Judge the methods by η² and η*², which are on the original axes. A linearization’s own r² "
    "describes only its transformed plot. v-NLLS minimises vertical distances, and n-NLLS "
    "distances normal to the curve."
)
_VERTICAL_ONLY = WEIGHTS | {"bounds", "share", "standard_errors"}
SATURATION_METHODS = (
    Method("v-nlls", "v-NLLS"),
    Method("n-nlls", "n-NLLS", refuses=_VERTICAL_ONLY),
    Method("lineweaver-burk", "Lineweaver-Burk", refuses=_VERTICAL_ONLY),
    Method("eadie-hofstee", "Eadie-Hofstee", refuses=_VERTICAL_ONLY),
    Method("scatchard", "Scatchard", refuses=_VERTICAL_ONLY),
    Method("hanes-woolf", "Hanes-Woolf", refuses=_VERTICAL_ONLY),
)

MICHAELIS_MENTEN = Model(
    name="michaelis-menten",
    title="Michaelis-Menten",
    printed="v = Vmax·S/(Km + S)",
    purpose="Enzyme kinetics, by six methods side by side.",
    # Treloar's puromycin data (1974).
    example={
        "x": "0.02, 0.02, 0.06, 0.06, 0.11, 0.11, 0.22, 0.22, 0.56, 0.56, 1.1, 1.1",
        "y": "76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200",
    },
    parameters=(
        Parameter("v_max", "Vmax", "the rate at saturation"),
        Parameter("k_m", "Km", "the concentration at half that rate"),
    ),
    formula="v_max*x/(k_m + x)",
    takes=CURVE | {"acf"},
    solver=fit_michaelis_menten,
    methods=SATURATION_METHODS,
    hints={"x": "Substrate concentrations S, separated by commas.", "y": "Rates v."},
    axis_labels={"x": "Substrate S", "y": "Rate v"},
    asymptote="v_max",
    about_methods=ABOUT_SATURATION,
)

FAMILY = Family("enzymes", "Enzymes and binding", (MICHAELIS_MENTEN,))
