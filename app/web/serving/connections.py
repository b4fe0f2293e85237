"""All that reaches into waitress, which has no public way to stop gently or bound its buffers."""

import sys
import time
from typing import Any
from weakref import WeakSet

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from .bodies import BodyBuffer
from .settings import MEGABYTE, Settings

# Windows can watch only 512 sockets, and Linux gives a process 1,024 files by default.
_MOST_CONNECTIONS = 500 if sys.platform == "win32" else 800
_THREADS_FOR_QUICK_REQUESTS = 100
_STALLED_SECONDS = 2
_ABANDONED_SECONDS = 30


class Connections:
    def __init__(self, settings: Settings, app: Flask) -> None:
        self._sockets: dict[int, Any] = {}
        self._last_sweep = time.monotonic()
        create_server(
            app,
            self._sockets,
            listen=f"{_bracketed(settings.host)}:{settings.port}",
            url_prefix=settings.url_prefix,
            threads=settings.workers + settings.queue + _THREADS_FOR_QUICK_REQUESTS,
            # Well above our own limit, so that a large upload gets a message, not a reset.
            max_request_body_size=(4 * settings.max_request_mb + 64) * MEGABYTE,
            recv_bytes=MEGABYTE // 4,
            # A reply never goes to a temporary file, nor holds a thread while it drains.
            outbuf_overflow=sys.maxsize,
            outbuf_high_watermark=sys.maxsize,
            connection_limit=_MOST_CONNECTIONS,
            # Lets a view notice that its client has cancelled.
            channel_request_lookahead=1,
            log_socket_errors=False,
            ident="leastwise",
        )
        self._listeners = [s for s in self._sockets.values() if isinstance(s, BaseWSGIServer)]
        for listener in self._listeners:
            listener.channel_class = _channel_class(settings.max_request_mb * MEGABYTE)

    @property
    def address(self) -> str:
        host, port = self._listeners[0].getsockname()[:2]
        return f"{_bracketed(host)}:{port}"

    def serve_a_moment(self) -> None:
        wasyncore.loop(timeout=0.2, use_poll=True, map=self._sockets, count=1)
        if time.monotonic() > self._last_sweep + 1:
            self._last_sweep = time.monotonic()
            # waitress's own timeout never closes on a client that has stopped reading.
            for channel in self._channels():
                if not channel.requests and _silent_seconds(channel) > _ABANDONED_SECONDS:
                    channel.handle_close()

    def stop_listening(self) -> None:
        for listener in self._listeners:
            wasyncore.dispatcher.close(listener)

    def are_busy(self) -> bool:
        return any(map(_is_busy, self._channels()))

    def _channels(self) -> list[HTTPChannel]:
        return [each for each in list(self._sockets.values()) if isinstance(each, HTTPChannel)]


def _channel_class(most_bytes: int) -> type[HTTPChannel]:
    large: WeakSet[BodyBuffer] = WeakSet()

    class InMemoryParser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None:
                self.body_rcv.buf = BodyBuffer(self.content_length, most_bytes, large)  # type: ignore[assignment]

    class InMemoryChannel(HTTPChannel):
        parser_class = InMemoryParser

    return InMemoryChannel


def _is_busy(channel: HTTPChannel) -> bool:
    is_new = channel.last_activity == channel.creation_time
    is_in_transfer = is_new or channel.request is not None or channel.total_outbufs_len > 0
    return bool(channel.requests) or (
        is_in_transfer and _silent_seconds(channel) < _STALLED_SECONDS
    )


def _silent_seconds(channel: HTTPChannel) -> float:
    return time.time() - channel.last_activity


def _bracketed(host: str) -> str:
    return f"[{host.strip('[]')}]" if ":" in host else host
