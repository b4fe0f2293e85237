"""Passing-Bablok and Theil-Sen with their intervals, beside R's mcr.

python -m benchmarks.pairwise

Each of our fits has a process of its own, whose peak memory includes Python and its libraries.
"""

import resource
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from benchmarks.harness import median_seconds, milliseconds, print_table
from leastwise.fitting.options import Options
from leastwise.fitting.sample import Sample
from leastwise.solvers.lines.comparison import compare_methods
from leastwise.solvers.lines.robust import fit_robust

SOLVERS = {"passing-bablok": compare_methods, "theil-sen": fit_robust}
ROUNDINGS = {"2 decimals": 2, "heavily tied": -1, "17 digits": None}
PEER_POINTS = 5000


def readings(size, decimals):
    random = np.random.default_rng(0)
    levels = random.uniform(20, 200, size)
    both = random.normal([levels, 2 + 1.05 * levels], 4)
    return both if decimals is None else both.round(decimals)


def ours(method, size, decimals):
    x, y = readings(size, decimals)
    sample, fits = Sample((x,), y, np.arange(1, size + 1)), []
    seconds = median_seconds(
        lambda: fits.append(SOLVERS[method](sample, Options(method))), 3 if size < 10_000 else 1
    )
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return milliseconds(seconds), f"{megabytes:.0f} MB", f"{fits[0].slope.value:.8f}"


def mcr(size, decimals):
    with NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, readings(size, decimals).T, fmt="%.17g", delimiter=",")
        script = Path(__file__).with_name("peers") / "pairwise.R"
        seconds, slope = subprocess.check_output(["Rscript", script, file.name]).split()
    return milliseconds(float(seconds)), "", f"{float(slope):.8f}"


def rows():
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        if shutil.which("Rscript"):
            yield "R's mcr", f"{PEER_POINTS:,}", "2 decimals", *mcr(PEER_POINTS, 2)
        runs = [("passing-bablok", PEER_POINTS, "2 decimals")]
        runs += [(method, 100_000, data) for method in SOLVERS for data in ROUNDINGS]
        for method, size, data in runs:
            figures = processes.submit(ours, method, size, ROUNDINGS[data]).result()
            yield method, f"{size:,}", data, *figures


if __name__ == "__main__":
    print_table(["method", "points", "data", "time", "peak memory", "slope"], rows())
