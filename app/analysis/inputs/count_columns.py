"""Find the columns of a table that hold yes/no outcomes, or counts and their totals."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

import numpy as np

from ...arrays import Floats
from ...messages import InputError, Remedy
from ...reading import Choices, FurtherRole, Table

TRIALS, EXPOSURE = "trials", "exposure"
"""The roles of the column that each count is out of, or over. A download heads it so."""

_ROWS_SEEN, _COLUMNS_SEEN = 2000, 200
"""They show what a table holds, and a vast one costs no more."""
_MOST_COLUMNS = 12
"""Of whole numbers, from the right, among which every pair is tried."""
# These words only break ties between readings that the values allow.
_TOTAL = re.compile(r"(?i)n\b|total|trials|tested|exposed|treated|out of|gesamt")
_DOSE = re.compile(r"(?i)dos|conc|konz")


@dataclass(frozen=True)
class Counted:
    """Columns of a table, from 0."""

    y: int
    total: int | None = None
    """None for outcomes that are yes or no."""


def counts_in(table: Table, taken: Collection[int] = (), y: int | None = None) -> Counted | None:
    """Return the columns that are plainly outcomes, or a count and its total, if there are any."""
    free = _free_columns(table, taken)
    binary = [index for index in (free if y is None else [y]) if _is_binary(table, index)]
    pair = _likeliest_pair(table, free, y)
    if pair and _is_plainly_a_total(table, pair):
        # Outcomes in the last column are never above anything, so only a heading outweighs them.
        is_last_binary = (free[-1] if y is None else y) in binary
        if not is_last_binary or _TOTAL.match(table.headings[pair.total or 0]):
            return pair
    # A column of two labels is more often a group than an outcome, unless it comes last.
    numbered = [index for index in binary if index in (*table.numeric, free[-1], y)]
    return Counted(numbered[-1]) if numbered else None


def with_count_columns(choices: Choices, table: Table, *, has_list_of_sizes: bool) -> Choices:
    """Return the choices, with y and the trials or the exposure chosen if the user has not."""
    role = next((each for each in choices.further_roles if each.name in (TRIALS, EXPOSURE)), None)
    if role is None:
        return choices
    named = {index for name in choices.named_columns for index in table.names.matches(name)}
    ys = [index for name in choices.y_columns for index in table.names.matches(name)]
    headed = [index for index in table.names.matches(role.name) if index not in named]
    if has_list_of_sizes or role.column or (role.name == EXPOSURE and not headed):
        return choices
    if headed and table.headings[headed[0]] == role.name:
        return _with_total(choices, role, table.names.value(headed[0]))
    if role.name == EXPOSURE or {"fitted", "residual"} <= {*table.headings}:
        return choices  # In a download, the order of the columns gives their roles.
    taken, y = named - set(ys[:1]), ys[0] if ys else None
    free = _free_columns(table, taken)
    found = counts_in(table, taken, y)
    if found is None or found.total is not None:
        _refuse_two_outcomes(table, free, y)
    if found is None and len(table.numeric) > 2:
        found = _likeliest_pair(table, free, y)
    if found is None:
        found = next((Counted(i) for i in reversed(free) if _is_binary(table, i)), None)
    if found and not ys and choices.y_as != "groups":
        choices = replace(choices, y_columns=(table.names.value(found.y),))
    if found and found.total is not None:
        choices = _with_total(choices, role, table.names.value(found.total))
    return choices


def _with_total(choices: Choices, role: FurtherRole, column: str) -> Choices:
    roles = (
        replace(each, column=column) if each is role else each for each in choices.further_roles
    )
    return replace(choices, further_roles=tuple(roles))


def _numbers(table: Table, index: int) -> Floats:
    return table.columns[index].plain[:_ROWS_SEEN]


def _free_columns(table: Table, taken: Collection[int]) -> list[int]:
    seen = range(min(len(table.columns), _COLUMNS_SEEN))
    return [index for index in seen if index not in taken]


def _is_binary(table: Table, index: int) -> bool:
    """Return whether a column holds 0 and 1, or two labels."""
    if index in table.numeric:
        numbers = _numbers(table, index)
        return bool(np.isin(numbers[~np.isnan(numbers)], (0, 1)).all() and np.nansum(numbers) > 0)
    texts = table.columns[index][:_ROWS_SEEN].text.drop_nulls().unique()
    return len({text.strip().casefold() for text in texts} - {"", "na", "n/a"}) == 2


def _whole_columns(table: Table, free: Collection[int]) -> list[int]:
    def is_whole(index: int) -> bool:
        numbers = _numbers(table, index)
        numbers = numbers[~np.isnan(numbers)]
        return bool(len(numbers) and (numbers >= 0).all() and (numbers == numbers.round()).all())

    return [i for i in free if i in table.numeric and is_whole(i)][-_MOST_COLUMNS:]


def _spread(numbers: Floats) -> float:
    """Return the coefficient of variation."""
    return float(np.nanstd(numbers) / (np.nanmean(numbers) or 1))


def _likeliest_pair(table: Table, free: Collection[int], y: int | None) -> Counted | None:
    """Return a count and a total that is never smaller. The steadiest total is the likeliest."""
    if y is not None and y not in table.numeric:
        return None
    whole = _whole_columns(table, free)
    numbers = {index: _numbers(table, index) for index in (*whole, *([] if y is None else [y]))}
    pairs = permutations(whole, 2) if y is None else ((y, total) for total in whole if total != y)

    def likelihood(pair: Counted) -> tuple[object, ...]:
        assert pair.total is not None
        count, total = table.headings[pair.y], table.headings[pair.total]
        is_dose = bool(_DOSE.search(count) or _DOSE.search(total))
        steadiness = -round(_spread(numbers[pair.total]), 1)
        return not is_dose, bool(_TOTAL.match(total)), steadiness, pair.y

    def can_be(count: int, total: int) -> bool:
        # Under such a heading, a count above its total is a slip, to be refused by its row.
        slips = len(numbers[total]) // 3 if _TOTAL.match(table.headings[total]) else 0
        return (numbers[count] > numbers[total]).sum() <= slips and _spread(numbers[count]) > 0

    return max((Counted(*pair) for pair in pairs if can_be(*pair)), key=likelihood, default=None)


def _is_plainly_a_total(table: Table, pair: Counted) -> bool:
    """Return whether two of three signs agree: a steady total, a count at a limit, a heading."""
    assert pair.total is not None
    counts, totals = _numbers(table, pair.y), _numbers(table, pair.total)
    signs = (
        _spread(totals) < 0.1,
        ((counts == 0) | (counts == totals)).any(),
        _TOTAL.match(table.headings[pair.total]),
    )
    return len(table.numeric) > 2 and sum(map(bool, signs)) >= 2


def _refuse_two_outcomes(table: Table, free: Collection[int], y: int | None) -> None:
    """Ask which is the event, where two columns such as Dead and Alive add up to a steady total."""
    whole = _whole_columns(table, free)
    for first, second in pairwise(whole):
        one, other = _numbers(table, first), _numbers(table, second)
        is_steady = 3 * np.nanstd(one + other) < min(np.nanstd(one), np.nanstd(other))
        has_total = any(np.array_equal(one + other, _numbers(table, each)) for each in whole)
        names = table.headings[first], table.headings[second]
        is_dose = any(map(_DOSE.search, names)) or len(table.numeric) < 3
        if is_steady and y in (None, first, second) and all(names) and not (has_total or is_dose):
            total = {"compute": "Out_of = `{}` + `{}`".format(*names), "trials_column": "Out_of"}
            xs = [i for i in table.numeric if i in free and i not in (first, second)]
            total |= {"x_column": table.names.value(xs[0])} if len(xs) == 1 else {}
            raise InputError(
                "trials_column",
                f"“{names[0]}” and “{names[1]}” look like the two outcomes, and neither is a "
                "total. Choose the one to count.",
                [Remedy(f"{name} out of both", {**total, "y_column": name}) for name in names],
            )
