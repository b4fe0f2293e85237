"""The tests and criteria around a fit: p, F, χ², lack of fit and AICc."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import leastwise
from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT

BARS = {"x": "1,2,3,4,5", "y": "2.1,3.9,6.2,7.8,10.1", "y_error": "0.1,0.1,0.2,0.2,0.4"}


@pytest.mark.parametrize(
    ("calculator", "options"),
    [
        ("linear", {}),
        ("linear", {"y_error": 2}),
        ("linear", {"standard_errors": "hc3"}),
        ("power", {"method": "linearized"}),
        ("hyperbolic", {"method": "linearized"}),
        ("orthogonal", {}),
        ("robust", {"method": "huber"}),
        ("formula", {"formula": "a*exp(b*x)"}),
        ("formula", {"formula": "a*exp(b*x)", "standard_errors": "newey-west"}),
    ],
)
def test_a_p_never_contradicts_its_interval(calculator, options):
    random, x = np.random.default_rng(4), np.arange(1.0, 8)
    for confidence in random.uniform(50, 99.9, 12):
        y = 6 + x / 3 + random.normal(size=7)
        result = leastwise.fit(calculator, x=x, y=y, confidence=confidence, **options)
        for each in result.parameters.values():
            excludes_zero = not each.low <= 0 <= each.high
            assert np.isnan(each.p) or (each.p < 1 - confidence / 100) == excludes_zero


@pytest.mark.parametrize(
    ("calculator", "options", "name"),
    [
        ("power", {"method": "linearized"}, "a"),
        ("dose-response", {"standard_errors": "hc3"}, "ec50"),
        ("formula", {"formula": "a + b*x", "bounds": "b >= 0", **EIGHT}, "b"),
    ],
)
def test_no_p_where_zero_is_impossible(api, calculator, options, name):
    example = {} if "x" in options else CALCULATORS[calculator].example
    parameter = api(calculator, **example, **options)["parameters"][name]
    assert (parameter["standard_error"] > 0, parameter["t"], parameter["p"]) == (True, None, None)


def test_absolute_error_bars_give_chi_squared_and_no_f(api):
    answer, chi_squared = api("linear", **BARS), 3.449566160520613
    assert [answer[key] for key in ("reduced_chi_squared", "chi_squared_p", "aicc")] == (
        pytest.approx([chi_squared / 3, stats.chi2.sf(chi_squared, 3), chi_squared + 4])
    )
    assert answer["f"] is None
    scaled = api("linear", **BARS, errors="scaled")
    assert scaled["anova"]["p"] == pytest.approx(scaled["parameters"]["beta"]["p"])


def test_groups_that_share_have_the_chi_squared_test_of_their_joint_fit():
    fields = {"group": list("abababab"), "share": "beta", "y_error": 0.5}
    result = leastwise.fit("linear", **EIGHT, **fields)
    whole = sum(group.chi_squared for group in result.groups)
    assert [group.reduced_chi_squared for group in result.groups] == pytest.approx([whole / 5] * 2)


@pytest.mark.parametrize(
    ("calculator", "options"), [("linear", {}), ("formula", {"formula": "a + exp(b)*x"})]
)
def test_aicc_differs_between_weightings_as_the_likelihood_does(api, calculator, options):
    x, y = np.array([EIGHT["x"], EIGHT["y"]], float)
    plain, weighted = (sm.WLS(y, sm.add_constant(x), w).fit().llf for w in (1.0, x**-2))
    first, second = (api(calculator, **EIGHT, **options, weights=w) for w in ("none", "1/x2"))
    assert second["aicc"] - first["aicc"] == pytest.approx(2 * (plain - weighted))


@pytest.mark.parametrize("replicates", [3, 2000])
@pytest.mark.parametrize("power", [0, 1])
def test_lack_of_fit_is_the_f_against_a_mean_at_each_x(power, replicates):
    random = np.random.default_rng(power)
    x = random.permutation(np.repeat(np.arange(1.0, 7), replicates))
    y = x + x**2 / 100 + random.normal(size=len(x))
    line = sm.WLS(y, sm.add_constant(x), x**-power).fit()
    f, p, df1 = sm.WLS(y, 1.0 * (x[:, None] == np.unique(x)), x**-power).fit().compare_f_test(line)
    test = leastwise.fit("linear", x=x, y=y, weights=["none", "1/x"][power]).lack_of_fit
    assert [test.f, test.p, test.df1, test.df2] == pytest.approx([f, p, df1, len(x) - 6])


def test_no_lack_of_fit_without_replicates(api):
    assert api("linear", **EIGHT)["lack_of_fit"] is None
