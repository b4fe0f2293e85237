"""What a computed column and a condition add to the fit of a million rows.

python -m benchmarks.preparing

Each fit is timed with its whole answer. The plain one reads a column that already holds the
computed values. The condition keeps 99% of the rows, so that it saves the fit next to nothing.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import leastwise
from benchmarks.harness import median_seconds, milliseconds, print_table

ROWS = 1_000_000
STEPS = {"compute": "ratio = (a - 5)/b", "where": "b >= 1.01", "y_column": "ratio"}


def made_up_table():
    random = np.random.default_rng(0)
    x, b = random.uniform(1, 100, ROWS).round(3), random.uniform(1, 2, ROWS).round(3)
    a = (5 + b * random.normal(30 + 2 * x, 5)).round(3)
    return pl.DataFrame({"x": x, "a": a, "b": b, "ready": (a - 5) / b})


def seconds(source, calculator, **fields):
    def fit():
        return leastwise.fit(calculator, source, x_column="x", **fields).to_dict()

    fit()
    return median_seconds(fit, 7)


def rows():
    frame = made_up_table()
    with TemporaryDirectory() as folder:
        frame.write_csv(path := Path(folder) / "data.csv")
        for name, source in {"a data frame": frame, "a CSV file": path}.items():
            plain = seconds(source, "linear", y_column="ready")
            prepared = seconds(source, "linear", **STEPS)
            yield name, milliseconds(plain), milliseconds(prepared), f"{prepared / plain - 1:+.0%}"


if __name__ == "__main__":
    print_table(["source", "plain", "with both steps", "added"], rows())
