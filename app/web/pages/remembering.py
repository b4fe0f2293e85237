"""Bring the form up to date with what was read, and note what the next request must know."""

from zlib import crc32

from ...reading import Limits, sheet_names
from ..forms.controls import GRID_FIELDS
from ..forms.draft import PART_FIELDS, Draft
from ..forms.files import MOST_TEXT_BYTES
from ..forms.following import fixed_coefficients, remember_headings
from ..forms.lists import grouping_of, is_filled
from ..forms.memory import SourceMemory, checksum, lines_of, sample_of
from ..forms.roles import Roles, name_by_position
from ..forms.stale_choices import forget_stale_choices, remember_values
from ..forms.unknowns import ROLE_FIELDS
from .outcome import Outcome


def update_fields(draft: Draft, outcome: Outcome, limits: Limits) -> None:
    """Put a file's table in the form as text, and clear what was chosen for earlier data."""
    fields, table = draft.fields, outcome.table
    fields["source"] = "table" if draft.uses_table else "lists"
    if table and draft.reads_file:
        fields["table"] = table.as_text(MOST_TEXT_BYTES) or ""
    if table:
        name_by_position(fields, table)
    if outcome.result or outcome.error:
        forget_stale_choices(draft, outcome.error)
    # Text that is no table yet may be a slip, so the file that it would replace is kept.
    if draft.reads_file or outcome.has_table:
        _remember_source(draft, outcome, limits)


def remember(draft: Draft, outcome: Outcome, roles: Roles) -> None:
    """Note the choices as the form now shows them, with the data that they were made for."""
    fields, memory, name = draft.fields, draft.memory, draft.calculator.name
    memory.calculator, memory.grouping = name, grouping_of(fields)
    hidden = (*GRID_FIELDS, *ROLE_FIELDS.values())
    memory.grid_fields = {n: fields.getlist(n) for n in hidden if is_filled(fields, n)}
    if outcome.table and outcome.has_table:
        remember_headings(draft, outcome.table, roles)
    if outcome.result:
        data = outcome.result.data
        memory.y_columns = len(data.dataset.response.positions) or 1
        remember_values(draft, data.dataset)
        if data.design.terms:
            memory.terms[name] = data.design.labels
    elif not fixed_coefficients(draft):
        memory.terms.pop(name, None)


def _remember_source(draft: Draft, outcome: Outcome, limits: Limits) -> None:
    fields, memory, table = draft.fields, draft.memory, outcome.table
    if draft.is_other_source:
        memory.source = SourceMemory()
    source, text = memory.source, fields.get("table", "")
    if draft.reads_file and draft.file is not None:
        sheets = table.sheets if table else sheet_names(draft.file, limits)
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
