"""What the three calculators say, on the page, in the workbook and in JSON."""

import io
import json
import re

import numpy as np
import openpyxl
import pytest

import leastwise
from leastwise.models.catalogue import CALCULATORS
from leastwise.plotting.pictures.observations import jittered
from tests.pages import Visitor, labels_in
from tests.saving.analyses import BUDWORMS

SECTIONS = ["goodness", "diagnostics", "classification", "copies", "data"]
LEAST_SQUARES = re.compile(
    r"(?i)least.squares|R²|\bSSE\b|sums?.of.squares|variance in|of the estimate|Durbin|AICc|σ"
    r"|analysis of variance|prediction band|new observation|Q-Q|scatter"
)
ASKED = {"predict_x": "3", "predict_y": "0.5", "draw": "band,equation"}
RESULTS = {
    name: (name, {**CALCULATORS[name].example, **ASKED})
    for name in ("logistic", "poisson", "lethal-dose")
} | {
    "groups": ("lethal-dose", {"table": BUDWORMS, "group_column": "Sex", **ASKED}),
    "shared": ("lethal-dose", {"table": BUDWORMS, "group_column": "Sex", "share": "beta"}),
    "terms": ("logistic", {"table": BUDWORMS, "x_column": ["Dose", "Sex"], "interactions": "on"}),
    "overdispersed": ("poisson", {"x": "1,2,3,4,5,6,7,8", "y": "2,30,4,50,9,90,30,160"}),
}


@pytest.mark.parametrize(("calculator", "fields"), RESULTS.values(), ids=RESULTS)
def test_nothing_of_least_squares_leaks_in(client, calculator, fields):
    page = Visitor(client, calculator).send(show=SECTIONS, source="auto", **fields)
    words = [page.text("#result"), *(each["alt"] for each in page.page.select("#result img"))]
    assert "Deviance" in words[0]

    def asked(**more):
        return client.post(f"/api/{calculator}", data=fields | more)

    book = openpyxl.load_workbook(io.BytesIO(asked(download="xlsx").data))
    words += [str(cell) for sheet in book for row in sheet.values for cell in row if cell]
    words += labels_in(asked(download="svg").data)
    answer = asked().json
    words += re.findall(r': "(.*?)"', json.dumps(answer, ensure_ascii=False))
    assert [found[0] for text in words if (found := LEAST_SQUARES.search(text or ""))] == []
    keys = "r r_squared adjusted_r_squared sse standard_error f anova aicc durbin_watson sigma_y"
    for part in (answer, *answer.get("groups", [])):
        assert [key for key in keys.split() if part.get(key) is not None] == []


def test_the_first_screen_has_only_x_y_and_the_total(client):
    boxes = Visitor(client, "logistic").page.select("form textarea")
    assert [box["name"] for box in boxes if not box.find_parent("details")] == ["x", "y", "trials"]


@pytest.mark.parametrize(
    ("calculator", "fields", "sentence"),
    [
        (
            "logistic",
            {"x": ["placebo", "drug"], "y": [30, 10], "trials": 100},
            "The odds of response are lower for x = drug (odds ratio 0.26, 95% interval 0.114 to",
        ),
        (
            "logistic",
            {"x": [1, 2, 3, 4], "y": [5, 6, 4, 5], "trials": 10},
            "no clear effect of x on",
        ),
        (
            "poisson",
            {"x": [0, 1, 2], "y": [100, 200, 400]},
            "mean of y rises with x (rate ratio 2.00",
        ),
        (*RESULTS["groups"], "may be parallel (χ²(1) = 1.8, p = 0.18). LD50 for F is 2.1 times"),
        (
            "lethal-dose",
            {"x": [1, 2, 4] * 2, "y": [1, 25, 49, 15, 25, 35], "trials": 50, "group": [*"aaabbb"]},
            "so no one relative potency holds",
        ),
        ("lethal-dose", {"x": [1, 2, 4], "y": [6, 6, 6], "trials": 20}, "give no LD50"),
        ("lethal-dose", {"x": [1, 2, 4], "y": [19, 9, 2], "trials": 20}, "counting survivors"),
        ("lethal-dose", {"x": [1, 2, 4], "y": [2, 9, 30], "trials": 99}, "an extrapolation"),
    ],
)
def test_the_sentence(api, calculator, fields, sentence):
    assert sentence in api(calculator, **fields)["summary"]


def test_overdispersion_widens_the_errors_that_the_page_uses(client, api):
    calculator, fields = RESULTS["overdispersed"]
    answer = api(calculator, **fields)
    usual, sound = (each["parameters"]["beta1"] for each in (answer, answer["sound"]))
    assert sound["standard_error"] == pytest.approx(
        usual["standard_error"] * answer["dispersion"] ** 0.5
    )
    page = Visitor(client, calculator).send(**fields).text("#result")
    assert f"{sound['ratio']['high']:.2f}" in page
    assert f"{usual['ratio']['high']:.2f}" not in page


def test_groups_are_headed_by_the_line_on_the_links_scale(client):
    page = Visitor(client, "lethal-dose").send(source="auto", **RESULTS["groups"][1])
    assert "probit(P(Dead)) = α + β·log10(Dose)" in page.text("#result")


def test_outcomes_at_one_x_do_not_hide_each_other():
    outcomes = np.tile([0.0, 1], 8)
    heights = jittered(np.repeat([1.0, 2], 8), outcomes)
    assert (np.abs(heights - 0.5) >= 0.5).all()
    assert (heights.round() == outcomes).all()
    assert np.diff(np.sort(heights.reshape(2, 8))).min() > 0.012


def rate(trial, count=100):
    rng = np.random.default_rng(7)
    return np.mean([trial(rng) for _ in range(count)])


def test_overdispersed_counts_with_no_trend_seldom_get_one():
    def trial(rng):
        y = rng.poisson(8 * rng.gamma(3, 1 / 3, 40))
        return bool(leastwise.fit("poisson", x=np.arange(40), y=y).claims)

    assert rate(trial) < 0.12  # The usual errors would claim one in three.


def test_a_hump_is_warned_of_and_a_straight_line_is_not():
    rng, x = np.random.default_rng(2), np.linspace(-3, 3, 300)
    for linear, expected in ((2 - x * x + x / 3, ["curvature"]), (x, [])):
        fit = leastwise.fit("logistic", x=x, y=rng.binomial(1, 1 / (1 + np.exp(-linear))))
        assert [note.code for note in fit.notes if note.code != "no_effect"] == expected
