"""What the benchmarks of the running server share. All traffic stays on loopback."""

import http.client
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

LEASTWISE = [str(Path(sys.executable).with_name("leastwise")), "--port", "0"]
BOUNDARY = "----benchmark-boundary"
RANDOM = np.random.default_rng()


@contextmanager
def running(command):
    """Start a server that prints its address, and give its process and port."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r":(\d+)/", process.stdout.readline())[1])
        finally:
            process.terminate()


def as_list(values):
    return pl.Series(values).round(4).cast(pl.String).str.join(",").item()


def line_data(rows):
    x = RANDOM.uniform(1, 100, rows)
    return {"x": x, "y": 30 + 2 * x + RANDOM.normal(0, 5, rows)}


def multipart(fields):
    """Bytes go as an uploaded file."""
    parts = []
    for name, value in fields.items():
        is_file = isinstance(value, bytes)
        head = f'name="{name}"' + '; filename="data"' * is_file
        parts.append(f"--{BOUNDARY}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode())
        parts += [value if is_file else str(value).encode(), b"\r\n"]
    return b"".join([*parts, f"--{BOUNDARY}--\r\n".encode()])


def post(port, path, body, content_type=f"multipart/form-data; boundary={BOUNDARY}", headers=()):
    """The seconds taken, the status and the whole answer."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    start = time.perf_counter()
    connection.request("POST", path, body, {"Content-Type": content_type, **dict(headers)})
    response = connection.getresponse()
    content = response.read()
    seconds = time.perf_counter() - start
    connection.close()
    return seconds, response.status, content


def timed_post(port, path, body, **options):
    seconds, status, content = post(port, path, body, **options)
    if status != 200:
        raise RuntimeError(f"{path} answered {status}: {content[-300:]!r}")
    return seconds


def median_seconds(call, repeats):
    def once():
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def milliseconds(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.1)}f} ms"


def print_table(headings, rows):
    print(f"\n| {' | '.join(headings)} |\n|{' --- |' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
