"""Linear models as R writes them, against statsmodels' reading of the same text."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import leastwise

RANDOM = np.random.default_rng(4)
FRAME = pd.DataFrame(
    {
        "wt": RANDOM.uniform(1, 5, 30).round(2),
        "hp": RANDOM.uniform(50, 300, 30).round(),
        "cyl": np.tile([8, 4, 6], 10),
        "make": np.repeat(["west", "east"], 15),
    }
)
FRAME["mpg"] = (40 - 4 * FRAME.wt - 0.02 * FRAME.hp + RANDOM.normal(0, 1, 30)).round(1)
TABLE = FRAME.to_csv(index=False)


def reference(formula, frame=FRAME):
    text = formula.replace("factor(", "C(").replace("log(", "np.log(").replace("^", "**")
    return smf.ols(text, frame).fit()


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        ("mpg ~ wt + hp", ""),
        ("mpg ~ wt*hp + factor(cyl)", ""),
        ("log(mpg) ~ log(wt) + I(hp^2)", ""),
        ("mpg ~ 0 + make + factor(cyl) + wt", ""),
        ("mpg ~ wt - 1", ""),
        ("mpg ~ make/wt", ""),
        ("mpg ~ (wt + hp + make)^2 - wt:hp", ""),
        ("mpg ~ wt:hp", ""),
        ("mpg ~ . - cyl", "mpg ~ wt + hp + make"),
        ("mpg ~ poly(wt, 2, raw = TRUE)", "mpg ~ wt + I(wt^2)"),
        ("fit <- lm(d$mpg ~ d$wt + make, data = d)\nsummary(fit)", "mpg ~ wt + make"),
    ],
)
def test_the_coefficients_are_those_of_statsmodels(api, formula, meaning):
    answer, expected = api("formula", table=TABLE, formula=formula), reference(meaning or formula)
    found = [each["value"] for each in answer["parameters"].values() if not each["fixed"]]
    assert sorted(found) == pytest.approx(sorted(expected.params))
    assert answer["sse"] == pytest.approx(expected.ssr)


def test_lists_are_named_x_and_y(api):
    lists = {"x": [1, 2, 3, 4, 5], "y": [1, 4, 8, 17, 24]}
    assert (
        api("formula", **lists, formula="y ~ x + I(x^2)")["sse"]
        == api("polynomial", **lists)["sse"]
    )


def test_a_formula_with_parameters_is_still_read_as_one(api):
    assert [*api("formula", table=TABLE, formula="mpg ~ a + b*wt")["parameters"]] == ["a", "b"]
    table = {"a": [1, 2, 3, 4], "b": [2, 4, 7, 8]}
    assert [*api("formula", table=table, formula="y ~ a*x + b")["parameters"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("mpg ~ wt + hpp", "Did you mean “hp”?"),
        ("lm(mpg ~ wt*weight)", "no column “weight”"),
        ("lm(mpg ~ wt, weights = hp)", "weights is not read"),
        ("mpg ~ wt + wt^2", "I(wt^2)"),
        ("mpg ~ wt + (1 | make)", "Subject"),
        ("mpg ~ wt hp", "sign is missing"),
        ("mpg ~ wt + mpg", "being fitted"),
        ("glm(mpg ~ wt)", "Poisson"),
        ("mpg ~ 1", "needs a term"),
        ("mpg ~ wt +", "must use a column"),
    ],
)
def test_refusals(api, formula, message):
    assert message in api("formula", 422, table=TABLE, formula=formula)["errors"]["formula"][0]


def test_models_of_a_transformed_y_are_compared_and_the_result_pickles():
    result = leastwise.fit("compare", FRAME, formulas="log(mpg) ~ wt\nlog(mpg) ~ wt + hp")
    assert result.ranking[0].sse == pytest.approx(reference("log(mpg) ~ wt + hp").ssr)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_models_are_not_taken_for_nested_because_y_is_far_from_zero():
    frame = FRAME.assign(mpg=FRAME.mpg + 1e11)
    formulas = "mpg ~ hp\nmpg ~ wt + cyl\nmpg ~ wt + hp"
    tests = leastwise.fit("compare", frame, formulas=formulas).nested_tests
    assert [(test.simpler, test.fuller) for test in tests] == [("mpg ~ hp", "mpg ~ wt + hp")]


def test_nested_models_are_tested_on_the_rows_that_all_of_them_can_use():
    frame = FRAME.assign(hp=FRAME.hp.mask(FRAME.index == 3))
    chain = ["mpg ~ 1", "mpg ~ cyl", "mpg ~ factor(cyl)", "mpg ~ factor(cyl) + hp"]
    answer = leastwise.fit("compare", frame, formulas="\n".join([*chain, "mpg ~ wt"])).to_dict()
    found = {(test["simpler"], test["fuller"]): test["f"] for test in answer["nested_tests"]}
    pairs = [(a, b) for i, a in enumerate(chain) for b in chain[i + 1 :]] + [
        ("mpg ~ 1", "mpg ~ wt")
    ]
    fits = {name: reference(name, frame.dropna()) for name in (*chain, "mpg ~ wt")}
    assert found == pytest.approx({(a, b): anova_lm(fits[a], fits[b]).F[1] for a, b in pairs})
