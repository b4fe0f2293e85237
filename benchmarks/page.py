"""The whole `linear` request beside two peers, on new data each time. Needs Rscript."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import harness
from benchmarks.harness import milliseconds, multipart, running, timed_post

PEERS = Path(__file__).with_name("peers")
REPEATS = {20: 100, 10_000: 50, 1_000_000: 9}


def time_r(process, path, lists):
    path.write_text(f"{lists['x']}\n{lists['y']}\n")

    def ask():
        print(path, file=process.stdin, flush=True)
        float(process.stdout.readline())

    return harness.median_seconds(ask, 1)


def measure(ours, plain, r, path):
    for rows, repeats in REPEATS.items():
        rounds = []
        for _ in range(repeats + 1):
            lists = {
                name: harness.as_list(column) for name, column in harness.line_data(rows).items()
            }
            body = multipart(lists)
            # Both pages follow a peer, so neither finds the processor's caches warmed for it.
            page = timed_post(ours, "/linear", body)
            api = timed_post(ours, "/api/linear", body)
            python = timed_post(plain, "/linear", body)
            in_place = timed_post(ours, "/linear", body, headers={"X-Leastwise-In-Place": "on"})
            rounds.append([page, in_place, api, python, time_r(r, path, lists)])
        page, in_place, api, python, in_r = map(median, zip(*rounds[1:], strict=True))
        times = map(milliseconds, (page, in_place, api, python, in_r))
        yield f"{rows:,}", *times, f"{python / page:.1f}×", f"{in_r / page:.1f}×"


if __name__ == "__main__":
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        running(harness.LEASTWISE) as (_, ours),
        running([sys.executable, PEERS / "plain_flask.py"]) as (_, plain),
        subprocess.Popen(["Rscript", PEERS / "linear.R"], **pipes) as r,
        tempfile.TemporaryDirectory() as folder,
    ):
        headings = [
            "rows",
            "page",
            "in place",
            "API",
            "Python page",
            "R",
            "against Python",
            "against R",
        ]
        harness.print_table(headings, measure(ours, plain, r, Path(folder, "lists")))
