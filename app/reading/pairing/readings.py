"""Which readings are used, excluded or skipped. A reading is one row of one y column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...messages import InputError, Note, counted, listing, named_rows, question
from ..exclusions import excluded_readings, excluding
from ..tables.table import Table
from ..text import quoted
from ..values.cells import TEXT
from ..values.column import Values
from ..values.faults import refuse_faults
from ..values.missing import question_codes
from ..values.patterns import matches


@dataclass(frozen=True)
class Readings:
    shape: tuple[int, int]
    """Data rows by y columns. Readings are counted along the rows."""
    used: Integers | None
    """None where there is one y column, and all of it is used."""
    excluded: Integers
    summary: str
    notes: tuple[Note, ...] = ()
    is_outside: Mask = field(default_factory=lambda: np.empty(0, bool))

    @property
    def rows(self) -> Integers:
        if self.used is None:
            return np.arange(1, self.shape[0] + 1)
        return self.used // self.shape[1] + 1

    @property
    def excluded_rows(self) -> Integers:
        return self.excluded // self.shape[1] + 1

    def replicates(self) -> tuple[Integers, Integers]:
        return np.asarray(self.used) % self.shape[1], self.excluded % self.shape[1]

    def pick(self, columns: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The used and the excluded readings' values, from one column or one for each y column."""
        if self.used is None:
            return np.require(columns[0], requirements="W"), np.empty(0)
        if len(columns) == 1:
            width = self.shape[1]
            return columns[0][self.used // width], columns[0][self.excluded // width]
        flat = np.column_stack(columns).ravel()
        return flat[self.used], flat[self.excluded]


def choose_readings(table: Table, read: Mapping[str, Sequence[Values]], exclude: str) -> Readings:
    """Return which observations are fitted, and refuse a faulty cell in a row that would be."""
    size, width = shape = table.rows, len(read["y"])
    every = [values for group in read.values() for values in group]
    is_whole = not exclude and table.outside is None and table.dropped is None
    if width == 1 and is_whole and all(values.is_clean for values in every):
        return Readings(shape, None, np.empty(0, np.int64), _summary(size, size))

    rows_below = table.skipped.count_after(size) if table.skipped and exclude else 0
    dropped = np.zeros(size, bool) if table.dropped is None else table.dropped
    outside = np.zeros(size, bool) if table.outside is None else table.outside & ~dropped
    excluded = excluded_readings(exclude, size, width, rows_below) & ~(outside | dropped)[:, None]
    wanted = ~(excluded | (outside | dropped)[:, None])
    if not wanted.any():
        raise InputError("exclude", "Every row is excluded. Keep some to fit.")
    named, notes = _named_rows(read, np.asarray(wanted.any(axis=1)), exclude)
    used, lacking, doubts = _without_gaps(read, wanted & ~named[:, None], exclude)
    skipped = np.flatnonzero((wanted & ~used).any(axis=1) & ~named) + 1
    names = listing(lacking, 3).replace(" and ", " or ")
    if not used.any():
        raise InputError(read["y"][0].source.field, f"No row is left to fit: each has no {names}.")

    in_use, rows_excluded = np.asarray(used.any(axis=1)), int(excluded.all(axis=1).sum())
    singles = int(excluded.sum()) - width * rows_excluded
    given = size - int(np.count_nonzero(dropped | named))
    summary = _summary(int(in_use.sum()), given, names, rows_excluded, singles, int(outside.sum()))
    if lacking:
        message = f"Skipped, with no {names}: {named_rows(skipped)}."
        doubts.append(Note("rows_skipped", message))
        lost = np.asarray(wanted.any(axis=1) & ~in_use & ~named)
        notes += _many_skipped(every, lost, in_use, names, exclude)
    drawn = np.flatnonzero(excluded | outside[:, None])
    return Readings(
        shape, np.flatnonzero(used), drawn, summary, (*notes, *doubts), outside[drawn // width]
    )


def _without_gaps(
    read: Mapping[str, Sequence[Values]], wanted: Mask, exclude: str
) -> tuple[Mask, list[str], list[Note]]:
    """Return the wanted observations that are complete, the columns with gaps, and any doubts."""
    used, lacking, notes = wanted.copy(), [], []
    # A row with no x is no point, whatever stands in its y.
    for _, group in sorted(read.items(), key=lambda item: item[0] == "y"):
        for place, values in enumerate(group):
            if values.is_clean:
                continue
            own = slice(None) if len(group) == 1 else slice(place, place + 1)
            unused = np.asarray(~used[:, own].any(axis=1))
            refuse_faults(values, unused, exclude)
            if values.may_hide_codes:
                notes += question_codes(values.source, np.where(unused, np.nan, values.numbers))
            gaps = np.isnan(values.numbers)
            if wanted[gaps, own].any():
                lacking.append(values.source.name)
            used[gaps, own] = False
    order = dict.fromkeys(values.source.name for group in read.values() for values in group)
    return used, [name for name in order if name in lacking], notes


def _named_rows(
    read: Mapping[str, Sequence[Values]], wanted: Mask, exclude: str
) -> tuple[Mask, list[Note]]:
    """Return the rows that have a name such as Blank in place of x, and the question about them.

    They stand at an end of the table, or recur. A lone word amid the numbers is a fault.
    """
    x, y = next(iter(read.values()))[0], read["y"][0]
    cells, named = x.source.cells, np.zeros(len(wanted), bool)
    numbers = np.flatnonzero(~np.isnan(x.numbers)) if cells.has(TEXT) else np.empty(0)
    if not x.source.position or x.source.is_label or len(numbers) < 2:
        return named, []
    rows = np.flatnonzero((cells.kinds == TEXT) & wanted & ~np.isnan(y.numbers))
    text = cells[rows].tidy()
    is_apart = (rows < numbers[0]) | (rows > numbers[-1]) | text.is_duplicated().to_numpy()
    named[rows] = is_apart & matches(text, r"(?s)[^\W\d].*")
    if not named.any():
        return named, []
    names = listing(
        [quoted(name) for name in text.filter(named[rows]).unique(maintain_order=True)], 4
    )
    message = (
        f"Should the rows labelled {names} be left out? They have no number for {x.source.name}, "
        "so they are not fitted. To fit one, give it a number."
    )
    return named, [
        question(message, *excluding("Yes, leave them out", np.flatnonzero(named) + 1, exclude))
    ]


def _many_skipped(
    columns: Sequence[Values], lost: Mask, used: Mask, lacking: str, exclude: str
) -> list[Note]:
    """Return a question if the rows lost to gaps hold a fifth or more of the numbers."""
    numbers = [~np.isnan(values.numbers) for values in columns if not values.source.is_label]
    count, kept = (
        sum(int(np.count_nonzero(each & rows)) for each in numbers) for rows in (lost, used)
    )
    if count < 2 or 4 * count < kept:
        return []
    rows = np.flatnonzero(lost) + 1
    message = (
        f"Is it right that {len(rows):,} of {len(rows) + used.sum():,} rows have no {lacking}? "
        f"They are not fitted, and hold {count / (count + kept):.0%} of the numbers in use."
    )
    return [question(message, *excluding("Yes, leave them out", rows, exclude))]


def _summary(
    used: int, given: int, lacking: str = "", excluded: int = 0, singles: int = 0, outside: int = 0
) -> str:
    parts = [f"{used:,} of {counted(given, 'row')} used"]
    if (missing := given - used - excluded - outside) and lacking:
        parts.append(f"{missing:,} {'has' if missing == 1 else 'have'} no {lacking}")
    if outside:
        parts.append(f"{outside:,} outside the condition")
    if excluded:
        parts.append(f"{excluded:,} excluded")
    if singles:
        parts.append(f"{counted(singles, 'single reading')} excluded")
    return "; ".join(parts) + "."
