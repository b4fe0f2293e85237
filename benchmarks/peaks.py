"""How surely and how fast overlapping peaks are fitted: `python -m benchmarks.peaks [SEED]`.

Neighbouring peaks lie 0.6 to 1.8 widths apart. SciPy starts from the true values, and Leastwise
gets no start.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the server; numpy reads it on import

import sys
import time
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

import leastwise
from benchmarks.harness import milliseconds, print_table

PROBLEMS = 100
SHAPES = ("gaussian", "lorentzian", "pseudo-voigt")
BASELINES = ("none", "constant", "linear")


class Problem(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    peaks: np.ndarray
    """A row of position, height, FWHM and η for each."""
    baseline: np.ndarray
    """As numpy's polyval takes it."""
    fields: dict


def spectrum(x, peaks, shape="gaussian"):
    """Return the sum of the peaks at each x."""
    squares = np.square((x[:, None] - peaks[:, 0]) / peaks[:, 2])
    eta = peaks[:, 3] if shape == "pseudo-voigt" else float(shape == "lorentzian")
    return (eta / (1 + 4 * squares) + (1 - eta) * 16.0**-squares) @ peaks[:, 1]


def spectrum_problem(random, count, rows):
    """Return peaks of a random shape, on a random kind of baseline, with noise."""
    shape, terms = str(random.choice(SHAPES)), random.integers(3)
    widths = random.uniform(3, 9, count)
    gaps = (widths[1:] + widths[:-1]) / 2 * random.uniform(0.6, 1.8, count - 1)
    positions, heights = np.append(0, gaps).cumsum(), random.uniform(15, 100, count)
    peaks = np.column_stack([positions, heights, widths, random.uniform(0.1, 0.9, count)])
    peaks = peaks if shape == "pseudo-voigt" else peaks[:, :3]
    baseline = np.array([random.normal(0, 0.1), 10])[2 - terms :]
    x = np.linspace(-random.uniform(10, 30), positions[-1] + random.uniform(10, 30), rows)
    noise = random.normal(0, 10 ** random.uniform(-0.7, 0.4), rows)
    y = np.polyval(baseline, x) + spectrum(x, peaks, shape) + noise
    return Problem(x, y, peaks, baseline, {"shape": shape, "baseline": BASELINES[terms]})


def least_from_truth(problem):
    """Return the SSE that SciPy reaches from the true values."""
    x, y, peaks, baseline, fields = problem

    def residuals(values):
        own = values[: peaks.size].reshape(peaks.shape)
        return np.polyval(values[peaks.size :], x) + spectrum(x, own, fields["shape"]) - y

    def limits(of_a_peak, of_the_baseline):
        return np.append(
            of_a_peak[: peaks.shape[1]] * len(peaks), [of_the_baseline] * len(baseline)
        )

    bounds = limits([-np.inf, 0, 0, 0], -np.inf), limits([np.inf, np.inf, np.inf, 1], np.inf)
    start = np.append(peaks, baseline)
    return 2 * least_squares(residuals, start, bounds=bounds, x_scale="jac", max_nfev=200).cost


def answered(problem, **fields):
    """Return the answer, and the seconds of processor time that it took."""
    start = time.process_time()
    answer = leastwise.fit("peaks", x=problem.x, y=problem.y, **problem.fields, **fields).to_dict()
    return answer, time.process_time() - start


def row(seed, counts, rows):
    random, outcomes = np.random.default_rng([seed, rows, *counts]), []
    for _ in range(PROBLEMS):
        problem = spectrum_problem(random, count := int(random.choice(counts)), rows)
        (given, with_count), (found, without) = answered(problem, count=count), answered(problem)
        is_reached = given["sse"] <= least_from_truth(problem) * (1 + 1e-6)
        outcomes.append((is_reached, found["peaks"]["count"] == count, with_count, without))
    reached, counted, *seconds = np.transpose(outcomes)
    times = (milliseconds(np.quantile(each, share)) for each in seconds for share in (0.5, 0.9))
    name = f"{' to '.join(map(str, sorted({counts[0], counts[-1]})))} peaks in {rows:,} points"
    return name, f"{reached.mean():.0%}", f"{counted.mean():.0%}", *times


if __name__ == "__main__":
    chosen = int(sys.argv[1]) if sys.argv[1:] else 2028
    headings = ["problem", "reach the minimum", "BIC finds the number"]
    headings += [
        "median, number given",
        "90th percentile",
        "median, number found",
        "90th percentile",
    ]
    sizes = [((1, 2, 3, 4, 5), 300), ((6,), 300), ((6,), 2000)]
    print_table(headings, (row(chosen, *size) for size in sizes))
