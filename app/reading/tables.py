"""Open a pasted table or an uploaded file, so that its columns can be listed and chosen."""

import re
from dataclasses import dataclass, replace

import charset_normalizer
import numpy as np

from ..messages import InputError, Note
from .cells import DATED, TEXT, Cells
from .dataset import Limits
from .delimited import read_grid
from .layout import find_layout
from .text import quoted, too_many_rows, uniform
from .workbooks import Workbook, is_workbook

_HOW_TO_SAVE = "Save the data as CSV in UTF-8, or as an xlsx, xls or ods workbook."
_MARKUP = re.compile(r'(?i)%PDF|%!PS|\{\\rtf|<(?:\?xml|!doctype|html|svg|table)|(?:\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Table:
    field: str
    text: str
    headings: tuple[str, ...]
    """One for each column; empty where it has none."""
    heading_rows: tuple[list[str], ...]
    """As written, for finding a column by any of the names above it."""
    columns: tuple[Cells, ...]
    numeric: tuple[int, ...]
    """The columns that hold numbers or dates, from 0."""
    notes: tuple[Note, ...]
    sheets: tuple[str, ...] = ()
    sheet: str = ""

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    def as_text(self, most_bytes: int) -> str | None:
        """Text that reads as this table does, or None if it would be longer."""
        fits = len(self.text) <= most_bytes and len(self.text.encode()) <= most_bytes
        return self.text if fits else None


def open_text(text: str, limits: Limits, field: str = "table") -> Table:
    text = uniform(text).lstrip("\n")
    if not text or text.isspace():
        raise InputError(field, f"The {'file' if field == 'file' else 'table'} is empty.")
    if _MARKUP.match(text):
        raise InputError(field, f"This is a document or JSON, not a table. {_HOW_TO_SAVE}")
    layout = find_layout(read_grid(text, field, limits), field)
    grid, body = layout.grid, layout.body
    count, first = int(np.count_nonzero(body)), int(body.argmax())
    if count > limits.rows:
        raise too_many_rows(field, limits)
    if not count:
        raise InputError(field, "No rows of data were found.")
    # A slice shares the grid's memory, where a mask would copy it.
    rows = slice(first, first + count) if body[first : first + count].all() else body
    headings = layout.header.headings(grid.width)
    used = (grid.kinds[:, rows] >= TEXT).any(axis=1) | np.array([*map(bool, headings)])
    width = int(np.flatnonzero(used).max(initial=0)) + 1
    columns = tuple(grid.column(index)[rows] for index in range(width))
    numeric = _numeric(columns, headings)
    return Table(field, text, headings[:width], layout.header.rows, columns, numeric, layout.notes)


def _numeric(columns: tuple[Cells, ...], headings: tuple[str, ...]) -> tuple[int, ...]:
    """Lenient about text, so that a column with faulty cells is reported and not passed over."""
    values = [np.count_nonzero(cells.kinds >= DATED) for cells in columns]
    most = max(values)
    return tuple(
        index
        for index, (cells, count) in enumerate(zip(columns, values, strict=True))
        if 3 * count > cells.count(TEXT) and (headings[index] or 3 * count > most)
    )


def open_file(content: bytes, sheet: str, limits: Limits) -> Table:
    if is_workbook(content):
        return _open_sheet(Workbook(content, limits), sheet, limits)
    # The usual threshold takes a column of £ or € signs for a wrong encoding.
    encodings = ["utf_8", "utf_16", "cp1252"]
    decoded = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=1).best()
    if decoded is None:
        raise InputError("file", f"This file cannot be read as a table. {_HOW_TO_SAVE}")
    return open_text(str(decoded), limits, "file")


def _open_sheet(workbook: Workbook, wanted: str, limits: Limits) -> Table:
    """The sheet asked for, or else the first that holds two columns of data."""
    names, field = (
        ([workbook.find(wanted)], "sheet") if wanted.strip() else (workbook.visible, "file")
    )
    outcomes: dict[int, Table | str] = {0: "The workbook has no sheet of data."}
    for name in names:
        text = workbook.text_of(name)
        try:
            table = replace(open_text(text, limits, "file"), sheets=workbook.sheets, sheet=name)
        except InputError as error:
            outcomes[len(text)] = f"Sheet {quoted(name)}: {error.message}"
            continue
        if len(table.numeric) > 1 and table.rows > 1:
            return table
        outcomes[len(text)] = table
    fullest = outcomes[max(outcomes)]  # No sheet will do, so this is the one to speak of.
    if isinstance(fullest, str):
        raise InputError(field, fullest)
    return fullest
