"""Subtract a blank from y, and give y as a percentage of a control."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..headings import without_unit
from ..messages import InputError, Note, listing
from ..reading import Choices, Dataset, Table, Unknowns, read_number
from ..reading.values.cells import MISSING, QUANTITY, STYLED, TEXT, kind_of
from .expressions import QUOTES
from .ownership import Ownership
from .rows import condition_on
from .scope import rows_labelled
from .unknown_rows import lacks_x

_LABELS_LISTED = 1000


@dataclass(frozen=True, eq=False)
class Reference:
    """A blank or a control: a number, or the rows whose mean it is."""

    field: str
    text: str
    value: float = np.nan
    rows: Mask | None = None


@dataclass(frozen=True)
class Correction:
    """Turns a raw reading into (reading − blank)·scale."""

    blank: float = 0.0
    scale: float = 1.0

    def of_unknowns(self, unknowns: Unknowns) -> Unknowns:
        net = unknowns.means - self.blank
        with np.errstate(all="ignore"):
            cvs = np.where(net != 0, unknowns.cvs * np.abs(unknowns.means / net), np.nan)
        return replace(unknowns, means=net * self.scale, cvs=cvs)


def find_references(
    table: Table, blank: str, control: str, roles: dict[str, list[int]], choices: Choices
) -> tuple[Reference, ...]:
    """Return the blank and then the control, as far as they are given."""
    asked = {"blank": blank.strip(), "control": control.strip()}
    return tuple(
        _reference(table, field, text, roles, choices) for field, text in asked.items() if text
    )


def _reference(
    table: Table, field: str, text: str, roles: dict[str, list[int]], choices: Choices
) -> Reference:
    """Return what a field's text means: a number, a label in any column, or a condition."""
    if kind_of(text) >= STYLED:
        return Reference(field, text, read_number(text, field, choices.decimal))
    label = text.strip(QUOTES)
    worded = [
        i for i, each in enumerate(table.columns) if any(map(each.has, (TEXT, MISSING, QUANTITY)))
    ]
    rows = np.any(
        [np.zeros(table.rows, bool), *(rows_labelled(table, i, label) for i in worded)], 0
    )
    if not rows.any() and re.search("[=<>≤≥≠]", text):
        rows = condition_on(table, text, field, roles, choices)[0] == 1
        if not rows.any():
            raise InputError(field, f"No row has {text[:60]}.")
    if not rows.any():
        raise _no_such_label(table, worded, label, field)
    return Reference(field, text, rows=rows)


def rows_of(references: Sequence[Reference], count: int) -> Mask:
    """Return which of so many rows belong to a blank or a control."""
    masks = [each.rows for each in references if each.rows is not None]
    return np.asarray(np.any([np.zeros(count, bool), *masks], axis=0))


def without_reference_rows(
    table: Table,
    references: Sequence[Reference],
    roles: dict[str, list[int]],
    groups: Floats | None,
) -> Table:
    """Return the table less the rows of a blank or a control that are no points of the curve.

    These have no x, or belong to no group that has other rows. A blank at the very x of the
    control goes too, since the curve cannot be both 0% and 100% there.
    """
    masks = [each.rows for each in references if each.rows is not None]
    if not masks:
        return table
    marked = rows_of(references, table.rows)
    is_no_point = lacks_x(table, roles)
    if groups is not None:
        is_no_point |= ~np.isin(groups, groups[~marked])
    if len(masks) == 2:
        x = table.columns[next(iter(roles.values()))[0]].plain
        is_no_point |= masks[0] & ~masks[1] & np.isin(x, x[masks[1]])
    return table.dropping(marked & is_no_point)


def partly_outside(references: Sequence[Reference], holds: Floats) -> Iterator[Note]:
    """Yield a warning where a condition, such as Plate = 2, splits a reference's rows."""
    for reference in references:
        own = np.empty(0) if reference.rows is None else holds[reference.rows]
        if (own == 0).any() and (own == 1).any():
            message = (
                f"The {reference.field} is the mean of all its rows, of which {(own == 0).sum():,} "
                f"lie outside the condition. To use only the others, give the {reference.field} "
                "as a condition that says so too."
            )
            yield Note("reference_outside", message, "warning")


def corrections(
    references: Sequence[Reference],
    table: Table,
    y_columns: Sequence[int],
    ownership: Ownership,
    choices: Choices,
) -> tuple[list[Correction], list[Note]]:
    """Return the correction of each group, and any warnings about them."""
    names = ownership.names
    means, notes = {"blank": np.zeros(len(names))}, []
    for reference in references:
        if (rows := reference.rows) is None:
            means[reference.field] = np.full(len(names), reference.value)
            continue
        readings = np.column_stack([table.numbers(i, choices, ~rows)[rows] for i in y_columns])
        means[reference.field], borrowers = _means(
            reference, readings, ownership.codes[rows], names
        )
        if borrowers:
            message = (
                f"No {reference.field} belongs to {listing(borrowers)}, and none is common to all "
                "groups, so the mean of the other groups’ is used."
            )
            notes.append(Note("reference_borrowed", message, "warning"))
    blanks = means["blank"]
    spans = means["control"] - blanks if "control" in means else np.full(len(names), 100.0)
    if (spans == 0).any():
        whose = f" of {name}" if (name := names[int(np.argmax(spans == 0))]) else ""
        state = "equals the blank" if len(references) > 1 else "is 0"
        raise InputError("control", f"The control{whose} {state}, so it cannot be 100%.")
    pairs = zip(blanks.tolist(), (100 / spans).tolist(), strict=True)
    return [Correction(*pair) for pair in pairs], notes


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


def _means(
    reference: Reference, readings: Floats, owners: Integers, names: Sequence[str]
) -> tuple[Floats, list[str]]:
    """Return each group's mean of the reference, and the groups that had to borrow the others'."""
    values, owners = readings[~np.isnan(readings)], owners[~np.isnan(readings)]
    if not len(values):
        raise InputError(reference.field, f"The rows of {reference.text[:60]} have no reading.")
    counts = np.bincount(owners + 1, minlength=len(names) + 1)
    means = np.bincount(owners + 1, values, len(names) + 1) / np.maximum(counts, 1)
    common = means[0] if counts[0] else values.mean()
    borrowers = (
        [] if counts[0] else [n for n, count in zip(names, counts[1:], strict=True) if not count]
    )
    return np.where(counts[1:] > 0, means[1:], common), borrowers


def _difference(values: Floats, blanks: Floats) -> Floats:
    """Return values − blanks, as the short decimal that it is on paper: 0.65 − 0.05 is 0.6."""
    differences, size = values - blanks, np.maximum(np.abs(values), np.abs(blanks))
    rounded = np.round(differences, 14 - int(np.clip(np.log10(size.max() or 1), -8, 14)))
    return np.where(np.abs(rounded - differences) <= 2 * np.spacing(size), rounded, differences)


def _no_such_label(table: Table, worded: Sequence[int], label: str, field: str) -> InputError:
    if table.names.has(label):
        return InputError(
            field,
            f"“{label[:40]}” is a column, and not a label of rows. To use it row by row, add a "
            f"column such as net = y - {label[:40]}.",
        )
    labels: dict[str, str] = {}
    for cells in (table.columns[index] for index in worded):
        words = cells.tidy(cells.kinds == TEXT).unique(maintain_order=True)[:_LABELS_LISTED]
        labels |= {word.lower(): word for word in words}
    near = get_close_matches(label.lower(), labels, 1)
    hint = f" Did you mean “{labels[near[0]]}”?" if near else ""
    advice = "Give a number, a label, or a condition such as Dose = 0."
    return InputError(field, f"No row is labelled “{label[:40]}”.{hint} {advice}")
