"""The `leastwise` command."""

import os
import sys

from .server import serve
from .settings import parse_settings
from .worker import WorkerDiedError

# Libraries read these as they load, which they do only in the processes that calculate.
_ENVIRONMENT = {
    # Requests already run side by side, and idle BLAS threads would spin against them.
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": str(min(4, os.cpu_count() or 1)),
    # Fresh pages take half of a million-row request's time, so a worker keeps what it frees.
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_ARENA_MAX": "1",
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,muzzy_decay_ms:0",
    # Workers must not import from the folder in which the command was given.
    "PYTHONSAFEPATH": "1",
}


def main() -> None:
    settings = parse_settings(sys.argv[1:])
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    try:
        serve(settings)
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
    except WorkerDiedError:
        sys.exit("leastwise: the workers could not start")
