"""Weights from the fitted values, against generalized linear models with the same variance."""

import numpy as np
import pytest
import statsmodels.api as sm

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


def test_a_fitted_value_of_zero_is_refused_by_row():
    with pytest.raises(leastwise.InputError, match=r"fitted values other than 0.*row 1"):
        leastwise.fit("michaelis-menten", x=[0, 1, 2, 4, 8], y=[0.1, 3, 5, 7, 8], weights="1/fit2")
