"""A logistic fit of a million rows beside R's glm, and small pages beside the line's.

python -m benchmarks.counts

Leastwise starts from a CSV file that is sent to the API, and gives the whole answer, with the term
tests and the area under the ROC curve. R starts from a data frame in memory, and only fits.
"""

import json
import subprocess
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

import numpy as np
import polars as pl
import psutil

from benchmarks import harness
from benchmarks.harness import RANDOM, milliseconds, multipart, print_table, running, timed_post

ROWS, SLOPES, SMALL_ROWS = 1_000_000, np.array([0.5, -1, 0.1, 0, 0.3]), 20


def made_up_file():
    predictors = RANDOM.normal(size=(len(SLOPES), ROWS)).round(4)
    y = RANDOM.random(ROWS) < 1 / (1 + np.exp(0.4 - SLOPES @ predictors))
    columns = {f"x{number}": column for number, column in enumerate(predictors, 1)}
    return pl.DataFrame(columns | {"y": y.astype(int)}).write_csv().encode()


def peak_megabytes(server):
    """The most that any one of the server's processes has held, as Linux records it."""
    processes = [server.pid, *(each.pid for each in psutil.Process(server.pid).children(True))]
    lines = (
        line for pid in processes for line in Path(f"/proc/{pid}/status").read_text().split("\n")
    )
    return max(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) // 1024


def large(server, port):
    body = multipart({"file": (content := made_up_file())})
    answer = json.loads(harness.post(port, "/api/logistic", body)[2])
    ours = median(timed_post(port, "/api/logistic", body) for _ in range(5))
    slope = answer["parameters"]["beta1"]["value"]
    yield "Leastwise", milliseconds(ours), f"{peak_megabytes(server)} MB", f"{slope:.8f}", ""
    with NamedTemporaryFile(suffix=".csv") as file:
        Path(file.name).write_bytes(content)
        script = Path(__file__).with_name("peers") / "logistic.R"
        theirs, slope = map(float, subprocess.check_output(["Rscript", script, file.name]).split())
    yield "R's glm", milliseconds(theirs), "", f"{slope:.8f}", f"{theirs / ours:.1f}×"


def small_fields():
    x = RANDOM.uniform(1, 10, SMALL_ROWS)
    chance = 1 / (1 + 5 / x)
    responses = {
        "linear": {"y": RANDOM.normal(x)},
        "logistic": {"y": RANDOM.binomial(1, chance)},
        "poisson": {"y": RANDOM.poisson(np.exp(x / 4))},
        "lethal-dose": {"y": RANDOM.binomial(20, chance), "trials": np.array([20])},
    }
    for name, lists in responses.items():
        yield name, {field: harness.as_list(each) for field, each in ({"x": x} | lists).items()}


def small(port):
    rounds = [
        {name: timed_post(port, f"/{name}", multipart(fields)) for name, fields in small_fields()}
        for _ in range(100)
    ]
    seconds = {name: median(each[name] for each in rounds) for name in rounds[0]}
    for name, each in seconds.items():
        yield name, milliseconds(each), f"{each / seconds['linear']:.1f}×"


if __name__ == "__main__":
    with running(harness.LEASTWISE) as (server, port):
        print_table([f"page of {SMALL_ROWS} rows", "time", "of the line's"], small(port))
        print_table([f"{ROWS:,} rows", "time", "memory", "slope", "of ours"], large(server, port))
