"""The lanes, with workers whose progress the test decides."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from leastwise.web.serving import dispatch
from leastwise.web.serving.exchange import HttpRequest, HttpResponse, RefusedError
from leastwise.web.serving.settings import Settings
from leastwise.web.serving.worker import WorkerDiedError


def run_to_its_end(story):
    """In a thread, since the browser tests leave an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(story, 30)).result()


class FakeWorker:
    """A request named long uses processor time until it is let go. Any other ends at once."""

    def __init__(self, pool):
        self.pool, self.used = pool, 0

    def begin(self, request, make_room):
        self.response = asyncio.create_task(self.answer(request.environ["QUERY_STRING"]))
        return self.response

    async def answer(self, name):
        if self.pool.deaths:
            raise WorkerDiedError(-self.pool.deaths.pop())
        if name == "long":
            self.pool.begun += 1
            await self.pool.let_go.wait()
        return HttpResponse(200, [], [])

    def seconds_used(self):
        self.used += self.pool.pace
        return self.used


class FakePool:
    def __init__(self, settings, most):
        self.busy, self.deaths, self.pace, self.begun = [], [], 0.3, 0
        self.let_go = asyncio.Event()

    async def take(self):
        self.busy.append(FakeWorker(self))
        return self.busy[-1]

    def give_back(self, worker):
        self.busy.remove(worker)
        worker.response.cancel()


@pytest.fixture
def run(monkeypatch):
    """Runs a story, which gets the pool and a function that begins a request for its status."""
    monkeypatch.setattr(dispatch, "Pool", FakePool)
    monkeypatch.setattr(dispatch, "_cores", lambda: 1)

    def run_story(story, **settings):
        dispatcher = dispatch.Dispatcher(Settings(workers=1, queue=2, **settings))

        async def status(name, body):
            try:
                request = HttpRequest({"QUERY_STRING": name}, [body])
                return (await dispatcher.answer(request, print)).status
            except RefusedError as error:
                return error.refusal.status

        def ask(name, body=b""):
            return asyncio.create_task(status(name, body))

        run_to_its_end(story(dispatcher.pool, ask))

    return run_story


async def until(condition):
    while not condition():
        await asyncio.sleep(0.002)


def test_long_requests_take_turns_and_small_ones_pass_them(run):
    async def story(pool, ask):
        long = [ask("long") for _ in range(3)]
        await until(lambda: pool.begun == 3 and len(pool.busy) == 1)
        assert (await ask("small"), await ask("long")) == (200, 503)
        pool.let_go.set()
        assert await asyncio.gather(*long) == [200] * 3
        assert pool.begun == 4 + 2

    run(story)


def test_a_request_gives_way_only_when_others_wait(run):
    async def story(pool, ask):
        pool.pace = 0.03
        long = [ask("long"), ask("long")]
        await until(lambda: len(pool.busy) == 2 and pool.busy[1].used > 0.1)
        pool.pace = 0
        assert await ask("small") == 200
        pool.let_go.set()
        assert await asyncio.gather(*long) == [200] * 2

    run(story)


def test_the_time_limit_counts_only_the_time_that_a_request_was_given(run):
    async def story(pool, ask):
        pool.pace = 0.001
        held_back = ask("long")
        await asyncio.sleep(1.2)
        assert not held_back.done()
        pool.pace = 0.5
        assert await held_back == 422

    run(story, time_limit=1)


def test_a_client_that_leaves_frees_its_place_and_its_worker(run):
    async def story(pool, ask):
        left = [ask("long") for _ in range(3)]
        await until(lambda: pool.begun == 3 and len(pool.busy) == 1)
        for each in left:
            each.cancel()
        assert await ask("small", bytes(5 * 2**20)) == 200
        assert pool.busy == []

    run(story)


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
def test_only_two_aborts_are_put_down_to_the_data(run, deaths, status):
    async def story(pool, ask):
        pool.deaths += deaths
        assert await ask("small") == status

    run(story)


def test_a_lane_serves_its_smallest_then_its_newest_then_its_oldest():
    lane, served = dispatch.Lane(1), []
    assert (lane.try_to_enter(), lane.try_to_enter()) == (True, False)

    async def wait(number, size):
        await lane.enter(size)
        served.append(number)
        lane.leave()

    async def story():
        waiting = [asyncio.create_task(wait(*each)) for each in enumerate([9, 8, 1, 7, 9])]
        await until(lambda: len(lane.line) == 5)
        lane.leave()
        await asyncio.gather(*waiting)

    run_to_its_end(story())
    assert served == [2, 4, 0, 3, 1]
    assert lane.try_to_enter()
