"""Groups of curves, against SciPy on the whole joint model."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import least_squares

import leastwise
from tests.shared import SHARED_DATA, needs_shared_data

NAMES = ["bottom", "top", "ec50", "hill"]
DOSES = np.geomspace(0.01, 100, 10)


def logistic(x, bottom, top, ec50, hill):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


def plate(seed, count, spread=1.0):
    random = np.random.default_rng(seed)
    truth = np.tile([5.0, 100, 1, -1.2], (count, 1))
    truth[:, 2] = np.exp(random.normal(0, spread, count))
    codes, x = np.repeat(range(count), DOSES.size), np.tile(DOSES, count)
    return x, logistic(x, *truth[codes].T) + random.normal(0, 3, x.size), codes, truth


def joint_peer(x, y, codes, truth, shared):
    """The fit, and each group's places among its values."""
    places = np.arange(truth.size).reshape(truth.shape)
    places[:, [NAMES.index(name) for name in shared]] = [NAMES.index(name) for name in shared]
    used, places = np.unique(places, return_inverse=True)
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15, "jac": "3-point"}
    found = least_squares(
        lambda values: logistic(x, *values[places[codes]].T) - y, truth.ravel()[used], **tight
    )
    found.covariance = (
        np.linalg.inv(found.jac.T @ found.jac) * 2 * found.cost / (y.size - used.size)
    )
    return found, places


@pytest.mark.parametrize("shared", [["top"], ["hill"], ["bottom", "top", "hill"], NAMES])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_joint_fit_reaches_the_minimum_with_its_errors(seed, shared):
    x, y, codes, truth = plate(seed, 4)
    fit = leastwise.fit("dose-response", x=x, y=y, group=codes, share=shared)
    peer, places = joint_peer(x, y, codes, truth, shared)
    assert fit.sse == pytest.approx(2 * peer.cost, rel=1e-10)
    for group, own in zip(fit.groups, places, strict=True):
        assert [p.value for p in group.parameters.values()] == pytest.approx(peer.x[own], rel=1e-6)
        wanted = peer.covariance[np.ix_(own, own)]
        assert np.array(group.covariance.matrix) == pytest.approx(wanted, rel=1e-4)


def test_large_groups_are_searched_as_means_and_fitted_on_every_row():
    random, (*_, truth) = np.random.default_rng(8), plate(8, 3)
    codes = np.repeat([0, 1, 2], [6000, 12, 3000])
    x = np.exp(random.uniform(-5, 5, codes.size))
    y = logistic(x, *truth[codes].T) + random.normal(0, 3, x.size)
    fit = leastwise.fit("dose-response", x=x, y=y, group=codes, share="top")
    peer, places = joint_peer(x, y, codes, truth, ["top"])
    for group, own in zip(fit.groups, places, strict=True):
        assert [p.value for p in group.parameters.values()] == pytest.approx(peer.x[own], rel=1e-6)
    extra = joint_peer(x, y, codes, truth, ["top", "hill"])[0].cost - peer.cost
    wanted = extra / 2 / (peer.cost / (x.size - 10))
    assert fit.group_tests.parameters["hill"].f == pytest.approx(wanted, rel=1e-5)


def test_relative_potency_allows_for_what_is_shared():
    x, y, codes, truth = plate(3, 2)
    shared = ["bottom", "top", "hill"]
    fit = leastwise.fit("dose-response", x=x, y=y, group=codes, share=",".join(shared))
    peer, places = joint_peer(x, y, codes, truth, shared)
    own = places[:, 2]
    slopes = [-1, 1] / peer.x[own]
    ratio, error = fit.groups[1].ratios["ec50"], slopes @ peer.covariance[np.ix_(own, own)] @ slopes
    assert ratio.value == pytest.approx(peer.x[own[1]] / peer.x[own[0]])
    assert np.log(ratio.high / ratio.value) == pytest.approx(2.13145 * error**0.5, rel=1e-4)


@pytest.mark.parametrize("count", [2, 3, 30])
def test_each_parameter_is_tested_by_sharing_it(count):
    x, y, codes, truth = plate(4, count)
    tests = leastwise.fit("dose-response", x=x, y=y, group=codes).group_tests
    full = joint_peer(x, y, codes, truth, [])[0].cost
    for name in ("top", "hill"):
        extra = joint_peer(x, y, codes, truth, [name])[0].cost - full
        wanted = extra / (count - 1) / (full / (6 * count))
        assert tests.parameters[name].f == pytest.approx(wanted, rel=1e-6)


def test_with_nothing_shared_each_group_is_its_own_fit():
    x, y, codes, _ = plate(5, 3)
    group = leastwise.fit("dose-response", x=x, y=y, group=codes, predict_y=50).groups[2]
    alone = leastwise.fit("dose-response", x=x[20:], y=y[20:], predict_y=50)
    for found, wanted in [
        (group.parameters["ec50"], alone.parameters["ec50"]),
        (group.inverse_predictions[0], alone.inverse_predictions[0]),
    ]:
        assert (found.low, found.high) == pytest.approx((wanted.low, wanted.high), rel=1e-4)


def test_a_shared_parameter_stops_at_its_bound():
    x, y, codes, _ = plate(6, 3)
    data = {"x": x, "y": y, "group": codes}
    bounded = leastwise.fit("dose-response", **data, share="top", bounds="top <= 90")
    held = leastwise.fit("dose-response", **data, fix_top=90)
    assert bounded.sse == pytest.approx(held.sse)
    assert "at_bound" in [note.code for note in bounded.groups[0].notes]


def test_power_laws_are_compared_in_logarithms():
    random, codes = np.random.default_rng(7), np.repeat([0, 1], 8)
    x = random.uniform(1, 100, 16)
    y = (2 + codes) * x**0.75 * np.exp(random.normal(0, 0.1, 16))
    apart = sm.OLS(np.log(y), np.c_[1 - codes, codes, np.log(x), codes * np.log(x)]).fit()
    parallel = sm.OLS(np.log(y), np.c_[1 - codes, codes, np.log(x)]).fit()
    fit = leastwise.fit("power", x=x, y=y, group=codes)
    assert fit.group_tests.parameters["b"].p == pytest.approx(apart.pvalues[3])
    assert fit.groups[1].differences["b"].standard_error == pytest.approx(apart.bse[3])
    group = leastwise.fit("power", x=x, y=y, group=codes, share="b", predict_x=10).groups[1]
    assert group.parameters["b"].high == pytest.approx(parallel.conf_int()[2, 1])
    assert group.parameters["a"].low == pytest.approx(np.exp(parallel.conf_int()[1, 0]))
    wanted = np.exp(parallel.get_prediction([0, 1, np.log(10)]).conf_int(obs=True)[0])
    assert (group.predictions[0].low, group.predictions[0].high) == pytest.approx(wanted)


def test_growth_in_years_shares_its_rate():
    random, codes = np.random.default_rng(8), np.repeat([0, 1], 10)
    years = np.tile(np.arange(2000.0, 2010), 2)
    y = (5 + 4 * codes) * np.exp(0.12 * (years - 2000)) + random.normal(0, 0.3, 20)
    far, near = (
        leastwise.fit("exponential", x=x, y=y, group=codes, share="b", method="direct")
        for x in (years, years - 2000)
    )
    assert far.sse == pytest.approx(near.sse, rel=1e-9)


@pytest.mark.parametrize("formula", ["a + b*sqrt(x)", "a + b*sqrt(x) + x/10", "a + b*x^c"])
def test_typed_formulas_share_too(formula):
    x, codes = np.tile(np.arange(1.0, 9), 2), np.repeat([0, 1], 8)
    y = codes + 2 * x**0.5 + np.random.default_rng(9).normal(0, 0.05, 16)
    fit = leastwise.fit("formula", x=x, y=y, group=codes, formula=formula, share="b")
    first, second = (group.parameters for group in fit.groups)
    assert first["b"].value == second["b"].value
    held = leastwise.fit("formula", x=x, y=y, group=codes, formula=formula, fix_b=first["b"].value)
    assert fit.sse == pytest.approx(held.sse)


@needs_shared_data
def test_puromycin_changes_vmax_and_not_km():
    """As in Bates and Watts (1988), section 3.10."""
    fit = leastwise.fit(
        "michaelis-menten", SHARED_DATA / "real/Puromycin.csv", group_column="state"
    )
    tests = fit.group_tests.parameters
    assert (tests["v_max"].f, tests["k_m"].f) == pytest.approx((25.520858, 1.718169))


def test_inactive_wells_stop_no_other_group():
    x, y, codes, _ = plate(10, 20, spread=0.1)
    y = np.where(codes % 4, y, np.random.default_rng(10).normal(100, 3, y.size))
    fit = leastwise.fit("dose-response", x=x, y=y, group=codes, share="IC50")
    ec50 = fit.groups[1].parameters["ec50"]
    assert ec50.low * ec50.high == pytest.approx(ec50.value**2)
    assert ec50.low < 1 < ec50.high < 1.5


def sse_holding(y, index, value):
    def residuals(others):
        bottom, top, log_ec50, hill = np.insert(others, index, value)
        return logistic(DOSES, bottom, top, np.exp(log_ec50), hill) - y

    near = np.delete([0, 100, np.log(DOSES[np.argmin(np.abs(y - 50))]), -1], index)
    limits = [np.delete(each, index) for each in ([-50, 60, -9, -5], [50, 150, 12, -0.1])]
    return 2 * least_squares(residuals, near, bounds=limits).cost


def weak_plate(seed, count):
    """The same plateaus and slope in all, with many IC50 near or beyond the top dose."""
    random = np.random.default_rng(seed)
    codes, x = np.repeat(range(count), DOSES.size), np.tile(DOSES, count)
    ic50 = 10 ** np.append([3, -2], random.uniform(-2, 3, count - 2))
    y = logistic(x, 0, 100, ic50[codes], -1) + random.normal(0, 4, x.size)
    return {"x": x, "y": y, "group": codes}


@pytest.mark.parametrize(("seed", "count"), [(1, 2), (2, 2), (3, 6), (4, 60)])
def test_weak_groups_do_not_trap_the_joint_fit(seed, count):
    data = weak_plate(seed, count)
    fit = leastwise.fit("dose-response", **data)
    for name, truth in [("bottom", 0), ("top", 100), ("hill", -1)]:
        test = fit.group_tests.parameters[name]
        sse = fit.sse * (1 + test.f * test.df1 / test.df2)
        rows = data["y"].reshape(count, -1)
        assert sse <= 1.001 * sum(sse_holding(y, NAMES.index(name), truth) for y in rows)
