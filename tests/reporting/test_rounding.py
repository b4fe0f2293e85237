from math import inf, nan

import numpy as np
import pytest

from leastwise.fitting.fit import Estimate
from leastwise.reporting.phrases import interval, p_is, plus_minus
from leastwise.rounding import near_one, to_uncertainty
from leastwise.typography import typeset_numbers


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.827, 0.119, "0.83 ± 0.12"),  # The Particle Data Group's two examples.
        (0.827, 0.367, "0.8 ± 0.4"),
        (0.827, 0.096, "0.83 ± 0.10"),
        (0.0641213, 0.00828, "0.064 ± 0.008"),
        (-1234.5, 43, "−1230 ± 40"),
        (-0.004, 0.3, "0.00 ± 0.30"),
        (1.6423e-7, 6.1e-9, "(1.64 ± 0.06)×10⁻⁷"),
        (9.996e12, 4e10, "(1.000 ± 0.004)×10¹³"),
        (1700000012.34, 0.5, "1700000012.3 ± 0.5"),
        (2.0, 0.0, "2"),
        (2.5, nan, "2.5"),
    ],
)
def test_a_value_is_rounded_to_its_error(value, error, text):
    assert plus_minus(Estimate("a", value, error)) == text


def test_rounding_never_moves_a_value_by_more_than_a_twentieth_of_its_error():
    random = np.random.default_rng(1)
    for _ in range(2000):
        value = random.normal() * 10.0 ** random.integers(-140, 140)
        error = abs(value) * 10 ** random.uniform(-12, 3)
        assert abs(float(to_uncertainty(value, error).text) - value) <= 0.051 * error


@pytest.mark.parametrize(
    ("low", "high", "null", "text"),
    [
        (0.0003, 2.4, 0, "0.0003 to 2.4"),
        (-0.0003, 2.4, 0, "−0.0003 to 2.4"),
        (1.004, 2.4, 1, "1.004 to 2.4"),
        (0.5, inf, 0, "from 0.5 up, with no limit"),
    ],
)
def test_an_interval_shows_which_side_of_its_null_it_ends(low, high, null, text):
    assert interval(Estimate("a", 1.2, 0.6, low, high), "95%", null) == f"95% interval {text}"


def test_p_and_r_are_not_rounded_onto_a_threshold():
    assert [p_is(p) for p in (0.0496, 0.2, 4e-8)] == ["p = 0.0496", "p = 0.20", "p < 0.001"]
    assert [near_one(r, 3).text for r in (0.99999971, 1.0, 0.9546)] == ["0.99999971", "1", "0.955"]


def test_only_numbers_get_a_minus_sign():
    kept = "rows 7-9 on 2024-01-05, “-999” and IL-6"
    assert typeset_numbers(f"-2.5 to 1e-07 in {kept}") == f"−2.5 to 1×10⁻⁷ in {kept}"


def test_the_far_end_of_a_lopsided_interval_has_no_more_digits_than_it_needs():
    lopsided = Estimate("a", 1e-12, 3e-13, 3e-24, 0.777081440220232)
    assert interval(lopsided, "95%") == "95% interval 3×10⁻²⁴ to 0.78"
