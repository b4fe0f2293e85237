import numpy as np
import pytest
from scipy import stats

import leastwise
from leastwise.fitting.options import Options
from leastwise.messages import InputError
from leastwise.solvers.lines import deming
from leastwise.solvers.lines.comparison import compare_methods
from tests.lines.simulation import comparison_coverage, line_of, margin
from tests.samples import lists, sample_of
from tests.shared import SHARED_DATA, needs_shared_data

every_method = pytest.mark.parametrize("method", ["passing-bablok", "deming", "weighted-deming"])


@pytest.fixture
def creatinine():
    rows = np.genfromtxt(SHARED_DATA / "real" / "creatinine.csv", delimiter=",", skip_header=1)
    return sample_of(*rows[np.isfinite(rows).all(axis=1)].T)


def readings(size, alpha=0.0, beta=1.0):
    random = np.random.default_rng(0)
    levels = random.uniform(2, 20, size)
    return [values * random.normal(1, 0.03, size) for values in (levels, alpha + beta * levels)]


def compared(x, y, method="", **options):
    return compare_methods(sample_of(x, y), Options(method, **options))


@needs_shared_data
def test_passing_bablok_on_creatinine(creatinine):
    fit = compare_methods(creatinine, Options())
    assert line_of(fit) == pytest.approx([-0.117032967033, 1.087912087912])
    assert (fit.slope.low, fit.slope.high) == (1, 61 / 52)
    x, y = creatinine.predictors[0], creatinine.response
    limits = np.median(y - 61 / 52 * x), np.median(y - x)
    assert (fit.intercept.low, fit.intercept.high) == pytest.approx(limits)
    assert np.isnan([each.p for each in fit.parameters]).all()


@needs_shared_data
@pytest.mark.parametrize(
    ("method", "ratio", "line", "errors"),
    [
        ("deming", 4, [-0.01412776151, 1.01786319565], [0.03542754926, 0.02477672740]),
        ("weighted-deming", 4, [-0.01961597648, 1.02294221081], [0.04996084920, 0.04132873020]),
        ("weighted-deming", 1, [-0.12549449492, 1.11195634076], [0.04594994139, 0.04172229887]),
    ],
)
def test_deming_matches_rs_mcr(creatinine, method, ratio, line, errors):
    fit = compare_methods(creatinine, Options(method, variance_ratio=ratio))
    assert line_of(fit) == pytest.approx(line, 1e-8)
    assert [each.standard_error for each in fit.parameters] == pytest.approx(errors, 1e-8)


@needs_shared_data
def test_bias_at_a_level_matches_rs_mcr(creatinine):
    value, reach = margin(
        compare_methods(creatinine, Options("weighted-deming", variance_ratio=4)), 3.0
    )
    assert (value - 3 - reach, value - 3 + reach) == pytest.approx((-0.10553762927, 0.20395894114))


def test_the_jackknife_of_long_data_agrees_with_refitting(monkeypatch):
    x, y = readings(400)
    refitted = compared(x, y, "weighted-deming").covariance.matrix
    monkeypatch.setattr(deming, "_MOST_ROWS_REFITTED", 0)
    assert compared(x, y, "weighted-deming").covariance.matrix == pytest.approx(refitted, 1e-3)


@pytest.mark.parametrize("method", ["deming", "weighted-deming"])
def test_p_is_against_the_identity_line_and_agrees_with_the_interval(method):
    x, y = readings(15, alpha=0.1, beta=1.02)
    for index, unbiased in enumerate([0, 1]):
        p = compared(x, y, method).parameters[index].p
        estimate = compared(x, y, method, confidence=1 - p).parameters[index]
        assert unbiased in (
            pytest.approx(estimate.low, abs=1e-9),
            pytest.approx(estimate.high, abs=1e-9),
        )


@every_method
@pytest.mark.parametrize(
    ("alpha", "beta", "verdicts"),
    [
        (0, 1, ("none", "none")),
        (1, 1, ("higher", "none")),
        (0, 0.8, ("none", "lower")),
        (-1, 1.2, ("lower", "higher")),
    ],
)
def test_constant_and_proportional_bias(method, alpha, beta, verdicts):
    agreement = compared(*readings(40, alpha, beta), method, confidence=0.99).agreement
    assert (agreement.constant_bias, agreement.proportional_bias) == verdicts


def test_too_few_points_give_no_verdict():
    agreement = compared([1, 2, 3, 4], [2.1, 3.9, 6.2, 8]).agreement
    assert (agreement.constant_bias, agreement.proportional_bias) == ("unknown", "unknown")


def test_limits_of_agreement():
    x, y = readings(30, alpha=1)
    found = compared(x, y, confidence=0.9).agreement
    limits = stats.norm.interval(0.9, np.mean(y - x), np.std(y - x, ddof=1))
    assert (found.low_limit, found.high_limit) == pytest.approx(limits)
    assert (found.mean_low, found.mean_high) == pytest.approx(
        stats.ttest_rel(y, x).confidence_interval(0.9)
    )


@pytest.mark.parametrize(
    ("method", "is_proportional"),
    [
        ("passing-bablok", False),
        ("passing-bablok", True),
        ("deming", False),
        ("weighted-deming", True),
    ],
)
def test_every_interval_covers(method, is_proportional):
    shares = comparison_coverage(method, is_proportional, size=40, runs=200)
    if method == "passing-bablok" and not is_proportional:
        # The paper's limits for α leave out the error in the line's height, and cover about 91%.
        assert shares.pop("intercept") >= 0.85
    assert min(shares.values()) >= 0.9, shares
    assert np.mean([*shares.values()]) < 0.975


def test_the_intercepts_interval_covers_where_readings_straddle_zero():
    random, levels = np.random.default_rng(0), np.linspace(-10, 10, 30)
    fits = (compared(*random.normal(levels, 0.5, (2, 30))) for _ in range(100))
    assert np.mean([fit.intercept.low < 0 < fit.intercept.high for fit in fits]) >= 0.9


def test_the_order_of_the_rows_changes_nothing():
    x, y = np.round(readings(30))
    forwards, backwards = compared(x, y), compared(x[::-1], y[::-1])
    assert repr(forwards.parameters) == repr(backwards.parameters)  # NaN equals nothing.
    assert margin(forwards, 5.0) == pytest.approx(margin(backwards, 5.0))


def test_tied_readings_are_named_and_keep_a_band():
    x = np.arange(130, 150)
    fit = compared(x, x + (x % 7 == 0))
    assert [note.code for note in fit.notes] == ["tied_slopes"]
    assert fit.agreement.proportional_bias == "unknown"
    assert margin(fit, 140.0)[1] > 0.1


def test_methods_that_move_apart_get_a_warning():
    fit = compared(range(1, 7), [9, 8.4, 8.1, 7.4, 7, 6.6], "deming")
    assert [note.code for note in fit.notes] == ["not_rising"]


@pytest.mark.parametrize(
    ("method", "y", "cause"),
    [("passing-bablok", [9, 7, 4, 2], "rise together"), ("weighted-deming", [1, 0, 3, 4], "row 2")],
)
def test_refusals_name_the_cause(method, y, cause):
    with pytest.raises(InputError, match=cause):
        compared([1, 2, 3, 4], y, method)


def test_a_variance_ratio_is_refused_where_it_would_do_nothing(api):
    fields = lists(*readings(10)) | {"variance_ratio": 4}
    assert [*api("method-comparison", 422, **fields)["errors"]] == ["variance_ratio"]
    assert api("method-comparison", method="deming", **fields)["method"] == "deming"


def test_the_answer_keeps_the_test_of_the_slope_against_one(api):
    beta = api("method-comparison", method="deming", **lists(*readings(12)))["parameters"]["beta"]
    assert beta["p"] == pytest.approx(
        2 * stats.t.sf(abs(beta["value"] - 1) / beta["standard_error"], 10)
    )


def test_duplicates_count_as_one_sample():
    x, y = readings(12, alpha=1)
    table = {"Old": x, "Rep 1": y.round(2) - 0.1, "Rep 2": y.round(2) + 0.1}
    fit = leastwise.fit("method-comparison", table, method="deming")
    means = leastwise.fit("method-comparison", x=x, y=y.round(2), method="deming")
    assert (fit.n, fit.parameters) == (12, means.parameters)


def test_tied_y_beside_x_of_every_digit():
    x, y = np.arange(400) / 365.25, np.arange(400) // 300
    fit = leastwise.fit("robust", x=x, y=y, method="theil-sen")
    assert fit.parameters["beta"].value == stats.theilslopes(y, x).slope
