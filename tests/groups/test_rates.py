"""Equal groups are called different about 5% of the time."""

import numpy as np
import pytest

from leastwise.analysis.inputs import decode
from leastwise.analysis.run import analyse
from leastwise.limits import Limits
from leastwise.models.catalogue import CALCULATORS

X = np.tile([0.25, 0.5, 1, 2, 4, 8, 16], 2)
CODES = np.repeat([0, 1], 7)


def rejection_rates(calculator, curve, trials, **fields):
    """Of the whole test, of each parameter's, and of each difference's."""
    random, rejected = np.random.default_rng(calculator.encode()[0]), []
    for _ in range(trials):
        data = {"x": X, "y": curve(random.normal(size=X.size)), "group": CODES}
        result = analyse(decode(CALCULATORS[calculator], data | fields, Limits()), Limits())
        tests = result.tests.whole, *result.tests.parameters.values()
        rejected.append(
            [
                t.p < 0.05
                for t in (
                    *tests,
                    *next(iter(result.comparisons.from_reference.values())).differences.values(),
                )
            ]
        )
    return np.mean(rejected, axis=0)


@pytest.mark.parametrize(
    ("calculator", "curve", "fields", "trials"),
    [
        ("linear", lambda noise: 2 + X + noise, {}, 400),
        ("linear", lambda noise: 2 + X + noise * X, {"weights": "1/x2"}, 400),
        ("hill", lambda noise: 100 * X / (2 + X) + 3 * noise, {"fix_h": 1}, 150),
    ],
)
def test_equal_groups_are_rarely_called_different(calculator, curve, fields, trials):
    rates = rejection_rates(calculator, curve, trials, **fields)
    assert rates == pytest.approx([0.05] * 5, abs=2.5 * (0.05 * 0.95 / trials) ** 0.5)
