"""Where a form's table comes from. The server keeps no file, and browsers refill no file input."""

import base64
from contextlib import suppress
from zlib import crc32

from ...reading import sheet_names
from ..serving.settings import MEGABYTE, Settings
from ..submission import Fields
from .controls import Scope, fields_in
from .draft import Draft
from .fields import COLUMN_FIELDS, PART_FIELDS, clear, is_chosen, is_filled
from .memory import (
    ColumnMemory,
    SourceMemory,
    ValueMemory,
    checksum,
    is_mostly_among,
    lines_of,
    sample_of,
)

MOST_TEXT_BYTES = MEGABYTE
"""Up to this size, a file's table is put in the form as text, where it can be edited."""
_MOST_CARRIED_BYTES = 8 * MEGABYTE  # Without a script, it travels both ways with each request.
_OF_ONE_SHEET = ("block", "layout", *COLUMN_FIELDS, *fields_in(Scope.HEADINGS, Scope.VALUES))


def carried_file(fields: Fields) -> bytes | None:
    """Return the file that an earlier page put in a hidden field, if it did."""
    with suppress(ValueError):
        return base64.b64decode(fields.get("carried_file", "")) or None
    return None


def as_carried(file: bytes, settings: Settings) -> str:
    """Return the file as a hidden field's value, or nothing if it is too large to travel so."""
    most = min(_MOST_CARRIED_BYTES, settings.max_request_mb * MEGABYTE // 3)
    return base64.b64encode(file).decode() if len(file) <= most else ""


def choose_source(draft: Draft) -> None:
    """Settle whether the file or the text is read, and whether that is another than last time."""
    fields, before = draft.fields, draft.memory.source
    is_upload = draft.submission.upload is not None
    is_new_file = draft.file is not None and crc32(draft.file) != before.file
    if before.sheets and not is_new_file and draft.has_changed("sheet"):
        _change_sheet(draft)
    elif is_upload or (before.file and draft.has_changed("encoding")):
        fields["table"] = ""
    elif is_filled(fields, "table"):
        is_same = before.lines and is_mostly_among(before.lines, lines_of(fields["table"]))
        draft.is_other_source = bool(before.part) and not is_same
    if draft.file is not None and not is_filled(fields, "table"):
        draft.reads_file, draft.is_other_source = True, bool(before.part) and is_new_file
    if draft.is_other_source and is_upload and not draft.has_changed("encoding"):
        draft.forget(["encoding"], "this is another file")


def is_useless_upload(draft: Draft) -> bool:
    """Return whether no choice could get a table out of a new file, so that the old data stay."""
    file, error = draft.submission.upload, draft.error
    if file is None or draft.file is None or draft.table:
        return False
    if not error or error.field != "file" or error.remedies:
        return False
    return crc32(file) != draft.memory.source.file and len(sheet_names(file, draft.limits)) < 2


def remember_source(draft: Draft) -> None:
    """Note the file, the part of it and the text that were read."""
    fields, table = draft.fields, draft.table
    if draft.is_other_source:
        draft.memory.source = SourceMemory()
    source, text = draft.memory.source, fields.get("table", "")
    if draft.reads_file and draft.file is not None:
        sheets = table.sheets if table else sheet_names(draft.file, draft.limits)
        source.file, source.unedited = crc32(draft.file), checksum(text)
        source.sheets = sheets if len(sheets) > 1 else ()
        if table:
            fields["sheet"], source.encoding = table.sheet, table.encoding
    if not source.sheets:
        fields.poplist("sheet")
    if not source.file:
        fields.poplist("encoding")
    source.part = {name: draft.part(name) for name in (*PART_FIELDS, "encoding")}
    source.lines = sample_of(lines_of(text))


def _change_sheet(draft: Draft) -> None:
    """Put aside the edits and choices of the sheet that is left, and bring back the new one's."""
    fields, memory, source = draft.fields, draft.memory, draft.memory.source
    left = {name: fields.getlist(name) for name in _OF_ONE_SHEET if is_chosen(fields, name)}
    if (text := fields.pop("table", "")) and checksum(text) != source.unedited:
        left["table"] = [text]
    if left:
        source.sheets_left[source.part.get("sheet", "")] = left
    clear(fields, "block", "layout")
    if kept := source.sheets_left.pop(draft.part("sheet"), {}):
        clear(fields, *_OF_ONE_SHEET)
        fields.update(Fields(kept))
        memory.columns, memory.values, source.unedited = ColumnMemory(), ValueMemory(), 0
