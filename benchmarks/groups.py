"""A plate of dose-response curves in one request, beside R's drc. Needs Rscript with drc."""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

from benchmarks import harness
from benchmarks.harness import RANDOM, milliseconds, multipart, timed_post

DOSES = np.repeat(np.geomspace(0.01, 100, 8), 2)


def plate(wells):
    truth = RANDOM.normal([5, 100, 0, 1.2], [3, 5, 0.8, 0.2], (wells, 4))
    bottom, top, log_ec50, hill = truth.T[:, :, None]
    responses = bottom + (top - bottom) / (1 + (np.exp(log_ec50) / DOSES) ** hill)
    columns = {
        "well": np.repeat([f"W{number}" for number in range(wells)], DOSES.size),
        "dose": np.tile(DOSES, wells),
        "response": RANDOM.normal(responses, 3).ravel(),
    }
    return pl.DataFrame(columns).write_csv(float_precision=4)


def time_drc(table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plate.csv")
        path.write_text(table)
        script = Path(__file__).with_name("peers") / "groups.R"
        return float(subprocess.check_output(["Rscript", script, path]))


def measure(port, wells):
    table = plate(wells)

    def seconds(path, **more):
        body = multipart({"file": table.encode(), "group_column": "well", **more})
        return median(timed_post(port, path, body) for _ in range(3))

    api, page = seconds("/api/dose-response"), seconds("/dose-response")
    shared = seconds("/api/dose-response", share="bottom,top")
    drc = time_drc(table)
    return wells, *map(milliseconds, (page, api, shared, drc)), f"{drc / api:.1f}×"


if __name__ == "__main__":
    with harness.running(harness.LEASTWISE) as (_, port):
        headings = ["curves", "page", "API", "API, plateaus shared", "drc", "API against drc"]
        harness.print_table(headings, [measure(port, wells) for wells in (12, 384, 2000)])
