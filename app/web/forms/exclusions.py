"""Exclude or restore one row, or one replicate, in the list that the user typed."""

import re

import numpy as np

from ...arrays import Mask
from ...reading import excluded_observations


def toggled(exclusions: str, observation: str, y_columns: int, most_rows: int) -> str:
    """Return the list with "4" or "4:3" restored if all of it is excluded, and else excluded."""
    named = map(int, re.findall(r"\d{1,12}", f"{exclusions} {observation}"))
    rows = min(max(named, default=1), most_rows // y_columns)
    excluded = excluded_observations(exclusions, rows, y_columns)
    chosen = excluded_observations(observation, rows, y_columns)
    excluded[chosen] = not excluded[chosen].all()
    whole = np.asarray(excluded.all(axis=1))
    singles = [
        f"{run}:{number}"
        for number, column in enumerate(excluded.T, 1)
        for run in _ranges(column & ~whole)
    ]
    return ", ".join(_ranges(whole) + singles)


def whole_rows(exclusions: str) -> str:
    """Return the list without its single replicates, whose numbers count the y columns."""
    entries = re.split(r"[,;]", exclusions)
    return ", ".join(entry.strip() for entry in entries if ":" not in entry)


def _ranges(mask: Mask) -> list[str]:
    rows = np.flatnonzero(mask) + 1
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return [f"{run[0]}-{run[-1]}" if run.size > 1 else f"{run[0]}" for run in runs if run.size]
