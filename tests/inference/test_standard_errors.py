import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastwise
from tests.samples import EIGHT

# Made-up rates. The expected errors are from R's sandwich 3.1.3: vcovHC(type = "HC3") on the
# Jacobian of nls, and NeweyWest(lag = 2, prewhite = FALSE, adjust = TRUE) on nls itself.
RATES = {
    "x": [0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32],
    "y": [9.6, 16.1, 23.9, 29.4, 36.2, 43.1, 56.9, 63.8, 67.5, 73.0, 87.9, 84.2],
}
ANGLES = np.linspace(0, 2 * np.pi, 200)
WAVES = np.cos(2 * ANGLES) - np.cos(ANGLES)


def figures(estimates, key):
    return [getattr(each, key) for each in estimates]


def peer_fit(model, kind):
    if kind == "hc3":
        return model.fit(cov_type="HC3", use_t=True)
    lags = int(4 * (model.nobs / 100) ** (2 / 9))
    return model.fit(cov_type="HAC", cov_kwds={"maxlags": lags, "use_correction": True}, use_t=True)


@pytest.mark.parametrize("size", [15, 8190, 20_000])
@pytest.mark.parametrize("weights", ["none", "1/x"])
@pytest.mark.parametrize("kind", ["hc3", "newey-west"])
def test_a_quadratic_against_statsmodels(kind, weights, size):
    random = np.random.default_rng(size)
    x = np.sort(random.uniform(1, 9, size))
    y, order = 20 + x + x * random.normal(size=size), random.permutation(size)
    roots = np.ones(size) if weights == "none" else x**-0.5
    peer = peer_fit(sm.OLS(y * roots, np.vander(x, 3, increasing=True) * roots[:, None]), kind)
    options = {"weights": weights, "predict_x": 4, "derive": "q = beta1 + 8*beta2"}
    result = leastwise.fit("polynomial", x=x[order], y=y[order], standard_errors=kind, **options)

    parameters = result.parameters.values()
    assert np.array(result.covariance.matrix) == pytest.approx(peer.cov_params())
    assert figures(parameters, "p") == pytest.approx(peer.pvalues)
    assert figures(parameters, "high") == pytest.approx(peer.conf_int()[:, 1])
    ends = peer.t_test([[1, 4, 16], [0, 1, 8]]).conf_int()[:, 0]
    assert [result.predictions[0].mean_low, result.derived["q"].low] == pytest.approx(ends)
    assert np.isnan(result.f)


@pytest.mark.parametrize(
    ("kind", "weights", "expected"),
    [
        ("hc3", "none", [4.698069572724, 0.474959505089]),
        ("newey-west", "none", [1.874295698434, 0.231778324741]),
        ("hc3", "1/x", [3.462432363493, 0.287902722196]),
        ("newey-west", "1/x", [1.692882374250, 0.140754721914]),
    ],
)
def test_a_curve_against_r(kind, weights, expected):
    result = leastwise.fit("michaelis-menten", **RATES, weights=weights, standard_errors=kind)
    assert figures(result.parameters.values(), "standard_error") == pytest.approx(
        expected, rel=1e-5
    )


@pytest.mark.parametrize("kind", ["hc3", "newey-west"])
def test_a_fit_to_logarithms_takes_them_on_its_line(kind):
    peer = peer_fit(sm.OLS(np.log(RATES["y"]), sm.add_constant(np.log(RATES["x"]))), kind)
    result = leastwise.fit("power", **RATES, method="linearized", standard_errors=kind, predict_x=1)
    (a, b), (at_one,) = result.parameters.values(), result.predictions
    assert [a.standard_error / a.value, b.standard_error] == pytest.approx(peer.bse)
    assert b.p == pytest.approx(peer.pvalues[1])
    assert [at_one.mean_low, at_one.mean_high] == pytest.approx(np.exp(peer.conf_int()[0]))
    assert [a.low, a.high] == pytest.approx([at_one.mean_low, at_one.mean_high])


def test_ar1_by_its_definition():
    x = np.arange(60.0)
    y = x / 20 + np.convolve(np.random.default_rng(0).normal(size=62), [1, 1, 1], "valid")
    peer = sm.OLS(y, sm.add_constant(x)).fit()
    rho = peer.resid[1:] @ peer.resid[:-1] / peer.ssr
    spare = 60 * (1 - rho) / (1 + rho) - 2
    error = peer.bse[1] * (58 / spare) ** 0.5
    slope = leastwise.fit("linear", x=x, y=y, standard_errors="ar1").parameters["beta"]
    assert [slope.standard_error, slope.p] == pytest.approx(
        [error, 2 * stats.t.sf(abs(peer.params[1]) / error, spare)]
    )


def test_the_rows_are_judged_as_before(api):
    usual = api("linear", **EIGHT, rows=True)
    assert api("linear", **EIGHT, rows=True, standard_errors="hc3")["rows"] == usual["rows"]


@pytest.mark.parametrize(
    ("calculator", "fields", "kind", "reason"),
    [
        ("robust", EIGHT, "hc3", "least squares"),
        ("linear", {"x": "1,1,1,5", "y": "1,2,3,9"}, "hc3", "row 4"),
        ("linear", {"x": "1,2", "y": "1,3"}, "newey-west", "leaves none"),
        ("linear", {"x": ANGLES.tolist(), "y": WAVES.tolist()}, "ar1", "too few"),
    ],
)
def test_refusals(api, calculator, fields, kind, reason):
    (message,) = api(calculator, 422, **fields, standard_errors=kind)["errors"]["standard_errors"]
    assert reason in message
