"""100,000 rows with a number and a 50-level category, beside R's lm.

python -m benchmarks.categories

Both start from a data frame in memory. The report adds the term tests and the row checks.
"""

import shutil
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import polars as pl

import leastwise
from benchmarks.harness import median_seconds, milliseconds, print_table

ROWS, LEVELS = 100_000, 50


def made_up_table():
    random = np.random.default_rng(0)
    dose, site = random.uniform(0, 10, ROWS).round(3), random.integers(LEVELS, size=ROWS)
    y = random.normal(2 * dose + random.normal(size=LEVELS)[site]).round(4)
    return pl.DataFrame({"dose": dose, "site": [f"site {code}" for code in site], "y": y})


def ours(table):
    def fit():
        return leastwise.fit("multiple", table, x_column=["dose", "site"], y_column="y")

    slope = fit().parameters["beta1"].value
    return median_seconds(fit, 7), median_seconds(lambda: fit().to_dict(), 7), slope


def lm(table):
    with NamedTemporaryFile(suffix=".csv") as file:
        table.write_csv(file.name)
        script = Path(__file__).with_name("peers") / "categories.R"
        return map(float, subprocess.check_output(["Rscript", script, file.name]).split())


def rows():
    table = made_up_table()
    tools = {"Leastwise": ours} | ({"R's lm": lm} if shutil.which("Rscript") else {})
    for name, measure in tools.items():
        fit, report, slope = measure(table)
        yield name, milliseconds(fit), milliseconds(report), f"{slope:.10f}"


if __name__ == "__main__":
    print_table(["tool", "fit", "fit and report", "slope"], rows())
