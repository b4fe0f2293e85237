"""The server's handle on one worker process."""

import multiprocessing
import os
import pickle
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import psutil

from .job import Job, Reply
from .settings import MEGABYTE, Settings

# Forking is unsafe on macOS, and Windows has none.
_CAN_FORK = sys.platform == "linux"
_LONGEST_START = 120
_SWOLLEN_BYTES = 64 * MEGABYTE


class WorkerDiedError(Exception):
    def __init__(self, exit_code: int | None) -> None:
        self.has_aborted = exit_code == -signal.SIGABRT
        """Which is what Rust and C libraries do when they are refused memory."""


class Worker:
    def __init__(self, settings: Settings, warms_up: bool) -> None:
        """Returns once the process is ready for a job."""
        self._socket, theirs = socket.socketpair()
        # Pickled straight to and from the socket, a large body is not copied on the way.
        self._stream = self._socket.makefile("rwb")
        with theirs:
            self._child = _start(theirs, settings, warms_up)
        self._socket.settimeout(_LONGEST_START)
        try:
            with self._noticing_death():
                self._process = psutil.Process(self._child.pid)
                pickle.load(self._stream)
                self._size_at_start = self._process.memory_info().rss
        except WorkerDiedError:
            self._child.kill()
            raise
        self._socket.settimeout(settings.time_limit)
        self.niceness = 0
        self.last_long_job = time.monotonic()

    def send(self, job: Job, refused: tuple[str, int] | None) -> None:
        with self._noticing_death():
            pickle.dump((job, refused), self._stream)
            self._stream.flush()

    def has_finished(self, timeout: float = 0) -> bool:
        """With a job or, if it was given none, for good."""
        with self._noticing_death():
            return bool(wait([self._socket], timeout))

    def receive(self) -> Reply:
        with self._noticing_death():
            outcome: Reply | MemoryError = pickle.load(self._stream)
        if isinstance(outcome, MemoryError):
            raise outcome
        return outcome

    def cpu_seconds(self) -> float:
        """Without the system's, which a new worker spends on copying its pages."""
        with self._noticing_death():
            return self._process.cpu_times().user

    def is_swollen(self) -> bool:
        with suppress(psutil.Error):
            return bool(self._process.memory_info().rss > self._size_at_start + _SWOLLEN_BYTES)
        return True

    def lower_priority(self, niceness: int) -> None:
        """This cannot be undone, so it is done only where a new worker is cheap."""
        if _CAN_FORK and niceness > self.niceness:
            self.niceness = niceness
            with suppress(OSError, psutil.Error):
                for thread in self._process.threads():
                    os.setpriority(os.PRIO_PROCESS, thread.id, os.nice(0) + niceness)

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._noticing_death():
            self._process.suspend()
        yield
        with self._noticing_death():
            self._process.resume()

    def kill(self) -> None:
        with suppress(psutil.Error):
            self._process.kill()
        with suppress(OSError), self._socket:
            self._stream.close()

    @contextmanager
    def _noticing_death(self) -> Iterator[None]:
        try:
            yield
        # The ValueError is that of a stream which the server has closed as it stops.
        except (EOFError, OSError, ValueError, pickle.UnpicklingError, psutil.Error):
            self._child.join(timeout=0.1)
            raise WorkerDiedError(self._child.exitcode) from None


def _start(*arguments: object) -> BaseProcess:
    child: BaseProcess
    if _CAN_FORK:
        forking = multiprocessing.get_context("forkserver")
        forking.set_forkserver_preload([f"{__package__}.preload"])
        # The fork server needs a temporary folder for its socket, and may have been killed.
        with suppress(OSError, EOFError):
            child = forking.Process(target=_work, args=arguments)
            child.start()
            return child
    child = multiprocessing.get_context("spawn").Process(target=_work, args=arguments)
    child.start()
    return child


def _work(connection: socket.socket, settings: Settings, warms_up: bool) -> None:
    # Imported here, so that the server itself never loads the libraries that calculate.
    from .working import work

    work(connection, settings, warms_up)
