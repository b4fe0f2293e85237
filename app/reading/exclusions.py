"""The rows, and the single replicates, that the user leaves out."""

import re

import numpy as np

from ..arrays import Integers, Mask
from ..messages import InputError, Remedy, counted
from .text import quoted

_ENTRY = re.compile(r"([0-9]{1,12})(?:-([0-9]{1,12}))?(?::([0-9]{1,12}))?")
_MOST_CHARACTERS = 200_000
"""Each entry is marked in turn, so a longer list is refused."""
_MOST_RANGES_OFFERED = 200
"""A remedy writes its rows into a field, where nobody could check more ranges than these."""


def excluded_observations(text: str, rows: int, replicates: int = 1, rows_below: int = 0) -> Mask:
    """Return what "3, 7-9, 4:3" names, with a row for each data row and a column for each y.

    The lines below a table are left out anyway, and may be named as if they were its last rows.
    """
    excluded = np.zeros((rows, replicates), bool)
    if len(text) > _MOST_CHARACTERS:
        raise InputError("exclude", "The list of rows is too long. Use ranges, such as 7-9.")
    text = re.sub(r" ?(?:[-–—−]|\.\.|to) ?", "-", re.sub(" ?: ?", ":", " ".join(text.split())))
    for entry in dict.fromkeys(re.findall(r"[^ ,;\[\]]+", text)):
        low, high, replicate = _parts(entry, replicates)
        if low < 1 or high > rows + rows_below:
            raise InputError(
                "exclude",
                f"There is no row {low if low < 1 else high}: the data have "
                f"{counted(rows, 'row')}, counted from 1.",
            )
        excluded[low - 1 : high, slice(None) if replicate is None else replicate - 1] = True
    return excluded


def excluding(label: str, rows: Integers, so_far: str) -> tuple[Remedy, ...]:
    """Return the remedy that excludes these rows too, or none if they are too many to list."""
    rows = np.unique(rows)
    if len(breaks := np.flatnonzero(np.diff(rows) > 1) + 1) > _MOST_RANGES_OFFERED:
        return ()
    ranges = [
        f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run))
        for run in np.split(rows, breaks)
    ]
    return (Remedy(label, {"exclude": ", ".join(filter(None, [so_far, *ranges]))}),)


def _parts(entry: str, replicates: int) -> tuple[int, int, int | None]:
    found = _ENTRY.fullmatch(entry)
    if not found:
        raise InputError(
            "exclude", f"{quoted(entry)} is not a row number. List rows like this: 3, 7-9."
        )
    first, last = int(found[1]), int(found[2] or found[1])
    replicate = int(found[3]) if found[3] else None
    # A colon that cannot name a y column marks a range, as in R.
    if replicate and not found[2] and (replicates == 1 or replicate > max(replicates, first)):
        last, replicate = replicate, None
    if replicate is not None and not 1 <= replicate <= replicates:
        raise InputError(
            "exclude",
            f"{quoted(entry)} names y column {replicate}, but the fit has "
            f"{counted(replicates, 'y column')}.",
        )
    return min(first, last), max(first, last), replicate
