from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import least_squares

import leastwise
from leastwise.fitting.options import Options
from leastwise.formula.evaluation import evaluate
from leastwise.formula.expression import Equation
from leastwise.formula.parser import parse
from leastwise.formula.statements import parse_start
from leastwise.formula.structure import symbols
from leastwise.messages import InputError
from leastwise.solvers.nonlinear.curve import THOROUGH, Curve
from tests.curves.declaring import fit_curve, fit_formula
from tests.samples import EIGHT, EIGHT_X, EIGHT_Y, sample_of

PEAK = "a{0}*exp(-(x - c{0})^2/(2*w{0}^2))"
# Typical values, in order of appearance, for x from 1 to 10; and whether x may be shifted.
PROBLEMS = {
    PEAK.format(1) + " + p + q*x": ((3, 6, 0.15, 20, 0.5), True),
    " + ".join(map(PEAK.format, range(3))) + " + p": ((3, 3, 0.4, 2, 5, 0.6, 4, 8, 0.3, 1), True),
    "a/(1 + ((x - c)/w)^2) + b*v^2/((x - d)^2 + v^2)": ((3, 3, 0.3, 1, 0.8, 7), True),
    "a*sin(w*x + f) + p": ((2, 11, 1, 5), True),
    "a*cos(2*pi*(x - t)/T) + b*sin(w*x + f)": ((2, 1, 1.3, 1, 13, 2), True),
    "a*exp(-x/t)*cos(w*x + f)": ((2, 4, 7, 1), False),
    "a*sin(w*x + f)*cos(v*x + g)": ((2, 9, 1, 1.2, 2), True),
    "a*exp(-b*x) + c*exp(-d*x) + p": ((20, 2, 3, 0.3, 1), False),
    "D*a/(a - b)*(exp(-b*x) - exp(-a*x))": ((5, 1, 0.2), False),
    "K/(1 + exp(r*(m - x))) + p": ((5, 3, 6, 1), True),
    "a*exp(-b*exp(-c*x))": ((5, 30, 0.8), False),
    "V*x^n/(K^n + x^n)": ((5, 4, 5), False),
    "A*exp(-E/(8.314*x))": ((1e3, 300), False),
    "c(x - h)^m": ((5, 0.7, 1.7), True),
    "(a + b*x + c*x^2)/(1 + d*x + f*x^2)": ((1, -1, 0.5, -0.25, 0.04), True),
    "A/sqrt((w^2 - x^2)^2 + (g*x)^2)": ((3, 5, 0.4), False),
    "4E((s/x)^12 - (s/x)^6)": ((2, 1.05), False),
    "V*x1/(K*(1 + x2/I) + x1)": ((5, 1, 2), False),
    "a*exp(-(x1 - c)^2/s^2 - (x2 - d)^2/t^2)": ((5, 4, 1.5, 7, 2), True),
}


def fitted(formula, *columns, start="", **options):
    options["start"] = parse_start(start, symbols(parse(formula, len(columns) - 1)))
    return fit_formula(formula, sample_of(*columns), Options(**options))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("formula", PROBLEMS)
def test_the_minimum_is_found_in_random_units(formula, seed):
    """SciPy starts from the truth in plain units. The engine gets other units and no start."""
    typical, may_shift = PROBLEMS[formula]
    random = np.random.default_rng([seed, *formula.encode()])
    points = random.uniform(1, 10, (1 + ("x2" in formula), 150))
    expression = parse(formula, len(points))

    def model(values):
        return evaluate(
            Equation(expression, dict(zip(symbols(expression), values, strict=True))), points
        )

    truth = typical * random.uniform(0.9, 1.1, len(typical))
    y = model(truth) + random.normal(0, 0.02 * model(truth).std(), 150)
    least = 2 * least_squares(lambda values: model(values) - y, truth, x_scale="jac").cost
    x_unit, y_unit = 10 ** random.uniform(-9, 9, 2)
    shift = may_shift * random.uniform(-200, 200)
    fit = fitted(formula, *(points + shift) * x_unit, y * y_unit, intervals=False)
    assert fit.statistics.deviance / y_unit**2 <= least * (1 + 1e-6)


def test_twenty_parameters():
    x, centres = np.linspace(0, 60, 120), [5, 14, 22, 35, 41, 53]
    y = sum((2 + c % 3) * np.exp(-((x - c) ** 2) / 4) for c in centres) + 0.1 * x
    y += np.random.default_rng(0).normal(0, 0.02, 120)
    values = fitted(" + ".join(map(PEAK.format, range(6))) + " + p + q*x", x, y).values
    assert sorted(values[f"c{i}"] for i in range(6)) == pytest.approx(centres, abs=0.05)


def test_many_rows_are_searched_on_a_sample_that_keeps_a_narrow_peak():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 60_000)
    y = 9 * np.exp(-(((x - 4) / 0.005) ** 2)) + random.normal(0, 0.5, x.size)
    fit = fitted("a*exp(-((x - c)/w)^2)", x, y)
    assert fit.values == pytest.approx({"a": 9, "c": 4, "w": 0.005}, rel=0.05)
    assert fit.basis([x]) @ fit.residuals == pytest.approx([0, 0, 0], abs=1e-7)


def test_ties_go_to_positive_values_and_the_lowest_frequency():
    x = np.arange(40.0)
    fit = fitted("A*sin(w*x + p)", x, -2 * np.sin(2.9 * x + 2))
    assert fit.values == pytest.approx({"A": 2, "w": 2.9, "p": 2 - np.pi})


@pytest.mark.parametrize(("start", "b"), [("b=2, d=0.1", 3), ("b = 0.1; d = 2", 0.2)])
def test_a_start_decides_the_order_of_interchangeable_terms(start, b):
    x = np.linspace(0, 8, 30)
    y = np.exp(-3 * x) + 2 * np.exp(-0.2 * x)
    assert fitted("a*exp(-b*x) + c*exp(-d*x)", x, y, start=start).values["b"] == b


def test_a_hopeless_start_does_no_harm_and_answers_repeat():
    first, again, started = (
        fitted("a*x^b", EIGHT_X, EIGHT_Y, start=start).values for start in ("", "", "b=1e5")
    )
    assert first == again == pytest.approx(started, rel=1e-10)


def test_points_on_the_curve_give_round_values_and_no_error():
    x = np.arange(1.0, 9)
    fit = fitted("a*x^b + c", x, 2 * x**1.5)
    assert (fit.values, fit.statistics.deviance, fit.notes) == ({"a": 2, "b": 1.5, "c": 0}, 0, ())


def test_reaching_a_bound_is_reported():
    curve = Curve(parse("a*exp(b*x)"), ("a", "b"), effort=replace(THOROUGH, rounds=0))
    fit = fit_curve(curve, sample_of(np.arange(20), np.arange(20) ** 0.5), Options())
    assert [note.code for note in fit.notes] == ["not_converged"]


def test_a_value_beyond_a_double_is_reported():
    [note] = fitted("a*exp(b*x)", 2010 + np.arange(8), 2.0 ** np.arange(8)).notes
    assert (note.code, "Count x from" in note.message) == ("not_converged", True)


@pytest.mark.parametrize(
    ("formula", "code", "message"),
    [
        ("a*b*x", "undetermined", "a and b cannot be told apart"),
        ("a*exp(b*x + c)", "undetermined", "a and c cannot be told apart"),
        ("a*x + 0*b", "undetermined", "b has no effect"),
        ("a*log(x)", "natural_log", "natural logarithm"),
        ("Kmx + b*x", "one_name", "Kmx was read as one parameter"),
    ],
)
def test_notes(formula, code, message):
    notes = leastwise.fit("formula", formula=formula, **EIGHT).notes
    [note] = [note for note in notes if note.code == code]
    assert message in note.message


@pytest.mark.parametrize(
    ("formula", "options", "field", "message"),
    [
        (" ", {}, "formula", "Type a formula"),
        ("a*t + b", {}, "formula", "is the variable"),
        ("2x", {}, "formula", "This one has 0"),
        ("x" + "".join(f" + a{i}" for i in range(21)), {}, "formula", "This one has 21"),
        ("a*ln(x - 3)", {}, "formula", "undefined at rows 1 and 2"),
        ("a/(x - 4)", {}, "formula", "undefined at row 3"),
        ("x" + "".join(f" + a{i}" for i in range(9)), {}, "x", "have 8 points"),
        ("a*x", {"start": "b=1"}, "start", "b is not one of the parameters"),
        ("a*x", {"start": "a=1,5"}, "start", "“5” is not a starting value"),
        ("a*x", {"start": "a=1 a=2"}, "start", "two starting values"),
        ("a*x", {"fix_a": 1}, "fix_a", "Every parameter is fixed"),
        ("a*x", {"fix_b": 1}, "fix_b", "no parameter b"),
    ],
)
def test_refusals(formula, options, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        leastwise.fit("formula", formula=formula, **EIGHT, **options)
    assert refusal.value.field == field


def test_many_rows_are_averaged_to_show_peaks_below_the_noise():
    x = np.linspace(0, 60, 40_000)
    y = sum(np.exp(-((x - c) ** 2) / 2) for c in (9, 30, 35))
    y += np.random.default_rng(0).normal(0, 2, x.size)
    values = fitted(" + ".join(map(PEAK.format, range(3))), x, y).values
    assert sorted(values[f"c{i}"] for i in range(3)) == pytest.approx([9, 30, 35], abs=0.3)
