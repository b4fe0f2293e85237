"""What a worker process does: answer one job after another."""

import gc
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from io import BufferedRWPair

from ...messages import InputError
from ..answering import answer, plain_refusal, refusal
from .faults import logged_fault
from .job import Job, Reply
from .settings import MEGABYTE, Settings

_LONG_SECONDS = 0.05


def work(connection: socket.socket, settings: Settings, warms_up: bool) -> None:
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, signal.SIG_IGN)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    if warms_up:
        answer(Job("linear", settings, b"example=1"))
    gc.freeze()
    _limit_memory(settings.worker_memory_mb * MEGABYTE)

    stream = connection.makefile("rwb")
    with suppress(EOFError, OSError):
        _send(stream, "ready")
        while True:
            start = time.process_time()
            _send(stream, _outcome(*pickle.load(stream)))
            if time.process_time() - start > _LONG_SECONDS:
                # A form and its fields refer to each other, so only the collector frees their data.
                gc.collect()


def _outcome(job: Job, refused: tuple[str, int] | None) -> Reply | MemoryError:
    try:
        return refusal(job, *refused) if refused else answer(job)
    except MemoryError:
        return MemoryError()
    except InputError as error:
        return plain_refusal(error.message, 422, is_api=job.is_api)
    except BaseException as error:  # A panic in a Rust library is no Exception.
        return plain_refusal(logged_fault(error), 500, is_api=job.is_api)


def _send(stream: BufferedRWPair, message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _exit_with_server() -> None:
    """If the server is killed, nobody else would stop a calculation."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        # A tighter limit that is already in force cannot be raised, and serves as well.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        # A core dump would put a user's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
