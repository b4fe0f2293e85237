"""Open a pasted table, a file or a frame, so that its columns can be listed and chosen."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol, TypeAlias

from ...limits import Limits
from ...messages import InputError, Note, Remedy, listing
from ..choices import Choices
from ..table import Table
from ..text import quoted, uniform
from ..values.arrays import Array
from ..values.cells import UNSTORED
from ..values.column import unstored_formula
from .assembly import assemble
from .delimited import read_delimited
from .frames import frame_table, grid_of_rows, named_columns, vectors_in_code
from .workbooks import Workbook, is_workbook

_MARKUP = re.compile(r'(?i)%PDF|%!PS|\{\\rtf|<(?:\?xml|!doctype|html|svg|table)|(?:\[\s*)?\{\s*"')
_MOST_SHEETS_OFFERED = 3
"""Each offer is a button, and the menu of sheets has the rest."""
_HOW_TO_SAVE = "Save the data as CSV in UTF-8, or as an xlsx, xls or ods workbook."
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}
"""The encodings on offer, by Python's names. Any other of a language or a system is taken too."""

_OF_TEXT_FILES = re.compile("utf-[138]|cp|iso|mac|koi8|gb|big5|shift|euc|ascii|tis")
"""Python also has codecs, such as punycode, that no table is saved in."""
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_PRISM = rb"PCFFGRA|.{0,400}<GraphPadPrismFile|PK\x03\x04.{26}(?:document\.json|data/|analyses/)"
_OTHER_PROGRAMS = (
    (b"<stata_dta>|[i-s][\1\2]\1\0", "a Stata", "In Stata, type: export delimited using data.csv"),
    (rb"\$FL[23]", "an SPSS", "In SPSS, choose File, Export, CSV Data"),
    (_PRISM, "a GraphPad Prism", "In Prism, open the data table, and choose File, Export"),
    (rb"RD[XA][23]\n|\x1f\x8b", "a compressed or an R", "Unpack it or, in R, use write.csv"),
)


class DataFrame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


TableSource: TypeAlias = str | bytes | Mapping[str, Array] | Array | DataFrame
"""Pasted text, a file's content, columns by heading, records, rows of cells, or a DataFrame."""


def open_table(source: TableSource, choices: Choices, limits: Limits, field: str = "") -> Table:
    """Return a source's table. Messages belong to `field`: by default "file" or "table"."""
    field = field or ("file" if isinstance(source, bytes) else "table")
    if isinstance(source, bytes):
        return _open_file(source, choices, limits, field)
    if isinstance(source, str):
        return _open_text(source, choices, limits, field)
    rows: Any = source
    if (named := named_columns(source, field)) is not None:
        table = frame_table(named, field, limits)
        if choices.layout != "rows" and choices.block in (None, 1):
            return table
        columns = (cells.text for cells in table.columns)  # Only a grid can be turned or cut.
        rows = [table.headings, *zip(*columns, strict=True)]
    elif all(isinstance(row, str) for row in rows):
        return _open_text("\n".join(rows), choices, limits, field)
    return assemble(grid_of_rows(rows, field, limits), choices, limits, field)


def sheet_names(content: bytes, limits: Limits) -> tuple[str, ...]:
    """Return a workbook's sheets, even if none holds a table, and none for any other file."""
    try:
        return Workbook(content, limits).sheets if is_workbook(content) else ()
    except InputError:
        return ()


def _open_file(content: bytes, choices: Choices, limits: Limits, field: str) -> Table:
    for signature, kind, advice in _OTHER_PROGRAMS:
        if re.match(signature, content, re.DOTALL):
            then = "Then choose the new file, or paste its cells."
            raise InputError(field, f"This is {kind} file. {advice}. {then}")
    if is_workbook(content):
        return _open_workbook(Workbook(content, limits), choices, limits)
    text, encoding = _decoded(content, choices.encoding.strip(), field)
    table = replace(_open_text(text, choices, limits, field), encoding=encoding)
    if not encoding or choices.encoding:
        return table
    message = (
        f"The file is not UTF-8, and is read in the encoding {encoding}, which is "
        f"{ENCODINGS.get(encoding, 'its own')}. If its letters look wrong, choose another."
    )
    offers = [Remedy(ENCODINGS[name], {"encoding": name}) for name in ENCODINGS if name != encoding]
    return table.with_notes(Note("encoding", message, remedies=tuple(offers)))


def _open_text(text: str, choices: Choices, limits: Limits, field: str) -> Table:
    text = uniform(text).lstrip("\n")
    if not text or text.isspace():
        raise InputError(field, f"The {'file' if field == 'file' else 'table'} is empty.")
    if _MARKUP.match(text):
        raise InputError(field, f"This is a document or JSON, not a table. {_HOW_TO_SAVE}")
    if vectors := vectors_in_code(text, field):
        return replace(frame_table(vectors, field, limits), write=lambda: text)
    return assemble(read_delimited(text, field, limits), choices, limits, field)


def _open_workbook(workbook: Workbook, choices: Choices, limits: Limits) -> Table:
    """Return the table on the sheet asked for, or else on the best, with a note on the others."""
    wanted, names = choices.sheet.strip(), workbook.visible
    if wanted:
        names = [workbook.find(wanted)]
    elif names[:1] == ["Summary"] and {"Parameters", "Rows"} <= {*names}:
        names = ["Rows"]  # It was downloaded from a result.
    table = _best_sheet(workbook, names, choices, limits)
    if not (others := [name for name in names if name != table.sheet]):
        return table
    message = f"The sheet {quoted(table.sheet)} is read, and not {listing([*map(quoted, others)])}."
    offers = [Remedy(f"Read {quoted(name)}", {"sheet": name}) for name in others]
    return table.with_notes(Note("sheets", message, remedies=(*offers[:_MOST_SHEETS_OFFERED],)))


def _best_sheet(workbook: Workbook, names: list[str], choices: Choices, limits: Limits) -> Table:
    """Return the first sheet with data and the most of the columns asked for, else the fullest."""
    is_chosen = bool(choices.sheet.strip())
    best: Table | str = "The workbook has no sheet of data."
    most = (False, -1)
    for name in names:
        text, notes = workbook.text_of(name)
        outcome: Table | str
        merit = (False, len(text))
        try:
            table = _open_text(text, choices, limits, "file")
        except InputError as error:
            if error.field == "block" and is_chosen:
                raise
            if UNSTORED in text and not most[0]:
                raise unstored_formula("file", f"Sheet {quoted(name)} has formulas") from None
            outcome = f"Sheet {quoted(name)}: {error.message}"
        else:
            outcome = replace(table, sheets=workbook.sheets, sheet=name, notes=notes + table.notes)
            if (len(table.numeric) > 1 and table.rows > 1) or UNSTORED in text:
                found = [each for each in choices.named_columns if table.names.matches(each)]
                merit = (True, len(found))
        if merit > most:
            best, most = outcome, merit
        if most == (True, len(choices.named_columns)):
            break
    if isinstance(best, str):
        raise InputError("sheet" if is_chosen else "file", best)
    return best


def _decoded(content: bytes, chosen: str, field: str) -> tuple[str, str]:
    """Return a file's text, and Python's name for its encoding unless that is a form of Unicode."""
    from bs4 import UnicodeDammit  # Only files pay for loading it.

    try:
        known = [codecs.lookup(chosen).name] if chosen else []
    except (LookupError, ValueError):
        known = [""]
    if not all(map(_OF_TEXT_FILES.match, known)):
        raise InputError(
            "encoding", "This is not the name of an encoding, such as cp1250 or utf-8."
        )
    found = UnicodeDammit(
        content, known_definite_encodings=known, user_encodings=["utf-8", "cp1252"]
    )
    text, used = found.unicode_markup or "", codecs.lookup(found.original_encoding or "utf-8").name
    if len(_CONTROL.findall(text[:2000])) > 20:
        raise InputError(field, f"This file cannot be read as a table. {_HOW_TO_SAVE}")
    if known and used != known[0] and not used.startswith("utf"):
        raise InputError("encoding", f"The file is not in {known[0]}. Choose another encoding.")
    return text, "" if used.startswith("utf") else used
