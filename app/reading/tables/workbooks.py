"""Workbooks, whose sheets are written out as text and then read like any other table."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice

import polars as pl
from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...limits import Limits
from ...messages import InputError, listing
from ..text import quoted
from .workbook_limits import check_archive, check_cells

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 200_000


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


class Workbook:
    def __init__(self, content: bytes, limits: Limits) -> None:
        self._limits = limits
        with _refusing_damage():
            if content.startswith(_ZIP):
                check_archive(content, limits)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        ]
        self.sheets = tuple(each.name for each in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def find(self, wanted: str) -> str:
        names = {str(position): name for position, name in enumerate(self.sheets, 1)}
        names |= {name.strip().casefold(): name for name in self.sheets}
        if name := names.get(wanted.strip().casefold()):
            return name
        raise InputError(
            "sheet",
            f"There is no sheet {quoted(wanted)}. The workbook has "
            f"{listing([*map(quoted, self.sheets)], 12)}.",
        )

    def text_of(self, name: str) -> str:
        parts = ["sep=;\n"]
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_cells(sheet.height * sheet.width, self._limits)
            rows = sheet.iter_rows(preserve_errors=True) if sheet.width else iter([])
            while batch := list(islice(rows, _BATCH_CELLS // max(sheet.width, 1) + 1)):
                columns = {
                    str(i): _written(cells) for i, cells in enumerate(zip(*batch, strict=True))
                }
                parts.append(pl.DataFrame(columns).write_csv(include_header=False, separator=";"))
        return "".join(parts)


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


def _written(cells: Sequence[object]) -> pl.Series:
    numbers = pl.Series([cell if type(cell) is float else None for cell in cells], dtype=pl.Float64)
    # 1.234 is written 1.2340, which no choice of decimal mark can take for a thousand.
    text = (
        numbers.cast(pl.String)
        .str.strip_suffix(".0")
        .str.replace(r"^-?[1-9]\d{0,2}\.\d{3}$", "${0}0")
    )
    if not numbers.has_nulls():
        return text
    others = [None if type(cell) is float else _other_text(cell) or None for cell in cells]
    return text.fill_null(pl.Series(others, dtype=pl.String))


def _other_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, timedelta) and cell >= timedelta():
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}:{str(rest).partition(':')[2]}"
    return str(cell)
