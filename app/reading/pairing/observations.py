"""Which observations are used, excluded or skipped. An observation is one row of one y column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...messages import InputError, Note, counted, listing, named_rows, question
from ..exclusions import excluded_observations, excluding
from ..table import Table
from ..text import quoted
from ..values.cells import TEXT
from ..values.column import Values, refuse_faults
from ..values.missing import question_codes
from ..values.patterns import matches

_Read = Mapping[str, Sequence[Values]]
"""The columns of each role, with the predictors first."""
_NONE: Integers = np.empty(0, np.int64)
_CONFIRM = "Yes, leave them out"


@dataclass(frozen=True)
class Observations:
    """The places of those used and excluded, counted along rows of `width` columns of y."""

    height: int
    width: int
    summary: str
    used: Integers | None = None
    """This is None where there is one y column, and all of it is used."""
    excluded: Integers = field(default_factory=_NONE.copy)
    notes: tuple[Note, ...] = ()

    @cached_property
    def rows(self) -> Integers:
        """Return the row of each observation used, from 1."""
        return np.arange(1, self.height + 1) if self.used is None else self.row_of(self.used) + 1

    def row_of(self, places: Integers) -> Integers:
        return places // self.width if self.width > 1 else places

    def pick(self, columns: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Return the used and the excluded values, from one column or one for each y column."""
        if self.used is None:
            return np.require(columns[0], requirements="W"), np.empty(0)
        if len(columns) == 1:
            return columns[0][self.row_of(self.used)], columns[0][self.row_of(self.excluded)]
        flat = np.column_stack(columns).ravel()
        return flat[self.used], flat[self.excluded]


def choose_observations(table: Table, read: _Read, exclude: str) -> Observations:
    """Return which observations are fitted, and refuse a faulty cell in a row that would be."""
    size, width = table.rows, len(read["y"])
    every = [values for group in read.values() for values in group]
    is_whole = not exclude and table.outside is None and table.dropped is None
    if width == 1 and is_whole and all(values.is_clean for values in every):
        return Observations(size, width, f"{size:,} of {counted(size, 'row')} used.")

    # Each mask has a row for each y column, since numpy is slow across few columns.
    rows_below = table.skipped.count_after(size) if table.skipped and exclude else 0
    dropped = np.zeros(size, bool) if table.dropped is None else table.dropped
    outside = np.zeros(size, bool) if table.outside is None else table.outside & ~dropped
    excluded = excluded_observations(exclude, size, width, rows_below).T & ~(outside | dropped)
    wanted = ~(excluded | outside | dropped)
    if not wanted.any():
        raise InputError("exclude", "Every row is excluded. Keep some to fit.")
    named, notes = _named_rows(read, np.any(wanted, axis=0), exclude)
    wanted &= ~named
    used, lacking = _without_gaps(read, wanted, exclude, notes)
    if not used.any():
        message = f"No row is left to fit: each has no {lacking}."
        raise InputError(read["y"][0].source.field, message)

    in_use = np.any(used, axis=0)
    lost = np.any(wanted, axis=0) & ~in_use
    if lacking:
        skipped = named_rows(np.flatnonzero((wanted & ~used).any(axis=0)) + 1)
        notes += _many_skipped(every, lost, in_use, lacking, exclude)
        notes.append(Note("rows_skipped", f"Skipped, with no {lacking}: {skipped}."))
    count = np.count_nonzero
    whole_rows = count(excluded.all(axis=0))
    singles = count(excluded) - width * whole_rows
    parts = {
        f"of {counted(int(size - count(dropped | named)), 'row')} used": count(in_use),
        f"{'has' if count(lost) == 1 else 'have'} no {lacking}": count(lost),
        "outside the condition": count(outside),
        "excluded": whole_rows,
        f"single {'reading' if singles == 1 else 'readings'} excluded": singles,
    }
    summary = "; ".join(f"{number:,} {words}" for words, number in parts.items() if number) + "."
    drawn = np.flatnonzero((excluded | outside).T)
    return Observations(size, width, summary, np.flatnonzero(used.T), drawn, tuple(notes))


def _without_gaps(read: _Read, wanted: Mask, exclude: str, notes: list[Note]) -> tuple[Mask, str]:
    """Return the wanted observations that are complete, and the names of the columns with gaps."""
    used, lacking = wanted.copy(), {}
    # y comes last, since a row with no x is no point whatever stands in its y.
    for order, (_, group) in sorted(enumerate(read.items()), key=lambda item: item[1][0] == "y"):
        for place, values in enumerate(group):
            if values.is_clean:
                continue
            own = slice(None) if len(group) == 1 else slice(place, place + 1)
            unused, gaps = ~np.any(used[own], axis=0), np.isnan(values.numbers)
            refuse_faults(values, unused, exclude)
            if values.may_hide_codes:
                notes += question_codes(values.source, np.where(unused, np.nan, values.numbers))
            if (wanted[own] & gaps).any():
                lacking[values.source.name] = order
            used[own] &= ~gaps
    return used, listing(sorted(lacking, key=lacking.__getitem__), 3).replace(" and ", " or ")


def _named_rows(read: _Read, wanted: Mask, exclude: str) -> tuple[Mask, list[Note]]:
    """Return the rows that have a name such as Blank in place of x, and the question about them.

    They stand at an end of the table, or recur. A lone word amid the numbers is a fault.
    """
    x, y = next(iter(read.values()))[0], read["y"][0]
    cells, named = x.source.cells, np.zeros(len(wanted), bool)
    numbers = np.flatnonzero(~np.isnan(x.numbers)) if cells.has(TEXT) else _NONE
    if not x.source.position or x.source.is_label or len(numbers) < 2:
        return named, []
    rows = np.flatnonzero((cells.kinds == TEXT) & wanted & ~np.isnan(y.numbers))
    text = cells[rows].tidy()
    is_apart = (rows < numbers[0]) | (rows > numbers[-1]) | text.is_duplicated().to_numpy()
    named[rows] = is_apart & matches(text, r"(?s)[^\W\d].*")
    if not (names := [*map(quoted, text.filter(named[rows]).unique(maintain_order=True))]):
        return named, []
    message = (
        f"Should the rows labelled {listing(names, 4)} be left out? They have no number for "
        f"{x.source.name}, so they are not fitted. To fit one, give it a number."
    )
    return named, [question(message, *excluding(_CONFIRM, np.flatnonzero(named) + 1, exclude))]


def _many_skipped(
    columns: Sequence[Values], lost: Mask, used: Mask, lacking: str, exclude: str
) -> list[Note]:
    """Return a question if the rows lost to gaps hold a fifth or more of the numbers."""
    numbers = [~np.isnan(values.numbers) for values in columns if not values.source.is_label]
    count, kept = (sum(np.count_nonzero(n & rows) for n in numbers) for rows in (lost, used))
    if count < 2 or 4 * count < kept:
        return []
    rows = np.flatnonzero(lost) + 1
    message = (
        f"Is it right that {len(rows):,} of {len(rows) + used.sum():,} rows have no {lacking}? "
        f"They are not fitted, and hold {count / (count + kept):.0%} of the numbers in use."
    )
    return [question(message, *excluding(_CONFIRM, rows, exclude))]
