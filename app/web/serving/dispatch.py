"""Run every job in a worker, and move it aside as it proves long, without starting it again.

A job begins in the quick lane, which has one more place than there are cores. If it outlasts its
slice while others wait, it moves to the long lane and runs on at a falling priority. After a second
of processor time it needs a place in the heavy lane too, and is paused until it has one.
"""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from werkzeug.exceptions import HTTPException, ServiceUnavailable, UnprocessableEntity

from .job import Job, Reply
from .lane import Lane
from .pool import Pool
from .settings import MEGABYTE, Settings
from .worker import Worker, WorkerDiedError

_ATTEMPTS = 5
_WATCH_EVERY = 0.01
# Seconds of processor time, which does not grow when the machine is busy.
_SLICE = 0.03
_LONGEST_SLICE = 0.1
_HEAVY_AFTER = 1
# Such a body fills memory faster than it could be watched, so it starts in the heavy lane.
_LARGE_BYTES = 4 * MEGABYTE

_BUSY = "The server is busy with other large calculations. Please try again in a few seconds."
_INTERRUPTED = "The server was interrupted, through no fault of your data. Please try again."
_TOO_LARGE = "These data need more memory than this server allows. Try fewer rows or columns."
_TOO_SLOW = "This was stopped at the limit of {} s. Try fewer rows or a simpler model."


def unavailable(message: str = _BUSY) -> ServiceUnavailable:
    return ServiceUnavailable(message, retry_after=5)


@dataclass
class _Run:
    job: Job
    has_left: Callable[[], bool]
    refused: tuple[str, int] | None = None
    """A message and status, if the task is only to show them above what was typed."""
    lanes: set[Lane] = field(default_factory=set)
    deaths: list[WorkerDiedError] = field(default_factory=list)

    def try_to_enter(self, lane: Lane) -> bool:
        if lane not in self.lanes and lane.enter():
            self.lanes.add(lane)
        return lane in self.lanes

    def wait_to_enter(self, lane: Lane) -> None:
        if not lane.enter(len(self.job.body) + len(self.job.query), self.has_left):
            raise unavailable()
        self.lanes.add(lane)

    def leave(self, *lanes: Lane) -> None:
        for lane in self.lanes.intersection(lanes):
            self.lanes.remove(lane)
            lane.leave()


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._time_limit = settings.time_limit
        self._quick = Lane(_cores() + 1)
        self._long = Lane(settings.workers + settings.queue)
        self._heavy = Lane(settings.workers)
        self._pool = Pool(settings)

    def answer(self, job: Job, has_left: Callable[[], bool]) -> Reply:
        """A refusal is raised, unless it takes a page to keep what was typed."""
        try:
            return self._run_with_retry(_Run(job, has_left))
        except HTTPException as error:
            if job.is_api or job.is_in_place or has_left():
                raise
            refused = str(error.description), error.code or 500
            page = self._run_with_retry(_Run(job, has_left, refused))
            return replace(page, headers=page.headers | own_headers(error))

    def close(self) -> None:
        self._pool.close()

    def _run_with_retry(self, run: _Run) -> Reply:
        for _ in range(_ATTEMPTS):
            try:
                return self._run(run)
            except WorkerDiedError as death:
                run.deaths.append(death)
            except MemoryError:
                raise UnprocessableEntity(_TOO_LARGE) from None
            except OSError:  # The system has no room for another process.
                raise unavailable() from None
            finally:
                run.leave(self._quick, self._long, self._heavy)
            if sum(death.has_aborted for death in run.deaths) > 1:
                raise UnprocessableEntity(_TOO_LARGE)
        raise unavailable(_INTERRUPTED)

    def _run(self, run: _Run) -> Reply:
        if len(run.job.body) < _LARGE_BYTES or run.refused:
            run.wait_to_enter(self._quick)
        elif run.try_to_enter(self._long):
            run.wait_to_enter(self._heavy)
        else:
            raise unavailable()
        # Whatever killed one worker may be about to kill the idle ones too.
        with self._pool.worker(is_fresh=bool(run.deaths)) as worker:
            worker.send(run.job, run.refused)
            if not worker.has_finished(_WATCH_EVERY):
                self._watch(run, worker)
            return worker.receive()

    def _watch(self, run: _Run, worker: Worker) -> None:
        deadline, cpu_at_start = time.monotonic() + self._time_limit, worker.cpu_seconds()
        while not worker.has_finished(_WATCH_EVERY):
            if time.monotonic() > deadline:
                raise UnprocessableEntity(_TOO_SLOW.format(self._time_limit))
            used = worker.cpu_seconds() - cpu_at_start
            if used < _SLICE:
                continue
            if run.has_left():
                raise unavailable()
            worker.last_long_job = time.monotonic()
            self._give_way(run, worker, used)
            if used > _HEAVY_AFTER and not (run.refused or run.try_to_enter(self._heavy)):
                paused_at = time.monotonic()
                with worker.paused():
                    run.wait_to_enter(self._heavy)
                deadline += time.monotonic() - paused_at

    def _give_way(self, run: _Run, worker: Worker, used: float) -> None:
        if self._quick in run.lanes and (self._quick.has_line or used > _HEAVY_AFTER):
            if run.refused or run.try_to_enter(self._long):
                run.leave(self._quick)
            elif used > _LONGEST_SLICE:
                raise unavailable()
        if self._quick not in run.lanes and self._quick.is_in_use:
            # Gently at first, and less for a job that has lost its time to a death already.
            most = 15 - 5 * len(run.deaths)
            worker.lower_priority(min(most, 7 + 4 * int(math.log2(used / _SLICE))))


def own_headers(error: HTTPException) -> dict[str, str]:
    return {name: value for name, value in error.get_headers() if name != "Content-Type"}


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
