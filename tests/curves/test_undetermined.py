"""Data that a range of values fits equally well say so, and give the range."""

from math import inf

import pytest

import leastwise


def codes(fit):
    return [note.code for note in fit.notes]


@pytest.mark.parametrize(
    ("name", "x", "y", "rate"),
    [
        ("exponential-plateau", [0, 15, 30, 45, 60], [82, 21, 21, 21, 21], "k"),
        ("pseudo-first-order", range(6), [0, 7, 7, 7, 7, 7], "k"),
        ("dose-response", [0.1, 1, 10, 100, 1000, 1e4], [0, 0, 0, 100, 100, 100], "hill"),
        ("logistic-growth", range(8), [0, 0, 0, 0, 5, 5, 5, 5], "r"),
    ],
)
def test_an_exact_step_sets_no_upper_limit_on_its_rate(name, x, y, rate):
    fit = leastwise.fit(name, x=x, y=y)
    assert (fit.parameters[rate].high, "undetermined" in codes(fit)) == (inf, True)
    assert 0 < fit.parameters[rate].low < fit.parameters[rate].value


def test_an_exact_curve_is_still_known():
    fit = leastwise.fit("exponential-plateau", x=range(5), y=[17, 9, 5, 3, 2])
    assert (fit.parameters["k"].standard_error, codes(fit)) == (0, [])


def test_rates_that_do_not_saturate_give_a_least_km():
    x, y = range(1, 7), [1.02, 1.97, 3.05, 4.0, 5.1, 6.05]
    fit, isotherm = (leastwise.fit(name, x=x, y=y) for name in ("michaelis-menten", "langmuir"))
    k_m = fit.parameters["k_m"]
    assert (20 < k_m.low < 200 < k_m.value, k_m.high, codes(fit)) == (True, inf, ["undetermined"])
    assert isotherm.parameters["k"].high == pytest.approx(1 / k_m.low, rel=1e-4)


def test_rates_that_clearly_bend_upwards_keep_their_negative_km():
    fit = leastwise.fit("michaelis-menten", x=range(1, 7), y=[1, 4, 9, 16, 25, 36])
    assert (fit.parameters["k_m"].high < 0, codes(fit)) == (True, ["undetermined"])
