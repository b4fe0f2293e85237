"""Which of a table's columns are x, y, errors and groups: as chosen, or else by default."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ....headings import folded, without_unit
from ....limits import Limits
from ....messages import InputError, counted
from ...choices import ERROR_FIELDS, EXTRA, GROUP, Choices, is_predictor, numbered
from ...text import quoted
from ...values.cells import TEXT
from ..table import Table
from .defaults import is_x_a_response, variables
from .exported import CATEGORY_MARK, exported_roles
from .replicates import with_replicates
from .samples import Samples

Columns = dict[str, list[int]]
"""For each field, its columns, from 0."""


@dataclass(frozen=True)
class Roles:
    columns: Columns
    """The predictors come first."""
    categories: frozenset[int]
    samples: Samples
    """What the defaults rest on, with the columns that they passed over and their questions."""
    is_exported: bool = False


def assign_roles(table: Table, choices: Choices, limits: Limits, typed: Collection[str]) -> Roles:
    """Return the columns of each role. `typed` names the roles that were given as lists."""
    try:
        return _assign(table, choices, limits, typed)
    except InputError as error:
        # A column that is asked for may lie on another sheet, or have letters that were misread.
        hint = next((note for note in table.notes if note.code in ("encoding", "sheets")), None)
        if hint is None or all(map(table.names.matches, choices.named_columns)):
            raise
        raise InputError(error.field, f"{error.message} {hint.message}", hint.remedies) from None


def _assign(table: Table, choices: Choices, limits: Limits, typed: Collection[str]) -> Roles:
    marked = {table.names.find(name, "categorical") for name in choices.categorical}
    extras = {EXTRA + name: [table.names.find(name, "terms")] for name in choices.extra_columns}
    samples = Samples(table)
    if table.lists:
        return Roles(_roles_of_lists(table, choices) | extras, frozenset(marked), samples)
    known = dict(table.roles) or exported_roles(table.headings)
    chosen, aside = _chosen(table, choices, limits), _chosen_aside(table, choices, typed)
    _refuse_two_roles(table, chosen, aside)
    taken = {index for indexes in (*chosen.values(), *aside.values()) for index in indexes}
    usable = {*ERROR_FIELDS, GROUP} if choices.allows_groups else {*ERROR_FIELDS}
    for field in (usable & known.keys()) - {*typed, *aside}:
        if known[field][0] not in taken:
            aside[field] = known[field]
            taken.update(known[field])

    main = _with_defaults(samples, choices, chosen, known, taken, marked)
    if len(main) - 1 > limits.predictors:
        raise InputError(
            "x_column",
            f"The table has {len(main) - 1} columns for x, and the limit is {limits.predictors} "
            "predictors. Choose the ones to use.",
        )
    _check_y_count(table, len(main["y"]), limits)
    terms = {each[0] for field, each in (main | extras).items() if field != "y"}
    for index in marked - terms:
        name = quoted(table.names.label(index))
        raise InputError("categorical", f"{name} is marked as a category, but is not a predictor.")
    may_be_text = [*terms] * choices.allows_categories + main["y"] * choices.allows_labels_as_y
    marked |= {
        i for i in may_be_text if table.headings[i].endswith(CATEGORY_MARK) or table.is_text(i)
    }
    return Roles(main | aside | extras, frozenset(marked), samples, bool(known and not table.roles))


def _roles_of_lists(table: Table, choices: Choices) -> Columns:
    """Return each list in the role of its field, unless an added column is chosen for that."""
    roles = {field: [index] for index, field in enumerate(table.lists)}
    if table.added:
        xs = zip(filter(is_predictor, table.lists), choices.x_columns, strict=False)
        ys = (("y", name) for name in choices.y_columns)
        for field, name in (*xs, *ys, *choices.columns_aside.items()):
            if (found := table.names.matches(name)) and found[0] >= table.width:
                roles[field] = found
    return roles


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


def _chosen_aside(table: Table, choices: Choices, typed: Collection[str]) -> Columns:
    names = choices.columns_aside
    for field in names.keys() & typed:
        raise InputError(field, "Give these as a list or as a column, not both.")
    return {field: [table.names.find(name, f"{field}_column")] for field, name in names.items()}


def _refuse_two_roles(table: Table, chosen: Columns, aside: Columns) -> None:
    """Refuse a column that is fitted against itself, or that is both fitted and the groups."""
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
    samples: Samples,
    choices: Choices,
    chosen: Columns,
    known: Columns,
    taken: set[int],
    marked: set[int],
) -> Columns:
    """Return the predictors and y: those chosen, then those `known` or headed so, then the rest."""
    table, roles = samples.table, dict(chosen)
    fields = choices.predictor_fields or tuple(field for field in roles if field != "y")
    named = known or _headed_roles(samples)
    if not fields and "y" in named:
        found = [named[f] for f in named if re.fullmatch(r"x\d+", f) and named[f][0] not in taken]
        fields = numbered(len(found))
        named = named | dict(zip(fields, found, strict=True))
    for field in (*fields, "y"):
        default = named.get(field) or known.get({"x": "x1", "x1": "x"}.get(field, ""))
        if field not in roles and default and default[0] not in taken:
            roles[field] = default
            taken.update(default)

    is_curve = fields == ("x",)
    open_fields = [field for field in fields if field not in roles]
    needed = len(open_fields) + ("y" not in roles) + (not fields and not marked)
    spare = variables(samples, taken | marked, needed, len(fields), open_fields == ["x"])
    spare = _enough(table, spare, taken, needed)
    if is_curve and open_fields:
        roles["x"] = [spare.pop(0)]
    if "y" not in roles or not ("y" in chosen or known):
        y = roles["y"][0] if "y" in roles else spare[0 if is_curve else -1]
        xs = [indexes[0] for field, indexes in roles.items() if field != "y"]
        if choices.y_as == "groups" and is_curve:
            roles["y"] = sorted({y, *spare})
        else:  # The first columns are kept for the predictors that are still to be found.
            free, x = spare[len(fields or "x") - len(xs) :], xs[0] if is_curve else None
            roles["y"] = with_replicates(samples, y, x, free, choices.allows_groups)
    ys = set(roles["y"])
    spare = [index for index in spare if index not in ys]
    if not fields:
        spare = sorted({*spare, *marked}.difference(roles["y"]))
        fields = numbered(len(spare))
    return {field: roles.get(field) or [spare.pop(0)] for field in (*fields, "y")}


def _headed_roles(samples: Samples) -> Columns:
    """Return the columns headed x, y, x1, x2 and so on, with or without a unit."""
    roles: Columns = {}
    for index, heading in enumerate(samples.table.headings):
        if heading[:1] in ("x", "X", "y", "Y"):
            name = re.sub(r"[ _]?values?$|[ _]", "", folded(without_unit(heading).split("/")[0]))
            if re.fullmatch(r"x\d*|y", name):
                roles.setdefault(name, [index])
    if roles.keys() == {"x"} and is_x_a_response(samples, roles["x"][0]):
        return {}
    in_turn = takewhile(roles.__contains__, numbered(len(roles)))
    return {name: roles[name] for name in ("x", "y", *in_turn) if name in roles}


def _enough(table: Table, spare: Sequence[int], taken: set[int], needed: int) -> list[int]:
    if len(spare) < needed:  # Reading a column of text will show what is wrong with it.
        others = set(range(len(table.columns))) - taken - set(spare) - {table.run_column}
        wordy = sorted(i for i in others if table.columns[i].has(TEXT) or table.is_text(i))
        spare = sorted([*spare, *wordy[::-1][: needed - len(spare)]])
    if len(spare) < needed:
        raise InputError(
            table.field,
            f"The table has {counted(len(table.numeric), 'column')} of numbers, and this "
            f"calculator needs {len(taken.intersection(table.numeric)) + needed}.",
        )
    return list(spare)
