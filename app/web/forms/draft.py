"""From what a form or a link sent to the fields that it means."""

from dataclasses import dataclass

import msgspec

from ...messages import InputError, Note
from ...models.declaration import Calculator
from ...reading import Limits
from ..serving.submission import Fields, Submission
from . import edits, stale_choices
from .controls import COLUMN_FIELDS
from .exclusions import toggled
from .files import carried_file, needs_file
from .lists import filled_lists, is_filled, table_is_in_use
from .memory import Memory
from .moving import move
from .roles import change_roles

_OF_A_TABLE = (*stale_choices.PART_FIELDS, *COLUMN_FIELDS, "y_as")


@dataclass(frozen=True)
class Draft:
    fields: Fields
    """As the form will show them."""
    sent: Fields
    memory: Memory
    uses_table: bool
    file: bytes | None
    """The one at hand, which may be kept only for its other sheets."""
    reads_file: bool
    is_other_source: bool
    has_stale_exclusions: bool
    """They are not used, but stay in the form until the new data have been fitted: half-typed
    data may be on their way back to the old rows."""
    notes: tuple[Note, ...]

    @property
    def has_data(self) -> bool:
        has_table = self.file is not None or is_filled(self.fields, "table")
        return has_table or bool(filled_lists(self.fields))


def draft_of(calculator: Calculator, submission: Submission, limits: Limits) -> Draft:
    fields, memory = submission.fields.copy(), Memory.of(submission.fields)
    for name, values in memory.columns.items():
        fields.setlistdefault(name, values)
    if fields.get("example"):
        edits.fill_example(calculator, fields)

    file = submission.upload if submission.upload is not None else carried_file(fields)
    uses_table = table_is_in_use(fields, has_file=file is not None)
    reads_file = (
        uses_table
        and file is not None
        and (submission.upload is not None or needs_file(fields, memory))
    )
    is_other_source = is_other_table = False
    if uses_table:
        is_other_source = stale_choices.is_other_source(
            fields, memory, file if reads_file else None
        )
        stale_choices.forget_part(fields, memory, is_other=is_other_source)
        is_other_table = is_other_source or memory.part not in ((), stale_choices.part_of(fields))
        if is_other_table:
            stale_choices.forget_columns(fields)
        else:
            change_roles(calculator, fields, memory.roles)
        if is_other_source and not reads_file:
            file = None

    # An exclusion that was typed along with the new data is meant for them.
    is_carried_over = bool(memory.exclude) and fields.get("exclude") == memory.exclude
    texts = stale_choices.row_texts(fields, uses_table=uses_table)
    is_stale = is_carried_over and (
        is_other_table or stale_choices.rows_have_changed(memory, texts)
    )
    if is_stale and (is_other_table or "toggle_row" in fields):
        del fields["exclude"]
    notes = [stale_choices.ROWS_RESTORED] if is_stale else []
    if is_other_table:
        notes += stale_choices.forget_captions(fields, memory)
    _press_button(fields, memory, limits)
    if fields.get("action") == "move":
        left_behind, set_aside = move(calculator, fields, submission.overrides, memory, limits)
        notes += left_behind
        memory = msgspec.structs.replace(memory, set_aside=set_aside)
    if memory.has_groups and not stale_choices.has_groups(fields):
        fields.poplist("share")
    return Draft(
        fields=fields,
        sent=submission.fields,
        memory=memory,
        uses_table=uses_table,
        file=file,
        reads_file=reads_file,
        is_other_source=is_other_source,
        has_stale_exclusions=is_stale and fields.get("exclude") == memory.exclude,
        notes=tuple(notes),
    )


def _press_button(fields: Fields, memory: Memory, limits: Limits) -> None:
    if fields.get("action") == "add_list":
        edits.add_list(fields)
    if preset := fields.get("preset"):
        fields["formula"] = preset
    if column := fields.get("go_to_column"):
        fields["first_column"] = column
    edits.drop_default_drawing(fields)
    edits.set_fields(fields, fields.get("set", ""))
    if reading := fields.get("toggle_row"):
        y_columns = min(max(memory.y_columns, 1), limits.groups)
        try:
            fields["exclude"] = toggled(fields.get("exclude", ""), reading, y_columns, limits.rows)
        except InputError:  # Reading the data will say what is wrong with the list.
            fields["exclude"] = f"{fields.get('exclude', '')}, {reading}".lstrip(", ")


def request_fields(calculator: Calculator, draft: Draft) -> tuple[Fields, list[Note]]:
    """Without what the form holds for its other tab, another method or earlier rows."""
    fields = Fields({name: each for name, each in draft.fields.lists() if any(each)})
    fields["source"] = "table" if draft.uses_table else "lists"
    if draft.has_stale_exclusions:
        fields.poplist("exclude")
    if "memory" not in draft.fields:  # A link or a program means every field that it sends.
        return fields, list(draft.notes)
    for name in ("n",) if draft.uses_table else _OF_A_TABLE:
        fields.poplist(name)
    return fields, [*draft.notes, *edits.without_other_methods_options(calculator, fields)]
