"""The server's handle on one worker process."""

import asyncio
import multiprocessing
import pickle
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from .exchange import PREFIX, Chunks, HttpRequest, HttpResponse, RefusedError, framed
from .settings import MEGABYTE, Settings

# Forking is unsafe on macOS, and Windows has none.
_CAN_FORK = sys.platform == "linux"
# The first start on a slow disk compiles every library and lists the fonts.
_LONGEST_START_SECONDS = 120
# Python notices an interruption between calls to its libraries, and few of those last longer.
_LONGEST_INTERRUPTION_SECONDS = 2
# Small pages add far less than this to a worker, however many they are.
_GROWTH_BYTES = 64 * MEGABYTE


class WorkerDiedError(Exception):
    """A worker's process ended, or failed to start."""

    def __init__(self, exit_code: int | None) -> None:
        self.has_aborted = exit_code == -signal.SIGABRT
        """Rust and C libraries abort when they are refused memory."""


class Worker:
    """A process that answers one request at a time, over a socket."""

    def __init__(
        self, child: BaseProcess, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._child, self._reader, self._writer = child, reader, writer
        self._process = psutil.Process(child.pid)
        self._size_at_start = 0
        self._last_long_job = time.monotonic()
        self._seconds_at_begin = 0.0
        self._sending = asyncio.Lock()
        self._exchange: asyncio.Task[HttpResponse] | None = None
        self._is_ready = False

    @classmethod
    async def start(cls, settings: Settings, warms_up: bool) -> "Worker":
        """Return a new worker once it is ready for a request, or raise `WorkerDiedError`."""
        ours, theirs = socket.socketpair()
        # The process ends when this connection closes, whatever closes it.
        reader, writer = await asyncio.open_connection(sock=ours, limit=MEGABYTE // 4)
        try:
            with theirs:
                child = await asyncio.to_thread(_start_process, theirs, settings, warms_up)
            worker = cls(child, reader, writer)
            async with asyncio.timeout(_LONGEST_START_SECONDS):
                await worker._receive(lambda _size: None)
            worker._size_at_start, worker._is_ready = worker._process.memory_info().rss, True
            return worker
        except BaseException as error:
            writer.close()
            if isinstance(error, EOFError | OSError | psutil.Error):
                raise WorkerDiedError(None) from None
            raise

    @property
    def is_ready(self) -> bool:
        """Whether it is alive, and has answered all that it was sent."""
        return self._is_ready and not self._reader.at_eof()

    def begin(
        self, request: HttpRequest, make_room: Callable[[int], None]
    ) -> asyncio.Task[HttpResponse]:
        """Send a request, and return the task that gives its response."""
        self._is_ready, self._seconds_at_begin = False, self._processor_seconds()
        self._exchange = asyncio.create_task(self._answer(request, make_room))
        # Nobody waits for the outcome of a request that was interrupted.
        self._exchange.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._exchange

    async def interrupt(self) -> None:
        """Ask it to drop its request, and wait a little for that. Then see `is_ready`."""
        if self._exchange and not self._exchange.done():
            with suppress(OSError, WorkerDiedError, MemoryError, RefusedError):
                async with asyncio.timeout(_LONGEST_INTERRUPTION_SECONDS):
                    await self._send(None, [])
                    await self._exchange

    def seconds_used(self) -> float:
        """Return the processor time of the request under way, and count that as a long job."""
        self._last_long_job = time.monotonic()
        return self._processor_seconds() - self._seconds_at_begin

    def seconds_since_long_job(self) -> float:
        return time.monotonic() - self._last_long_job

    def has_grown(self) -> bool:
        """Return whether it holds much more memory than at its start, or cannot be asked."""
        with suppress(psutil.Error):
            return bool(self._process.memory_info().rss > self._size_at_start + _GROWTH_BYTES)
        return True

    def kill(self) -> None:
        """End the process at once, and close its connection."""
        with suppress(psutil.Error):
            self._process.kill()
        self._writer.transport.abort()

    async def _answer(self, request: HttpRequest, make_room: Callable[[int], None]) -> HttpResponse:
        try:
            await self._send(request.environ, request.body)
            head, body = await self._receive(make_room)
        except (EOFError, OSError):
            await asyncio.to_thread(self._child.join, 0.1)
            raise WorkerDiedError(self._child.exitcode) from None
        if isinstance(head, MemoryError):
            raise head  # It is not used again, since a library may have been left half way.
        self._is_ready = True
        status, headers = head
        return HttpResponse(status, headers, body)

    async def _send(self, head: object, body: Chunks) -> None:
        async with self._sending:
            for chunk in framed(head, body):
                self._writer.write(chunk)
                await self._writer.drain()

    async def _receive(self, make_room: Callable[[int], None]) -> tuple[Any, Chunks]:
        head_size, size = PREFIX.unpack(await self._reader.readexactly(PREFIX.size))
        head = pickle.loads(await self._reader.readexactly(head_size))
        make_room(size)
        body = []
        while size:
            if not (chunk := await self._reader.read(size)):
                raise EOFError
            body.append(chunk)
            size -= len(chunk)
        return head, body

    def _processor_seconds(self) -> float:
        """Return its time without the system's, which a new worker spends on copying pages."""
        with suppress(psutil.Error):
            return self._process.cpu_times().user
        return 0


def _start_process(*arguments: object) -> BaseProcess:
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
    from . import preload, working  # noqa: F401

    working.work(connection, settings, warms_up)
