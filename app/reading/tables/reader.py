"""Read a table, given the user's choice of columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from types import MappingProxyType

import numpy as np

from ...headings import without_unit
from ...limits import Limits
from ...messages import Note, Remedy, listing
from ..choices import ERROR_FIELDS, Choices
from ..dataset import Dataset
from ..lists.lengths import list_sources
from ..pairing.columns import GROUP, check_size, pair_rows
from ..text import quoted
from ..values.arrays import Entry, is_given
from ..values.faults import unstored_formula
from ..values.labels import filled_down, label_codes
from ..values.source import Source
from .columns.defaults import is_counter, is_uncertainty_of
from .columns.exported import without_guards, without_mark
from .columns.roles import Roles, assign_roles
from .table import Table

_GROUP_HEADING = re.compile(
    r"(?i)(?:group|run|batch|lot|plate|subject|patient|series|set|treatment|condition|site|class"
    r"|type|experiment|sample|trial)(?:[ _]?(?:id|no\.?|#))?"
)
_MOST_CANDIDATES = 3
_MOST_COLUMNS_TRIED = 20
_SAMPLE_ROWS = 10_000
NO_LISTS: Mapping[str, Entry] = MappingProxyType({})


def typed_beside(lists: Mapping[str, Entry], choices: Choices) -> dict[str, Entry]:
    """Return the lists that may stand beside a table: error bars, groups and further roles."""
    fields = (*ERROR_FIELDS, GROUP, *(role.name for role in choices.further_roles))
    return {field: lists[field] for field in fields if is_given(lists.get(field))}


def read_table(
    table: Table,
    choices: Choices,
    limits: Limits,
    lists: Mapping[str, Entry] = NO_LISTS,
    roles: Roles | None = None,
) -> Dataset:
    """Return the columns that have a role, paired row by row with any `lists` typed beside them."""
    typed = {} if table.lists else typed_beside(lists, choices)
    if not table.lists:
        check_size(choices.size, table.rows, "the table")
    _refuse_unstored(table, choices)
    roles = roles or assign_roles(table, choices, limits, typed.keys())
    used = {index for indexes in roles.columns.values() for index in indexes}
    is_grouped = GROUP in roles.columns or GROUP in typed or choices.y_as == "groups"
    candidates: tuple[str, ...] = ()
    may_group = choices.predictor_fields == ("x",) and not is_grouped and not table.lists
    if may_group:
        candidates = tuple(islice(_label_columns(table, used, limits), _MOST_CANDIDATES))

    def source(role: str, index: int) -> Source:
        is_label = role in choices.label_roles or index in roles.categories
        found = table.source(index, is_label=is_label)
        if roles.is_exported:
            cells = without_guards(found.cells) if is_label else found.cells
            found = replace(found, cells=cells, heading=without_mark(found.heading))
        return replace(found, may_restart=True) if is_grouped or candidates else found

    sources = {role: [source(role, i) for i in indexes] for role, indexes in roles.columns.items()}
    beside = list_sources(typed, choices, limits, table.rows) if typed else {}
    sources |= {field: [each] for field, each in beside.items()}
    conventions = table.conventions(choices, [s.cells for s in beside.values() if not s.is_label])
    takes_errors = "y_error" in choices.error_fields and "y_error" not in sources
    notes = [
        *table.notes,
        *_column_notes(table, roles, used, takes_errors, may_group and choices.allows_groups),
    ]
    below = table.skipped.count_after(table.rows) if table.skipped and choices.exclude else 0
    return pair_rows(
        sources, conventions, limits, notes, candidates, below, table.outside, table.dropped
    )


def _refuse_unstored(table: Table, choices: Choices) -> None:
    """Such a column has no numbers, so the defaults would pass over it to another."""
    chosen = [*choices.x_columns, *choices.y_columns]
    is_all_chosen = choices.x_columns and choices.y_columns and all(chosen)
    for index in table.unstored:
        if not is_all_chosen or any(index in table.names.matches(name) for name in chosen):
            name = quoted(table.names.label(index))
            raise unstored_formula(table.field, f"The column {name} has formulas")


def _column_notes(
    table: Table, roles: Roles, used: set[int], takes_errors: bool, may_group: bool
) -> Iterator[Note]:
    if roles.is_exported or table.lists or table.roles:
        return
    if table.joined and table.width in used:
        used = used | set(table.joined)
    unused = [index for index in table.numeric if index not in used and index < table.width]
    counters = [index for index in unused[:_MOST_COLUMNS_TRIED] if is_counter(table, index)]
    if others := [index for index in unused if index not in counters]:
        y = table.headings[roles.columns["y"][0]]
        remedies = tuple(
            Remedy(
                f"Use {table.headings[i]} as error bars", {"y_error_column": table.names.value(i)}
            )
            for i in others[:_MOST_COLUMNS_TRIED]
            if takes_errors and is_uncertainty_of(y, table.headings[i])
        )
        if may_group and not remedies and _are_like_y(table, roles.columns["y"][0], others):
            remedies = (
                Remedy("Compare the columns as groups", {"y_as": "groups", "y_column": ""}),
            )
        message = f"Not used in this fit: {_listed(table, others)}."
        yield Note("columns_unused", message, remedies=remedies[:_MOST_CANDIDATES])
    if counters:
        yield Note(
            "counter", f"Not used, since it only numbers the rows: {_listed(table, counters)}."
        )


def _are_like_y(table: Table, y: int, others: list[int]) -> bool:
    """Further columns in y's unit and of about its size may hold y under other conditions."""

    def unit(index: int) -> str:
        return table.headings[index].removeprefix(without_unit(table.headings[index]))

    def size(index: int) -> float:
        return float(np.fmax.reduce(np.abs(table.columns[index][:_SAMPLE_ROWS].plain), initial=0))

    return all(
        index > y and unit(index) == unit(y) and size(y) / 10 < size(index) < 10 * size(y)
        for index in others[:_MOST_COLUMNS_TRIED]
    )


def _listed(table: Table, indexes: list[int]) -> str:
    names = [
        quoted(table.headings[i]) if table.headings[i] else f"column {i + 1}" for i in indexes[:6]
    ]
    return listing(names + [""] * (len(indexes) - len(names)))


def _label_columns(table: Table, used: set[int], limits: Limits) -> Iterator[str]:
    """Unused columns in which a few labels repeat."""
    numeric = set(table.numeric)
    likely = (
        index
        for index, heading in enumerate(table.headings)
        if index not in used and (index not in numeric or _GROUP_HEADING.fullmatch(heading))
    )
    for index in islice(likely, _MOST_COLUMNS_TRIED):
        cells = table.columns[index]
        if len(cells) > _SAMPLE_ROWS:
            cells = cells[:_SAMPLE_ROWS].joined(cells[-_SAMPLE_ROWS // 10 :])
        labels = label_codes(cells)
        codes, names = labels.codes, labels.names
        labelled = int((codes >= 0).sum())
        if filled_down(codes, cells) is not None:
            labelled = len(cells)
        if 2 <= len(names) <= min(labelled // 2, limits.groups) and 2 * labelled > len(cells):
            yield table.names.value(index)
