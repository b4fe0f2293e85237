"""A response family that the product lacks, declared here alone, works from request to output."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastwise
from leastwise.fitting.glm import GlmFamily
from leastwise.fitting.links import LOG
from leastwise.models.catalogue import CALCULATORS
from tests.in_r import run_r
from tests.invariants.examples import figures
from tests.pages import element, text_of

X, IS_B = np.tile(np.linspace(0, 4, 20), 2), np.repeat([0, 1], 20)
Y = np.random.default_rng(1).gamma(8, np.exp(-3 + 0.4 * X + 0.5 * IS_B) / 8)


class Gamma(GlmFamily):
    """Unlike the binomial and the Poisson, it is continuous and estimates its own scale."""

    name, r_name = "gamma", "Gamma"
    estimates_scale = True
    ratios: ClassVar = {LOG.name: "mean ratio"}
    observation, domain = "An amount", "above 0"

    def variance(self, means):
        return means**2

    def variance_growth(self, mean, complement):
        return 2 / mean

    def deviances(self, response, means):
        return 2 * (response / means - 1 - np.log(response / means))

    def is_possible(self, values):
        return values > 0


@pytest.fixture(autouse=True)
def calculator(monkeypatch):
    """The family borrows the Poisson calculator's address, since menus are made only once."""
    gamma = replace(CALCULATORS["poisson"], families={"": Gamma(LOG)})
    monkeypatch.setitem(CALCULATORS, "poisson", gamma)


def peer(*columns):
    family = sm.families.Gamma(sm.families.links.Log())
    terms = sm.add_constant(np.transpose(columns))
    return sm.GLM(Y, terms, family).fit(scale="dev", use_t=True, tol=1e-13)


def test_its_estimates_and_predictions_are_those_of_statsmodels():
    fit, wanted = leastwise.fit("poisson", x=X, y=Y, predict_x=2), peer(X)
    table = np.column_stack([wanted.params, wanted.bse, wanted.conf_int(), wanted.pvalues])
    found = figures(fit, "value", "standard_error", "low", "high", "p")
    assert found == pytest.approx(table.ravel(), rel=1e-5)
    assert fit.deviance == pytest.approx(wanted.deviance)
    (point,), line = fit.predictions, wanted.t_test([1, 2])
    assert [point.mean_low, point.mean_high] == pytest.approx(np.exp(line.conf_int()[0]))


def test_its_groups_are_compared_by_an_f_test_of_deviances():
    fit = leastwise.fit("poisson", x=X, y=Y, group=IS_B, share="beta1")
    apart = peer(X, IS_B)
    f = (peer(X).deviance - apart.deviance) / apart.scale
    test = fit.group_tests.whole
    assert (test.f, test.df2, test.p) == pytest.approx((f, 37, stats.f.sf(f, 1, 37)))


def test_its_page_speaks_of_it_and_not_of_least_squares(client):
    fields = {"x": " ".join(map(str, X)), "y": " ".join(map(str, Y)), "show": "goodness"}
    page = client.post("/poisson", data=fields).text
    assert f"rises with x (mean ratio {np.exp(peer(X).params[1]):.3f}" in element(page, "finding")
    assert "Null deviance" in text_of(page)
    assert "R²" not in text_of(page)


def test_it_refuses_what_it_cannot_have_observed():
    with pytest.raises(leastwise.InputError, match="An amount must be above 0"):
        leastwise.fit("poisson", x=X, y=Y - Y.min())


def test_its_script_gives_the_same_estimates_in_r(tmp_path):
    leastwise.fit("poisson", x=X, y=Y).save(tmp_path / "fit.r")
    printed = run_r((tmp_path / "fit.r").read_text("utf-8"), tmp_path)
    assert [*map(float, printed.split()[-2:])] == pytest.approx(peer(X).params)
