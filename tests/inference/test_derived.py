from math import inf, log, pi

import numpy as np
import pytest
from scipy import stats

import leastwise
from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT

PENDULUM = {"x": "0.2,0.4,0.6,0.8,1,1.2", "y": "0.8281,1.5876,2.4336,3.2041,4.0401,4.7961"}


def test_a_function_of_one_parameter_takes_its_interval():
    result = leastwise.fit("linear", **PENDULUM, derive="g = 4*pi^2/beta")
    g, slope = result.derived["g"], result.parameters["beta"]
    assert [g.value, g.low, g.high] == pytest.approx(
        [4 * pi**2 / each for each in (slope.value, slope.high, slope.low)]
    )
    assert g.standard_error == pytest.approx(0.07179311772484451)


@pytest.mark.parametrize(
    ("formula", "ends"),
    [
        ("1/alpha", lambda high: (1 / high, inf)),
        ("ln(alpha)", lambda high: (-inf, log(high))),
        ("sqrt(alpha)", lambda high: (0, high**0.5)),
    ],
)
def test_an_interval_that_holds_zero_opens_at_a_pole_and_stops_at_an_edge(formula, ends):
    result = leastwise.fit("linear", **EIGHT, derive=f"q = {formula}")
    intercept, found = result.parameters["alpha"], result.derived["q"]
    assert intercept.low < 0
    assert (found.low, found.high) == pytest.approx(ends(intercept.high))


@pytest.mark.parametrize(
    ("formula", "slopes"), [("-alpha/beta", [-11 / 7, 66 / 49]), ("alpha^2", [12 / 11, 0])]
)
def test_any_other_has_t_errors_by_the_delta_method(formula, slopes):
    result = leastwise.fit("linear", **EIGHT, derive=f"q = {formula}")
    found, error = (
        result.derived["q"],
        (slopes @ np.array(result.covariance.matrix) @ slopes) ** 0.5,
    )
    margin = stats.t.ppf(0.975, 6) * error
    assert [found.standard_error, found.low, found.high] == pytest.approx(
        [error, found.value - margin, found.value + margin]
    )


def test_a_positive_quantity_has_them_on_the_log_scale():
    example = CALCULATORS["dose-response"].example
    result = leastwise.fit("dose-response", **example, derive="width = ec90/ec10")
    t = stats.t.ppf(0.975, result.degrees_of_freedom)
    for found in (result.derived["ec90"], result.derived["width"]):
        factor = np.exp(t * found.standard_error / found.value)
        assert [found.low, found.high] == pytest.approx(
            [found.value / factor, found.value * factor]
        )
    hill = result.parameters["hill"].value
    assert result.derived["width"].value == pytest.approx(81 ** (1 / abs(hill)))


def test_a_typed_quantity_may_replace_a_declared_one():
    example = CALCULATORS["exponential-plateau"].example
    result = leastwise.fit("exponential-plateau", **example, derive="tau = 60/k")
    assert result.derived["tau"].value == pytest.approx(60 / result.parameters["k"].value)


def test_a_line_may_use_the_names_that_the_page_prints():
    doses = {"x": [0.01, 0.1, 0.3, 1, 3, 10, 100], "y": [99, 91, 75, 52, 24, 10, 2]}
    result = leastwise.fit("dose-response", **doses, derive="pIC50 = -log10(IC50)")
    assert result.derived["pIC50"].low == pytest.approx(-np.log10(result.parameters["ec50"].high))
    table = {"wt": EIGHT["x"], "hp": [3, 1, 4, 1, 5, 9, 2, 6], "mpg": EIGHT["y"]}
    result = leastwise.fit("multiple", table, y_column="mpg", derive="q = 2*wt")
    assert result.derived["q"].value == pytest.approx(2 * result.parameters["beta1"].value)


def test_fixed_parameters_are_constants():
    result = leastwise.fit("linear", **EIGHT, fix_alpha=2, derive="q = alpha*beta\nr = 3*alpha")
    assert result.derived["q"].high == pytest.approx(2 * result.parameters["beta"].high)
    assert (result.derived["r"].value, np.isnan(result.derived["r"].low)) == (6, True)


def test_an_undefined_quantity_is_said_to_be(api):
    answer = api("linear", **EIGHT, derive="q = ln(-beta)")
    assert answer["derived"]["q"]["value"] is None
    assert [note["code"] for note in answer["notes"]] == ["undefined_quantity"]
