"""Run heavy jobs in other processes, bounded in time, memory and number."""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import replace
from typing import Generic, TypeVar

from pebble import ProcessExpired, ProcessPool

from ..calculators.calculator import Effort
from ..calculators.catalogue import CALCULATORS
from .answering import OUT_OF_MEMORY, answer, refusal
from .job import Job, Reply
from .settings import MEGABYTE, Settings

Content = TypeVar("Content")

_LIGHT_BYTES = {Effort.SOLVED: 400_000, Effort.ITERATED: 16_000, Effort.SEARCHED: 0}
_LONGEST_WAIT = 20
_RETRY_SECONDS = 5
_BUSY = "The server is busy with other large calculations. Please try again in a few seconds."


def is_large(job: Job) -> bool:
    return len(job.body) + len(job.query) > _LIGHT_BYTES[Effort.SOLVED]


def is_heavy(job: Job) -> bool:
    """Whether it may take more than a few hundredths of a second."""
    if is_large(job):
        return True
    fields, upload = job.submission.fields, job.submission.upload
    if not fields and upload is None:
        return False
    return (
        len(job.body) + len(job.query) > _LIGHT_BYTES[job.calculator.effort]
        # A small workbook can unpack to a great deal.
        or (upload is not None and b"\0" in upload)
        or bool(fields.get("workbook"))
        or fields.get("download", "") not in ("", "csv", "svg")
        or "turning" in fields.getlist("show")
        or fields.get("degree", "").strip() not in ("", *"123456")
        or ("interactions" in fields and job.name == "multiple")
        or fields.get("method") == "n-nlls"
        or len(fields.get("predict_x", "") + fields.get("predict_y", "")) > 300
    )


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
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._places = threading.Semaphore(settings.workers + settings.queue)
        self._running = threading.Semaphore(settings.workers)
        # Large jobs leave one worker free, so that a small search never waits behind them.
        self._running_large = threading.Semaphore(max(1, settings.workers - 1))
        self._pool = ProcessPool(
            settings.workers,
            initializer=_start_worker,
            initargs=[settings],
            context=multiprocessing.get_context("spawn"),
        )

    def start(self) -> None:
        """The pool makes its processes on first use."""
        self._pool.schedule(_identify)

    def wait_until_ready(self) -> None:
        ready: set[int] = set()
        deadline = time.monotonic() + 60
        while len(ready) < self._settings.workers and time.monotonic() < deadline:
            calls = [self._pool.schedule(_identify) for _ in range(self._settings.workers)]
            ready |= {call.result() for call in calls}

    @property
    def are_alive(self) -> bool:
        return self._pool.active

    def run(self, job: Job, has_left: Callable[[], bool]) -> Reply:
        gates = [
            (self._places, 0),
            (self._running_large, _LONGEST_WAIT),
            (self._running, _LONGEST_WAIT),
        ]
        with ExitStack() as held:
            for gate, patience in gates:
                if gate is self._running_large and not is_large(job):
                    continue
                if not gate.acquire(timeout=patience):
                    reply = refusal(job, _BUSY, 503)
                    return replace(reply, headers={"Retry-After": str(_RETRY_SECONDS)})
                held.callback(gate.release)
            return self._run(job, has_left)

    def stop(self) -> None:
        self._pool.stop()
        self._pool.join()

    def _run(self, job: Job, has_left: Callable[[], bool]) -> Reply:
        seconds = self._settings.time_limit
        call = self._pool.schedule(_work, [_Parcel(job)], timeout=seconds)
        while not wait([call], timeout=0.5).done:
            if has_left() and call.cancel():
                return Reply(b"", 499)
        try:
            reply: Reply = call.result().open()
            return reply
        except TimeoutError:
            message = (
                f"This was stopped at the limit of {seconds} s. Try fewer rows or a simpler model."
            )
            return refusal(job, message, 422)
        except (ProcessExpired, MemoryError):
            return refusal(job, OUT_OF_MEMORY, 422)


def _work(parcel: _Parcel[Job]) -> _Parcel[Reply]:
    reply = answer(parcel.open())
    # A form and its fields refer to each other, so only the collector frees their data.
    gc.collect()
    return _Parcel(reply)


def _start_worker(settings: Settings) -> None:
    warm_up(settings)
    if sys.platform == "linux":
        import resource

        memory = settings.worker_memory_mb * MEGABYTE
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        # A core dump would put a user's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)


def _identify() -> int:
    # Long enough that one worker cannot take every call.
    time.sleep(0.05)
    return os.getpid()
