"""A request and its reply as plain data, which is all that the pages and the API know of HTTP."""

from dataclasses import dataclass, field

from .settings import Settings


@dataclass(frozen=True)
class Reply:
    body: bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    name: str
    """The address after / or /api/, which is empty for the two indexes."""
    settings: Settings
    query: bytes = b""
    body: bytes = b""
    content_type: str = ""
    is_api: bool = False
    is_in_place: bool = False
    """Sent by the page's script, which still has all that was typed."""
    is_narrow: bool = False
