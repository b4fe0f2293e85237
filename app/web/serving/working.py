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
from queue import SimpleQueue

from flask import Flask

from ..application import create_app, log_fault
from .exchange import PREFIX, Chunks, HttpRequest, framed, respond
from .settings import MEGABYTE, Settings

# After a shorter request there is too little garbage to be worth a collection.
_LONG_SECONDS = 0.05


class _InterruptedError(BaseException):
    """The server has dropped the request. This passes through every `except Exception`."""


class _Inbox:
    """Listens to the server in a thread, so that it is heard during a calculation too.

    The server sends a request only when the last is answered, and an empty message drops it.
    """

    def __init__(self, connection: socket.socket) -> None:
        self.requests: SimpleQueue[HttpRequest] = SimpleQueue()
        self.is_calculating = self._is_dropped = False
        self._stream = connection.makefile("rb")
        signal.signal(signal.SIGINT, lambda *_: self.stop_if_dropped())
        threading.Thread(target=self._listen, daemon=True).start()

    def stop_if_dropped(self) -> None:
        """Raise if the server has dropped the running request. Ctrl-C alone stops nothing."""
        if self.is_calculating and self._is_dropped:
            self.is_calculating = False
            raise _InterruptedError

    def _listen(self) -> None:
        try:
            while True:
                self._receive()
        finally:
            os._exit(0)  # The server has gone, and nobody else would stop a calculation.

    def _receive(self) -> None:
        head_size, size = PREFIX.unpack(self._stream.read(PREFIX.size))
        environ = pickle.loads(self._stream.read(head_size))
        self._is_dropped = environ is None
        if self._is_dropped:
            _thread.interrupt_main()
        else:
            self.requests.put(HttpRequest(environ, [self._stream.read(size)]))


def work(connection: socket.socket, settings: Settings, warms_up: bool) -> None:
    """Say that this worker is ready, and then answer each request that the connection brings."""
    app, inbox = create_app(settings), _Inbox(connection)
    if warms_up:
        app.test_client().get("/linear?example=1")
    gc.freeze()
    _limit_memory(settings.worker_memory_mb * MEGABYTE)
    with suppress(OSError):
        _send(connection, framed("ready", []))
        while True:
            start = time.process_time()
            _send(connection, _answer_next(app, inbox))
            if time.process_time() - start > _LONG_SECONDS:
                # A form and its fields refer to each other, so only the collector frees their data.
                gc.collect()


def _answer_next(app: Flask, inbox: _Inbox) -> Chunks:
    """Return the message that answers the next request: a response, or else `MemoryError`."""
    request = inbox.requests.get()
    try:
        try:
            inbox.is_calculating = True
            inbox.stop_if_dropped()
            response = respond(app, request)
        finally:
            inbox.is_calculating = False
    except _InterruptedError:
        return framed((503, []), [])
    except MemoryError:
        return framed(MemoryError(), [])
    except BaseException as error:  # A panic in a Rust library is no Exception.
        response = respond(app, request.refused(log_fault(error)))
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
