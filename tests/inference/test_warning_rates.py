import numpy as np
import pytest

from tests.inference.simulation import answers, chance, noise, warning_codes

STANDARDS = np.array([1, 2, 5, 10, 50, 100, 500, 1000.0])
DOSES = np.geomspace(0.01, 100, 8)


def even(size, replicates=1):
    return np.repeat(np.linspace(1, 10, size), replicates)


def rising(x):
    return 5 + 2 * x


def sigmoid(x):
    return 100 / (1 + 1 / x)


def saturation(x):
    return 100 * x / (2 + x)


def rate(fits, code=None):
    found = [warning_codes(fit) for fit in fits]
    return float(np.mean([code in codes if code else bool(codes) for codes in found]))


# The calculator; x; the truth; the scatter; and any options.
SOUND = {
    **{f"line of {n}": ("linear", even(n), rising, 1, {}) for n in (5, 12, 100, 2000)},
    "line in duplicate": ("linear", even(5, 2), rising, 1, {}),
    "line over decades": ("linear", STANDARDS, rising, 1, {}),
    "weighted line": ("linear", STANDARDS, rising, 0.03 * STANDARDS, {"weights": "1/x2"}),
    "error bars": ("linear", even(10), rising, 1, {"y_error": 1}),
    "quadratic": ("polynomial", even(12), np.square, 1, {}),
    "curve of 5": ("michaelis-menten", even(5), saturation, 1, {}),
    "curve of 60": ("michaelis-menten", even(60), saturation, 1, {}),
    "curve in duplicate": ("dose-response", DOSES.repeat(2), sigmoid, 2, {}),
    "logarithms": ("power", even(20), np.sqrt, 0.03 * even(20) ** 0.5, {}),
}


@pytest.mark.parametrize("case", SOUND)
def test_few_sound_samples_get_any_warning(case):
    calculator, x, truth, scatter, options = SOUND[case]
    warned = rate(answers(calculator, x, truth(x) + scatter * noise(len(x)), **options))
    print(case, warned)
    assert warned < 0.035 + chance(0.035)


@pytest.mark.parametrize("size", [8, 50])
def test_few_sound_planes_get_any_warning(size):
    x1, x2 = np.random.default_rng(size).uniform(0, 10, (2, size))
    warned = rate(answers("plane", {"x1": x1, "x2": x2}, x1 + x2 + noise(size)))
    print("plane of", size, warned)
    assert warned < 0.035 + chance(0.035)


@pytest.mark.parametrize("x", [np.geomspace(1, 1000, 7), STANDARDS, STANDARDS.repeat(3)], ids=len)
def test_sound_standards_get_weights_and_are_not_called_slips(x):
    fits = answers("linear", x, 1000 * x * (1 + 0.03 * noise(len(x))))
    print(len(x), "standards", rate(fits, "unequal_scatter"), rate(fits, "outlier"))
    assert rate(fits, "unequal_scatter") >= 0.9
    assert rate(fits, "outlier") <= 0.05


SLIP = 8 * (np.arange(30) == 20)
FAULTY = {
    "outlier": (even(30), rising(even(30)) + SLIP + noise(30)),
    "curvature": (even(30), even(30) ** 2 + 3 * noise(30)),
    "lack_of_fit": (even(6, 3), rising(even(6, 3)) + np.repeat([2, -2] * 3, 3) + noise(18)),
    "unequal_scatter": (even(60), even(60) * (1 + noise(60))),
    "autocorrelation": (even(100), rising(even(100)) + noise(100, 0.7)),
}


@pytest.mark.parametrize("code", FAULTY)
def test_each_fault_gets_its_own_warning_alone(code):
    fits = answers("linear", *FAULTY[code])
    named = np.mean([warning_codes(fit) == [code] for fit in fits])
    print(code, named)
    assert named > 0.9
