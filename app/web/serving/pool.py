"""Keep warm workers at hand: more while they are needed, and fresh ones in place of spent ones."""

import asyncio
from collections.abc import Coroutine

from .settings import QUIET_SECONDS, Settings
from .worker import Worker, WorkerDiedError

# One answers, and the other is ready for the request that overtakes it.
_LEAST_WORKERS = 2


class Pool:
    """A set of at most `most` workers, each of which is starting, idle or taken."""

    def __init__(self, settings: Settings, most: int) -> None:
        self._settings, self.most = settings, most
        self._workers: set[Worker] = set()
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        self._starting = self._waiting = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        """Start the first worker, or raise `WorkerDiedError` if none can start."""
        self._add(await Worker.start(self._settings, warms_up=True))
        self._in_background(self._tend())

    def close(self) -> None:
        """End every worker, and start no more."""
        for task in self._tasks:
            task.cancel()
        for worker in list(self._workers):
            self._retire(worker)

    async def take(self) -> Worker:
        """Return the idle worker that was used last, or else the first to be free or to start."""
        self._waiting += 1
        try:
            while True:
                self._top_up()
                worker = await self._idle.get()
                if worker.is_ready:
                    return worker
                self._retire(worker)
        finally:
            self._waiting -= 1

    def give_back(self, worker: Worker) -> None:
        """Take a worker back, and interrupt it if it is still calculating."""
        if worker.is_ready:
            self._idle.put_nowait(worker)
        else:
            self._in_background(self._recover(worker))

    async def _recover(self, worker: Worker) -> None:
        await worker.interrupt()
        if worker.is_ready:
            self._idle.put_nowait(worker)
        else:
            self._retire(worker)
            self._top_up()

    def _top_up(self) -> None:
        """Start a worker for each request that waits, and one to spare."""
        count = len(self._workers) + self._starting
        lacking = self._waiting + 1 - self._idle.qsize() - self._starting
        for _ in range(min(max(lacking, _LEAST_WORKERS - count), self.most - count)):
            self._starting += 1
            self._in_background(self._start())

    async def _start(self) -> None:
        try:
            # A trial page speeds up the first real one, but only delays a request that waits.
            self._add(await Worker.start(self._settings, warms_up=not self._waiting))
        except (WorkerDiedError, OSError):
            pass  # The system has no room for another process now, and `_tend` tries again.
        finally:
            self._starting -= 1

    async def _tend(self) -> None:
        """End idle workers that are spare or large: only that gives back a long job's memory."""
        while True:
            self._top_up()
            await asyncio.sleep(1)
            idle = [self._idle.get_nowait() for _ in range(self._idle.qsize())]
            for rank, worker in reversed(list(enumerate(idle))):
                is_quiet = worker.seconds_since_long_job() > QUIET_SECONDS
                is_unwanted = is_quiet and (rank >= _LEAST_WORKERS or worker.has_grown())
                if worker.is_ready and not is_unwanted:
                    self._idle.put_nowait(worker)
                else:
                    self._retire(worker)

    def _add(self, worker: Worker) -> None:
        self._workers.add(worker)
        self._idle.put_nowait(worker)

    def _retire(self, worker: Worker) -> None:
        self._workers.discard(worker)
        worker.kill()

    def _in_background(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
