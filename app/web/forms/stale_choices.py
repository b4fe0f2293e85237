"""Exclusions, typed uncertainties and answers belong to one set of values, and go when it goes."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from ...analysis.inputs import FIELDS
from ...messages import InputError
from ...reading import Dataset
from .controls import Scope, fields_in
from .draft import Draft
from .lists import filled_lists
from .memory import ValueMemory, checksum, is_mostly_among, lines_of, sample_of

_REASON = "the data have changed"
_LISTED_BY_ROW = {"x_error", "y_error", "group", "subject", "trials"}
_CHARACTERS_COMPARED = 100_000  # Of a list, which is split whole, and may hold a million values.


def mark_stale_choices(draft: Draft) -> None:
    """Keep the choices that were made for other values out of the request."""
    before = draft.memory.values
    if not (carried := draft.carried_over(before.choices)):
        return
    is_same = draft.reads_file or is_mostly_among(before.lines, _lines(draft))
    if not is_same or _source_checksum(draft) != before.source:
        draft.stale = carried
    elif before.sorted_text and _is_edited(draft) and _sorted_checksum(draft) == before.sorted_text:
        draft.stale = [name for name in carried if name in _LISTED_BY_ROW]


def excludes_other_values(draft: Draft, dataset: Dataset | None) -> bool:
    """Return whether an edit may have put other values in the rows that are excluded.

    `dataset` is what was read with those rows excluded, or None if that was refused.
    """
    before = draft.memory.values
    if "exclude" in draft.stale or "exclude" not in draft.carried_over(before.choices):
        return False
    return _is_edited(draft) and (dataset is None or _excluded_checksum(dataset) != before.excluded)


def forget_stale_choices(draft: Draft, error: InputError | None) -> None:
    """Clear them from the form once the new values are fitted, or are being asked about."""
    if error is None:
        draft.forget(draft.stale, _REASON)
    elif error.remedies or error.field in draft.stale:
        answers = [name for name in draft.stale if name in FIELDS and FIELDS[name].choices]
        draft.forget(answers, _REASON)
        for name in answers:
            del draft.memory.values.choices[name]


def remember_values(draft: Draft, dataset: Dataset) -> None:
    """Note the values that were fitted, if any choice belongs to them."""
    if not (choices := draft.choices(fields_in(Scope.VALUES))):
        draft.memory.values = ValueMemory()
        return
    draft.memory.values = ValueMemory(
        choices,
        _source_checksum(draft),
        sample_of(_lines(draft)),
        _text_checksum(draft),
        _sorted_checksum(draft) if _LISTED_BY_ROW & choices.keys() else 0,
        _excluded_checksum(dataset),
    )


def _texts(draft: Draft) -> list[str]:
    names = ["table"] if draft.uses_table else filled_lists(draft.fields)
    return [draft.fields.get(name, "") for name in names]


def _lines(draft: Draft) -> Iterable[str]:
    """Return a table's lines, or each value of the first list beside its y."""
    if draft.uses_table:
        return lines_of(draft.fields.get("table", ""))
    texts = _texts(draft) or [""]
    return map(" ".join, zip(_entries(texts[0]), _entries(texts[-1]), strict=False))


def _entries(text: str) -> list[str]:
    entries = re.split(r"[,;]?\s+|;", text[:_CHARACTERS_COMPARED].strip())
    return entries if len(entries) > 2 else re.split(r"[,;\s]+", " ".join(entries))


def _is_edited(draft: Draft) -> bool:
    return _text_checksum(draft) != draft.memory.values.text


def _text_checksum(draft: Draft) -> int:
    return checksum(*_texts(draft), draft.part("layout"))


def _sorted_checksum(draft: Draft) -> int:
    return checksum(*sorted(_lines(draft)))


def _source_checksum(draft: Draft) -> int:
    if not draft.uses_table:
        return 0
    file = crc32(draft.file or b"") if draft.reads_file else draft.memory.source.file
    return checksum(str(file), draft.part("sheet"), draft.part("block"))


def _excluded_checksum(dataset: Dataset) -> int:
    values = np.array([each.excluded_values for each in (dataset.predictors[0], dataset.response)])
    return crc32(np.nan_to_num(values[:, ~dataset.is_outside]).tobytes())
