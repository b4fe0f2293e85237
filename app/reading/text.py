"""Raw text: making it uniform on the way in, and quoting it in messages."""

import re
from collections.abc import Sequence

import polars as pl

from ..limits import Limits
from ..messages import InputError

MOST_COLUMNS = 20_000
"""This is above a spreadsheet's 16,384, so that any sheet fits."""
MOST_CELLS = 24_000_000
"""Each cell takes some tens of bytes while it is read, so this bounds the memory."""
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_INVISIBLE = "\0\x1a\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"
_LINE_ENDS = ("\r\n", "\r", "\x0b", "\x0c", "\u2028", "\u2029")
_FENCE = re.compile(r"^```\w*$\n?", re.MULTILINE)


def uniform(text: str) -> str:
    """Return the text with one kind of line end, and without what copying leaves in it."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # JSON can carry half a character.
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    for character in _INVISIBLE:
        if character in text:
            text = text.replace(character, "")
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return _FENCE.sub("", text) if "`" in text else text


def replaced(text: str, pattern: str, replacement: str) -> str:
    """Return what re.sub would, but fast on long text, and in linear time whatever it holds."""
    if pattern == replacement:
        return text
    return str(pl.Series([text]).str.replace_all(pattern, replacement).item())


def as_csv(columns: Sequence[pl.Series]) -> str:
    """Return columns of text as a file that declares its separator, so that none is guessed."""
    frame = pl.DataFrame({str(place): column for place, column in enumerate(columns)})
    return "sep=;\n" + (frame.write_csv(include_header=False, separator=";") if columns else "")


def lines_of(text: str) -> pl.Series:
    """Return the lines of a text as a column."""
    # polars' own split reserves 16 bytes for every character.
    return pl.Series(text.split("\n"))


def quoted(text: str, most: int = 40) -> str:
    """Return a user's text for a message: in quotation marks, on one line, and not too long."""
    words = " ".join(uniform(text.strip()[: 9 * most]).split())
    return f"“{words[:most]}…”" if len(words) > most else f"“{words}”"


def too_many_rows(field: str, limits: Limits) -> InputError:
    """Return the refusal of more rows than the limit."""
    return InputError(field, f"There are more than {limits.rows:,} rows, which is the limit.")


def too_large(field: str) -> InputError:
    """Return the refusal of more columns or cells than the limits."""
    return InputError(
        field,
        f"The table is too large: the limit is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. "
        "Keep only the columns that you need.",
    )
