"""Memory, many users, small fits beside heavy ones, and replicas behind nginx. Linux only."""

import base64
import re
import socket
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import LEASTWISE, milliseconds, multipart, post, running, timed_post
from benchmarks.wide import OPTIONS, columns_for, lists

USERS = 16
MIX = ["linear"] * 8 + [
    "polynomial",
    "plane",
    "power",
    "robust",
    "michaelis-menten",
    "formula",
    "compare",
]


def megabytes(server, kind="VmRSS"):
    """Of the server, then of each worker."""
    workers = [
        each for each in psutil.Process(server.pid).children() if "spawn" in each.cmdline()[-2]
    ]
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in (server, *workers))
    return [int(re.search(rf"{kind}:\s*(\d+)", status)[1]) // 1024 for status in statuses]


def small_line():
    return multipart(lists(columns_for("linear", 20)))


def memory(server, port):
    post(port, "/healthz", b"")
    first, *rest = (timed_post(port, "/linear", small_line()) for _ in range(50))
    print(
        f"First request {milliseconds(first)}; median of the next {milliseconds(np.median(rest))}"
    )
    print("Idle, MB:", megabytes(server))
    timed_post(port, "/linear", multipart(lists(columns_for("linear", 10**6))))
    print("Peak for a million-row line, MB:", megabytes(server, "VmHWM"))
    time.sleep(12)
    print("Idle 12 s later, MB:", megabytes(server))


def mixed_request(port, number):
    """What went wrong, if anything. Each user has a title and a range of y of their own."""
    name, unit = MIX[number % len(MIX)], 1000.0 ** (number % 3)
    columns = columns_for(name, 3000 if number % 97 == 0 else 20)
    columns["y"] = np.abs(columns["y"]) * unit + unit
    body = multipart(lists(columns) | OPTIONS.get(name, {}) | {"title": f"user {number}"})
    if number % 7 == 0:
        return {200: "ok"}.get(status := post(port, f"/api/{name}", body)[1], status)
    _, status, page = post(port, f"/{name}", body)
    if status != 200:
        return status
    plot = base64.b64decode(re.search(rb'id="plot".*?base64,(.*?)"', page)[1]).decode()
    points = 40 if len(columns["y"]) == 20 else 0
    is_own = re.findall(r">user (\d+)<", plot) == [str(number)] and plot.count("<use") - points in (
        0,
        1,
        2,
    )
    return "ok" if is_own else "another user's plot"


def many_users(server, port):
    outcomes = Counter()
    with ThreadPoolExecutor(USERS) as users:
        for start in range(0, 10_000, 2500):
            outcomes.update(users.map(lambda n: mixed_request(port, n), range(start, start + 2500)))
            print(f"{dict(outcomes)}; MB: {megabytes(server)}", flush=True)


def small_beside_heavy(port):
    search = {"formula": "a*sin(b*x+c) + d*sin(f*x+g) + h*exp(-(x-m)^2/s^2)"}
    heavy = [
        ("/linear", multipart(lists(columns_for("linear", 10**6)))),
        ("/formula", multipart(lists(columns_for("formula", 500)) | search)),
    ]
    end = time.monotonic() + 20

    def repeat(path, body):
        return [post(port, path, body)[:2] for _ in range(2000) if time.monotonic() < end]

    with ThreadPoolExecutor(6) as users:
        others = [users.submit(repeat, *request) for request in heavy * 3]
        times = [seconds for seconds, status in repeat("/linear", small_line()) if status == 200]
    statuses = Counter(status for other in others for _, status in other.result())
    print(
        f"Beside heavy requests {dict(statuses)}, {len(times)} small pages took a median of",
        end=" ",
    )
    print(f"{milliseconds(np.median(times))} and at most {milliseconds(max(times))}")


def behind_nginx(ports):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        config = (
            (Path(__file__).parents[1] / "deploy/nginx.conf").read_text().replace("/tmp", folder)
        )
        servers = "".join(f"server 127.0.0.1:{each};" for each in ports)
        config = re.sub(r"server first.*?second:8000;", servers, config, flags=re.S)
        (path := Path(folder, "nginx.conf")).write_text(config.replace("8080", f"127.0.0.1:{port}"))
        with subprocess.Popen(["nginx", "-c", path, "-g", "daemon off;"]) as nginx:
            try:
                time.sleep(1)
                bodies, start = [small_line() for _ in range(2000)], time.perf_counter()
                with ThreadPoolExecutor(USERS) as users:
                    list(
                        users.map(lambda body: timed_post(port, "/leastwise/linear", body), bodies)
                    )
                rate = len(bodies) / (time.perf_counter() - start)
                print(f"{len(ports)} behind nginx: {rate:.0f} pages a second")
            finally:
                nginx.terminate()


if __name__ == "__main__":
    with running(LEASTWISE) as (server, port):
        memory(server, port)
        many_users(server, port)
        small_beside_heavy(port)
        with running(LEASTWISE) as (_, other_port):
            behind_nginx([port])
            behind_nginx([port, other_port])
