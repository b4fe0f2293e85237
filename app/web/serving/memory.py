"""Keep freed memory while large requests follow each other, and give it back when they stop.

Fresh pages take half of a million-row request's time. Left alone, glibc keeps too little of them
during a request, and afterwards keeps them for good, once for each thread.
"""

import ctypes
import platform
import threading

IDLE_SECONDS = 10
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


class Allocator:
    """Does nothing without glibc."""

    def __init__(self) -> None:
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
        self._timer: threading.Timer | None = None

    def keep_freed_memory(self) -> None:
        if self._glibc:
            self._glibc.mallopt(_TRIM_THRESHOLD, 2**28)
            self._glibc.mallopt(_MMAP_THRESHOLD, 2**25)
            self._glibc.mallopt(_ARENA_MAX, 1)

    def release_when_idle(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._glibc:
            timer = self._timer = threading.Timer(IDLE_SECONDS, self._glibc.malloc_trim, [0])
            timer.daemon = True
            timer.start()


ALLOCATOR = Allocator()
