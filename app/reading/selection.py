"""Read a table, given the user's choice of columns."""

from collections.abc import Mapping
from types import MappingProxyType

from .conventions import Conventions
from .dataset import Choices, Dataset, Limits
from .list_lengths import list_sources
from .pairing import ERROR_FIELDS, check_size, pair_rows
from .roles import assign_roles
from .tables import Table
from .values import Source


def read_table(
    table: Table, choices: Choices, limits: Limits, lists: Mapping[str, str] = MappingProxyType({})
) -> Dataset:
    """`lists` may hold x_error and y_error, typed beside the table."""
    check_size(choices.size, table.rows, "the table")
    typed = {field: lists[field] for field in ERROR_FIELDS if lists.get(field, "").strip()}
    roles = {
        role: [Source(table.columns[i], table.field, table.headings[i], i + 1) for i in indexes]
        for role, indexes in assign_roles(table, choices, limits, typed.keys()).items()
    }
    beside = list_sources(typed, choices, limits, table.rows)
    roles |= {field: [source] for field, source in beside.items()}
    evidence = [table.columns[index] for index in table.numeric[: 2 * limits.predictors]]
    evidence += [source.cells for sources in roles.values() for source in sources]
    return pair_rows(roles, Conventions(choices, evidence), table.notes)
