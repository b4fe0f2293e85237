"""Open a pasted table, a file or a frame, so that its columns can be listed and chosen."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol, TypeAlias

from ...limits import Limits
from ...messages import InputError, Note, Remedy, listing
from ..choices import Choices
from ..text import quoted, uniform
from ..values.arrays import Array
from ..values.cells import UNSTORED
from ..values.faults import unstored_formula
from .assembly import assemble
from .delimited.splitting import read_delimited
from .files import HOW_TO_SAVE, decoded, encoding_note, refuse_other_programs
from .frames import frame_table, grid_of_rows, named_columns, vectors_in_code
from .table import Table
from .workbooks.book import Workbook, is_workbook

_MARKUP = re.compile(r'(?i)%PDF|%!PS|\{\\rtf|<(?:\?xml|!doctype|html|svg|table)|(?:\[\s*)?\{\s*"')
_MOST_SHEETS_OFFERED = 3


class DataFrame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


TableSource: TypeAlias = str | bytes | Mapping[str, Array] | Array | DataFrame
"""Pasted text, a file's content, columns by heading, records, rows of cells, or a DataFrame."""


def open_table(source: TableSource, choices: Choices, limits: Limits, field: str = "") -> Table:
    """Return a source's table. Messages belong to `field`: by default "file" or "table"."""
    field = field or ("file" if isinstance(source, bytes) else "table")
    if isinstance(source, bytes):
        return _open_file(source, choices, limits, field)
    if isinstance(source, str):
        return _open_text(source, choices, limits, field)
    rows: Any = source
    if (named := named_columns(source, field)) is not None:
        table = frame_table(named, field, limits)
        if choices.layout != "rows" and choices.block in (None, 1):
            return table
        columns = (cells.text for cells in table.columns)  # Only a grid can be turned or cut.
        rows = [table.headings, *zip(*columns, strict=True)]
    elif all(isinstance(row, str) for row in rows):
        return _open_text("\n".join(rows), choices, limits, field)
    return assemble(grid_of_rows(rows, field, limits), choices, limits, field)


def sheet_names(content: bytes, limits: Limits) -> tuple[str, ...]:
    """Return a workbook's sheets, even if none holds a table, and none for any other file."""
    try:
        return Workbook(content, limits).sheets if is_workbook(content) else ()
    except InputError:
        return ()


def _open_file(content: bytes, choices: Choices, limits: Limits, field: str) -> Table:
    refuse_other_programs(content, field)
    if is_workbook(content):
        return _open_sheet(Workbook(content, limits), choices, limits)
    text, encoding = decoded(content, choices.encoding, field)
    table = replace(_open_text(text, choices, limits, field), encoding=encoding)
    return table.with_notes(encoding_note(encoding)) if encoding and not choices.encoding else table


def _open_text(text: str, choices: Choices, limits: Limits, field: str) -> Table:
    text = uniform(text).lstrip("\n")
    if not text or text.isspace():
        raise InputError(field, f"The {'file' if field == 'file' else 'table'} is empty.")
    if _MARKUP.match(text):
        raise InputError(field, f"This is a document or JSON, not a table. {HOW_TO_SAVE}")
    if vectors := vectors_in_code(text, field):
        return replace(frame_table(vectors, field, limits), write=lambda: text)
    return assemble(read_delimited(text, field, limits), choices, limits, field)


def _open_sheet(workbook: Workbook, choices: Choices, limits: Limits) -> Table:
    """Return the sheet asked for, else the first with the columns asked for, else with any data."""
    # In a workbook that was downloaded from a result, the data come last.
    is_own = workbook.visible[:1] == ["Summary"] and {"Parameters", "Rows"} <= {*workbook.visible}
    wanted = choices.sheet.strip()
    names = [workbook.find(wanted)] if wanted else ["Rows"] if is_own else workbook.visible
    best: Table | str = "The workbook has no sheet of data."
    most = (False, 0, -1)
    for name in names:
        sheet = workbook.text_of(name)
        outcome: Table | str
        try:
            table = _open_text(sheet.text, choices, limits, "file")
        except InputError as error:
            if error.field == "block" and wanted:
                raise
            if UNSTORED in sheet.text and not most[0]:
                raise unstored_formula("file", f"Sheet {quoted(name)} has formulas") from None
            outcome, merit = f"Sheet {quoted(name)}: {error.message}", (False, 0, len(sheet.text))
        else:
            notes = (*sheet.notes, *table.notes)
            outcome = replace(table, sheets=workbook.sheets, sheet=name, notes=notes)
            has_data = (len(table.numeric) > 1 and table.rows > 1) or UNSTORED in sheet.text
            found = sum(bool(table.names.matches(each)) for each in choices.named_columns)
            merit = (has_data, found * has_data, 0 if has_data else len(sheet.text))
        if merit > most:  # Where no sheet will do, the fullest is the one to speak of.
            best, most = outcome, merit
        if most[:2] == (True, len(choices.named_columns)):
            break
    if isinstance(best, str):
        raise InputError("sheet" if wanted else "file", best)
    if len(names) == 1:
        return best
    others = [name for name in names if name != best.sheet]
    message = f"The sheet {quoted(best.sheet)} is read, and not {listing([*map(quoted, others)])}."
    offers = [Remedy(f"Read {quoted(name)}", {"sheet": name}) for name in others]
    return best.with_notes(Note("sheets", message, remedies=(*offers[:_MOST_SHEETS_OFFERED],)))
