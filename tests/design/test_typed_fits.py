import pickle

import numpy as np
import pytest

import leastwise
from tests.design.support import analysed, refusal

LENGTH = np.array([0.2, 0.4, 0.6, 0.8, 1.0, 1.2])
PERIOD = np.array([0.91, 1.26, 1.56, 1.79, 2.01, 2.19])
PENDULUM = {"T (s)": PERIOD, "L (m)": LENGTH, "mass": np.array([3, 1, 4, 1, 5, 9])}


def estimates(fit):
    return [(p.value, p.standard_error) for p in fit.parameters]


@pytest.mark.parametrize(
    "calculator", ["linear", "x-on-y", "polynomial", "power", "orthogonal", "robust"]
)
def test_a_transformed_fit_is_the_fit_of_the_transformed_values(calculator):
    ours = analysed(calculator, x=LENGTH, y=PERIOD, x_transform="1/x", y_transform="y^2")
    by_hand = analysed(calculator, x=1 / LENGTH, y=PERIOD**2)
    assert estimates(ours.fit) == estimates(by_hand.fit)


def test_error_bars_are_carried_by_the_derivative_on_both_axes():
    transforms = {"x_transform": "sqrt(x)", "y_transform": "1/y"}
    ours = analysed("orthogonal", x=LENGTH, y=PERIOD, x_error=0.01, y_error=0.02, **transforms)
    errors = {"x_error": 0.005 / np.sqrt(LENGTH), "y_error": 0.02 / PERIOD**2}
    by_hand = analysed("orthogonal", x=np.sqrt(LENGTH), y=1 / PERIOD, **errors)
    np.testing.assert_allclose(estimates(ours.fit), estimates(by_hand.fit), rtol=1e-9)


def test_each_group_is_transformed_by_itself():
    fields = {"x": [1, 2, 3, 4] * 2, "y": [1, 2, 4, 9, 1, 0, 3, 4], "group": [*"aaaabbbb"]}
    data = analysed("linear", **fields, y_transform="y^2").data
    assert data.by_group()["b"].sample().response.tolist() == [1, 0, 9, 16]


def test_a_formula_in_headings_chooses_its_columns_and_transforms_y():
    result = leastwise.fit("formula", PENDULUM, formula="T^2 = m*L + c", x_column="mass")
    result = pickle.loads(pickle.dumps(result))._analysed
    assert [*result.fit.values.values()] == pytest.approx(np.polyfit(LENGTH, PERIOD**2, 1))
    assert result.data.as_fitted.response.heading == "T² (s²)"
    assert "formula_columns" in [note.code for note in result.notes]


def test_a_formula_in_x_keeps_to_the_columns_chosen():
    result = analysed("formula", PENDULUM, formula="T = a*x", x_column="L", y_column="mass")
    assert result.data.dataset.response.heading == "mass"
    result = analysed("formula", PENDULUM, formula="T = a*x", x_column="L")
    assert result.data.dataset.response.heading == "T (s)"


@pytest.mark.parametrize(
    ("table", "fields", "field", "words"),
    [
        ({"t": LENGTH, "A": PERIOD}, {"formula": "A*exp(-k*t)"}, "formula", "needed as y"),
        (PENDULUM, {"formula": "T^2 = a*L", "y_transform": "ln(y)"}, "y_transform", "already"),
        (PENDULUM, {"formula": "ln(mass - 1) = a*L"}, "formula", "rows 2 and 4"),
        (PENDULUM, {"formula": "T = a*L", "x_transform": "ln(y)"}, "x_transform", "not known"),
        (PENDULUM, {"formula": "T = a*L", "x_transform": "2"}, "x_transform", "one variable"),
        (PENDULUM, {"formula": "T = a/(mass - 4)"}, "formula", "undefined at row 3"),
        (PENDULUM, {"formula": "(mass - 4)^2 = a*L", "y_error": 1}, "formula", "slope is 0"),
    ],
)
def test_refusals_name_their_cause(table, fields, field, words):
    error = refusal("formula", table, **fields)
    assert (error.field, words in error.message) == (field, True), error.message


def test_degrees_are_converted_both_ways_where_headings_say_so():
    incidence = np.arange(10.0, 80, 10)
    table = {
        "i (deg)": incidence,
        "r (°)": np.degrees(np.arcsin(np.sin(np.radians(incidence)) / 1.5)),
    }
    assert analysed("formula", table, formula="r = asin(sin(i)/n)").fit.values == pytest.approx(
        {"n": 1.5}
    )
    line = analysed("linear", table, x_transform="sin(i)", y_transform="sin(y)")
    assert line.fit.slope.value == pytest.approx(1 / 1.5)


def test_a_typed_cubic_in_timestamps_is_the_exact_polynomial():
    data = {"x": 1_700_000_000 + 600 * np.arange(12), "y": np.sin(np.arange(12)).round(3)}
    typed = analysed("formula", **data, formula="a + b*x + c*x^2 + d*x*x^2").fit
    built_in = analysed("polynomial", **data, degree=3).fit
    assert estimates(typed) == estimates(built_in)
    assert typed.residuals == pytest.approx(built_in.residuals, abs=1e-12)


@pytest.mark.parametrize(
    ("formula", "columns", "offset"),
    [
        ("a*x^3", [LENGTH**3], 0),
        ("x - a*x^2/2 + b*ln(x)", [-(LENGTH**2) / 2, np.log(LENGTH)], LENGTH),
        ("(a + b*x)/(1 + x) + 3", [1 / (1 + LENGTH), LENGTH / (1 + LENGTH)], 3),
        ("a*(x - 1)^2 + a + b*sqrt(x^2)", [(LENGTH - 1) ** 2 + 1, LENGTH], 0),
    ],
)
def test_any_linear_formula_agrees_with_numpy(formula, columns, offset):
    fit = analysed("formula", x=LENGTH, y=PERIOD, formula=formula).fit
    design = np.transpose(columns)
    values, (sse,), *_ = np.linalg.lstsq(design, PERIOD - offset)
    inverse = np.linalg.inv(design.T @ design)
    errors = np.sqrt(np.diag(inverse) * sse / (6 - len(columns)))
    np.testing.assert_allclose(estimates(fit), np.transpose([values, errors]), rtol=1e-9)
    np.testing.assert_allclose(fit.fitted, design @ values + offset, rtol=1e-9)
    leverages = np.diag(design @ inverse @ design.T)
    np.testing.assert_allclose(fit.leverages([LENGTH]), leverages, rtol=1e-8)


@pytest.mark.parametrize("formula", ["a*x + b*x", "a*(x + 0.1) + b*x + c"])
def test_terms_that_cannot_be_told_apart_still_get_an_answer_and_a_warning(formula):
    result = analysed("formula", x=LENGTH, y=PERIOD, formula=formula)
    assert "undetermined" in [note.code for note in result.notes]


def test_a_heading_in_the_wrong_unit_is_refused_until_it_is_transformed():
    table = {"T (°C)": [300, 350, 400, 450], "k": [0.11, 0.52, 2.1, 6.8]}
    assert "kelvins" in refusal("arrhenius", table).message
    assert (
        analysed("arrhenius", table, x_transform="T + 273.15").fit.sample.predictors[0][0] == 573.15
    )
