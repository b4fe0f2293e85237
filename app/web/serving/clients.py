"""The open connections, and the bounds on what slow or silent clients can hold."""

import asyncio
import math
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ..application import Refusal
from .exchange import RefusedError
from .settings import MEGABYTE, QUIET_SECONDS

SILENT_SECONDS = 30
"""A connection is closed once its client has neither sent nor read for this long."""
# Linux gives a process 1,024 files by default, and the workers need some.
_MOST_CONNECTIONS = 800
# Even a poor network moves something in this time, so a client that has not is stalled.
_STALLED_SECONDS = 2
# A new client has this long to send its request, before a newer one may take its place.
_GRACE_SECONDS = 0.2
_NO_ROOM = Refusal("The server has no room for this request now. Please try again soon.", 503)


@dataclass
class Client:
    """One open connection."""

    connection: socket.socket
    transport: asyncio.Transport | None = None
    last_heard: float = field(default_factory=time.monotonic)
    is_calculating: bool = False
    """While it is, the client waits for the server, and its silence does not count."""
    held_bytes: int = 0
    """The size of the body that it is sending or being sent."""
    is_idle: bool = False
    """Whether it has had an answer, and has asked nothing since."""

    @property
    def silent_seconds(self) -> float:
        return 0 if self.is_calculating else time.monotonic() - self.last_heard

    def heard(self) -> None:
        self.last_heard = time.monotonic()

    def disconnect(self) -> None:
        """Close the connection at once, and free the room that its body held."""
        self.held_bytes = 0
        if self.transport:
            self.transport.abort()


class Clients:
    """All the connections, which share a number of places and of bytes."""

    def __init__(self, most_bytes: int, other_files: int) -> None:
        self._most_bytes = most_bytes
        self._most = max(1, min(_MOST_CONNECTIONS, _most_open_files() - other_files))
        self._by_protocol: dict[asyncio.BaseProtocol, Client] = {}
        self._last_large_body = math.inf

    async def accept(
        self, listener: socket.socket, new_protocol: Callable[[], asyncio.BaseProtocol]
    ) -> None:
        """Accept connections for ever. When all places are taken, the most silent client goes."""
        loop = asyncio.get_running_loop()
        while True:
            while len(self._by_protocol) >= self._most and not self._free_a_place():
                await asyncio.sleep(_GRACE_SECONDS / 10)
            try:
                connection, _ = await loop.sock_accept(listener)
                protocol = new_protocol()
                client = self._by_protocol[protocol] = Client(connection)
                client.transport, _ = await loop.connect_accepted_socket(
                    lambda made=protocol: made,  # type: ignore[misc]
                    connection,
                )
            except OSError:  # The client has left already, or the system is short of files.
                await asyncio.sleep(_GRACE_SECONDS / 10)

    @contextmanager
    def serving(self, protocol: asyncio.BaseProtocol) -> Iterator[Client]:
        """Give the client of a connection, for the time of one request."""
        client = self._by_protocol.get(protocol)
        if client is None:
            raise ConnectionResetError
        client.is_idle = False
        client.heard()
        try:
            yield client
        finally:
            client.is_idle, client.is_calculating, client.held_bytes = True, False, 0
            client.heard()

    def make_room(self, client: Client, size: int) -> None:
        """Let a client hold a body of this size, at the cost of stalled ones, or else refuse it.

        A small body always has room, and so has one that is the only large one.
        """
        client.held_bytes = 0
        if size > MEGABYTE:
            holders = [each for each in self._by_protocol.values() if each.held_bytes]
            holders.sort(key=lambda each: each.silent_seconds)
            while holders and size + sum(each.held_bytes for each in holders) > self._most_bytes:
                if holders[-1].silent_seconds < _STALLED_SECONDS:
                    raise RefusedError(_NO_ROOM)
                holders.pop().disconnect()
            client.held_bytes, self._last_large_body = size, time.monotonic()

    def drop_silent(self) -> None:
        """Disconnect those that have been silent for too long, and forget closed connections."""
        for protocol, client in list(self._by_protocol.items()):
            if client.silent_seconds > SILENT_SECONDS:
                client.disconnect()
            if client.connection.fileno() < 0:
                del self._by_protocol[protocol]

    def have_just_gone_quiet(self) -> bool:
        """Return True once after large bodies, when none is left and none has come for a while."""
        is_busy = any(each.held_bytes or each.is_calculating for each in self._by_protocol.values())
        if is_busy or time.monotonic() < self._last_large_body + QUIET_SECONDS:
            return False
        self._last_large_body = math.inf
        return True

    def are_being_served(self) -> bool:
        """Return whether a request is under way whose client has not stalled."""
        self.drop_silent()
        active = (each for each in self._by_protocol.values() if not each.is_idle)
        return any(each.silent_seconds < _STALLED_SECONDS for each in active)

    def _free_a_place(self) -> bool:
        self.drop_silent()
        if len(self._by_protocol) < self._most:
            return True
        protocol, client = max(self._by_protocol.items(), key=lambda pair: pair[1].silent_seconds)
        if client.silent_seconds < _GRACE_SECONDS:
            return False
        self._by_protocol.pop(protocol).disconnect()
        return True


def _most_open_files() -> int:
    """Return how many files this process may open, after asking for more than macOS's 256."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
