"""Cut a table in text into a grid of cells."""

import re

import polars as pl

from ...limits import Limits
from ...messages import InputError
from ..text import lines_of, replaced, too_many_rows
from ..values.cells import classify, is_value
from ..values.patterns import matches
from .aligned import with_tabs
from .grid import Grid
from .separators import (
    SPACES,
    cells_in,
    commonest,
    count_values,
    find_separator,
    sample_lines,
    unbracketed,
)

MOST_COLUMNS = 20_000
MOST_CELLS = 24_000_000
_SEPARATOR_LINE = re.compile(r'"?sep=([,;:|\t ])"?[,;\t]*\n')
_QUOTED = r'"(?:[^"]|"")*"'
_RULE = r"(?m)^[ \t|:+─-╿]*(?:[-=_─━═]{3}|:-|-:|\|-)[-=_ \t|:+─-╿]*(?:\n|\z)"
_LATEX_MARKUP = r"(?m)\\\\.*$|^ *\\[a-z]+(?:\{.*)?\n"
_NAMED_ROW = re.compile(
    r"(?m)^([^\W\d][^\n\t=:,;]{0,40}?) ?(?:=|:(?!\d\d\b)|<-) ?(?:[a-z.]{0,12}[(\[{]{1,2})?+"
    r"(?=[-−+.\d])([^\n)\]}]*+)[)\]};]*+$"
)
_MOST_NAMED_ROW_CHARACTERS = 200_000
_MOST_LINE_CHARACTERS = 500_000
_MOST_QUOTES_TO_REPAIR = 4_000_000


def read_grid(text: str, field: str, limits: Limits) -> Grid:
    # Room for titles and footnotes, and for programs that leave every other line empty.
    line_count = text.count("\n") + 1
    if line_count > 2 * limits.rows + 1000:
        raise too_many_rows(field, limits)
    text, separator = _delimited(text, field)
    lines = sample_lines(text)
    sample = [cells_in(line, separator) for line in lines]
    row_width, header = _usual_width(sample)
    if header is not None and _lacks_row_name_heading(sample[header], sample[header + 1]):
        text = text.replace(f"{lines[header]}\n", f"{separator}{lines[header]}\n", 1)
    elif header is not None:
        row_width = len(sample[header])
    frame = _split(text, separator, max(map(len, sample), default=1), line_count, field)
    cells = classify(pl.concat(frame.get_columns(), rechunk=False))
    return Grid(cells, frame.width, row_width if separator == "," and row_width else None)


def _usual_width(sample: list[list[str]]) -> tuple[int, int | None]:
    """The number of cells in a row of data, and the line of headings above the first, if any."""
    data = [index for index, cells in enumerate(sample) if count_values(cells) > 1]
    width = commonest(len(sample[index]) for index in data)
    above = next((index - 1 for index in data if len(sample[index]) >= width), -1)
    is_header = above >= 0 and len(sample[above]) > 1 and not count_values(sample[above])
    return width, above if is_header else None


def _lacks_row_name_heading(headings: list[str], first: list[str]) -> bool:
    """R writes one heading fewer than it has columns, and quotes them."""
    has_row_names = not is_value(first[0]) or headings[0].startswith('"')
    return has_row_names and len(headings) == len(first) - 1 and bool(first[-1].strip())


def _delimited(text: str, field: str) -> tuple[str, str]:
    """The text with one character between its cells, and that character."""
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
    separator = find_separator(sample_lines(text))
    if separator == SPACES:
        return with_tabs(replaced(text, _RULE, ""), field), "\t"
    if len(separator.encode()) > 1:
        return text.replace(separator, "\t"), "\t"
    if separator == "&":
        text = replaced(text, _LATEX_MARKUP, "")
    if separator == "|":
        text = replaced(text, _RULE, "")
        if sum(line.lstrip().startswith("|") for line in sample_lines(text)) > 1:
            text = replaced(text, r"(?m)^ *\||\| *$", "")
    return text, separator


def _with_named_rows(text: str) -> str:
    """Lists such as "x = 1, 2, 3" above "y = 4, 5, 6" as rows of a table; empty for other text."""
    lines = text.split("\n") if len(text) < _MOST_NAMED_ROW_CHARACTERS else []
    rows = []
    for line in filter(None, map(str.strip, lines)):
        if not (named := _NAMED_ROW.fullmatch(line)):
            return ""
        rows.append(named.groups())
    separator = find_separator([values for _, values in rows])
    return "\n".join(map(separator.join, rows))


def _split(
    text: str, separator: str, likely_width: int, line_count: int, field: str
) -> pl.DataFrame:
    if '"' in text:
        text = _well_quoted(text, separator, field)

    # polars would take these for the start of zlib data, so they go after an empty line.
    skipped = int(text.startswith(("x^", "x\x01")))

    def read(width: int) -> pl.DataFrame:
        # Short lines are filled out, so one long line can make a small text a vast table.
        if width > MOST_COLUMNS or width * line_count > MOST_CELLS:
            raise InputError(
                field,
                f"The table is too large: the limit is {MOST_COLUMNS:,} columns and "
                f"{MOST_CELLS:,} cells. Keep only the columns that you need.",
            )
        return pl.read_csv(
            ("\n" * skipped + text).encode(),
            skip_lines=skipped,
            has_header=False,
            separator=separator,
            schema={str(index): pl.String for index in range(width)},
            missing_columns="insert",
            raise_if_empty=False,
        )

    try:
        return read(likely_width)
    except pl.exceptions.PolarsError:  # Some line is longer than those of the sample.
        counts = lines_of(replaced(text, _QUOTED, "")).str.count_matches(separator, literal=True)
        return read(int(counts.to_numpy().max()) + 1)


def _well_quoted(text: str, separator: str, field: str) -> str:
    """Strict CSV from text with spaces around its quotes, or stray ones as in 5" pipe."""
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
