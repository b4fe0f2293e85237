import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import OLSInfluence, variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from tests.samples import lists

RULES = {"none": (0, 0), "1/x": (1, 0), "1/x2": (2, 0), "1/y": (0, 1), "1/y2": (0, 2)}


def column(entries, key):
    return pytest.approx([entry[key] for entry in entries], rel=1e-8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("rule", RULES)
def test_weighted_polynomials(api, rule, degree, seed):
    random = np.random.default_rng(seed)
    x, new_x = random.uniform(1, 9, 15), np.array([2.5, 8.0, 9.5])
    y = 20 + 3 * x + random.normal(size=15)

    def weights(x, y):
        return x ** -RULES[rule][0] * y ** -RULES[rule][1]

    design, mean = np.vander(x, degree + 1, increasing=True), weights(x, y).mean()
    peer = sm.WLS(y, design, weights(x, y) / mean).fit()
    options = {"weights": rule, "confidence": 90, "predict_x": new_x.tolist(), "rows": True}
    answer = api("polynomial", **lists(x, y), degree=degree, **options)

    parameters = answer["parameters"].values()
    low, high = peer.conf_int(0.1).T
    figures = {"value": peer.params, "standard_error": peer.bse, "p": peer.pvalues}
    for key, expected in (figures | {"t": peer.tvalues, "low": low, "high": high}).items():
        assert list(expected) == column(parameters, key)
    overall = [
        answer[key] for key in ("r_squared", "adjusted_r_squared", "f", "sse", "durbin_watson")
    ]
    assert overall == pytest.approx(
        [peer.rsquared, peer.rsquared_adj, peer.fvalue, peer.ssr, durbin_watson(peer.wresid)]
    )

    new_design = np.vander(new_x, degree + 1, increasing=True)
    predicted = peer.get_prediction(
        new_design, weights=weights(new_x, peer.predict(new_design)) / mean
    )
    assert list(predicted.conf_int(alpha=0.1)[:, 0]) == column(answer["predictions"], "mean_low")
    assert list(predicted.conf_int(obs=True, alpha=0.1)[:, 1]) == column(
        answer["predictions"], "high"
    )

    influence = OLSInfluence(sm.OLS(peer.model.wendog, peer.model.wexog).fit())
    assert list(peer.resid) == column(answer["rows"], "residual")
    assert list(influence.hat_matrix_diag) == column(answer["rows"], "leverage")
    assert list(influence.resid_studentized_external) == column(answer["rows"], "studentized")
    assert list(influence.cooks_distance[0]) == column(answer["rows"], "cooks_distance")


def test_variance_inflation(api):
    *predictors, y = np.random.default_rng(0).normal(size=(5, 20)).cumsum(axis=0)
    design = sm.add_constant(np.transpose(predictors))
    _, *slopes = api("multiple", **lists(*predictors, y))["parameters"].values()
    assert [variance_inflation_factor(design, i) for i in range(1, 5)] == column(slopes, "vif")


@pytest.mark.parametrize("errors", ["absolute", "scaled"])
def test_error_bars(api, errors):
    x, y = np.arange(1.0, 6), np.array([2.1, 3.9, 6.2, 7.8, 10.1])
    bars = np.array([0.1, 0.1, 0.2, 0.2, 0.4])
    kind = "fixed scale" if errors == "absolute" else "nonrobust"
    peer = sm.WLS(y, sm.add_constant(x), bars**-2).fit(cov_type=kind)
    answer = api("linear", **lists(x, y), y_error=bars.tolist(), errors=errors)
    assert list(peer.conf_int()[:, 1]) == column(answer["parameters"].values(), "high")
    assert answer["chi_squared"] == pytest.approx(peer.ssr)


def test_a_linearized_fit_predicts_on_the_log_scale(api):
    x, y = np.arange(6.0), np.array([1.2, 2.1, 5.5, 9, 26, 48])
    ends = sm.OLS(np.log(y), sm.add_constant(x)).fit().get_prediction([[1, 2.5]]).conf_int(obs=True)
    (prediction,) = api("exponential", **lists(x, y), predict_x=2.5)["predictions"]
    assert [prediction["low"], prediction["high"]] == pytest.approx(np.exp(ends[0]))


def test_a_new_observation_takes_the_error_bar_between_its_neighbours(api):
    answer = api("linear", x="1,2,4,5", y="2,4,7,11", y_error="0.1,0.2,0.4,0.4", predict_x=3)
    (at,) = answer["predictions"]
    added = (at["high"] - at["y"]) ** 2 - (at["mean_high"] - at["y"]) ** 2
    assert added**0.5 == pytest.approx(1.959964 * 0.3)
