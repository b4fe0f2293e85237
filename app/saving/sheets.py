"""The two sheets of a workbook that hold its analysis, as rows of text, and the way back."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..analysis.inputs import FIELDS, is_field
from ..limits import Limits
from ..messages import InputError, listing
from ..models.catalogue import CALCULATORS
from ..reading import Workbook, is_workbook
from .analysis import SavedAnalysis, TypedFields

Rows = list[list[str]]

ANALYSIS, DATA = "Analysis", "Data"
FORMAT = 3
"""Workbooks of formats 1 and 2 held no analysis, and open as their rows."""

_TITLE = "Leastwise analysis"
_GUIDE = "Open this workbook on any Leastwise page, or with leastwise.open, to repeat the analysis."
_HEADINGS = ["Setting", "Field", "Value"]
_USED = "used."
"""This starts the name of a column field that is applied only to other data."""
_LONGEST_CELL = 30_000
"""A spreadsheet takes 32,767 characters. Longer text runs on into the cells to the right."""
_MOST_CELLS = 100_000
"""A larger table is not laid out on its own sheet, which takes about a second at this size."""
_MOST_COLUMNS, _LONGEST_LINE = 16_000, 15_000
"""A sheet has 16,384 columns, and a line of this length fits one cell in any script."""
_EMPTY_LAST_CELL = "\N{ZERO WIDTH SPACE}"
"""This keeps a line's last separator, which a sheet would forget."""
_DECLARED_SEPARATOR = re.compile(r"sep=(.)\n")
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}


def sheets_of(saved: SavedAnalysis) -> dict[str, Rows]:
    """Return the rows of each sheet, by its name."""
    fields, sheets = dict(saved.fields), {}
    rows = [
        [_TITLE],
        [_GUIDE],
        [],
        _HEADINGS,
        ["Format version", "format", str(FORMAT)],
        [CALCULATORS[saved.calculator].title, "calculator", saved.calculator],
    ]
    if "table" in fields and (laid_out := _laid_out(_with_newlines(fields["table"][0]))):
        sheets[DATA], separator, first_line = laid_out
        rows.append([f"The sheet {DATA} holds the table, cut at each", "separator", separator])
        if first_line:
            rows.append(["The line above the table", "first_line", first_line])
        del fields["table"]
    for name, texts in fields.items():
        rows += [[_label(name), name, *_pieces(_with_newlines(text))] for text in texts]
    rows += [[_label("show"), "show", entry] for entry in saved.view]
    for name, texts in saved.columns.items():
        if name not in fields:
            rows += [[f"{_label(name)}, by default", _USED + name, text] for text in texts]
    return {ANALYSIS: rows, **sheets}


def analysis_in(content: bytes, limits: Limits) -> SavedAnalysis | None:
    """Return the analysis that a file holds, or None if it is no saved workbook."""
    if not (is_workbook(content) and _may_have_the_sheet(content)):
        return None
    book = Workbook(content, limits)
    rows = _texts(book, ANALYSIS) if ANALYSIS in book.sheets else []
    if not rows or rows[0][:1] != [_TITLE]:
        return None
    fields: TypedFields = defaultdict(list)
    for _, name, *pieces in (row for row in rows if row[1:] and row[:3] != _HEADINGS):
        fields[name.strip()].append("".join(pieces))
    version, calculator, separator, first_line = (
        fields.pop(name, [""])[0].strip()
        for name in ("format", "calculator", "separator", "first_line")
    )
    if version != str(FORMAT) or calculator not in CALCULATORS:
        raise InputError(
            "file",
            f"This workbook’s analysis cannot be repeated: it has format “{version[:20]}” and the "
            f"calculator “{calculator[:40]}”. A later version of Leastwise may have saved it.",
        )
    if separator:
        if DATA not in book.sheets:
            raise InputError("file", f"This workbook has lost its sheet “{DATA}”, with the table.")
        fields["table"] = [_joined(_texts(book, DATA), separator, first_line)]
    view = fields.pop("show", [])
    used = [name for name in fields if name.startswith(_USED)]
    columns = {name.removeprefix(_USED): fields.pop(name) for name in used}
    if unknown := [name[:40] for name in (*fields, *columns) if not is_field(name)]:
        message = f"This workbook’s analysis uses {listing(unknown)}, which this version lacks."
        raise InputError("file", message)
    return SavedAnalysis(calculator, dict(fields), columns, view)


def _may_have_the_sheet(content: bytes) -> bool:
    """Return False for an xlsx file that does not list the sheet, without unpacking all of it."""
    # Whatever is wrong with the file, the reader will meet it too, and say so.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)).open("xl/workbook.xml") as part:
        return ANALYSIS.encode() in part.read(1_000_000)
    return True


def _label(name: str) -> str:
    if name in FIELDS:
        return FIELDS[name].label
    return f"Fixed value of {name[4:]}" if name.startswith("fix_") else f"Values of {name}"


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _pieces(text: str) -> Iterator[str]:
    # A character beyond the first 65,536 counts as two in a spreadsheet.
    length = _LONGEST_CELL if text.isascii() else _LONGEST_CELL // 2
    return (text[start : start + length] for start in range(0, len(text), length))


def _laid_out(text: str) -> tuple[Rows, str, str] | None:
    """Return a table's cells as typed, its separator's name and any line that declares that.

    Joining the cells gives the same text, so a wrong guess of the separator only looks untidy.
    """
    declared = _DECLARED_SEPARATOR.match(text)
    first_line = declared[0] if declared else ""
    body = text.removeprefix(first_line).rstrip("\n")
    count = body.count("\n") + 1
    separator = next((each for each in _SEPARATORS if 2 * body.count(each) >= count), "\t")
    if body.count(separator) + count > _MOST_CELLS:
        return None
    lines = body.split("\n")
    rows = [_cells(line, separator) for line in lines]
    width, longest = max(map(len, rows)), max(map(len, lines))
    if width * count > 2 * _MOST_CELLS or width > _MOST_COLUMNS or longest > _LONGEST_LINE:
        return None
    return rows, _SEPARATORS[separator], first_line.rstrip("\n").replace("\t", "tab")


def _cells(line: str, separator: str) -> list[str]:
    """Return a line's cells, of which one in quotes may hold the separator."""
    cells: list[str] = []
    for part in line.split(separator):
        if cells and cells[-1].count('"') % 2 and cells[-1].startswith('"'):
            cells[-1] += separator + part
        else:
            cells.append(part)
    return [*cells[:-1], cells[-1] or _EMPTY_LAST_CELL] if cells[1:] else cells


def _joined(rows: Rows, separator: str, first_line: str) -> str:
    sign = next((sign for sign, name in _SEPARATORS.items() if name == separator), "\t")
    lines = [sign.join(row).removesuffix(_EMPTY_LAST_CELL) for row in rows]
    return "\n".join([*filter(None, [first_line.replace("tab", "\t")]), *lines, ""])


def _texts(book: Workbook, sheet: str) -> Rows:
    """Return each row up to its last filled cell. A cell that was edited may be a number."""
    return [_trimmed([*map(_text, row)]) for row in book.cells_of(sheet)]


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _trimmed(cells: Sequence[str]) -> list[str]:
    length = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    return [*cells[:length]]
