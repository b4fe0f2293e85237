"""Growth of populations and of bodies. The examples are made up."""

from functools import partial

from ..declaration import Derived, Family, Model, Parameter, positive
from ..domain import Domain
from ..methods.gompertz import fit_from_zero, fit_microbial_growth, has_lag

_AXES = {"x": "Time t", "y": "Size y"}
_HOURS = "2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 24, 28, 32"
_UNTIL_LEVEL = "Measure from before the fastest growth until it levels off, or fix the final size."
_STEEPEST = "the fastest absolute growth, in y for each unit of time"
_ZWIETERING = "Zwietering et al. (1990), Applied and Environmental Microbiology 56"
_FINAL_SIZE = positive("y_max", "K", "the final size, or carrying capacity")
_FASTEST = Parameter("x0", "t₀", "the time of the fastest growth")
_SIGMOID = (_FINAL_SIZE, Parameter("r", "r", "the rate constant, negative for a decline"), _FASTEST)
_to_final_size = partial(Model, advice=_UNTIL_LEVEL, axis_labels=_AXES, asymptote="y_max")

LOGISTIC_GROWTH = _to_final_size(
    name="logistic-growth",
    title="Logistic growth",
    printed="y = K/(1 + e^(−r(t − t₀)))",
    purpose="Growth that is fastest at half its final size.",
    source="Verhulst (1838), Correspondance mathématique et physique 10",
    aliases=("Verhulst", "carrying capacity", "S-curve", "sigmoid"),
    formula="y_max/(1 + exp(-r*(x - x0)))",
    parameters=(
        _FINAL_SIZE,
        Parameter("r", "r", "the specific growth rate at the start (μmax), negative for a decline"),
        _FASTEST,
    ),
    derived=(Derived("max_rate", "y_max*r/4", "max slope", _STEEPEST),),
    typical={"y_max": 1.4, "r": 0.35, "x0": 12},
    example={
        "x": _HOURS,
        "y": "0.05, 0.06, 0.16, 0.30, 0.45, 0.72, 0.95, 1.12, 1.26, 1.33, 1.38, 1.40, 1.41",
    },
)
MICROBIAL_GROWTH = Model(
    name="microbial-growth",
    title="Microbial growth",
    printed="y = y₀ + A·exp(−exp(μmax·e·(λ − t)/A + 1))",
    purpose="Log counts that rise from their starting level after a lag.",
    source=_ZWIETERING,
    aliases=("modified Gompertz", "Zwietering", "lag time", "log CFU", "bacterial growth curve"),
    formula="y0 + a*exp(-exp(mu_max*exp(1)/a*(lag - x) + 1))",
    parameters=(
        Parameter("y0", "y₀", "the log count at the start"),
        positive("a", "A", "the whole rise in log count"),
        positive(
            "mu_max", "μmax", "the steepest slope; with log₁₀ counts, ×2.303 is the specific rate"
        ),
        Parameter("lag", "λ", "the lag time, where that slope’s tangent meets y₀"),
    ),
    derived=(Derived("y_max", "y0 + a", "ymax", "the log count in the end"),),
    fitter=fit_microbial_growth,
    quoted=("mu_max", "lag", "y_max"),
    advice="Count from before the growth starts until it levels off, or fix y₀.",
    hints={"y": "Logarithms of the counts, to any base."},
    axis_labels={"x": "Time t", "y": "Log count y"},
    contains=("gompertz",),
    typical={"y0": 3, "a": 6, "mu_max": 0.5, "lag": 6},
    example={
        "x": "0, 2, 4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32",
        "y": "3.04, 2.95, 3.11, 3.37, 4.12, 4.96, 6.05, 6.80, 7.58, 8.33, 8.79, 8.87, 8.98",
    },
)
GOMPERTZ = _to_final_size(
    name="gompertz",
    title="Gompertz growth",
    printed="y = K·exp(−e^(−r(t − t₀)))",
    purpose="Growth from 0 that is fastest early, at 37% of its final size: tumours, biogas.",
    source=f"Gompertz (1825); {_ZWIETERING}",
    aliases=("tumour growth", "biogas production"),
    formula="y_max*exp(-exp(-r*(x - x0)))",
    parameters=_SIGMOID,
    derived=(
        Derived("max_rate", "y_max*r/exp(1)", "max slope", _STEEPEST),
        Derived(
            "lag", "x0 - 1/r", "λ", "the lag time, where its tangent meets 0", requires=has_lag
        ),
    ),
    procedure=partial(fit_from_zero, MICROBIAL_GROWTH),
    quoted=("y_max", "max_rate", "lag"),
    typical={"y_max": 6.5, "r": 0.22, "x0": 8},
    example={
        "x": _HOURS,
        "y": "0.20, 0.51, 1.41, 2.49, 3.36, 4.38, 5.04, 5.46, 5.88, 6.08, 6.30, 6.45, 6.53",
    },
)
RICHARDS = _to_final_size(
    name="richards",
    title="Richards growth",
    printed="y = K/(1 + ν·e^(−r(t − t₀)))^(1/ν)",
    purpose="Growth whose fastest point may come anywhere above 37% of its final size.",
    source="Richards (1959), Journal of Experimental Botany 10",
    aliases=("generalized logistic",),
    formula="y_max/(1 + v*exp(-r*(x - x0)))^(1/v)",
    parameters=(*_SIGMOID, positive("v", "ν", "the shape: 1 for logistic, near 0 for Gompertz")),
    advice="Measure from before the fastest growth until it levels off, or use the logistic or "
    "the Gompertz curve.",
    contains=("logistic-growth",),
    typical={"y_max": 210, "r": 0.45, "x0": 14, "v": 2.2},
    example={"x": _HOURS, "y": "12, 18, 24, 44, 62, 95, 124, 156, 183, 196, 208, 210, 210"},
)
VON_BERTALANFFY = _to_final_size(
    name="von-bertalanffy",
    title="Von Bertalanffy growth",
    printed="L = L∞·(1 − e^(−K(t − t₀)))",
    purpose="The length of fish and other animals at each age.",
    source="von Bertalanffy (1938), Human Biology 10",
    aliases=("VBGF", "length at age", "monomolecular", "Brody"),
    formula="y_max*(1 - exp(-k*(x - x0)))",
    parameters=(
        positive("y_max", "L∞", "the length that growth tends to"),
        positive("k", "K", "how fast it is approached"),
        Parameter("x0", "t₀", "the age at which the curve gives a length of 0"),
    ),
    advice="Add older individuals, whose growth has slowed, and very young ones.",
    axis_labels={"x": "Age t", "y": "Length L"},
    contains=("pseudo-first-order",),
    typical={"y_max": 72, "k": 0.24, "x0": -0.5},
    example={
        "x": "1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14",
        "y": "22.1, 31.9, 41.2, 48.3, 52.3, 57.5, 60.6, 62.6, 66.7, 68.6, 69.7",
    },
)
RICKER = Model(
    name="ricker",
    title="Ricker curve",
    printed="R = α·S·e^(−βS)",
    purpose="Recruitment that peaks, and falls as the stock gets crowded.",
    source="Ricker (1954), Journal of the Fisheries Research Board of Canada 11",
    aliases=("stock-recruitment", "spawner-recruit", "Steele"),
    formula="a*x*exp(-b*x)",
    parameters=(
        Parameter("a", "α", "the recruits for each spawner, when there are few", is_scale=True),
        positive("b", "β", "the strength of crowding"),
    ),
    derived=(Derived("x_peak", "1/b", "Smax", "the stock with most recruits", is_positive=True),),
    domain=Domain("A stock must be 0 or more"),
    advice="Add larger stocks, beyond the peak.",
    axis_labels={"x": "Stock S", "y": "Recruits R"},
    typical={"a": 4.2, "b": 0.008},
    example={
        "x": "15, 30, 50, 75, 100, 130, 170, 220, 280, 350, 430",
        "y": "61, 104, 139, 172, 192, 192, 188, 160, 117, 82, 54",
    },
)

FAMILY = Family(
    "growth",
    "Growth",
    (LOGISTIC_GROWTH, GOMPERTZ, MICROBIAL_GROWTH, RICHARDS, VON_BERTALANFFY, RICKER),
)
