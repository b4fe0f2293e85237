from functools import partial
from math import inf

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import curve_fit, least_squares

from leastwise.fitting.options import Options
from leastwise.fitting.weighting import weight_by_errors
from leastwise.models.catalogue import CALCULATORS
from leastwise.solvers.nonlinear.profiles import intervals
from tests.curves.declaring import fit_formula
from tests.samples import sample_of

fit_decay = partial(fit_formula, "a*exp(-b*x) + c", options=Options(confidence=0.9))


def decay(x, a, b, c):
    return a * np.exp(-b * x) + c


def noisy_decay(rows, errors):
    """Returns the sample and its error bars. `errors` is absolute, scaled or none."""
    random = np.random.default_rng(rows)
    x = np.linspace(0, 6, rows)
    sigma = np.full(rows, 0.2) if errors == "none" else random.uniform(0.1, 0.3, rows)
    weighting = weight_by_errors(sigma, np.arange(rows), "y_error", absolute=errors == "absolute")
    y = decay(x, 5, 0.7, 0) + random.normal(0, sigma)
    return sample_of(x, y, weighting=None if errors == "none" else weighting), sigma


@pytest.mark.parametrize("errors", ["none", "scaled", "absolute"])
def test_values_errors_and_bands_agree_with_scipy(errors):
    sample, sigma = noisy_decay(15, errors)
    x, fit = sample.predictors[0], fit_decay(sample)
    values, covariance = curve_fit(
        decay, x, sample.response, (5, 1, 0), sigma, errors == "absolute", ftol=1e-14, xtol=1e-14
    )
    assert [*fit.values.values()] == pytest.approx(values, rel=1e-5)
    found = [parameter.standard_error for parameter in fit.parameters]
    assert found == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    gradient = np.array([1, 0, 1])  # at x = 0
    variance = fit.mean_variances([np.zeros(1)])[0]
    assert variance == pytest.approx(gradient @ covariance @ gradient, rel=1e-5)


@pytest.mark.parametrize(
    ("rows", "errors"), [(9, "none"), (15, "scaled"), (15, "absolute"), (50_000, "none")]
)
def test_each_end_is_where_the_refitted_sse_reaches_the_threshold(rows, errors):
    sample, sigma = noisy_decay(rows, errors)
    fit = fit_decay(sample)

    def chi_squared(index, value):
        def residuals(others):
            values = np.insert(others, index, value)
            return (decay(sample.predictors[0], *values) - sample.response) / sigma

        start = np.delete([*fit.values.values()], index)
        return 2 * least_squares(residuals, start, ftol=1e-14, xtol=1e-14).cost

    least = chi_squared(0, fit.values["a"])
    rise = least * stats.t.ppf(0.95, rows - 3) ** 2 / (rows - 3)
    rise = stats.norm.ppf(0.95) ** 2 if errors == "absolute" else rise
    for index, parameter in enumerate(fit.parameters):
        assert parameter.low < parameter.value < parameter.high
        for end in (parameter.low, parameter.high):
            assert chi_squared(index, end) - least == pytest.approx(rise, rel=5e-4)


def test_an_end_that_is_never_reached_is_open():
    sample = sample_of([1, 2, 3, 4, 5, 6], [1.0, 2.1, 2.9, 4.1, 4.9, 5.9])
    fit = CALCULATORS["michaelis-menten"].fit(sample, Options())
    assert (fit.parameters[1].low, fit.parameters[1].high) == pytest.approx((29.562137, inf))
    [note] = fit.notes
    assert (note.code, note.level) == ("undetermined", "warning")
    assert "no upper limit on Vmax and Km. Measure at higher" in note.message


def test_a_step_bounds_ec50_by_its_neighbours_and_leaves_the_slope_open():
    y = [0.01, -0.02, 0.02, 0, 1.01, 0.98, 1.02, 1]
    *_, ec50, hill = (
        CALCULATORS["dose-response"].fit(sample_of(np.arange(1, 9), y), Options()).parameters
    )
    assert (ec50.low, ec50.high, hill.high) == pytest.approx((4, 5, inf), rel=1e-3)


def test_an_interval_may_span_many_powers_of_ten():
    sample = sample_of(np.arange(2000, 2008), [10, 14, 11, 17, 15, 22, 19, 27])
    a, b = fit_formula("a*exp(b*x)", sample, Options()).parameters
    log_a, same_b = fit_formula("exp(a + b*x)", sample, Options()).parameters
    assert np.log([a.low, a.high]) == pytest.approx([log_a.low, log_a.high])
    assert (b.low, b.high) == pytest.approx((same_b.low, same_b.high))


def test_an_end_that_was_not_found_is_not_called_open(monkeypatch):
    monkeypatch.setattr(intervals, "_WALK_WORK", 1)
    monkeypatch.setattr(intervals, "_MOST_LEAPS", 0)
    fit = fit_decay(noisy_decay(9, "none")[0])
    assert np.isnan(fit.parameters[1].high)
    assert "reached its limit" in fit.notes[0].message
