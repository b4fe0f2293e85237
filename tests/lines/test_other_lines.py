import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

from leastwise.fitting.options import Options
from leastwise.solvers.lines.orthogonal import fit_orthogonal
from leastwise.solvers.lines.robust import fit_robust
from tests.samples import EIGHT, lists, sample_of


def noisy_line(seed, size=25):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, size)
    return x, 3 - 2 * x + random.standard_t(3, size)


def line_of(fit):
    return np.array([*fit.values.values()])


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


@pytest.mark.parametrize("method", ["absolute", "huber", "power"])
def test_bootstrap_intervals_cover_the_true_slope(method):
    random, x = np.random.default_rng(0), np.arange(30.0)
    fits = (
        fit_robust(sample_of(x, x + random.normal(size=30)), Options(method)) for _ in range(200)
    )
    assert 0.89 <= np.mean([fit.parameters[1].low < 1 < fit.parameters[1].high for fit in fits]) < 1


@pytest.mark.parametrize("ratio", [None, 4, 0.01])
def test_deming_is_the_principal_axis_with_jackknife_errors(ratio):
    def principal_axis(x, y):
        stretch = (ratio or 1) ** 0.5
        run, rise = np.linalg.eigh(np.cov(x, y / stretch))[1][:, 1]
        return y.mean() - stretch * rise / run * x.mean(), stretch * rise / run

    x, y = noisy_line(1)
    fit = fit_orthogonal(sample_of(x, y), Options(variance_ratio=ratio))
    left_out = [principal_axis(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
    assert line_of(fit) == pytest.approx(principal_axis(x, y), 1e-11)
    errors = [parameter.standard_error for parameter in fit.parameters]
    assert errors == pytest.approx(np.std(left_out, axis=0) * (len(x) - 1) ** 0.5, 1e-9)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-9, 1e6)])
def test_york_on_pearsons_data(api, x_unit, y_unit):
    x = np.array([0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4]) * x_unit
    y = np.array([5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5]) * y_unit
    x_error = x_unit / np.sqrt([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1])
    y_error = y_unit / np.sqrt([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500])
    answer = api("orthogonal", **lists(x, y), x_error=x_error.tolist(), y_error=y_error.tolist())
    alpha, beta = answer["parameters"].values()
    found = [alpha["value"], alpha["standard_error"], beta["value"], beta["standard_error"]]
    units = np.array([y_unit, y_unit, y_unit / x_unit, y_unit / x_unit])
    assert found / units == pytest.approx(
        [5.47991022, 0.294970735, -0.480533407, 0.057985009], 1e-7
    )
    assert answer["chi_squared"] == pytest.approx(11.8664, 1e-5)


@pytest.mark.parametrize(
    ("calculator", "fields", "field"),
    [
        ("orthogonal", {"y_error": "0.1"}, "x_error"),
        ("orthogonal", {"x_error": "1", "y_error": "1", "variance_ratio": 2}, "variance_ratio"),
        ("orthogonal", {"x": "1,2,2,1", "y": "0,0,9,9"}, "x"),
        ("robust", {"exponent": 4}, "exponent"),
        ("robust", {"method": "power", "exponent": 11}, "exponent"),
    ],
)
def test_refusals(api, calculator, fields, field):
    assert [*api(calculator, 422, **EIGHT | fields)["errors"]] == [field]
