"""Columns of equal length to a Dataset: rows stay paired while some are skipped or excluded."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..messages import InputError, Note, counted, listing
from .conventions import Conventions
from .dataset import Column, Dataset
from .notes import date_note, skipped_note, style_notes, summary
from .numbers import SMALLEST
from .text import quoted
from .values import Source, Values, read_column, refuse_faults

ERROR_FIELDS = ("x_error", "y_error")
_RANGE = re.compile(r"([0-9]{1,12})(?:-([0-9]{1,12}))?")
_MOST_EXCLUSION_CHARACTERS = 200_000


def pair_rows(
    roles: Mapping[str, Sequence[Source]], conventions: Conventions, notes: Sequence[Note] = ()
) -> Dataset:
    """`roles` gives the source of each field, predictors first; y may have several replicates."""
    size = len(roles["y"][0].cells)
    excluded = row_mask(conventions.choices.exclude, size)
    read = {
        role: [read_column(source, conventions) for source in sources]
        for role, sources in roles.items()
    }
    every = [values for group in read.values() for values in group]
    for values in every:
        refuse_faults(values, excluded)

    # Masks have a row for each data row and a column for each replicate.
    gaps = [np.isnan(values.numbers) & ~excluded for values in every]
    dropped = np.repeat(excluded[:, None], len(roles["y"]), axis=1)
    used = ~dropped
    for group in read.values():
        used &= ~np.isnan(_side_by_side([values.numbers for values in group]))
    lacking = [values.source.name for values, gap in zip(every, gaps, strict=True) if gap.any()]
    names = listing(lacking, 3).replace(" and ", " or ")
    if not used.any():
        if excluded.all():
            raise InputError("exclude", "Every row is excluded. Keep some to fit.")
        raise InputError(roles["y"][0].field, f"No row is left to fit: each has no {names}.")

    columns = {role: _column(role, group, used, dropped) for role, group in read.items()}
    rows_used = int(np.count_nonzero(used.any(axis=1)))
    rows_excluded = int(np.count_nonzero(excluded))
    told = [*notes, *style_notes(every)]
    told += [note for role, group in read.items() for note in date_note(columns[role], group[0])]
    if lacking:
        told.insert(0, skipped_note(np.flatnonzero(np.any(gaps, axis=0)) + 1, names))
    return Dataset(
        response=columns.pop("y"),
        x_error=columns.pop("x_error", None),
        y_error=columns.pop("y_error", None),
        predictors=tuple(columns.values()),
        rows=_row_numbers(used),
        excluded_rows=_row_numbers(dropped),
        rows_given=size,
        summary=summary(rows_used, size, size - rows_used - rows_excluded, names, rows_excluded),
        notes=tuple(told),
    )


def _row_numbers(marked: Mask) -> Integers:
    rows = np.flatnonzero(marked)
    if marked.shape[1] > 1:
        rows //= marked.shape[1]
    rows += 1
    return rows


def _side_by_side(columns: Sequence[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.column_stack(columns)


def _column(role: str, group: Sequence[Values], used: Mask, dropped: Mask) -> Column:
    first = group[0]
    origin = None
    if dated := next((values for values in group if values.moments is not None), None):
        if len(group) > 1 or role in ERROR_FIELDS:
            raise InputError(
                dated.source.field, f"{dated.source.name} holds dates, where numbers are needed."
            )
        origin = np.asarray(dated.moments)[used.any(axis=1)].min().item()
    side_by_side = _side_by_side([values.counted_from(origin) for values in group])
    numbers = np.broadcast_to(side_by_side, used.shape).ravel()
    kept = numbers.copy() if used.all() else numbers[used.ravel()]
    if 0 < max(kept.max(), -kept.min()) < SMALLEST:
        raise InputError(
            first.source.field,
            f"The numbers in {first.source.name} are all smaller than {SMALLEST:g}, too small to "
            "calculate with. Give them in a smaller unit.",
        )
    return Column(
        field=role,
        heading=", ".join(values.source.heading for values in group if values.source.heading),
        values=kept,
        excluded_values=numbers[dropped.ravel()],
        date_origin=origin,
        is_time_of_day=first.is_time_of_day,
        positions=tuple(values.source.position for values in group if values.source.position),
        decimal=first.decimal,
        date_order=first.date_order,
    )


def row_mask(text: str, size: int) -> Mask:
    """The rows that text such as "3, 7-9" names."""
    excluded = np.zeros(size, bool)
    if len(text) > _MOST_EXCLUSION_CHARACTERS:
        raise InputError("exclude", "The list of rows is too long. Use ranges, such as 7-9.")
    ranges = re.sub(r" ?(?:[-–—−:]|\.\.|to) ?", "-", " ".join(text.split()))
    for entry in dict.fromkeys(re.findall(r"[^ ,;\[\]]+", ranges)):
        found = _RANGE.fullmatch(entry)
        if not found:
            raise InputError(
                "exclude", f"{quoted(entry)} is not a row number. List rows like this: 3, 7-9."
            )
        low, high = sorted(int(end) for end in (found[1], found[2] or found[1]))
        if low < 1 or high > size:
            raise InputError(
                "exclude",
                f"There is no row {low if low < 1 else high}: the data have "
                f"{counted(size, 'row')}, counted from 1.",
            )
        excluded[low - 1 : high] = True
    return excluded


def check_size(size: int | None, found: int, what: str) -> None:
    if size is not None and size != found:
        raise InputError(
            "n",
            f"The array size is {size}, but {what} has {counted(found, 'row')}. Correct the "
            "size, or leave it empty.",
        )
