"""A number of places, and the line of requests that wait for one."""

import asyncio
import itertools


class Lane:
    """The line is served in turns: its smallest request, its newest, and its oldest.

    So a small request need not wait out a burst of others, and nobody starves.
    """

    def __init__(self, places: int) -> None:
        self._free = places
        self._line: dict[asyncio.Event, int] = {}
        """Each waiting request's size, in order of arrival."""
        self._turns = itertools.cycle(["smallest", "newest", "oldest"])

    @property
    def waiting(self) -> int:
        return len(self._line)

    def try_to_enter(self) -> bool:
        """Take a place if one is free, and return whether one was."""
        if not self._free:
            return False
        self._free -= 1
        return True

    async def enter(self, size: int) -> None:
        """Take a place, after waiting in line if there is none."""
        if self.try_to_enter():
            return
        admitted = asyncio.Event()
        self._line[admitted] = size
        try:
            await admitted.wait()
        except asyncio.CancelledError:
            if self._line.pop(admitted, None) is None:
                self.leave()
            raise

    def leave(self) -> None:
        """Give up a place, to the next in line if there is one."""
        if not self._line:
            self._free += 1
            return
        line = list(self._line)
        smallest = min(line, key=self._line.__getitem__)
        chosen = {"smallest": smallest, "newest": line[-1], "oldest": line[0]}[next(self._turns)]
        del self._line[chosen]
        chosen.set()
