"""Read a table, given the user's choice of columns."""

from collections.abc import Mapping
from dataclasses import replace

from ...limits import Limits
from ..choices import ERROR_FIELDS, GROUP, Choices
from ..dataset import Dataset
from ..lists.lengths import list_sources
from ..pairing.columns import check_size, pair_rows
from ..text import quoted
from ..values.arrays import Entry, is_given
from ..values.faults import unstored_formula
from ..values.source import Source
from .columns.exported import without_guards, without_mark
from .columns.replicates import series_names
from .columns.roles import Roles, assign_roles
from .columns.unused import unused_columns
from .rows import questions_about_rows, with_x_repeated
from .table import Table


def typed_beside(lists: Mapping[str, Entry], choices: Choices) -> dict[str, Entry]:
    """Return the lists that may stand beside a table: error bars, groups and further roles."""
    fields = (*ERROR_FIELDS, GROUP, *(role.name for role in choices.further_roles))
    return {field: lists[field] for field in fields if is_given(lists.get(field))}


def read_table(
    table: Table,
    choices: Choices,
    limits: Limits,
    lists: Mapping[str, Entry] | None = None,
    roles: Roles | None = None,
) -> Dataset:
    """Return the columns that have a role, paired row by row with any `lists` typed beside them."""
    typed = typed_beside(lists, choices) if lists and not table.lists else {}
    roles = roles or assign_roles(table, choices, limits, typed.keys())
    is_grouped = GROUP in roles.columns or GROUP in typed or choices.y_as == "groups"
    if table.lists:
        return pair_rows(table, _sources(table, roles, choices, is_grouped), choices, limits)
    check_size(choices.size, table.rows, "the table")
    _refuse_unstored(table, choices)
    unused, notes = unused_columns(roles, choices, is_grouped, typed.keys())
    table = with_x_repeated(table, roles, choices)
    sources = _sources(table, roles, choices, is_grouped or bool(unused.labels))
    if typed:
        beside = list_sources(typed, choices, limits, table.rows)
        sources |= {field: [each] for field, each in beside.items()}
    dataset = replace(pair_rows(table, sources, choices, limits), unused=unused)
    asked = questions_about_rows(
        table, roles, choices, dataset, () if is_grouped else unused.labels
    )
    return replace(dataset, notes=(*roles.samples.questions, *asked, *dataset.notes, *notes))


def _sources(
    table: Table, roles: Roles, choices: Choices, has_runs: bool
) -> dict[str, list[Source]]:
    def source(role: str, index: int) -> Source:
        is_label = role in choices.label_roles or index in roles.categories
        found = table.source(index, is_label=is_label)
        if roles.is_exported:
            cells = without_guards(found.cells) if is_label else found.cells
            found = replace(found, cells=cells, heading=without_mark(found.heading))
        return replace(found, may_restart=True) if has_runs else found

    sources = {role: [source(role, i) for i in indexes] for role, indexes in roles.columns.items()}
    if choices.y_as == "groups" and len(ys := roles.columns["y"]) > 1:
        names = series_names(roles.samples, ys, next(iter(roles.columns.values()))[0])
        sources["y"] = [
            replace(y, series=name) for y, name in zip(sources["y"], names, strict=True)
        ]
    return sources


def _refuse_unstored(table: Table, choices: Choices) -> None:
    """Refuse a column of formulas with no values, which the defaults would silently pass over."""
    chosen = [*choices.x_columns, *choices.y_columns]
    is_all_chosen = choices.x_columns and choices.y_columns and all(chosen)
    for index in table.unstored:
        if not is_all_chosen or any(index in table.names.matches(name) for name in chosen):
            name = quoted(table.names.label(index))
            raise unstored_formula(table.field, f"The column {name} has formulas")
