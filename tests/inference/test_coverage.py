import numpy as np
import pytest

import leastwise
from tests.inference.simulation import TRIALS, answers, chance, noise

DOSES, EVEN = np.geomspace(0.5, 20, 14), np.linspace(1, 20, 40)
SERIES, PLACE = np.linspace(1, 20, 200), 4.0


def line(x):
    return 2 + 0.8 * x


def sigmoid(x):
    return 20 / (1 + (3 / x) ** 2)


def saturation(x):
    return 20 * x / (3 + x)


LINE = ("linear", line, ("beta", 0.8), ("-alpha/beta", -2.5))
SIGMOID = ("dose-response", sigmoid, ("ec50", 3), ("ec50*9^(1/hill)", 9))
SATURATION = ("michaelis-menten", saturation, ("k_m", 3), ("v_max/k_m", 20 / 3))
# The model; x; the scatter there; its autocorrelation; and the options that suit them.
CASES = {
    "line": (LINE, DOSES, 0.4, 0, {}),
    "curve": (SIGMOID, DOSES, 0.4, 0, {}),
    "weighted line": (LINE, DOSES, 0.03 * DOSES, 0, {"weights": "1/x2"}),
    "error bars": (SATURATION, DOSES, 0.4, 0, {"y_error": 0.4}),
    "hc3 line": (LINE, EVEN, 0.005 * EVEN**2, 0, {"standard_errors": "hc3"}),
    "hc3 curve": (SATURATION, EVEN, 0.04 * saturation(EVEN), 0, {"standard_errors": "hc3"}),
    "ar1": (LINE, SERIES, 0.4, 0.6, {"standard_errors": "ar1"}),
    "newey-west": (LINE, SERIES, 0.4, 0.3, {"standard_errors": "newey-west"}),
}
# These are only approximate: HC3 errs on the wide side, and Newey and West's errors run short.
COVERAGE = {"hc3": (0.94, 0.98), "ar1": (0.94, 0.95), "newey-west": (0.92, 0.95)}


def held(estimates, truth, keys=("low", "high")):
    low, high = np.array([[getattr(each, key) for key in keys] for each in estimates]).T
    return float(np.mean((low < truth) & (truth < high)))


@pytest.mark.parametrize("case", CASES)
def test_intervals_hold_the_truth(case):
    (calculator, truth, (name, value), (formula, quantity)), x, scatter, rho, options = CASES[case]
    responses = truth(x) + scatter * noise(len(x), rho)
    asked = {"derive": f"q = {formula}", "predict_x": PLACE, "predict_y": truth(PLACE)}
    fits = answers(calculator, x, responses, **options, **asked)
    of_curve = ("mean_low", "mean_high")
    rates = {
        "parameter": held([fit.parameters[name] for fit in fits], value),
        "derived": held([fit.derived["q"] for fit in fits], quantity),
        "mean": held([fit.predictions[0] for fit in fits], truth(PLACE), of_curve),
        "x of the curve": held([fit.inverse_predictions[0] for fit in fits], PLACE, of_curve),
    }
    print(case, rates)
    least, most = COVERAGE.get(case.split()[0], (0.95, 0.95))
    assert all(least - chance(least) < rate < most + chance(0.95) for rate in rates.values())


@pytest.mark.parametrize("case", ["line", "curve", "weighted line"])
def test_intervals_hold_a_new_reading_and_an_unknown(case):
    (calculator, truth, *_), x, scatter, _, options = CASES[case]
    responses = truth(x) + scatter * noise(len(x))
    there = np.interp(PLACE, x, np.broadcast_to(scatter, len(x)))
    readings = truth(PLACE) + there * noise(2, seed=1)
    fits = [
        leastwise.fit(calculator, x=x, y=y, **options, predict_x=PLACE, unknowns=f"A,{a},{b}")
        for y, (a, b) in zip(responses, readings, strict=True)
    ]
    rates = {
        "reading": held([fit.predictions[0] for fit in fits], readings[:, 0]),
        "unknown": held([fit.unknowns[0] for fit in fits], PLACE),
    }
    print(case, TRIALS, rates)
    assert list(rates.values()) == pytest.approx([0.95] * 2, abs=chance(0.95))
