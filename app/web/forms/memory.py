"""What a form remembers of its last answer, in one hidden field, since the server keeps nothing."""

import re
from collections.abc import Iterable
from itertools import islice
from zlib import crc32

import msgspec

from ..submission import Fields

_LINES_SAMPLED_FROM = 300  # The first lines tell two tables apart, at any length.
_SAMPLE_SIZE = 12  # Few enough to keep the hidden field short.
_SHARE_CORRECTED = 1 / 4  # More lines than this are not changed at once by a correction.
_LONGEST_LINE_COMPARED = 2000
"""The start of a line tells it from another, and a list may be a line of megabytes."""
_LINE = re.compile(r"[^\r\n]+")

LineSample = tuple[int, ...]
"""The checksums of a few lines, by which a table is known again after corrections."""
FieldValues = dict[str, list[str]]
FieldChecksums = dict[str, int]


class SourceMemory(msgspec.Struct, omit_defaults=True):
    """Where the table came from."""

    file: int = 0
    """The checksum of the file, or 0 for a table that was pasted."""
    sheets: tuple[str, ...] = ()
    encoding: str = ""
    """The one that the file was read in, unless that is UTF-8."""
    part: dict[str, str] = {}
    """The sheet, block, layout and encoding that were asked for."""
    lines: LineSample = ()
    unedited: int = 0
    """The checksum of the text as it came from the file."""
    sheets_left: dict[str, FieldValues] = {}
    """The edited text and the choices of each sheet that the user has left for another."""


class ColumnMemory(msgspec.Struct, omit_defaults=True):
    """The table's headings, and the choices that were made for them."""

    checksum: int = 0
    width: int = 0
    headings: dict[int, str] = {}
    """The headings of the columns in use, by position from 0."""
    roles: dict[int, str] = {}
    """The roles that the grid showed, whether chosen or by default."""
    vacant_role: str = ""
    """A role that the fit needs, and that the user has taken from its column."""
    choices: FieldChecksums = {}


class ValueMemory(msgspec.Struct, omit_defaults=True):
    """The values that were last fitted, and the choices that were made for them."""

    choices: FieldChecksums = {}
    source: int = 0
    """The checksum of the file, the sheet and the block."""
    lines: LineSample = ()
    text: int = 0
    sorted_text: int = 0
    """The checksum of the lines in sorted order, which shows when rows have changed places."""
    excluded: int = 0
    """The checksum of the values that were excluded."""


class Memory(msgspec.Struct, omit_defaults=True):
    """All that the next request must know of this one, besides the visible fields."""

    calculator: str = ""
    controls: int = 0
    """The checksum of the controls that the form has."""
    predictors: int = 0
    grouping: str = ""
    y_columns: int = 1
    grid_fields: FieldValues = {}
    """The user's choices that have no control but the grid."""
    set_aside: FieldValues = {}
    """The choices that were made on another calculator, and that this one cannot take."""
    terms: dict[str, dict[str, str]] = {}
    """The term that each coefficient stood for, by calculator."""
    unknown_headings: int = 0
    """The checksum of the headings of the table of unknowns."""
    unknown_roles: dict[int, str] = {}
    source: SourceMemory = msgspec.field(default_factory=SourceMemory)
    columns: ColumnMemory = msgspec.field(default_factory=ColumnMemory)
    values: ValueMemory = msgspec.field(default_factory=ValueMemory)

    @classmethod
    def of(cls, fields: Fields) -> "Memory":
        """Return what the form remembers, which is nothing if its hidden field is damaged."""
        try:
            return msgspec.json.decode(fields.get("memory") or "{}", type=cls)
        except (ValueError, RecursionError):
            return cls()

    def as_text(self) -> str:
        return msgspec.json.encode(self).decode()


def checksum(*texts: str) -> int:
    """Return a checksum that ignores the carriage returns that browsers add to a form's text."""
    return crc32("\0".join(texts).replace("\r", "").encode(errors="replace"))


def lines_of(text: str) -> Iterable[str]:
    """Return the lines that are not empty, without splitting more text than is looked at."""
    return (line[0] for line in _LINE.finditer(text))


def sample_of(lines: Iterable[str]) -> LineSample:
    """Return the lowest checksums, which pick lines at random, and the same ones every time."""
    return tuple(sorted(_checksums(lines, _LINES_SAMPLED_FROM))[:_SAMPLE_SIZE])


def is_mostly_among(sample: LineSample, lines: Iterable[str]) -> bool:
    """Return whether these are the lines that were sampled, but for additions and corrections."""
    lost = set(sample) - _checksums(lines, 2 * _LINES_SAMPLED_FROM)
    return len(lost) <= max(1, len(sample) * _SHARE_CORRECTED)


def _checksums(lines: Iterable[str], count: int) -> set[int]:
    return {checksum(line[:_LONGEST_LINE_COMPARED]) for line in islice(lines, count)}
