"""The steps that follow the roles, from a table to the data to fit, and the record of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Mask
from ..limits import Limits
from ..messages import InputError, Note, named_rows
from ..reading import Choices, Dataset, Entry, Roles, Table, Unknowns, excluded_readings, read_table
from .computed import UNDEFINED
from .offers import reference_offers, unknowns_offer
from .ownership import group_labels, ownership_of
from .plates import plate_of
from .references import (
    Correction,
    Reference,
    corrected,
    corrections,
    find_references,
    rows_of,
    without_reference_rows,
)
from .rows import condition_on, keeping_rows, without_idle_notes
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
    columns, plate = roles.columns, plate_of(table)
    references = find_references(table, steps.blank, steps.control, columns, choices)
    offers = reference_offers(table, columns, {each.field for each in references})
    has_unknowns = steps.unknown_rows or bool(plate and plate.has_unknowns)
    labels, is_unknown = None, None
    if references or has_unknowns or plate:
        labels = group_labels(table, roles, choices, limits, beside)
        table = without_reference_rows(table, references, columns, labels and labels.numbers)
    if has_unknowns:
        is_unknown = rows_of_unknowns(table, columns)
        table = table.dropping(is_unknown)
    elif steps.takes_unknowns and not offers and not table.lists:
        offers = unknowns_offer(table, columns)
    if steps.where.strip():
        holds, notes = condition_on(table, steps.where, "where", columns, choices)
        table = keeping_rows(table, holds, steps.where).with_notes(*notes)
        # A condition on x says nothing of the unknowns, nor does one that only picks the standards.
        if is_unknown is not None and (is_unknown & (holds != 0)).any():
            is_unknown &= holds != 0
    table = without_idle_notes(table, UNDEFINED).with_notes(*offers)
    with _offering(offers):
        dataset = read_table(table, choices, limits, beside, roles)
    if not (references or has_unknowns or plate):
        return dataset, Preparation()

    ownership = ownership_of(dataset, labels, (table.rows, len(columns["y"])))
    excluded = excluded_readings(choices.exclude, *ownership.codes.shape, rows_below=table.rows)
    is_reference = rows_of(references, table.rows)
    record, notes = Preparation(references), []
    if references:
        by_group, notes = corrections(references, table, columns["y"], ownership, choices)
        dataset = corrected(dataset, by_group, has_control=bool(steps.control.strip()))
        record = replace(record, corrections=dict(zip(ownership.names, by_group, strict=True)))
    if is_unknown is not None and steps.takes_unknowns:
        rows = is_unknown & ~excluded.all(axis=1)
        unknowns = unknowns_by_group(table, columns, rows, ownership, dataset.response, choices)
        record = replace(record, unknowns=unknowns)
        notes += [] if unknowns or plate else [_NO_UNKNOWNS]
    if plate:
        wells = wells_of(table, plate, columns["y"][0], excluded[:, 0], choices)
        record, notes = (
            replace(record, wells=wells),
            [*notes, *wells.notes(choices.exclude, is_reference)],
        )
    notes += _on_exclusions(excluded.any(axis=1), is_reference, is_unknown)
    return replace(dataset, notes=(*dataset.notes, *notes)), record


@contextmanager
def _offering(offers: Sequence[Note]) -> Iterator[None]:
    """Add the offers to a refusal, whose cause may be the very labels that they would use."""
    try:
        yield
    except InputError as error:
        error.remedies = (*(each for note in offers for each in note.remedies), *error.remedies)
        raise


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
