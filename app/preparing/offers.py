"""Notice the rows of a blank, a control or unknowns, so that one press can put them to use."""

import re

import numpy as np

from ..messages import Note, Remedy, counted, listing
from ..reading import Table
from ..reading.entries import MOST_ENTRIES
from ..reading.values.cells import DATED, TEXT
from .expressions import rows_labelled
from .unknown_rows import lacks_x, rows_of_unknowns

MOST_ASSAY_ROWS = 20_000
"""Blanks, controls and unknowns belong to assays, and a longer table is spared the search."""
UNKNOWNS_OFFERED = "rows_without_x"

_BLANK = re.compile(
    r"(?i)bla?n?[kc][oh]?|leer(?:wert)?|bianco|branco|(?:back|b)g(?:round)?|background|"
    r"medi(?:um|a)(?: only)?|buffer|no (?:cells|enzyme)"
)
_CONTROL = re.compile(
    r"(?i)(?:vehicle |dmso )?(?:[ck]ontrol+[eo]?|ctr?l)|t[ée]moin|dmso|veh(?:icle)?|untreated|b0"
)
_MOST_LABELS_AS_X = 2
"""More words than this among the values of x are samples, and no blank and control."""


def reference_offers(table: Table, roles: dict[str, list[int]], given: set[str]) -> list[Note]:
    """Return a note that offers the labels of a blank and a control, unless those are `given`."""
    if table.rows > MOST_ASSAY_ROWS or not any(cells.has(TEXT) for cells in table.columns[:50]):
        return []
    found = {field: label for field, label in _labels(table, roles).items() if field not in given}
    actions = {"blank": "Subtract {}", "control": "Set {} as 100%"}
    remedies = [
        Remedy(actions[field].format(label), {field: label}) for field, label in found.items()
    ]
    if len(found) > 1:
        remedies.insert(
            0, Remedy(f"{remedies[0].label}, and set {found['control']} as 100%", found)
        )
    message = (
        f"Some rows are labelled {listing([*found.values()])}, and y is not corrected by them."
    )
    return [Note("reference_rows", message, remedies=tuple(remedies))] if found else []


def unknowns_offer(table: Table, roles: dict[str, list[int]]) -> list[Note]:
    """Return a note that offers to read the rows with no x as unknowns, if there are any."""
    x = table.columns[next(iter(roles.values()))[0]]
    if table.rows > MOST_ASSAY_ROWS or x.is_plain or x.has(DATED) or "x2" in roles:
        return []
    if not 0 < (count := int(rows_of_unknowns(table, roles).sum())) <= MOST_ENTRIES:
        return []
    message = f"{counted(count, 'row')} {'has' if count == 1 else 'have'} a reading and no x."
    remedy = Remedy("Find their x, as unknowns", {"unknown_rows": "on"})
    return [Note(UNKNOWNS_OFFERED, message, remedies=(remedy,))]


def _labels(table: Table, roles: dict[str, list[int]]) -> dict[str, str]:
    """Return the label of the blank and of the control, by field.

    Their rows have no x, or only one. Where the words are not known ones, the readings decide: the
    blank is the one that reads lower than the data do.
    """
    x, y = next(iter(roles.values()))[0], table.columns[roles["y"][0]].plain
    has_no_x, doses = lacks_x(table, roles), table.columns[x].plain
    typical = np.nanmedian(y[~has_no_x]) if np.isfinite(y[~has_no_x]).any() else np.nan
    found: dict[str, str] = {}
    for index, cells in enumerate(table.columns[:50]):
        if not cells.has(TEXT) or index in roles["y"]:
            continue
        words = cells.tidy(cells.kinds == TEXT).unique(maintain_order=True)[:500].to_list()
        is_among_x = index == x and len(words) <= _MOST_LABELS_AS_X and not table.is_text(x)
        for word in words:
            field = (
                "blank" if _BLANK.fullmatch(word) else "control" if _CONTROL.fullmatch(word) else ""
            )
            if not (field or is_among_x):
                continue
            rows = rows_labelled(table, index, word)
            if has_no_x[rows].all() or (field and np.ptp(doses[rows & ~has_no_x]) == 0):
                found.setdefault(field or ("blank" if y[rows][0] < typical else "control"), word)
    return dict(sorted(found.items()))
