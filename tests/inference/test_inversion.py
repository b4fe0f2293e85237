from math import pi, sqrt

import numpy as np
import pytest
from scipy import stats

import leastwise
from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT, lists

PARABOLA = {"x": "-2,-1,0,1,2,3", "y": "4,1,0,1,4,9"}
SATURATION = {"x": "20,50,100,200,400,800", "y": "410,820,1290,1730,2110,2340"}


@pytest.mark.parametrize("replicates", [1, 4])
def test_a_line_gives_fiellers_interval(api, replicates):
    variance, slope, gap = 14 / 33, 7 / 11, 6 - 5
    reach = stats.t.ppf(0.975, 6) ** 2 * variance
    spread = 1 / replicates + 1 / 8
    ends = 7 + np.roots([slope**2 - reach / 132, -2 * slope * gap, gap**2 - reach * spread])
    (found,) = api("linear", **EIGHT, predict_y=6, replicates=replicates)["inverse_predictions"]
    error = sqrt(variance * (spread + (gap / slope) ** 2 / 132)) / slope
    assert [found[key] for key in ("x", "standard_error", "low", "high")] == pytest.approx(
        [60 / 7, error, *sorted(ends)], rel=1e-12
    )
    own = 7 + np.roots([slope**2 - reach / 132, -2 * slope * gap, gap**2 - reach / 8])
    assert [found["mean_low"], found["mean_high"]] == pytest.approx(sorted(own), rel=1e-12)


@pytest.mark.parametrize(
    "options", [{}, {"weights": "1/y2"}, {"y_error": 0.5}, {"standard_errors": "hc3"}]
)
def test_the_closed_form_agrees_with_the_search(api, options):
    fields = {**EIGHT, **options, "predict_y": np.linspace(0.5, 30, 600).tolist()}
    closed = api("linear", **fields)["inverse_predictions"]
    searched = api("formula", formula="a + exp(b)*x", **fields)["inverse_predictions"]
    for key in ("x", "standard_error", "low", "high", "mean_low", "mean_high"):
        assert [each[key] for each in closed] == pytest.approx([each[key] for each in searched])


@pytest.mark.parametrize("replicates", [{}, {"replicates": 2}])
def test_each_row_of_two_pasted_columns_is_one_unknown(api, replicates):
    pasted = api("linear", **EIGHT, predict_y="5.5\t6.5\n3\t4\n7\t", **replicates)
    means = api("linear", **EIGHT, predict_y="6, 3.5, 7", replicates="2, 2, 1")
    assert pasted["inverse_predictions"] == means["inverse_predictions"]


def test_replicates_may_not_contradict_the_columns(api):
    answer = api("linear", 422, **EIGHT, predict_y="5.5\t6.5\n3\t4", replicates=3)
    assert list(answer["errors"]) == ["replicates"]


@pytest.mark.parametrize(
    ("calculator", "fields", "root", "others"),
    [
        ("polynomial", {**PARABOLA, "predict_y": 6.25}, 2.5, [-2.5]),
        ("polynomial", {**PARABOLA, "predict_y": 0}, 0, []),
        ("polynomial", {**PARABOLA, "predict_y": 1e-8}, -1e-4, [1e-4]),
        ("polynomial", {**PARABOLA, "predict_y": 1e6}, 1000, [-1000]),
        ("polynomial", {**PARABOLA, "predict_y": -1}, None, []),
        ("linear", {"x": "1,2,3", "y": "5,5,5", "predict_y": 5}, None, []),
        ("linear", {"x": "1,2,3", "y": "0.3,0.5,0.7", "predict_y": 0.1}, 0, []),
        ("michaelis-menten", {**SATURATION, "predict_y": 3000}, None, []),
        ("exponential", {"x": "0,1,2", "y": "1,2,4", "predict_y": 0}, None, []),
        (
            "exponential",
            {"x": "0,1,2", "y": "1,2,4", "predict_y": -1, "method": "direct"},
            None,
            [],
        ),
        ("power", {"x": "1,2,3", "y": "1,4,9", "predict_y": 1e-12}, 1e-6, []),
        ("hyperbolic", {"x": "1,3,5", "y": "6,3,2", "predict_y": 1200}, -0.99, []),
    ],
)
def test_roots(api, calculator, fields, root, others):
    (found,) = api(calculator, **fields)["inverse_predictions"]
    assert found["x"] == (root and pytest.approx(root, rel=1e-6))
    assert found["other_roots"] == pytest.approx(others, rel=1e-6)


def test_an_oscillation_lists_its_other_roots(api):
    x = np.linspace(0.5, 7, 30)
    answer = api("formula", **lists(x, 2 * np.sin(x)), formula="a*sin(x)", predict_y=1)
    (found,) = answer["inverse_predictions"]
    assert found["x"] == pytest.approx(pi / 6)
    assert any(root == pytest.approx(5 * pi / 6) for root in found["other_roots"])


def test_intervals_may_be_open(api):
    (weak,) = api("linear", x="1,2,3,4,5", y="2,4,1,5,3", predict_y=3.5)["inverse_predictions"]
    assert (weak["x"], weak["low"], weak["high"]) == (pytest.approx(14 / 3), None, None)
    (plateau,) = api("langmuir", **SATURATION, predict_y=2660)["inverse_predictions"]
    assert (plateau["low"] > 800, plateau["high"], plateau["extrapolated"]) == (True, None, True)


INVERTIBLE = [
    name
    for name, each in CALCULATORS.items()
    if "predict_y" in each.takes and {"x", "y"} <= each.example.keys() and not each.families
]


@pytest.mark.parametrize("name", INVERTIBLE)
def test_each_band_holds_the_reading_at_the_ends_of_its_interval(name):
    example = CALCULATORS[name].example
    result = leastwise.fit(name, **example)
    given, sought = ("x", "y") if name == "x-on-y" else ("y", "x")
    backward, forward = (result.invert, result.predict)[:: -1 if name == "x-on-y" else 1]
    reading = float(np.median(np.array(example[given].split(","), float)))
    (found,) = backward(reading)
    assert getattr(forward(getattr(found, sought))[0], given) == pytest.approx(reading)
    for keys in (("low", "high"), ("mean_low", "mean_high")):
        places = [place for key in keys if np.isfinite(place := getattr(found, key))]
        for end in forward(places):
            assert pytest.approx(reading) in [getattr(end, key) for key in keys]


def test_dates_go_in_and_come_out(api):
    data = {"x": "2024-01-01, 2024-01-11, 2024-01-21", "y": "0, 1, 2"}
    answer = api("linear", **data, predict_x="2024-01-31", predict_y=1.5)
    assert answer["predictions"][0]["y"] == pytest.approx(3)
    assert answer["inverse_predictions"][0]["date"] == "2024-01-16"


def test_hidden_extrapolation(api):
    data = {"y": "5.1,5.9,11.2,11.8,17.1,18.0", "x1": "1,2,3,4,5,6", "x2": "2,1,4,3,6,5"}
    predictions = api("plane", **data, predict_x=[[3.5, 3], [1, 6]])["predictions"]
    assert [each["extrapolated"] for each in predictions] == [False, True]
