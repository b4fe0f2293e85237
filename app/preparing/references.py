"""Subtract a blank from y, and give y as a percentage of a control."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import compress

import numpy as np

from ..arrays import Floats, Mask
from ..headings import without_unit
from ..messages import InputError, Note, listing
from ..reading import Dataset, Table, Unknowns, read_number
from ..reading.values.cells import MISSING, QUANTITY, STYLED, TEXT, kind_of
from .expressions import QUOTES
from .raw_data import RawData, group_names
from .scope import in_any, rows_labelled, words_in


@dataclass(frozen=True, eq=False)
class Reference:
    """A blank or a control: a number, or the rows whose mean it is."""

    field: str
    text: str
    value: float = np.nan
    rows: Mask | None = None


@dataclass(frozen=True)
class Correction:
    """Turns a raw signal into (signal − blank)·scale."""

    blank: float
    scale: float

    def of_unknowns(self, unknowns: Unknowns) -> Unknowns:
        """Return the unknowns with their means corrected, and the CVs that follow."""
        net = unknowns.means - self.blank
        with np.errstate(all="ignore"):
            cvs = np.where(net != 0, unknowns.cvs * np.abs(unknowns.means / net), np.nan)
        return replace(unknowns, means=net * self.scale, cvs=cvs)


def labels_in(blank: str, control: str) -> frozenset[str]:
    """Return the labels of rows that the two fields may name, in lower case."""
    texts = (each.strip().strip(QUOTES).strip().lower() for each in (blank, control))
    return frozenset(filter(None, texts))


def find_references(raw: RawData, blank: str, control: str) -> tuple[Reference, ...]:
    """Return the blank and then the control, as far as they are given."""
    asked = {"blank": blank.strip(), "control": control.strip()}
    return tuple(_reference(raw, field, text) for field, text in asked.items() if text)


def _reference(raw: RawData, field: str, text: str) -> Reference:
    """Return what a field's text means: a number, a label in any column, or a condition."""
    if kind_of(text) >= STYLED:
        return Reference(field, text, read_number(text, field, raw.choices.decimal))
    label, table = text.strip(QUOTES), raw.table
    worded = [cells for cells in table.columns if any(map(cells.has, (TEXT, MISSING, QUANTITY)))]
    rows = in_any(table.rows, [rows_labelled(cells, label) for cells in worded])
    if not rows.any() and not re.search("[=<>≤≥≠]", text):
        raise InputError(field, _no_such_label(table, label))
    if not rows.any():
        rows = raw.condition(text, field)[0] == 1
    if not rows.any():
        raise InputError(field, f"No row has {text[:60]}.")
    return Reference(field, text, rows=rows)


def corrections(
    raw: RawData, references: Sequence[Reference], dataset: Dataset
) -> tuple[dict[str, Correction], list[Note]]:
    """Return the correction of each group by its name, and any warnings about them."""
    names, notes = group_names(dataset), []
    means = {"blank": np.zeros(len(names))}
    for reference in references:
        means[reference.field], warnings = _group_means(raw, reference, dataset)
        notes += warnings
    blanks = means["blank"]
    spans = means["control"] - blanks if "control" in means else np.full(len(names), 100.0)
    if (spans == 0).any():
        whose = f" of {name}" if (name := names[int(np.argmax(spans == 0))]) else ""
        state = "equals the blank" if len(references) > 1 else "is 0"
        raise InputError("control", f"The control{whose} {state}, so it cannot be 100%.")
    return dict(
        zip(names, map(Correction, blanks.tolist(), (100 / spans).tolist()), strict=True)
    ), notes


def corrected(dataset: Dataset, by_group: Sequence[Correction], has_control: bool) -> Dataset:
    """Return the data with y, and any error bars of y, corrected group by group."""
    blanks, scales = np.array([(each.blank, each.scale) for each in by_group]).T
    groups, y, errors = dataset.groups, dataset.response, dataset.y_error
    used, excluded = (groups.codes, groups.excluded_codes) if groups else (0, 0)
    if y.levels or y.date_origin:
        field = "control" if has_control else "blank"
        raise InputError(field, f"A {field} needs a y that holds numbers.")
    y = replace(
        y,
        values=_difference(y.values, blanks[used]) * scales[used],
        excluded_values=(y.excluded_values - blanks[excluded]) * scales[excluded],
    )
    if has_control:
        heading = f"{without_unit(y.label) or 'y'} (% of control)"
        y = replace(y, heading=heading, stem=None, unit="% of control", is_percent=False)
        errors = errors and replace(
            errors,
            values=errors.values * np.abs(scales[used]),
            excluded_values=errors.excluded_values * np.abs(scales[excluded]),
        )
    return replace(dataset, response=y, y_error=errors)


def _group_means(raw: RawData, reference: Reference, dataset: Dataset) -> tuple[Floats, list[Note]]:
    """Return each group's value of the reference: the mean of its own rows, or of common ones."""
    names, rows, field = group_names(dataset), reference.rows, reference.field
    if rows is None:
        return np.full(len(names), reference.value), []
    signals = np.column_stack([raw.table.numbers(i, raw.choices, ~rows)[rows] for i in raw.ys])
    if not (is_known := ~np.isnan(signals)).any():
        raise InputError(field, f"The rows of {reference.text[:60]} have no reading.")
    # Bin 0 holds the signals that belong to no group.
    signals, bins = signals[is_known], raw.owners(dataset)[rows][is_known] + 1
    counts = np.bincount(bins, minlength=len(names) + 1)
    means = np.bincount(bins, signals, len(names) + 1) / np.maximum(counts, 1)
    values = np.where(counts[1:] > 0, means[1:], means[0] if counts[0] else signals.mean())
    if counts[0] or counts[1:].all():
        return values, []
    borrowers = listing([*compress(names, counts[1:] == 0)])
    message = (
        f"No {field} belongs to {borrowers}, and none is common to all groups, so the mean of the "
        "other groups’ is used."
    )
    return values, [Note("reference_borrowed", message, "warning")]


def _difference(values: Floats, blanks: Floats) -> Floats:
    """Return values − blanks, as the short decimal that it is on paper: 0.65 − 0.05 is 0.6."""
    differences, size = values - blanks, np.maximum(np.abs(values), np.abs(blanks))
    # Keep 15 significant digits of the largest value, wherever that only removes rounding error.
    rounded = np.round(differences, 14 - int(np.clip(np.log10(size.max() or 1), -8, 14)))
    return np.where(np.abs(rounded - differences) <= 2 * np.spacing(size), rounded, differences)


def _no_such_label(table: Table, label: str) -> str:
    """Return the message about a label that no row has, with what may be meant."""
    if table.names.has(label):
        return (
            f"“{label[:40]}” is a column, and not a label of rows. To use it row by row, add a "
            f"column such as net = y - {label[:40]}."
        )
    labels = {word.lower(): word for cells in table.columns for word in words_in(cells)}
    near = get_close_matches(label.lower(), labels, 1)
    hint = f" Did you mean “{labels[near[0]]}”?" if near else ""
    advice = "Give a number, a label, or a condition such as Dose = 0."
    return f"No row is labelled “{label[:40]}”.{hint} {advice}"
