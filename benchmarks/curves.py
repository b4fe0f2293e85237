"""Time the curve engine: `python -m benchmarks.curves`. Intervals are included throughout."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the server; numpy reads it on import

import statistics
import time
from functools import partial

import numpy as np
from scipy.optimize import curve_fit

from leastwise.app.fitting.curves import classic, dose_response, saturation, typed
from leastwise.app.fitting.options import Options
from tests.curves.nist import nonlinear_problems
from tests.samples import sample_of


def peak(x, a, c, w, p):
    return a * np.exp(-(((x - c) / w) ** 2)) + p


def four_parameter(x, bottom, top, ec50, hill):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


DIRECT = Options(method="direct")
# The calculator, its options, the same model for SciPy, and the true values.
CURVES = {
    "power": (classic.fit_power, DIRECT, lambda x, a, b: a * x**b, (3, 0.7)),
    "exponential": (classic.fit_exponential, DIRECT, lambda x, a, b: a * np.exp(b * x), (9, -0.2)),
    "hyperbolic": (classic.fit_hyperbolic, DIRECT, lambda x, a, b: a / (x + b), (20, 2)),
    "michaelis-menten": (
        saturation.fit_michaelis_menten,
        Options(),
        lambda x, v, k: v * x / (k + x),
        (9, 2),
    ),
    "dose-response": (dose_response.fit_dose_response, Options(), four_parameter, (1, 9, 3, 2)),
    "formula, a peak": (
        typed.fit_formula,
        Options(formula="a*exp(-((x - c)/w)^2) + p"),
        peak,
        (5, 4, 1.5, 2),
    ),
}


def milliseconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def noisy(model, truth, rows):
    random = np.random.default_rng(rows)
    x = random.uniform(0.2, 10, rows).round(6)
    return x, (model(x, *truth) + random.normal(0, 0.1, rows)).round(6)


def built_in_curves():
    print("| curve | 20 rows, ms | 1,000,000 rows, ms | curve_fit from near, ms | ratio |")
    print("| --- | --- | --- | --- | --- |")
    for name, (fit, options, model, truth) in CURVES.items():
        small = milliseconds(partial(fit, sample_of(*noisy(model, truth, 20)), options), 31)
        x, y = noisy(model, truth, 1_000_000)
        large = milliseconds(partial(fit, sample_of(x, y), options), 3)
        peer = milliseconds(partial(curve_fit, model, x, y, 1.1 * np.array(truth)), 3)
        print(f"| {name} | {small:.1f} | {large:.0f} | {peer:.0f} | {large / peer:.1f} |")


def nist_without_starts():
    print("| NIST problem, no start | ms |\n| --- | --- |")
    times = []
    for problem in nonlinear_problems():
        work = partial(typed.fit_formula, problem.sample, Options(formula=problem.formula))
        times.append(milliseconds(work, 3))
        print(f"| {problem.name} | {times[-1]:.0f} |")
    print(f"| median | {statistics.median(times):.0f} |\n| slowest | {max(times):.0f} |")


if __name__ == "__main__":
    built_in_curves()
    print()
    nist_without_starts()
