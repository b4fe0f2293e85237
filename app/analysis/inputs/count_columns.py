"""Find the columns of a table that hold yes/no outcomes, or counts and their totals."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations

import numpy as np

from ...arrays import Floats
from ...messages import InputError, Remedy
from ...reading import Choices, Table

TRIALS, EXPOSURE = "trials", "exposure"
"""The roles of the column that each count is out of, or over. A download heads it so."""
ROWS_SEEN, _COLUMNS_SEEN = 2000, 200
"""So many show what a table holds, and a vast one costs no more."""

_MOST_WHOLE_COLUMNS = 12
"""Every pair is tried among so many columns of whole numbers, from the right."""
_STEADY = 0.1
"""The coefficient of variation below which totals look like a planned number of subjects."""
# These words only break ties between choices that the values allow.
_TOTAL = re.compile(r"(?i)n\b|total|trials|tested|exposed|treated|out of|gesamt")
_DOSE = re.compile(r"(?i)dos|conc|konz")


@dataclass(frozen=True)
class Counted:
    """The column of counts and that of their totals, from 0. Yes/no outcomes have no total."""

    y: int
    total: int | None = None


def counts_in(table: Table, y: int | None = None) -> Counted | None:
    """Return the columns that are plainly outcomes, or a count and its total, if there are any."""
    return _CountSearch(table, (), y).plain()


def with_count_columns(choices: Choices, table: Table) -> Choices:
    """Return the choices, with y and the trials or the exposure chosen if the user has not."""
    role = next((each for each in choices.further_roles if each.name in (TRIALS, EXPOSURE)), None)
    if role is None or role.column:
        return choices

    def with_total(index: int) -> Choices:
        total = replace(role, column=table.names.value(index))
        roles = tuple(total if each is role else each for each in choices.further_roles)
        return replace(choices, further_roles=roles)

    named = {index for name in choices.named_columns for index in table.names.matches(name)}
    headed = [index for index in table.names.matches(role.name) if index not in named]
    if headed and table.headings[headed[0]] == role.name:
        return with_total(headed[0])
    if role.name == EXPOSURE or {"fitted", "residual"} <= {*table.headings}:
        return choices  # In a download, the order of the columns gives their roles.
    y = next((index for name in choices.y_columns for index in table.names.matches(name)), None)
    found = _CountSearch(table, named - {y}, y).likeliest()
    if found and y is None and choices.y_as != "groups":
        choices = replace(choices, y_columns=(table.names.value(found.y),))
    return with_total(found.total) if found and found.total is not None else choices


class _CountSearch:
    """Looks for counts among the columns that are not `taken`. `y` is theirs, if it is chosen."""

    def __init__(self, table: Table, taken: Collection[int], y: int | None) -> None:
        self.table, self.y = table, y
        self.free = [i for i in range(min(len(table.columns), _COLUMNS_SEEN)) if i not in taken]
        self.has_room_for_total = len(table.numeric) > 2

    def plain(self) -> Counted | None:
        """Return what the table shows even to someone who does not expect counts."""
        tried = self.free if self.y is None else [self.y]
        binary = [index for index in tried if self._is_binary(index)]
        if self._pair and self._is_plainly_a_total(*self._pair):
            count, total = self._pair
            # Outcomes in the last column are below any total, so only a heading outweighs them.
            if tried[-1] not in binary or self._is_headed_as_total(total):
                return Counted(count, total)
        # A column of two labels is more often a group than an outcome, unless it comes last.
        outcomes = [index for index in binary if index in (*self.table.numeric, tried[-1])]
        return Counted(outcomes[-1]) if outcomes else None

    def likeliest(self) -> Counted | None:
        """Return the likeliest columns, given that the table is meant to hold counts."""
        found = self.plain()
        if found is None or found.total is not None:
            self._refuse_two_outcomes()
        if found is None and self.has_room_for_total and self._pair:
            return Counted(*self._pair)
        return found or next((Counted(i) for i in reversed(self.free) if self._is_binary(i)), None)

    def _numbers(self, index: int) -> Floats:
        return self.table.columns[index].plain[:ROWS_SEEN]

    def _present(self, index: int) -> Floats:
        return self._numbers(index)[~np.isnan(self._numbers(index))]

    def _variation(self, index: int) -> float:
        """Return a column's coefficient of variation."""
        return float(np.nanstd(self._numbers(index)) / (np.nanmean(self._numbers(index)) or 1))

    def _is_headed_as_total(self, index: int) -> bool:
        return bool(_TOTAL.match(self.table.headings[index]))

    def _has_dose(self, *indexes: int) -> bool:
        return any(_DOSE.search(self.table.headings[index]) for index in indexes)

    def _is_binary(self, index: int) -> bool:
        """Return whether a column holds 0 and 1, or two labels."""
        if index in self.table.numeric:
            numbers = self._present(index)
            return bool(np.isin(numbers, (0, 1)).all() and numbers.any())
        texts = self.table.columns[index][:ROWS_SEEN].text.drop_nulls().unique()
        return len({text.strip().casefold() for text in texts} - {"", "na", "n/a"}) == 2

    @cached_property
    def _whole(self) -> list[int]:
        """The free columns that hold whole numbers from 0."""
        columns = {
            index: self._present(index) for index in self.free if index in self.table.numeric
        }
        whole = [i for i, n in columns.items() if len(n) and ((n >= 0) & (n == n.round())).all()]
        return whole[-_MOST_WHOLE_COLUMNS:]

    @cached_property
    def _pair(self) -> tuple[int, int] | None:
        """A count and a total that is never smaller. The steadiest total is the likeliest."""
        if self.y is None:
            pairs = [*permutations(self._whole, 2)]
        else:
            is_numeric = self.y in self.table.numeric
            pairs = [(self.y, total) for total in self._whole if is_numeric and total != self.y]

        def can_be(count: int, total: int) -> bool:
            # Under such a heading, a count above its total is a slip, to be refused by its row.
            slips = len(self._numbers(total)) // 3 if self._is_headed_as_total(total) else 0
            too_many = self._numbers(count) > self._numbers(total)
            return too_many.sum() <= slips and self._variation(count) > 0

        def merit(pair: tuple[int, int]) -> tuple[bool, bool, float, int]:
            count, total = pair
            steadiness = -round(self._variation(total), 1)
            return not self._has_dose(*pair), self._is_headed_as_total(total), steadiness, count

        return max((pair for pair in pairs if can_be(*pair)), key=merit, default=None)

    def _is_plainly_a_total(self, count: int, total: int) -> bool:
        """Return whether two signs agree, of a steady total, a count at a limit and a heading."""
        counts, totals = self._numbers(count), self._numbers(total)
        is_at_limit = bool(((counts == 0) | (counts == totals)).any())
        signs = self._variation(total) < _STEADY, is_at_limit, self._is_headed_as_total(total)
        return self.has_room_for_total and sum(signs) >= 2

    def _refuse_two_outcomes(self) -> None:
        """Ask which is the event, where columns such as Dead and Alive add up to a steady total."""
        table = self.table
        for pair in pairwise(self._whole if self.has_room_for_total else ()):
            one, other = map(self._numbers, pair)
            names = [table.headings[index] for index in pair]
            is_steady = 3 * np.nanstd(one + other) < min(np.nanstd(one), np.nanstd(other))
            if not (is_steady and self.y in (None, *pair) and all(names)) or self._has_dose(*pair):
                continue
            if any(np.array_equal(one + other, self._numbers(each)) for each in self._whole):
                continue
            fields = {"compute": "Out_of = `{}` + `{}`".format(*names), "trials_column": "Out_of"}
            if len(xs := [i for i in table.numeric if i in self.free and i not in pair]) == 1:
                fields["x_column"] = table.names.value(xs[0])
            raise InputError(
                "trials_column",
                f"“{names[0]}” and “{names[1]}” look like the two outcomes, and neither is a "
                "total. Choose the one to count.",
                [Remedy(f"{name} out of both", {**fields, "y_column": name}) for name in names],
            )
