"""Serve until told to stop, then finish the requests under way."""

import logging
import signal
import threading
import time
from contextlib import ExitStack, closing

from ..application import create_app
from .connections import Connections
from .dispatch import Dispatcher
from .settings import Settings


def serve(settings: Settings) -> None:
    stopping = threading.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: stopping.set())
    # It warns whenever a request waits for a thread, which is normal under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    with ExitStack() as held:
        dispatcher = held.enter_context(closing(Dispatcher(settings))) if settings.workers else None
        app = create_app(settings, dispatcher)
        connections = Connections(settings, app)
        path = f"/{settings.url_prefix.strip('/')}".rstrip("/")
        print(f"Leastwise is at http://{connections.address}{path}/", flush=True)
        while not stopping.is_set():
            connections.serve_a_moment()

        connections.stop_listening()
        deadline = time.monotonic() + settings.time_limit + 5
        while connections.are_busy() and time.monotonic() < deadline:
            connections.serve_a_moment()
