"""What a form remembers of its last answer, in one hidden field, since the server keeps nothing."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from zlib import crc32

import msgspec

from ..serving.submission import Fields

_ENTRIES_SAMPLED = 300
_SAMPLE_SIZE = 12
_LINE = re.compile(r"[^\r\n]+")
_SEPARATOR = re.compile(r"[,;]\s*|\s+")

Checksums = tuple[int, ...]


class RowFingerprint(msgspec.Struct, frozen=True, array_like=True):
    """Enough of a list or a table to tell whether its rows still have their numbers."""

    count: int
    start: int
    """The checksum of all entries but the last, which may be half typed."""
    sample: Checksums

    @classmethod
    def of(cls, text: str) -> "RowFingerprint":
        entries = _entries(text)
        return cls(len(entries), _checksum(entries[:-1]), _sample(_numbered(entries)))

    def holds_for(self, text: str) -> bool:
        """After a few corrections, or with rows added at the end."""
        entries = _entries(text)
        if len(entries) == self.count:
            return _mostly_among(self.sample, _numbered(entries))
        return len(entries) > self.count and _checksum(entries[: self.count - 1]) == self.start


class Memory(msgspec.Struct, frozen=True, omit_defaults=True):
    controls: int = 0
    """The checksum of the controls that the form has."""
    captions: int = 0
    predictors: int = 0
    has_groups: bool = False
    y_columns: int = 1
    set_aside: dict[str, str] = {}
    """What was typed for another calculator, and this one cannot take."""

    file: int = 0
    """The checksum of the file that the table came from."""
    sheets: tuple[str, ...] = ()
    part: tuple[str, ...] = ()
    """The sheet, block and layout that were asked for. Empty if no table was."""
    lines: Checksums = ()
    columns: dict[str, list[str]] = {}
    """The user's choices that have no control but the grid."""
    roles: dict[int, str] = {}
    """Those that the grid showed, whether chosen or by default."""

    exclude: str = ""
    rows: dict[str, RowFingerprint] = {}
    """Of each list, or of the table, to which `exclude` referred."""

    @classmethod
    def of(cls, fields: Fields) -> "Memory":
        try:
            return msgspec.json.decode(fields.get("memory") or "{}", type=cls)
        except (ValueError, RecursionError):
            return cls()

    def as_text(self) -> str:
        return msgspec.json.encode(self).decode()

    def is_of_table(self, text: str) -> bool:
        """Whether the text is the same table, however its lines have moved."""
        return bool(self.lines) and _mostly_among(self.lines, _lines(text))


def sample_of_lines(text: str) -> Checksums:
    return _sample(_lines(text))


def _lines(text: str) -> Iterable[str]:
    return (line[0] for line in _LINE.finditer(text))


def _entries(text: str) -> list[str]:
    text = text.strip()
    return text.splitlines() if text.count("\n") > 1 else _SEPARATOR.split(text)


def _numbered(entries: Sequence[str]) -> Iterable[str]:
    return (f"{index} {entry}" for index, entry in enumerate(entries))


def _checksum(entries: Sequence[str]) -> int:
    return crc32("\n".join(entries).encode())


def _checksums(entries: Iterable[str], count: int) -> set[int]:
    return {crc32(entry[:2000].encode()) for entry in islice(entries, count)}


def _sample(entries: Iterable[str]) -> Checksums:
    """The lowest checksums pick entries at random, and the same ones every time."""
    return tuple(sorted(_checksums(entries, _ENTRIES_SAMPLED))[:_SAMPLE_SIZE])


def _mostly_among(sample: Checksums, entries: Iterable[str]) -> bool:
    lost = set(sample) - _checksums(entries, 2 * _ENTRIES_SAMPLED)
    return len(lost) <= max(1, len(sample) // 4)
