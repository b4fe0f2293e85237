"""A number of places, and the line of requests that wait for one."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable

_LONGEST_WAIT = 20


class Lane:
    """Serves the oldest and the newest in turn: nobody starves, nor waits out a whole burst."""

    def __init__(self, places: int) -> None:
        self._places = self._free = places
        self._lock = threading.Lock()
        self._line: deque[threading.Event] = deque()
        self._ends = itertools.cycle([self._line.pop, self._line.popleft])

    @property
    def is_in_use(self) -> bool:
        return self._free < self._places

    @property
    def has_line(self) -> bool:
        return bool(self._line)

    def enter(self, gives_up: Callable[[], bool] = lambda: True) -> bool:
        """Whether a place was had. By default it is not waited for."""
        with self._lock:
            if self._free:
                self._free -= 1
                return True
            self._line.append(turn := threading.Event())
        deadline = time.monotonic() + _LONGEST_WAIT
        while not gives_up() and time.monotonic() < deadline:
            if turn.wait(timeout=0.25):
                return True
        with self._lock:
            if not turn.is_set():
                self._line.remove(turn)
            return turn.is_set()

    def leave(self) -> None:
        with self._lock:
            if self._line:
                next(self._ends)().set()
            else:
                self._free += 1
