"""Single results whose claims, sentences and figures are known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import leastwise
from leastwise.fitting.fit import Estimate
from leastwise.reporting.phrases import plus_minus
from tests.claims.experiments import wandering

NOISE = "10.3 10.8 10.3 8.7 10.9 10.4 9.5 10.6 10.4 10.3 10 10.5 9.3 9.8 9.5 10.6 10 9.7 9.2 9.7"
DOSES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]


def kinds(fit):
    return [claim.kind for claim in fit.claims]


def codes(fit):
    return [note.code for note in fit.notes]


def test_a_cycle_in_noise_is_not_quoted():
    fit = leastwise.fit("sine", x=range(20), y=NOISE)
    assert (kinds(fit), codes(fit)[0], "±" in fit.summary) == ([], "no_effect", False)


def test_a_model_that_is_linear_in_its_parameters_gets_the_plain_f_test():
    fit = leastwise.fit("polynomial", x=range(8), y=[1, 0, 2, 1, 4, 3, 7, 6])
    assert [claim.p for claim in fit.claims] == pytest.approx([fit.anova.p])


def test_too_few_points_are_said_to_be_so_and_the_fit_is_still_quoted():
    fit = leastwise.fit("exponential", x=[1, 2, 3], y=[2, 5, 7])
    assert (kinds(fit), "no_effect" in codes(fit)) == ([], False)
    assert "too few points" in fit.summary
    assert "b = 0.63" in fit.summary


def test_a_weak_effect_has_its_potency_as_a_limit():
    table = {"Dose (µM)": DOSES, "Viability": [100, 99, 101, 98, 97, 92, 80, 60]}
    fit = leastwise.fit("dose-response", table, fix_bottom=0, fix_top=100)
    assert fit.summary == "IC50 is above 30 µM, the highest dose (n = 8)."


def test_sens_slope_follows_mann_kendall_where_ties_end_its_interval_at_zero():
    fit = leastwise.fit("robust", x=range(8), y=[0, 0, 2, 1, 2, 2, 2, 3], method="theil-sen")
    assert [claim.p for claim in fit.claims] == [fit.mann_kendall.p]
    assert "ends at 0 because of ties" in fit.summary


def test_sens_slope_of_tied_values_does_not_overflow():
    x = [1 / 3, 2 / 3, 1000, 5000, 7000]
    assert leastwise.fit("robust", x=x, y=[2, 2, 2, 2, 3], method="theil-sen").n == 5


@pytest.mark.parametrize("fields", [{}, {"method": "theil-sen"}])
def test_too_few_independent_points_give_no_interval(fields):
    x = np.arange(400)
    y = np.sin(x / 16) + np.sin(x / 37)
    fit = leastwise.fit("robust" if fields else "linear", x=x, y=y, **fields)
    assert ("too few independent points" in fit.summary, kinds(fit)) == (True, [])
    assert ("±" in fit.summary, "interval" in fit.summary) == (False, False)


@pytest.mark.parametrize(("size", "correlation", "count"), [(100, 0.6, 1), (5000, 0.25, 2)])
def test_newey_west_is_offered_only_where_it_holds(size, correlation, count):
    fields = {"x": range(size), "y": wandering(np.random.default_rng(0), size, correlation)}
    [note] = leastwise.fit("linear", **fields).notes
    assert len(note.remedies) == count
    assert len(leastwise.fit("linear", **fields, standard_errors="newey-west").notes) == 2 - count


def test_a_wild_pair_at_the_end_of_a_line_is_named_and_not_its_neighbour():
    y = [1.1, 1.9, 3.1, 4.0, 4.9, 6.1, 7.0, 7.9, 9.1, 10.0, 19.1, 19.9]
    [note] = leastwise.fit("linear", x=range(12), y=y).notes
    assert (note.code, set(note.rows)) == ("outlier", {11, 12})


def test_a_weighted_limit_of_detection_holds_the_scatter_of_a_low_standard():
    x = np.repeat([0.5, 1, 5, 20], 3)
    y = [4.5, 5, 5.5, 9.5, 10, 10.5, 48.5, 50, 51.5, 194, 200, 206]
    fit = leastwise.fit("linear", x=x, y=y, weights="1/x2")
    error = fit.parameters["alpha"].standard_error
    assert fit.calibration.lod == pytest.approx(3.3 * np.hypot(0.5, error) / 10)


@pytest.fixture
def hill():
    random = np.random.default_rng(4)
    a, b = random.uniform(-1, 1, (2, 25))
    return a, b, random.normal(9 - 4 * (a - 0.2) ** 2 - 3 * b**2 + a * b, 0.3)


def test_a_surfaces_term_tests_and_vifs_are_about_the_means(hill):
    a, b, y = hill
    fit = leastwise.fit("plane", x1=a + 500, x2=b - 40, y=y, squares=True, interactions=True)
    data = pd.DataFrame({"a": a - a.mean(), "b": b - b.mean(), "y": y})
    full = smf.ols("y ~ a + b + I(a**2) + I(b**2) + I(a*b)", data).fit()
    without = [
        smf.ols(f"y ~ {terms} + I(a**2) + I(b**2)", data).fit().ssr for terms in ("b", "a + b")
    ]
    assert fit.term_tests[0].f == pytest.approx((without[0] - without[1]) / full.mse_resid)
    vifs = [variance_inflation_factor(full.model.exog, column) for column in range(1, 6)]
    assert [each.vif for each in fit.parameters.values()][1:] == pytest.approx(vifs)


def test_an_optimum_has_the_interval_of_the_delta_method(hill):
    a, b, y = hill
    place = "at = (beta1_2*beta2 - 2*beta2_2*beta1)/(4*beta1_1*beta2_2 - beta1_2^2)"
    fit = leastwise.fit("plane", x1=a, x2=b, y=y, squares=True, interactions=True, derive=place)
    point, typed = fit.stationary_point, fit.derived["at"]
    assert "optimum" in kinds(fit)
    assert (point.low[0], point.high[0]) == pytest.approx((typed.low, typed.high))


def test_an_optimum_outside_the_data_is_not_claimed(hill):
    a, b, y = hill
    fit = leastwise.fit("plane", x1=a, x2=b, y=y + 20 * a, squares=True, interactions=True)
    assert ("optimum" in kinds(fit), "outside the data" in fit.summary) == (False, True)


@pytest.mark.parametrize(
    ("intercept", "slope", "words"),
    [
        (3, 1, "y reads higher than x over the whole range"),
        (5, 0.8, "y reads higher than x at low levels, and lower at high levels"),
        (0, 1, "There is no evidence of a bias"),
    ],
)
def test_a_bias_is_told_over_the_range_of_the_data(intercept, slope, words):
    x = np.arange(2.0, 50, 2)
    y = intercept + slope * x + np.resize([0.3, -0.2, -0.4, 0.3], len(x))
    assert leastwise.fit("method-comparison", x=x, y=y).summary.startswith(words)


def test_limits_of_agreement_are_for_single_readings():
    random = np.random.default_rng(5)
    x = random.uniform(10, 90, 300).round(1)
    table = {"Old": x} | {f"New {n}": random.normal(x, 2).round(1) for n in (1, 2, 3, 4)}
    agreement = leastwise.fit("method-comparison", table, y_column=[*table][1:]).agreement
    assert agreement.standard_deviation == pytest.approx(2, abs=0.12)
    assert 0.1 < agreement.limit_margin < 0.3


def test_limits_of_agreement_do_not_depend_on_how_often_each_sample_was_read():
    random = np.random.default_rng(6)
    x = random.uniform(10, 90, 1500).round(1)
    replicates = random.normal(x, 2, (6, len(x))).round(1)
    is_missing = np.arange(6)[:, None] >= random.choice([1, 2, 2, 3, 6], len(x))
    replicates[is_missing] = np.nan
    table = {"Old": x} | {f"New {n}": values for n, values in enumerate(replicates, 1)}
    agreement = leastwise.fit("method-comparison", table, y_column=[*table][1:]).agreement
    assert agreement.standard_deviation == pytest.approx(2, rel=0.04)


def test_a_prediction_with_no_value_is_refused():
    with pytest.raises(leastwise.InputError, match="no value"):
        leastwise.fit("linear", x=[1, 2, 3, 4], y=[2, 4, 7, 8], predict_y="y =")


def test_nothing_is_derived_from_a_parameter_with_no_limit():
    fit = leastwise.fit("exponential-plateau", x=range(6), y=[1, 0, 0, 0, 0, 0])
    assert "do not determine k and t½" in fit.summary


def test_an_error_that_its_interval_belies_is_not_quoted():
    assert plus_minus(Estimate("ec50", 9.6, 700, 9.0, 10.0)) == "9.60"
    assert plus_minus(Estimate("ec50", 9.6, 0.5, 8.5, 10.7)) == "9.6 ± 0.5"
