"""Any data give a usable fit or a refusal. pytest turns numpy's warnings into errors."""

from itertools import product

import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.formula.pasted import read_formula
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from leastwise.models.families.typed import typed_model
from tests.samples import sample_of

RISING = np.array([1.0, 2, 3.5, 5, 8, 13])
SOUND = (RISING, RISING + 1.7e9, RISING * 1e-150, RISING * 1e148)
"""Different positive values, which are in every one of these curves' domains."""
COLUMNS = (
    *SOUND,
    -RISING,
    0 * RISING,
    RISING**0,
    RISING - 3.5,
    RISING * 1e-300,
    10 ** (20 * RISING - 140),
)
MODELS = CALCULATORS | {"formula": typed_model(read_formula("a*sin(b*x) + ln(x - c)"))}
each_curve = pytest.mark.parametrize(
    ("name", "options"),
    [
        ("power", Options()),
        ("exponential", Options("direct")),
        ("hyperbolic", Options()),
        ("logarithmic", Options()),
        ("michaelis-menten", Options()),
        ("dose-response", Options()),
        ("pseudo-second-order", Options()),
        ("rating-curve", Options()),
        ("sine", Options()),
        ("two-segment", Options()),
        ("formula", Options()),
    ],
)


def assert_usable(fit):
    for each in fit.by_every_method:
        assert np.isfinite([*each.values.values(), *each.fitted]).all()
        assert not any(p.low > p.value or p.high < p.value for p in each.parameters)


@each_curve
def test_data_within_the_domain_are_fitted_at_any_size(name, options):
    samples = [
        sample_of(x, np.sqrt(RISING) * y[0]) for x, y in zip(SOUND, SOUND[::-1], strict=True)
    ]
    for fit in MODELS[name].fit_each(samples, options):
        assert not isinstance(fit, InputError), fit
        assert_usable(fit)


@each_curve
def test_no_other_exception_escapes(name, options):
    random = np.random.default_rng(0)
    samples = [
        sample_of(x[:rows], random.choice(COLUMNS)[:rows])
        for x, rows in product(COLUMNS, (1, 2, 6))
    ]
    outcomes = MODELS[name].fit_each(samples, options)
    fits = [each for each in outcomes if not isinstance(each, InputError)]
    assert len(fits) >= 4
    for fit in fits:
        assert_usable(fit)


@pytest.mark.parametrize("name", ["michaelis-menten", "langmuir"])
def test_normal_distances_give_a_fit_or_a_refusal(name):
    samples = [sample_of(x, y) for x, y in zip(COLUMNS, np.roll(COLUMNS, 3, axis=0), strict=True)]
    samples.append(sample_of(RISING, np.sqrt(RISING)))
    *others, sound = CALCULATORS[name].fit_each(samples, Options("n-nlls"))
    for fit in (sound, *(each for each in others if not isinstance(each, InputError))):
        assert_usable(fit)
