"""Groups of linear models, against statsmodels with indicator columns."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastwise
from tests.shared import SHARED_DATA, needs_shared_data

RANDOM = np.random.default_rng(11)
CODES = np.repeat([0, 1, 2], [7, 9, 6])
LABELS = np.array(["a", "b", "c"])[CODES].tolist()
X = RANDOM.uniform(1, 10, CODES.size).round(2)
Y = (3 + CODES + (1 + 0.2 * CODES) * X + RANDOM.normal(0, 0.4, CODES.size)).round(3)
SIGMA = RANDOM.uniform(0.2, 0.6, CODES.size).round(2) * (1 + CODES)
INDICATORS = np.eye(3)[CODES]


def peer(shared, weights=1.0, powers=(0, 1)):
    columns = [X[:, None] ** k * (1 if k in shared else INDICATORS) for k in powers]
    return sm.WLS(Y, np.hstack(columns), weights=weights).fit()


def grouped(calculator="linear", **fields):
    return leastwise.fit(calculator, **{"x": X, "y": Y, "group": LABELS} | fields)


def as_tuple(test):
    return test.f, test.p, test.df1


@pytest.mark.parametrize(("rule", "weights"), [("none", 1.0), ("1/x2", X**-2), ("1/y", 1 / Y)])
def test_the_tests_are_those_of_nested_models(rule, weights):
    fit, full = grouped(weights=rule), peer([], weights)
    tests = fit.group_tests
    for test, simpler, fuller in [
        (tests.whole, [0, 1], full),
        (tests.parameters["alpha"], [0], full),
        (tests.parameters["beta"], [1], full),
        (tests.heights, [0, 1], peer([1], weights)),
    ]:
        assert as_tuple(test) == pytest.approx(fuller.compare_f_test(peer(simpler, weights)))
    contrast = full.t_test([0, 0, 0, -1, 0, 1])
    found = fit.groups[2].differences["beta"]
    assert (found.value, found.standard_error, found.p) == pytest.approx(
        (contrast.effect.item(), contrast.sd.item(), contrast.pvalue.item())
    )
    assert fit.sse == pytest.approx(full.ssr / np.mean(weights))


@pytest.mark.parametrize(("rule", "weights"), [("none", 1.0), ("1/x2", X**-2)])
def test_a_shared_slope_carries_through_to_predictions(rule, weights):
    fit, joint = grouped(share="β", weights=rule, predict_x=4), peer([1], weights)
    assert fit.degrees_of_freedom == joint.df_resid
    for index, group in enumerate(fit.groups):
        alpha, beta = group.parameters.values()
        assert (alpha.value, beta.value) == pytest.approx(joint.params[[index, 3]], rel=1e-11)
        assert (alpha.low, alpha.high) == pytest.approx(joint.conf_int()[index], rel=1e-11)
        assert beta.standard_error == pytest.approx(joint.bse[3], rel=1e-11)
        wanted = joint.get_prediction(
            [*np.eye(3)[index], 4], weights=1 if rule == "none" else 1 / 16
        )
        [found] = group.predictions
        assert (found.mean_low, found.mean_high) == pytest.approx(wanted.conf_int()[0])
        assert (found.low, found.high) == pytest.approx(wanted.conf_int(obs=True)[0])
    difference = fit.groups[1].differences["alpha"]
    assert difference.standard_error == pytest.approx(joint.t_test([-1, 1, 0, 0]).sd.item())


def test_absolute_error_bars_give_chi_squared_tests():
    fit = grouped(y_error=SIGMA, share="alpha")
    joint = peer([0], SIGMA**-2)
    extra, test = peer([0, 1], SIGMA**-2).ssr - joint.ssr, fit.group_tests.whole
    assert (test.f * test.df1, test.df2) == (pytest.approx(extra), None)
    assert test.p == pytest.approx(stats.chi2.sf(extra, 2))
    errors = [group.parameters["beta"].standard_error for group in fit.groups]
    assert errors == pytest.approx(joint.bse[1:] / joint.scale**0.5)


def test_a_polynomial_shares_any_terms_and_holds_others():
    fit = grouped("polynomial", degree=2, share="beta2", fix_alpha=0)
    joint = peer([2], powers=(1, 2))
    assert [g.parameters["beta1"].value for g in fit.groups] == pytest.approx(joint.params[:3])
    assert fit.groups[0].parameters["beta2"].standard_error == pytest.approx(joint.bse[3])


def test_sharing_everything_is_one_fit():
    [*_, last] = grouped(share=["alpha", "beta"]).groups
    pooled = leastwise.fit("linear", x=X, y=Y)
    assert last.parameters["beta"].high == pytest.approx(pooled.parameters["beta"].high, rel=1e-14)


def test_timestamps_lose_no_digits():
    near, far = (
        grouped(x=(X * 100).round() + t, share="beta", predict_x=t + 300) for t in (0, 17e8)
    )
    assert far.group_tests.whole.f == pytest.approx(near.group_tests.whole.f, rel=1e-14)
    assert far.groups[1].predictions[0].high == pytest.approx(
        near.groups[1].predictions[0].high, rel=1e-13
    )


def test_points_on_parallel_lines_leave_nothing():
    fit = leastwise.fit(
        "linear", x=[1, 2, 4] * 2, y=[1.3, 1.6, 2.2, 0.4, 0.7, 1.3], group=[*"aaabbb"], share="beta"
    )
    assert (fit.sse, fit.groups[1].parameters["alpha"].value) == (0, 0.1)


def test_a_group_too_small_alone_can_borrow_the_slope():
    data = {"x": [1, 2, 3, 2], "y": [2, 4.1, 5.9, 7], "group": [*"aaab"]}
    alone, sharing = leastwise.fit("linear", **data), leastwise.fit("linear", **data, share="beta")
    assert "needs as many points" in alone.groups[1].error
    assert (alone.n, [note.code for note in alone.notes]) == (3, ["group_failed"])
    assert sharing.groups[1].parameters["alpha"].value == pytest.approx(7 - 2 * 1.95)


@pytest.mark.parametrize("calculator", ["robust", "orthogonal", "method-comparison"])
def test_other_lines_fit_each_group_alone(calculator):
    fit = grouped(calculator)
    alone = leastwise.fit(calculator, x=X[CODES == 1], y=Y[CODES == 1])
    assert fit.groups[1].equation == alone.equation
    assert (fit.group_tests.whole, fit.groups[1].differences) == (None, {})


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"share": "gamma"}, "share", "gamma is not one of"),
        ({"share": "beta", "fix_beta": 1}, "share", "is fixed"),
        ({"share": "beta", "group": None}, "share", "group by"),
        ({"share": "beta", "group": ["a"] * 22}, "share", "two groups"),
        ({"share": "beta", "standard_errors": "hc3"}, "standard_errors", "by subject"),
        ({"group": [*range(22)]}, "x", "No group can be fitted"),
    ],
)
def test_refusals(fields, field, words):
    with pytest.raises(leastwise.InputError, match=words) as refusal:
        grouped(**fields)
    assert refusal.value.field == field


@needs_shared_data
def test_the_iris_lines_are_parallel_at_different_heights():
    columns = {"x_column": "Petal.Length", "y_column": "Sepal.Length", "group_column": "Species"}
    tests = leastwise.fit("linear", SHARED_DATA / "real/iris.csv", **columns).group_tests
    assert (tests.parameters["beta"].f, tests.heights.f) == pytest.approx((1.68277, 34.3231), 1e-5)


def test_a_slip_is_still_pointed_out_when_the_slope_is_shared():
    [note] = grouped(y=Y + 30 * (np.arange(22) == 9), share="beta").groups[1].notes
    assert (note.code, note.rows) == ("outlier", (10,))


def test_groups_need_one_predictor():
    with pytest.raises(leastwise.InputError, match="one predictor"):
        grouped("formula", formula="a*x1 + b*x2", x2=SIGMA)


def test_other_standard_errors_are_those_of_the_differences():
    fit, robust = grouped(standard_errors="hc3"), peer([]).get_robustcov_results("HC3")
    equal = np.kron(np.eye(2), [[-1, 1, 0], [-1, 0, 1]])
    difference = fit.groups[1].differences["beta"]
    assert difference.standard_error == pytest.approx(robust.t_test(equal[2]).sd.item())


def test_pooled_groups_are_pointed_out_with_the_way_to_part_them():
    table = {"Load": X, "Stretch": Y, "Metal": LABELS}
    [note] = [n for n in leastwise.fit("linear", table).notes if n.code == "groups_pooled"]
    assert len(leastwise.fit("linear", table, **note.remedies[0].fields).groups) == 3


def test_a_group_with_no_residuals_stops_no_other():
    fit = grouped(group=[*LABELS[:-2], "d", "d"], standard_errors="hc3")
    assert (fit.n, "leaves none" in fit.groups[3].error) == (20, True)
