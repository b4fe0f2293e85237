"""The `leastwise` command."""

import asyncio
import os
import sys

from .settings import MEGABYTE, parse_settings

# Libraries read these as they load, which they do in the workers.
_LIBRARY_SETTINGS = {
    # Requests already run side by side, and idle BLAS threads would spin against them.
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": str(min(4, os.cpu_count() or 1)),
    # Fresh pages take half of a million-row request's time, so a worker keeps the memory it frees.
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,muzzy_decay_ms:0",
    "GLIBC_TUNABLES": f"glibc.malloc.arena_max=1:glibc.malloc.mmap_threshold={32 * MEGABYTE}"
    f":glibc.malloc.trim_threshold={256 * MEGABYTE}",
    # Workers must not import from the folder in which the command was given.
    "PYTHONSAFEPATH": "1",
}


def main() -> None:
    """Serve with the settings of the command line, or exit with a one-line reason."""
    settings = parse_settings(sys.argv[1:])
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)

    from .server import serve
    from .worker import WorkerDiedError

    try:
        asyncio.run(serve(settings))
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
    except WorkerDiedError:
        sys.exit("leastwise: the workers could not start")
