from math import sqrt

import pytest

from tests.samples import EIGHT

SIX_ROWS = {"x1": "1,2,3,4,5,6", "x2": "2,1,4,3,6,5", "y": "5.1,5.9,11.2,11.8,17.1,18.0"}


def values(answer):
    return {name: parameter["value"] for name, parameter in answer["parameters"].items()}


def test_the_eight_point_example_by_hand(api):
    answer = api("linear", n=8, **EIGHT)
    assert answer["equation"] == "y = 0.545455 + 0.636364x"
    assert values(answer) == {"alpha": 6 / 11, "beta": 7 / 11}
    assert (answer["sse"], answer["f"], answer["r_squared"]) == (28 / 11, 126, 21 / 22)
    figures = [answer[name] for name in ("r", "standard_error", "sigma_x", "population_sigma_y")]
    assert figures == pytest.approx([sqrt(21 / 22), sqrt(14 / 33), sqrt(132 / 7), sqrt(7)], 1e-15)


@pytest.mark.parametrize(
    ("calculator", "fields", "expected"),
    [
        ("x-on-y", EIGHT, [-0.5, 1.5]),
        ("linear", {**EIGHT, "fix_alpha": 1}, [1, (364 - 56) / 524]),
        ("linear", {**EIGHT, "fix_alpha": "0", "method": "balanced"}, [0, 40 / 56]),
        ("linear", {**EIGHT, "fix_beta": "0,5"}, [1.5, 0.5]),
        ("linear", {"x": "2,2,2", "y": "1,2,3", "fix_alpha": 0}, [0, 1]),
        ("linear", {"x": "2e-9,4e-9,6e-9,8e-9,1e-8", "y": "1.1,2,3.1,3.9,5.1"}, [0.07, 495e6]),
        ("linear", {"x": "1,2,5", "y": "0,0,0", "y_error": "4.8,0.93,0.74"}, [0, 0]),
        ("polynomial", {"x": "1,2,3,4", "y": "3,9,19,33", "fix_beta1": 0}, [1, 0, 2]),
        (
            "plane",
            {"x1": "1,2,3,1,2,3", "x2": "1,1,2,3,4,5", "y": "0,2,10,4,14,28", "interactions": True},
            [-2, 0, 0, 2],
        ),
    ],
)
def test_exact_coefficients(api, calculator, fields, expected):
    assert [*values(api(calculator, **fields)).values()] == expected


def test_the_other_answer_stands_beside(api):
    balanced = api("linear", **EIGHT, fix_alpha=1)["alternatives"]["balanced"]
    assert values(balanced)["beta"] == (40 - 8) / 56
    assert values(api("x-on-y", **EIGHT)["alternatives"]["y-on-x"])["beta"] == 7 / 11


def test_through_the_origin_has_both_kinds_of_r_squared(api):
    answer = api("linear", x="1,2,3,4,5", y="10.2,10.9,12.1,12.8,14.1", fix_alpha=0)
    assert answer["r_squared"] == pytest.approx(-6.945557807779093)
    assert answer["r_squared_about_zero"] == pytest.approx(0.8967818944455416)
    assert answer["f"] is None


@pytest.mark.parametrize(
    ("x", "y", "undefined", "code"),
    [
        ("1,3", "2,8", "standard_error", "no_spare_points"),
        ("1,2,3", "0.1,0.1,0.1", "r", "constant_response"),
    ],
)
def test_an_undefined_figure_is_null_and_explained(api, x, y, undefined, code):
    answer = api("linear", x=x, y=y)
    assert answer[undefined] is None
    assert [note["code"] for note in answer["notes"]] == [code]


@pytest.mark.parametrize(
    ("calculator", "fields", "field", "words"),
    [
        ("linear", {**EIGHT, "n": 7}, "n", ["7", "8"]),
        ("linear", {"x": "1,2,3,4", "y": "5,7,9"}, "y", ["4", "3"]),
        ("linear", {"x": "1,2,3,4", "y": "5,7,1o.5,11"}, "y", ["1o.5"]),
        ("linear", {"x": "2,2,2", "y": "1,2,3"}, "x", ["Every x is 2"]),
        ("linear", {"x": "1", "y": "2"}, "x", ["2 parameters", "1 point"]),
        ("linear", {**EIGHT, "fix_alpha": "nan"}, "fix_alpha", ["nan"]),
        ("linear", {**EIGHT, "fix_alpha": 1, "fix_beta": 1}, "fix_beta", ["Every parameter"]),
        ("linear", {**EIGHT, "method": "balanced"}, "method", ["fixed intercept"]),
        ("polynomial", {"x": "1,2,2,3", "y": "1,4,5,9", "degree": 3}, "degree", ["4", "3"]),
        ("polynomial", {**EIGHT, "degree": 21}, "degree", ["1 to 20"]),
        ("multiple", {**SIX_ROWS, "x3": "3,3,7,7,11,11"}, "x3", ["x1 and x2"]),
        ("plane", {**SIX_ROWS, "x2": "7,7,7,7,7,7"}, "x2", ["Every x2 is 7"]),
    ],
)
def test_refusals_name_their_cause(api, calculator, fields, field, words):
    (message,) = api(calculator, 422, **fields)["errors"][field]
    assert all(word in message for word in words), message


@pytest.mark.parametrize("spelling", ["off", "OFF", "No", "FALSE", " ", False])
def test_a_checkbox_is_off_in_any_letter_case(api, spelling):
    assert "beta1_2" not in api("plane", **SIX_ROWS, interactions=spelling)["parameters"]


def test_a_formulas_alpha_is_no_intercept(api):
    answer = api("formula", **EIGHT, formula="alpha*x^2 + b*x + c", fix_alpha=0)
    assert answer["r_squared_about_zero"] is None
