"""Take a draft as far as it will go towards a result: decode it, open its table, and fit it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from ...analysis.inputs import (
    Request,
    choices_of,
    choose,
    completed_choices,
    decode,
    opening_steps,
    read_data,
)
from ...analysis.run import Result, analyse
from ...messages import InputError
from ...reading import Choices, Dataset, Limits, Table
from ...typography import subscripted
from ..fields import fields_by_name
from ..forms.controls import COLUMN_FIELDS
from ..forms.draft import PART_FIELDS, Draft
from ..forms.following import fixed_coefficients, follow_headings, follow_terms, new_positions
from ..forms.lists import is_filled
from ..forms.stale_choices import excludes_other_values


@dataclass(frozen=True)
class Outcome:
    table: Table | None = None
    result: Result | None = None
    error: InputError | None = None
    request: Request | None = None
    """The request without its faulty fields, so that the grid is shown whatever they are."""

    @property
    def dataset(self) -> Dataset | None:
        return self.result.data.dataset if self.result else None

    @property
    def has_table(self) -> bool:
        """Return whether a table was read. A single cell, as a stray key makes, is none."""
        return self.table is not None and self.table.rows * len(self.table.columns) > 1

    @property
    def choices(self) -> Choices:
        """Return what the reader was asked for."""
        if self.result:
            return self.result.data.choices
        if self.request is None:
            return Choices()
        try:
            return completed_choices(choose(self.request, self.table)[0], self.table, Limits())
        except InputError:
            return choices_of(self.request)


def opened(draft: Draft, limits: Limits) -> Outcome:
    """Return the draft's request and its table, to whose headings the roles have been moved."""
    if not draft.uses_table:
        return _decoded(draft, limits)
    before = draft.memory
    # These hold positions in the earlier table, which must not steer the reading of a new one.
    carried = draft.carried_over(before.columns.choices) if draft.is_other_table else []
    positions = set(carried).intersection(COLUMN_FIELDS)
    outcome = _with_table(draft, limits, positions)
    if draft.is_other_source and new_positions(before.columns, outcome.table) is None:
        # The earlier sheet, block and layout suit only a source that is laid out alike.
        names = PART_FIELDS if draft.reads_file else ("block", "layout")
        if part := [n for n in names if draft.part(n) == before.source.part.get(n) != ""]:
            for name in part:
                draft.fields.poplist(name)
            outcome = _with_table(draft, limits, positions)
    if outcome.table and outcome.has_table and follow_headings(draft, outcome.table):
        if outcome.error or outcome.table.added:  # A map or a computed column may have gone.
            return _with_table(draft, limits, ())
        outcome = replace(_decoded(draft, limits), table=outcome.table)
    return outcome


def calculated(draft: Draft, outcome: Outcome, limits: Limits) -> Outcome:
    """Return an outcome of `opened` with its result, or with the reason that it has none."""
    if outcome.error or outcome.request is None:
        return outcome
    if draft.uses_table and (role := draft.memory.columns.vacant_role):
        message = f"No column is {subscripted(role)} now. Give that role to one of them."
        return replace(outcome, error=InputError("x_column", message))
    if fixed_coefficients(draft):
        with suppress(InputError):
            follow_terms(draft, read_data(outcome.request, outcome.table, limits).design.labels)
        outcome = replace(_decoded(draft, limits), table=outcome.table)
    outcome = _fitted(outcome, limits)
    if excludes_other_values(draft, outcome.dataset):
        whole = _fitted(replace(_decoded(draft, limits, {"exclude"}), table=outcome.table), limits)
        if whole.result or outcome.result:
            draft.stale.append("exclude")
            return whole
    return outcome


def _decoded(draft: Draft, limits: Limits, without: Collection[str] = ()) -> Outcome:
    """Return the request, with the error of any fields that had to be left out of it."""
    fields, notes = draft.request_fields()
    draft.notes += [note for note in notes if note not in draft.notes]
    given = {name: value for name, value in fields_by_name(fields).items() if name not in without}
    file, first_error = draft.file if draft.reads_file else None, None
    while True:
        try:
            return Outcome(request=decode(draft.calculator, given, limits, file), error=first_error)
        except InputError as error:
            first_error = first_error or error
            if not [given.pop(name) for name in error.by_field() if name in given]:
                return Outcome(error=first_error)


def _with_table(draft: Draft, limits: Limits, without: Collection[str]) -> Outcome:
    outcome = _decoded(draft, limits, without)
    if draft.memory.source.file and draft.file is None and not is_filled(draft.fields, "table"):
        error = InputError("file", "Choose the file again, or paste a table.")
        return replace(outcome, error=error)
    if outcome.request is None:
        return outcome
    try:
        for table in opening_steps(outcome.request, limits):
            outcome = replace(outcome, table=table)
    except InputError as error:
        return replace(outcome, error=outcome.error or error)
    return outcome


def _fitted(outcome: Outcome, limits: Limits) -> Outcome:
    if outcome.error or outcome.request is None:
        return outcome
    try:
        return replace(outcome, result=analyse(outcome.request, limits, outcome.table))
    except InputError as error:
        return replace(outcome, error=error)
