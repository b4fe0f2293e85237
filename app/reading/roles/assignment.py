"""Which of a table's columns are x, y, errors and groups: as chosen, or else by default."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ...headings import folded, without_unit
from ...limits import Limits
from ...messages import InputError, counted
from ..choices import ERROR_FIELDS, EXTRA, GROUP, Choices, is_predictor, numbered
from ..table import Table
from ..text import quoted
from ..values.cells import TEXT, Source, cells_of
from .defaults import is_x_a_response, variables
from .replicates import with_replicates
from .samples import Samples

Columns = dict[str, list[int]]
"""The columns of each field, by their places from 0."""
GROUP_MARK = " (group)"
CATEGORY_MARK = " (category)"
"""In a download, these end the headings of the columns that hold labels."""
_INNER_GUARD = r"([;\t] *)'([=+\-@])"


@dataclass(frozen=True)
class Roles:
    """The columns of each role, and what was concluded in finding them."""

    columns: Columns
    """The predictors come first."""
    categories: frozenset[int]
    samples: Samples
    """What the defaults rest on, with the columns that they passed over and their questions."""
    is_exported: bool = False
    """The table was downloaded from a result."""

    @property
    def x(self) -> int:
        """Return the column of the first predictor."""
        return next(iter(self.columns.values()))[0]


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
    categories = {table.names.find(name, "categorical") for name in choices.categorical}
    extras = {EXTRA + name: [table.names.find(name, "terms")] for name in choices.extra_columns}
    samples = Samples(table)
    if table.lists:
        return Roles(_roles_of_lists(table, choices) | extras, frozenset(categories), samples)
    known = dict(table.roles) or _exported_roles(table.headings)
    chosen, aside = _chosen(table, choices, limits), _chosen_aside(table, choices, typed)
    _refuse_two_roles(table, chosen, aside)
    taken = {index for indexes in (*chosen.values(), *aside.values()) for index in indexes}
    for field in (*ERROR_FIELDS, GROUP) if choices.allows_groups else ERROR_FIELDS:
        if field in known and field not in (*typed, *aside) and known[field][0] not in taken:
            aside[field] = known[field]
            taken.update(known[field])

    main = _with_defaults(samples, choices, chosen, known, taken, categories)
    if len(main) - 1 > limits.predictors:
        raise InputError(
            "x_column",
            f"The table has {len(main) - 1} columns for x, and the limit is {limits.predictors} "
            "predictors. Choose the ones to use.",
        )
    _check_y_count(table, len(main["y"]), limits)
    terms = {each[0] for field, each in (main | extras).items() if field != "y"}
    for index in categories - terms:
        name = quoted(table.names.label(index))
        raise InputError("categorical", f"{name} is marked as a category, but is not a predictor.")
    may_be_text = [*terms] if choices.allows_categories else []
    may_be_text += main["y"] if choices.allows_labels_as_y else []
    for index in may_be_text:
        if table.headings[index].endswith(CATEGORY_MARK) or table.is_text(index):
            categories.add(index)
    is_exported = bool(known and not table.roles)
    return Roles(main | aside | extras, frozenset(categories), samples, is_exported)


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
    """Return the columns that the user chose for the predictors and for y."""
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
    categories: set[int],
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
    needed = len(open_fields) + ("y" not in roles) + (not fields and not categories)
    spare = variables(samples, taken | categories, needed, len(fields), open_fields == ["x"])
    if len(spare) < needed:
        spare = _with_text_columns(table, spare, taken, needed)
    if is_curve and open_fields:
        roles["x"] = [spare.pop(0)]
    if "y" not in roles or not ("y" in chosen or known):
        y = roles["y"][0] if "y" in roles else spare[0 if is_curve else -1]
        xs = [indexes[0] for field, indexes in roles.items() if field != "y"]
        if choices.y_as == "groups" and is_curve:
            roles["y"] = sorted({y, *spare})
        else:  # The first columns are kept for the predictors that are still to be found.
            free, x = spare[max(len(fields), 1) - len(xs) :], xs[0] if is_curve else None
            roles["y"] = with_replicates(samples, y, x, free, choices.allows_groups)
    ys = set(roles["y"])
    spare = [index for index in spare if index not in ys]
    if not fields:
        spare = sorted({*spare, *categories}.difference(roles["y"]))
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


def _with_text_columns(table: Table, spare: list[int], taken: set[int], needed: int) -> list[int]:
    """Return the columns made up with some of text, since reading those shows what is wrong."""
    others = set(range(len(table.columns))) - taken - set(spare) - {table.run_column}
    wordy = sorted(i for i in others if table.columns[i].has(TEXT) or table.is_text(i))
    spare = sorted([*spare, *wordy[::-1][: needed - len(spare)]])
    if len(spare) < needed:
        raise InputError(
            table.field,
            f"The table has {counted(len(table.numeric), 'column')} of numbers, and this "
            f"calculator needs {len(taken.intersection(table.numeric)) + needed}.",
        )
    return spare


def _exported_roles(headings: Sequence[str]) -> dict[str, list[int]]:
    """Return the columns of each role in a download, and nothing for any other table.

    They are: row, the predictors, the response, x_error, y_error, the group, fitted and residual,
    and then any that computed terms need.
    """
    if "residual" not in headings[1:]:
        return {}
    end = len(headings) - 2 - headings[::-1].index("residual")
    is_numbered = headings[0] == "row"
    if headings[end] != "fitted" or not (is_numbered or end == len(headings) - 2):
        return {}
    indexes = list(range(is_numbered, end))
    roles = {}
    if len(indexes) > 2 and headings[indexes[-1]].endswith(GROUP_MARK):
        roles[GROUP] = [indexes.pop()]
    for field in reversed(ERROR_FIELDS):
        if len(indexes) > 2 and headings[indexes[-1]] == field:
            roles[field] = [indexes.pop()]
    fields = (*numbered(len(indexes) - 1), "y")
    return roles | {field: [index] for field, index in zip(fields, indexes, strict=False)}


def as_before_export(source: Source) -> Source:
    """Return a downloaded column without its mark, or the apostrophes that guard a spreadsheet."""
    name = source.heading.removesuffix(GROUP_MARK).removesuffix(CATEGORY_MARK)
    source = replace(source, heading=re.sub(_INNER_GUARD, r"\1\2", name))
    if not source.is_label:
        return source
    text = source.cells.text.str.replace(r"^'(['=+\-@])", "$1")
    text = text.str.replace_all(_INNER_GUARD, "$1$2")
    return source if text.equals(source.cells.text) else replace(source, cells=cells_of(text))
