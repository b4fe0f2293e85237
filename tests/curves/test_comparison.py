import numpy as np
import pytest

from leastwise.models.catalogue import CALCULATORS

X = np.arange(1.0, 10)
ISOTHERM = {"x": "20, 50, 100, 200, 400, 800", "y": "410, 820, 1290, 1730, 2110, 2340"}
SIPS = CALCULATORS["sips"].example


def names(entries):
    return [entry["calculator"] for entry in entries]


def reasons(answer):
    return {entry["calculator"]: entry["reason"] for entry in answer["omitted"]}


def codes(answer):
    return [note["code"] for note in answer["notes"]]


def test_an_isotherm_ranks_saturation_first(api):
    answer = api("compare", **ISOTHERM)
    first, second, *_ = ranking = answer["ranking"]
    assert first["calculator"] == "michaelis-menten"
    assert len(ranking) + len(answer["omitted"]) == 9
    assert sum(entry["weight"] for entry in ranking) == pytest.approx(1)
    gap = second["aicc"] - first["aicc"]
    assert first["weight"] / second["weight"] == pytest.approx(np.exp(gap / 2))
    assert names(answer["omitted"]) == ["polynomial", "dose-response"]
    assert "too_close" not in codes(answer)


@pytest.mark.parametrize(
    ("y", "calculator"),
    [
        (3 * X - 1, "linear"),
        (X / 3 + 0.1, "linear"),
        (2 * X**2, "power"),
        (np.exp(X / 2), "exponential"),
    ],
)
def test_the_simplest_exact_fit_takes_all_the_weight(api, y, calculator):
    first = api("compare", x=X.tolist(), y=y.tolist(), models="lines, curves, engineering")[
        "ranking"
    ][0]
    assert (first["calculator"], first["weight"]) == (calculator, 1)


def test_a_model_that_cannot_take_the_data_is_listed_with_its_reason(api):
    omitted = reasons(api("compare", x=(X - 3).tolist(), y=np.sin(X).tolist()))
    assert omitted.keys() >= {"power", "logarithmic", "dose-response"}
    assert "rows 1 and 2" in omitted["power"]


def test_known_errors_rank_by_chi_squared_and_a_negative_km_is_left_out(api):
    x, y = np.arange(1, 7), [2.0, 4.3, 7.2, 10.5, 14.6, 18.9]
    answer = api("compare", x=x.tolist(), y=y, y_error=0.05)
    chi_squared = np.polyfit(x, y, 2, full=True)[1][0] / 0.05**2
    assert answer["ranking"][0]["aicc"] == pytest.approx(chi_squared + 6)
    assert "negative Vmax and Km" in reasons(answer)["michaelis-menten"]
    assert "dose-response" in names(answer["ranking"])


def test_a_model_that_has_lost_a_term_is_left_out(api):
    answer = api("compare", x=X.tolist(), y=(X - 12).tolist(), models="linear, sips")
    assert "vanishing qmax" in reasons(answer)["sips"]


def test_a_curve_with_a_pole_among_the_points_is_left_out_unless_it_was_typed(api):
    y = 1 / (X - 4.4) + np.sin(7 * X) / 50
    answer = api("compare", x=X.tolist(), y=y.tolist(), formulas="a/(x + b)")
    assert "infinity" in reasons(answer)["hyperbolic"]
    assert names(answer["ranking"])[0] == "formula"


def test_a_family_ranks_its_members_under_their_own_names(api):
    answer = api("compare", **SIPS, models="Adsorption")
    assert {"langmuir", "freundlich", "sips"} <= {*names(answer["ranking"])}
    assert "michaelis-menten" not in names(answer["ranking"])
    assert "relative pressure" in reasons(answer)["bet"]
    for entry in answer["ranking"]:
        alone = api(entry["calculator"], **SIPS)["parameters"]
        for name, parameter in entry["parameters"].items():
            expected = [alone[name]["value"], alone[name]["standard_error"]]
            assert [parameter["value"], parameter["standard_error"]] == pytest.approx(expected)


def test_one_curve_in_several_notations_counts_once(api):
    once = api("compare", **SIPS, models="langmuir, power")["ranking"]
    models = "langmuir, michaelis-menten, pseudo-second-order, power, freundlich"
    answer = api("compare", **SIPS, models=models, formulas="x/(a + b*x)")
    weights = {entry["calculator"]: entry["weight"] for entry in answer["ranking"]}
    assert len(weights) == 6
    assert {name: weight for name, weight in weights.items() if weight} == pytest.approx(
        {entry["calculator"]: entry["weight"] for entry in once}
    )
    assert "too_close" not in codes(answer)


def test_leaders_that_the_data_cannot_tell_apart_get_a_note(api):
    y = X + np.sin(9 * X) / 4
    answer = api("compare", x=X.tolist(), y=y.tolist(), models="linear, power")
    assert abs(answer["ranking"][0]["aicc"] - answer["ranking"][1]["aicc"]) < 2
    assert "too_close" in codes(answer)


def test_formulas_may_use_the_headings(api):
    table = {"conc": [0.5, 1, 2, 4, 8, 16, 32, 64], "rate": [9.1, 16, 29, 44, 62, 75, 87.5, 92]}
    formulas = "rate = V*conc/(K + conc)\nA*(1 - exp(-k*x))"
    ranking = api("compare", table=table, models="none", formulas=formulas)["ranking"]
    assert names(ranking) == ["formula", "formula"]
    assert ranking[0]["sse"] == pytest.approx(api("michaelis-menten", table=table)["sse"])


def test_models_may_go_by_their_other_names(api):
    answer = api("compare", **SIPS, models="4PL, Monod, cubic, Freundlich isotherm")
    expected = {"dose-response", "michaelis-menten", "polynomial", "freundlich"}
    assert sorted(names(answer["ranking"])) == sorted(expected)


def test_all_finds_the_curve_among_every_family(api):
    answer = api("compare", **CALCULATORS["damped-sine"].example, models="all")
    assert names(answer["ranking"])[0] == "damped-sine"
    assert len(answer["ranking"]) + len(answer["omitted"]) > 50


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({"x": "1 2 3 4", "y": "1 2 3 5"}, "x", "at least 5 points"),
        ({"models": "langmur"}, "models", "Did you mean langmuir?"),
        ({"models": "robust"}, "models", "cannot be ranked"),
        ({"models": "none"}, "models", "Choose some"),
        ({"formulas": "a*x\nln(y) = a + b*x"}, "formulas", "solve it for y"),
        ({"formulas": "a*(x"}, "formulas", "a*(x"),
        ({"formulas": "\n".join(f"a*x^{k}" for k in range(1, 22))}, "formulas", "At most 20"),
    ],
)
def test_refusals(api, fields, field, message):
    assert message in api("compare", 422, **ISOTHERM | fields)["errors"][field][0]
