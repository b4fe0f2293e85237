"""The role of each of a table's columns: those on offer, and a change of them."""

import re
from collections.abc import Collection

from ...analysis.inputs import fields_of
from ...models.declaration import Calculator, Predictors
from ...reading import Table
from ...typography import subscripted
from ..serving.submission import Fields
from .controls import COLUMN_FIELDS, COLUMN_ROLES, GRID_FIELDS
from .draft import Draft
from .exclusions import whole_rows

Roles = dict[int, str]
"""Each role by its column's position from 0. A column that is not used has none."""

_DEPENDENT_FIELDS = {
    "x": ("x_label", "x_min", "x_max"),
    "y": ("y_label", "y_min", "y_max"),
    "category": ("reference",),
}
_STANDS_FOR = {"replicate": "y", "category": "x"}


def x_roles(count: int) -> tuple[str, ...]:
    """Return the roles of so many predictors: x alone, or x1, x2 and so on."""
    return tuple(f"x{number}" for number in range(1, count + 1)) if count > 1 else ("x",)


def offered_roles(calculator: Calculator, predictors: int, y_as: str) -> dict[str, str]:
    """Return the label of each role on offer. `predictors` is 0 where there may be any number."""
    taken = fields_of(calculator.name)
    predictors += bool(predictors) and y_as == "x2"  # The headings stand in for the second.
    offered = {role: subscripted(role) for role in x_roles(predictors)}
    if "categorical" in taken:
        offered["category"] = "Category"
    offered |= {"y": "y", "replicate": "Replicate" if y_as == "replicates" else "Another y"}
    offered |= {role.name: role.label for role in COLUMN_ROLES if role.field in taken}
    return offered | {"": "Unused"}


def index_of(value: str) -> int | None:
    """Return the position from 0 that a value such as "#3" names, or None for a heading."""
    found = re.fullmatch(r"#([1-9]\d{0,6})", value)
    return int(found[1]) - 1 if found else None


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


def sent_roles(fields: Fields, prefix: str) -> Roles:
    """Return what a grid's menus hold. Each is named by the prefix and its column's position."""
    menus = (
        re.fullmatch(rf"{prefix}(\d{{1,7}})", name) for name in fields if name.startswith(prefix)
    )
    return {int(menu[1]): fields[menu[0]] for menu in menus if menu}


def changed_roles(shown: Roles, sent: Roles, shared: Collection[str]) -> Roles:
    """Return the new roles. Two columns swap when one takes a role that is not `shared`."""
    changes = {index: role for index, role in sent.items() if role != shown.get(index, "")}
    roles = {**shown, **changes}
    holders = {role: index for index, role in shown.items() if index not in changes}
    for index, role in changes.items():
        if role not in shared and role in holders:
            former = shown.get(index, "")
            is_taken = former not in shared and former in changes.values()
            roles[holders[role]] = "" if is_taken else former
    return {index: role for index, role in roles.items() if role}


def change_roles(draft: Draft) -> None:
    """Apply the menus of the data's grid."""
    fields, columns = draft.fields, draft.memory.columns
    shown, has_many_x = columns.roles, draft.calculator.predictors is Predictors.ANY
    shared = {"replicate", "category", *(["x"] if has_many_x else [])}
    roles = changed_roles(shown, sent_roles(fields, "role_"), shared)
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
    for each in COLUMN_ROLES:
        # A role that also has a control of its own may have been changed there.
        if each.field in GRID_FIELDS or _holders(shown, each.name) != _holders(roles, each.name):
            fields.setlist(each.field, columns.get(each.name, []))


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
            for name in names:
                fields.poplist(name)
    ys = _holders(before, "y", "replicate")
    if len(ys) > 1 and ys != _holders(after, "y", "replicate"):
        fields["exclude"] = whole_rows(fields.get("exclude", ""))
