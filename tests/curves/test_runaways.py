"""Data that do not determine their curve."""

from math import inf

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize_scalar

from leastwise.fitting.options import Options
from leastwise.models.catalogue import CALCULATORS
from leastwise.solvers.nonlinear.curve import THOROUGH
from leastwise.solvers.nonlinear.problem import Problem
from leastwise.solvers.nonlinear.solver import fit_curves
from tests.curves.declaring import codes, curve_of, fit_curve
from tests.samples import sample_of

X = np.linspace(0.5, 10, 14)


@pytest.mark.parametrize("intervals", [True, False])
@pytest.mark.parametrize(
    ("name", "y", "runaway"),
    [
        ("pseudo-first-order", X**1.3, "q_e"),
        ("exponential-plateau", X**1.3, "plateau"),
        ("logistic-growth", np.exp(0.04 * X**2), "y_max"),
        ("log-dose-response", np.sqrt(X), "bottom"),
        ("five-parameter-logistic", np.minimum(X / 7, 1) ** 2, "g"),
        ("substrate-inhibition", X / (1 + X) + 0.05 * X, "k_i"),
        ("lorentzian", -((X - 5) ** 4), "h"),
    ],
)
def test_a_parameter_that_runs_away_is_undetermined(name, y, runaway, intervals):
    random = np.random.default_rng(0)
    samples = [
        sample_of(X * unit, (y + random.normal(0, 0.003 * y.std(), 14)) / unit)
        for unit in (1e-4, 1, 1e5)
    ]
    # With a negative b, the five-parameter curve runs away to g = 0 instead.
    options = Options(intervals=intervals, bounds={"b": (0, inf)} if runaway == "g" else {})
    for fit in fit_curves(CALCULATORS[name].curve, samples, options):
        [parameter] = [each for each in fit.parameters if each.name == runaway]
        assert (parameter.high - parameter.low, codes(fit)) == (inf, ["undetermined"])


def test_a_step_is_placed_between_its_neighbours():
    y = (X > 5) + np.random.default_rng(0).normal(0, 0.02, 14)
    fit = fit_curve(curve_of("a + b*step(x - c)", effort=THOROUGH), sample_of(X, y), Options())
    assert (fit.parameters[2].low, fit.parameters[2].high) == pytest.approx(X[6:8], rel=1e-4)


def test_a_formula_left_with_no_variable_is_undetermined():
    curve = curve_of("a*b*x", effort=THOROUGH)
    assert codes(fit_curve(curve, sample_of(X, X), Options(fixed={"b": 0}))) == ["undetermined"]


def test_the_closed_end_of_a_runaway_is_right_on_many_rows():
    random = np.random.default_rng(2)
    x = random.uniform(0, 10, 30_000)
    y = x + random.normal(0, 1, x.size)
    fit = fit_curve(CALCULATORS["pseudo-first-order"].curve, sample_of(x, y), Options())
    q, k = fit.parameters
    least = float(fit.statistics.deviance)
    found = minimize_scalar(
        lambda u: np.sum((-q.low * np.expm1(-u * k.high * x) - y) ** 2), (0.9, 1)
    )
    rise = least * stats.t.ppf(0.975, x.size - 2) ** 2 / (x.size - 2)
    assert (found.fun - least, q.high, k.low) == (pytest.approx(rise, rel=2e-3), inf, 0)


def test_noise_on_many_rows_takes_few_more_passes_than_a_sound_fit(monkeypatch):
    cells, r_factors = [], Problem.r_factors

    def counted(problem, program, width, samples, values):
        cells[-1] += len(values) * problem.size * (1 + width)
        return r_factors(problem, program, width, samples, values)

    monkeypatch.setattr(Problem, "r_factors", counted)
    random = np.random.default_rng(0)
    x = random.uniform(0.2, 10, 100_000)
    for height in (8, 0):
        cells.append(0)
        y = height / (1 + (3 / x) ** 2) + random.normal(0, 1, x.size)
        fit = fit_curve(CALCULATORS["dose-response"].curve, sample_of(x, y), Options())
    assert codes(fit) == ["undetermined"]
    assert cells[1] < 5 * cells[0]
