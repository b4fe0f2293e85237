"""Models whose parameters are easily given the wrong meaning."""

import numpy as np
import pytest
from scipy.optimize import least_squares

from benchmarks.library import problem_of
from leastwise.fitting.options import Options
from leastwise.models.catalogue import CALCULATORS

DOSES = np.array([0, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000])
LOG_COUNTS = {"x": [0, 4, 8, 12, 16, 20, 24, 32], "y": [2.9, 3.2, 3.9, 6.1, 7.5, 8.2, 8.7, 9.0]}


@np.errstate(all="ignore")
def five_parameter(a, b, c, d, g):
    return d + (a - d) / (1 + (DOSES / c) ** b) ** g


def values(answer):
    return {name: each["value"] for name, each in answer["parameters"].items()}


def codes(answer):
    return [note["code"] for note in answer["notes"]]


@pytest.mark.parametrize("b", [2, -2])
@pytest.mark.parametrize("g", [0.35, 3])
def test_the_five_parameter_curve_is_found_with_either_sign(api, b, g):
    truth = [0.1, b, 60, 2.9, g]
    y = five_parameter(*truth) + np.random.default_rng(1).normal(0, 0.003, len(DOSES))
    least = 2 * least_squares(lambda v: five_parameter(*v) - y, truth, x_scale="jac").cost
    answer = api("five-parameter-logistic", x=DOSES.tolist(), y=y.tolist())
    assert answer["sse"] == pytest.approx(least, rel=1e-5)
    assert answer["parameters"]["b"]["low"] * b > 0
    assert "^-" not in answer["equation"].replace("(", "")  # A spreadsheet has no 0^-2.


def test_symmetric_groups_take_one_sign_so_that_their_plateaus_can_be_compared(api):
    noise = np.random.default_rng(2).normal(0, 0.02, (6, len(DOSES)))
    y = (five_parameter(0.1, 1.5, 60, 2.9, 1) + noise).ravel().tolist()
    groups = np.repeat([*"ABCDEF"], len(DOSES)).tolist()
    answer = api("five-parameter-logistic", x=DOSES.tolist() * 6, y=y, group=groups)
    assert len({values(group)["b"] > 0 for group in answer["groups"]}) == 1


def test_with_no_asymmetry_the_sign_is_positive(api):
    model = CALCULATORS["five-parameter-logistic"]
    assert values(api(model.name, **model.example, fix_g=1))["b"] > 0


def test_log_counts_have_their_lag_from_microbial_growth(api):
    expected = {"y0": 2.9809965, "a": 5.9829853, "mu_max": 0.50311902, "lag": 6.0404989}
    assert values(api("microbial-growth", **LOG_COUNTS)) == pytest.approx(expected, rel=1e-5)


def test_microbial_growth_reaches_the_minimum_in_any_units():
    model, random = CALCULATORS["microbial-growth"], np.random.default_rng(3)
    samples, sums = zip(*(problem_of(model, random) for _ in range(10)), strict=True)
    for fit, least in zip(model.fit_each(samples, Options(intervals=False)), sums, strict=True):
        assert fit.statistics.sum_of_squares <= least * (1 + 1e-6)


@pytest.mark.parametrize("shift", [0, -2.2])
def test_gompertz_gives_no_lag_to_growth_from_a_baseline(api, shift):
    example = CALCULATORS["microbial-growth"].example
    y = np.array(example["y"].split(","), float) + shift
    answer = api("gompertz", x=example["x"], y=y.tolist())
    assert answer["derived"]["lag"]["value"] is None
    assert "baseline" in codes(answer)
    assert "λ =" not in answer["summary"]


def test_gompertz_gives_no_lag_to_a_decline(api):
    example = CALCULATORS["gompertz"].example
    answer = api("gompertz", x=example["x"], y=example["y"].split(",")[::-1])
    assert answer["derived"]["lag"]["value"] is None


def test_the_activation_energy_has_its_unit(api):
    assert " J/mol" in api("arrhenius", **CALCULATORS["arrhenius"].example)["summary"]
