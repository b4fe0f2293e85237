"""Exclusions, typed uncertainties and answers belong to one set of values, and go when it goes."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from ...analysis.inputs import FIELDS
from ...arrays import Mask
from ...messages import InputError
from ...reading import Dataset, excluded_observations
from .controls import Scope, fields_in
from .draft import Draft
from .fields import filled_lists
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


def toggle_exclusion(draft: Draft, observation: str) -> None:
    """Exclude a row or a replicate, such as "4" or "4:3", or restore it if all of it is out."""
    typed = "" if "exclude" in draft.stale else draft.fields.get("exclude", "")
    draft.stale = [name for name in draft.stale if name != "exclude"]
    y_columns = min(max(draft.memory.y_columns, 1), draft.limits.groups)
    named = map(int, re.findall(r"\d{1,12}", f"{typed} {observation}"))
    rows = min(max(named, default=1), draft.limits.rows // y_columns)
    try:
        excluded = excluded_observations(typed, rows, y_columns)
        chosen = excluded_observations(observation, rows, y_columns)
    except InputError:  # Reading the data will say what is wrong with the list.
        draft.fields["exclude"] = f"{typed}, {observation}".lstrip(", ")
        return
    excluded[chosen] = not excluded[chosen].all()
    whole = np.asarray(excluded.all(axis=1))
    entries = _ranges(whole)
    for number, column in enumerate(excluded.T, 1):
        entries += [f"{run}:{number}" for run in _ranges(column & ~whole)]
    draft.fields["exclude"] = ", ".join(entries)


def excludes_other_values(draft: Draft) -> bool:
    """Return whether an edit may have put other values in the rows that the fit excluded."""
    before, dataset = draft.memory.values, draft.dataset
    if "exclude" in draft.stale or "exclude" not in draft.carried_over(before.choices):
        return False
    return _is_edited(draft) and (dataset is None or _excluded_checksum(dataset) != before.excluded)


def forget_stale_choices(draft: Draft) -> None:
    """Clear them from the form once the new values are fitted, or are being asked about."""
    error = draft.error
    if draft.result:
        draft.forget(draft.stale, _REASON)
    elif error and (error.remedies or error.field in draft.stale):
        answers = [name for name in draft.stale if name in FIELDS and FIELDS[name].choices]
        draft.forget(answers, _REASON)
        for name in answers:
            del draft.memory.values.choices[name]


def remember_values(draft: Draft, dataset: Dataset) -> None:
    """Note the values that were fitted, if any choice belongs to them."""
    if not (choices := draft.checksums(fields_in(Scope.VALUES))):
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


def _ranges(mask: Mask) -> list[str]:
    """Return the numbers of the marked rows, with each run of them written as "7-9"."""
    rows = np.flatnonzero(mask) + 1
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return [f"{run[0]}-{run[-1]}" if run.size > 1 else f"{run[0]}" for run in runs if run.size]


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
