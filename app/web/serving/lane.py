"""A number of places, and the line of requests that wait for one."""

import itertools
import threading
import time
from collections.abc import Callable

_LONGEST_WAIT = 20


class Lane:
    """Serves the smallest every other time, and between those the newest and the oldest.

    So a small request need not wait out a burst of others, and nobody starves.
    """

    def __init__(self, places: int) -> None:
        self._places = self._free = places
        self._lock = threading.Lock()
        self._line: dict[threading.Event, int] = {}
        """Each waiting request's size, in order of arrival."""
        self._turns = itertools.cycle(["smallest", "newest", "smallest", "oldest"])

    @property
    def is_in_use(self) -> bool:
        return self._free < self._places

    @property
    def has_line(self) -> bool:
        return bool(self._line)

    def enter(self, size: int = 0, gives_up: Callable[[], bool] = lambda: True) -> bool:
        """Whether a place was had. By default it is not waited for."""
        with self._lock:
            if self._free:
                self._free -= 1
                return True
            admission = threading.Event()
            self._line[admission] = size
        deadline = time.monotonic() + _LONGEST_WAIT
        while not gives_up() and time.monotonic() < deadline:
            if admission.wait(timeout=0.25):
                return True
        with self._lock:
            self._line.pop(admission, None)
            return admission.is_set()

    def leave(self) -> None:
        with self._lock:
            if not self._line:
                self._free += 1
                return
            line = list(self._line)
            smallest = min(line, key=self._line.__getitem__)
            chosen = {"newest": line[-1], "smallest": smallest, "oldest": line[0]}[
                next(self._turns)
            ]
            del self._line[chosen]
            chosen.set()
