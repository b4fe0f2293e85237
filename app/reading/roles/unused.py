"""The columns that have no role: what they hold, and what the user is told of them."""

from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from ...headings import split_unit
from ...messages import Note, Remedy
from .. import evidence
from ..choices import Choices
from ..dataset import UnusedColumns
from ..table import Table
from ..values.labels import LabelColumn, label_codes
from .assignment import Roles
from .samples import MOST_COLUMNS_TRIED, Samples

_MOST_LABEL_COLUMNS = 4
"""Each column of labels may be tried as the subjects, which is a pass over the residuals."""
_SAMPLE_ROWS = 10_000
"""So many rows, and some from the end, show whether labels repeat."""
_REASONS = {"label": "it only numbers the rows", "mean": "it is the mean of other columns"}


def unused_columns(
    roles: Roles, choices: Choices, is_grouped: bool, typed: Collection[str]
) -> tuple[UnusedColumns, list[Note]]:
    """Return what the other columns could be used for, and the notes that name them."""
    samples, table = roles.samples, roles.samples.table
    used = {index for indexes in roles.columns.values() for index in indexes}
    if len(used) == len(table.columns):
        return UnusedColumns(), []
    used |= set(table.joined) if table.width in used else set()
    labels = {
        table.names.value(index): LabelColumn(table.columns[index])
        for index in islice(_label_columns(table, used), _MOST_LABEL_COLUMNS)
    }
    may_group = choices.predictor_fields == ("x",) and not is_grouped
    used |= table.inputs
    numbers = [i for i in table.numeric if i not in used and i < table.width]
    if roles.is_exported or table.roles or not numbers:
        return UnusedColumns(labels, may_group), []
    reasons = {index: "label" for index in numbers[:2] if samples.is_headed_as_label(index)}
    reasons |= samples.passed_over
    notes = [
        Note(code, f"Not used, since {_REASONS[reason]}: {samples.name(*found)}.")
        for code, reason in (("counter", "label"), ("mean_column", "mean"))
        if (found := [index for index in numbers if reasons.get(index) == reason])
    ]
    others = [index for index in numbers if reasons.get(index) not in _REASONS]
    y, *replicates = roles.columns["y"]
    has_errors = bool(replicates) or "y_error" in (*roles.columns, *typed)
    errors = None if has_errors else _error_bars(samples, y, others)
    error_bars = "" if errors is None else samples.value(errors)
    remedies: tuple[Remedy, ...] = ()
    are_series = all(_is_like(samples, y, index) for index in others[:MOST_COLUMNS_TRIED])
    if errors is not None and "y_error" in choices.error_fields:
        label = f"Use {table.names.label(errors)} as error bars"
        remedies = (Remedy(label, {"y_error_column": error_bars}),)
    elif may_group and choices.allows_groups and are_series:
        remedies = (Remedy("Compare the columns as groups", {"y_as": "groups", "y_column": ""}),)
    if others:
        message = f"Not used in this fit: {samples.name(*others)}."
        notes.insert(0, Note("columns_unused", message, remedies=remedies))
    variables = tuple(index + 1 for index in others if index != errors and index not in reasons)
    return UnusedColumns(labels, may_group, error_bars, variables), notes


def _error_bars(samples: Samples, y: int, unused: list[int]) -> int | None:
    """Return the unused column that is headed as y's error bars, or else looks like them."""
    named = (index for index in unused if index > y and samples.passed_over.get(index) == "errors")
    is_likely = y + 1 in unused and evidence.may_be_errors_of(samples[y + 1], samples[y])
    return next(named, y + 1 if is_likely else None)


def _is_like(samples: Samples, y: int, other: int) -> bool:
    """Return whether a later column has y's unit and about its size, as another series would."""
    if all(samples.headings[index][:1].isdigit() for index in (y, other)):
        return other > y  # Under 0.1 mM and 20 mM, the sizes may well differ.
    units = {split_unit(samples.headings[index])[1] for index in (y, other)}
    own, size = (np.fmax.reduce(np.abs(samples[index])) for index in (y, other))
    return bool(other > y and len(units) == 1 and own / 10 < size < 10 * own)


def _label_columns(table: Table, used: set[int]) -> Iterator[int]:
    """Yield the columns of text that repeats, or of whole numbers in runs or equally often."""
    numeric = set(table.numeric)
    free = sorted(set(range(len(table.columns))) - used, key=numeric.__contains__)
    for index in free[: 2 * MOST_COLUMNS_TRIED]:
        cells = table.columns[index]
        if len(cells) > _SAMPLE_ROWS:
            cells = cells[np.r_[:_SAMPLE_ROWS, len(cells) - _SAMPLE_ROWS // 10 : len(cells)]]
        if index in numeric and not np.array_equal(cells.plain, cells.plain.round()):
            continue
        codes = label_codes(cells, may_fill=True).codes
        codes = codes[~np.isnan(codes)]
        counts = np.bincount(codes.astype(np.int64), minlength=1)
        is_in_runs = np.count_nonzero(np.diff(codes)) < len(counts)
        slack = counts.mean() / 10 if table.rows > _SAMPLE_ROWS else 0  # A sample cuts a round.
        is_label = index not in numeric or is_in_runs or np.ptp(counts) <= slack
        if is_label and 2 <= len(counts) <= len(codes) // 2 and 2 * len(codes) > len(cells):
            yield index
