"""Time the curve engine: `python -m benchmarks.curves`. Intervals and alternatives are included."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the server; numpy reads it on import

from functools import partial
from statistics import median

import numpy as np
from scipy.optimize import curve_fit

import leastwise
from benchmarks.harness import median_seconds, milliseconds, print_table
from leastwise.fitting.options import Options
from leastwise.models.catalogue import CALCULATORS
from tests.curves.declaring import fit_curve, fit_formula
from tests.curves.nist import nonlinear_problems
from tests.samples import sample_of


def peak(x, a, c, w, p):
    return a * np.exp(-(((x - c) / w) ** 2)) + p


def saturating(x, v_max, k_m):
    return v_max * x / (k_m + x)


def four_parameter(x, bottom, top, ec50, hill):
    return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)


DIRECT = Options(method="direct")
# The calculator, its options, the same model for SciPy, and the true values.
CURVES = {
    "power": (CALCULATORS["power"].fit, DIRECT, lambda x, a, b: a * x**b, (3, 0.7)),
    "exponential": (
        CALCULATORS["exponential"].fit,
        DIRECT,
        lambda x, a, b: a * np.exp(b * x),
        (9, -0.2),
    ),
    "hyperbolic": (CALCULATORS["hyperbolic"].fit, DIRECT, lambda x, a, b: a / (x + b), (20, 2)),
    "michaelis-menten": (CALCULATORS["michaelis-menten"].fit, Options(), saturating, (9, 2)),
    "its v-NLLS fit alone": (
        partial(fit_curve, CALCULATORS["michaelis-menten"].curve),
        Options(),
        saturating,
        (9, 2),
    ),
    "dose-response": (CALCULATORS["dose-response"].fit, Options(), four_parameter, (1, 9, 3, 2)),
    "formula, a peak": (
        partial(fit_formula, "a*exp(-((x - c)/w)^2) + p"),
        Options(),
        peak,
        (5, 4, 1.5, 2),
    ),
}


def noisy(model, truth, rows):
    random = np.random.default_rng(rows)
    x = random.uniform(0.2, 10, rows).round(6)
    return x, (model(x, *truth) + random.normal(0, 0.1, rows)).round(6)


def built_in_curves():
    for name, (fit, options, model, truth) in CURVES.items():
        small = median_seconds(partial(fit, sample_of(*noisy(model, truth, 20)), options), 31)
        x, y = noisy(model, truth, 1_000_000)
        large = median_seconds(partial(fit, sample_of(x, y), options), 3)
        peer = median_seconds(partial(curve_fit, model, x, y, 1.1 * np.array(truth)), 3)
        yield name, *map(milliseconds, (small, large, peer)), f"{large / peer:.1f}"


def undetermined_curves():
    """Noise alone, beside a sound fit of the same rows, each as one call of the package."""
    for rows in (20, 100_000):
        x, y = noisy(four_parameter, (1, 9, 3, 2), rows)
        noises = np.random.default_rng(0).normal(0, 1, (5, rows))
        sound, *others = (
            median_seconds(partial(leastwise.fit, "dose-response", x=x, y=each), 3)
            for each in (y, *noises)
        )
        yield (
            f"{rows:,}",
            milliseconds(sound),
            milliseconds(median(others)),
            f"{median(others) / sound:.1f}",
        )


def nist_without_starts():
    times = []
    for problem in nonlinear_problems():
        work = partial(fit_formula, problem.formula, problem.sample, Options())
        times.append(median_seconds(work, 3))
        yield problem.name, milliseconds(times[-1])
    yield "median", milliseconds(median(times))
    yield "slowest", milliseconds(max(times))


if __name__ == "__main__":
    headings = ["curve", "20 rows", "1,000,000 rows", "curve_fit, starting 10% off", "ratio"]
    print_table(headings, built_in_curves())
    print_table(["dose-response, rows", "sound", "noise", "ratio"], undetermined_curves())
    print_table(["NIST problem", "with no start"], nist_without_starts())
