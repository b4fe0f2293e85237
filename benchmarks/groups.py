"""Groups of curves: a plate beside R's drc, and a few with their tests beside their fits alone.

Needs Rscript with drc.
"""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

from benchmarks import harness
from benchmarks.harness import RANDOM, milliseconds, multipart, timed_post

DOSES = np.repeat(np.geomspace(0.01, 100, 8), 2)
PEAKS = [[10, 6, 8], [30, 45, 70], [4, 6, 5]]
"""The heights, the positions and the widths."""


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


def two_compounds():
    responses = [5 + 95 / (1 + DOSES / half) for half in (0.5, 2)]
    return "dose-response", {}, DOSES, RANDOM.normal(responses, 3)


def three_spectra():
    x = np.linspace(0, 100, 300)
    heights, places, widths = RANDOM.normal(PEAKS, [[1], [0.3], [0]], (3, 3, 3)).T.swapaxes(0, 1)
    peaks = heights[..., None] * np.exp(-(((x - places[..., None]) / widths[..., None]) ** 2) / 2)
    formula = " + ".join(f"a{i}*exp(-(x - m{i})^2/(2*s{i}^2))" for i in (1, 2, 3))
    return "formula", {"formula": formula}, x, RANDOM.normal(peaks.sum(axis=0), 0.2)


def measure_tests(port, make):
    name, fields, x, ys = make()

    def seconds(columns, **more):
        table = pl.DataFrame(columns).write_csv(float_precision=4)
        body = multipart({"file": table.encode(), **fields, **more})
        return median(timed_post(port, f"/api/{name}", body) for _ in range(5))

    alone = sum(seconds({"x": x, "y": y}) for y in ys)
    labels = np.repeat(list("abc")[: len(ys)], len(x))
    together = seconds({"g": labels, "x": np.tile(x, len(ys)), "y": ys.ravel()}, group_column="g")
    ratio = f"{together / alone:.1f}×"
    return make.__name__.replace("_", " "), milliseconds(alone), milliseconds(together), ratio


if __name__ == "__main__":
    with harness.running(harness.LEASTWISE) as (_, port):
        headings = ["curves", "page", "API", "API, plateaus shared", "drc", "API against drc"]
        harness.print_table(headings, [measure(port, wells) for wells in (12, 384, 2000)])
        headings = ["groups", "their fits alone", "as groups, with tests", "ratio"]
        rows = [measure_tests(port, make) for make in (two_compounds, three_spectra)]
        harness.print_table(headings, rows)
