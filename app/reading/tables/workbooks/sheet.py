"""A sheet as text, the way its user sees it: merged cells filled, and hidden ones left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

import numpy as np
import polars as pl
from python_calamine import CalamineSheet, CellError

from ....arrays import Mask
from ....limits import Limits
from ....messages import Note, listing, named_rows
from ...values.cells import UNSTORED, written
from .archive import check_cells
from .marks import Marks, Place

_BATCH_CELLS = 200_000
_DAY_ZERO = datetime(1899, 12, 31)
_LAST_DURATION = date(1900, 3, 1)


@dataclass(frozen=True)
class SheetText:
    text: str
    notes: tuple[Note, ...] = ()


def sheet_text(sheet: CalamineSheet, marks: Marks, limits: Limits) -> SheetText:
    check_cells(sheet.height * sheet.width, limits)
    if not sheet.start or not sheet.end:
        return SheetText("")
    left = min([sheet.start[1], *(column for _, column in marks.unstored)])
    bottom, right = np.max([sheet.end, *marks.unstored], axis=0) + 1
    check_cells(bottom * (right - left), limits)
    found = dict(enumerate(_columns(sheet), sheet.start[1]))
    blank = pl.Series(dtype=pl.String)
    columns = {place: found.get(place, blank) for place in range(left, right)}
    columns = {at: each.extend_constant(None, bottom - len(each)) for at, each in columns.items()}
    if marks.percentages:
        columns |= _as_percentages(columns, marks.percentages)
    if marks.unstored or marks.merged:
        columns = _with_marks(columns, marks, limits)
    frame = pl.DataFrame({str(place): column for place, column in columns.items()})
    frame, notes = _visible(frame, marks, left)
    text = frame.write_csv(include_header=False, separator=";") if frame.width else ""
    return SheetText(f"sep=;\n{text}", notes)


def _columns(sheet: CalamineSheet) -> Iterator[pl.Series]:
    rows, batches = sheet.iter_rows(preserve_errors=True), []
    while batch := list(islice(rows, _BATCH_CELLS // sheet.width + 1)):
        batches.append([_written(cells) for cells in zip(*batch, strict=True)])
    return (pl.concat(parts) for parts in zip(*batches, strict=True))


def _as_percentages(columns: dict[int, pl.Series], places: Sequence[Place]) -> dict[int, pl.Series]:
    """Return the columns that hold such cells, written as shown but with every digit."""
    rows_of = defaultdict(list)
    for row, column in places:
        if column in columns and row < len(columns[column]):
            rows_of[column].append(row)
    changed = {}
    for column, rows in rows_of.items():
        cells = columns[column].gather(rows)
        pairs = zip(cells, cells.cast(pl.Float64, strict=False), strict=True)
        shown = [
            text if value is None else f"{Decimal(text).scaleb(2):f}%" for text, value in pairs
        ]
        changed[column] = columns[column].clone().scatter(rows, pl.Series(shown, dtype=pl.String))
    return changed


def _with_marks(
    columns: dict[int, pl.Series], marks: Marks, limits: Limits
) -> dict[int, pl.Series]:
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


def _visible(frame: pl.DataFrame, marks: Marks, left: int) -> tuple[pl.DataFrame, tuple[Note, ...]]:
    if not (marks.hidden_rows or marks.hidden_columns):
        return frame, ()
    rows = _mask(marks.hidden_rows, frame.height)
    columns = _mask(marks.hidden_columns, left + frame.width)[left:]
    is_filled = frame.select(pl.all().is_not_null()).to_numpy()
    parts = []
    if len(lost := np.flatnonzero(rows & is_filled.any(axis=1))):
        parts.append(named_rows(lost + 1))
    if len(lost := np.flatnonzero(columns & is_filled.any(axis=0))):
        letters = listing([_letters(left + place) for place in lost.tolist()])
        parts.append(f"{'columns' if len(lost) > 1 else 'column'} {letters}")
    note = Note("hidden", f"Left out, as the sheet hides them: {'; '.join(parts)}.")
    return frame[:, ~columns].filter(~rows), (note,) if parts else ()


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
        if (
            (has_times or moment.time() != time())
            and moment >= _DAY_ZERO
            and moment.date() < _LAST_DURATION
        ):
            cell = moment - _DAY_ZERO
    if isinstance(cell, timedelta) and cell >= timedelta():
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}:{str(rest).partition(':')[2]}"
    return str(cell)
