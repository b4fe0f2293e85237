"""Straight lines."""

from functools import partial

from ...solvers.exact.models import fit_line, fit_x_on_y
from ...solvers.lines.comparison import compare_methods
from ...solvers.lines.orthogonal import fit_orthogonal
from ...solvers.lines.robust import fit_robust
from ..declaration import (
    LINEAR,
    ONE_PREDICTOR,
    OTHER_ERRORS,
    TRANSFORMS,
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
_line = partial(
    Model, printed="y = α + βx", parameters=_LINE, example=EIGHT_POINTS, is_classic=True
)

LINE = _line(
    name="linear",
    title="Linear regression",
    purpose="The usual straight line, for trends and calibrations.",
    takes=LINEAR,
    solver=fit_line,
    aliases=("calibration", "Beer-Lambert", "trend", "ANCOVA"),
    methods=(
        Method("least-squares", "Least squares"),
        Method("balanced", "Balanced", refuses=OTHER_ERRORS | {"share"}),
    ),
    hints={"method": "They differ when α is fixed."},
    calibrates=True,
    about_methods="With a fixed intercept, least squares is what spreadsheets, R and NIST "
    "give. The balanced line, which LMMpro uses, makes the residuals sum to zero.",
)
X_ON_Y = _line(
    name="x-on-y",
    title="Regression of x on y",
    printed="x = α + βy",
    purpose="When y is known well and the scatter is in x.",
    takes=LINEAR - Y_ERRORS - {"unknowns"} | X_ERRORS,
    solver=fit_x_on_y,
    x_is_response=True,
    about_methods="x on y minimises horizontal distances, and y on x vertical ones. "
    "The lines cross at the means. Weights and fixed values apply to x on y alone.",
)
ORTHOGONAL = _line(
    name="orthogonal",
    title="Orthogonal regression",
    purpose="When x and y both have errors: perpendicular, Deming or York.",
    takes=ONE_PREDICTOR | X_ERRORS | Y_ERRORS | {"variance_ratio"},
    solver=fit_orthogonal,
    about_methods="Least squares takes x as exact, so errors in x flatten its slope.",
)
ROBUST = _line(
    name="robust",
    title="Robust regression",
    purpose="When a few wild points should not decide the line.",
    example={
        "x": "1.1, 2, 3.05, 4.2, 5, 6.1, 7.15, 7.9, 9.1",
        "y": "2.23, 3.81, 6.12, 8.37, 9.94, 31, 14.26, 15.72, 18.15",
    },
    takes=ONE_PREDICTOR,
    solver=fit_robust,
    methods=(
        Method("absolute", "Least absolute deviations"),
        Method("huber", "Huber"),
        Method("power", "Least powers", adds=frozenset({"exponent"})),
        Method("theil-sen", "Theil-Sen, with the Mann-Kendall test"),
    ),
    aliases=("Theil-Sen", "Sen's slope", "Mann-Kendall", "trend test", "Huber", "L1"),
    leading=("method",),
    about_methods="Least squares always has the higher R², because R² is made of squares. "
    "Judge the lines by the plot.",
)
METHOD_COMPARISON = _line(
    name="method-comparison",
    title="Method comparison",
    purpose="Whether a new method of measurement (y) agrees with an established one (x).",
    example={
        "x": "2.8, 3.6, 4.1, 4.7, 5.2, 5.9, 6.4, 7.3, 8.5, 9.8, 11.2, 12.9, 14.6, 17.1, 19.4",
        "y": "3.0, 3.7, 4.5, 4.9, 5.6, 6.1, 6.9, 7.6, 9.2, 10.3, 12.1, 13.4, 15.7, 18.0, 20.9",
    },
    # A bias is a difference of y from x as they were measured.
    takes=ONE_PREDICTOR - TRANSFORMS,
    solver=compare_methods,
    is_classic=False,
    averages_replicates=True,
    methods=(
        Method("passing-bablok", "Passing-Bablok"),
        Method("deming", "Deming", adds=frozenset({"variance_ratio"})),
        Method("weighted-deming", "Weighted Deming", adds=frozenset({"variance_ratio"})),
    ),
    leading=("method",),
    hints={
        "method": "Passing-Bablok withstands wild points. Deming suits constant errors, and "
        "weighted Deming a constant CV.",
        "predict_x": "Decision levels, at which to give the bias.",
        "variance_ratio": "Of y’s errors over x’s. Default: 1.",
    },
    axis_labels={"x": "Established method", "y": "New method"},
    aliases=("Passing-Bablok", "Bland-Altman", "Deming", "limits of agreement", "bias"),
    source="Passing and Bablok (1983); Linnet (1990); Bland and Altman (1986)",
)

FAMILY = Family("lines", "Lines", (LINE, X_ON_Y, ORTHOGONAL, ROBUST, METHOD_COMPARISON))
