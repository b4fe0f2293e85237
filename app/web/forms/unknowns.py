"""The roles of the columns in the table of unknowns, which follow its headings as the data's do."""

from contextlib import suppress

from ...messages import InputError, Note
from ...reading import NO_COLUMN, Table, open_unknowns
from .draft import Draft
from .lists import is_filled
from .memory import checksum
from .roles import changed_roles, sent_roles

ROLE_FIELDS = {
    "name": "unknown_name_column",
    "signal": "unknown_columns",
    "dilution": "dilution_column",
}
MENU_PREFIX = "unknown_role_"

_NO_SIGNAL = Note("role_needed", "The unknowns need a signal. Give another column that role first.")


def change_unknown_roles(draft: Draft) -> None:
    """Open the table of unknowns, and apply its grid's menus or the change of its headings."""
    fields, memory = draft.fields, draft.memory
    if is_filled(fields, "unknowns"):
        with suppress(InputError):  # The fit will say what is wrong with it.
            draft.unknowns = open_unknowns(fields["unknowns"])
    if (table := draft.unknowns) is None:
        return
    before, memory.unknown_headings = memory.unknown_headings, checksum("", "", *table.headings)
    if before == memory.unknown_headings:
        _apply_menus(draft, table)
    elif before:
        chosen = (value for name in ROLE_FIELDS.values() for value in fields.getlist(name))
        if not all(value in ("", NO_COLUMN) or table.names.has(value) for value in chosen):
            draft.forget(ROLE_FIELDS.values(), "the unknowns have other headings")


def _apply_menus(draft: Draft, table: Table) -> None:
    shown = draft.memory.unknown_roles
    roles = changed_roles(shown, sent_roles(draft.fields, MENU_PREFIX), shared={"signal"})
    if roles == shown:
        return
    if "signal" not in roles.values():
        draft.notes.append(_NO_SIGNAL)
        return
    for role, name in ROLE_FIELDS.items():
        columns = [index for index in sorted(roles) if roles[index] == role and index < table.width]
        draft.fields.setlist(name, [*map(table.names.value, columns)] or [NO_COLUMN])
