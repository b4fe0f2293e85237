"""The type of inhibition."""

import numpy as np
import pytest
from scipy import optimize, stats

import leastwise

S, INHIBITOR = np.tile([1.0, 2, 5, 10, 20, 50], 4), np.repeat([0.0, 2, 6, 18], 6)
# How strongly the inhibitor binds the free enzyme, and its complex with the substrate.
BINDING = {
    "competitive": (1 / 3, 0),
    "noncompetitive": (1 / 3, 1 / 3),
    "uncompetitive": (0, 1 / 3),
    "mixed": (1 / 3, 1 / 15),
}


def rate(v_max, k_m, free, bound):
    return v_max * S / (k_m * (1 + INHIBITOR * free) + S * (1 + INHIBITOR * bound))


def rates(kind, seed=0, deviation=1):
    noise = np.random.default_rng(seed).normal(0, deviation, len(S))
    return rate(100, 8, *BINDING.get(kind, (0, 0))) + noise


def fitted(y, calculator="inhibition", **fields):
    table = {"S (mM)": S, "I (µM)": INHIBITOR, "v": y}
    return leastwise.fit(calculator, table, **fields).to_dict()


def named(answer):
    return [claim["subject"] for claim in answer["claims"] if claim["kind"] == "mechanism"]


@pytest.mark.parametrize("kind", BINDING)
def test_the_type_is_named_with_the_ki_of_its_own_calculator(kind):
    answer = fitted(rates(kind))
    assert named(answer) == [f"{kind}-inhibition"]
    assert f"point to {kind} inhibition, with Ki = " in answer["summary"]
    own = fitted(rates(kind), f"{kind}-inhibition")["summary"]
    assert own[own.index("Ki = ") :].partition(" (")[0] in answer["summary"]
    assert " µM" in answer["summary"]
    assert [test["fuller"] for test in answer["nested_tests"]] == ["Mixed inhibition"] * 3


def test_the_test_against_the_mixed_model_is_scipys():
    y = rates("mixed", deviation=3)

    def least(residuals, start):
        return 2 * optimize.least_squares(residuals, start, x_scale="jac", ftol=1e-14).cost

    simple = least(lambda v: rate(*v, 0) - y, [100, 8, 0.3])
    full = least(lambda v: rate(*v) - y, [100, 8, 0.3, 0.1])
    tests = fitted(y, "compare", models="inhibition")["nested_tests"]
    [test] = (each for each in tests if each["simpler"] == "Competitive inhibition")
    f = (simple - full) / (full / 20)
    assert (test["f"], test["p"]) == pytest.approx((f, stats.f.sf(f, 1, 20)), rel=1e-5)


def test_mixed_inhibition_is_named_with_too_few_points_to_rank_it(api):
    rows = [0, 2, 5, 18, 20, 23]
    lists = {"x1": S, "x2": INHIBITOR, "y": rates("mixed", deviation=0.02)}
    answer = api("inhibition", **{name: values[rows].tolist() for name, values in lists.items()})
    assert named(answer) == ["mixed-inhibition"]
    assert "αKi = 15" in answer["summary"] or "αKi = 14.9" in answer["summary"]


def test_no_type_is_named_without_inhibition():
    answer = fitted(rates("none"))
    assert answer["claims"] == []
    assert "no clear inhibition" in answer["summary"]
    assert "Ki" not in answer["summary"]


def test_no_type_is_named_where_the_data_cannot_choose():
    answer = fitted(rate(100, 8, 0.03, 0.01) + rates("none", 3, 4) - rates("none", 3, 0))
    assert named(answer) == []
    assert "cannot choose between" in answer["summary"]


@pytest.mark.parametrize("kind", ["competitive", "uncompetitive"])
def test_the_mixed_model_names_the_simpler_mechanism_and_asks_for_no_more_data(kind):
    answer = fitted(rates(kind), "mixed-inhibition")
    [note] = answer["notes"]
    assert note["remedies"][0]["calculator"] == f"{kind}-inhibition"
    assert "Measure" not in note["message"]
