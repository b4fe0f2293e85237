"""Serve until told to stop, then finish the requests under way."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import socket
import threading
import time
from contextlib import AsyncExitStack

from aiohttp import web
from aiohttp.http import HttpProcessingError

from ..application import log_fault
from .clients import SILENT_SECONDS, Clients
from .dispatch import Dispatcher
from .front import Front
from .settings import MEGABYTE, Settings

# The bodies on their way to and from clients may add up to this many of the largest request.
_LARGEST_BODIES_HELD = 4
# Each worker takes a socket and a few pipes, and the server has some files of its own.
_FILES_PER_WORKER, _OWN_FILES = 6, 24
_TICK_SECONDS = 0.2
"""The server looks this often for a signal to stop, and for silent clients."""
_FAULTS_OF_CLIENTS = (ConnectionError, HttpProcessingError, web.RequestPayloadError)


async def serve(settings: Settings) -> None:
    """Listen, print the address, and return once a signal has come and the work is done."""
    stopping = threading.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: stopping.set())

    async with AsyncExitStack() as held:
        listeners = [held.enter_context(each) for each in _listeners(settings)]
        dispatcher = Dispatcher(settings) if settings.workers else None
        if dispatcher:
            held.callback(dispatcher.pool.close)
            await dispatcher.pool.open()
        clients = Clients(
            _LARGEST_BODIES_HELD * settings.max_request_mb * MEGABYTE,
            _OWN_FILES + (_FILES_PER_WORKER * dispatcher.pool.most if dispatcher else 0),
        )
        runner = _runner(Front(settings, clients, dispatcher))
        await runner.setup()
        held.push_async_callback(runner.cleanup)
        assert runner.server
        accepting = [asyncio.create_task(clients.accept(each, runner.server)) for each in listeners]
        print(f"Leastwise is at http://{_address(listeners[0])}{settings.path_prefix}/", flush=True)
        while not stopping.is_set():
            await asyncio.sleep(_TICK_SECONDS)
            clients.drop_silent()
            if clients.have_just_gone_quiet():
                _give_back_memory()

        for task in accepting:
            task.cancel()
        await asyncio.wait(accepting)
        for listener in listeners:
            listener.close()
        deadline = time.monotonic() + settings.time_limit + 5
        while clients.are_being_served() and time.monotonic() < deadline:
            await asyncio.sleep(_TICK_SECONDS / 4)


def _give_back_memory() -> None:
    """Return to the system what large bodies took, since this process is never replaced."""
    gc.collect()  # The traceback of a request that was cut off still refers to its body.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _runner(front: Front) -> web.AppRunner:
    app = web.Application()
    app.router.add_route("*", "/{path:(?s:.*)}", front.handle)
    logging.getLogger("aiohttp.server").addFilter(_log_only_our_faults)
    return web.AppRunner(
        app,
        access_log=None,
        handler_cancellation=True,
        keepalive_timeout=SILENT_SECONDS,
        # The rest of a refused upload is read and dropped, so that its sender sees the message.
        lingering_time=SILENT_SECONDS,
        # By then `serve` has waited for every client that has not stalled.
        shutdown_timeout=_TICK_SECONDS,
        # A link carries its data, and other programs on the same host may set long cookies.
        max_line_size=MEGABYTE // 4,
        max_field_size=16_384,
        max_headers=64,
        auto_decompress=False,
    )


def _log_only_our_faults(record: logging.LogRecord) -> bool:
    """Return False for every record of aiohttp's, since they quote what the client sent."""
    error = record.exc_info[1] if record.exc_info else None
    if error and not isinstance(error, _FAULTS_OF_CLIENTS):
        log_fault(error)
    return False


def _listeners(settings: Settings) -> list[socket.socket]:
    """Return a listening socket for each of the host's addresses."""
    host = None if settings.host == "*" else settings.host.strip("[]")
    found = socket.getaddrinfo(host, settings.port, 0, socket.SOCK_STREAM, 0, socket.AI_PASSIVE)
    listeners = [
        socket.create_server(address, family=family, backlog=1024)
        for family, address in dict.fromkeys((each[0], each[4]) for each in found)
    ]
    for listener in listeners:
        listener.setblocking(False)
    return listeners


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
