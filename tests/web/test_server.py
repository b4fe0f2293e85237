"""The real command, with its worker processes."""

import http.client
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import numpy as np
import pytest

from tests.pages import element, labels_in, plot_of
from tests.servers import running_server

SMALL = {"x": "1,2,3,4", "y": "3,5,7,9"}


def start_post(address, path, fields):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("POST", urlsplit(address).path + path, urlencode(fields, safe=","))
    return connection


def finish(connection):
    response = connection.getresponse()
    return response.status, response.read().decode(errors="replace"), response.headers


def post(address, path, fields):
    return finish(start_post(address, path, fields))


def endless_fit():
    """The widest integers, at the highest degree: minutes of work on any machine."""
    random = np.random.default_rng(0)
    x = ",".join(f"{a}e{b}" for a, b in random.integers(1, [10, 40], (1_500_000, 2)).tolist())
    return {"x": x, "y": x, "degree": 20, "weights": "1/x"}


@pytest.fixture(scope="module")
def address():
    flags = "--workers", "1", "--queue", "0", "--time-limit", "2", "--url-prefix", "/fit"
    with running_server(*flags) as (_, address):
        yield address


def test_users_at_once_see_only_their_own_data(address):
    def visit(user):
        fields = {"x": "1,2,3", "y": f"{user},{2 * user},{3 * user}", "title": f"user {user}"}
        page = post(address, "/linear", fields)[1]
        return element(page, "equation"), [t for t in labels_in(plot_of(page)) if "user" in t]

    with ThreadPoolExecutor(16) as users:
        seen = list(users.map(visit, range(2, 66)))
    assert seen == [(f"y = {user}x", [f"user {user}"]) for user in range(2, 66)]


def test_heavy_work_is_bounded_in_number_and_time(address):
    fields = endless_fit()
    with ThreadPoolExecutor(2) as users:
        rivals = [users.submit(post, address, "/polynomial", fields) for _ in range(2)]
        assert post(address, "/api/linear", SMALL)[0] == 200
        stopped, turned_away = sorted((rival.result() for rival in rivals), key=lambda r: r[0])
    assert (stopped[0], "limit of 2 s" in stopped[1]) == (422, True)
    assert (turned_away[0], turned_away[2]["Retry-After"]) == (503, "5")
    assert fields["x"] in turned_away[1]
    assert post(address, "/api/formula", SMALL | {"formula": "a*x+b"})[0] == 200


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
def test_a_worker_that_runs_out_of_memory_is_replaced():
    with running_server("--workers", "1", "--worker-memory-mb", "400") as (_, address):
        status, body, _ = post(address, "/api/linear", {"table": "1,2,3,4,5,6\n" * 1_900_000})
        assert (status, "more memory" in body) == (422, True)
        assert post(address, "/api/compare", {"example": 1})[0] == 200


def test_stalled_clients_block_nobody(address):
    place = urlsplit(address)
    stalled = [socket.create_connection((place.hostname, place.port)) for _ in range(120)]
    for client in stalled:
        client.sendall(b"POST /fit/linear HTTP/1.1\r\nContent-Length: 99\r\n\r\nx=1")
    assert post(address, "/api/linear", SMALL)[0] == 200
    for client in stalled:
        client.close()


def test_sigterm_finishes_requests_and_nothing_typed_is_logged():
    with running_server("--workers", "1") as (process, address):
        post(address, "/linear?title=secret", {"x": "secret,1", "y": "1,2"})
        post(address, "/linear", SMALL | {"title": "secret 漢", "download": "png"})
        values = ",".join(map(str, range(1_000_000)))
        under_way = start_post(address, "/api/linear", {"x": values, "y": values})
        process.terminate()
        status, body, _ = finish(under_way)
        assert (status, json.loads(body)["n"]) == (200, 1_000_000)
        assert (process.wait(30), process.stdout.read()) == (0, "")
