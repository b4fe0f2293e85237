"""Unpack and measure a zipped workbook before calamine opens it.

calamine sets aside memory for the whole rectangle that a sheet spans, and a failure to get it ends
the process. Two cells far apart are enough.
"""

import io
import shutil
import zipfile
from collections.abc import Iterator

from ....limits import Limits
from ....messages import InputError

_PIECE_BYTES = 4 * 2**20


def check_cells(cells: int, limits: Limits) -> None:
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


def pieces(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    """Yield a member's markup in ASCII, cut between rows where it can be, or else between tags."""
    rest = ""
    with archive.open(name) as stream:
        while piece := stream.read(_PIECE_BYTES):
            text = rest[-_PIECE_BYTES:] + piece.decode("ascii", "ignore")
            whole, end, rest = text.rpartition("row>" if "row>" in text else ">")
            yield whole + end
    yield rest
