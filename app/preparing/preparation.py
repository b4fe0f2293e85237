"""The steps that follow the roles, from a table to the data to fit, and the record of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..arrays import Mask
from ..limits import Limits
from ..messages import InputError, Note, named_rows
from ..reading import (
    Choices,
    Dataset,
    Entry,
    Roles,
    Table,
    Unknowns,
    excluded_observations,
    read_table,
)
from ..reading.values.column import Values
from .computed import UNDEFINED
from .offers import reference_offer, unknowns_offer
from .ownership import group_labels, ownership_of
from .plates import plate_of
from .references import (
    Correction,
    Reference,
    corrected,
    corrections,
    find_references,
    partly_outside,
    rows_of,
    without_reference_rows,
)
from .rows import condition_on, keeping_rows, without_idle_groupings, without_idle_notes
from .unknown_rows import rows_of_unknowns, unknowns_by_group
from .wells import Wells, wells_of

_NO_UNKNOWNS = Note("no_unknowns", "No row has a reading and no x, so there are no unknown rows.")


@dataclass(frozen=True)
class Steps:
    """What the user asks for, as the fields of the same names hold it."""

    blank: str = ""
    control: str = ""
    where: str = ""
    unknown_rows: bool = False
    takes_unknowns: bool = True
    """Whether the calculator can find x from y."""


@dataclass(frozen=True, eq=False)
class Preparation:
    """What the steps leave for the fit and its report. Without groups, the one name is empty."""

    references: tuple[Reference, ...] = ()
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    unknowns: Mapping[str, Unknowns] = field(default_factory=dict)
    """The raw readings of the rows that have no x, by the group whose curve they are read from."""
    wells: Wells | None = None

    def unknowns_for(self, group: str, typed: Unknowns | None) -> Unknowns | None:
        """Return a group's unknown rows and those `typed` apart, corrected as its standards are."""
        parts = [each for each in (self.unknowns.get(group), typed) if each is not None]
        if not parts:
            return None
        unknowns = parts[0] if len(parts) == 1 else _joined(*parts)
        correction = self.corrections.get(group)
        return correction.of_unknowns(unknowns) if correction else unknowns


@dataclass(frozen=True, eq=False)
class _MarkedTable:
    """A table whose rows that are no points, or are outside the condition, have been marked."""

    table: Table
    references: tuple[Reference, ...]
    groups: Values | None
    is_unknown: Mask | None


@np.errstate(all="ignore")
def prepare(
    table: Table,
    roles: Roles,
    steps: Steps,
    choices: Choices,
    limits: Limits,
    beside: Mapping[str, Entry],
) -> tuple[Dataset, Preparation]:
    """Return the data to fit, and the record of the steps. `beside` holds lists typed apart."""
    marked = _marked(
        table,
        roles.columns,
        steps,
        choices,
        partial(group_labels, table, roles, choices, limits, beside),
    )
    offer = reference_offer(table, roles.columns, [each.field for each in marked.references])
    try:
        dataset = read_table(marked.table, choices, limits, beside, roles)
    except InputError as error:
        if offer and offer.answers(error.message):
            error.remedies = (*offer.remedies, *error.remedies)
        raise
    dataset = without_idle_groupings(dataset, marked.table)
    if offer:
        dataset = replace(dataset, notes=offer.among(dataset.notes))
    elif steps.takes_unknowns and marked.is_unknown is None and not table.lists:
        dataset = _with_notes(dataset, unknowns_offer(marked.table, roles.columns, dataset))
    if marked.references or marked.is_unknown is not None or plate_of(table):
        return _finished(dataset, marked, roles.columns, steps, choices)
    return dataset, Preparation()


def _marked(
    table: Table,
    roles: dict[str, list[int]],
    steps: Steps,
    choices: Choices,
    read_groups: Callable[[], Values | None],
) -> _MarkedTable:
    """Return the table after the rows of the blank, the control, the unknowns and `where`."""
    plate = plate_of(table)
    references = find_references(table, steps.blank, steps.control, roles, choices)
    has_unknowns = steps.unknown_rows or bool(plate and plate.has_unknowns)
    groups = read_groups() if references or has_unknowns or plate else None
    table = without_reference_rows(table, references, roles, groups.numbers if groups else None)
    is_unknown = rows_of_unknowns(table, roles) if has_unknowns else None
    if is_unknown is not None:
        table = table.dropping(is_unknown)
    if steps.where.strip():
        holds, notes = condition_on(table, steps.where, "where", roles, choices)
        table = keeping_rows(table, holds, steps.where).with_notes(*notes)
        if groups is None:
            table = table.with_notes(*partly_outside(references, holds))
        # A condition on x says nothing of the unknowns, nor does one that only picks the standards.
        if is_unknown is not None and (is_unknown & (holds != 0)).any():
            is_unknown = is_unknown & (holds != 0)
    return _MarkedTable(without_idle_notes(table, UNDEFINED), references, groups, is_unknown)


def _finished(
    dataset: Dataset,
    marked: _MarkedTable,
    roles: dict[str, list[int]],
    steps: Steps,
    choices: Choices,
) -> tuple[Dataset, Preparation]:
    """Return the corrected data, with the record of their corrections, unknowns and wells."""
    table, references, ys = marked.table, marked.references, roles["y"]
    ownership = ownership_of(dataset, marked.groups, (table.rows, len(ys)))
    excluded = excluded_observations(choices.exclude, table.rows, len(ys), rows_below=table.rows)
    is_reference, plate = rows_of(references, table.rows), plate_of(table)
    record = Preparation(references)
    notes = [*_on_exclusions(np.asarray(excluded.any(axis=1)), is_reference, marked.is_unknown)]
    if marked.is_unknown is not None and steps.takes_unknowns:
        rows = marked.is_unknown & ~excluded.all(axis=1)
        unknowns = unknowns_by_group(table, roles, rows, ownership, dataset.response, choices)
        record = replace(record, unknowns=unknowns)
        notes += [] if unknowns or plate else [_NO_UNKNOWNS]
    if references:
        by_group, warnings = corrections(references, table, ys, ownership, choices)
        dataset = corrected(dataset, by_group, has_control=bool(steps.control.strip()))
        record = replace(record, corrections=dict(zip(ownership.names, by_group, strict=True)))
        notes += warnings
    if plate:
        wells = wells_of(table, plate, ys[0], excluded[:, 0], choices)
        record = replace(record, wells=wells)
        notes += wells.notes(choices.exclude, is_reference)
    return _with_notes(dataset, notes), record


def _with_notes(dataset: Dataset, notes: Sequence[Note]) -> Dataset:
    return replace(dataset, notes=(*dataset.notes, *notes)) if notes else dataset


def _on_exclusions(excluded: Mask, is_reference: Mask, is_unknown: Mask | None) -> Iterator[Note]:
    """Yield a note on the excluded rows that the fit itself would not have used."""
    if len(rows := np.flatnonzero(excluded & is_reference) + 1):
        message = (
            f"The blank or the control still includes {named_rows(rows)}, since it is found before "
            "rows are excluded. To leave a reading out of it, empty its cell or its label."
        )
        yield Note("reference_excluded", message, "warning")
    if is_unknown is not None and len(rows := np.flatnonzero(excluded & is_unknown) + 1):
        yield Note("unknown_excluded", f"Excluded from the unknowns: {named_rows(rows)}.")


def _joined(first: Unknowns, second: Unknowns) -> Unknowns:
    arrays = ("means", "counts", "cvs", "dilutions")
    joined = {name: np.append(getattr(first, name), getattr(second, name)) for name in arrays}
    return Unknowns(names=first.names + second.names, notes=first.notes + second.notes, **joined)
