import pickle
import random

import numpy as np
import pytest

from leastwise.design.angles import in_radians
from leastwise.formula.evaluation import evaluate
from leastwise.formula.expression import Equation
from leastwise.formula.parser import parse
from leastwise.formula.pasted import formula_shape, read_formula
from leastwise.messages import InputError
from leastwise.reading import Column

DECAY = "a*exp(-b*x) + c"
PASTED = [
    ("y = a*np.exp(-b*x) + c", DECAY),
    ("y ~ a*math.exp(-b*x) + c", DECAY),
    ("y(t) = a*exp(-b*t) + c", DECAY),
    ("N(t) = ae^(-bt) + c", DECAY),
    ("f(t, a, b, c) = a*np.e**(-b*t) + c", DECAY),
    ("a*exp(-b*x)\n  + c", DECAY),
    ("y = a.*exp(-b.*x) + c", DECAY),
    ("lambda t, a, b, c: a*np.exp(-b*t) + c", DECAY),
    ("popt, _ = curve_fit(lambda t, a, b, c: a*np.exp(-b*t) + c, t, y)", DECAY),
    (
        'import numpy as np\n\ndef model(t: float, a, b=1, c=0) -> float:\n    """A decay."""\n'
        "    fall = np.exp(-b * t)  # per second\n    return (a * fall\n      + c)\n\n"
        "popt, pcov = curve_fit(model, xs, ys, p0=[1, 2, 3])",
        DECAY,
    ),
    ("fit <- nls(y ~ a*exp(-b*x) + c, data = d, start = list(a = 1, b = 2, c = 0))", DECAY),
    ("nlsLM(data = d,\n formula = d$y ~ a*exp(-b*d$x) + c)\nsummary(fit)", DECAY),
    ("f <- function(a, b, c, x) {\n  u <- exp(-b*x)\n  return(a*u + c)\n}", DECAY),
    ("f <- function(t, a, b, c) a*exp(-b*t) + c", DECAY),
    (r"y_{1}\sim ae^{-bx_{1}}+c", DECAY),
    ("y_1 ~ a*exp(-b x_1) + c", DECAY),
    ("; one phase\r\nFall=exp(-b*X) ; no units\r\nY=a*Fall + c", DECAY),
    ("u = -b*x; y = a*exp(u) + c", DECAY),
    ("y = a*u + c\nwhere u = exp(-b*x)", DECAY),
    ("y = a*exp(-b*x)\ny = y + c", DECAY),
    ("R = 8.314\ndef k(T, A, E):\n  return A*np.exp(-E/(R*T))", "A*exp(-E/(8.314*x))"),
    ("def f(p, t):\n  a, b, c = p\n  return a*np.exp(-b*t) + c", DECAY),
    ("def f(x, *p):\n  a, b, c = p\n  return a*np.exp(-b*x) + c", DECAY),
    ("pi = a*exp(-b*x) + c", DECAY),
    (r"v = \dfrac{Vmax\,x}{Km + x}", "Vmax*x/(Km + x)"),
    ("v(S) = Vmax[S]/(Km + [S])", "Vmax*x/(Km + x)"),
    ("y = mx_1 + b", "m*x + b"),
    ("y_2 ~ ab^{x_2}", "a*b^x"),
    (r"y_{1}\sim\frac{V_{max}x_{1}}{K_{m}+x_{1}}", "V_max*x/(K_m + x)"),
    (r"y_1\sim a\log\left(x_1\right)+b\ln x_1", "a*log10(x) + b*ln(x)"),
    (r"y=\alpha\cdot\left|x-b\right|+\sqrt[3]{x}", "alpha*abs(x - b) + x^(1/3)"),
    (r"y_1\sim a\cos^{2}\left(x_1\right)", "a*cos(x)^2"),
    ("y ~ a + b*I(x^2) + c*log(x, base = 2)", "a + b*x^2 + c*log2(x)"),
    ("y ~ SSmicmen(x, V.max, K)", "V.max*x/(K + x)"),
    ("p[0]*np.power(x, p[1])", "p0*x^p1"),
    ("Y=IF(X<X0, a*X, a*X0)", "a*min(x, X0)"),
    ("Y=IF(X<k, c, c + (X - k)^b)", "c + max(x - k, 0)^b"),
    ("np.where(k >= x, a*sqrt(k - x), 0)", "sqrt(max(k - x, 0))*a"),
    ("a*(x > k)*(x - k)", "a*max(x - k, 0)"),
    ("a*np.maximum(x - k, 0) + step", "a*max(x - k, 0) + step"),
    ("a*x + b*(x == 3)", "a*x + b*(x >= 3)*(x <= 3)"),
    ("IF(X = 0.1, a, b*X)", "a*(x <= 0.1) + b*x*(x > 0.1)"),
    ("a*x*(x != 3)", "a*x*(x < 3)"),
    ("if(1 < x <= 2, a, b*x)", "a*(x > 1)*(x <= 2) + b*x*(1 - (x > 1)*(x <= 2))"),
    ("a*(x < 1 or not x < 2) + b*(x > 1 & x < 2)", "a*((x < 1) + (x >= 2)) + b*(x > 1)*(x < 2)"),
    ("if(x > 1 and x < 2, a*sqrt(x - 1), 0)", "a*sqrt(abs(x - 1))*(x > 1)*(x < 2)"),
    ("OR*x/(1 + OR*x)", "OR*x/(1 + OR*x)"),
    ("a*(x - x_1)", "a*(x - x_1)"),
    ("lambda*x + max", "lambda*x + max"),
]


@pytest.mark.parametrize(("pasted", "meant"), PASTED)
def test_a_pasted_formula_gives_the_curve_that_was_meant(pasted, meant):
    formula, x = read_formula(pasted), [np.linspace(0.1, 3, 9)]
    values = {name: 0.7 + 0.2 * i for i, name in enumerate(formula.parameters)}
    assert formula.parameters == read_formula(meant).parameters or "IF" in pasted
    assert evaluate(Equation(formula.expression, values), x) == pytest.approx(
        evaluate(Equation(parse(meant), values), x)
    )


HEADINGS = ("T (s)", "L / m", "Body mass [g]", "Sepal.Length", "[S] (mM)", "rate", "t", "Abs")


@pytest.mark.parametrize(
    ("pasted", "meant", "response", "columns"),
    [
        ("T = a*sqrt(L)", "a*sqrt(x)", 0, [1]),
        ("T (s) = a*Body mass^b", "a*x^b", 0, [2]),
        ("`Body mass [g]` ~ a*Sepal.Length + b*L", "a*x1 + b*x2", 2, [3, 1]),
        ("a*body_mass + b*df['L / m']", "a*x1 + b*x2", None, [2, 1]),
        ("Rate = Vmax*[S]/(Km + [S])", "Vmax*x/(Km + x)", 5, [4]),
        ("v = Vmax*S/(KS + S)", "Vmax*x/(KS + x)", None, [4]),
        ("Abs = ae^(-kt)", "a*exp(-k*x)", 7, [6]),
        ("rate = a*exp(-Rate*t)", "a*exp(-Rate*x)", 5, [6]),
        ("T(s) = a*L", "a*x", 0, [1]),
        ("f(x, y) = a*x + b*y", "a*x1 + b*x2", None, [None, None]),
        ("def f(X, a, b):\n  t, L = X\n  return a*t + b*L", "a*x1 + b*x2", None, [6, 1]),
        ("x = x0 + v*t", "x0 + v*x", None, [6]),
        ("rate = T*x + L", "T*x + L", 5, [None]),
    ],
)
def test_names_find_their_columns(pasted, meant, response, columns):
    formula = read_formula(pasted, HEADINGS)
    assert formula.expression == parse(meant, len(columns))
    assert formula.response.column == response
    assert [variable.column for variable in formula.variables] == columns


def test_an_expression_on_the_left_transforms_y():
    formula = read_formula("u = m*L\nspare = 2\nT^2 = u + c", HEADINGS)
    assert formula.y_transform == parse("x^2")
    assert [(meaning.name, meaning.role) for meaning in formula.meanings] == [
        ("T", "response"),
        ("L", "variable"),
        ("m", "parameter"),
        ("c", "parameter"),
        ("u", "definition"),
        ("spare", "unused"),
    ]


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("lny = m*x + c", r"write ln\(y\)"),
        ("logT = m*L + c", r"ln\(T\) or log10\(T\)"),
        ("ln y = m*x", "needs brackets"),
        ("y/x = a + b*x", "Solve the formula for y"),
        ("x = a*x + b", "both sides"),
        ("T = a*T + b*L", "cannot stand on the right"),
        ("a*u + b", "Which of a, u and b"),
        ("a*sine(u)", "not a known function"),
        ("u = u + 1\ny = u*x", "in terms of itself"),
        ("a*x\nb*x", "only one line"),
        ("a*`Mass (kg)` + L", "no column"),
        ("a*x[0]", "no meaning"),
        ("a.x + b*x", "no meaning"),
        ("# nothing", "Type a formula"),
        ("u = x*x\n" + "u = u*u\n" * 40 + "a*u", "too long"),
    ],
)
def test_what_is_unclear_gets_a_question(pasted, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_formula(pasted, HEADINGS)
    assert pickle.loads(pickle.dumps(refusal.value)).field == "formula"


def test_the_variable_can_be_named():
    assert formula_shape("v = Vmax*S/(Km + S)", variable="S") == (1, ("Vmax", "Km"))
    assert formula_shape("V*S/(K + S + I)", variable="S, I") == (2, ("V", "K"))
    for formula in ("a*t", "a*x + S"):
        with pytest.raises(InputError) as refusal:
            read_formula(formula, variable="S")
        assert refusal.value.field == "variable"


def test_a_mangled_paste_is_read_or_refused_and_never_crashes():
    chance, read = random.Random(1), 0
    for _ in range(3000):
        first, second = chance.choice(PASTED)[0], chance.choice(PASTED)[0]
        cut = chance.randrange(len(first))
        piece = second[chance.randrange(len(second)) :][: chance.randrange(6)]
        read += bool(formula_shape(first[:cut] + piece + first[cut + chance.randrange(9) :])[1])
    assert 300 < read < 2700


@pytest.mark.parametrize(
    ("formula", "heading", "meant", "level"),
    [
        ("a*cos(x - p)^2", "Angle (deg)", "a*cos((x - p)*pi/180)^2", "info"),
        ("a*sin(2x) + x", "θ / °", "a*sin(2*x*pi/180) + x", "info"),
        ("a*cos(x)", "x", "a*cos(x)", "warning"),
        ("a*cos(x)", "phase (rad)", "a*cos(x)", None),
        ("a*cos(x*pi/180)", "Angle (deg)", "a*cos(x*pi/180)", None),
        ("a*cos(x/57.3)", "Angle (deg)", "a*cos(x/57.3)", None),
        ("a*sin(b*x)", "Angle (deg)", "a*sin(b*x)", "warning"),
        ("a*sin(x)", "T (°C)", "a*sin(x)", "warning"),
    ],
)
def test_degrees(formula, heading, meant, level):
    column = Column("x", heading, np.arange(0.0, 91, 15), np.empty(0))
    expression, notes = in_radians(parse(formula), {0: column})
    assert expression == parse(meant)
    assert [note.level for note in notes] == ([level] if level else [])
