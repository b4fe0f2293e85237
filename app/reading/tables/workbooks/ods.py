"""The size and the marks of the sheets of an ods workbook, from its markup."""

import re
import zipfile
from itertools import product

from ....limits import Limits
from .archive import check_cells, pieces
from .marks import Marks

_TAG = re.compile(
    r"<table:(table|table-row|table-column|table-cell|covered-table-cell)([\s/][^<>]*+)?>"
)
_REPEATED = re.compile(r"""number-(?:rows|columns)-repeated\s*=\s*["']\+?(\d+)""")
_SPANNED = [re.compile(rf"""number-{way}-spanned\s*=\s*["'](\d+)""") for way in ("rows", "columns")]
_HIDDEN = re.compile(r"""visibility\s*=\s*["'](?:collapse|filter)""")


class _Sheet:
    """Keeps its place while the tags of one sheet go by."""

    def __init__(self, most_cells: int) -> None:
        self.marks, self._most_cells = Marks(), most_cells
        self.cells = 0
        self._top = self._row = self._column = self._styled_columns = self._width = 0

    def take(self, name: str, attributes: str) -> None:
        count = _count(_REPEATED, attributes) if "repeated" in attributes else 1
        is_hidden = "visibility" in attributes and _HIDDEN.search(attributes)
        if name == "table-row":
            if is_hidden:
                self.marks.hidden_rows.append(range(self._row, self._row + count))
            self._top, self._row, self._column = self._row, self._row + count, 0
        elif name == "table-column":
            start, self._styled_columns = self._styled_columns, self._styled_columns + count
            if is_hidden:
                self.marks.hidden_columns.append(range(start, self._styled_columns))
        else:
            self._take_cell(attributes, count)

    def _take_cell(self, attributes: str, count: int) -> None:
        top, left = self._row - 1, self._column
        self._column += count
        if "value" in attributes or "formula" in attributes:
            self._width = max(self._width, self._column)
            self.cells = self._row * self._width
        if "formula" in attributes and "value" not in attributes and attributes.endswith("/"):
            self.marks.unstored.append((top, left))
        if 'type="percentage"' in attributes and self.cells <= self._most_cells:
            self.marks.percentages += product(
                range(self._top, self._row), range(left, self._column)
            )
        if "spanned" in attributes:
            rows, columns = (_count(pattern, attributes) for pattern in _SPANNED)
            self.marks.merged.append(((top, left), (top + rows - 1, left + columns - 1)))


def _count(pattern: re.Pattern[str], attributes: str) -> int:
    found = pattern.search(attributes)
    return int(found[1]) if found else 1


def ods_marks(archive: zipfile.ZipFile, limits: Limits) -> list[Marks]:
    """Return each sheet's marks. All count against the limit, as calamine loads them at once."""
    sheets = [_Sheet(limits.workbook_cells)]
    for piece in pieces(archive, "content.xml"):
        for name, attributes in _TAG.findall(piece):
            if name == "table":
                sheets.append(_Sheet(limits.workbook_cells))
            else:
                sheets[-1].take(name, attributes)
        check_cells(sum(sheet.cells for sheet in sheets), limits)
    return [sheet.marks for sheet in sheets[1:]]
