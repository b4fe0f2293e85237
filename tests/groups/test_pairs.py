"""Pairs of groups, the reference, heights, potencies and means, against independent answers."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastwise
from leastwise.inference.tukey import tukey_critical_values, tukey_p_values

RANDOM = np.random.default_rng(5)
CODES = np.repeat([0, 1, 2], [9, 12, 8])
LABELS = np.array(["a", "b", "c"])[CODES].tolist()
X = (RANDOM.uniform(1, 10, CODES.size) + 2 * CODES).round(2)
NOISE = RANDOM.normal(0, 0.4, CODES.size)
Y = (3 + 2 * CODES + 0.8 * X + NOISE).round(3)
DOSES = np.repeat(10 ** np.arange(-2, 2.1, 0.5), 2)


def lines(**fields):
    return leastwise.fit("linear", **{"x": X, "y": Y, "group": LABELS} | fields).to_dict()


def parallel_lines(weights=1.0):
    return sm.WLS(Y, np.column_stack([np.eye(3)[CODES], X]), weights=weights).fit()


@pytest.mark.parametrize(("groups", "freedom"), [(2, 7), (3, 1.5), (5, 20), (12, 400)])
def test_tukeys_figures_are_the_studentized_ranges(groups, freedom):
    t, freedoms = np.array([0.5, 2, 4]), np.full(3, freedom)
    tails = stats.studentized_range.sf(t * 2**0.5, groups, freedom)
    assert tukey_p_values(t, freedoms, groups) == pytest.approx(tails, rel=2e-5)
    critical = tukey_critical_values(0.95, freedoms, groups)[0] * 2**0.5
    assert stats.studentized_range.sf(critical, groups, freedom) == pytest.approx(0.05, rel=1e-4)


@pytest.mark.parametrize(("fields", "weights"), [({}, 1.0), ({"weights": "1/x"}, 1 / X)])
def test_heights_are_those_of_the_analysis_of_covariance(fields, weights):
    peer = parallel_lines(weights)
    pair, contrast = lines(**fields)["pairs"][2], peer.t_test([0, -1, 1, 0])
    p = stats.studentized_range.sf(abs(contrast.tvalue.item()) * 2**0.5, 3, peer.df_resid)
    assert (pair["first"], pair["second"]) == ("b", "c")
    found = [pair["height"][key] for key in ("value", "standard_error", "p")]
    assert found == pytest.approx([contrast.effect.item(), contrast.sd.item(), p], rel=1e-4)
    shared = lines(share="beta", **fields)["pairs"][2]["differences"]["alpha"]
    assert shared == pytest.approx(pair["height"])


def test_lines_of_unlike_slopes_have_no_height():
    answer = lines(y=Y + CODES * X)
    assert "height" not in answer["pairs"][0]
    assert {"kind": "pair", "subject": "beta: a, c"}.items() <= answer["claims"][-2].items()


def test_unequal_scatter_gets_games_and_howells_pairs():
    y = (3 + 0.8 * X + NOISE * np.array([1, 1, 12])[CODES]).round(3)
    fits = [sm.OLS(y[code == CODES], sm.add_constant(X[code == CODES])).fit() for code in (0, 2)]
    variances = np.array([fit.bse[1] ** 2 for fit in fits])
    freedom = variances.sum() ** 2 / (variances**2 / [fit.df_resid for fit in fits]).sum()
    t = (fits[1].params[1] - fits[0].params[1]) / variances.sum() ** 0.5
    p = stats.studentized_range.sf(abs(t) * 2**0.5, 3, freedom)
    assert lines(y=y)["pairs"][1]["differences"]["beta"]["p"] == pytest.approx(p, rel=1e-4)


def test_the_reference_is_chosen_by_name_and_outlasts_exclusions():
    answer = lines(reference="B", share="beta")
    gap = parallel_lines().params[:2] @ [1, -1]
    assert answer["groups"][0]["differences"]["alpha"]["value"] == pytest.approx(gap)
    assert (answer["reference"], answer["groups"][1]["differences"]) == ("b", {})
    order = np.argsort(np.arange(CODES.size) % 9, kind="stable")
    mixed = {"x": X[order], "y": Y[order], "group": np.array(LABELS)[order].tolist()}
    assert lines(**mixed, exclude="1")["reference"] == "a"
    for fields in ({"reference": "d"}, {"reference": "a", "group": None}):
        with pytest.raises(leastwise.InputError) as refusal:
            lines(**fields)
        assert refusal.value.field == "reference"


def test_many_groups_are_compared_with_the_reference_only_and_averaged():
    x, codes = np.tile([1.0, 2, 4, 7], 13), np.repeat(np.arange(13), 4)
    y = (np.exp(RANDOM.normal(0, 0.3, 13))[codes] * x * RANDOM.normal(1, 0.02, 52)).round(4)
    answer = leastwise.fit("linear", x=x, y=y, group=codes).to_dict()
    slopes = [group["parameters"]["beta"]["value"] for group in answer["groups"]]
    mean = answer["across_groups"]["beta"]
    assert (answer["pairs"], mean["n"], mean["is_geometric"]) == ([], 13, False)
    assert [mean["low"], mean["high"]] == pytest.approx(
        stats.ttest_1samp(slopes, 0).confidence_interval()
    )
    assert "Over 13 groups, the mean slope is" in answer["summary"]


def test_a_derived_potency_has_the_ratio_of_the_parameter_and_is_named():
    y = np.concatenate([100 / (1 + DOSES / half) for half in (1, 4)]) + RANDOM.normal(0, 3, 36)
    data = {"y": y.round(2), "group": ["a"] * 18 + ["b"] * 18, "share": "top, bottom, hill"}
    direct = leastwise.fit("dose-response", x=np.tile(DOSES, 2), **data).to_dict()
    logged = leastwise.fit("log-dose-response", x=np.log10(np.tile(DOSES, 2)), **data).to_dict()
    ratio = direct["groups"][1]["ratios"]["ec50"]
    assert logged["groups"][1]["ratios"]["ec50"] == pytest.approx(ratio, rel=1e-5)
    assert f"a relative potency of {1 / ratio['value']:.3f}" in logged["summary"]
    assert direct["across_groups"]["ec50"]["is_geometric"]


def test_groups_times_predictions_is_limited():
    data = {"x": np.tile([1, 2, 3], 200), "y": np.arange(600), "group": np.arange(600) // 3}
    with pytest.raises(leastwise.InputError, match="the limit is 100,000") as refusal:
        leastwise.fit("linear", predict_y=np.arange(501), **data)
    assert refusal.value.field == "predict_y"
