import numpy as np
import pytest
import statsmodels.api as sm

from leastwise.fitting.options import Options
from leastwise.formula.evaluation import evaluate
from leastwise.formula.expression import Equation
from leastwise.models.catalogue import CALCULATORS
from tests.models.test_library import example_of
from tests.samples import sample_of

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
    assert len(ranking) + len(answer["omitted"]) == 13
    assert sum(entry["weight"] for entry in ranking) == pytest.approx(1)
    gap = second["aicc"] - first["aicc"]
    assert first["weight"] / second["weight"] == pytest.approx(np.exp(gap / 2))
    assert names(answer["omitted"]) == ["polynomial", "dose-response", "gaussian", "sine"]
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


def test_all_sets_aside_only_the_models_that_are_far_behind(api):
    screened = api("compare", **SIPS, models="all")
    full = api("compare", **SIPS, models="adsorption")["ranking"]
    near = {entry["calculator"] for entry in full if entry["delta"] < 6}
    assert near <= {*names(screened["ranking"])}
    assert "far behind" in reasons(screened)["sine"]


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


STEPS = np.arange(0, 41.0, 2)
EVERYDAY = {
    "exponential-plateau": 21 + 65 * np.exp(-STEPS / 9),
    "logistic-growth": 90 / (1 + np.exp(-0.3 * (STEPS - 18))),
    "gaussian": 5 + 80 * np.exp(-((STEPS - 20) ** 2) / 30),
    "sine": 40 + 30 * np.sin(STEPS / 2.5),
}


def with_noise(y, seed=0):
    return {"x": STEPS.tolist(), "y": (y + np.random.default_rng(seed).normal(0, 0.5, 21)).tolist()}


@pytest.mark.parametrize("name", EVERYDAY)
def test_the_everyday_shapes_are_tried_by_default(api, name):
    ranking = api("compare", **with_noise(EVERYDAY[name]))["ranking"]
    assert name in names(entry for entry in ranking if entry["delta"] < 4)


def test_a_winner_that_misfits_gets_no_share_of_the_evidence_and_the_library_is_offered(api):
    data = with_noise(40 + 30 * np.exp(-STEPS / 25) * np.sin(STEPS / 2))
    answer = api("compare", **data)
    assert "of the evidence" not in answer["summary"]
    assert "none of these models may be right" in answer["summary"]
    remedy = answer["notes"][0]["remedies"][0]
    assert names(api("compare", **data, **remedy["fields"])["ranking"])[0] == "damped-sine"


def test_noise_has_no_winner(api):
    answers = [api("compare", **with_noise(10, seed)) for seed in range(4)]
    assert all(not each["claims"] and "flat line" in each["summary"] for each in answers)


def test_groups_are_ranked_alone_and_together(api):
    parts = [with_noise(y + 1, seed) for seed, y in enumerate([3 * STEPS, STEPS**2 / 9])]
    both = {name: parts[0][name] + parts[1][name] for name in "xy"}
    fields = {"models": "linear, quadratic", "weights": "1/y"}
    answer = api("compare", **both, group=["a"] * 21 + ["b"] * 21, **fields)
    for group, part in zip(answer["groups"], parts, strict=True):
        assert group["ranking"] == api("compare", **part, **fields)["ranking"]
    # Together, each group has its own terms in one weighted regression.
    y, terms = np.array(both["y"]), [np.kron(np.eye(2), np.vander(STEPS, k)) for k in (3, 2)]
    fuller, simpler = (sm.WLS(y, columns, 1 / y).fit() for columns in terms)
    [test] = answer["nested_tests"]
    assert (test["f"], test["p"], test["df1"]) == pytest.approx(fuller.compare_f_test(simpler))
    penalties = [2 * k * 42 / (42 - k - 1) for k in (7, 5)]
    gap = 2 * (fuller.llf - simpler.llf) - penalties[0] + penalties[1]
    assert answer["ranking"][1]["delta"] == pytest.approx(gap)


def test_several_predictors_get_their_own_models(api):
    example = CALCULATORS["plane"].example
    ranking = api("compare", **example)["ranking"]
    assert sorted(names(ranking)) == ["multiple"] * 3 + ["power-plane"]
    for entry in ranking:
        alone = api(entry["calculator"], **example, **entry["fields"])
        assert entry["sse"] == pytest.approx(alone["sse"])


def test_typed_formulas_are_tested_against_those_that_they_contain(api):
    formulas = ["V*x/(K + x)", "V*x^h/(K^h + x^h)", "A*(1 - exp(-k*x)) + c"]
    tests = api("compare", **SIPS, models="none", formulas="\n".join(formulas))["nested_tests"]
    assert [[test["simpler"], test["fuller"]] for test in tests] == [formulas[:2]]


def test_the_models_that_are_ticked_are_drawn(client):
    fields = {**ISOTHERM, "download": "svg", "curves": ["Line", "Logarithmic"]}
    figure = client.post("/api/compare", json=fields).text
    assert all(title in figure for title in ("Michaelis-Menten", "Line", "Logarithmic"))
    assert "Power law" not in figure


@pytest.mark.parametrize(
    ("fuller", "simpler"),
    [(each, name) for each in CALCULATORS.values() for name in getattr(each, "contains", ())],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_model_passes_through_each_curve_that_it_is_said_to_contain(fuller, simpler):
    points = example_of(CALCULATORS[simpler]).predictors
    if simpler == "linear":
        y = 2 + 3 * points[0]
    else:
        typical = CALCULATORS[simpler].typical | ({"b": -0.5} if simpler == "exponential" else {})
        y = evaluate(Equation(CALCULATORS[simpler].curve.expression, typical), points)
    fit = fuller.fit(sample_of(*points, y), Options(intervals=False))
    assert fit.statistics.r_squared == pytest.approx(1, abs=1e-9)
