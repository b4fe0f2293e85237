"""Which readings are used, excluded or skipped. A reading is one row of one y column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...messages import InputError, Note, counted, listing, named_rows
from ..exclusions import excluded_readings
from ..values.column import Values
from ..values.faults import refuse_faults
from ..values.missing import question_codes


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


def choose_readings(
    read: Mapping[str, Sequence[Values]],
    exclude: str,
    rows_below: int,
    outside: Mask | None,
    dropped: Mask | None,
) -> Readings:
    size, width = shape = len(read["y"][0].numbers), len(read["y"])
    every = [values for group in read.values() for values in group]
    is_whole = not exclude and outside is None and dropped is None
    if width == 1 and is_whole and all(values.is_clean for values in every):
        return Readings(shape, None, np.empty(0, np.int64), _summary(size, size))

    excluded = excluded_readings(exclude, size, width, rows_below)
    dropped = np.zeros(size, bool) if dropped is None else dropped
    outside = np.zeros(size, bool) if outside is None else outside & ~dropped
    excluded &= ~(outside | dropped)[:, None]
    unfitted = excluded | (outside | dropped)[:, None]
    whole_rows: Mask = np.asarray(unfitted.all(axis=1))
    used, skipped, lacking = ~unfitted, np.zeros(size, bool), []
    notes: list[Note] = []
    for group in read.values():
        for place, values in enumerate(group):
            if values.is_clean:
                continue
            is_shared = len(group) == 1
            left_out = whole_rows if is_shared else unfitted[:, place]
            refuse_faults(values, left_out, exclude)
            if values.may_hide_codes:
                notes += question_codes(values.source, np.where(left_out, np.nan, values.numbers))
            gaps = np.isnan(values.numbers) & ~left_out
            used[gaps, slice(None) if is_shared else place] = False
            skipped |= gaps
            if gaps.any():
                lacking.append(values.source.name)
    names = listing(list(dict.fromkeys(lacking)), 3).replace(" and ", " or ")
    if not used.any():
        if unfitted.all():
            raise InputError("exclude", "Every row is excluded. Keep some to fit.")
        raise InputError(read["y"][0].source.field, f"No row is left to fit: each has no {names}.")

    rows_used, rows_excluded = int(used.any(axis=1).sum()), int(excluded.all(axis=1).sum())
    singles = int(excluded.sum()) - width * rows_excluded
    given = size - int(dropped.sum())
    summary = _summary(rows_used, given, names, rows_excluded, singles, int(outside.sum()))
    if lacking:
        rows = named_rows(np.flatnonzero(skipped) + 1)
        notes.append(Note("rows_skipped", f"Skipped, with no {names}: {rows}."))
    drawn = np.flatnonzero(excluded | outside[:, None])
    is_outside = outside[drawn // width]
    return Readings(shape, np.flatnonzero(used), drawn, summary, tuple(notes), is_outside)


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
