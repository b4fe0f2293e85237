"""Notice the rows of a blank, a control or unknowns, so that one press can put them to use."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..messages import Note, Remedy, counted, listing
from ..reading import Dataset, Table
from ..reading.entries import MOST_ENTRIES
from ..reading.values.cells import DATED, TEXT
from .scope import rows_labelled
from .unknown_rows import lacks_x, rows_of_unknowns

MOST_ASSAY_ROWS = 20_000
"""Blanks, controls and unknowns belong to assays, and a longer table is spared the search."""
REFERENCES_OFFERED, UNKNOWNS_OFFERED = "reference_rows", "rows_without_x"

_BLANK = re.compile(
    r"(?i)bla?n?[kc][oh]?|leer(?:wert)?|bianco|branco|bk?g|background|"
    r"medi(?:um|a)(?: only)?|buffer|no (?:cells|enzyme)"
)
_CONTROL = re.compile(
    r"(?i)(?:vehicle |dmso )?(?:[ck]ontrol+[eo]?|ctr?l)|t[ée]moin|dmso|veh(?:icle)?|untreated|b0"
)
_MOST_COLUMNS, _MOST_WORDS = 50, 500
_NEAR_THE_END = 0.1
"""As a share of the range of y. The ends of a curve lie within noise of its blank and control."""
_MOST_LABELS_AS_X = 2
"""More words than this among the values of x are samples, and no blank and control."""


@dataclass(frozen=True)
class ReferenceOffer:
    labels: Mapping[str, str]
    """The label of the blank and that of the control, by field."""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        actions = {"blank": "Subtract {}", "control": "Set {} as 100%"}
        each = [
            Remedy(actions[name].format(text), {name: text}) for name, text in self.labels.items()
        ]
        both = f"{each[0].label}, and set {self.labels['control']} as 100%" if each[1:] else ""
        return (Remedy(both, self.labels), *each) if both else tuple(each)

    def answers(self, message: str) -> bool:
        """Return whether a question or a refusal is about these labels."""
        return any(f"“{label}”" in message for label in self.labels.values())

    def among(self, notes: Sequence[Note]) -> tuple[Note, ...]:
        """Return the notes with the offer as a further answer to a question, or as a note."""
        for place, note in enumerate(notes):
            if note.code == "question" and self.answers(note.message):
                asked = replace(note, remedies=(*self.remedies, *note.remedies))
                return (*notes[:place], asked, *notes[place + 1 :])
        labels = listing([*self.labels.values()])
        message = f"Some rows are labelled {labels}, and y is not corrected by them."
        return (*notes, Note(REFERENCES_OFFERED, message, remedies=self.remedies))


def reference_offer(
    table: Table, roles: dict[str, list[int]], given: Collection[str]
) -> ReferenceOffer | None:
    """Return the blank and the control that the labels show, other than the fields `given`."""
    if table.rows > MOST_ASSAY_ROWS or not any(
        each.has(TEXT) for each in table.columns[:_MOST_COLUMNS]
    ):
        return None
    found = {field: label for field, label in _labels(table, roles).items() if field not in given}
    return ReferenceOffer(found) if found else None


def unknowns_offer(table: Table, roles: dict[str, list[int]], dataset: Dataset) -> list[Note]:
    """Return a note that offers to read the rows with no x as unknowns, if any were passed over."""
    x = table.columns[next(iter(roles.values()))[0]]
    if table.rows > MOST_ASSAY_ROWS or x.is_plain or x.has(DATED) or len(dataset.predictors) > 1:
        return []
    rows = np.flatnonzero(rows_of_unknowns(table, roles)) + 1
    if not 0 < (count := len(np.setdiff1d(rows, dataset.rows))) <= MOST_ENTRIES:
        return []
    message = f"{counted(count, 'row')} {'has' if count == 1 else 'have'} a reading and no x."
    remedy = Remedy("Find their x, as unknowns", {"unknown_rows": "on"})
    return [Note(UNKNOWNS_OFFERED, message, remedies=(remedy,))]


def _labels(table: Table, roles: dict[str, list[int]]) -> dict[str, str]:
    """Return the label of the blank and of the control, by field. Their rows have one x or none.

    Among the values of x, any word will do if its rows read as low or as high as the data go.
    """
    x, y = next(iter(roles.values()))[0], table.columns[roles["y"][0]].plain
    has_no_x, doses = lacks_x(table, roles), table.columns[x].plain
    found: dict[str, str] = {}
    for index, cells in enumerate(table.columns[:_MOST_COLUMNS]):
        if not cells.has(TEXT) or index in roles["y"]:
            continue
        words = cells.tidy(cells.kinds == TEXT).unique(maintain_order=True)[:_MOST_WORDS].to_list()
        is_among_x = index == x and len(words) <= _MOST_LABELS_AS_X and not table.is_text(x)
        for word in words:
            field = (
                "blank" if _BLANK.fullmatch(word) else "control" if _CONTROL.fullmatch(word) else ""
            )
            if not (field or is_among_x):
                continue
            rows = rows_labelled(table, index, word)
            if has_no_x[rows].all() or np.ptp(doses[rows & ~has_no_x]) == 0:
                found.setdefault(field or _by_reading(y[rows][0], y[~has_no_x]), word)
    return {field: found[field] for field in ("blank", "control") if field in found}


def _by_reading(reading: float, data: Floats) -> str:
    """Return "blank" for a reading at the foot of the data, "control" at their top, or else ""."""
    low, high = np.fmin.reduce(data, initial=np.inf), np.fmax.reduce(data, initial=-np.inf)
    margin = _NEAR_THE_END * (high - low)
    return "blank" if reading <= low + margin else "control" if reading >= high - margin else ""
