"""In 600 trials, a true 95% falls outside 92% to 98% about once in a thousand."""

import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.inference.inversion import invert
from leastwise.inference.prediction import band
from leastwise.models.methods.dose_response import fit_dose_response
from leastwise.solvers.exact.models import fit_line
from tests.samples import sample_of

X, NEW_X = np.geomspace(0.5, 20, 14), np.array([4.0])
MODELS = {
    "line": (fit_line, lambda x: 2 + 0.8 * x, ("beta", 0.8)),
    "curve": (fit_dose_response, lambda x: 20 / (1 + (3 / x) ** 2), ("ec50", 3)),
}


@pytest.mark.parametrize("model", MODELS)
def test_95_percent_intervals_hold_the_truth(model):
    fit_model, truth, (name, value) = MODELS[model]
    random, held = np.random.default_rng(5), []
    for _ in range(600):
        fit = fit_model(sample_of(X, truth(X) + random.normal(0, 0.4, len(X))), Options())
        parameter = next(each for each in fit.parameters if each.name == name)
        reading = truth(NEW_X) + random.normal(0, 0.4)
        limits, (found,) = band(fit, [NEW_X]), invert(fit, reading, np.ones(1))
        held.append(
            [
                parameter.low < value < parameter.high,
                (limits.mean_low < truth(NEW_X) < limits.mean_high).item(),
                (limits.low < reading < limits.high).item(),
                found.low < NEW_X[0] < found.high,
            ]
        )
    print(model, np.mean(held, axis=0))
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.03)
