"""The addresses that give the same result, or the same analysis of other data."""

from urllib.parse import urlencode

from ...analysis.inputs import FIELDS, FitInput, fields_of, is_field
from ...reading import Table
from ...saving.analysis import SavedAnalysis, choices_as_typed, columns_used, view_of
from ..forms.draft import Draft
from ..forms.fields import COLUMN_FIELDS, index_of, is_filled, predictor_lists
from ..forms.steps import request_fields

LONGEST_LINK = 8000  # Common proxies refuse a longer address.
_OF_THE_VISIT = ("source", "sheet", "encoding", "show", "download", "figure", "rows")


def share_link(draft: Draft) -> str | None:
    """Return the link for the fields that were calculated, or None if it would be too long."""
    calculator, fields, table = draft.calculator, request_fields(draft), draft.table
    if table and not is_filled(fields, "table"):
        return None
    specs, pairs = FIELDS | fields_of(calculator.name), []
    left_out = {*_OF_THE_VISIT, *((*predictor_lists(fields), "y") if table else ("table",))}
    for name, values in fields.lists():
        if name in left_out or not is_filled(fields, name) or not is_field(name):
            continue
        if sum(map(len, values)) > LONGEST_LINK:
            return None
        if name in specs and values == [str(specs[name].default)]:
            continue
        if table and name in COLUMN_FIELDS:
            values = [_by_heading(table, value) for value in values]
        pairs += [(name, value.replace("\r\n", "\n")) for value in values]
    pairs += [("show", each) for each in view_of(fields.getlist("show"))]
    link = f"{calculator.name}?{urlencode(pairs, safe=',/:()*')}#result"
    return link if len(link) <= LONGEST_LINK else None


def link_without_data(data: FitInput, table: Table | None) -> str | None:
    """Return the link that keeps the choices for another file, or None if none was made."""
    request = data.request
    saved = SavedAnalysis(request.calculator, choices_as_typed(request), columns_used(data, table))
    fields, usual = saved.for_other_data(), fields_of(request.calculator).get("method")
    if usual and fields.get("method") == [usual.default]:
        del fields["method"]
    # The form is filled in, and waits for its data.
    waiting = {"source": "table" if table else "lists", "action": "refill"}
    link = f"{request.calculator}?{urlencode(fields | waiting, doseq=True, safe=',/:()*')}"
    return link if fields and len(link) <= LONGEST_LINK else None


def _by_heading(table: Table, value: str) -> str:
    index = index_of(value)
    return value if index is None or index >= len(table.headings) else table.names.value(index)
