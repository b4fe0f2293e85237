"""The real command, with its worker processes."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from tests.servers import running_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
SMALL = {"x": "1,2,3,4", "y": "3,5,7,9"}
SLOW = {
    "x": ",".join(map(str, range(300))),
    "y": ",".join(str(number**3 % 101) for number in range(300)),
    "formula": "*".join(f"sin(w{term}*x + p{term})" for term in range(10)),
}
SPAWNING = [
    sys.executable,
    "-c",
    "from leastwise.web.serving import command, worker; worker._CAN_FORK = False; command.main()",
]


def start_post(address, path, fields):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    # JSON is written at once, where escaping megabytes of line ends would take seconds.
    body = json.dumps(fields) if path.startswith("/api") else urlencode(fields, safe=",")
    connection.request("POST", urlsplit(address).path + path, body)
    return connection


def finish(connection):
    response = connection.getresponse()
    return response.status, response.read().decode(errors="replace")


def post(address, path, fields):
    return finish(start_post(address, path, fields))


def workers_of(server):
    return [worker for each in psutil.Process(server.pid).children() for worker in each.children()]


def spawned_workers_of(server):
    children = psutil.Process(server.pid).children()
    return [each for each in children if "spawn_main" in " ".join(each.cmdline())]


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def ready_workers(server, workers_of=workers_of):
    """Waits until the spare one has warmed up too, and all have slept for a while."""
    asleep = 0
    while asleep < 5:
        time.sleep(0.02)
        workers = workers_of(server)
        is_quiet = [worker.status() for worker in workers].count("sleeping") == len(workers) > 1
        asleep = asleep + 1 if is_quiet else 0
    return workers


def start_held_post(server, address):
    """A request that is under way in a worker, and the workers, which are all stopped."""
    signal_all(workers := ready_workers(server), signal.SIGSTOP)
    request = start_post(address, "/api/linear", SMALL)
    time.sleep(0.2)
    return request, workers


@pytest.fixture(scope="module")
def served():
    with running_server("--url-prefix", "/fit", "--max-request-mb", "4") as pair:
        yield pair


def test_users_at_once_see_only_their_own_data(served):
    def slope(user):
        fields = {"x": "1,2,3", "y": f"{user},{2 * user},{3 * user}"}
        return json.loads(post(served[1], "/api/linear", fields)[1])["parameters"]["beta"]["value"]

    with ThreadPoolExecutor(16) as users:
        assert list(users.map(slope, range(64))) == list(range(64))


def test_the_server_itself_loads_nothing_that_calculates(served):
    server, address = served
    assert post(address, "/linear", SMALL)[0] == 200
    files = " ".join(each.path for each in psutil.Process(server.pid).memory_maps())
    assert [name for name in ("numpy", "polars", "matplotlib") if name in files] == []


def test_polars_has_started_no_pool_before_the_fork(served):
    warm = next(each for each in psutil.Process(served[0].pid).children() if each.children())
    assert "polars-0" not in [psutil.Process(thread.id).name() for thread in warm.threads()]


def test_dead_workers_cost_the_user_nothing(served):
    server, address = served
    request, workers = start_held_post(server, address)
    signal_all(workers, signal.SIGKILL)
    assert finish(request)[0] == 200
    signal_all(workers_of(server), signal.SIGKILL)
    assert post(address, "/api/linear", SMALL)[0] == 200


def connect(address, sent=b""):
    place = urlsplit(address)
    client = socket.create_connection((place.hostname, place.port), timeout=60)
    client.sendall(sent)
    return client


def test_stalled_or_departed_clients_block_neither_others_nor_the_stop_even_with_few_files():
    def few_files():
        psutil.Process().rlimit(psutil.RLIMIT_NOFILE, (256, 256))

    beginnings = [b"", b"GET /healthz HT", b"POST /linear HTTP/1.1\r\nContent-Length: 99\r\n\r\nx"]
    with running_server(preexec_fn=few_files) as (server, address):
        stalled = [connect(address, beginnings[number % 3]) for number in range(600)]
        assert post(address, "/api/linear", SMALL)[0] == 200
        signal_all(workers_of(server), signal.SIGKILL)
        assert post(address, "/api/linear", SMALL)[0] == 200
        request, _ = start_held_post(server, address)
        request.close()
        server.terminate()
        assert (server.wait(30), server.stdout.read()) == (0, "")
    for client in stalled:
        client.close()


def test_replies_that_nobody_reads_make_way_for_others(served):
    values = ",".join(map(str, range(40_000)))
    body = f"x={values}&y={values}&rows=on".encode()
    head = b"POST /fit/api/linear HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n" % len(body)
    unread = [connect(served[1], head + body) for _ in range(5)]
    statuses = [client.recv(12)[-3:] for client in unread]
    assert set(statuses) == {b"200", b"503"}
    time.sleep(2.1)
    assert post(served[1], "/api/linear", {"x": values, "y": values, "rows": "on"})[0] == 200
    for client in unread:
        client.close()


def test_a_body_may_come_in_chunks_and_the_prefix_is_optional(served):
    connection = http.client.HTTPConnection(urlsplit(served[1]).netloc, timeout=60)
    for path in ("/fit/api/linear", "/api/linear"):
        connection.request("POST", path, iter([b"x=1,2,3&", b"y=2,4,6"]))
        assert json.loads(finish(connection)[1])["n"] == 3
    connection.request("GET", "/fit")
    assert connection.getresponse().headers["Location"].endswith("/fit/")


def busiest(processes):
    """Waits until one of them has calculated for a while, and returns it."""
    before = {each: each.cpu_times().user for each in processes}
    while True:
        time.sleep(0.02)
        for each, used in before.items():
            if each.cpu_times().user > used + 0.1:
                return each


def test_where_workers_are_spawned_an_overtaken_request_costs_no_worker():
    with running_server(command=SPAWNING) as (server, address):
        while len(workers := ready_workers(server, spawned_workers_of)) != 2:
            pass
        for _ in range(3):
            request = start_post(address, "/api/formula", SLOW)
            busiest(workers)
            request.close()
            assert post(address, "/api/linear", SMALL)[0] == 200
        assert set(workers) <= set(ready_workers(server, spawned_workers_of))


def test_no_worker_outlives_a_killed_server():
    with running_server("--workers", "1") as (server, address):
        workers = ready_workers(server)
        requests = [start_post(address, "/api/formula", SLOW) for _ in range(4)]
        busiest(workers)
        server.kill()
        # The output ends only when every process has gone.
        assert "Traceback" not in server.stdout.read()
    for request in requests:
        request.close()


def test_large_requests_and_replies_need_no_file(served):
    server, address = served
    values = ",".join(map(str, range(200_000)))
    psutil.Process(server.pid).rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    status, page = post(address, "/linear", {"x": values, "y": values})
    assert (status, values in page) == (200, True)
    status, page = post(address, "/linear", {"x": 4 * values})
    assert (status, "limit of 4 MB" in page) == (413, True)


def test_time_and_memory_are_bounded():
    with running_server("--time-limit", "1", "--worker-memory-mb", "256") as (server, address):
        request, workers = start_held_post(server, address)
        status, body = finish(request)
        signal_all(workers, signal.SIGKILL)
        assert (status, "limit of 1 s" in body) == (422, True)
    with running_server("--worker-memory-mb", "256") as (server, address):
        status, body = post(address, "/api/linear", {"table": "1,2,3,4,5,6,7,8,9\n" * 1_900_000})
        assert (status, "more memory" in body) == (422, True)
        assert post(address, "/api/linear", SMALL)[0] == 200


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_the_group_finishes_requests_and_nothing_typed_is_logged(number):
    with running_server(start_new_session=True) as (server, address):
        post(address, "/linear?title=secret", {"x": "secret,1", "y": "1,2"})
        post(address, "/linear", SMALL | {"title": "secret 漢", "download": "png"})
        with connect(address, b"GET /linear?x=secret secret HTTP/1.1\r\n\r\n") as malformed:
            assert b"400" in malformed.recv(12)
        request, workers = start_held_post(server, address)
        os.killpg(server.pid, number)
        time.sleep(0.3)
        assert all(worker.is_running() for worker in workers)
        signal_all(workers, signal.SIGCONT)
        assert finish(request)[0] == 200
        # The output ends only when every process has gone.
        assert (server.wait(30), server.stdout.read()) == (0, "")


def test_a_port_in_use_is_refused_in_one_line(served):
    command = [*served[0].args, "--port", str(urlsplit(served[1]).port)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
