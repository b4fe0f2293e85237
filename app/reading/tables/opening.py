"""Open a pasted table, a file or a frame, so that its columns can be listed and chosen."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol, TypeAlias

from ...limits import Limits
from ...messages import InputError
from ..choices import Choices
from ..text import quoted, uniform
from ..values.arrays import Array
from ..values.cells import UNSTORED
from ..values.faults import unstored_formula
from .assembly import assemble
from .delimited.splitting import read_delimited
from .frames import frame_table, grid_of_rows, named_columns
from .table import Table
from .workbooks.book import Workbook, is_workbook

_HOW_TO_SAVE = "Save the data as CSV in UTF-8, or as an xlsx, xls or ods workbook."
_MARKUP = re.compile(r'(?i)%PDF|%!PS|\{\\rtf|<(?:\?xml|!doctype|html|svg|table)|(?:\[\s*)?\{\s*"')
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


class DataFrame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


TableSource: TypeAlias = str | bytes | Mapping[str, Array] | Array | DataFrame
"""Pasted text, a file's content, columns by heading, records, rows of cells, or a DataFrame."""


def open_table(source: TableSource, choices: Choices, limits: Limits, field: str = "") -> Table:
    """Messages belong to `field`: by default "file" for bytes, and otherwise "table"."""
    field = field or ("file" if isinstance(source, bytes) else "table")
    if isinstance(source, bytes):
        if is_workbook(source):
            return _open_sheet(Workbook(source, limits), choices, limits)
        source = _decoded(source, field)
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
    """Those of a workbook, even if the one chosen holds no table; none for any other file."""
    try:
        return Workbook(content, limits).sheets if is_workbook(content) else ()
    except InputError:
        return ()


def _decoded(content: bytes, field: str) -> str:
    from bs4 import UnicodeDammit  # Only files pay for loading it.

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if len(_CONTROL.findall(text[:2000])) > 20:
        raise InputError(field, f"This file cannot be read as a table. {_HOW_TO_SAVE}")
    return text


def _open_text(text: str, choices: Choices, limits: Limits, field: str) -> Table:
    text = uniform(text).lstrip("\n")
    if not text or text.isspace():
        raise InputError(field, f"The {'file' if field == 'file' else 'table'} is empty.")
    if _MARKUP.match(text):
        raise InputError(field, f"This is a document or JSON, not a table. {_HOW_TO_SAVE}")
    return assemble(read_delimited(text, field, limits), choices, limits, field)


def _likeliest_first(workbook: Workbook) -> list[str]:
    """In a workbook that was downloaded from a result, the data come last."""
    is_own = workbook.visible[:1] == ["Summary"] and {"Parameters", "Rows"} <= {*workbook.visible}
    return ["Rows"] if is_own else workbook.visible


def _open_sheet(workbook: Workbook, choices: Choices, limits: Limits) -> Table:
    """The sheet asked for, or else the first that holds two columns of data."""
    wanted = choices.sheet.strip()
    names, field = (
        ([workbook.find(wanted)], "sheet") if wanted else (_likeliest_first(workbook), "file")
    )
    outcomes: dict[int, Table | str] = {0: "The workbook has no sheet of data."}
    for name in names:
        sheet = workbook.text_of(name)
        try:
            table = _open_text(sheet.text, choices, limits, "file")
        except InputError as error:
            if error.field == "block" and wanted:
                raise
            outcome: Table | str = f"Sheet {quoted(name)}: {error.message}"
        else:
            notes = (*sheet.notes, *table.notes)
            outcome = replace(table, sheets=workbook.sheets, sheet=name, notes=notes)
            if (len(table.numeric) > 1 and table.rows > 1) or UNSTORED in sheet.text:
                return outcome
        if UNSTORED in sheet.text:
            raise unstored_formula("file", f"Sheet {quoted(name)} has formulas")
        outcomes[len(sheet.text)] = outcome
    fullest = outcomes[max(outcomes)]  # No sheet will do, so this is the one to speak of.
    if isinstance(fullest, str):
        raise InputError(field, fullest)
    return fullest
