"""A result as an xlsx workbook: numbers in full but shown rounded, and all text as text."""

import io
import math
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, partial

import polars as pl
from xlsxwriter import Workbook  # type: ignore[import-untyped]

from ..analysis.run import Result
from ..plotting.choices import options_of
from ..plotting.plots import Plot
from ..reporting.choices import opened_group, subject_of
from ..reporting.content import Cell, Element, Figures, Paragraph, Prose, ResultTable, words_of
from ..reporting.description import describe
from ..reporting.plain import as_table, sentence_of, without_buttons
from ..reporting.tables import label_column
from ..rounding import Rounded
from .analysis import saved_analysis
from .csv_files import exported_columns
from .sheets import sheets_of

MOST_CELLS = 300_000
"""The sheet of rows stops here, since it takes a few seconds to write at this size."""
_SHEET_WIDTH = 88
"""A sentence wraps at this many characters."""
_SENTENCE_COLUMNS, _NAME_WIDTH, _NUMBER_WIDTH, _WIDEST = 6, 25, 13, 60
"""A sentence spans so many columns. The widths are in letters, and let that fit on a page."""
_ROWS_MEASURED, _MOST_LINES_SHOWN = 200, 12
"""The first rows set a column's width, and no row grows beyond so many lines."""
_FIGURE_INCHES, _ROW_POINTS = 6.4, 14.25
"""A figure is scaled to fit a printed page, and a row has this height in points."""
# Every system has a font of these widths. Where Calibri is missing, the figure would be stretched.
_FONT = {"font_name": "Arial", "font_size": 10}
_TEMPORAL = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}
_FIRST_DAY = date(1900, 3, 1)
"""Spreadsheets cannot hold an earlier date rightly, so a column with one is written as text."""


def workbook(result: Result, plots: Sequence[Plot]) -> bytes:
    """Return the file. The first plot goes with the summary, and each other on its own sheet.

    Where one group is open it is reported alone, but the saved analysis is still of them all.
    """
    subject, content = subject_of(result), io.BytesIO()
    description = describe(subject)
    title = options_of(result.data).title or result.data.calculator.title
    if group := opened_group(result):
        title += f": {group.name}"
    # The file is made in memory, since no data may reach the disk.
    with Workbook(content, {"in_memory": True, "default_format_properties": _FONT}) as book:
        sheet = cache(partial(_Worksheet, book))
        sentences = map(Paragraph, (description.heading, description.summary, description.method))
        sheet("Summary").add([ResultTable(title, (), ()), *sentences, *description.notes])
        if description.headline:
            sheet("Summary").add([Figures("Result", description.headline)])
        rows = exported_columns(subject)
        if replicates := subject.data.dataset.replicates:
            rows.append(label_column("replicate", replicates.names, replicates.codes))
        sheet("Rows").add_columns(rows)
        for section in description.sections:
            if section.sheet and (elements := [*section.make()]):
                sheet(section.sheet).add(elements)
        for number, plot in enumerate(plots, 1):
            sheet("Summary" if number == 1 else f"Figure {number}").add_figure(plot)
        for name, texts in sheets_of(saved_analysis(result.data)).items():
            sheet(name).add_typed(texts)
    return content.getvalue()


class _Worksheet:
    """A sheet that is filled from the top down."""

    def __init__(self, book: Workbook, name: str) -> None:
        self._sheet, self._row = book.add_worksheet(name), 0
        self._style = cache(lambda **properties: book.add_format(properties))
        self._widths: dict[int, int] = {}
        for place in range(_SENTENCE_COLUMNS):
            self._widen(place, _NUMBER_WIDTH if place else _NAME_WIDTH)
        self._sheet.fit_to_pages(1, 0)
        self._sheet.set_default_row(_ROW_POINTS)

    def add(self, elements: Iterable[Element]) -> None:
        for element in elements:
            match element:
                case Paragraph() if element.tone != "guide":
                    self._paragraph(sentence_of(element))
                case Figures():
                    self._table(as_table(element))
                case ResultTable():
                    self._table(without_buttons(element) if element.rows else element)

    def add_figure(self, plot: Plot) -> None:
        scale = min(1, _FIGURE_INCHES / plot.inches)
        options = {"x_scale": scale, "y_scale": scale, "description": plot.title}
        self._sheet.insert_image(self._row + 1, 0, io.BytesIO(plot.file("png")), options)

    def add_columns(self, columns: Sequence[pl.Series]) -> None:
        most = MOST_CELLS // len(columns)
        if (count := len(columns[0])) > most:
            self._paragraph(f"The first {most:,} of {count:,} rows. The CSV has them all.")
        self._sheet.set_column(0, 0, 8)
        self._sheet.set_column(1, len(columns), 19)
        self._headings([column.name for column in columns], ["right"] * len(columns))
        self._sheet.freeze_panes(self._row, 0)
        for place, column in enumerate(columns):
            write, style = self._sheet.write_number, self._style(align="right", indent=1)
            if column.dtype in (pl.Date, pl.Datetime) and (column.dt.date() < _FIRST_DAY).any():
                column = column.cast(pl.String).str.strip_suffix(".000000")
            if pattern := _TEMPORAL.get(column.dtype.base_type()):
                write, style = self._sheet.write_datetime, self._style(num_format=pattern)
            elif column.dtype in (pl.Enum, pl.String):
                write, style = self._sheet.write_string, self._style(align="right")
            for row, value in enumerate(column[:most].to_list(), self._row):
                if value is not None:
                    write(row, place, value, style)

    def add_typed(self, rows: Sequence[Sequence[str]]) -> None:
        """Write text exactly as it was typed. A number would lose its zeros and decimal mark."""
        plain, wrapped = (
            self._style(num_format="@", valign="top", text_wrap=wraps) for wraps in (False, True)
        )
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for row, cells in enumerate(rows):
            is_measured = row < _ROWS_MEASURED and len(cells) > 1  # A lone cell may run on.
            for place, text in enumerate(cells):
                lines = text.count("\n") + 1
                if text:
                    self._sheet.write_string(row, place, text, wrapped if lines > 1 else plain)
                if is_measured and len(text) + 2 > self._widths.get(place, 0):
                    self._widen(place, len(text) + 2)
                if lines > 1:
                    self._sheet.set_row(row, _ROW_POINTS * min(lines, _MOST_LINES_SHOWN))

    def _paragraph(self, text: str) -> None:
        style = self._style(text_wrap=True, valign="top")
        self._sheet.merge_range(self._row, 0, self._row, _SENTENCE_COLUMNS - 1, "", style)
        self._sheet.write_string(self._row, 0, text, style)
        self._make_room(len(text) / _SHEET_WIDTH)
        self._row += 1

    def _make_room(self, lines: float) -> None:
        """Heighten the row, since not every spreadsheet grows one to hold its wrapped text."""
        if lines > 1:
            self._sheet.set_row(self._row, min(400, _ROW_POINTS * math.ceil(lines)))

    def _table(self, table: ResultTable) -> None:
        if self._row:
            self._row += 1
        self._sheet.write_string(self._row, 0, table.title, self._style(bold=True, font_size=12))
        self._row += 1
        alignments = [
            "left" if place == 0 or isinstance(heading, Prose) else "right"
            for place, heading in enumerate(table.headings)
        ]
        if table.rows:
            self._headings(table.headings, alignments)
        for cells in table.rows:
            for place, (cell, alignment) in enumerate(zip(cells, alignments, strict=True)):
                self._cell(place, cell, alignment)
            self._make_room(max(len(c) if isinstance(c, str) else 0 for c in cells) / _WIDEST)
            self._row += 1
        # Words in the last column may run on into the empty ones.
        for place, cells in enumerate(zip(*table.rows, strict=True)):
            longest = max(len(words_of(cell)) for cell in cells)
            if place < len(table.headings) - 1 or longest > _WIDEST:
                self._widen(place, longest + 2)

    def _widen(self, place: int, letters: int) -> None:
        width = min(_WIDEST, max(letters, self._widths.get(place, _NUMBER_WIDTH)))
        self._widths[place] = width
        self._sheet.set_column(place, place, width)

    def _headings(self, headings: Sequence[str], alignments: Sequence[str]) -> None:
        for place, (heading, alignment) in enumerate(zip(headings, alignments, strict=True)):
            style = self._style(bold=True, bottom=1, text_wrap=True, **_aligned(place, alignment))
            self._sheet.write_string(self._row, place, heading, style)
        self._row += 1

    def _cell(self, place: int, cell: Cell, alignment: str) -> None:
        if isinstance(cell, Rounded) and math.isfinite(cell.value):
            style = self._style(num_format=_number_format(cell), align=alignment)
            self._sheet.write_number(self._row, place, cell.value, style)
        elif text := words_of(cell):
            style = self._style(text_wrap=len(text) > _WIDEST, **_aligned(place, alignment))
            self._sheet.write_string(self._row, place, text, style)


def _number_format(number: Rounded) -> str:
    """Return the format that shows a number to the places that the page shows."""
    digits, _, power = number.text.partition("e")
    places = "0" * len(digits.partition(".")[2])
    return ("0." + places if places else "0") + ("E+00" if power else "")


def _aligned(place: int, alignment: str) -> dict[str, object]:
    """Return a cell's alignment, by which words that follow a number stand clear of it."""
    return {"align": alignment, "indent": int(place > 0 and alignment == "left")}
