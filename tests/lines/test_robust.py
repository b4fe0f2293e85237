import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from leastwise.fitting.options import Options
from leastwise.messages import InputError
from leastwise.solvers.lines.pairwise.estimators import MOST_POINTS
from leastwise.solvers.lines.robust import fit_robust
from tests.lines.simulation import (
    line_of,
    noisy_line,
)
from tests.samples import EIGHT, sample_of
from tests.shared import SHARED_DATA, needs_shared_data


@pytest.mark.parametrize("seed", range(30))
def test_least_absolute_deviations_matches_a_linear_programme(seed):
    x, y = noisy_line(seed)
    if seed % 2:
        x, y = x.round(), (y / 3).round()
    size = len(x)
    constraints = np.column_stack([np.ones(size), x, np.eye(size), -np.eye(size)])
    bounds = [(None, None)] * 2 + [(0, None)] * 2 * size
    best = optimize.linprog([0, 0] + [1] * 2 * size, A_eq=constraints, b_eq=y, bounds=bounds)
    fit = fit_robust(sample_of(x, y), Options())
    assert np.abs(fit.residuals).sum() == pytest.approx(best.fun, rel=1e-9)


@pytest.mark.parametrize("exponent", [1.01, 1.2, 1.5, 2, 4, 10])
@pytest.mark.parametrize("seed", range(4))
def test_no_search_improves_on_least_powers(seed, exponent):
    x, y = noisy_line(seed)
    fit = fit_robust(sample_of(x, y), Options("power", exponent=exponent))

    def loss(line):
        return np.linalg.norm(y - line[0] - line[1] * x, exponent)

    rival = optimize.minimize(loss, line_of(fit) + 0.01, method="Nelder-Mead", tol=1e-12)
    assert loss(line_of(fit)) <= rival.fun * (1 + 1e-11)
    assert not fit.notes


@pytest.mark.parametrize("seed", range(5))
def test_huber_matches_statsmodels(seed):
    x, y = noisy_line(seed)
    peer = sm.RLM(y, sm.add_constant(x)).fit(conv="coefs", tol=1e-13, maxiter=500)
    assert line_of(fit_robust(sample_of(x, y), Options("huber"))) == pytest.approx(
        peer.params, 1e-5
    )


@pytest.mark.parametrize(
    ("method", "y", "code"),
    [
        ("huber", "0.3,0.5,0.7,9,1.1,1.3,1.5,1.7", "zero_scale"),
        ("absolute", "0,1,1,0", "not_unique"),
    ],
)
def test_degenerate_minima_are_named(api, method, y, code):
    answer = api("robust", x=[*range(1, y.count(",") + 2)], y=y, method=method)
    assert code in [note["code"] for note in answer["notes"]]
    if method == "huber":
        assert answer["equation"] == "y = 0.1 + 0.2x"


@pytest.mark.parametrize("fields", [{"exponent": 4}, {"method": "power", "exponent": 11}])
def test_an_unusable_exponent_is_refused(api, fields):
    assert [*api("robust", 422, **EIGHT | fields)["errors"]] == ["exponent"]


@needs_shared_data
def test_lake_hurons_trend():
    x, y = np.loadtxt(SHARED_DATA / "real" / "huron.csv", delimiter=",", skiprows=1).T
    fit, peer = (
        fit_robust(sample_of(x, y), Options("theil-sen")),
        stats.theilslopes(y, x, method="joint"),
    )
    assert [fit.slope.value, fit.intercept.value, fit.slope.low, fit.slope.high] == pytest.approx(
        [*peer], 1e-10
    )
    assert np.isnan(fit.slope.p)
    trend = fit.mann_kendall
    assert (trend.s, trend.tau, trend.p) == pytest.approx((-1682, -0.3543667075, 2.4718048e-7))


def test_four_points_cannot_bound_sens_slope():
    slope = fit_robust(sample_of([1, 2, 3, 4], [1, 3, 2, 5]), Options("theil-sen")).slope
    assert (slope.low, slope.high) == (-np.inf, np.inf)


def test_theil_sen_states_its_limit():
    x = np.arange(MOST_POINTS + 1.0)
    with pytest.raises(InputError, match=f"at most {MOST_POINTS:,} points"):
        fit_robust(sample_of(x, x), Options("theil-sen"))
