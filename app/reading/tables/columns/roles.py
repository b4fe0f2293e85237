"""Which of a table's columns are x, y, errors and groups: as chosen, or else by default."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ....limits import Limits
from ....messages import InputError, counted, listing
from ...choices import ERROR_FIELDS, Choices
from ...pairing.columns import EXTRA, GROUP, is_predictor
from ...text import quoted
from ...values.cells import TEXT
from ..table import Table
from .defaults import named_roles, numbered, replicates_of, spare_columns
from .exported import CATEGORY_MARK, exported_roles

_LEVEL = re.compile(r"(?:\S+ ?= ?)?\d+(?:[.,]\d+)? ?([^\W\d]\S*(?: \S+)?|%)")
Columns = dict[str, list[int]]
"""For each field, its columns, from 0."""


@dataclass(frozen=True)
class Roles:
    columns: Columns
    """The predictors come first."""
    categories: frozenset[int]
    is_exported: bool


def assign_roles(table: Table, choices: Choices, limits: Limits, typed: Collection[str]) -> Roles:
    """`typed` names the errors and groups that were given as lists."""
    if table.lists:
        return _roles_of_lists(table, choices)
    exported = dict(table.roles) or exported_roles(table.headings)
    chosen = _chosen(table, choices, limits)
    aside = _chosen_aside(table, choices, typed)
    _refuse_two_roles(table, chosen, aside)
    taken = {index for indexes in (*chosen.values(), *aside.values()) for index in indexes}
    usable = {*ERROR_FIELDS, GROUP} if choices.allows_groups else {*ERROR_FIELDS}
    for field in (usable & exported.keys()) - {*typed, *aside}:
        if exported[field][0] not in taken:
            aside[field] = exported[field]
            taken.update(exported[field])

    marked = {table.names.find(name, "categorical") for name in choices.categorical}
    main = _with_defaults(table, choices, chosen, exported, taken, marked)
    if len(main) - 1 > limits.predictors:
        raise InputError(
            "x_column",
            f"The table has {len(main) - 1} columns for x, and the limit is {limits.predictors} "
            "predictors. Choose the ones to use.",
        )
    _check_y_count(table, len(main["y"]), limits)
    if not chosen:
        _refuse_levels_as_headings(table, main)
    extras = {EXTRA + name: [table.names.find(name, "terms")] for name in choices.extra_columns}
    terms = {each[0] for field, each in (main | extras).items() if field != "y"}
    for index in marked - terms:
        name = quoted(table.names.label(index))
        raise InputError("categorical", f"{name} is marked as a category, but is not a predictor.")
    if choices.allows_categories:
        marked |= {index for index in terms if _is_category(table, index)}
    if choices.allows_labels_as_y:
        marked |= {index for index in main["y"] if _is_category(table, index)}
    return Roles(main | aside | extras, frozenset(marked), bool(exported) and not table.roles)


def _roles_of_lists(table: Table, choices: Choices) -> Roles:
    """Return each list in the role of its field, unless an added column is chosen for that."""
    roles = {field: [index] for index, field in enumerate(table.lists)}
    predictors = [field for field in roles if is_predictor(field)]
    chosen = dict(zip(predictors, choices.x_columns, strict=False)) | _names_aside(choices)
    for field, name in (*chosen.items(), *(("y", name) for name in choices.y_columns)):
        if table.added and (found := table.names.matches(name)) and found[0] >= table.width:
            roles[field] = found
    marked = frozenset(table.names.find(name, "categorical") for name in choices.categorical)
    extras = {EXTRA + name: [table.names.find(name, "terms")] for name in choices.extra_columns}
    return Roles(roles | extras, marked, False)


def _refuse_levels_as_headings(table: Table, roles: Columns) -> None:
    """Under 0 µM, 5 µM and 15 µM are rates at three levels, and not a second predictor and y."""
    if roles.keys() != {"x1", "x2", "y"}:
        return
    first, *others = (table.headings[index] for index in table.numeric[:200])
    units = {found and found[1] for found in map(_LEVEL.fullmatch, others)}
    if len(units) == 1 and all(units) and not _LEVEL.fullmatch(first):
        raise InputError(
            table.field,
            f"The headings {listing([*map(quoted, others)], 3)} look like values of the second "
            "predictor. This calculator needs three columns: the first predictor, the second, and "
            "y. Put these columns one below another, with their value beside each row.",
        )


def _is_category(table: Table, index: int) -> bool:
    return table.headings[index].endswith(CATEGORY_MARK) or table.is_text(index)


def _chosen(table: Table, choices: Choices, limits: Limits) -> Columns:
    xs = [name for name in choices.x_columns if name.strip()]
    ys = [name for name in choices.y_columns if name.strip()]
    fields = choices.predictor_fields or numbered(min(len(xs), limits.predictors))
    if len(xs) > len(fields):
        raise InputError("x_column", f"Choose at most {counted(len(fields), 'column')} for x.")
    _check_y_count(table, len(ys), limits)
    if choices.predictor_fields and len(choices.x_columns) <= len(fields):
        xs = list(choices.x_columns)  # An empty choice keeps its place, and gets the default.
    pairs = zip(fields, xs, strict=False)
    roles = {field: [table.names.find(name, "x_column")] for field, name in pairs if name.strip()}
    if ys:
        found = (index for name in ys for index in table.names.find_all(name, "y_column"))
        roles["y"] = list(dict.fromkeys(found))
    return roles


def _check_y_count(table: Table, count: int, limits: Limits) -> None:
    if count > (most := min(limits.groups, limits.rows // table.rows)):
        raise InputError("y_column", f"Choose at most {counted(most, 'column')} for y.")


def _names_aside(choices: Choices) -> dict[str, str]:
    return {
        "x_error": choices.x_error_column,
        "y_error": choices.y_error_column,
        GROUP: choices.group_column,
        **{role.name: role.column for role in choices.further_roles},
    }


def _chosen_aside(table: Table, choices: Choices, typed: Collection[str]) -> Columns:
    names = _names_aside(choices)
    roles = {
        field: [table.names.find(name, f"{field}_column")]
        for field, name in names.items()
        if name.strip()
    }
    for field in roles.keys() & typed:
        raise InputError(field, "Give these as a list or as a column, not both.")
    return roles


def _refuse_two_roles(table: Table, chosen: Columns, aside: Columns) -> None:
    """A column fitted against itself gives a perfect fit that means nothing."""
    xs = {indexes[0] for field, indexes in chosen.items() if field != "y"}
    for index in xs.intersection(chosen.get("y", ())):
        raise InputError(
            "x_column",
            f"{quoted(table.names.label(index))} is chosen both as x and as y. A column cannot be "
            "fitted against itself: choose another for one of them.",
        )
    for index in {*xs, *chosen.get("y", ())}.intersection(aside.get(GROUP, ())):
        raise InputError(
            "group_column",
            f"{quoted(table.names.label(index))} is being fitted, so it cannot also give the "
            "groups. Choose another column.",
        )


def _with_defaults(
    table: Table,
    choices: Choices,
    chosen: Columns,
    exported: Columns,
    taken: set[int],
    marked: set[int],
) -> Columns:
    """The predictors and y."""
    roles = dict(chosen)
    fields = choices.predictor_fields or tuple(field for field in roles if field != "y")
    named = exported or named_roles(table)
    if not fields and "y" in named:
        found = [named[field] for field in named if re.fullmatch(r"x\d+", field)]
        fields = numbered(len(found := [each for each in found if each[0] not in taken]))
        named = named | dict(zip(fields, found, strict=True))
    for field in (*fields, "y"):
        default = named.get("x1" if exported and field == "x" else field)
        if field not in roles and default and default[0] not in taken:
            roles[field] = default
            taken.update(default)

    is_curve = fields == ("x",)
    open_fields = [field for field in fields if field not in roles]
    needed = len(open_fields) + ("y" not in roles) + (not fields and not marked)
    spare = _enough(table, spare_columns(table, taken | marked, needed, is_curve), taken, needed)
    if is_curve and open_fields:
        roles["x"] = [spare.pop(0)]
    if "y" not in chosen and not exported:
        roles["y"] = _default_y(table, choices, roles, spare, taken)
    ys = set(roles.get("y") or [spare[0 if is_curve else -1]])
    roles.setdefault("y", list(ys))
    spare = [index for index in spare if index not in ys]
    if not fields:
        spare = sorted({*spare, *marked} - ys)
        fields = numbered(len(spare))
    return {field: roles.get(field) or [spare.pop(0)] for field in (*fields, "y")}


def _default_y(
    table: Table, choices: Choices, roles: Columns, spare: list[int], taken: set[int]
) -> list[int]:
    is_curve = choices.predictor_fields == ("x",)
    if choices.y_as == "groups" and is_curve:
        return sorted([*roles.get("y", ()), *spare])
    first = roles["y"][0] if "y" in roles else spare[0 if is_curve else -1]
    xs = [indexes[0] for field, indexes in roles.items() if field != "y"]
    if not is_curve and re.fullmatch(r"[yY]\d", table.headings[first]):
        return [first]  # Beside x1 and x2, y1 and y2 are no replicates.
    replicates = replicates_of(table, first, xs, {*taken, *xs})
    still_needed = len(choices.predictor_fields or xs or "x") - len(xs)
    return replicates if len(set(spare) - set(replicates)) >= still_needed else [first]


def _enough(table: Table, spare: list[int], taken: set[int], needed: int) -> list[int]:
    if len(spare) < needed:  # Reading a column of text will show what is wrong with it.
        others = set(range(len(table.columns))) - taken - set(spare) - {table.run_column}
        wordy = sorted(
            index for index in others if table.columns[index].has(TEXT) or table.is_text(index)
        )
        spare = sorted(spare + wordy[::-1][: needed - len(spare)])
    if len(spare) < needed:
        raise InputError(
            table.field,
            f"The table has {counted(len(table.numeric), 'column')} of numbers, and this "
            f"calculator needs {len(taken.intersection(table.numeric)) + needed}.",
        )
    return spare
