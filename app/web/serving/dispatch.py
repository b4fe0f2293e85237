"""Run every request in a worker, and keep long ones out of the way of short ones.

A request begins in the quick lane. If it proves long, it moves to a place in the long lane and
runs on. If that lane has no free place, it is interrupted, and begins again when there is one.
"""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import dataclass

from .exchange import REFUSAL_KEY, HttpRequest, HttpResponse, RefusedError
from .lane import Lane
from .pool import Pool
from .settings import MEGABYTE, Settings
from .worker import Worker, WorkerDiedError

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

_BUSY = "The server is busy with other large calculations. Please try again in a few seconds."
_INTERRUPTED = "The server was interrupted, through no fault of your data. Please try again."
_TOO_LARGE = "These data need more memory than this server allows. Try fewer rows or columns."
_TOO_SLOW = "This was stopped at the limit of {} s. Try fewer rows or a simpler model."


@dataclass
class _Run:
    """One request on its way through the lanes."""

    request: HttpRequest
    make_room: Callable[[int], None]
    lane: Lane
    """The one in which it has, or will wait for, a place."""


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # With one place more than cores, no core idles while a reply is passed on.
        quick_places = _cores() + 1
        self._quick, self._long = Lane(quick_places), Lane(settings.workers)
        self.pool = Pool(settings, most=quick_places + settings.workers)

    async def answer(self, request: HttpRequest, make_room: Callable[[int], None]) -> HttpResponse:
        """Return a worker's response, or raise `RefusedError`.

        `make_room` is told the response's size before it is received, and may refuse it.
        """
        is_large = request.size >= _LARGE_BYTES and REFUSAL_KEY not in request.environ
        run = _Run(request, make_room, self._long if is_large else self._quick)
        deaths: list[WorkerDiedError] = []
        while len(deaths) < _MOST_DEATHS:
            try:
                if response := await self._attempt(run):
                    return response
                run.lane = self._long
            except WorkerDiedError as death:
                deaths.append(death)
            except MemoryError:
                raise RefusedError(_TOO_LARGE, 422) from None
            except TimeoutError:
                raise RefusedError(_BUSY, 503) from None
            if sum(death.has_aborted for death in deaths) > 1:
                raise RefusedError(_TOO_LARGE, 422)
        raise RefusedError(_INTERRUPTED, 503)

    async def _attempt(self, run: _Run) -> HttpResponse | None:
        """Return the response, or None if the request must begin again in the long lane."""
        if run.lane is self._long and self._long.waiting >= self._settings.queue:
            if not self._long.try_to_enter():
                raise RefusedError(_BUSY, 503)
        else:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await run.lane.enter(run.request.size)
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                worker = await self.pool.take()
            try:
                return await self._watch(run, worker)
            finally:
                self.pool.give_back(worker)
        finally:
            run.lane.leave()

    async def _watch(self, run: _Run, worker: Worker) -> HttpResponse | None:
        response = worker.begin(run.request, run.make_room)
        limit, used, last_progress = self._settings.time_limit, 0.0, time.monotonic()
        while not (await asyncio.wait([response], timeout=_WATCH_SECONDS))[0]:
            if (used_by_now := worker.seconds_used()) > used:
                used, last_progress = used_by_now, time.monotonic()
            # A worker that is stuck uses no time, and is given as long as one that is not.
            if max(used, time.monotonic() - last_progress) > limit:
                raise RefusedError(_TOO_SLOW.format(limit), 422)
            if self._has_proved_long(run, used):
                if not self._long.try_to_enter():
                    return None
                self._quick.leave()
                run.lane = self._long
        return response.result()

    def _has_proved_long(self, run: _Run, used: float) -> bool:
        if run.lane is self._long or REFUSAL_KEY in run.request.environ:
            return False
        return used > (_LONG_WHILE_OTHERS_WAIT if self._quick.waiting else _LONG_IN_ANY_CASE)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
