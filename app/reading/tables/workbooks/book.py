"""A workbook's sheets, by name."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ....limits import Limits
from ....messages import InputError, listing
from ...text import quoted
from .archive import check_cells, unpacked
from .marks import Marks, xls_marks
from .ods import ods_marks
from .sheet import SheetText, sheet_text
from .xlsx import spans, xlsx_marks

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


class Workbook:
    def __init__(self, content: bytes, limits: Limits) -> None:
        self._limits = limits
        with _refusing_damage():
            self._marks: Callable[[int], Marks] = partial(xls_marks, content)
            if content.startswith(_ZIP):
                content = unpacked(content, limits)
                self._marks = _measured(zipfile.ZipFile(io.BytesIO(content)), limits)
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

    def cells_of(self, name: str) -> list[list[Any]]:
        """Return a sheet's cells as they are stored, row by row from A1."""
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_cells((sheet.total_height + 1) * (sheet.total_width + 1), self._limits)
            return sheet.to_python(skip_empty_area=False)

    def text_of(self, name: str) -> SheetText:
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            marks = self._marks(self._book.sheet_names.index(name))
            return sheet_text(sheet, marks, self._limits)


def _measured(archive: zipfile.ZipFile, limits: Limits) -> Callable[[int], Marks]:
    """Refuse sheets that are too large, and give the way to a sheet's marks from its position."""
    names = archive.namelist()
    for name in set(names) - {"content.xml"}:
        for cells in spans(archive, name):
            check_cells(cells, limits)
    if "content.xml" in names:
        return ods_marks(archive, limits).__getitem__
    return partial(xlsx_marks, archive)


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
