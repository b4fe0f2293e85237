"""Choices that name rows or columns belong to one set of data, and go when it goes."""

from zlib import crc32

from ...messages import Note
from ..serving.submission import Fields
from .controls import COLUMN_FIELDS
from .lists import filled_lists, is_filled
from .memory import Memory, RowFingerprint

PART_FIELDS = ("sheet", "block", "layout")
_OF_COLUMNS = (*COLUMN_FIELDS, "y_as", "reference", "first_column")
AXIS_FIELDS = {axis: (f"{axis}_label", f"{axis}_min", f"{axis}_max") for axis in "xy"}
_CAPTIONS = ("title", *AXIS_FIELDS["x"], *AXIS_FIELDS["y"])

ROWS_RESTORED = Note("exclusions_cleared", "The rows have changed, so none is excluded any more.")


def part_of(fields: Fields) -> tuple[str, ...]:
    """Which of a source's tables is asked for."""
    return fields.get("sheet", ""), fields.get("block", ""), fields.get("layout") or "auto"


def is_other_source(fields: Fields, memory: Memory, file: bytes | None) -> bool:
    """`file` is the one to be read, if the text is not."""
    if not memory.part:
        return False
    if file is not None:
        return crc32(file) != memory.file
    return is_filled(fields, "table") and not memory.is_of_table(fields["table"])


def forget_part(fields: Fields, memory: Memory, *, is_other: bool) -> None:
    """A sheet belongs to its file, and a block and a layout to their sheet."""
    if is_other:
        fields.poplist("sheet")
    if is_other or memory.part[:1] not in ((), part_of(fields)[:1]):
        fields.poplist("block")
        if memory.part[2:] == part_of(fields)[2:]:  # A new layout is meant for the new table.
            fields.poplist("layout")


def forget_columns(fields: Fields) -> None:
    for name in _OF_COLUMNS:
        fields.poplist(name)


def captions_checksum(fields: Fields) -> int:
    """0 if the plot has no title, labels or limits."""
    return crc32("".join(fields.get(name, "") for name in _CAPTIONS).encode())


def forget_captions(fields: Fields, memory: Memory) -> list[Note]:
    """Unless they were typed along with the new table."""
    if not memory.captions or captions_checksum(fields) != memory.captions:
        return []
    for name in _CAPTIONS:
        fields.poplist(name)
    return [Note("captions_cleared", "The title, labels and limits went with the earlier table.")]


def has_groups(fields: Fields) -> bool:
    is_labelled = is_filled(fields, "group_column") or is_filled(fields, "group")
    return is_labelled or fields.get("y_as") == "groups"


def row_texts(fields: Fields, *, uses_table: bool) -> dict[str, str]:
    if uses_table:
        return {"table": fields.get("table", "")}
    return {"x" if name == "x1" else name: fields[name] for name in filled_lists(fields)}


def row_fingerprints(texts: dict[str, str]) -> dict[str, RowFingerprint]:
    return {name: RowFingerprint.of(text) for name, text in texts.items()}


def rows_have_changed(memory: Memory, texts: dict[str, str]) -> bool:
    common = memory.rows.keys() & texts.keys()
    return not common or not all(memory.rows[name].holds_for(texts[name]) for name in common)
