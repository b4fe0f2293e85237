import numpy as np
import pytest
import statsmodels.api as sm

from leastwise.fitting.options import Options
from leastwise.solvers.lines.robust import fit_robust
from tests.lines.simulation import (
    ROBUST_METHODS,
    SCATTERS,
    margin,
    noisy_line,
    robust_coverage,
)
from tests.samples import sample_of

every_method = pytest.mark.parametrize("method", ROBUST_METHODS)


@every_method
@pytest.mark.parametrize("scatter", SCATTERS)
def test_intervals_cover_without_needless_width(method, scatter):
    runs = 50 if method == "power 1.5" else 120
    shares, widths = zip(
        *(robust_coverage(ROBUST_METHODS[method], SCATTERS[scatter], n, runs) for n in (8, 30)),
        strict=True,
    )
    for interval in "slope", "intercept", "reading":
        assert 0.9 <= np.mean([each[interval] for each in shares]) <= 0.99, interval
    assert max(widths) < 1.7


@pytest.mark.parametrize(
    "points",
    [*map(noisy_line, range(3)), ([1, 3, 4, 6, 8, 9, 11, 14], [1, 2, 40, 4, 5, 70, 8, 9])],
)
def test_hubers_errors_match_statsmodels(points):
    x, y = points
    peer = sm.RLM(y, sm.add_constant(x)).fit(conv="coefs", tol=1e-13, maxiter=500)
    fit = fit_robust(sample_of(x, y), Options("huber"))
    assert [each.standard_error for each in fit.parameters] == pytest.approx(peer.bse, 1e-4)


@every_method
@pytest.mark.parametrize(
    "y",
    [
        [2, 4, 6, 9, 10, 12, 13, 16, 18, 20],
        [2, 4, 6, 8, 10, 12, 14, 16, 19, 20],
        [5, 5, 5, 6, 5, 5, 5, 5, 5, 5],
        np.log([5, 5, 5, 6, 5, 5, 4, 5, 5, 5]),
    ],
)
def test_ties_leave_an_error_like_that_of_least_squares(method, y):
    fit = fit_robust(sample_of(range(1, 11), y), ROBUST_METHODS[method])
    usual = fit.alternatives["least-squares"].slope.standard_error
    assert 0.5 < fit.slope.standard_error / usual < 2.5
    assert fit.slope.high - fit.slope.low > usual


@pytest.mark.parametrize("method", ["absolute", "huber", "theil-sen"])
def test_wild_points_do_not_widen_a_new_readings_interval(method):
    y = [3.1, 4.9, 7.2, 30, 10.8, 13.1, 15.2, 16.8, 2, 21.1, 22.9, 25.2]
    fit = fit_robust(sample_of(range(1, 13), y), Options(method))
    assert fit.statistics.standard_error > 8
    assert 0.3 < margin(fit, 6.0, fit.observation_deviation)[1] < 0.6


def test_one_wild_point_is_not_taken_for_the_rounding():
    fit = fit_robust(sample_of(range(8), [5, 5, 5, 5, 50, 5, 5, 5]), Options())
    assert 0 < fit.observation_deviation < 1


def test_fourth_powers_gain_on_least_squares_where_scatter_is_bounded():
    x, y = np.arange(400), np.random.default_rng(0).uniform(-1, 1, 400)
    fit = fit_robust(sample_of(x, y), Options("power"))
    usual = fit.alternatives["least-squares"].slope.standard_error
    assert fit.slope.standard_error / usual == pytest.approx((3 / 7) ** 0.5, 0.15)


@every_method
def test_errors_follow_the_units_and_not_the_origin(method):
    x, y = (values.round(2) for values in noisy_line(0))
    plain = fit_robust(sample_of(x, y), ROBUST_METHODS[method])
    moved = fit_robust(sample_of((x + 1e9).round(2), (y * 1e5).round()), ROBUST_METHODS[method])
    assert moved.slope.standard_error == pytest.approx(1e5 * plain.slope.standard_error, 1e-6)
    assert moved.observation_deviation == pytest.approx(1e5 * plain.observation_deviation, 1e-6)
