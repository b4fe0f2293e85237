import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import leastwise
from leastwise.design.term_tests import term_tests
from leastwise.fitting.parts import (
    StationaryPoint,
)
from tests.design.support import analysed, refusal
from tests.shared import SHARED_DATA, needs_shared_data

RANDOM = np.random.default_rng(3)
PLOTS = pd.DataFrame(
    {
        "rain": RANDOM.uniform(1, 9, 60).round(2),
        "sun": RANDOM.uniform(20, 40, 60).round(1),
        "soil": np.tile(["sand", "clay", "loam"], 20),
        "block": np.repeat([10, 2, 10, 2], [10, 20, 17, 13]),
        "crop": RANDOM.uniform(5, 9, 60).round(2),
    }
)
SOIL = "C(soil, levels=['sand', 'clay', 'loam'])"


def fitted(*columns, **fields):
    return analysed("multiple", PLOTS, x_column=list(columns), y_column="crop", **fields)


@pytest.mark.parametrize(
    ("columns", "fields", "formula"),
    [
        (["rain", "soil"], {}, f"rain + {SOIL}"),
        (["soil"], {"reference": "LOAM"}, "C(soil, Treatment('loam'))"),
        (
            ["rain", "soil", "block"],
            {"categorical": "block", "interactions": True},
            f"(rain + {SOIL} + C(block))**2",
        ),
        (["rain"], {"terms": "ln(sun)\nI(rain^2)"}, "rain + np.log(sun) + I(rain**2)"),
        (["rain"], {"terms": "rain:sun"}, "rain + rain:sun"),
        (["rain", "soil"], {"terms": "sun*soil"}, f"rain + {SOIL} + sun:{SOIL}"),
        (["rain"], {"terms": "1/sun", "interactions": True}, "rain*I(1/sun)"),
        (["rain", "soil"], {"squares": True}, f"rain + {SOIL} + I(rain**2)"),
        (["rain", "sun"], {"x_transform": "ln(x1); 1/sun"}, "np.log(rain) + I(1/sun)"),
    ],
)
def test_coefficients_and_type_two_tests_agree_with_statsmodels(columns, fields, formula):
    result, theirs = fitted(*columns, **fields), smf.ols(f"crop ~ {formula}", PLOTS).fit()
    ours = sorted((p.value, p.standard_error) for p in result.fit.parameters)
    wanted = sorted(zip(theirs.params, theirs.bse, strict=True))
    np.testing.assert_allclose(ours, wanted, rtol=1e-8)
    np.testing.assert_allclose(result.fit.fitted, theirs.fittedvalues, rtol=1e-10)

    tests = sorted(
        (t.f, t.df1, t.p) for t in term_tests(result.data.design.terms, result.fit, False, None)
    )
    table = anova_lm(theirs, typ=2)[["F", "df", "PR(>F)"]][:-1]
    np.testing.assert_allclose(tests, sorted(table.to_numpy().tolist()), rtol=1e-7)


def test_parameters_are_named_by_number_and_labelled_by_heading():
    result = fitted("rain", "block", categorical="block", terms="sun²", interactions=True)
    assert result.data.design.labels == {
        "beta1": "rain",
        "beta2[10]": "block = 10",
        "beta3": "sun²",
        "beta1_2[10]": "rain × block = 10",
    }


def test_points_are_given_with_level_names_and_the_columns_that_terms_use():
    fit = leastwise.fit("multiple", PLOTS, x_column="soil", y_column="crop", terms="ln(sun)")
    theirs = smf.ols("crop ~ soil + np.log(sun)", PLOTS).fit()
    wanted = theirs.get_prediction(pd.DataFrame({"soil": ["clay"], "sun": [30]})).summary_frame()
    (point,) = fit.predict("clay, 30")
    assert [point.y, point.mean_low] == pytest.approx(wanted.iloc[0, [0, 2]].tolist())


@needs_shared_data
def test_type_two_tests_with_weights_agree_with_car():
    """car::Anova(lm(mpg ~ wt*factor(cyl), mtcars, weights = 1/mpg^2))"""
    fields = {"x_column": ["wt", "cyl"], "y_column": "mpg", "categorical": "cyl"}
    path = SHARED_DATA / "real" / "mtcars.csv"
    result = analysed("multiple", path, **fields, interactions=True, weights="1/y2")
    found = [test.f for test in term_tests(result.data.design.terms, result.fit, False, None)]
    assert found == pytest.approx([28.5982742891769, 10.8668507820478, 1.2287596087967], 1e-10)


def test_a_category_beside_timestamps_is_exact():
    seconds, sides = 1_700_000_000 + np.arange(12), np.tile([0, 1], 6)
    y = 3 * np.arange(12) * sides + 5
    table = {"t": seconds, "side": np.array(["a", "b"])[sides], "y": y}
    fit = analysed("multiple", table, x_column=["t", "side"], interactions=True).fit
    assert [*fit.values.values()] == [5, 0, -5_100_000_000, 3]
    assert fit.surface.values([seconds / 1, sides / 1]).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("columns", "fields", "field", "words"),
    [
        (["rain"], {"terms": "ln(snow)"}, "terms", "no column “snow”"),
        (["rain"], {"terms": "crop^2"}, "terms", "being fitted"),
        (["rain"], {"terms": "ln(block - 2)"}, "terms", "undefined at rows 11, 12"),
        (["rain"], {"terms": "ln(sun); ln(sun^3)"}, "terms", "ln(sun³) can be worked out"),
        (["rain"], {"terms": "2*rain"}, "terms", "exactly from rain"),
        (["rain"], {"terms": "sqrt(soil)"}, "terms", "soil is a category"),
        (["rain"], {"terms": "rain^2", "x_transform": "ln(x)"}, "terms", "is transformed"),
        (["soil"], {"x_transform": "ln(soil)"}, "x_transform", "soil is a category"),
        (["soil"], {"reference": "peat"}, "reference", "soil has sand, clay and loam"),
        (["soil"], {"reference": ["sand", "soil = clay"]}, "reference", "only one"),
        (["rain"], {"reference": "sand"}, "reference", "No predictor is a category"),
        (["soil"], {"predict_x": "peat"}, "predict_x", "peat"),
    ],
)
def test_refusals_name_their_cause(columns, fields, field, words):
    error = refusal("multiple", PLOTS, x_column=columns, y_column="crop", **fields)
    assert (error.field, words in error.message) == (field, True), error.message


def test_an_empty_cell_of_two_categories_is_named():
    table = {"a": [*"ppqqpp"], "b": [*"uuuuvv"], "y": [1, 2, 3, 5, 4, 7]}
    error = refusal("multiple", table, x_column=["a", "b"], interactions=True)
    assert "a = q × b = v" in error.message


@pytest.mark.parametrize(
    ("signs", "y_transform", "kind"),
    [
        ((1, 1), "", "minimum"),
        ((-1, -1), "", "maximum"),
        ((1, -1), "", "saddle"),
        ((1, 1), "1/y", "maximum"),
    ],
)
def test_the_stationary_point_of_a_known_surface(signs, y_transform, kind):
    a, b = (grid.ravel() for grid in np.meshgrid([0.0, 1, 3, 4], [100.0, 110, 130]))
    y = 5000 + signs[0] * (a - 2) ** 2 + signs[1] * (b - 115) ** 2 + (a - 2) * (b - 115) / 2
    fields = {"y": 1 / y if y_transform else y, "y_transform": y_transform}
    fit = analysed("plane", x1=a, x2=b, **fields, squares=True, interactions=True).fit
    point = fit.stationary_point
    assert [*point.x, point.y] == pytest.approx([2, 115, 1 / 5000 if y_transform else 5000])
    assert (point.kind, point.extrapolated) == (kind, False)


def test_a_peak_beyond_the_data_says_so_and_a_category_has_none():
    x = np.arange(6.0)
    fit = analysed("multiple", {"x": x, "y": -((x - 9) ** 2)}, squares=True).fit
    assert fit.stationary_point == StationaryPoint((9,), 0, "maximum", True, (9, 0))
    fit = fitted("rain", "soil", squares=True).fit
    assert [note.code for note in fit.notes] == ["no_stationary_point"]
