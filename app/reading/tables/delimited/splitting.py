"""Cut a table in text into a grid of cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....arrays import Integers
from ....limits import Limits
from ....messages import InputError, Note
from ...text import quoted, replaced, too_many_rows
from ...values.cells import is_value
from ...values.patterns import matches
from ..layout.grid import Grid
from ..layout.headings import Header
from .aligned import with_tabs
from .lines import QUOTED, cut_cells
from .separators import (
    SPACES,
    cells_in,
    commonest,
    count_values,
    find_separator,
    sample_lines,
    unbracketed,
)

_SEPARATOR_LINE = re.compile(r'"?sep=([,;:|\t ])"?[,;\t]*\n')
_RULE = r"(?m)^[ \t|:+─-╿]*(?:[-=_─━═]{3}|:-|-:|\|-)[-=_ \t|:+─-╿]*(?:\n|\z)"
_LATEX_ROW_END = re.compile(r"&[^&\n]{0,99}\\\\(?![\w.])")
_LATEX_MARKUP = (
    r"\\(?:begin|end)\{[^{}]*\}(?:\{(?:[^{}]|\{[^{}]*\})*\}|\[\w*\])*"
    r"|\\(?:hline|toprule|midrule|bottomrule|centering)\b|\\(?:cline|label)\{[^{}]*\}|\$"
)
_LATEX_STYLE = r"\\(?:text|math)[a-z]{0,4}\{([^{}]*)\}"
_NAMED_ROW = re.compile(
    r"(?m)^([^\W\d][^\n\t=:,;]{0,40}?) ?(?:=|:(?!\d\d\b)|<-) ?(?:[a-z.]{0,12}[(\[{]{1,2})?+"
    r"(?=[-−+.\d])([^\n)\]}]*+)[)\]};]*+$"
)
_MOST_NAMED_ROW_CHARACTERS = 200_000
_MOST_LINE_CHARACTERS = 500_000
_MOST_QUOTES_TO_REPAIR = 4_000_000


@dataclass(frozen=True)
class Delimited:
    write: Callable[[], str]
    """Returns the source as text."""
    grid: Grid
    separator: str
    line_widths: Callable[[], Integers]
    """The number of cells in each of the grid's rows, empty ones included."""
    notes: tuple[Note, ...] = ()
    may_hold_formulas: bool = False

    def refuse_long_rows(self, parts: Sequence[Grid], header: Header, top: int, field: str) -> None:
        """Refuse a row of CSV with too many cells, in which a number was cut at its own comma."""
        last = max(int(np.flatnonzero(part.is_value.any(axis=1)).max(initial=0)) for part in parts)
        is_named = any(any(row[last:]) for row in header.rows)
        if self.separator != "," or is_named:
            return
        rows = np.concatenate([part.row_places for part in parts])
        if not header.rows and self.grid.is_value[last, rows].all():
            return
        widths = self.line_widths()
        is_headed = bool(header.rows) and not self.grid.comments[top]
        width = int(
            widths[top : top + len(header.rows)].max()
            if is_headed
            else np.bincount(widths[rows]).argmax()
        )
        if width <= last and (too_long := self.grid.is_value[width, rows]).any():
            row = int(too_long.argmax())
            line = ",".join(self.grid.row(rows[row], 50)).rstrip(",")
            raise InputError(
                field,
                f"Row {row + 1}, {quoted(line)}, has more cells than the table's {width} columns. "
                "If a number holds a comma, put it in quotes, or separate the cells with "
                "semicolons or tabs.",
            )


def read_delimited(given: str, field: str, limits: Limits) -> Delimited:
    # Room for titles and footnotes, and for programs that leave every other line empty.
    line_count = given.count("\n") + 1
    if line_count > 2 * limits.rows + 1000:
        raise too_many_rows(field, limits)
    text, separator = _delimited(given, field)
    if text is not given:
        line_count = text.count("\n") + 1
    text = _with_row_name_heading(text, separator)
    if '"' in text:
        text = _well_quoted(text, separator, field)
    grid, line_widths, notes = cut_cells(text, separator, line_count, field)
    return Delimited(lambda: given, grid, separator, line_widths, notes, given.startswith("sep="))


def _with_row_name_heading(text: str, separator: str) -> str:
    if len({line.count(separator) for line in text[:2000].split("\n", 3)[:3]}) == 1:
        return text
    lines = sample_lines(text)
    sample = [cells_in(line, separator) for line in lines]
    data = [index for index, cells in enumerate(sample) if count_values(cells) > 1]
    width = commonest(len(sample[index]) for index in data)
    above = next((index - 1 for index in data if len(sample[index]) >= width), -1)
    is_header = above >= 0 and len(sample[above]) > 1 and not count_values(sample[above])
    if is_header and _lacks_row_name_heading(sample[above], sample[above + 1]):
        return text.replace(f"{lines[above]}\n", f"{separator}{lines[above]}\n", 1)
    return text


def _lacks_row_name_heading(headings: list[str], first: list[str]) -> bool:
    """Return whether there is one heading fewer than there are columns, as R writes them."""
    has_row_names = not is_value(first[0]) or headings[0].startswith('"')
    return has_row_names and len(headings) == len(first) - 1 and bool(first[-1].strip())


def _delimited(text: str, field: str) -> tuple[str, str]:
    """Return the text with one character between its cells, and that character."""
    text = _with_named_rows(text) or unbracketed(text)
    for start in range(0, len(text) - _MOST_LINE_CHARACTERS, _MOST_LINE_CHARACTERS):
        if text.find("\n", start, start + _MOST_LINE_CHARACTERS) < 0:
            raise InputError(
                field, f"A line is longer than the limit, {_MOST_LINE_CHARACTERS:,} characters."
            )
    if declared := _SEPARATOR_LINE.match(text):
        return text[declared.end() :], declared[1]
    if any(bar in text for bar in "│┃║┆"):
        text = replaced(text, "[│┃║┆]", "|")
    if "&" in text and _LATEX_ROW_END.search(text, 0, 5000):
        return _from_latex(text), "&"
    separator = find_separator(sample_lines(text))
    if separator == SPACES:
        return with_tabs(replaced(text, _RULE, ""), field), "\t"
    if len(separator.encode()) > 1:
        return text.replace(separator, "\t"), "\t"
    if separator == "|":
        text = replaced(text, _RULE, "")
        if sum(line.lstrip().startswith("|") for line in sample_lines(text)) > 1:
            text = replaced(text, r"(?m)^ *\||\| *$", "")
    return text, separator


def _with_named_rows(text: str) -> str:
    """Return lists such as "x = 1, 2" above "y = 4, 5" as rows, and nothing for other text."""
    lines = text.split("\n") if len(text) < _MOST_NAMED_ROW_CHARACTERS else []
    rows = []
    for line in filter(None, map(str.strip, lines)):
        if not (named := _NAMED_ROW.fullmatch(line)):
            return ""
        rows.append(named.groups())
    separator = find_separator([values for _, values in rows])
    return "\n".join(map(separator.join, rows))


def _from_latex(text: str) -> str:
    text = replaced(replaced(text, _LATEX_MARKUP, ""), _LATEX_STYLE, "$1")
    text = replaced(text, r"\\\\(?:\[\w*\])?[ \t]*\n?", "\n")
    return replaced(text, r"(?m)^[ \t]*\n", "").replace("\\%", "%").replace("{,}", ",")


def _well_quoted(text: str, separator: str, field: str) -> str:
    """Return strict CSV for text with spaces around its quotes, or stray ones as in 5" pipe."""
    ends = rf"\x{ord(separator):02x}\n"
    through_last_quote = pl.Series([text[: text.rfind('"') + 2]])
    if matches(through_last_quote, rf'(?:(?:{QUOTED}|[^"{ends}]*)(?:[{ends}]|$))*')[0]:
        return text
    if text.count('"') > _MOST_QUOTES_TO_REPAIR:
        raise InputError(
            field, "Some quotation marks are out of place. Save the table again as CSV."
        )
    cell = rf'(?<![^{ends}])(?: *+("(?:[^"]++|"")*+") *+(?![^{ends}])|[^"{ends}]*+"[^{ends}]*+)'
    return re.sub(cell, lambda found: found[1] or '"' + found[0].replace('"', '""') + '"', text)
