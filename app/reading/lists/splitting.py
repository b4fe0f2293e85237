"""The ways in which the text of one list can be cut into values or names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from ...headings import UNIT
from ...limits import Limits
from ..choices import DecimalMark
from ..text import lines_of, replaced, too_many_rows, uniform
from ..values.cells import (
    BLANK,
    PLAIN,
    PLUS_MINUS,
    QUANTITY,
    STYLED,
    TEXT,
    Cells,
    cells_of,
    classify,
)
from ..values.dates import DATE
from ..values.numbers import FRACTION, WITH_POINT
from ..values.patterns import matches
from ..values.words import heading_of, is_name
from .wrappers import unwrapped, without_code

_FIRST_SEPARATOR = re.compile(r"[-+.0-9eE]{1,40}(, ?|; ?|\r?\n|\t| )")
_COMMA_SPACE = r",(?: *\n| +|\z)"
_DECIMAL = r"[-+−]?[0-9]+(?:[.,][0-9]+)?"
_WHOLE_VALUE = rf"{DATE}|{_DECIMAL}(?:{PLUS_MINUS}{_DECIMAL}%?(?: {UNIT}\b)?| {UNIT}\b)"
"""One that may hold spaces."""
_MOST_HEADING_CELLS = 6
_LONG_LIST_CHARACTERS = 120_000


@dataclass(frozen=True)
class Split:
    cells: Cells
    heading: str = ""
    blanks: int = 0
    """Empty cells after the last value, which count only if another list is that much longer."""
    is_doubtful: bool = False
    """Its decimal commas may be separators that lack their space, as in 1, 2,3, 4."""
    separator: str = ""
    is_label: bool = False
    may_be_value: bool = False
    """The heading stood in line with the values, and may be the first of them, mistyped."""

    @property
    def faults(self) -> int:
        # In "1 kg, 2 kg" the units are no fault, but in "1 2 and 3" nothing has a unit.
        quantities = self.cells.count(QUANTITY)
        return self.cells.count(TEXT) + (quantities if 2 * quantities <= len(self.cells) else 0)


def splits(text: str, field: str, decimal: DecimalMark, limits: Limits) -> Iterator[Split]:
    if text.isascii() and (plain := _plain_split(text, limits)):
        yield plain
        return
    if text.count(",") + text.count(";") > 4 * limits.rows:  # However they are read.
        raise too_many_rows(field, limits)
    heading, text = unwrapped(uniform(text))
    for separator in _separators(text):
        if separator == _WHOLE_VALUE:
            lines = replaced(text, rf"({_WHOLE_VALUE}|[^\s,;]+)[\s,;]*", "$1\n")
        else:
            lines = replaced(text.strip(" "), separator, "\n")
        split = trimmed(classify(_lines(lines, field, limits)), heading)
        if separator != _COMMA_SPACE or not _has_decimal_commas(split.cells):
            yield split
        elif decimal != "point":
            yield replace(split, is_doubtful=decimal == "auto" and split.cells.count(PLAIN) > 0)


def _plain_split(text: str, limits: Limits) -> Split | None:
    """Return the values of a list of plain numbers with one separator, or None for any other."""
    start = _FIRST_SEPARATOR.match(text)
    if not start or re.search(r"[,;\s]", text[:200].strip()[:-1].replace(start[1], "")):
        return None
    separator = start[1]
    text = text if text.endswith(separator) else text.rstrip()
    if len(text) < _LONG_LIST_CHARACTERS:
        cells = cells_of(text.removesuffix(separator).split(separator))
    else:
        cells = classify(_cut_as_csv(text, separator, limits))
    return Split(cells, separator=separator) if len(cells) and cells.is_plain else None


def _cut_as_csv(text: str, separator: str, limits: Limits) -> pl.Series:
    """Cut a long list on all cores, as a CSV file of one value a line; empty if it is no such file.

    A separator of two characters ends the value with its first, and the line with its second.
    """
    try:
        lines = pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator[:-1].strip() or "\0",
            eol_char=separator[-1],
            quote_char=None,
            schema={"value": pl.String, "rest": pl.String},
            missing_columns="insert",
            n_rows=limits.rows + 1,
        )
    except pl.exceptions.PolarsError:
        return pl.Series(dtype=pl.String)
    return lines["value"].clear() if lines["rest"].count() else lines["value"]


def _separators(text: str) -> Iterator[str]:
    """Return the patterns that may separate this text's values, besides the line end."""
    body = text.strip()
    lines = body[:2000].split("\n")
    has_commas, has_semicolons = "," in body, ";" in body
    # Two entries on every line are two columns, or a value with its unit: not a longer list.
    is_two_columns = len(lines) > 2 and all(len(line.split()) <= 2 for line in lines)
    has_gaps = (" " in body or "\t" in body) and not is_two_columns
    gap = r"[^\S\n]"
    values = re.findall(_WHOLE_VALUE, lines[0][:200])
    likely = {
        "\n": len(lines) > 1 or not (has_gaps or has_commas or has_semicolons),
        r";(?: *\n)?": has_semicolons,
        r"\t": has_gaps and "\t" in body,
        """["'], ?["']""": has_commas and ('",' in body or "'," in body),
        _WHOLE_VALUE: any(" " in value for value in values),
        _COMMA_SPACE: has_gaps and has_commas,
        r"[ \t]*\n[ \t]*|[ \t]+": has_gaps,
        r",(?: *\n| and )?": has_commas,
        rf"{gap}*(?:[,;，、；|](?:{gap}*\n| and )?|\n){gap}*| and |{gap}+": (
            has_gaps or (has_commas and has_semicolons) or (len(lines) == 1 and not body.isascii())
        ),
    }
    return (separator for separator, is_present in likely.items() if is_present)


def _lines(text: str, field: str, limits: Limits) -> pl.Series:
    # Decimal commas can double the count; the exact limit is checked once they are known.
    if text.count("\n") > 2 * limits.rows + _MOST_HEADING_CELLS:
        raise too_many_rows(field, limits)
    return lines_of(text)


def _has_decimal_commas(cells: Cells) -> bool:
    styled = cells.kinds == STYLED
    return bool(styled.any() and not matches(cells.tidy(styled), f"{WITH_POINT}|{FRACTION}").all())


def filled_and_blanks(cells: Cells) -> tuple[int, int]:
    """Return the counts of the cells up to the last value, and of the blanks after it."""
    filled = cells.kinds != BLANK
    end = len(cells) - int(filled[::-1].argmax()) if filled.any() else 0
    return end, max(len(cells) - end - 1, 0)


def trimmed(cells: Cells, heading: str) -> Split:
    """Take a heading from the start of the cells, and blanks from their end."""
    end, blanks = filled_and_blanks(cells)
    start = 0
    while not heading and start < min(end - 1, _MOST_HEADING_CELLS):
        word = cells.at(start)[:200]
        holds_first_value = re.search(r"\s[-+]?[\d.]+$", word)  # "x 1", from "x 1, 2, 3".
        if cells.kinds[start] != TEXT or not is_name(word) or holds_first_value:
            break
        start += 1
    heading = heading or heading_of(" ".join(map(cells.at, range(start))))
    return Split(cells[start:end], heading, blanks, may_be_value=start == 1)


def split_labels(text: str) -> Split:
    """Return a list of names. They may hold spaces, which separate only if nothing else does."""
    heading, text = without_code(uniform(text))
    if "\n" in text.strip() and not text.strip().partition("\n")[0].rstrip().endswith(","):
        names = text.split("\n")
    elif separator := next((each for each in "\t;,，" if each in text), None):
        names = text.strip().split(separator)
    else:
        names = re.findall(r'"[^"]*"|\S+', text)
    cells = cells_of([name.strip().strip("\"'") for name in names])
    end, blanks = filled_and_blanks(cells)
    return Split(cells[:end], heading, blanks, is_label=True)
