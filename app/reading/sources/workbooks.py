"""Workbooks, whose sheets are written out as text and then read like any other table."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import polars as pl
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...arrays import Mask
from ...limits import Limits
from ...messages import InputError, Note, listing, named_rows
from ..text import as_csv, quoted
from ..values.cells import UNSTORED, written
from .markup import Marks, Place, check_cells, measured, unpacked, xls_marks

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 200_000
"""Cells are Python's objects only a batch at a time, which bounds the memory."""
_Columns = dict[int, pl.Series]
"""The text of a sheet's columns, by their places from 0."""
_DAY_ZERO = datetime(1899, 12, 31)
_LAST_DURATION = datetime(1900, 3, 1)


def is_workbook(content: bytes) -> bool:
    """Return whether a file begins as an xlsx, ods or xls workbook does."""
    return content.startswith((_ZIP, _COMPOUND_FILE))


class Workbook:
    """An xlsx, xls or ods file that is within the limits."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        self._limits = limits
        with _refusing_damage():
            self._marks: Callable[[int], Marks] = partial(xls_marks, content)
            if content.startswith(_ZIP):
                content = unpacked(content, limits)
                self._marks = measured(zipfile.ZipFile(io.BytesIO(content)), limits)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        ]
        self.sheets = tuple(each.name for each in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def find(self, wanted: str) -> str:
        """Return the name of the sheet that a name or a position means."""
        names = {str(position): name for position, name in enumerate(self.sheets, 1)}
        names |= {name.strip().casefold(): name for name in self.sheets}
        if name := names.get(wanted.strip().casefold()):
            return name
        raise InputError(
            "sheet",
            f"There is no sheet {quoted(wanted)}. The workbook has "
            f"{listing([*map(quoted, self.sheets)], 12)}.",
        )

    def cells_of(self, name: str) -> list[list[Any]]:
        """Return a sheet's cells as they are stored, row by row from A1."""
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_cells((sheet.total_height + 1) * (sheet.total_width + 1), self._limits)
            return sheet.to_python(skip_empty_area=False)

    def text_of(self, name: str) -> tuple[str, tuple[Note, ...]]:
        """Return a sheet as its user sees it, and a note on any hidden cells that are left out."""
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            marks = self._marks(self._book.sheet_names.index(name))
            columns = _columns(sheet, marks, self._limits)
            if not columns:
                return "", ()
            columns |= _as_percentages(columns, marks.percentages)
            if marks.unstored or marks.merged:
                columns = _with_marks(columns, marks, self._limits)
            return _visible_text(columns, marks)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("file", "The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # A panic in calamine is not an Exception.
        raise InputError(
            "file",
            "This file is damaged, or is not an xlsx, xls or ods workbook. Save it again in one "
            "of those formats, or as CSV.",
        ) from error


def _columns(sheet: CalamineSheet, marks: Marks, limits: Limits) -> _Columns:
    """Return the text of the cells that hold a value or a formula, and of those between them."""
    check_cells(sheet.height * sheet.width, limits)
    if not sheet.start or not sheet.end:
        return {}
    left = min([sheet.start[1], *(column for _, column in marks.unstored)])
    height, right = np.max([sheet.end, *marks.unstored], axis=0) + 1
    check_cells(height * (right - left), limits)
    columns = {place: pl.Series(dtype=pl.String) for place in range(left, right)}
    rows = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, _BATCH_CELLS // sheet.width + 1)):
        for place, cells in enumerate(zip(*batch, strict=True), sheet.start[1]):
            columns[place].append(_written(cells))
    return {at: each.extend_constant(None, height - len(each)) for at, each in columns.items()}


def _as_percentages(columns: _Columns, places: Sequence[Place]) -> _Columns:
    """Return the columns that hold such cells, written as shown but with every digit."""
    rows_of, height = defaultdict(list), len(columns[min(columns)])
    for row, column in places:
        if column in columns and row < height:
            rows_of[column].append(row)
    changed = {}
    for column, rows in rows_of.items():
        cells = columns[column][rows]
        pairs = zip(cells, cells.cast(pl.Float64, strict=False), strict=True)
        shown = [
            text if value is None else f"{Decimal(text).scaleb(2):f}%" for text, value in pairs
        ]
        changed[column] = columns[column].clone().scatter(rows, pl.Series(shown, dtype=pl.String))
    return changed


def _with_marks(columns: _Columns, marks: Marks, limits: Limits) -> _Columns:
    """Return the columns with unstored formulas marked, and merged ranges filled."""
    left = min(columns)
    cells = np.array([column.to_list() for column in columns.values()], object).T
    for row, column in marks.unstored:
        cells[row, column - left] = UNSTORED
    filled, covered = np.not_equal(cells, None).sum(axis=1), 0  # type: ignore[call-overload]
    for (top, first), (bottom, last) in marks.merged:
        area = cells[top : bottom + 1, max(first - left, 0) : max(last + 1 - left, 0)]
        check_cells(covered := covered + area.size, limits)
        # A title across the table stays one cell, or it would pass for a row of headings.
        if area.size and first >= left and (filled[top] > 1 or first == last):
            area[:] = area[0, 0]
    pairs = zip(columns, cells.T, strict=True)
    return {place: pl.Series(column.tolist(), dtype=pl.String) for place, column in pairs}


def _visible_text(columns: _Columns, marks: Marks) -> tuple[str, tuple[Note, ...]]:
    is_hidden = _mask(marks.hidden_columns, max(columns) + 1)
    shown = [each for place, each in columns.items() if not is_hidden[place]]
    parts = []
    if marks.hidden_rows:
        is_filled = np.any([each.is_not_null().to_numpy() for each in columns.values()], axis=0)
        rows = _mask(marks.hidden_rows, len(is_filled))
        shown = [each.filter(~rows) for each in shown]
        if (rows & is_filled).any():
            parts.append(named_rows(np.flatnonzero(rows & is_filled) + 1))
    if lost := [_letters(at) for at, each in columns.items() if is_hidden[at] and each.count()]:
        parts.append(f"{'columns' if lost[1:] else 'column'} {listing(lost)}")
    note = Note("hidden", f"Left out, as the sheet hides them: {'; '.join(parts)}.")
    return as_csv(shown), (note,) if parts else ()


def _mask(ranges: Sequence[range], size: int) -> Mask:
    mask = np.zeros(size, bool)
    for each in ranges:
        mask[each.start : each.stop] = True
    return mask


def _letters(column: int) -> str:
    higher, letter = divmod(column, 26)
    return (_letters(higher - 1) if higher else "") + chr(65 + letter)


def _written(cells: Sequence[object]) -> pl.Series:
    numbers = pl.Series([cell if type(cell) is float else None for cell in cells], dtype=pl.Float64)
    if not numbers.has_nulls():
        return written(numbers)
    has_times = time in set(map(type, cells))
    others = [None if type(cell) is float else _text(cell, has_times) or None for cell in cells]
    return written(numbers).fill_null(pl.Series(others, dtype=pl.String))


def _text(cell: object, has_times: bool) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, date):  # A time past 24 hours comes as a day early in 1900.
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        if _DAY_ZERO <= moment < _LAST_DURATION and (has_times or moment.time() != time()):
            cell = moment - _DAY_ZERO
    if isinstance(cell, timedelta) and cell >= timedelta():
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}:{str(rest).partition(':')[2]}"
    return str(cell)
