"""How far a draft gets on its way to a result."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec
from werkzeug.datastructures import MultiDict

from ...analysis.data import open_source
from ...analysis.decoding import decode
from ...analysis.request import Request
from ...analysis.run import Result, analyse
from ...messages import InputError
from ...models.declaration import Calculator
from ...reading import Limits, Table
from ..fields import fields_by_name
from ..forms.belonging import PART_FIELDS
from ..forms.draft import Draft, request_fields
from ..forms.files import needs_file
from ..serving.submission import Fields


@dataclass(frozen=True)
class Outcome:
    table: Table | None = None
    result: Result | None = None
    error: InputError | None = None


def calculate(calculator: Calculator, draft: Draft, limits: Limits) -> Outcome:
    fields, notes = request_fields(calculator, draft)
    try:
        request = msgspec.structs.replace(
            _decoded(calculator, draft, fields, limits), notes=tuple(notes)
        )
    except InputError as error:
        return Outcome(open_alone(calculator, draft, limits).table, error=error)
    table = None
    try:
        table = _opened(request, draft, limits)
        return Outcome(table, analyse(request, limits, table))
    except InputError as error:
        return Outcome(table, error=error)


def open_alone(calculator: Calculator, draft: Draft, limits: Limits) -> Outcome:
    """For the grid, which is shown whatever is wrong with the other fields."""
    if draft.uses_table:
        part = {name: draft.fields.get(name, "") for name in ("table", *PART_FIELDS)}
        with suppress(InputError):
            request = _decoded(calculator, draft, MultiDict(part | {"source": "table"}), limits)
            return Outcome(_opened(request, draft, limits))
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
