import re

import numpy as np
import pytest

import leastwise
from leastwise.models.catalogue import CALCULATORS
from tests.reporting.support import TWO_ENZYMES, real
from tests.samples import EIGHT
from tests.shared import needs_shared_data


def summary(name, table=None, **fields):
    return leastwise.fit(name, table, **fields).summary


def test_a_line_gives_its_slope_in_the_users_names_and_units():
    table = {"Load (N)": EIGHT["x"], "Length (mm)": [-y for y in EIGHT["y"]]}
    assert summary("linear", table) == (
        "Length falls by 0.64 ± 0.06 mm per N of Load (95% interval 0.50 to 0.78, n = 8). "
        "The intercept is −0.5 ± 0.5, and R² = 0.955."
    )


def test_a_trend_is_claimed_exactly_when_the_interval_leaves_out_zero():
    random, claims = np.random.default_rng(2), []
    for _ in range(60):
        fit = leastwise.fit(
            "linear", x=np.arange(9), y=random.normal(np.arange(9) / 4), confidence=90
        )
        slope = fit.parameters["beta"]
        if not any(note.level == "warning" for note in fit.notes):
            claims.append("no clear trend" not in fit.summary)
            assert claims[-1] == (slope.low > 0 or slope.high < 0)
    assert 10 < sum(claims) < len(claims) - 10


def test_named_parameters_come_with_their_intervals():
    assert summary("michaelis-menten", **CALCULATORS["michaelis-menten"].example).endswith(
        "Km = 0.064 ± 0.008 (95% interval 0.047 to 0.086, n = 12)."
    )


def test_a_parameter_with_no_limit_is_not_quoted():
    text = summary("michaelis-menten", x=[1, 2, 3, 4, 5, 6], y=[2.1, 3.9, 6.2, 7.8, 10.1, 11.9])
    assert text.startswith("The data do not determine Vmax and Km")


def test_a_falling_curve_has_an_ic50():
    example = CALCULATORS["dose-response"].example
    falling = [104 - float(y) for y in example["y"].split(",")]
    assert summary("dose-response", x=example["x"], y=falling).startswith("IC50 = 3.09 ± 0.10")


def test_a_derived_quantity_that_was_asked_for_is_quoted():
    fields = {
        "x": [0.2, 0.4, 0.6, 0.8, 1],
        "y": [0.9, 1.27, 1.56, 1.79, 2.01],
        "y_transform": "y^2",
    }
    assert "g = 9.81 ± 0.06" in summary("linear", **fields, derive="g = 4*pi^2/beta")


def test_a_dated_series_has_its_slope_by_the_year():
    dates = [f"{year}-01-01" for year in range(2001, 2022, 4)]
    text = summary("robust", x=dates, y=[0, 8.1, 16, 23.9, 32, 40], method="theil-sen")
    assert text.startswith("y rises by 2.00")
    assert "per year" in text
    assert "Mann-Kendall test finds a trend (τ = 1, p = 0.0085)" in text


def test_a_response_surface_names_its_peak():
    a, b = (each.ravel() for each in np.meshgrid([0, 5, 10.0], [0, 5, 10.0]))
    table = {"pH": a, "time": b, "yield": 90 - (a - 4) ** 2 - (b - 7) ** 2}
    assert summary("plane", table, squares=True).endswith(
        "maximum of 90.0 at pH = 4.0 and time = 7.0."
    )


@pytest.mark.parametrize(
    ("second", "claims"),
    [
        (lambda x: 3 * x, ["The slopes differ between a and b", "higher for b"]),
        (lambda x: x + 4, ["no evidence that the slopes differ", "one slope, the heights differ"]),
        (lambda x: x, ["no evidence that the lines differ"]),
    ],
)
def test_lines_are_compared_by_slope_and_then_by_height(second, claims):
    x, noise = np.arange(6.0), np.array([0.1, -0.2, 0, 0.2, -0.1, 0])
    fields = {"x": [*x, *x], "y": [*(x + noise), *(second(x) - noise)], "group": [*"aaaaaabbbbbb"]}
    text = summary("linear", **fields)
    assert [claim for claim in claims if claim in text] == claims
    assert ("height" in text) == ("no evidence that the slopes" in claims[0])


def test_a_group_that_failed_is_owned_up_to():
    fields = {name: [*values, values[0]] for name, values in TWO_ENZYMES.items()}
    fields["group"][-1] = "lone"
    assert summary("michaelis-menten", **fields).endswith("1 group could not be fitted.")


def test_close_models_are_not_told_apart():
    fit = leastwise.fit("compare", **EIGHT)
    assert fit.ranking[1].aicc - fit.ranking[0].aicc < 2
    assert "cannot tell" in fit.summary
    assert "cannot tell" not in summary("compare", **CALCULATORS["langmuir"].example)


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "data", "fields", "words"),
    [
        (
            "michaelis-menten",
            "Puromycin",
            {"x_column": "conc", "y_column": "rate", "group_column": "state"},
            "Vmax differs between treated and untreated (F(1, 19) = 25.5, p < 0.001). "
            "There is no evidence that Km does (p = 0.21).",
        ),
        ("linear", "engel", {}, "0.49 ± 0.07 per unit of income (95% interval 0.35 to 0.62, allow"),
        ("linear", "huron", {}, "no clear trend in level"),
        (
            "multiple",
            "mtcars",
            {"x_column": ["wt", "hp"], "y_column": "mpg"},
            "falls by 3.9 ± 0.6 per unit of wt",
        ),
        ("method-comparison", "creatinine", {}, "no evidence of a bias between plasma"),
    ],
)
def test_public_data(name, data, fields, words):
    assert words in summary(name, real(data), **fields)


@pytest.mark.parametrize(
    ("table", "fields", "start"),
    [
        ("t (mm:ss),T\n0:30,80\n1:30,70\n2:30,60", {}, "T falls by 10 per minute"),
        ("c (mM),yield\n1,20%\n2,40%\n3,60%", {}, "yield rises by 0.2 per mM of c"),
        ("a,b\n1,2\n2,4\n3,6", {"y_label": "C_{max} (m^2)"}, "Cmax rises by 2 m² per unit of a"),
        ("c,OD 1,OD 2\n1,2,2\n2,4,4\n3,6,6", {"y_column": ["OD 1", "OD 2"]}, "OD rises"),
        ("c,Rep 1,Rep 2\n1,2,2\n2,4,4\n3,6,6", {}, "y rises"),
    ],
)
def test_names_and_units_are_those_of_what_was_fitted(table, fields, start):
    assert summary("linear", table, **fields).startswith(start)


def test_a_place_along_dates_is_told_as_a_date():
    days = np.arange(0, 100, 8)
    y = 50 * np.exp(-((days - 45.3) ** 2) / 450) + np.resize([0.5, -0.5, 0], len(days))
    text = summary("gaussian", x=(np.datetime64("2024-01-01") + days).astype(str).tolist(), y=y)
    assert text.startswith("μ = 2024-02-15")


@pytest.mark.parametrize(
    ("name", "units"),
    [
        ("michaelis-menten", ["U", "mM"]),
        ("dose-response", ["mM", ""]),
        ("exponential-plateau", ["per mM", "mM", "U"]),
        ("freundlich", ["", ""]),
        ("gaussian", ["mM", "mM", ""]),
    ],
)
def test_parameters_have_their_units_where_those_are_plain(name, units):
    x, y = ([*map(float, CALCULATORS[name].example[each].split(","))] for each in "xy")
    text = summary(name, {"c (mM)": x, "v (U)": y})
    assert re.findall(r"± [\d.]+ ?([^(]*?) ?\(", text) == units
