"""Hold requests' bodies in a bounded amount of memory, where waitress would use temporary files."""

import io
from weakref import WeakSet

from .settings import MEGABYTE

_LARGEST_BODIES_HELD = 16


class BodyBuffer:
    """A body that finds no room is dropped as it arrives, and the application reads it short."""

    def __init__(self, announced: int, most_bytes: int, large: "WeakSet[BodyBuffer]") -> None:
        self._announced, self._most_bytes, self._large = announced, most_bytes, large
        self._content: io.BytesIO | None = io.BytesIO()
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def append(self, data: bytes) -> None:
        self._size += len(data)
        if self._content and self._size > MEGABYTE:
            self._make_room(self._content)
        if self._content:
            self._content.write(data)

    def getfile(self) -> io.BytesIO:
        # Made from bytes, it gives those same bytes back when read whole, without a copy.
        return io.BytesIO(self._content.getvalue() if self._content else b"")

    def close(self) -> None:
        self._content = None

    def _make_room(self, content: io.BytesIO) -> None:
        held = sum(len(body) for body in self._large if body._content)
        is_over_limit = max(self._size, self._announced) > self._most_bytes
        if is_over_limit or held > _LARGEST_BODIES_HELD * self._most_bytes:
            self.close()
        elif self not in self._large:
            self._large.add(self)
            # Growing in steps takes three times as long.
            self._content = io.BytesIO(bytes(self._announced))
            self._content.write(content.getvalue())
