"""Pasted tables, files and frames: cut into blocks, one of which is read."""

from ...limits import Limits
from ..choices import Choices
from .opening import open_table as _open
from .table import Table as Table


def open_text(text: str, limits: Limits) -> Table:
    return _open(text, Choices(), limits)


def open_file(content: bytes, sheet: str, limits: Limits) -> Table:
    return _open(content, Choices(sheet=sheet), limits)
