"""Notice the rows of a blank, a control or unknowns, and offer to use them in one press."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Mask
from ..messages import Note, Remedy, counted, listing
from ..reading import Dataset
from ..reading.entries import MOST_ENTRIES
from ..reading.values.cells import DATED
from .raw_data import RawData
from .scope import rows_labelled, words_in
from .unknown_rows import rows_of_unknowns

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
_WORDS = {"blank": _BLANK, "control": _CONTROL}
_COLUMNS_SEARCHED = 50
"""Labels stand near the left of even a wide table."""
_NEAR_THE_END = 0.1
"""A curve's ends lie within this share of y's range of its blank and control, but for noise."""
_MOST_LABELS_AS_X = 2
"""More words than this among the values of x are samples, and no blank and control."""


@dataclass(frozen=True)
class ReferenceOffer:
    """The offer to correct y by rows that are labelled as a blank or a control."""

    labels: Mapping[str, str]
    """The label of the blank and that of the control, by field."""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """A button for each of the two, after one for both if there are both."""
        actions = {"blank": "Subtract {}", "control": "Set {} as 100%"}
        each = [Remedy(actions[key].format(text), {key: text}) for key, text in self.labels.items()]
        if len(each) == 1:
            return tuple(each)
        both = "Subtract {blank}, and set {control} as 100%".format(**self.labels)
        return Remedy(both, self.labels), *each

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


def reference_offer(raw: RawData, given: Collection[str]) -> ReferenceOffer | None:
    """Return the blank and the control that the labels show, other than the fields `given`."""
    found = _labels(raw) if raw.table.rows <= MOST_ASSAY_ROWS else {}
    labels = {key: found[key] for key in _WORDS if key in found and key not in given}
    return ReferenceOffer(labels) if labels else None


def unknowns_offer(raw: RawData, dropped: Mask | None, dataset: Dataset) -> Note | None:
    """Return a note that offers to take the rows with no x as unknowns, if any were passed over."""
    table, x = raw.table, raw.table.columns[raw.x]
    is_assay = table.rows <= MOST_ASSAY_ROWS and len(dataset.predictors) == 1 and not table.lists
    if not is_assay or x.is_plain or x.has(DATED):
        return None
    rows = np.flatnonzero(rows_of_unknowns(raw, dropped)) + 1
    if not 0 < (count := len(np.setdiff1d(rows, dataset.rows))) <= MOST_ENTRIES:
        return None
    message = f"{counted(count, 'row')} {'has' if count == 1 else 'have'} a reading and no x."
    remedy = Remedy("Find their x, as unknowns", {"unknown_rows": "on"})
    return Note(UNKNOWNS_OFFERED, message, remedies=(remedy,))


def _labels(raw: RawData) -> dict[str, str]:
    """Return the label of the blank and of the control, by field. Their rows have one x or none.

    Among the values of x, any word will do if its rows are as low or as high as the data go.
    """
    table = raw.table
    found: dict[str, str] = {}
    for index, cells in enumerate(table.columns[:_COLUMNS_SEARCHED]):
        words = [] if index in raw.ys else words_in(cells)
        is_among_x = (
            index == raw.x and 0 < len(words) <= _MOST_LABELS_AS_X and not table.is_text(index)
        )
        for word in words:
            field = next((name for name, usual in _WORDS.items() if usual.fullmatch(word)), "")
            if not (field or is_among_x):
                continue
            x, y = table.columns[raw.x].plain, table.columns[raw.ys[0]].plain
            rows, has_x = rows_labelled(cells, word), ~raw.lacks_x
            if not has_x[rows].any() or np.ptp(x[rows & has_x]) == 0:
                found.setdefault(field or _by_signal(y[rows][0], y[has_x]), word)
    return found


def _by_signal(signal: float, data: Floats) -> str:
    """Return "blank" for a signal at the foot of the data, "control" at their top, or else ""."""
    low, high = np.fmin.reduce(data, initial=np.inf), np.fmax.reduce(data, initial=-np.inf)
    margin = _NEAR_THE_END * (high - low)
    if signal <= low + margin:
        return "blank"
    return "control" if signal >= high - margin else ""
