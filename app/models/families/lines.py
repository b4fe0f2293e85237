"""Straight lines."""

from ...solvers.exact.models import fit_line, fit_x_on_y
from ...solvers.lines.orthogonal import fit_orthogonal
from ...solvers.lines.robust import fit_robust
from ..declaration import (
    LINEAR,
    ONE_PREDICTOR,
    X_ERRORS,
    Y_ERRORS,
    Family,
    Method,
    Model,
    Parameter,
)

EIGHT_POINTS = {"n": "8", "x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}
INTERCEPT = Parameter("alpha", "α", "intercept")
_LINE = (INTERCEPT, Parameter("beta", "β", "slope"))

LINE = Model(
    name="linear",
    title="Linear regression",
    printed="y = α + βx",
    purpose="The usual straight line, for trends and calibrations.",
    example=EIGHT_POINTS,
    parameters=_LINE,
    takes=LINEAR,
    solver=fit_line,
    methods=(
        Method("least-squares", "Least squares"),
        Method("balanced", "Balanced", refuses=frozenset({"share", "standard_errors"})),
    ),
    hints={"method": "They differ when α is fixed."},
    is_classic=True,
    calibrates=True,
    about_methods="With a fixed intercept, least squares is what spreadsheets, R and NIST "
    "give. The balanced line, which LMMpro uses, makes the residuals sum to zero.",
)
X_ON_Y = Model(
    name="x-on-y",
    title="Regression of x on y",
    printed="x = α + βy",
    purpose="When y is known well and the scatter is in x.",
    example=EIGHT_POINTS,
    parameters=_LINE,
    takes=LINEAR - Y_ERRORS - {"unknowns"} | X_ERRORS,
    solver=fit_x_on_y,
    is_classic=True,
    is_sideways=True,
    about_methods="x on y minimises horizontal distances, and y on x vertical ones. "
    "The lines cross at the means. Weights and fixed values apply to x on y alone.",
)
ORTHOGONAL = Model(
    name="orthogonal",
    title="Orthogonal regression",
    printed="y = α + βx",
    purpose="When x and y both have errors: perpendicular, Deming or York.",
    example=EIGHT_POINTS,
    parameters=_LINE,
    takes=ONE_PREDICTOR | X_ERRORS | Y_ERRORS | {"variance_ratio"},
    solver=fit_orthogonal,
    is_classic=True,
    about_methods="Least squares takes x as exact, so errors in x flatten its slope.",
)
ROBUST = Model(
    name="robust",
    title="Robust regression",
    printed="y = α + βx",
    purpose="When a few wild points should not decide the line.",
    example={
        "x": "1.1, 2, 3.05, 4.2, 5, 6.1, 7.15, 7.9, 9.1",
        "y": "2.23, 3.81, 6.12, 8.37, 9.94, 31, 14.26, 15.72, 18.15",
    },
    parameters=_LINE,
    takes=ONE_PREDICTOR,
    solver=fit_robust,
    methods=(
        Method("absolute", "Least absolute deviations"),
        Method("huber", "Huber"),
        Method("power", "Least powers", adds=frozenset({"exponent"})),
    ),
    leading=("method",),
    is_classic=True,
    about_methods="Least squares always has the higher R², because R² is made of squares. "
    "Judge the lines by the plot.",
)

FAMILY = Family("lines", "Lines", (LINE, X_ON_Y, ORTHOGONAL, ROBUST))
