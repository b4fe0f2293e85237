"""The steps that follow the roles, from a table to the data to fit, and the record of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Mask
from ..messages import InputError, Note, Remedy, named_rows
from ..reading import Dataset, Table, Unknowns, excluded_observations, read_table
from .computed import UNDEFINED
from .offers import reference_offer, unknowns_offer
from .plates import plate_of
from .raw_data import RawData
from .references import Correction, Reference, corrected, corrections, find_references
from .scope import in_any
from .unknown_rows import joined, rows_of_unknowns, unknowns_by_group
from .wells import Wells, wells_of

_NO_UNKNOWNS = Note("no_unknowns", "No row has a reading and no x, so there are no unknown rows.")


@dataclass(frozen=True)
class Steps:
    """What the user asks for, as the fields of the same names hold it."""

    blank: str
    control: str
    where: str
    unknown_rows: bool
    takes_unknowns: bool
    """Whether the calculator can find x from y."""


@dataclass(frozen=True, eq=False)
class Preparation:
    """What the steps leave for the fit and its report. Without groups, the one name is empty."""

    condition: str = ""
    """The condition that chose the rows, on one line."""
    references: Sequence[Reference] = ()
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    unknowns: Mapping[str, Unknowns] = field(default_factory=dict)
    """The raw signals of the rows that have no x, by the group whose curve gives their x."""
    wells: Wells | None = None

    def unknowns_for(self, group: str, typed: Unknowns | None) -> Unknowns | None:
        """Return a group's unknown rows and those `typed` apart, corrected as its standards are."""
        own, correction = self.unknowns.get(group), self.corrections.get(group)
        unknowns = joined(own, typed) if own and typed else own or typed
        return correction.of_unknowns(unknowns) if unknowns and correction else unknowns


@np.errstate(all="ignore")
def prepare(raw: RawData, steps: Steps) -> tuple[Dataset, Preparation]:
    """Return the data to fit, and the record of the steps."""
    references, plate = find_references(raw, steps.blank, steps.control), plate_of(raw.table)
    table, is_unknown = _with_rows_marked(raw, steps, references)
    may_offer_unknowns = steps.takes_unknowns and is_unknown is None
    dataset = _read_with_offers(raw, table, references, may_offer_unknowns)
    record = Preparation(" ".join(steps.where.split()), references)
    if not references and is_unknown is None and not plate:
        return dataset, record

    excluded = excluded_observations(
        raw.choices.exclude, table.rows, len(raw.ys), rows_below=table.rows
    )
    is_reference = in_any(table.rows, [each.rows for each in references])
    notes = [*_on_exclusions(np.asarray(excluded.any(axis=1)), is_reference, is_unknown)]
    if is_unknown is not None and steps.takes_unknowns:
        unknowns = unknowns_by_group(raw, is_unknown & ~excluded.all(axis=1), dataset)
        record = replace(record, unknowns=unknowns)
        notes += [] if unknowns or plate else [_NO_UNKNOWNS]
    if references:
        by_group, warnings = corrections(raw, references, dataset)
        dataset = corrected(dataset, [*by_group.values()], has_control=bool(steps.control.strip()))
        record = replace(record, corrections=by_group)
        notes += warnings
    if plate:
        wells = wells_of(plate, table.values(raw.ys[0], raw.choices).numbers, excluded[:, 0])
        record = replace(record, wells=wells)
        notes += wells.notes(raw.choices.exclude, is_reference)
    return replace(dataset, notes=(*dataset.notes, *notes)), record


def _with_rows_marked(
    raw: RawData, steps: Steps, references: Sequence[Reference]
) -> tuple[Table, Mask | None]:
    """Return the table with the rows that are not fitted marked, and any rows of unknowns."""
    table, plate, is_unknown = raw.table, plate_of(raw.table), None
    if masks := [each.rows for each in references if each.rows is not None]:
        table = table.dropping(_off_the_curve(raw, masks))
    if steps.unknown_rows or (plate and plate.has_unknowns):
        is_unknown = rows_of_unknowns(raw, table.dropped)
        table = table.dropping(is_unknown)
    if steps.where.strip():
        holds, notes = raw.condition(steps.where, "where")
        table = table.keeping(holds == 1).with_notes(
            *notes, *_partly_outside(raw, references, holds)
        )
        if _unfitted(table).all():
            remedy = Remedy("Use all rows", {"where": ""})
            raise InputError("where", f"No row to fit has {steps.where.strip()[:100]}.", [remedy])
        # A condition on x says nothing of the unknowns, nor does one that only picks the standards.
        if is_unknown is not None and (is_unknown & (holds != 0)).any():
            is_unknown = is_unknown & (holds != 0)

    def is_idle(note: Note) -> bool:
        rows = np.array(note.rows, np.int64) - 1
        return note.code == UNDEFINED and bool(note.rows and _unfitted(table)[rows].all())

    if any(map(is_idle, table.notes)):
        table = replace(table, notes=tuple(note for note in table.notes if not is_idle(note)))
    return table, is_unknown


def _off_the_curve(raw: RawData, masks: Sequence[Mask]) -> Mask:
    """Return those of the rows of a blank or a control that are no points of the curve.

    These have no x, or belong to no group that has other rows. A blank at the very x of the
    control goes too, since the curve cannot be both 0% and 100% there.
    """
    is_reference, is_off = in_any(raw.table.rows, masks), raw.lacks_x.copy()
    if raw.groups:
        is_off |= ~np.isin(raw.groups.numbers, raw.groups.numbers[~is_reference])
    if len(masks) == 2:
        (blank, control), x = masks, raw.table.columns[raw.x].plain
        is_off |= blank & ~control & np.isin(x, x[control])
    return is_reference & is_off


def _partly_outside(raw: RawData, references: Sequence[Reference], holds: Floats) -> Iterator[Note]:
    """Yield a warning where a condition, such as Plate = 2, splits the rows of a common mean."""
    for reference in references:
        own = np.empty(0) if reference.rows is None or raw.groups else holds[reference.rows]
        if (own == 0).any() and (own == 1).any():
            message = (
                f"The {reference.field} is the mean of all its rows, of which {(own == 0).sum():,} "
                f"lie outside the condition. To use only the others, give the {reference.field} "
                "as a condition that says so too."
            )
            yield Note("reference_outside", message, "warning")


def _unfitted(table: Table) -> Mask:
    return in_any(table.rows, [table.outside, table.dropped])


def _read_with_offers(
    raw: RawData, table: Table, references: Sequence[Reference], may_offer_unknowns: bool
) -> Dataset:
    """Return the data of the marked table, with an offer of any step that its rows call for."""
    offer = reference_offer(raw, [each.field for each in references])
    try:
        dataset = read_table(table, raw.choices, raw.limits, raw.beside, raw.roles)
    except InputError as error:
        if offer and offer.answers(error.message):
            error.remedies = (*offer.remedies, *error.remedies)
        raise
    if table.outside is not None or table.dropped is not None:
        dataset = _without_idle_groupings(dataset, table)
    if offer:
        return replace(dataset, notes=offer.among(dataset.notes))
    if may_offer_unknowns and (note := unknowns_offer(raw, table.dropped, dataset)):
        return replace(dataset, notes=(*dataset.notes, note))
    return dataset


def _without_idle_groupings(dataset: Dataset, table: Table) -> Dataset:
    """Return the data with no offer to group by a column that has one label in the rows left."""
    plate = plate_of(table)

    def has_groups(name: str) -> bool:
        if plate and plate.has_unknowns:  # Its labels are the standards themselves.
            return False
        codes = dataset.labels(name).codes
        return bool(((codes >= 0) & (codes != codes.max())).any())

    labels = {name: read for name, read in dataset.unused.labels.items() if has_groups(name)}
    return replace(dataset, unused=replace(dataset.unused, labels=labels))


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
