"""An analysis as the fields that a person would type, whichever way it was asked for."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import inspect

from ..analysis.inputs import FieldSpec, FitInput, Request, choices_of, fields_of, opening_steps
from ..limits import Limits
from ..reading import Column, Entry, Table, open_table
from ..reading.values.arrays import as_lines, name_of

TypedFields = dict[str, list[str]]
"""Each field's text, or its entries if it may be repeated."""

_NO_LIMITS = Limits(rows=sys.maxsize)
"""These apply to data that were read once already."""
_OF_THE_REPLY = ("rows", "show", "figure", "download")
_OF_THE_FILE = ("source", "sheet", "encoding")
"""These turned a file into the text that is saved, and have no more to do."""
_OF_THESE_ROWS = ("n", "block", "exclude", "decimal", "date_order")
"""These choices would be wrong for other rows, as would all the fields that hold data."""
_DATA_TO_KEEP = ("predict_x", "plate_map")
_DATA_TO_KEEP_IF_SINGLE = ("trials", "exposure", "replicates")


@dataclass(frozen=True)
class SavedAnalysis:
    """All that it takes to repeat an analysis, as text."""

    calculator: str
    fields: TypedFields
    """All the fields that were given, including the data."""
    columns: TypedFields = field(default_factory=dict)
    """The headings of the columns that were used, whether by choice or by default."""
    view: Sequence[str] = ()
    """The entries of `show` that change what the page reports. Only a page has a use for them."""

    def for_other_data(self) -> TypedFields:
        """Return the fields without the data, and without the choices that belong to its rows."""
        specs = fields_of(self.calculator)

        def is_kept(name: str, texts: list[str]) -> bool:
            if name not in specs:
                return name.startswith("fix_")
            if not isinstance(specs[name].kind, inspect.AnyType):
                return name not in _OF_THESE_ROWS
            is_single = texts[0].strip().replace(".", "").isdecimal()
            return name in _DATA_TO_KEEP or (name in _DATA_TO_KEEP_IF_SINGLE and is_single)

        kept = {name: texts for name, texts in self.fields.items() if is_kept(name, texts)}
        return kept | self.columns


def saved_analysis(data: FitInput) -> SavedAnalysis:
    """Return the analysis, with every declared field that differs from its default."""
    request, fields = data.request, choices_as_typed(data.request)
    view = view_of(request.show)
    if not (tables := [*opening_steps(request, _NO_LIMITS)]):
        fields |= {name: [_list_text(entry)] for name, entry in request.lists.items()}
        return SavedAnalysis(request.calculator, fields, view=view)
    is_pasted = request.file is None and isinstance(request.table, str)
    fields["table"] = [request.table if is_pasted else _text_of(tables[0])]
    return SavedAnalysis(request.calculator, fields, columns_used(data, tables[-1]), view)


def view_of(shown: Iterable[str]) -> list[str]:
    """Return the entries of `show` that last chose a group and a set of errors."""
    last = {kind: value for kind, _, value in (each.partition(":") for each in shown)}
    return [f"{kind}:{last[kind]}" for kind in ("group", "errors") if last.get(kind)]


def choices_as_typed(request: Request) -> TypedFields:
    """Return all the fields but the table and the lists of x and y."""
    fields = {}
    for name, spec in fields_of(request.calculator).items():
        value = getattr(request, name)
        # The method is always written, so that a later change of its default changes nothing.
        is_chosen = name == "method" or not spec.is_default(value)
        if is_chosen and name not in (*_OF_THE_REPLY, *_OF_THE_FILE, "table"):
            entries = value if spec.is_repeated else [value]
            fields[name] = [_as_typed(spec, entry, request) for entry in entries]
    return fields | {f"fix_{name}": [_number(v, request)] for name, v in request.fixed.items()}


def columns_used(data: FitInput, table: Table | None) -> TypedFields:
    """Return the column fields that choose the same headings in another table."""
    dataset, specs = data.dataset, fields_of(data.request.calculator)
    if table is None or data.request.plate_map:  # A plate's map gives its columns their roles.
        return {}

    def headings(columns: Iterable[Column]) -> list[str]:
        places = [place - 1 for column in columns for place in column.positions]
        # A column that a step added is named by that step, and is not in the source.
        is_own = all(place < table.width and table.headings[place] for place in places)
        return [*dict.fromkeys(map(table.names.value, places))] if is_own else []

    # Cells such as "1.2 ± 0.1" hold their own errors, which then have no column to choose.
    measured = [each.positions for each in (dataset.response, *dataset.predictors)]
    roles = {each.field: [each] for each in dataset.error_columns if each.positions not in measured}
    roles["y"] = [dataset.response]
    roles |= {name: [column] for name, column in dataset.further.items()}
    if data.formula is None or data.formula.is_in_x:
        roles["x"] = [*dataset.predictors]
    named = {f"{role}_column": headings(columns) for role, columns in roles.items()}
    return {name: each for name, each in named.items() if each and name in specs}


def _text_of(table: Table) -> str:
    return table.as_text(sys.maxsize) or ""


def _list_text(entry: Entry) -> str:
    """Return a list with one value a line, under its name if it is a Series that has one."""
    if isinstance(entry, str) or not name_of(entry):
        return as_lines(entry)
    return f"{name_of(entry)}\n{as_lines(entry)}"


def _as_typed(spec: FieldSpec, value: Any, request: Request) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return _number(value, request)
    is_records = isinstance(value, list) and any(isinstance(each, Mapping) for each in value[:1])
    if is_records or isinstance(value, Mapping) or hasattr(value, "columns"):
        return _text_of(open_table(value, choices_of(request), _NO_LIMITS, spec.name))
    return as_lines(value)


def _number(value: float, request: Request) -> str:
    text = repr(float(value)).removesuffix(".0")
    return text.replace(".", ",") if request.decimal == "comma" else text
