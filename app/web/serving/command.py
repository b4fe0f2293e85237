"""The `leastwise` command."""

import os
import sys

from .settings import MEGABYTE, parse_settings


def _tunables(**values: int) -> str:
    return ":".join(f"glibc.malloc.{name}={value}" for name, value in values.items())


# Libraries read these as they load.
_LIBRARY_SETTINGS = {
    # Requests already run side by side, and idle BLAS threads would spin against them.
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": str(min(4, os.cpu_count() or 1)),
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,muzzy_decay_ms:0",
    # Workers must not import from the folder in which the command was given.
    "PYTHONSAFEPATH": "1",
}
# Fresh pages take half of a million-row request's time, so a worker keeps the memory it frees.
_WORKER_HEAP = _tunables(arena_max=1, mmap_threshold=32 * MEGABYTE, trim_threshold=256 * MEGABYTE)
# The server is never replaced, so it gives each large body back.
_SERVER_HEAP = _tunables(arena_max=1, mmap_threshold=4 * MEGABYTE, trim_threshold=8 * MEGABYTE)


def main() -> None:
    settings = parse_settings(sys.argv[1:])
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux" and "GLIBC_TUNABLES" not in os.environ:
        # They are read only as a program starts.
        os.environ["GLIBC_TUNABLES"] = _SERVER_HEAP
        os.execv(sys.executable, sys.orig_argv)
    if os.environ.get("GLIBC_TUNABLES") == _SERVER_HEAP:
        os.environ["GLIBC_TUNABLES"] = _WORKER_HEAP

    from .server import serve
    from .worker import WorkerDiedError

    try:
        serve(settings)
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
    except WorkerDiedError:
        sys.exit("leastwise: the workers could not start")
