import re

import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.solvers.nonlinear.curve import THOROUGH
from tests.curves.declaring import codes, curve_of, fit_curve
from tests.samples import sample_of

X = np.linspace(0.25, 12, 24)
NOISE = np.random.default_rng(0).normal(0, 0.005, 24)
FALLING = 1 + 4 / (1 + np.exp(1.5 * (X - 6)))
ABSORBED = 5 * (np.exp(-0.2 * X) - np.exp(-1.5 * X))


def fitted(formula, y, x=X, **options):
    return fit_curve(
        curve_of(formula, effort=THOROUGH), sample_of(x, y + NOISE), Options(**options)
    )


@pytest.mark.parametrize(
    ("formula", "y", "expected"),
    [
        ("Bottom + (Top - Bottom)/(1 + exp(s*(m - x)))", FALLING, (1, 5, -1.5, 6)),
        ("y_min + (y_max - y_min)/(1 + exp((m - x)/s))", -FALLING, (-5, -1, 6, 1 / 1.5)),
        ("ymax + (ymin - ymax)/(1 + exp((m - x)/s))", -FALLING, (-1, -5, 6, -1 / 1.5)),
        ("c + a/(1 + exp(s*(m - x)))", FALLING, (1, 4, -1.5, 6)),
        ("A*(exp(-k*x) - exp(-h*x))", ABSORBED, (5, 0.2, 1.5)),
        ("A*(exp(-k*x) - exp(-h*x))", -ABSORBED, (5, 1.5, 0.2)),
        ("D*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))", ABSORBED, (5 * 1.3 / 1.5, 1.5, 0.2)),
        ("p*exp(-k_slow*x) + q*exp(-k_fast*x)", ABSORBED, (5, 0.2, -5, 1.5)),
        ("a/s*exp(-((x - m)/s)^2)", -np.exp(-(((X - 5) / 2) ** 2)), (-2, 2, 5)),
        ("a*sin(w*x)", -2 * np.sin(X), (-2, 1)),
        ("a*cos(w*x + p)", -2 * np.cos(X + 1), (2, 1, 1 - np.pi)),
    ],
)
def test_names_come_first_then_positive_amplitudes_then_phases(formula, y, expected):
    assert [*fitted(formula, y).values.values()] == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("origin", [2020, 1.7e9, 1.7e9 + 2.4])
def test_a_phase_is_within_half_a_turn_far_from_the_origin(origin):
    y = 5 - 2 * np.sin(1.3 * X + 1)
    near, far = (fitted("a*sin(b*x + c) + d", y, X + shift) for shift in (0, origin))
    assert abs(far.values["c"]) <= np.pi
    assert [far.values[name] for name in "abd"] == pytest.approx(
        [near.values[name] for name in "abd"], rel=1e-6
    )
    assert codes(far) == []


def test_another_solution_is_given_and_a_start_or_a_bound_chooses_it():
    formula = "D*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))"
    fit = fitted(formula, ABSORBED)
    [note] = fit.notes
    dose, fast, slow = fit.values.values()
    flipped = pytest.approx([dose * fast / slow, slow, fast], rel=1e-5)
    assert note.code == "equivalent_solution"
    assert [float(text) for text in re.findall(r"= (\d+\.\d+)", note.message)] == flipped
    assert [*fitted(formula, ABSORBED, start={"ka": 0.2, "ke": 1}).values.values()] == flipped
    bounded = fitted(formula, ABSORBED, bounds={"ka": (0, 1)})
    assert ([*bounded.values.values()], codes(bounded)) == (flipped, [])


@pytest.mark.parametrize(
    ("formula", "y"),
    [
        ("a*exp(-b*x) + c*exp(-d*x)", ABSORBED),
        ("a*exp(-((x - m)/s)^2) + c", np.exp(-(((X - 5) / 2) ** 2))),
        ("a*sin(w*x + p)", np.sin(X)),
        ("top + (bottom - top)/(1 + exp(s*(m - x)))", FALLING),
    ],
)
def test_a_change_of_order_or_sign_is_no_other_solution(formula, y):
    assert codes(fitted(formula, y)) == []
