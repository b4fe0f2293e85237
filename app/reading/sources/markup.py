"""What a workbook's markup says besides its values: the size of each sheet, and its marks.

calamine gives only the values. It also sets aside memory for the whole rectangle that a sheet
spans, and a failure to get it ends the process, so the sheets are measured first. Patterns do all
this, as an XML parser would take several times as long as calamine's whole work.
"""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from xml.etree import ElementTree

import polars as pl

from ...limits import Limits
from ...messages import InputError

Place = tuple[int, int]
"""A row and a column, from 0."""
_PIECE_BYTES = 4 * 2**20
"""Markup is searched in pieces of this size, so that no sheet is held whole as text."""
_FILLED_CELL = r"""\sr\s*=\s*["'][A-Za-z]+[0-9]+["'](?:[^<>]*[^/<>])?>"""
"""The rest of a tag from its r="B7", unless the tag closes itself, as an empty cell's does."""
_HIDDEN = r"""<(?:\w+:)?(?:row|col)\s[^<>]*hidden=["'](?:1|true)["'][^<>]*>"""
_MERGED = r"<(?:\w+:)?mergeCell\s[^<>]*>"
_FORMULA = r"<(?:\w+:)?c\s[^<>]*>\s*<(?:\w+:)?f(?:\s[^<>]*)?(?:/>|>[^<]*</(?:\w+:)?f>)\s*"
_NO_VALUE = r"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</)"
_STYLED = r"""<(?:\w+:)?c(?:\s[^<>]*)?\ss=["'](?:{})["'](?:[^<>]*[^/<>])?>"""
_BUILT_IN_PERCENT = {"9", "10"}
_ATTRIBUTE = re.compile(r"""(\w+)=["']([^"']*)""")
_ODS_TAG = re.compile(
    r"<table:(table|table-row|table-column|table-cell|covered-table-cell)([\s/][^<>]*+)?>"
)
_REPEATED = re.compile(r"""number-(?:rows|columns)-repeated\s*=\s*["']\+?(\d+)""")
_SPANNED = [re.compile(rf"""number-{way}-spanned\s*=\s*["'](\d+)""") for way in ("rows", "columns")]
_INVISIBLE = re.compile(r"""visibility\s*=\s*["'](?:collapse|filter)""")


@dataclass
class Marks:
    """What a sheet says of its cells besides their values."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """The first and the last cell of each range."""
    unstored: list[Place] = field(default_factory=list)
    """Formulas whose values were never worked out."""
    percentages: list[Place] = field(default_factory=list)
    """Cells that show 0.02 as 2%."""


def _shows_percent(number_format: str) -> bool:
    """Return whether a format shows a percentage. A quoted or escaped sign is only a label."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def xls_marks(content: bytes, position: int) -> Marks:
    """Return the marks of one sheet of an xls workbook."""
    import xlrd  # Only xls files pay for loading it.

    quiet = io.StringIO()
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=quiet
    ) as book:
        sheet = book.sheet_by_index(position)
    formats = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
    styles = {index for index, each in enumerate(formats) if _shows_percent(each)}
    places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
    return Marks(
        [range(row, row + 1) for row, style in sheet.rowinfo_map.items() if style.hidden],
        [range(place, place + 1) for place, style in sheet.colinfo_map.items() if style.hidden],
        [((top, left), (end - 1, right - 1)) for top, end, left, right in sheet.merged_cells],
        percentages=[at for at in places if sheet.cell_xf_index(*at) in styles] if styles else [],
    )


def check_cells(cells: int, limits: Limits) -> None:
    """Refuse a sheet that spans more cells than the limit."""
    if cells > limits.workbook_cells:
        raise InputError(
            "file",
            f"A sheet spans more than {limits.workbook_cells:,} cells, which is the limit. Delete "
            "stray cells far from the data, or save the data as CSV.",
        )


def unpacked(content: bytes, limits: Limits) -> bytes:
    """Return the archive without compression, so that calamine reads just what was measured.

    It also has none of the harmless flaws for which calamine refuses one.
    """
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as plain:
        members = {member.filename: member for member in archive.infolist()}
        if sum(member.file_size for member in members.values()) > limits.workbook_bytes:
            raise InputError(
                "file",
                f"The workbook unpacks to more than {limits.workbook_bytes / 2**20:,g} MB, "
                "which is the limit. Save the sheet that you need as CSV.",
            )
        if "xl/workbook.bin" in members:
            raise InputError("file", "An xlsb workbook cannot be read. Save it as xlsx or CSV.")
        for name, member in members.items():
            with archive.open(member) as source, plain.open(name.replace("\\", "/"), "w") as target:
                shutil.copyfileobj(source, target, _PIECE_BYTES)
    return copy.getvalue()


def _pieces(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    """Yield a member's markup in ASCII, cut between rows where it can be, or else between tags."""
    rest = ""
    with archive.open(name) as stream:
        while piece := stream.read(_PIECE_BYTES):
            text = rest[-_PIECE_BYTES:] + piece.decode("ascii", "ignore")
            whole, end, rest = text.rpartition("row>" if "row>" in text else ">")
            yield whole + end
    yield rest


def measured(archive: zipfile.ZipFile, limits: Limits) -> Callable[[int], Marks]:
    """Refuse sheets that are too large, and return what gives a sheet's marks by its position."""
    names = archive.namelist()
    for name in set(names) - {"content.xml"}:
        count = height = width = 0
        for piece in _pieces(archive, name):
            if len(tags := _found(piece, _FILLED_CELL)):
                places = tags.str.replace("^[^\"']*.", "").str.replace("(?s)[\"'].*", "")
                letters = places.str.strip_chars_end("0123456789")
                rows = places.str.strip_prefix(letters).cast(pl.Int64)
                count += len(tags)
                height = max(height, int(rows.to_numpy().max()))
                width = max(width, *map(_column_number, letters.unique()))
                check_cells(max(count, height * width), limits)
    if "content.xml" in names:
        return _ods_marks(archive, limits).__getitem__
    return partial(_xlsx_marks, archive)


def _xlsx_marks(archive: zipfile.ZipFile, position: int) -> Marks:
    marks, zeros, has_values = Marks(), [], False
    styles = "|".join(map(str, _percent_styles(archive)))
    for piece in _pieces(archive, _member(archive, position)):
        if styles:
            marks.percentages += _places(piece, _STYLED.format(styles))
        for tag in _attributes(piece, _HIDDEN) if "hidden=" in piece else ():
            if "r" in tag:
                marks.hidden_rows.append(range(int(tag["r"]) - 1, int(tag["r"])))
            elif "min" in tag:
                marks.hidden_columns.append(range(int(tag["min"]) - 1, int(tag["max"])))
        for tag in _attributes(piece, _MERGED) if "mergeCell" in piece else ():
            first, _, last = tag["ref"].partition(":")
            marks.merged.append((_place(first), _place(last or first)))
        if "f>" in piece:
            # A formula that gives empty text has stored that.
            empty = [tag for tag in _attributes(piece, _FORMULA + _NO_VALUE) if "r" in tag]
            marks.unstored += [_place(tag["r"]) for tag in empty if tag.get("t") != "str"]
            has_values |= bool(len(_found(piece, _FORMULA + r"<(?:\w+:)?v>(?:[^0<]|0[^<])")))
            if not has_values:
                zeros += _places(piece, _FORMULA + "<v>0<")
    # Some programs store 0 for every formula, and ask the spreadsheet to work them out.
    if zeros and not has_values and b"fullCalcOnLoad=" in archive.read("xl/workbook.xml"):
        marks.unstored += zeros
    return marks


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = root.findall("{*}numFmts/{*}numFmt")
    formats = {each.get("numFmtId") for each in own if _shows_percent(each.get("formatCode", ""))}
    styles = enumerate(root.findall("{*}cellXfs/{*}xf"))
    return [index for index, each in styles if each.get("numFmtId") in formats | _BUILT_IN_PERCENT]


def _member(archive: zipfile.ZipFile, position: int) -> str:
    """Return the name of the file that holds the sheet at this position."""
    sheet = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")[position]
    key = next(value for name, value in sheet.attrib.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    path = posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/")))[1:]
    return next(name for name in archive.namelist() if name.lower() == path.lower())


def _found(piece: str, pattern: str) -> pl.Series:
    found: pl.Series = pl.Series([piece]).str.extract_all(pattern)[0]
    return found


def _attributes(piece: str, pattern: str) -> list[dict[str, str]]:
    """Return the attributes of the first tag of each match."""
    return [dict(_ATTRIBUTE.findall(each.partition(">")[0])) for each in _found(piece, pattern)]


def _places(piece: str, pattern: str) -> list[Place]:
    return [_place(tag["r"]) for tag in _attributes(piece, pattern) if "r" in tag]


def _place(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column_number(letters.strip("$")) - 1


def _column_number(letters: str) -> int:
    places = enumerate(letters[:9].upper()[::-1])
    return sum((ord(letter) - 64) * 26**place for place, letter in places)


def _ods_marks(archive: zipfile.ZipFile, limits: Limits) -> list[Marks]:
    """Return each sheet's marks. All count against the limit, as calamine loads them at once."""
    sheets: list[Marks] = []
    marks = Marks()
    cells = earlier_cells = width = 0
    rows = columns = styled = range(0)  # Those of the latest row, cell and style of columns.
    tags = (tag for piece in _pieces(archive, "content.xml") for tag in _ODS_TAG.findall(piece))
    for name, attributes in tags:
        count = _count(_REPEATED, attributes) if "repeated" in attributes else 1
        is_hidden = "visibility" in attributes and _INVISIBLE.search(attributes)
        if name == "table":
            sheets.append(marks := Marks())
            earlier_cells, width, rows, columns, styled = cells, 0, range(0), range(0), range(0)
        elif name == "table-row":
            rows, columns = range(rows.stop, rows.stop + count), range(0)
            marks.hidden_rows += [rows] if is_hidden else []
        elif name == "table-column":
            styled = range(styled.stop, styled.stop + count)
            marks.hidden_columns += [styled] if is_hidden else []
        else:
            columns = range(columns.stop, columns.stop + count)
            if "value" in attributes or "formula" in attributes:
                width = max(width, columns.stop)
                cells = earlier_cells + rows.stop * width
                check_cells(cells, limits)
            _mark_ods_cell(marks, attributes, rows, columns)
    return sheets


def _mark_ods_cell(marks: Marks, attributes: str, rows: range, columns: range) -> None:
    top, left = rows.stop - 1, columns.start
    if "formula" in attributes and "value" not in attributes and attributes.endswith("/"):
        marks.unstored.append((top, left))
    if 'value-type="percentage"' in attributes:
        marks.percentages += product(rows, columns)
    if "spanned" in attributes:
        height, width = (_count(pattern, attributes) for pattern in _SPANNED)
        marks.merged.append(((top, left), (top + height - 1, left + width - 1)))


def _count(pattern: re.Pattern[str], attributes: str) -> int:
    found = pattern.search(attributes)
    return int(found[1]) if found else 1
