"""The size and the marks of an xlsx sheet, from its markup.

Patterns do it, as an XML parser would take several times as long as calamine's whole work.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import polars as pl

from .archive import pieces
from .marks import Marks, Place, shows_percent

_FILLED_CELL = r"""\sr\s*=\s*["'][A-Za-z]+[0-9]+["'](?:[^<>]*[^/<>])?>"""
"""The rest of a tag from its r="B7", unless the tag closes itself, as an empty cell's does."""
_HIDDEN = r"""<(?:\w+:)?(?:row|col)\s[^<>]*hidden=["'](?:1|true)["'][^<>]*>"""
_MERGED = r"<(?:\w+:)?mergeCell\s[^<>]*>"
_FORMULA = r"<(?:\w+:)?c\s[^<>]*>\s*<(?:\w+:)?f(?:\s[^<>]*)?(?:/>|>[^<]*</(?:\w+:)?f>)\s*"
_NO_VALUE = r"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</)"
_STYLED = r"""<(?:\w+:)?c(?:\s[^<>]*)?\ss=["'](?:{})["'](?:[^<>]*[^/<>])?>"""
_BUILT_IN_PERCENT = {"9", "10"}
_ATTRIBUTE = re.compile(r"""(\w+)=["']([^"']*)""")


def spans(archive: zipfile.ZipFile, name: str) -> Iterator[int]:
    """Yield the number of cells that a member is known to span, which grows as it is read."""
    count = height = width = 0
    for piece in pieces(archive, name):
        tags = _found(piece, _FILLED_CELL)
        if not len(tags):
            continue
        places = tags.str.replace("^[^\"']*.", "").str.replace("(?s)[\"'].*", "")
        letters = places.str.strip_chars_end("0123456789")
        rows = places.str.strip_prefix(letters).cast(pl.Int64)
        count += len(tags)
        height = max(height, int(rows.to_numpy().max()))
        width = max(width, *map(_column_number, letters.unique()))
        yield max(count, height * width)


def xlsx_marks(archive: zipfile.ZipFile, position: int) -> Marks:
    marks, zeros, has_values = Marks(), [], False
    styles = "|".join(map(str, _percent_styles(archive)))
    for piece in pieces(archive, _member(archive, position)):
        percentages = _attributes(piece, _STYLED.format(styles)) if styles else ()
        marks.percentages += [_place(tag["r"]) for tag in percentages if "r" in tag]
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
                zeros += [tag for tag in _attributes(piece, _FORMULA + "<v>0<") if "r" in tag]
    # Some programs store 0 for every formula, and ask the spreadsheet to work them out.
    if zeros and not has_values and b"fullCalcOnLoad=" in archive.read("xl/workbook.xml"):
        marks.unstored += [_place(tag["r"]) for tag in zeros]
    return marks


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = root.findall("{*}numFmts/{*}numFmt")
    formats = {each.get("numFmtId") for each in own if shows_percent(each.get("formatCode", ""))}
    styles = enumerate(root.findall("{*}cellXfs/{*}xf"))
    return [index for index, each in styles if each.get("numFmtId") in formats | _BUILT_IN_PERCENT]


def _member(archive: zipfile.ZipFile, position: int) -> str:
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


def _place(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, _column_number(letters.strip("$")) - 1


def _column_number(letters: str) -> int:
    places = enumerate(letters[:9].upper()[::-1])
    return sum((ord(letter) - 64) * 26**place for place, letter in places)
