"""Mixed, harmful and heavy requests, with workers killed among them. Linux only, on loopback."""

import argparse
import base64
import os
import random
import re
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from statistics import median

import numpy as np
import psutil

from benchmarks.harness import (
    BOUNDARY,
    LEASTWISE,
    RANDOM,
    milliseconds,
    multipart,
    post,
    print_table,
    running,
    timed_post,
)
from benchmarks.wide import OPTIONS, columns_for, lists

USERS = 16
MIX = ["linear"] * 24 + ["polynomial", "plane", "power", "robust"] * 2
MIX += ["michaelis-menten", "formula", "compare"]
SMALL_LINE = multipart(lists(columns_for("linear", 20)))
QUIET_SECONDS = 12


def as_table(values):
    return "\n".join(",".join(f"{value:.3g}" for value in row) for row in values)


def many_groups(count):
    labels = ",".join(f"g{row // 4}" for row in range(4 * count))
    return lists(columns_for("linear", 4 * count)) | {"group": labels}


def harmful_requests():
    """Small requests that could cost a great deal, or that lie off the usual path."""
    rows = "".join(f"{i},{2 * i + i % 3}\n" for i in range(1500))
    far_apart = RANDOM.uniform(1, 9, (53, 50)) * 10.0 ** RANDOM.integers(-99, 99, (53, 50))
    level = "0.3,0.30000000000000004,0.3,0.3,0.29999999999999993"
    requests = [
        ("/linear", {"file": f"x,y{',' * 15_000}\n{rows}".encode()}),
        ("/linear", {"file": f"x,y\n{rows}{'1,' * 14_000}\n{rows}".encode()}),
        ("/linear", {"table": as_table(RANDOM.integers(1, 9, (5, 9500)))}),
        ("/multiple", {"table": as_table(far_apart)}),
        ("/langmuir", lists(columns_for("langmuir", 500)) | {"method": "N-NLLS"}),
        ("/michaelis-menten", {"x": "1,2,3,4,5", "y": level, "show": "transformed"}),
        ("/linear", {f"field{i}": 1 for i in range(1200)}),
        ("/linear", {"file": b"x\xda,y\n" + rows.encode()}),
        ("/api/linear", many_groups(2000) | {"predict_y": ",".join(["5"] * 1000)}),
        ("/linear", {"x": "1,2,3", "y": "2,4,7", "predict_y": "y ="}),
        ("/linear", {"x": "1,2,3", "y": "2,4,7", "predict_x": ","}),
        ("/robust", {"x": "1,1,2,2,3,3," * 300, "y": "1,1,1,2," * 450, "method": "theil-sen"}),
    ]
    return [(path, multipart(fields)) for path, fields in requests]


def megabytes(server):
    """The proportional set size of the server and all its descendants."""
    total, front = 0, psutil.Process(server.pid)
    for process in [front, *front.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total // 2**20


def kill_a_worker(server):
    with suppress(psutil.Error, IndexError):
        helpers = psutil.Process(server.pid).children()
        random.choice([worker for each in helpers for worker in each.children()]).kill()


@contextmanager
def repeating(seconds, action):
    """Gives the list to which the action's results are added."""
    results, done = [], threading.Event()

    def repeat():
        while not done.wait(seconds):
            results.append(action())

    with ThreadPoolExecutor(1) as thread:
        repeated = thread.submit(repeat)
        try:
            yield results
        finally:
            done.set()
            repeated.result()


def ordinary_request(port, number):
    """Each user has a title of their own, which must come back in their plot."""
    name = MIX[number % len(MIX)]
    columns = columns_for(name, 3000 if number % 97 == 0 else 20)
    columns["y"] = np.abs(columns["y"]) + 1
    body = multipart(lists(columns) | OPTIONS.get(name, {}) | {"title": f"user {number}"})
    is_api = number % 3 == 0
    _, status, page = post(port, f"/api/{name}" if is_api else f"/{name}", body)
    if status != 200:
        return f"status {status}"
    if is_api:
        return "answered"
    plot = base64.b64decode(re.search(rb'id="plot".*?base64,(.*?)"', page, re.S)[1]).decode()
    return "answered" if re.findall(r">user (\d+)<", plot) == [str(number)] else "another's plot"


def mixed_load(server, port, count):
    harmful = harmful_requests()

    def request(number):
        if number % 100:
            return ordinary_request(port, number)
        status = post(port, *harmful[number // 100 % len(harmful)])[1]
        return "answered" if status in (200, 422) else f"status {status}"

    with (
        repeating(1, lambda: kill_a_worker(server)) as kills,
        repeating(0.1, lambda: timed_post(port, "/linear", SMALL_LINE)) as probes,
        repeating(0.5, lambda: megabytes(server)) as sizes,
        ThreadPoolExecutor(USERS) as users,
    ):
        outcomes = Counter(users.map(request, range(count)))
    yield f"{count:,} requests of {USERS} users, {len(kills)} workers killed", tally(outcomes)
    yield "a small page meanwhile", spread(probes)
    half = len(sizes) // 2
    halves = " and ".join(f"{median(part):.0f}" for part in (sizes[:half], sizes[half:]))
    yield "memory in the first and second half", f"{halves} MB"


def heavy_load(port, seconds):
    search = {"formula": "a*sin(b*x+c) + d*sin(f*x+g) + h*exp(-(x-m)^2/s^2)"}
    heavy = [("/linear", multipart(lists(columns_for("linear", 10**6))))] * 4
    heavy += [("/formula", multipart(lists(columns_for("formula", 500)) | search))] * 12
    end = time.monotonic() + seconds

    def repeat(request):
        statuses = []
        while time.monotonic() < end:
            statuses.append(f"status {post(port, *request)[1]}")
        return statuses

    with (
        repeating(0.05, lambda: timed_post(port, "/linear", SMALL_LINE)) as probes,
        ThreadPoolExecutor(len(heavy)) as users,
    ):
        outcomes = Counter(status for each in users.map(repeat, heavy) for status in each)
    yield f"{len(heavy)} users send million-row fits and long searches", tally(outcomes)
    yield "a small page meanwhile", spread(probes)


def slow_clients(server, port, seconds):
    """Clients that trickle a byte at a time, and others that never read their large replies."""
    body = multipart(many_groups(100) | {"predict_y": ",".join(["50"] * 1000)})
    head = (
        "POST /api/linear HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n"
        f"Content-Type: multipart/form-data; boundary={BOUNDARY}\r\n\r\n"
    ).encode()

    def connected(sent):
        client = clients.enter_context(socket.create_connection(("127.0.0.1", port)))
        client.sendall(sent)
        return client

    def trickle():
        for client in trickling:
            with suppress(OSError):
                client.sendall(b"1")

    with ExitStack() as clients:
        trickling = [connected(head % 9999 if count % 2 else b"GET /") for count in range(900)]
        for _ in range(16):
            connected(head % len(body) + body)
        with (
            repeating(2, trickle),
            repeating(0.1, lambda: timed_post(port, "/linear", SMALL_LINE)) as probes,
            repeating(0.5, lambda: psutil.Process(server.pid).memory_info().rss) as sizes,
        ):
            time.sleep(seconds)
    yield "a small page beside 900 clients that trickle and 16 that never read", spread(probes)
    yield "the most memory of the server's own process meanwhile", f"{max(sizes) // 2**20} MB"


def pages_a_second(cores, count):
    with (
        running(["taskset", "-c", ",".join(map(str, cores)), *LEASTWISE]) as (_, port),
        ThreadPoolExecutor(8) as users,
    ):
        for pages in (50, count):
            start = time.perf_counter()
            list(users.map(lambda _: timed_post(port, "/linear", SMALL_LINE), range(pages)))
        return count / (time.perf_counter() - start)


def tally(outcomes):
    return ", ".join(f"{name}: {count:,}" for name, count in outcomes.most_common())


def spread(seconds):
    return f"median {milliseconds(median(seconds))}, at most {milliseconds(max(seconds))}"


def measure(count):
    start = time.perf_counter()
    with running(LEASTWISE) as (server, port):
        timed_post(port, "/linear", SMALL_LINE)
        yield "from the command to the first page", f"{time.perf_counter() - start:.1f} s"
        time.sleep(1)
        yield "idle memory", f"{megabytes(server)} MB"
        yield from mixed_load(server, port, count)
        yield from heavy_load(port, seconds=3)
        yield from slow_clients(server, port, seconds=12)
        time.sleep(QUIET_SECONDS)
        yield f"memory {QUIET_SECONDS} s later", f"{megabytes(server)} MB"
    cores = sorted(os.sched_getaffinity(0))
    one, two = (pages_a_second(cores[:number], count // 20) for number in (1, 2))
    yield "pages a second on one core and on two", f"{one:.0f} and {two:.0f}: {two / one:.2f}×"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    print_table(["measure", "result"], measure(parser.parse_args().requests))
