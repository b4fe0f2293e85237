"""Bring the form up to date with what was read, and note what the next request must know."""

from zlib import crc32

import msgspec

from ...reading import Limits, sheet_names
from ..forms import stale_choices
from ..forms.controls import GRID_FIELDS
from ..forms.draft import Draft
from ..forms.files import MOST_TEXT_BYTES
from ..forms.lists import is_filled
from ..forms.memory import Memory, sample_of_lines
from ..forms.roles import Roles, name_by_position
from .outcome import Outcome


def update_fields(draft: Draft, outcome: Outcome) -> None:
    fields, table = draft.fields, outcome.table
    fields["source"] = "table" if draft.uses_table else "lists"
    if draft.reads_file:
        fields["table"] = (table and table.as_text(MOST_TEXT_BYTES)) or ""
    if table:
        name_by_position(fields, table)
    if outcome.result and draft.has_stale_exclusions:
        fields.poplist("exclude")


def remembered(draft: Draft, outcome: Outcome, roles: Roles, limits: Limits) -> Memory:
    fields = draft.fields
    memory = _with_table(draft, outcome, roles, limits) if draft.uses_table else draft.memory
    exclude, rows = fields.get("exclude", ""), memory.rows
    if not exclude:
        rows = {}
    elif outcome.result or exclude != memory.exclude:
        rows = stale_choices.row_fingerprints(
            stale_choices.row_texts(fields, uses_table=draft.uses_table)
        )
    positions = outcome.result.data.dataset.response.positions if outcome.result else ()
    return msgspec.structs.replace(
        memory,
        captions=stale_choices.captions_checksum(fields),
        has_groups=stale_choices.has_groups(fields),
        y_columns=len(positions) or 1,
        columns={n: fields.getlist(n) for n in GRID_FIELDS if is_filled(fields, n)},
        exclude=exclude,
        rows=rows,
    )


def _with_table(draft: Draft, outcome: Outcome, roles: Roles, limits: Limits) -> Memory:
    fields, memory = draft.fields, draft.memory
    file, sheets = (0, ()) if draft.is_other_source else (memory.file, memory.sheets)
    if draft.reads_file and draft.file is not None:
        file = crc32(draft.file)
        sheets = outcome.table.sheets if outcome.table else sheet_names(draft.file, limits)
    has_text = is_filled(fields, "table")
    if not has_text and not file:  # An emptied box may get the same table back.
        return memory
    return msgspec.structs.replace(
        memory,
        file=file,
        sheets=sheets if len(sheets) > 1 else (),
        part=stale_choices.part_of(fields),
        lines=sample_of_lines(fields["table"]) if has_text else (),
        roles=roles,
    )
