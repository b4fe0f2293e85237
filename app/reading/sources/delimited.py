"""Cut a table in text into a grid of cells, at a cost that follows the cells really there.

Short lines are filled out, so one very long line could make a small text a vast grid. Such a line
is cut short instead.
"""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np
import polars as pl

from ...arrays import Integers
from ...limits import Limits
from ...messages import InputError, Note, counted
from ..layout.grid import Grid
from ..text import MOST_CELLS, MOST_COLUMNS, lines_of, replaced, too_large, too_many_rows
from ..values.cells import cells_of, is_value
from ..values.patterns import matches
from .aligned import with_tabs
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
"""Lists such as "x = 1, 2" are typed or printed, so longer text is not tried as such."""
_MOST_LINE_CHARACTERS = 500_000
"""Lines are sampled and matched whole, so a longer one is refused at once."""
_MOST_QUOTES_TO_REPAIR = 4_000_000
"""Stray quotes are mended cell by cell in Python, which would be too slow for more."""
_QUOTED = r'"(?:[^"]|"")*"'
_FEW_LINES = 400
"""Below this, Python cuts the cells sooner than polars sets up its columns."""
_FEW_CHARACTERS = 4_000_000
"""A few lines that are longer than this in all still go to polars."""
_FREE_CELLS = 200_000
"""A grid of this size is cheap, however many of its cells are padding."""
_MOST_PADDING = 4
"""The grid may be this many times the cells that are there, or `_FREE_CELLS`."""


@dataclass(frozen=True)
class Delimited:
    """A source that has been cut into cells."""

    grid: Grid
    write: Callable[[], str]
    """This returns the source as text."""
    separator: str = "\t"
    text: str = ""
    """The source as strict CSV, with a line for each of the grid's rows."""
    notes: tuple[Note, ...] = ()
    may_hold_formulas: bool = False


def read_delimited(given: str, field: str, limits: Limits) -> Delimited:
    """Return the cells of a table in text, whatever separates them."""
    line_count = given.count("\n") + 1
    # Room for titles and footnotes, and for programs that leave every other line empty.
    if line_count > 2 * limits.rows + 1000:
        raise too_many_rows(field, limits)
    text, separator = _with_one_separator(given, field)
    if text is not given:
        line_count = text.count("\n") + 1
    text = _well_quoted(_with_row_name_heading(text, separator), separator, field)
    notes: tuple[Note, ...] = ()
    if line_count <= _FEW_LINES and len(text) <= _FEW_CHARACTERS:
        grid, notes = _cut_few_lines(text, separator, field)
    elif even := _cut_even_lines(text, separator, line_count, field):
        grid = even
    else:
        text = replaced(text, r"\n{3,}", "\n\n")
        widths = line_widths(replaced(text, rf"(?m)\x{ord(separator):02x}+$", ""), separator)
        width, notes = _affordable_width(widths, field)
        grid = _cut_many_lines(text, separator, width, len(widths), field, may_truncate=True)
    return Delimited(grid, lambda: given, separator, text, notes, given.startswith("sep="))


def _with_row_name_heading(text: str, separator: str) -> str:
    """Return the text with an empty heading for the row names, where R writes none."""
    if len({line.count(separator) for line in text[:2000].split("\n", 3)[:3]}) == 1:
        return text
    lines = sample_lines(text)
    sample = [cells_in(line, separator) for line in lines]
    data = [index for index, cells in enumerate(sample) if count_values(cells) > 1]
    width = commonest(len(sample[index]) for index in data)
    above = next((index - 1 for index in data if len(sample[index]) >= width), -1)
    if above < 0 or len(sample[above]) < 2 or count_values(sample[above]):
        return text
    headings, first = sample[above : above + 2]
    has_row_names = not is_value(first[0]) or headings[0].startswith('"')
    if has_row_names and len(headings) == len(first) - 1 and first[-1].strip():
        return text.replace(f"{lines[above]}\n", f"{separator}{lines[above]}\n", 1)
    return text


def _with_one_separator(text: str, field: str) -> tuple[str, str]:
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
    if '"' not in text:
        return text
    ends = rf"\x{ord(separator):02x}\n"
    through_last_quote = pl.Series([text[: text.rfind('"') + 2]])
    if matches(through_last_quote, rf'(?:(?:{_QUOTED}|[^"{ends}]*)(?:[{ends}]|$))*')[0]:
        return text
    if text.count('"') > _MOST_QUOTES_TO_REPAIR:
        raise InputError(
            field, "Some quotation marks are out of place. Save the table again as CSV."
        )
    cell = rf'(?<![^{ends}])(?: *+("(?:[^"]++|"")*+") *+(?![^{ends}])|[^"{ends}]*+"[^{ends}]*+)'
    return re.sub(cell, lambda found: found[1] or '"' + found[0].replace('"', '""') + '"', text)


def _cut_few_lines(text: str, separator: str, field: str) -> tuple[Grid, tuple[Note, ...]]:
    try:
        rows = list(csv.reader(io.StringIO(text, newline="\n"), delimiter=separator))
    except csv.Error:
        limit = csv.field_size_limit()
        raise InputError(field, f"A cell is longer than the limit, {limit:,} characters.") from None
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width, notes = _affordable_width(np.array([*map(len, rows)] or [0]), field)
    cells = list(chain.from_iterable(islice(zip_longest(*rows), width))) or [None]
    return Grid.of(cells_of(cells), width), notes


def _cut_even_lines(text: str, separator: str, line_count: int, field: str) -> Grid | None:
    """Return the grid as wide as a sample of the lines, or None if they are too uneven for that."""
    widths = [len(cells_in(line, separator)) for line in sample_lines(text)] or [1]
    width = max(widths)
    if width <= _MOST_PADDING * commonest(widths) and width * line_count <= 2 * len(text):
        with suppress(pl.exceptions.PolarsError):  # Some line is longer than those of the sample.
            return _cut_many_lines(text, separator, width, line_count, field)
    return None


def _affordable_width(widths: Integers, field: str) -> tuple[int, tuple[Note, ...]]:
    """Return the width of the grid, and a note on any lines that it cuts short."""
    most = max(_MOST_PADDING * int(widths.sum()), _FREE_CELLS) // len(widths)
    is_long = widths > max(most, 1)
    # One more column shows which rows went on.
    width = int(widths[~is_long].max(initial=1)) + bool(is_long.any())
    if width > MOST_COLUMNS:
        raise too_large(field)
    if not is_long.any():
        return width, ()
    message = (
        f"Cells past column {width:,} are not read, in {counted(int(is_long.sum()), 'line')} far "
        f"longer than the rest. The first is line {is_long.argmax() + 1:,}."
    )
    return width, (Note("long_lines", message),)


def _cut_many_lines(
    text: str, separator: str, width: int, line_count: int, field: str, may_truncate: bool = False
) -> Grid:
    if width > MOST_COLUMNS or width * line_count > MOST_CELLS:
        raise too_large(field)
    # polars would take some first bytes for the mark of zlib data, so they go after an empty line.
    skipped = int(text.startswith(("x", "(")) and text[1:2] not in (separator, "\n"))
    frame = pl.read_csv(
        (f"\n{text}" if skipped else text).encode(),
        skip_lines=skipped,
        has_header=False,
        separator=separator,
        schema={str(index): pl.String for index in range(width)},
        missing_columns="insert",
        truncate_ragged_lines=may_truncate,
        extra_columns="ignore" if may_truncate else "raise",
        raise_if_empty=False,
    )
    return Grid.of(cells_of(pl.concat(frame.get_columns(), rechunk=False)), width)


def line_widths(text: str, separator: str) -> Integers:
    """Return the number of cells in each line of strict CSV."""
    lines = lines_of(replaced(text, _QUOTED, "0") if '"' in text else text)
    return lines.str.count_matches(separator, literal=True).to_numpy().astype(np.int64) + 1
