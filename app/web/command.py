"""The `leastwise` command."""

import os
import sys

# Each is read once, as its library loads. An operator's own value wins.
_ENVIRONMENT = {
    # Requests already run side by side, and idle BLAS threads would spin against them.
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would keep a large request's memory for good, and once more for each thread.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=2097152:glibc.malloc.trim_threshold=4194304"
    ":glibc.malloc.arena_max=2:glibc.malloc.hugetlb=1",
    # Likewise polars' allocator.
    "_RJEM_MALLOC_CONF": "background_thread:true,muzzy_decay_ms:0",
}


def main() -> None:
    missing = _ENVIRONMENT.keys() - os.environ.keys()
    if sys.platform == "linux" and missing:
        # glibc has loaded already, so start again.
        os.execve(sys.executable, sys.orig_argv, _ENVIRONMENT | dict(os.environ))

    from .server import serve
    from .settings import parse_settings

    settings = parse_settings(sys.argv[1:])
    try:
        serve(settings)
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
