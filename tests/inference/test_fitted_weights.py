"""Weights from the fitted values, against generalized linear models with the same variance."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

import leastwise

pytestmark = pytest.mark.filterwarnings("ignore:The .* link function does not respect")

X = np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)
FAMILIES = {"1/fit": sm.families.Poisson, "1/fit2": sm.families.Gamma}


def noisy(truth, seed=0):
    return truth * np.random.default_rng(seed).normal(1, 0.12, len(truth))


def peer(rule, y, design, link):
    return sm.GLM(y, design, FAMILIES[rule](link)).fit(scale="X2", tol=1e-14, use_t=True)


@pytest.mark.parametrize("rule", FAMILIES)
def test_a_line_with_its_predictions_and_unknowns(rule):
    y = noisy(3 + 10 * X)
    fit = leastwise.fit("linear", x=X, y=y, weights=rule, predict_x=30)
    wanted = peer(rule, y, sm.add_constant(X), sm.families.links.Identity())
    assert [p.value for p in fit.parameters.values()] == pytest.approx(wanted.params, rel=1e-7)
    assert [p.standard_error for p in fit.parameters.values()] == pytest.approx(wanted.bse)
    [found], mean = fit.predictions, wanted.params @ [1, 30]
    variance = [1, 30] @ wanted.cov_params() @ [1, 30] + wanted.scale * wanted.family.variance(mean)
    assert found.high - mean == pytest.approx(2.093024 * variance**0.5)
    [x] = leastwise.fit("linear", x=X, y=y, weights=rule, predict_y=mean).inverse_predictions
    assert x.low < 30 < x.high < 45


@pytest.mark.parametrize("rule", FAMILIES)
def test_curves_alone_and_with_a_shared_parameter(rule):
    x, codes = np.tile(X / 40, 2), np.repeat([0, 1], X.size)
    y = noisy((2 + codes) * np.exp(1.5 * x))
    fields = {"x": x, "y": y, "group": codes, "weights": rule, "formula": "exp(a + b*x)"}
    log = sm.families.links.Log()
    alone = leastwise.fit("formula", **fields).groups[1].parameters["b"]
    wanted = peer(rule, y[codes == 1], sm.add_constant(x[codes == 1]), log)
    assert (alone.value, alone.standard_error) == pytest.approx((wanted.params[1], wanted.bse[1]))
    joint = leastwise.fit("formula", **fields, share="b").groups[1].parameters["b"]
    wanted = peer(rule, y, np.c_[1 - codes, codes, x], log)
    assert (joint.value, joint.standard_error) == pytest.approx((wanted.params[2], wanted.bse[2]))


@pytest.mark.parametrize("seed", range(3))
def test_groups_that_pull_a_shared_parameter_apart_settle_at_the_least_gamma_deviance(seed):
    random, count = np.random.default_rng(seed), 8
    x, codes = np.tile(np.geomspace(0.01, 100, 12), count), np.repeat(range(count), 12)
    y = 10 * x / (random.lognormal(1, 1, count)[codes] + x) * random.lognormal(0, 0.3, x.size)

    def deviance_residuals(logs):
        ratio = y * (np.exp(logs[-1]) + x) / (np.exp(logs[codes]) * x)
        return np.sign(ratio - 1) * np.sqrt(ratio - 1 - np.log(ratio))

    start = np.ones(count + 1)
    wanted = optimize.least_squares(deviance_residuals, start, jac="3-point", ftol=1e-15, xtol=None)
    fit = leastwise.fit("michaelis-menten", x=x, y=y, group=codes, share="k_m", weights="1/fit2")
    found = [group.parameters["v_max"] for group in fit.groups] + [fit.groups[0].parameters["k_m"]]
    assert [each.value for each in found] == pytest.approx(np.exp(wanted.x), rel=1e-5)


def test_very_noisy_lines_get_the_weights_of_their_own_fit_to_every_printed_digit():
    x = np.geomspace(0.1, 100, 8)
    for seed in range(40):
        y = (0.3 + 2 * x) * np.random.default_rng(seed).lognormal(0, 0.5, x.size)
        fit = leastwise.fit("linear", x=x, y=y, weights="1/fit")
        line = [fit.parameters[name].value for name in ("beta", "alpha")]
        again = np.polyfit(x, y, 1, w=np.abs(np.polyval(line, x)) ** -0.5)
        assert line == pytest.approx(again, rel=1e-8)


def test_a_fitted_value_of_zero_is_refused_by_row():
    with pytest.raises(leastwise.InputError, match=r"fitted values other than 0.*row 1"):
        leastwise.fit("michaelis-menten", x=[0, 1, 2, 4, 8], y=[0.1, 3, 5, 7, 8], weights="1/fit2")
