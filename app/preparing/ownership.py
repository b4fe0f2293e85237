"""Which group each reading of a table belongs to, also in the rows that are not fitted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Integers
from ..limits import Limits
from ..reading import Choices, Dataset, Entry, Roles, Table
from ..reading.lists.lengths import list_sources
from ..reading.values.column import Values, read_column


@dataclass(frozen=True, eq=False)
class Ownership:
    names: tuple[str, ...]
    """The groups that are fitted. Without groups there is one, whose name is empty."""
    codes: Integers
    """The index into `names`, or -1 for none, by row of the table and y column."""


def group_labels(
    table: Table, roles: Roles, choices: Choices, limits: Limits, beside: Mapping[str, Entry]
) -> Values | None:
    """Return each row's group, from its column or from the list typed beside the table."""
    if "group" in roles.columns:
        return table.values(roles.columns["group"][0], choices, as_labels=True)
    if "group" not in beside:
        return None
    source = list_sources({"group": beside["group"]}, choices, limits, table.rows)["group"]
    return read_column(source, table.conventions(choices))


def ownership_of(dataset: Dataset, labels: Values | None, shape: tuple[int, int]) -> Ownership:
    """Return the group of each reading, by its row's label or else by its y column."""
    groups = dataset.groups
    if groups is None:
        return Ownership(("",), np.zeros(shape, np.int64))
    if labels is None:
        assert dataset.replicates is not None
        codes = np.full(shape[1], -1)
        codes[dataset.replicates.codes] = groups.codes
    else:
        places = {name: place for place, name in enumerate(groups.names)}
        recoded = np.array([*(places.get(name, -1) for name in labels.labels), -1])
        codes = recoded[np.nan_to_num(labels.numbers, nan=-1).astype(np.int64)][:, None]
    return Ownership(groups.names, np.broadcast_to(codes, shape))
