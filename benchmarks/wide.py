"""Every calculator, input route and download, at three sizes. Give names to time only those."""

import io
import sys
from statistics import median
from urllib.parse import urlencode

import numpy as np
import openpyxl
import orjson
import polars as pl

from benchmarks import harness
from benchmarks.harness import RANDOM, as_list, line_data, milliseconds, multipart, timed_post

REPEATS = {20: 15, 10_000: 5, 1_000_000: 2}
TRUTHS = {
    **dict.fromkeys(["linear", "x-on-y", "orthogonal", "robust"], lambda x: 30 + 2 * x),
    "polynomial": lambda x: 30 + x * x / 50,
    "power": lambda x: 30 * x**0.5,
    "exponential": lambda x: 30 * np.exp(x / 50),
    "hyperbolic": lambda x: 4000 / (x + 20),
    "logarithmic": lambda x: 30 + 20 * np.log(x),
    **dict.fromkeys(["michaelis-menten", "langmuir", "compare"], lambda x: 300 * x / (12 + x)),
    "dose-response": lambda x: 30 + 100 / (1 + (30 / x) ** 3),
    "formula": lambda x: 30 + 100 * np.exp(-((x - 40) ** 2) / 200),
}
OPTIONS = {"formula": {"formula": "c + a*exp(-(x - m)^2/(2*s^2))"}}


def columns_for(name, rows):
    x, other = RANDOM.uniform(1, 100, (2, rows))
    noise = RANDOM.normal(0, 2, rows)
    if name in TRUTHS:
        return {"x": x, "y": TRUTHS[name](x) + noise}
    level = 20 * x**0.4 * other**0.2 if name == "power-plane" else 30 + x + 2 * other
    return {"x1": x, "x2": other, "y": level + noise}


def lists(columns):
    return {name: as_list(values) for name, values in columns.items()}


def as_csv(columns, separator=","):
    return pl.DataFrame(columns).write_csv(separator=separator, float_precision=4)


def as_xlsx(columns):
    workbook, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for row in [list(columns), *np.transpose(list(columns.values())).round(4).tolist()]:
        sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def calculator(name, **options):
    return name, lambda rows: multipart(
        lists(columns_for(name, rows)) | OPTIONS.get(name, {}) | options
    )


def route(encode, **options):
    return "linear", lambda rows: encode(line_data(rows)), options


CASES = {
    **{name: calculator(name) for name in [*TRUTHS, "plane", "multiple", "power-plane"]},
    "robust, Huber": calculator("robust", method="huber"),
    "robust, power 4": calculator("robust", method="power"),
    "orthogonal, York": calculator("orthogonal", x_error=1, y_error=2),
    "polynomial, degree 10": calculator("polynomial", degree=10),
    "linear, weighted, predicting": calculator("linear", weights="1/x", predict_x=5, predict_y=90),
    "linear, diagnostics": calculator("linear", show="diagnostics", rows="on"),
    "pasted table": route(lambda data: multipart({"table": as_csv(data, "\t")})),
    "CSV file": route(lambda data: multipart({"file": as_csv(data).encode()})),
    "xlsx file": route(lambda data: multipart({"file": as_xlsx(data)})),
    "URL-encoded lists": route(lambda data: urlencode(lists(data)), content_type=""),
    "JSON arrays": route(
        lambda data: orjson.dumps({name: each.round(4).tolist() for name, each in data.items()}),
        content_type="application/json",
    ),
    **{
        f"download {kind}": calculator("linear", download=kind)
        for kind in ("svg", "png", "pdf", "csv")
    },
    "download gif": calculator("plane", download="gif"),
}


def page_and_api(port, name, body, repeats, **options):
    paths = f"/{name}", f"/api/{name}"
    times = (
        median(timed_post(port, path, body, **options) for _ in range(repeats)) for path in paths
    )
    return " / ".join(map(milliseconds, times)).replace(" ms /", " /")


def measure(port, title, name, make_body, options=None):
    cells = (page_and_api(port, name, make_body(n), k, **options or {}) for n, k in REPEATS.items())
    return title, *cells


if __name__ == "__main__":
    chosen = {title: case for title, case in CASES.items() if title in (sys.argv[1:] or CASES)}
    with harness.running(harness.LEASTWISE) as (_, port):
        headings = ["page / API", *(f"{rows:,} rows" for rows in REPEATS)]
        harness.print_table(
            headings, (measure(port, title, *case) for title, case in chosen.items())
        )
        wide = {f"x{i}": RANDOM.normal(size=50_000) for i in range(1, 101)}
        wide["y"] = sum(wide.values()) + RANDOM.normal(size=50_000)
        times = page_and_api(port, "multiple", multipart({"file": as_csv(wide).encode()}), 3)
        print(f"\n`multiple`, 100 predictors by 50,000 rows, as CSV: {times}")
