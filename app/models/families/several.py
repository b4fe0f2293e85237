"""Models of several predictors."""

from functools import partial

from ...solvers.exact.models import fit_multiple
from ..declaration import SURFACE, TRANSFORMS, Family, Model, Parameter, Predictors
from ..methods.classic import power_methods
from .curves import through_logs
from .lines import INTERCEPT

_TWELVE_POINTS = {
    "n": "12",
    "x1": "3245, 2567, 2783, 1234, 5345, 5329, 3002, 2976, 1034, 2984, 3892, 534",
    "x2": ".008, .011, .009, .015, .006, .007, .008, .010, .018, .010, .007, .020",
    "y": "89, 75, 57, 34, 101, 121, 68, 79, 25, 59, 96, 12",
}
_SEVERAL = SURFACE | TRANSFORMS
_PRODUCTS = frozenset({"interactions", "squares"})
_linear = partial(Model, solver=fit_multiple, has_open_terms=True, is_classic=True)

PLANE = _linear(
    name="plane",
    title="Regression plane",
    printed="y = α + β₁x₁ + β₂x₂",
    purpose="Two predictors, drawn in three dimensions.",
    example=_TWELVE_POINTS,
    parameters=(INTERCEPT, Parameter("beta1", "β₁"), Parameter("beta2", "β₂")),
    predictors=Predictors.TWO,
    takes=_SEVERAL | _PRODUCTS,
)
MULTIPLE = _linear(
    name="multiple",
    title="Multiple regression",
    printed="y = α + β₁x₁ + … + βₖxₖ",
    purpose="Up to 100 predictors, with categories and interactions if you want them.",
    # Brownlee's stack loss data (1960).
    example={
        "x1": "80,80,75,62,62,62,62,62,58,58,58,58,58,58,50,50,50,50,50,56,70",
        "x2": "27,27,25,24,22,23,24,24,23,18,18,17,18,19,18,18,19,19,20,20,20",
        "x3": "89,88,90,87,87,87,93,93,87,80,89,88,82,93,89,86,72,79,80,82,91",
        "y": "42,37,37,28,18,18,19,20,15,14,14,13,11,12,8,7,8,8,9,15,15",
    },
    parameters=(INTERCEPT,),
    predictors=Predictors.ANY,
    aliases=("ANOVA", "ANCOVA"),
    takes=_SEVERAL - {"azimuth"} | _PRODUCTS | {"categorical", "reference", "terms"},
)
POWER_PLANE = through_logs(
    name="power-plane",
    title="Power law in two predictors",
    printed="y = a·x₁^b₁·x₂^b₂",
    purpose="When two quantities multiply, as in engineering correlations.",
    example=_TWELVE_POINTS,
    parameters=(Parameter("a", "a"), Parameter("b1", "b₁"), Parameter("b2", "b₂")),
    formula="a*x1^b1*x2^b2",
    predictors=Predictors.TWO,
    takes=_SEVERAL | {"bounds"},
    procedure=power_methods,
    advice="Vary x1 and x2 separately, and over wider ranges.",
    typical={"a": 0.039, "b1": 1.18, "b2": 0.41},
)

FAMILY = Family("several", "Several predictors", (PLANE, MULTIPLE, POWER_PLANE))
