"""Run every request in a worker, and keep long ones out of the way of short ones.

A request begins in the quick lane. If it proves long, it moves to a place in the long lane and
runs on. If that lane has no free place, it is interrupted, and begins again when there is one.
"""

import asyncio
import itertools
import math
import os
import time
from collections.abc import Callable

from ..application import REFUSAL_KEY, Refusal
from .exchange import HttpRequest, HttpResponse, RefusedError
from .pool import Pool
from .settings import MEGABYTE, Settings
from .worker import WorkerDiedError

# Requests are judged by seconds of processor time, which do not grow when the machine is busy.
# Nearly every ordinary page takes less than this, so it never has to begin again.
_LONG_WHILE_OTHERS_WAIT = 0.06
_LONG_IN_ANY_CASE = 1
# Systems count processor time in steps of 10 ms, so a closer watch would learn nothing.
_WATCH_SECONDS = 0.02
# Such a body fills memory faster than it could be watched, so it begins in the long lane.
_LARGE_BYTES = 4 * MEGABYTE
# A person will have given up by then, and a proxy soon will.
_LONGEST_WAIT_SECONDS = 20
_MOST_DEATHS = 5
"""A request is tried again when its worker dies, but not for ever, since it may be the cause."""

_BUSY = "The server is busy with other large calculations. Please try again in a few seconds."
_INTERRUPTED = "The server was interrupted, through no fault of your data. Please try again."
_TOO_LARGE = "These data need more memory than this server allows. Try fewer rows or columns."
_TOO_SLOW = "This was stopped at the limit of {} s. Try fewer rows or a simpler model."


class Lane:
    """A number of places, and the line of requests that wait for one.

    The line is served in turns: its smallest request, its newest, and its oldest. So a small
    request need not wait out a burst of others, and nobody starves.
    """

    def __init__(self, places: int, most_waiting: float = math.inf) -> None:
        self._free, self._most_waiting = places, most_waiting
        self.line: dict[asyncio.Event, int] = {}
        """Each waiting request's size, in order of arrival."""
        self._turns = itertools.cycle(["smallest", "newest", "oldest"])

    def try_to_enter(self) -> bool:
        """Take a place if one is free, and return whether one was."""
        if not self._free:
            return False
        self._free -= 1
        return True

    async def enter(self, size: int) -> None:
        """Take a place, after waiting in line if there is none. A full line refuses."""
        if self.try_to_enter():
            return
        if len(self.line) >= self._most_waiting:
            raise RefusedError(Refusal(_BUSY, 503))
        admitted = asyncio.Event()
        self.line[admitted] = size
        try:
            await admitted.wait()
        except asyncio.CancelledError:
            if self.line.pop(admitted, None) is None:
                self.leave()
            raise

    def leave(self) -> None:
        """Give up a place, to the next in line if there is one."""
        if not self.line:
            self._free += 1
            return
        line = list(self.line)
        smallest = min(line, key=self.line.__getitem__)
        chosen = {"smallest": smallest, "newest": line[-1], "oldest": line[0]}[next(self._turns)]
        del self.line[chosen]
        chosen.set()


class Dispatcher:
    """The two lanes, and the pool of workers that serves both."""

    def __init__(self, settings: Settings) -> None:
        self._time_limit = settings.time_limit
        # With one place more than cores, no core idles while a reply is passed on.
        quick_places = _cores() + 1
        self._quick, self._long = Lane(quick_places), Lane(settings.workers, settings.queue)
        self.pool = Pool(settings, most=quick_places + settings.workers)

    async def answer(self, request: HttpRequest, make_room: Callable[[int], None]) -> HttpResponse:
        """Return a worker's response, or raise `RefusedError`.

        `make_room` is told the response's size before it is received, and may refuse it.
        """
        is_large = request.size >= _LARGE_BYTES and REFUSAL_KEY not in request.environ
        lane = self._long if is_large else self._quick
        deaths: list[WorkerDiedError] = []
        while len(deaths) < _MOST_DEATHS:
            try:
                if response := await self._attempt(request, lane, make_room):
                    return response
                lane = self._long
            except WorkerDiedError as death:
                deaths.append(death)
            except MemoryError:
                raise RefusedError(Refusal(_TOO_LARGE, 422)) from None
            except TimeoutError:
                raise RefusedError(Refusal(_BUSY, 503)) from None
            if sum(death.has_aborted for death in deaths) > 1:
                raise RefusedError(Refusal(_TOO_LARGE, 422))
        raise RefusedError(Refusal(_INTERRUPTED, 503))

    async def _attempt(
        self, request: HttpRequest, lane: Lane, make_room: Callable[[int], None]
    ) -> HttpResponse | None:
        """Return the response, or None if the request must begin again in the long lane."""
        async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
            await lane.enter(request.size)
        worker = None
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                worker = await self.pool.take()
            response, used, last_progress = worker.begin(request, make_room), 0.0, time.monotonic()
            while not (await asyncio.wait([response], timeout=_WATCH_SECONDS))[0]:
                if (used_by_now := worker.seconds_used()) > used:
                    used, last_progress = used_by_now, time.monotonic()
                # A worker that is stuck uses no time, and is given as long as one that is not.
                if max(used, time.monotonic() - last_progress) > self._time_limit:
                    raise RefusedError(Refusal(_TOO_SLOW.format(self._time_limit), 422))
                if lane is self._quick and self._has_proved_long(request, used):
                    if not self._long.try_to_enter():
                        return None
                    lane.leave()
                    lane = self._long
            return response.result()
        finally:
            if worker:
                self.pool.give_back(worker)
            lane.leave()

    def _has_proved_long(self, request: HttpRequest, used: float) -> bool:
        if REFUSAL_KEY in request.environ:  # It may be the refusal of a place in the long lane.
            return False
        return used > (_LONG_WHILE_OTHERS_WAIT if self._quick.line else _LONG_IN_ANY_CASE)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
