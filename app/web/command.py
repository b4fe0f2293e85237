"""The `leastwise` command."""

import os
import sys


def main() -> None:
    # Requests already run side by side, and idle BLAS threads would spin against them.
    # This must be set before numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from .server import serve
    from .settings import parse_settings

    settings = parse_settings(sys.argv[1:])
    try:
        serve(settings)
    except OSError as error:
        sys.exit(f"leastwise: cannot serve on {settings.host}:{settings.port}: {error.strerror}")
