"""The classic curves in one predictor."""

from functools import partial

from ...solvers.exact.models import fit_polynomial
from ..declaration import LINEAR, WEIGHTS, Family, Method, Model, Parameter
from ..domain import ABOVE_ZERO, Domain
from ..methods.classic import (
    exponential_methods,
    hyperbola_methods,
    logarithmic_line,
    power_methods,
)
from .lines import EIGHT_POINTS, INTERCEPT

_LINEARIZED = Method("linearized", "Linearized", refuses=WEIGHTS | {"bounds"})
_DIRECT = Method("direct", "Direct")
_FACTOR = Parameter("a", "a", "factor", is_factor=True)
through_logs = partial(
    Model,
    methods=(Method("auto", "Automatic"), _LINEARIZED, _DIRECT),
    is_classic=True,
    about_methods="Spreadsheet trendlines give the linearized fit: a straight line through the "
    "logarithms, which treats percent errors as equal. The direct fit minimises the errors in y "
    "itself, so the largest values count for more.",
)

POLYNOMIAL = Model(
    name="polynomial",
    title="Polynomial",
    printed="y = α + β₁x + … + βₖxᵏ",
    purpose="A smooth bend with no theory behind it, up to degree 20.",
    example={"x": "2000, 2005, 2010, 2015, 2020, 2025", "y": "10.2, 12.9, 17.1, 22.4, 29.3, 37.0"},
    parameters=(INTERCEPT,),
    takes=LINEAR | {"degree"},
    solver=fit_polynomial,
    aliases=("quadratic", "parabola", "cubic"),
    defaults={"degree": 2},
    leading=("degree",),
    has_open_terms=True,
    is_classic=True,
)
POWER = through_logs(
    name="power",
    title="Power law",
    printed="y = a·x^b",
    purpose="Scaling laws, in which doubling x multiplies y by a steady factor.",
    example={
        "x": "25, 46, 78, 22, 99, 89, 83, 52, 73",
        "y": "124, 254, 378, 101, 678, 540, 490, 267, 350",
    },
    parameters=(_FACTOR, Parameter("b", "b", "exponent")),
    formula="a*x^b",
    procedure=power_methods,
    aliases=("allometry", "log-log", "Ostwald-de Waele"),
    typical={"a": 2.9, "b": 1.15},
)
EXPONENTIAL = through_logs(
    name="exponential",
    title="Exponential",
    printed="y = a·e^(bx)",
    purpose="Growth or decay at a steady percent rate.",
    example={"x": "0, 1, 2, 3, 4, 5", "y": "1.2, 2.1, 5.5, 9, 26, 48"},
    parameters=(_FACTOR, Parameter("b", "b", "rate")),
    formula="a*exp(b*x)",
    procedure=exponential_methods,
    aliases=("first-order decay", "Malthus", "semi-log"),
    typical={"a": 1.1, "b": 0.76},
)
HYPERBOLIC = Model(
    name="hyperbolic",
    title="Hyperbola",
    printed="y = a/(x + b)",
    purpose="A value that falls in inverse proportion, as rain intensity does with duration.",
    example={"x": "5, 10, 15, 30, 60, 120, 180", "y": "8, 5, 4, 2.5, 1.5, 1, 0.8"},
    parameters=(_FACTOR, Parameter("b", "b", "shift of x")),
    formula="a/(x + b)",
    procedure=hyperbola_methods,
    aliases=("inverse proportion", "reciprocal"),
    typical={"a": 85, "b": 5.9},
    methods=(_DIRECT, _LINEARIZED),
    is_classic=True,
    about_methods="A spreadsheet’s line through 1/y gives the linearized fit, in which the "
    "smallest values of y count the most. The direct fit minimises the errors in y itself.",
)
LOGARITHMIC = Model(
    name="logarithmic",
    title="Logarithmic",
    printed="y = a + b·ln x",
    purpose="Equal steps in y for each doubling of x.",
    example=EIGHT_POINTS,
    parameters=(Parameter("a", "a", "y at x = 1"), Parameter("b", "b", "slope against ln x")),
    formula="a + b*ln(x)",
    domain=Domain("A logarithm needs x above 0", ABOVE_ZERO),
    procedure=logarithmic_line,
    typical={"a": -0.2, "b": 3.1},
    is_classic=True,
)

FAMILY = Family("curves", "Curves", (POLYNOMIAL, POWER, EXPONENTIAL, HYPERBOLIC, LOGARITHMIC))
