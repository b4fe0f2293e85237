"""The roles of the columns in the data and in the unknowns, as the grids' menus change them."""

import re
from collections.abc import Collection
from contextlib import suppress

from ...messages import InputError, Note
from ...models.declaration import Predictors
from ...reading import NO_COLUMN, Table, open_unknowns
from ..submission import Fields
from .controls import GRID_FIELDS
from .draft import Draft
from .fields import COLUMN_ROLES, UNKNOWN_ROLES, clear, is_filled
from .memory import checksum

Roles = dict[int, str]
"""Each role by its column's position from 0. A column that is not used has none."""

_DEPENDENT_FIELDS = {
    "x": ("x_label", "x_min", "x_max"),
    "y": ("y_label", "y_min", "y_max"),
    "category": ("reference",),
}
_STANDS_FOR = {"replicate": "y", "category": "x"}
_NO_SIGNAL = Note("role_needed", "The unknowns need a signal. Give another column that role first.")


def change_roles(draft: Draft) -> None:
    """Apply the menus of the data's grid."""
    fields, columns = draft.fields, draft.memory.columns
    shown, has_many_x = columns.roles, draft.calculator.predictors is Predictors.ANY
    shared = {"replicate", "category", *(["x"] if has_many_x else [])}
    roles = _changed_roles(fields, "role_", shown, shared)
    if roles == shown:
        return
    assign_columns(fields, shown, roles)
    _forget_dependents(fields, shown, roles)
    vacant = (_needed(shown) | {columns.vacant_role}) - _needed(roles) - {""}
    columns.vacant_role = min(vacant, default="")
    columns.roles = roles


def assign_columns(fields: Fields, shown: Roles, roles: Roles) -> None:
    """Set the fields that name columns. Predictors with no number go in the table's order."""
    columns: dict[str, list[str]] = {}
    for index, role in sorted(roles.items()):
        columns.setdefault(role, []).append(f"#{index + 1}")
    unnumbered = [f"#{i + 1}" for i, role in sorted(roles.items()) if role in ("x", "category")]
    numbers = [int(role[1:]) for role in columns if re.fullmatch(r"x\d{1,3}", role)]
    numbered = [columns.get(f"x{n}", [""])[0] for n in range(1, max(numbers, default=0) + 1)]
    fields.setlist("x_column", unnumbered or numbered)
    fields.setlist("y_column", columns.get("y", []) + columns.get("replicate", []))
    fields.setlist("categorical", columns.get("category", []))
    for role in COLUMN_ROLES:
        # A role that also has a control of its own may have been changed there.
        if f"{role}_column" in GRID_FIELDS or _holders(shown, role) != _holders(roles, role):
            fields.setlist(f"{role}_column", columns.get(role, []))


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
        _apply_menus_of_unknowns(draft, table)
    elif before:
        chosen = (value for name in UNKNOWN_ROLES.values() for value in fields.getlist(name))
        if not all(value in ("", NO_COLUMN) or table.names.has(value) for value in chosen):
            draft.forget(UNKNOWN_ROLES.values(), "the unknowns have other headings")


def _apply_menus_of_unknowns(draft: Draft, table: Table) -> None:
    shown = draft.memory.unknown_roles
    roles = _changed_roles(draft.fields, "unknown_role_", shown, shared={"signal"})
    if roles == shown:
        return
    if "signal" not in roles.values():
        draft.notes.append(_NO_SIGNAL)
        return
    for role, name in UNKNOWN_ROLES.items():
        columns = [index for index in sorted(roles) if roles[index] == role and index < table.width]
        draft.fields.setlist(name, [*map(table.names.value, columns)] or [NO_COLUMN])


def _changed_roles(fields: Fields, prefix: str, shown: Roles, shared: Collection[str]) -> Roles:
    """Return the roles after a grid's menus, each named by the prefix and its column's position.

    Two columns swap when one takes a role that is not `shared`.
    """
    menus = (re.fullmatch(rf"{prefix}(\d{{1,7}})", n) for n in fields if n.startswith(prefix))
    sent = {int(menu[1]): fields[menu[0]] for menu in menus if menu}
    changes = {index: role for index, role in sent.items() if role != shown.get(index, "")}
    roles = {**shown, **changes}
    holders = {role: index for index, role in shown.items() if index not in changes}
    for index, role in changes.items():
        if role not in shared and role in holders:
            former = shown.get(index, "")
            is_taken = former not in shared and former in changes.values()
            roles[holders[role]] = "" if is_taken else former
    return {index: role for index, role in roles.items() if role}


def _needed(roles: Roles) -> set[str]:
    """Return which of y, x, x1, x2, … these roles fill."""
    filled = {_STANDS_FOR.get(role, role) for role in roles.values()}
    return {role for role in filled if re.fullmatch(r"y|x\d*", role)}


def _holders(roles: Roles, *kinds: str) -> Roles:
    """Return the columns with these kinds of role, of which "x" takes in x1, x2, …"""
    return {index: role for index, role in roles.items() if role.rstrip("0123456789") in kinds}


def _forget_dependents(fields: Fields, before: Roles, after: Roles) -> None:
    """Clear the labels, limits, reference levels and excluded replicates of columns that left."""
    for kind, names in _DEPENDENT_FIELDS.items():
        if _holders(before, kind) != _holders(after, kind):
            clear(fields, *names)
    ys = _holders(before, "y", "replicate")
    if len(ys) > 1 and ys != _holders(after, "y", "replicate"):
        # A single replicate, such as 4:3, is numbered by the y columns that it had.
        entries = re.split(r"[,;]", fields.get("exclude", ""))
        fields["exclude"] = ", ".join(entry.strip() for entry in entries if ":" not in entry)
