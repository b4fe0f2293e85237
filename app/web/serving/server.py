"""Serve with waitress until told to stop, then finish the requests under way."""

import logging
import signal
import threading
import time
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from ..application import create_app
from .settings import MEGABYTE, Settings
from .workers import Workers, warm_up

_THREADS_FOR_LIGHT_REQUESTS = 4
_STALLED_SECONDS = 2


def serve(settings: Settings) -> None:
    stopping = threading.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: stopping.set())
    # It warns whenever a request waits for a thread, which is normal under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    workers = Workers(settings) if settings.workers else None
    try:
        app = create_app(settings, workers)
        sockets = _listen(app, settings)
        listeners = [each for each in sockets.values() if isinstance(each, BaseWSGIServer)]
        app.test_client().get("/method")
        warm_up(settings)
        if workers:
            workers.wait_until_ready()
        print(f"Leastwise is at {_address(listeners[0], settings)}", flush=True)
        while not stopping.is_set():
            _turn(sockets)
        for listener in listeners:
            wasyncore.dispatcher.close(listener)
        deadline = time.monotonic() + settings.time_limit
        while any(map(_is_busy, list(sockets.values()))) and time.monotonic() < deadline:
            _turn(sockets)
    finally:
        if workers:
            workers.stop()


def _listen(app: Flask, settings: Settings) -> dict[int, Any]:
    sockets: dict[int, Any] = {}
    create_server(
        app,
        sockets,
        host=settings.host,
        port=settings.port,
        url_prefix=settings.url_prefix,
        threads=settings.workers + settings.queue + _THREADS_FOR_LIGHT_REQUESTS,
        # Well above the application's limit, so that a large upload gets its message, not a reset.
        max_request_body_size=(4 * settings.max_request_mb + 64) * MEGABYTE,
        recv_bytes=MEGABYTE // 4,
        # A client that stops reading must not hold a thread until its page has drained.
        outbuf_high_watermark=2**31,
        connection_limit=900,
        channel_timeout=30,
        cleanup_interval=5,
        # Lets a view notice that its client has cancelled.
        channel_request_lookahead=1,
        ident="leastwise",
    )
    return sockets


def _turn(sockets: dict[int, Any]) -> None:
    wasyncore.loop(timeout=0.2, use_poll=True, map=sockets, count=1)


def _is_busy(channel: object) -> bool:
    if not isinstance(channel, HTTPChannel):
        return False
    is_moving = time.time() - channel.last_activity < _STALLED_SECONDS
    is_in_transfer = channel.request is not None or channel.total_outbufs_len > 0
    return bool(channel.requests) or (is_in_transfer and is_moving)


def _address(listener: BaseWSGIServer, settings: Settings) -> str:
    host, port = listener.getsockname()[:2]
    path = settings.url_prefix.strip("/")
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{path}{'/' if path else ''}"
