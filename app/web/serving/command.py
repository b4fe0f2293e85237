"""The `leastwise` command."""

import os
import sys

from .memory import ALLOCATOR, IDLE_SECONDS


def main() -> None:
    # These are read as numpy and polars load, so the imports wait until they are set.
    # Requests already run side by side, and idle BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("POLARS_MAX_THREADS", str(min(4, os.cpu_count() or 1)))
    decay = f"background_thread:true,dirty_decay_ms:{1000 * IDLE_SECONDS},muzzy_decay_ms:0"
    if sys.platform == "linux":
        os.environ.setdefault("_RJEM_MALLOC_CONF", decay)
    ALLOCATOR.keep_freed_memory()
    from .server import serve
    from .settings import parse_settings

    settings = parse_settings(sys.argv[1:])
    try:
        serve(settings)
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
