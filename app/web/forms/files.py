"""A file's stay in the form. The server keeps nothing, and browsers refill no file input."""

import base64
from contextlib import suppress

from ..serving.settings import MEGABYTE, Settings
from ..serving.submission import Fields
from .lists import is_filled
from .memory import Memory

MOST_TEXT_BYTES = MEGABYTE
"""Up to this size, a file's table is put in the form as text, where it can be edited."""
_MOST_CARRIED_BYTES = 8 * MEGABYTE


def carried_file(fields: Fields) -> bytes | None:
    with suppress(ValueError):
        return base64.b64decode(fields.get("carried_file", "")) or None
    return None


def needs_file(fields: Fields, memory: Memory) -> bool:
    """Whether the text will not do: there is none, or it is another sheet's."""
    is_other_sheet = bool(memory.sheets) and (fields.get("sheet", ""),) != memory.part[:1]
    return is_other_sheet or not is_filled(fields, "table")


def as_carried(file: bytes, settings: Settings) -> str:
    """Empty for a file that is too large to travel with each request."""
    most = min(_MOST_CARRIED_BYTES, settings.max_request_mb * MEGABYTE // 3)
    return base64.b64encode(file).decode() if len(file) <= most else ""
