"""The lanes, with workers whose progress the test decides."""

import queue
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from werkzeug.exceptions import HTTPException

from leastwise.web.serving import dispatch
from leastwise.web.serving.job import Job, Reply
from leastwise.web.serving.lane import Lane
from leastwise.web.serving.settings import Settings
from leastwise.web.serving.worker import WorkerDiedError

SETTINGS = Settings(workers=1, queue=2)


class FakeWorker:
    """A job named long uses processor time fast until it is let go. Any other ends at once."""

    def __init__(self, pool):
        self.pool, self.used, self.niceness, self.is_paused = pool, 0, 0, False
        self.done = threading.Event()

    def send(self, job, refused):
        self.reply = Reply(job.body, refused[1] if refused else 200)
        if self.pool.deaths:
            raise WorkerDiedError(-self.pool.deaths.pop())
        if job.name == "long" and not refused and not self.pool.is_letting_go:
            self.pool.long.append(self)
        else:
            self.done.set()

    def has_finished(self, timeout):
        return self.done.wait(timeout)

    def receive(self):
        return self.reply

    def cpu_seconds(self):
        self.used += self.pool.pace
        return self.used

    def lower_priority(self, niceness):
        self.niceness = niceness

    @contextmanager
    def paused(self):
        self.is_paused = True
        yield
        self.is_paused = False


class FakePool:
    def __init__(self):
        self.long, self.deaths, self.pace, self.is_letting_go = [], [], 0.3, False

    @contextmanager
    def worker(self, is_fresh):
        yield FakeWorker(self)

    def let_go(self):
        self.is_letting_go = True
        for worker in self.long:
            worker.done.set()


@pytest.fixture
def pool():
    return FakePool()


@pytest.fixture
def ask(pool, monkeypatch):
    """Gives the future status and body of a request."""
    monkeypatch.setattr(dispatch, "Pool", lambda _: pool)
    monkeypatch.setattr(dispatch, "_cores", lambda: 1)
    dispatcher = dispatch.Dispatcher(SETTINGS)

    def answer(name, has_left=lambda: False, **details):
        try:
            return dispatcher.answer(Job(name, SETTINGS, **details), has_left)
        except HTTPException as error:
            return Reply(error.description.encode(), error.code)

    with ThreadPoolExecutor(8) as users:
        yield lambda *arguments, **details: users.submit(answer, *arguments, **details)
        pool.let_go()


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_heavy_jobs_take_turns_and_none_is_begun_twice(pool, ask):
    heavy = [ask("long") for _ in range(3)]
    wait_until(lambda: sum(worker.is_paused for worker in pool.long) == 2)
    assert ask("small").result().status == 200

    turned_away = ask("long", body=b"typed").result()
    assert turned_away == Reply(b"typed", 503, headers={"Retry-After": "5"})
    assert b"busy" in ask("long", is_api=True).result().body

    pool.let_go()
    assert [each.result().status for each in heavy] == [200] * 3
    assert len(pool.long) == 5


def test_a_job_gives_way_only_when_others_wait(pool, ask):
    pool.pace = 0.01
    ask("long"), ask("long")
    wait_until(lambda: len(pool.long) == 2 and min(worker.used for worker in pool.long) > 0.1)
    pool.pace = 0
    assert [worker.niceness for worker in pool.long] == [0, 0]
    assert ask("small").result().status == 200
    wait_until(lambda: any(worker.niceness for worker in pool.long))


def test_a_client_that_leaves_frees_its_places(pool, ask):
    for _ in range(5):
        assert ask("long", has_left=lambda: True).result().status == 503
    assert ask("small", body=bytes(5 * 2**20)).result().status == 200


@pytest.mark.parametrize(
    ("deaths", "status"),
    [
        ([signal.SIGTERM], 200),
        ([signal.SIGABRT], 200),
        ([signal.SIGABRT, *[signal.SIGTERM] * 3], 200),
        ([signal.SIGABRT, *[signal.SIGTERM] * 4], 503),
        ([signal.SIGABRT, signal.SIGABRT], 422),
    ],
)
def test_only_two_aborts_are_put_down_to_the_data(pool, ask, deaths, status):
    pool.deaths += deaths
    assert ask("small", is_api=True).result().status == status


def test_a_lane_serves_its_smallest_between_its_newest_and_oldest():
    lane, waiting, served = Lane(1), set(), queue.Queue()
    assert (lane.enter(), lane.enter()) == (True, False)

    def wait(number):
        assert lane.enter([9, 8, 1, 7, 9][number], gives_up=lambda: waiting.add(number))
        served.put(number)
        lane.leave()

    with ThreadPoolExecutor(5) as users:
        for number in range(5):
            users.submit(wait, number)
            wait_until(lambda number=number: number in waiting)
        lane.leave()
    assert list(served.queue) == [2, 4, 3, 0, 1]
    assert not lane.is_in_use
