"""Roles and options follow a table's headings, and other choices their terms or their groups."""

from collections.abc import Mapping

from ...messages import Note, listing
from ...models.declaration import Predictors
from ...reading import Table
from ..submission import Fields
from .controls import Scope, fields_in
from .draft import Draft
from .fields import COLUMN_FIELDS, FIXED_PREFIX, index_of, is_filled
from .memory import ColumnMemory, checksum
from .roles import Roles, assign_columns

_OF_THE_HEADINGS = tuple(dict.fromkeys((*COLUMN_FIELDS, *fields_in(Scope.HEADINGS))))


def new_positions(before: ColumnMemory, table: Table | None) -> dict[int, int] | None:
    """Return where each column that was in use lies in this table; None if one is missing."""
    if table is None or not any(before.headings.values()):
        return None
    if _headings_checksum(table) == before.checksum:
        return {index: index for index in before.headings}
    places: dict[str, list[int]] = {}
    for index, heading in enumerate(table.headings[: table.width]):
        places.setdefault(heading.casefold(), []).append(index)
    try:
        used = sorted(before.headings.items())
        return {index: places[heading.casefold()].pop(0) for index, heading in used}
    except LookupError:
        return None


def follow_headings(draft: Draft, table: Table) -> bool:
    """Move the roles to the columns with their headings, or else clear them with their options.

    Return whether any field may have changed.
    """
    before = draft.memory.columns
    if not before.checksum:
        return False
    if not draft.is_other_table and _headings_checksum(table) == before.checksum:
        return False
    carried = draft.carried_over(before.choices)
    if (positions := new_positions(before, table)) is not None:
        _move_roles(draft, carried, positions, table.width - before.width)
    elif draft.is_other_table:  # Otherwise a heading was corrected, and the positions hold.
        draft.forget(carried, "this table has other headings")
    before.vacant_role = ""
    return True


def name_by_position(fields: Fields, table: Table) -> None:
    """Write each chosen column as "#3", so that the choice outlives an edit of its heading.

    An added column goes by its heading, since it moves when another is added before it.
    """
    for name in COLUMN_FIELDS:
        positions: list[str] = []
        for value in fields.getlist(name):
            found = table.names.matches(value) if value.strip() else []
            is_clear = len(found) == 1 or (found and name == "y_column")
            named = (f"#{i + 1}" if i < table.width else table.names.value(i) for i in found)
            positions += named if is_clear else [value]
        fields.setlist(name, positions)


def remember_headings(draft: Draft, table: Table, roles: Roles) -> None:
    """Note the headings of the columns in use, here or on another calculator."""
    aside = [value for name in COLUMN_FIELDS for value in draft.memory.set_aside.get(name, ())]
    used = {*roles, *(index for index in map(index_of, aside) if index is not None)}
    draft.memory.columns = ColumnMemory(
        _headings_checksum(table),
        table.width,
        {index: table.headings[index] for index in used if index < table.width},
        roles,
        draft.memory.columns.vacant_role,
        draft.checksums(_OF_THE_HEADINGS),
    )


def fixed_coefficients(draft: Draft) -> list[str]:
    """Return the names of the fixed parameters that multiplied a term in the last fit."""
    terms = draft.memory.terms.get(draft.calculator.name, ())
    return [name for name in terms if is_filled(draft.fields, FIXED_PREFIX + name)]


def follow_terms(draft: Draft, terms: Mapping[str, str]) -> None:
    """Pass each fixed value to the coefficient that now has its term, or else clear it."""
    before, fields = draft.memory.terms[draft.calculator.name], draft.fields
    values = {before[name]: fields.pop(FIXED_PREFIX + name) for name in fixed_coefficients(draft)}
    for name, term in terms.items():
        if term in values:
            fields[FIXED_PREFIX + name] = values.pop(term)
    draft.memory.terms[draft.calculator.name] = dict(terms)
    if values:
        message = f"The fixed coefficient of {listing([*values])} has gone with its term."
        draft.notes.append(Note("choices_cleared", message))


def grouping_of(fields: Fields) -> str:
    """Return what sorts the rows into groups: a column, a list or the y columns; else nothing."""
    if is_filled(fields, "group_column"):
        return fields["group_column"]
    if is_filled(fields, "group"):
        return "list"
    return "y columns" if fields.get("y_as") == "groups" else ""


def follow_grouping(draft: Draft) -> None:
    """Clear the reference group when the groups change, and the sharing when they go."""
    before, now = draft.memory.grouping, grouping_of(draft.fields)
    if before and now != before:
        draft.fields.poplist("reference")
        if not now:
            draft.fields.poplist("share")


def _move_roles(draft: Draft, carried: list[str], positions: dict[int, int], growth: int) -> None:
    """Renumber the chosen columns. `growth` is how far the added columns have shifted."""
    fields, aside, before = draft.fields, draft.memory.set_aside, draft.memory.columns

    def moved(value: str) -> str:
        index = index_of(value)
        return value if index is None else f"#{positions.get(index, index + growth) + 1}"

    for name in set(carried).intersection(COLUMN_FIELDS):
        fields.setlist(name, [*map(moved, fields.getlist(name))])
        if name in aside:
            aside[name] = [*map(moved, aside[name])]
    # Roles by default go by position, so they would now fall on other columns.
    has_shifted = any(old != new for old, new in positions.items())
    takes_last_as_y = draft.calculator.predictors is not Predictors.ONE
    is_by_default = not is_filled(fields, "x_column", "y_column")
    if is_by_default and (has_shifted or (growth and takes_last_as_y)):
        roles = {positions.get(index, index + growth): role for index, role in before.roles.items()}
        assign_columns(fields, roles, roles)


def _headings_checksum(table: Table) -> int:
    return checksum("headings", *table.headings[: table.width])
