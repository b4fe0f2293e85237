"""The role of each of a table's columns: those on offer, and a change of them."""

import re

from ...analysis.fields import fields_of
from ...models.declaration import Calculator, Predictors
from ...reading import Table
from ...typography import subscripted
from ..serving.submission import Fields
from .controls import COLUMN_FIELDS, COLUMN_ROLES, GRID_FIELDS
from .exclusions import whole_rows
from .stale_choices import AXIS_FIELDS

Roles = dict[int, str]
"""By column, from 0. A column that is not used has none."""

_SELECT = re.compile(r"role_(\d{1,7})")


def x_roles(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1)) if count > 1 else ("x",)


def offered_roles(calculator: Calculator, predictors: int, y_as: str) -> dict[str, str]:
    """Each one's label. `predictors` is 0 where there may be any number."""
    taken = fields_of(calculator.name)
    offered = {role: subscripted(role) for role in x_roles(predictors)}
    if "categorical" in taken:
        offered["category"] = "Category"
    offered |= {"y": "y", "replicate": "Another y" if y_as == "groups" else "Replicate"}
    offered |= {role.name: role.label for role in COLUMN_ROLES if role.field in taken}
    return offered | {"": "Unused"}


def index_of(value: str) -> int | None:
    found = re.fullmatch(r"#([1-9]\d{0,6})", value)
    return int(found[1]) - 1 if found else None


def name_by_position(fields: Fields, table: Table) -> None:
    """So that a choice outlives an edit of its column's heading."""
    for name in COLUMN_FIELDS:
        positions = []
        for value in fields.getlist(name):
            found = table.names.matches(value) if value.strip() else []
            is_clear = len(found) == 1 or (found and name == "y_column")
            positions += [f"#{index + 1}" for index in found] if is_clear else [value]
        fields.setlist(name, positions)


def change_roles(calculator: Calculator, fields: Fields, shown: Roles) -> None:
    """A role that only one column can have passes to the new one, which hands over its own."""
    sent = {int(found[1]): fields[name] for name in fields if (found := _SELECT.fullmatch(name))}
    changes = {index: role for index, role in sent.items() if role != shown.get(index, "")}
    if not changes:
        return
    shared = {"", "replicate", "category"}
    if calculator.predictors is Predictors.ANY:
        shared.add("x")
    roles = {**shown, **changes}
    holders = {role: index for index, role in shown.items() if index not in changes}
    for index, role in changes.items():
        if role not in shared and role in holders:
            former = shown.get(index, "")
            is_taken = former not in shared and former in changes.values()
            roles[holders[role]] = "" if is_taken else former
    _set_columns(fields, shown, roles)
    _forget_dependents(fields, shown, roles)


def _holders(roles: Roles, *kinds: str) -> Roles:
    """A kind such as "x" takes in x1, x2, …"""
    return {index: role for index, role in roles.items() if role.rstrip("0123456789") in kinds}


def _forget_dependents(fields: Fields, before: Roles, after: Roles) -> None:
    """Labels, limits, reference levels and excluded replicates each belong to their columns."""
    for kind, names in (*AXIS_FIELDS.items(), ("category", ("reference",))):
        if _holders(before, kind) != _holders(after, kind):
            for name in names:
                fields.poplist(name)
    ys = _holders(before, "y", "replicate")
    if len(ys) > 1 and ys != _holders(after, "y", "replicate"):
        fields["exclude"] = whole_rows(fields.get("exclude", ""))


def _set_columns(fields: Fields, shown: Roles, roles: Roles) -> None:
    """Predictors without a number go in the table's order, in which people type new points."""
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
