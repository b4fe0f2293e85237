"""A table whose columns have their roles, and what each step needs to know about its rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..messages import Note
from ..reading import Choices, Dataset, Entry, Limits, Roles, Table
from ..reading.sources.lists import list_sources
from ..reading.values.cells import MISSING, TEXT
from ..reading.values.column import Values, read_column
from .expressions import evaluate_over
from .scope import Scope


@dataclass(frozen=True, eq=False)
class RawData:
    """A table with its roles, before y is corrected and before any row is left out."""

    table: Table
    roles: Roles
    choices: Choices
    limits: Limits
    beside: Mapping[str, Entry]
    """The lists that were typed beside the table, such as that of the groups."""

    @property
    def x(self) -> int:
        """The column of the first predictor."""
        return next(iter(self.roles.columns.values()))[0]

    @property
    def ys(self) -> list[int]:
        """The column of y, or those of its replicates."""
        return self.roles.columns["y"]

    @cached_property
    def lacks_x(self) -> Mask:
        """The rows whose x is empty or a name. A mistyped number, such as 1o.5, is neither."""
        cells = self.table.columns[self.x]
        lacking: Mask = cells.kinds <= MISSING
        if cells.has(TEXT):
            is_word = cells.text.str.contains(r"^\W*[^\W\d]").fill_null(False).to_numpy()
            lacking |= (cells.kinds == TEXT) & is_word
        return lacking

    @cached_property
    def groups(self) -> Values | None:
        """Each row's group, from its column or from the list typed beside the table."""
        table, choices = self.table, self.choices
        if "group" in self.roles.columns:
            return table.values(self.roles.columns["group"][0], choices, as_labels=True)
        if "group" not in self.beside:
            return None
        sources = list_sources({"group": self.beside["group"]}, choices, self.limits, table.rows)
        return read_column(sources["group"], table.conventions(choices))

    def owners(self, dataset: Dataset) -> Integers:
        """Return the fitted group of each cell of y, by row and y column, or -1 for none.

        Unlike the dataset's own codes, these cover the rows that are not fitted too.
        """
        codes = np.zeros(len(self.ys), np.int64)
        if dataset.groups and self.groups:
            places = {name: place for place, name in enumerate(dataset.groups.names)}
            recoded = np.array([*(places.get(name, -1) for name in self.groups.labels), -1])
            codes = recoded[np.nan_to_num(self.groups.numbers, nan=-1).astype(np.int64)][:, None]
        elif dataset.groups and dataset.replicates:  # The y columns are the groups.
            codes = np.full(len(self.ys), -1)
            codes[dataset.replicates.codes] = dataset.groups.codes
        return np.broadcast_to(codes, (self.table.rows, len(self.ys)))

    def condition(self, text: str, field: str) -> tuple[Floats, list[Note]]:
        """Return a condition in each row as 1, 0 or NaN for a gap, and any notes on it."""
        names = {role: each[0] for role, each in self.roles.columns.items() if len(each) == 1}
        scope = Scope(self.table, self.choices, field, roles={"x": self.x, **names})
        holds = evaluate_over(" ".join(text.splitlines()), scope, is_condition=True)
        return np.broadcast_to(holds, self.table.rows), [*scope.notes, *scope.mistyped_cells()]


def group_names(dataset: Dataset) -> tuple[str, ...]:
    """Return the groups that are fitted. Without groups there is one, whose name is empty."""
    return dataset.groups.names if dataset.groups else ("",)
