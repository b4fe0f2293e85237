"""What a worker process does: answer one request after another, until the server hangs up."""

import _thread
import gc
import os
import pickle
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue

from flask import Flask

from ..application import create_app
from .exchange import PREFIX, Chunks, HttpRequest, Refusal, framed, respond
from .faults import logged_fault
from .settings import MEGABYTE, Settings

# After a shorter request there is too little garbage to be worth a collection.
_LONG_SECONDS = 0.05


class _InterruptedError(BaseException):
    """Like `KeyboardInterrupt`, it passes through every `except Exception`."""


@dataclass
class _Task:
    request: HttpRequest | None
    """None once it is answered, so that the data do not outlast their request."""
    is_wanted: bool = True


class _Inbox:
    """Listens to the server in a thread, so that it is heard during a calculation too."""

    def __init__(self, connection: socket.socket) -> None:
        self.tasks: SimpleQueue[_Task] = SimpleQueue()
        self.running: _Task | None = None
        self._stream = connection.makefile("rb")
        signal.signal(signal.SIGINT, lambda *_: self.stop_if_unwanted())
        threading.Thread(target=self._listen, daemon=True).start()

    def stop_if_unwanted(self) -> None:
        """Raise if the server has dropped the running task. Ctrl-C alone stops nothing."""
        if self.running and not self.running.is_wanted:
            self.running = None
            raise _InterruptedError

    def _listen(self) -> None:
        latest = _Task(None)
        try:
            while True:
                head_size, size = PREFIX.unpack(self._stream.read(PREFIX.size))
                if environ := pickle.loads(self._stream.read(head_size)):
                    latest = _Task(HttpRequest(environ, [self._stream.read(size)]))
                    self.tasks.put(latest)
                    del environ
                else:
                    latest.is_wanted = False
                    _thread.interrupt_main()
        finally:
            os._exit(0)  # The server has gone, and nobody else would stop a calculation.


def work(connection: socket.socket, settings: Settings, warms_up: bool) -> None:
    app, inbox = create_app(settings), _Inbox(connection)
    if warms_up:
        app.test_client().get("/linear?example=1")
    gc.freeze()
    _limit_memory(settings.worker_memory_mb * MEGABYTE)
    with suppress(OSError):
        _send(connection, framed("ready", []))
        while True:
            task, start = inbox.tasks.get(), time.process_time()
            _send(connection, _outcome(app, inbox, task))
            if time.process_time() - start > _LONG_SECONDS:
                # A form and its fields refer to each other, so only the collector frees their data.
                gc.collect()


def _outcome(app: Flask, inbox: _Inbox, task: _Task) -> Chunks:
    """Return the message that answers a task: a status, headers and a body, or `MemoryError`."""
    request, task.request = task.request, None
    assert request
    try:
        try:
            inbox.running = task
            inbox.stop_if_unwanted()
            response = respond(app, request)
        finally:
            inbox.running = None
    except _InterruptedError:
        return framed((503, []), [])
    except MemoryError:
        return framed(MemoryError(), [])
    except BaseException as error:  # A panic in a Rust library is no Exception.
        response = respond(app, request.refused(Refusal(logged_fault(error), 500)))
    return framed((response.status, response.headers), response.body)


def _send(connection: socket.socket, message: Chunks) -> None:
    for chunk in message:
        connection.sendall(chunk)


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        # A tighter limit that is already in force cannot be raised, and serves as well.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        # A core dump would put a user's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
