import numpy as np
import pytest

from leastwise.formula.derivatives import derivative
from leastwise.formula.evaluation import FUNCTIONS, evaluate
from leastwise.formula.expression import Call, Equation, Operation, Symbol, Variable
from leastwise.formula.parser import parse
from leastwise.formula.structure import symbols
from leastwise.formula.tokens import FormulaError


def test_a_formula_becomes_a_tree():
    product = Operation("*", Symbol("b"), Variable(0))
    assert parse("a*exp(b*x)") == Operation("*", Symbol("a"), Call("exp", product))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mx + b", "(m*x) + b"),
        ("ax^2 + bx + c", "(a*(x^2)) + (b*x) + c"),
        ("Vmax*x/(Km + x)", "(Vmax*x)/(Km + x)"),
        ("b0 + b1x", "b0 + (b1*x)"),
        ("c(x - h0)^m", "c*((x - h0)^m)"),
        ("a*X**2", "a*(x^2)"),
        ("a*x1", "a*x"),
        ("-x^2", "-(x^2)"),
        ("a^b^x", "a^(b^x)"),
        ("a*x^-b", "a*(x^(-b))"),
        ("a/b*x", "(a/b)*x"),
        ("a - b - x", "(a - b) - x"),
        ("2e-3x", "0.002*x"),
        ("2e^x", "2*exp(x)"),
        ("a e^(bx)", "a*exp(b*x)"),
        ("ae^(-bx)", "a*exp((-b)*x)"),
        ("a*x^2 e^-x", "a*(x^2)*exp(-x)"),
        ("x^a(1 - x)^b", "(x^a)*((1 - x)^b)"),
        ("a*Exp[b*x]", "a*exp(b*x)"),
        ("LOG(x)", "ln(x)"),
        ("arctan(x) + arsinh(x)", "atan(x) + asinh(x)"),
        ("sech(x)", "1/cosh(x)"),
        ("arccot(x)", "atan(1/x)"),
        ("sin(2πx)", "sin(2*pi*x)"),
        ("sin(2pix)", "sin(2*pi*x)"),
        ("a·x² − b₁×√(x) ÷ x⁻¹", "a*x^2 - b1*sqrt(x)/x^(-1)"),
    ],
)
def test_formulas_are_read_as_on_paper(typed, meant):
    assert parse(typed) == parse(meant)


def test_numbered_predictors_may_follow_a_letter():
    assert parse("ax1 + b3X1x2", predictors=2) == parse("a*x1 + b3*x1*x2", predictors=2)


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("d*X + e", ("d", "e")),
        ("N*exp(-lambda*x)", ("N", "lambda")),
        ("A*(x - x0)/a + τ", ("A", "x0", "a", "τ")),
        ("Re^n*x + Absmax", ("Re", "n", "Absmax")),
    ],
)
def test_other_names_are_parameters_in_order_of_appearance(formula, names):
    assert symbols(parse(formula)) == names


@pytest.mark.parametrize(
    ("formula", "position", "message"),
    [
        ("a/2x + b", 3, "above or below"),
        ("a/bx", 3, "above or below"),
        ("a*e^bx", 5, "inside or outside"),
        ("a*e^-k(x - c)", 6, "inside or outside"),
        ("a*sine(b*x)", 2, "“sine” is not a known function"),
        ("a*sin x", 2, "sin needs brackets"),
        ("a + blnx", 4, "ln needs brackets"),
        ("exp(-ln2*x/T)", 5, "ln needs brackets"),
        ("a*(x+b", 2, "never closed"),
        ("a*(x+b]", 6, "“]” is not expected"),
        ("a*x +", 5, "stops where"),
        ("a*x 2", 4, "before 2"),
        ("a*x2", 2, r"write x\^2"),
        ("1,5*x", 1, "decimals with a point"),
        ("a*|x|", 2, "abs"),
        ("a*x + y", 6, "y cannot stand on the right"),
        ("1e999*x", 0, "too large"),
        ("__import__('os')", 0, "no meaning"),
        ("(" * 70 + "x" + ")" * 70, None, "deep"),
        ("x" + "+x" * 400, None, "deep"),
        ("x" + " " * 2000, None, "at most 2,000"),
    ],
)
def test_errors_point_at_the_character(formula, position, message):
    with pytest.raises(FormulaError, match=message) as refusal:
        parse(formula)
    assert (refusal.value.field, refusal.value.position) == ("formula", position)
    assert position is None or f"character {position + 1}:" in refusal.value.message


def test_x_needs_its_number_among_several_predictors():
    with pytest.raises(FormulaError, match="x1 to x2"):
        parse("a*x + b*x2", predictors=2)


def test_evaluation_is_nan_outside_the_domain_and_does_not_warn():
    found = evaluate(Equation(parse("a*sqrt(x)"), {"a": 3}), [np.array([4.0, -1.0])])
    np.testing.assert_array_equal(found, [6, np.nan])


@pytest.mark.parametrize(
    "formula",
    [
        *(f"{name}(a*x{' + 1' * (name == 'acosh')})" for name in FUNCTIONS),
        "max(a*x, 0.3, a^4) + min(a, x)^2",
        "(a + x)^(a*x)/(x - a^3) - (-a)*x",
    ],
)
def test_derivatives_agree_with_differences(formula):
    expression, x = parse(formula), [np.array([0.4, 0.9])]
    above, below = (evaluate(Equation(expression, {"a": 0.6 + h}), x) for h in (1e-6, -1e-6))
    slope = evaluate(Equation(derivative(expression, "a"), {"a": 0.6}), x)
    assert slope == pytest.approx((above - below) / 2e-6, rel=1e-7)
