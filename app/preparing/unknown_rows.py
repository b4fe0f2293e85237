"""Take the rows that have a signal and no x as the unknowns."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from ..arrays import Mask
from ..reading import Dataset, UnknownRoles, Unknowns, unknowns_of
from ..reading.entries import check_count
from ..reading.unknowns import is_dilution
from ..reading.values.cells import MISSING, TEXT
from .plates import BLANK, plate_of
from .raw_data import RawData, group_names
from .scope import in_any

_WELL = r"^[A-P][0-2]?[0-9]$"
_ARRAYS = ("means", "counts", "cvs", "dilutions")
"""What `Unknowns` holds for each sample, beside its name."""


def rows_of_unknowns(raw: RawData, dropped: Mask | None) -> Mask:
    """Return the rows with a signal and no x, but for those `dropped` as a blank or a control."""
    table = raw.table
    rows = raw.lacks_x & in_any(table.rows, [table.columns[i].kinds > MISSING for i in raw.ys])
    if (plate := plate_of(table)) and plate.has_unknowns:
        rows &= [name.lower() != BLANK.lower() for name, _ in plate.samples]
    return rows if dropped is None else rows & ~dropped


def unknowns_by_group(raw: RawData, rows: Mask, dataset: Dataset) -> dict[str, Unknowns]:
    """Return each group's unknowns among these rows: its own, and those that have no group."""
    check_count(int(rows.sum()), "unknown_rows")
    columns, found = _unknown_roles(raw, rows), {}
    places, owners = np.flatnonzero(rows), raw.owners(dataset)[rows]
    for code, name in enumerate(group_names(dataset)):
        is_served = (owners == code) | (owners < 0)
        if is_served.any():
            chosen = np.zeros(raw.table.rows, bool)
            chosen[places[is_served.any(axis=1)]] = True
            own = replace(columns, signals=[*compress(raw.ys, is_served.any(axis=0))])
            unknowns = unknowns_of(raw.table, own, dataset.response, raw.choices, chosen)
            found[name] = _in_natural_order(unknowns) if plate_of(raw.table) else unknowns
    return found


def joined(first: Unknowns, second: Unknowns) -> Unknowns:
    """Return the samples of both."""
    arrays = {name: np.append(getattr(first, name), getattr(second, name)) for name in _ARRAYS}
    return Unknowns(names=first.names + second.names, notes=first.notes + second.notes, **arrays)


def _unknown_roles(raw: RawData, rows: Mask) -> UnknownRoles:
    """Return the columns of the unknowns' names, signals and dilutions.

    The names are in the column that has the most labels that only these rows have. Wells name
    them only where nothing else does, since duplicates lie in different wells.
    """
    table, taken = raw.table, {*raw.ys, *raw.roles.columns.get("group", ())}
    others = [index for index in range(len(table.columns)) if index not in taken]
    dilution = next((i for i in others if is_dilution(table, i)), None)

    def merit(index: int) -> tuple[bool, int]:
        labels = table.columns[index][rows].text
        own = set(labels) - set(table.columns[index][~rows].text.unique())
        return not labels.str.contains(_WELL).all(), len(own)

    worded = [i for i in others if i != dilution and table.columns[i][rows].has(TEXT)]
    return UnknownRoles(max(worded, key=merit, default=None), raw.ys, dilution)


def _in_natural_order(unknowns: Unknowns) -> Unknowns:
    """Return the unknowns sorted by name, with S2 before S10."""

    def key(place: int) -> list[str]:
        parts = re.split(r"(\d+)", unknowns.names[place].lower())
        return [part.zfill(12) if part.isdecimal() else part for part in parts]

    order = sorted(range(len(unknowns.names)), key=key)
    arrays = {name: getattr(unknowns, name)[order] for name in _ARRAYS}
    return replace(unknowns, names=tuple(unknowns.names[place] for place in order), **arrays)
