"""Take the rows that have a reading and no x as the unknowns."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from ..arrays import Mask
from ..reading import Choices, Column, Table, UnknownRoles, Unknowns, unknowns_of
from ..reading.entries import check_count
from ..reading.tables.columns.signals import is_dilution
from ..reading.values.cells import MISSING, TEXT
from .ownership import Ownership
from .plate_maps import BLANK
from .plates import plate_of

_WELL = r"^[A-P][0-2]?[0-9]$"


def lacks_x(table: Table, roles: dict[str, list[int]]) -> Mask:
    """Return the rows whose x is empty or a name. A mistyped number, such as 1o.5, is neither."""
    cells = table.columns[next(iter(roles.values()))[0]]
    lacking: Mask = cells.kinds <= MISSING
    if cells.has(TEXT):
        is_word = cells.text.str.contains(r"^\W*[^\W\d]").fill_null(False).to_numpy()
        lacking |= (cells.kinds == TEXT) & is_word
    return lacking


def rows_of_unknowns(table: Table, roles: dict[str, list[int]]) -> Mask:
    """Return the rows with a reading and no x, other than those of a blank or a control."""
    has_y = np.any([table.columns[index].kinds > MISSING for index in roles["y"]], axis=0)
    rows: Mask = lacks_x(table, roles) & has_y
    if (plate := plate_of(table)) and plate.has_unknowns:
        rows &= [name.lower() != BLANK.lower() for name, _ in plate.samples]
    return rows if table.dropped is None else rows & ~table.dropped


def unknowns_by_group(
    table: Table,
    roles: dict[str, list[int]],
    rows: Mask,
    ownership: Ownership,
    like: Column,
    choices: Choices,
) -> dict[str, Unknowns]:
    """Return each group's unknowns among these rows: its own, and those that have no group."""
    check_count(int(rows.sum()), "unknown_rows")
    columns, found = _unknown_roles(table, roles, rows), {}
    places, owners = np.flatnonzero(rows), ownership.codes[rows]
    for code, name in enumerate(ownership.names):
        is_served = (owners == code) | (owners < 0)
        if is_served.any():
            chosen = np.zeros(table.rows, bool)
            chosen[places[is_served.any(axis=1)]] = True
            own = replace(columns, signals=[*compress(roles["y"], is_served.any(axis=0))])
            unknowns = unknowns_of(table, own, like, choices, chosen)
            found[name] = _in_natural_order(unknowns) if plate_of(table) else unknowns
    return found


def _unknown_roles(table: Table, roles: dict[str, list[int]], rows: Mask) -> UnknownRoles:
    """Return the columns of the unknowns' names, readings and dilutions.

    The names are in the column that has the most labels that only these rows have. Wells name
    them only where nothing else does, since duplicates lie in different wells.
    """
    taken = {*roles["y"], *roles.get("group", ())}
    others = [index for index in range(len(table.columns)) if index not in taken]
    dilution = next((i for i in others if is_dilution(table, i)), None)

    def merit(index: int) -> tuple[bool, int]:
        labels = table.columns[index][rows].text
        own = set(labels) - set(table.columns[index][~rows].text.unique())
        return not labels.str.contains(_WELL).all(), len(own)

    worded = [i for i in others if i != dilution and table.columns[i][rows].has(TEXT)]
    return UnknownRoles(max(worded, key=merit, default=None), roles["y"], dilution)


def _in_natural_order(unknowns: Unknowns) -> Unknowns:
    """Return the unknowns sorted by name, with S2 before S10."""

    def key(place: int) -> list[str]:
        parts = re.split(r"(\d+)", unknowns.names[place].lower())
        return [part.zfill(12) if part.isdecimal() else part for part in parts]

    order = sorted(range(len(unknowns.names)), key=key)
    return replace(
        unknowns,
        names=tuple(unknowns.names[place] for place in order),
        means=unknowns.means[order],
        counts=unknowns.counts[order],
        cvs=unknowns.cvs[order],
        dilutions=unknowns.dilutions[order],
    )
