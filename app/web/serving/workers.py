"""Run heavy jobs in other processes, bounded in time, memory and number."""

import gc
import multiprocessing
import os
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Generic, TypeVar

from pebble import ProcessPool

from ...calculators.catalogue import CALCULATORS
from ..answering import answer, refusal
from .effort import is_large
from .job import Job, Reply
from .memory import ALLOCATOR
from .settings import MEGABYTE, Settings

Content = TypeVar("Content")

_LONGEST_WAIT = 20
_RETRY_SECONDS = 5
_TOO_LARGE = "These data need more memory than this server allows. Try fewer rows or columns."
_TOO_SLOW = "This was stopped at the limit of {} s. Try fewer rows or a simpler model."
_BUSY = "The server is busy with other large calculations. Please try again in a few seconds."


def warm_up(settings: Settings) -> None:
    """Load fonts, compile templates and start thread pools before the first user needs them."""
    for name in CALCULATORS:
        answer(Job(name, settings, b"example=1"))
    rows = "".join(f"{i},{i * i % 997}\n" for i in range(5000))
    answer(Job("linear", settings, body=f"table={rows}".encode()))
    # The collector then never walks the libraries' objects, which would stall a request.
    gc.collect()
    gc.freeze()


class _Parcel(Generic[Content]):
    """Lets go of its content once opened or sent, since the pool holds on to its last call."""

    def __init__(self, content: Content) -> None:
        self.open = [content].pop

    def __reduce__(self) -> tuple[object, tuple[Content]]:
        return _Parcel, (self.open(),)


class Workers:
    """Each is a pool of one, so that the one used last, whose memory is warm, can go first."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._places = threading.Semaphore(settings.workers + settings.queue)
        # Large jobs leave one worker free, so that a small search never waits behind them.
        self._large_places = threading.Semaphore(max(1, settings.workers - 1))
        self._pools: set[ProcessPool] = set()
        self._idle: queue.LifoQueue[ProcessPool] = queue.LifoQueue()
        self._starts = [self._add_worker() for _ in range(settings.workers)]

    def wait_until_ready(self) -> None:
        for start in self._starts:
            start.result()

    def run(self, job: Job, has_left: Callable[[], bool]) -> Reply:
        with ExitStack() as held:
            if is_large(job):
                held.callback(ALLOCATOR.release_when_idle)
            if pool := self._take_pool(job, held):
                return self._run(pool, job, has_left)
            return replace(refusal(job, _BUSY, 503), headers={"Retry-After": str(_RETRY_SECONDS)})

    def stop(self) -> None:
        for pool in list(self._pools):
            self._retire(pool)

    def _add_worker(self) -> Future[int]:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPool(1, initializer=_start_worker, initargs=[self._settings], context=context)
        self._pools.add(pool)
        start: Future[int] = pool.schedule(os.getpid)
        start.add_done_callback(lambda _: self._idle.put(pool))
        return start

    def _retire(self, pool: ProcessPool) -> None:
        self._pools.discard(pool)
        pool.stop()
        pool.join()

    def _take_pool(self, job: Job, held: ExitStack) -> ProcessPool | None:
        """None if too many are waiting, or the wait is too long."""
        gates = [(self._places, 0)] + [(self._large_places, _LONGEST_WAIT)] * is_large(job)
        for gate, patience in gates:
            if not gate.acquire(timeout=patience):
                return None
            held.callback(gate.release)
        try:
            return self._idle.get(timeout=_LONGEST_WAIT)
        except queue.Empty:
            return None

    def _run(self, pool: ProcessPool, job: Job, has_left: Callable[[], bool]) -> Reply:
        seconds = self._settings.time_limit
        try:
            call = pool.schedule(_work, [_Parcel(job)], timeout=seconds)
            while not wait([call], timeout=0.5).done:
                if has_left():
                    call.cancel()
                    raise ConnectionAbortedError
            reply: Reply = call.result().open()
        except Exception as error:
            # `answer` catches its own faults, so this process is dead, stopped or out of memory.
            self._add_worker()
            self._retire(pool)
            is_late = isinstance(error, TimeoutError)
            return refusal(job, _TOO_SLOW.format(seconds) if is_late else _TOO_LARGE, 422)
        self._idle.put(pool)
        return reply


def _work(parcel: _Parcel[Job]) -> _Parcel[Reply]:
    reply = answer(parcel.open())
    # A form and its fields refer to each other, so only the collector frees their data.
    gc.collect()
    ALLOCATOR.release_when_idle()
    return _Parcel(reply)


def _start_worker(settings: Settings) -> None:
    ALLOCATOR.keep_freed_memory()
    warm_up(settings)
    if sys.platform == "linux":
        import resource

        memory = settings.worker_memory_mb * MEGABYTE
        # A tighter limit that is already in force cannot be raised, and serves as well.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        # A core dump would put a user's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)
