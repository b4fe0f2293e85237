"""The exact line fit beside numpy's lstsq on the same columns."""

import tracemalloc

import numpy as np

from benchmarks.harness import line_data, median_seconds, milliseconds, print_table
from leastwise.fitting.options import Options
from leastwise.fitting.sample import Sample
from leastwise.solvers.exact.models import fit_line


def measure(rows, places):
    x, y = (column.round(places) if places else column for column in line_data(rows).values())
    sample, design = Sample((x,), y, np.arange(rows)), np.column_stack([np.ones(rows), x])
    exact = median_seconds(lambda: fit_line(sample, Options()), 15)
    rounded = median_seconds(lambda: np.linalg.lstsq(design, y), 15)
    tracemalloc.start()
    fit_line(sample, Options())
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    digits = f"{places} decimal places" if places else "17 digits"
    times = milliseconds(exact), milliseconds(rounded), f"{exact / rounded:.2f}"
    return f"{rows:,}", digits, *times, f"{peak:.1f} MB"


if __name__ == "__main__":
    print_table(
        ["rows", "values", "exact fit", "lstsq", "ratio", "extra memory"],
        (measure(rows, places) for rows in (10**6, 2 * 10**6) for places in (4, None)),
    )
