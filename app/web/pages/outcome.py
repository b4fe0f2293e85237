"""How far a draft gets on its way to a result."""

from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from ...analysis.choosing import choices_of, choose
from ...analysis.data import open_source
from ...analysis.decoding import decode
from ...analysis.fields import fields_of
from ...analysis.request import Request
from ...analysis.run import Result, analyse
from ...messages import InputError
from ...models.declaration import Calculator
from ...reading import Choices, Limits, Table
from ..fields import fields_by_name
from ..forms.controls import COLUMN_FIELDS
from ..forms.draft import Draft, request_fields
from ..forms.files import needs_file
from ..forms.stale_choices import PART_FIELDS
from ..serving.submission import Fields


@dataclass(frozen=True)
class Outcome:
    table: Table | None = None
    result: Result | None = None
    error: InputError | None = None
    request: Request | None = None
    """With only the table and its columns, if other fields are faulty."""

    @property
    def choices(self) -> Choices:
        """What the reader was asked for."""
        if self.result:
            return self.result.data.choices
        if self.request is None:
            return Choices()
        try:
            return choose(self.request, self.table)[0]
        except InputError:
            return choices_of(self.request)


def calculate(calculator: Calculator, draft: Draft, limits: Limits) -> Outcome:
    fields, notes = request_fields(calculator, draft)
    try:
        request = msgspec.structs.replace(
            _decoded(calculator, draft, fields, limits), notes=tuple(notes)
        )
    except InputError as error:
        return replace(open_alone(calculator, draft, limits), error=error)
    table = None
    try:
        table = _opened(request, draft, limits)
        return Outcome(table, analyse(request, limits, table), request=request)
    except InputError as error:
        return Outcome(table, error=error, request=request)


def open_alone(calculator: Calculator, draft: Draft, limits: Limits) -> Outcome:
    """For the grid, which is shown whatever is wrong with the other fields."""
    if draft.uses_table:
        names = {"source", "table", *PART_FIELDS, *COLUMN_FIELDS, "y_as"} & {
            *fields_of(calculator.name)
        }
        fields = request_fields(calculator, draft)[0]
        with suppress(InputError):
            own = Fields({name: fields.getlist(name) for name in names})
            request = _decoded(calculator, draft, own, limits)
            return Outcome(_opened(request, draft, limits), request=request)
    return Outcome()


def _decoded(calculator: Calculator, draft: Draft, fields: Fields, limits: Limits) -> Request:
    return decode(
        calculator, fields_by_name(fields), limits, draft.file if draft.reads_file else None
    )


def _opened(request: Request, draft: Draft, limits: Limits) -> Table | None:
    is_remembered = draft.uses_table and draft.memory.file and not draft.is_other_source
    if is_remembered and draft.file is None and needs_file(draft.fields, draft.memory):
        raise InputError("file", "Choose the file again, or paste a table.")
    return open_source(request, limits)
