"""Measure a zipped workbook before calamine opens it.

calamine sets aside memory for the whole rectangle that a sheet spans, and a failure to get it ends
the process. Two cells far apart are enough.
"""

import io
import re
import zipfile
from collections.abc import Iterator

import polars as pl

from ...limits import Limits
from ...messages import InputError

_PIECE_BYTES = 4 * 2**20
_FILLED_CELL = r"""\sr\s*=\s*["'][A-Za-z]+[0-9]+["'](?:[^<>]*[^/<>])?>"""
"""The rest of a tag from its r="B7", unless the tag closes itself, as an empty cell's does."""
_ODS_TAG = re.compile(r"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*+)?>")
_ODS_REPEAT = re.compile(r"""number-(?:rows|columns)-repeated\s*=\s*["']\+?(\d+)""")


def check_cells(cells: int, limits: Limits) -> None:
    if cells > limits.workbook_cells:
        raise InputError(
            "file",
            f"A sheet spans more than {limits.workbook_cells:,} cells, which is the limit. Delete "
            "stray cells far from the data, or save the data as CSV.",
        )


def check_archive(content: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.workbook_bytes:
            raise InputError(
                "file",
                f"The workbook unpacks to more than {limits.workbook_bytes / 2**20:,g} MB, "
                "which is the limit. Save the sheet that you need as CSV.",
            )
        if "xl/workbook.bin" in archive.namelist():
            raise InputError("file", "An xlsb workbook cannot be read. Save it as xlsx or CSV.")
        for member in members:
            spans = _ods_spans if member.filename == "content.xml" else _xlsx_spans
            for cells in spans(_pieces(archive, member)):
                check_cells(cells, limits)


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[str]:
    """The member's text, cut between tags. Reading it also proves the size that it declares."""
    rest = ""
    with archive.open(member) as stream:
        while piece := stream.read(_PIECE_BYTES):
            whole, end, rest = (rest[-_PIECE_BYTES:] + piece.decode("ascii", "ignore")).rpartition(
                ">"
            )
            yield whole + end


def _xlsx_spans(pieces: Iterator[str]) -> Iterator[int]:
    count = height = width = 0
    for piece in pieces:
        tags = pl.Series([piece]).str.extract_all(_FILLED_CELL)[0]
        if not len(tags):
            continue
        places = tags.str.replace("^[^\"']*.", "").str.replace("(?s)[\"'].*", "")
        letters = places.str.strip_chars_end("0123456789")
        rows = places.str.strip_prefix(letters).cast(pl.Int64)
        count += len(tags)
        height = max(height, int(rows.to_numpy().max()))
        width = max(width, *map(_column_number, letters.unique().str.to_uppercase()))
        yield max(count, height * width)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[:9][::-1]))


def _ods_spans(pieces: Iterator[str]) -> Iterator[int]:
    """All sheets count together, as calamine loads them at once."""
    earlier = row = column = height = width = 0
    for piece in pieces:
        for name, attributes in _ODS_TAG.findall(piece):
            repeat = _ODS_REPEAT.search(attributes) if "repeated" in attributes else None
            count = int(repeat[1]) if repeat else 1
            if name == "table":
                earlier += height * width
                row = height = width = 0
            elif name == "table-row":
                row, column = row + count, 0
            else:
                column += count
                if "value" in attributes or "formula" in attributes:
                    height, width = row, max(width, column)
        yield earlier + height * width
