"""Groups are said to differ only by a test that holds for them, and flat ones are set aside."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from tests.claims.experiments import DOSES, grouped, inhibition
from tests.pages import text_of


def subjects(fit):
    return {claim.subject for claim in fit.claims}


def levels(*samples):
    """With a slope of 0, the intercepts are the groups' means."""
    x = [np.arange(len(each)) for each in samples]
    return grouped("linear", x, samples, fix_beta=0)


def test_two_groups_of_unequal_scatter_get_welchs_test():
    random = np.random.default_rng(3)
    small, large = random.normal(3, 4, 6).round(2), random.normal(0, 0.5, 30).round(2)
    fit, welch = levels(small, large), stats.ttest_ind(small, large, equal_var=False)
    test = fit.sound.group_tests.whole
    assert (test.f, test.df2, test.p) == pytest.approx((welch.statistic**2, welch.df, welch.pvalue))
    assert fit.group_tests.whole.p == pytest.approx(stats.ttest_ind(small, large).pvalue)


def test_several_groups_get_brown_and_forsythes_test():
    samples = [[1.2, 7.9, 3.1, 5.6], [0.1, 2.3, 1.1, -0.9, 0.4, 1.9, 3, -1], [2, 0.3, 3.9, -1.2, 1]]
    fit, peer = levels(*samples), anova_oneway(samples, use_var="bf")
    test = fit.sound.group_tests.whole
    assert (test.f, test.df1, test.df2, test.p) == pytest.approx(
        (peer.statistic, *peer.df, peer.pvalue)
    )
    assert (fit.group_tests.whole.p < 0.05, fit.claims) == (True, [])
    assert "allowing for unequal scatter" in fit.summary


@pytest.mark.parametrize("errors", ["hc3", "newey-west", "ar1"])
def test_a_test_and_its_interval_have_the_same_degrees_of_freedom(errors):
    ys = [[0.8, 4.1, 1.3, 7.6, 7.5], [2.4, 5.0, 7.7, 10.5, 13.3]]
    fit = grouped("linear", [np.arange(1, 6)] * 2, ys, standard_errors=errors)
    for name, difference in fit.groups[1].differences.items():
        assert fit.group_tests.parameters[name].p == pytest.approx(difference.p)


def test_exactly_parallel_lines_are_compared_by_height():
    fit = grouped("linear", [[1, 2, 3]] * 2, [[3, 5, 7], [4, 6, 8]])
    assert ("F(1, 3)" in fit.summary, subjects(fit)) == (True, {"whole", "alpha"})


def test_a_parameter_differs_only_if_the_whole_curves_do():
    x, noise = np.arange(-3, 4), np.array([1, -1, 0, 0, 0, -1, 1])
    fit = grouped("linear", [x, x], [noise, noise + 0.55 * x])
    assert fit.group_tests.parameters["beta"].p < 0.05 < fit.group_tests.whole.p
    assert fit.claims == []


def compounds(*halves, **fields):
    random = np.random.default_rng(1)
    ys = [inhibition(DOSES, half) + random.normal(0, 3, len(DOSES)) for half in halves]
    return grouped("dose-response", [DOSES] * len(ys), ys, **fields)


@pytest.mark.parametrize("share", ["", "bottom, top"])
def test_an_inactive_compound_is_called_so_and_compared_with_none(share):
    fit = compounds(1, 1e12, 1, share=share)
    _, flat, active = fit.groups
    assert (flat.claims, flat.ratios, flat.differences) == ([], {}, {})
    assert "ec50" in active.ratios
    assert subjects(fit) == {"whole"}
    assert "g1 is inactive" in fit.summary


def test_a_compound_with_its_full_effect_at_every_dose_is_not_called_inactive():
    assert "g2 shows no clear effect" in compounds(1, 3, 1e-12, share="bottom, top").summary


def test_a_potency_beyond_the_doses_has_no_ratio():
    fit = compounds(1, 150, share="bottom, top")
    assert "ec50" not in fit.groups[1].ratios
    assert "IC50 is above 100, the highest dose" in fit.groups[1].summary


@pytest.mark.parametrize("order", ["+", "-"])
def test_an_inactive_compound_sorts_last(client, order):
    halves, random = [1e12, 3, 0.3, 1, 10], np.random.default_rng(1)
    rows = [
        f"{x},{inhibition(x, half) + random.normal(0, 3):.1f},cmpd{name}"
        for name, half in zip("ABCDE", halves, strict=True)
        for x in DOSES
    ]
    fields = {"table": "\n".join(["Dose,Signal,Name", *rows]), "group_column": "Name"}
    page = client.post("/dose-response", data=fields | {"show": f"sort:{order}IC50"}).text
    table = text_of(page[page.index("Parameters by group") :].partition("</table>")[0])
    assert table.index("cmpdA") > max(table.index(f"cmpd{name}") for name in "BCDE")
    assert "inactive" in table
