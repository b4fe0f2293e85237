"""Any data give a usable fit or a refusal. pytest turns numpy's warnings into errors."""

from contextlib import suppress

import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.messages import InputError
from leastwise.models.methods import classic, dose_response, saturation, typed
from tests.samples import sample_of

RISING = np.array([1.0, 2, 3.5, 5, 8, 13])
COLUMNS = (
    RISING,
    -RISING,
    0 * RISING,
    RISING**0,
    RISING - 3.5,
    RISING + 1.7e9,
    RISING * 1e-300,
    RISING * 1e148,
    10 ** (20 * RISING - 140),
)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (classic.fit_power, Options()),
        (classic.fit_exponential, Options("direct")),
        (classic.fit_hyperbolic, Options()),
        (classic.fit_logarithmic, Options()),
        (saturation.fit_michaelis_menten, Options("n-nlls")),
        (saturation.fit_langmuir, Options()),
        (dose_response.fit_dose_response, Options()),
        (typed.fit_formula, Options(formula="a*sin(b*x) + ln(x - c)")),
    ],
)
def test_no_other_exception_escapes(model, options):
    random = np.random.default_rng(0)
    for x in COLUMNS:
        for rows in (1, 2, 6, 6, 6):
            with suppress(InputError):
                fit = model(sample_of(x[:rows], random.choice(COLUMNS)[:rows]), options)
                for each in (fit, *fit.alternatives.values()):
                    assert np.isfinite([*each.values.values(), *each.fitted]).all()
                    assert not any(p.low > p.value or p.high < p.value for p in each.parameters)
