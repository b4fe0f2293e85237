"""Every feature through the page, the API and Python, at three sizes. Name some to time those."""

import io
import sys
from statistics import median
from urllib.parse import urlencode

import msgspec
import numpy as np
import openpyxl
import polars as pl

import leastwise
from benchmarks import harness
from benchmarks.harness import (
    RANDOM,
    as_list,
    line_data,
    median_seconds,
    milliseconds,
    multipart,
    timed_post,
)

REPEATS = {20: 11, 10_000: 3, 1_000_000: 2}
TRUTHS = {
    **dict.fromkeys(
        ["linear", "x-on-y", "orthogonal", "robust", "method-comparison"], lambda x: 30 + 2 * x
    ),
    "polynomial": lambda x: 30 + x * x / 50,
    "power": lambda x: 30 * x**0.5,
    "exponential": lambda x: 30 * np.exp(x / 50),
    "hyperbolic": lambda x: 4000 / (x + 20),
    "logarithmic": lambda x: 30 + 20 * np.log(x),
    **dict.fromkeys(["michaelis-menten", "langmuir", "compare"], lambda x: 300 * x / (12 + x)),
    "dose-response": lambda x: 30 + 100 / (1 + (30 / x) ** 3),
    **dict.fromkeys(
        ["formula", "gaussian", "peaks"], lambda x: 30 + 100 * np.exp(-((x - 40) ** 2) / 200)
    ),
    "sips": lambda x: 300 / (1 + (20 / x) ** 1.5),
    "two-phase-decay": lambda x: 10 + 200 * np.exp(-x / 5) + 100 * np.exp(-x / 40),
}
COUNTS = {
    "logistic": lambda x: RANDOM.binomial(1, x / (x + 40)),
    "poisson": lambda x: RANDOM.poisson(np.exp(x / 40)),
    "lethal-dose": lambda x: RANDOM.binomial(20, x / (x + 40)),
}
OPTIONS = {"formula": {"formula": "c + a*exp(-(x - m)^2/(2*s^2))"}, "lethal-dose": {"trials": 20}}


def columns_for(name, rows):
    x, other = RANDOM.uniform(1, 100, (2, rows))
    noise = RANDOM.normal(0, 2, rows)
    if name in COUNTS:
        return {"x": x, "y": COUNTS[name](x)}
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


def labels(rows, count):
    return np.array([f"g{number}" for number in range(count)])[np.arange(rows) % count]


def calculator(name, groups=0, role="group", **options):
    """Its name, and from a number of rows, the request's body and the Python call's keywords."""

    def make(rows):
        columns = {field: values.round(4) for field, values in columns_for(name, rows).items()}
        fields = OPTIONS.get(name, {}) | options
        if not groups:
            return multipart(lists(columns) | fields), columns | fields
        table = columns | {"kind": labels(rows, groups)}
        fields |= {f"{role}_column": "kind"}
        return multipart({"file": as_csv(table).encode()} | fields), {"table": table} | fields

    return name, make


def web_only(name, **options):
    return name, lambda rows: (calculator(name, **options)[1](rows)[0], None)


def route(encode, **options):
    return "linear", lambda rows: (encode(line_data(rows)), None), options


UNKNOWNS = "\n".join(f"S{number},{50 + number},{51 + number}" for number in range(40))
CASES = {
    **{name: calculator(name) for name in [*TRUTHS, *COUNTS, "plane", "multiple", "power-plane"]},
    "robust, Huber": calculator("robust", method="huber"),
    "robust, power 4": calculator("robust", method="power"),
    "robust, Theil-Sen": calculator("robust", method="theil-sen"),
    "orthogonal, York": calculator("orthogonal", x_error=1, y_error=2),
    "polynomial, degree 10": calculator("polynomial", degree=10),
    "linear, weighted, predicting": calculator("linear", weights="1/x", predict_x=5, predict_y=90),
    "linear, transformed, derived": calculator("linear", y_transform="ln(y)", derive="1/beta"),
    "linear, HC3": calculator("linear", standard_errors="hc3"),
    "linear, Newey-West": calculator("linear", standard_errors="newey-west"),
    "linear, 2 groups": calculator("linear", groups=2),
    "linear, 4 groups in pairs": calculator("linear", groups=4),
    "linear, 10 subjects": calculator("linear", groups=10, role="subject"),
    "linear, weighted by the fit": calculator("linear", weights="1/fit2"),
    "linear, prepared": calculator("linear", compute="y = y/x", where="x > 10", blank=1),
    "dose-response, 2 groups": calculator("dose-response", groups=2),
    "linear, diagnostics": web_only("linear", show="diagnostics", rows="on"),
    "dose-response, 2 groups sharing": calculator("dose-response", groups=2, share="top"),
    "dose-response, 40 unknowns": calculator("dose-response", unknowns=UNKNOWNS),
    "dose-response, bounded": calculator("dose-response", bounds="top <= 120"),
    "compare, a family": calculator("compare", models="adsorption"),
    "plane, squares": calculator("plane", squares="on", interactions="on"),
    "pasted table": route(lambda data: multipart({"table": as_csv(data, "\t")})),
    "CSV file": route(lambda data: multipart({"file": as_csv(data).encode()})),
    "xlsx file": route(lambda data: multipart({"file": as_xlsx(data)})),
    "URL-encoded lists": route(lambda data: urlencode(lists(data)), content_type=""),
    "JSON arrays, API only": route(
        lambda data: msgspec.json.encode({name: v.round(4).tolist() for name, v in data.items()}),
        content_type="application/json",
    ),
    **{
        f"download {kind}": web_only("linear", download=kind)
        for kind in ("svg", "png", "pdf", "csv", "xlsx", "py", "r")
    },
    "download gif": web_only("plane", download="gif"),
}


def timings(port, name, body, keywords, repeats, **options):
    # Only the API takes JSON.
    paths = [f"/{name}", f"/api/{name}"][options.get("content_type") == "application/json" :]
    try:
        times = [
            median(timed_post(port, path, body, **options) for _ in range(repeats))
            for path in paths
        ]
    except RuntimeError as error:
        if "answered 422" not in str(error):
            raise
        return "refused"
    if keywords:
        times.append(median_seconds(lambda: leastwise.fit(name, **keywords).to_dict(), repeats))
    return " / ".join(map(milliseconds, times)).replace(" ms /", " /")


def measure(port, title, name, make, options=None):
    cells = (timings(port, name, *make(n), k, **options or {}) for n, k in REPEATS.items())
    return title, *cells


if __name__ == "__main__":
    chosen = {title: case for title, case in CASES.items() if title in (sys.argv[1:] or CASES)}
    with harness.running(harness.LEASTWISE) as (_, port):
        headings = ["page / API / Python", *(f"{rows:,} rows" for rows in REPEATS)]
        harness.print_table(
            headings, (measure(port, title, *case) for title, case in chosen.items())
        )
