"""Roles and options follow a table's headings, and a fixed coefficient follows its term."""

from collections.abc import Mapping

from ...messages import Note, listing
from ...models.declaration import Predictors
from ...reading import Table
from .conditional_controls import FIXED_PREFIX
from .controls import COLUMN_FIELDS, Scope, fields_in
from .draft import Draft
from .lists import is_filled
from .memory import ColumnMemory, checksum
from .roles import Roles, assign_columns, index_of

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
        draft.choices(_OF_THE_HEADINGS),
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
    is_by_default = not (is_filled(fields, "x_column") or is_filled(fields, "y_column"))
    if is_by_default and (has_shifted or (growth and takes_last_as_y)):
        roles = {positions.get(index, index + growth): role for index, role in before.roles.items()}
        assign_columns(fields, roles, roles)


def _headings_checksum(table: Table) -> int:
    return checksum("headings", *table.headings[: table.width])
