"""The ways in which the text of one list can be cut into values, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from .cells import BLANK, PLAIN, STYLED, TEXT, Cells, cells_of, classify, is_value
from .dataset import DecimalMark, Limits
from .dates import DATE
from .numbers import WITH_POINT, matches
from .text import too_many_rows, uniform
from .words import heading_of, is_name, is_unit

_ONE_SEPARATOR = re.compile(r"[-+.0-9eE]{1,40}(, ?|; ?|\r?\n|\t| )")
_ASSIGNMENT = re.compile(
    r"\s{0,99}([^\W\d][^\n=:,;]{0,60}?)(?:\[\d*\])? ?(?:=|<-|:=|:(?!\d\d\b)) *"
)
_OPENING = re.compile(r"\s{0,99}(?:[\w.]{0,30}[(\[{]){1,3}\s*")
_CLOSING = re.compile(r"(?:\]?, ?dtype=[\w.'\"]+)?[\])}]{1,3}'?[;.,]?\Z")
_R_INDEX = re.compile(r"^ *\[\d+\] +", re.MULTILINE)
_MOST_HEADING_CELLS = 6


@dataclass(frozen=True)
class Split:
    cells: Cells
    heading: str = ""
    trailing: int = 0
    """Separators after the last value, which may stand for blank cells."""
    is_doubtful: bool = False
    """Its decimal commas may be separators that lack their space, as in 1, 2,3, 4."""

    @cached_property
    def faults(self) -> int:
        return self.cells.count(TEXT)


def splits(text: str, field: str, decimal: DecimalMark, limits: Limits) -> Iterator[Split]:
    # Most lists are plain numbers with the same separator throughout, and need no more thought.
    if start := _ONE_SEPARATOR.match(text):
        separator = start[1]
        body = text.removesuffix("\n").removesuffix("\r").removesuffix(separator)
        if not re.search(r"[,;\s]", body[:200].replace(separator, "")):
            cells = classify(_cut(body, separator, field, limits))
            if cells.count(PLAIN) == len(cells):
                yield Split(cells, trailing=int(text.endswith(separator)))
                return
    heading, text = _unwrapped(uniform(text))
    for separator in _separators(text):
        marked = pl.Series([text.strip(" ")]).str.replace_all(separator, "\n").item()
        split = _trimmed(classify(_cut(marked, "\n", field, limits)), heading)
        if not split.cells.count(STYLED):
            yield split
            continue
        styled = split.cells.tidy(split.cells.kinds == STYLED)
        has_decimal_commas = not matches(styled, WITH_POINT).all()
        if not (has_decimal_commas and decimal == "point" and separator == _COMMA_SPACE):
            mixed = has_decimal_commas and split.cells.count(PLAIN) > 0 and decimal == "auto"
            yield replace(split, is_doubtful=mixed and separator == _COMMA_SPACE)
    if re.search(DATE, text[:200]):  # Dates may hold spaces and commas of their own.
        entries = pl.Series([text[: 40 * limits.rows]]).str.extract_all(rf"{DATE}|[^\s,;]+")
        yield _trimmed(classify(entries[0][: limits.rows + 1]), heading)


_COMMA_SPACE = r",(?: *\n| +|\z)"


def _separators(text: str) -> Iterator[str]:
    """Patterns that may separate this text's values, besides the line end."""
    body = text.strip()
    lines = body[:2000].split("\n")
    has_space = " " in body or "\t" in body
    if len(lines) > 1 or not (has_space or "," in body or ";" in body):
        yield "\n"
        # Two entries on every line are two columns, or a value with its unit: not a longer list.
        if len(lines) > 2 and all(len(line.split()) <= 2 for line in lines) and "," not in body:
            has_space = False
    if ";" in body:
        yield r";(?: *\n)?"
    if has_space and "\t" in body:
        yield r"\t"
    if "," in body and has_space:
        yield _COMMA_SPACE
    if has_space:
        yield r"[ \t]*\n[ \t]*|[ \t]+"
    if "," in body:
        yield r",(?: *\n| and )?"
    if has_space or not body.isascii() or ("," in body and ";" in body):
        gap = r"[^\S\n]" if has_space or len(lines) == 1 else "[^\\S\n \t]"
        yield rf"{gap}*(?:[,;，、；|](?:{gap}*\n| and )?|\n){gap}*| and |{gap}+"


def _cut(text: str, separator: str, field: str, limits: Limits) -> pl.Series:
    # Headings and decimal commas get some room; the exact count is checked once they are known.
    if len(text) > limits.rows and text.count(separator[0]) > 2 * limits.rows + 9:
        raise too_many_rows(field, limits)
    values: pl.Series = pl.Series([text]).str.split(separator)[0]
    return values


def _unwrapped(text: str) -> tuple[str, str]:
    """The heading and the values of `x = c(1, 2)`, or of a column pasted with its heading."""
    heading = ""
    if named := _ASSIGNMENT.match(text):
        heading, text = heading_of(named[1]), text[named.end() :].removeprefix("\n")
    if _R_INDEX.match(text):
        text = _R_INDEX.sub("", text)
    ending = text.rstrip()
    opening, closing = _OPENING.match(text), _CLOSING.search(ending, max(len(ending) - 40, 0))
    if opening and closing:
        inner = ending[opening.end() : closing.start()].strip()
        if ")" not in inner.partition("(")[0]:  # Otherwise the first value is in brackets itself.
            return heading, inner.replace("[", "").replace("]", "")
    if text.lstrip().startswith("#") or "\n#" in text:
        text = re.sub(r"(?m)^#(?: .*)?\n", "", text)
    for _ in range(3):  # A title, a heading and a unit.
        line, line_end, rest = text.lstrip("\n").partition("\n")
        if not (line_end and _is_heading(line.strip())):
            break
        line = line.strip()
        heading = heading_of(heading, line) if heading and is_unit(line) else heading_of(line)
        text = rest
    return heading, text


def _is_heading(line: str) -> bool:
    if len(line) > 200 or not is_name(line):
        return False
    values = sum(map(is_value, re.split(r"[,;\s]+", line)))
    return values < 2 and not line.endswith(",") and cells_of([line]).kinds[0] == TEXT


def _trimmed(cells: Cells, heading: str) -> Split:
    """Take a heading from the start of the cells, and blanks from their end."""
    filled = cells.kinds != BLANK
    end = len(cells) - int(filled[::-1].argmax()) if filled.any() else 0
    start = 0
    while not heading and start < min(end - 1, _MOST_HEADING_CELLS):
        if cells.kinds[start] != TEXT or not is_name(word := cells.at(start)):
            break
        if re.search(r"\s[-+]?[\d.]+$", word) and start == 0:  # "x 1" holds the first value.
            break
        start += 1
    heading = heading or heading_of(" ".join(map(cells.at, range(start))))
    return Split(cells[start:end], heading, len(cells) - end)
