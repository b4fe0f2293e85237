"""Keep warm workers at hand: more while they are needed, and fresh ones in place of spent ones."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .settings import Settings
from .worker import Worker, WorkerDiedError

_LEAST_WORKERS = 2
_QUIET_SECONDS = 10


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._all: set[Worker] = set()
        self._is_closed = False
        self._idle = [self._start_worker(warms_up=True)]
        self._needs_tending = threading.Event()
        self._keeper = threading.Thread(target=self._tend, daemon=True)
        self._keeper.start()

    @contextmanager
    def worker(self, *, is_fresh: bool) -> Iterator[Worker]:
        """After an exception it may still be calculating, so it is not used again."""
        idle = None if is_fresh else self._take_idle()
        worker = idle or self._start_worker(warms_up=False)
        try:
            yield worker
        except BaseException:
            self._retire(worker)
            raise
        if worker.niceness:
            self._retire(worker)
        else:
            self._idle.append(worker)

    def close(self) -> None:
        self._is_closed = True
        self._needs_tending.set()
        self._keeper.join()
        for worker in list(self._all):
            self._retire(worker)

    def _take_idle(self) -> Worker | None:
        """The one used last, whose memory is warm."""
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if not self._idle:
                    self._needs_tending.set()
                if not worker.has_finished():
                    return worker
                self._retire(worker)
        return None

    def _start_worker(self, *, warms_up: bool) -> Worker:
        """A trial page speeds up the first real one, but only delays a job that is waiting."""
        if self._is_closed:
            raise WorkerDiedError(None)
        worker = Worker(self._settings, warms_up)
        self._all.add(worker)
        if self._is_closed:  # Closed meanwhile: it would keep the server from exiting.
            self._retire(worker)
        return worker

    def _retire(self, worker: Worker) -> None:
        self._all.discard(worker)
        worker.kill()

    def _tend(self) -> None:
        while not self._is_closed:
            self._needs_tending.clear()
            self._retire_unwanted()
            if not self._idle or len(self._all) < _LEAST_WORKERS:
                with suppress(WorkerDiedError, OSError):
                    self._idle.insert(0, self._start_worker(warms_up=True))
                    continue
            self._needs_tending.wait(timeout=1)

    def _retire_unwanted(self) -> None:
        """Ending a process is the one sure way to give back the memory of a large job."""
        with self._lock:
            for worker in list(self._idle):
                is_quiet = time.monotonic() > worker.last_long_job + _QUIET_SECONDS
                is_surplus = len(self._idle) > _LEAST_WORKERS
                if worker.has_finished() or (is_quiet and (is_surplus or worker.is_swollen())):
                    self._idle.remove(worker)
                    self._retire(worker)
