from math import inf, pi

import pytest

from leastwise.formula.derivatives import derivative
from leastwise.formula.expression import Symbol, Variable
from leastwise.formula.parser import parse, parse_over
from leastwise.formula.statements import parse_bounds, parse_derived, parse_start
from leastwise.messages import InputError


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("c >= 0, 0 < k < 5", {"c": (0, inf), "k": (0, 5)}),
        ("5 ≥ k > −1e-3; c<2", {"k": (-0.001, 5), "c": (-inf, 2)}),
        ("k > 1\nk < 3 and -pi <= c <= inf", {"k": (1, 3), "c": (-pi, inf)}),
        ("Km > 0", {"k_m": (0, inf)}),
        ("", {}),
    ],
)
def test_bounds(text, bounds):
    assert parse_bounds(text, ["c", "k", "k_m"]) == bounds


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k > 2, k < 1", "leave k no room"),
        ("k = 2", "not a bound"),
        ("k < c", "not a bound"),
        ("k < 1 < 2", "not a bound"),
        ("k > 0,5", "not a bound"),
        ("q > 0", "q is not one of"),
        ("k > 1/0", "not a number"),
    ],
)
def test_bad_bounds(text, message):
    with pytest.raises(InputError, match=message) as refusal:
        parse_bounds(text, ["c", "k"])
    assert refusal.value.field == "bounds"


@pytest.mark.parametrize("text", ["a=2, b=-0.5", "a = 2 b: −1/2", "start = list(a = 2, b = -.5)"])
def test_starting_values(text):
    assert parse_start(text, ["a", "b"]) == {"a": 2, "b": -0.5}


def test_derived_quantities_may_build_on_each_other():
    derived = parse_derived("L = 2\ng = 4π²/β  # gravity\nh = L*g\n1/Km", ["beta", "k_m"])
    assert derived == {
        "g": parse("4*pi^2/beta"),
        "h": parse("2*(4*pi^2/beta)"),
        "1/Km": parse("1/k_m"),
    }


def test_an_unknown_name_is_refused_on_the_field_given():
    with pytest.raises(InputError, match="“slope” is not known here") as error:
        parse_derived("g = 1/slope", ["alpha", "beta"])
    assert error.value.field == "derive"


def test_known_names_stay_whole():
    names = {"beta2[a b]": Symbol("p"), "ax": Symbol("q"), "Body mass": Variable(0)}
    assert parse_over("beta2[a b]/ax*Body mass²", names, "terms") == parse("p/q*x^2")


def test_derivative_by_a_variable():
    assert derivative(parse("a*x^2"), Variable(0)) == parse("a*(2*x)")
