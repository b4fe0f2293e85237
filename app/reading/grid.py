"""A table in text as a rectangle of cells, before anything is known of its layout."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..arrays import Integers, Mask
from ..messages import InputError
from .aligned import with_tabs
from .cells import TEXT, Cells, Kinds, classify, is_value
from .dataset import Limits
from .numbers import matches
from .separators import (
    COMMA_SPACE,
    QUOTED,
    SPACES,
    cells_in,
    commonest,
    count_values,
    find_separator,
    sample_lines,
    unbracketed,
)
from .text import too_many_rows

MOST_COLUMNS = 20_000
MOST_CELLS = 24_000_000
_SPARE_LINES = 1000
"""For titles, headings and footnotes, beyond the limit on rows."""
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?[,;\t]*\n')
_RULE = r"(?m)^[ \t|:+─-╿]*(?:[-=_─━═]{3}|:-|-:|\|-)[-=_ \t|:+─-╿]*(?:\n|\z)|^ *\\[a-z]+(?:\{.*)?\n"
_NAMED_ROW = re.compile(r"(?m)^([^\W\d][^\n\t=:,;]{0,40}?) ?(?:=|:|<-) ?(?:c?[(\[{])?(.*?)[)\]}]?$")


@dataclass(frozen=True)
class Grid:
    cells: Cells
    """Column after column."""
    width: int
    row_width: int | None = None
    """Where commas separate, the cells in a row: more show a number cut at its own comma."""

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @property
    def kinds(self) -> Kinds:
        """By column, then row."""
        return self.cells.kinds.reshape(self.width, self.height)

    @cached_property
    def _words(self) -> pl.Series:
        return self.cells.text.filter(self.cells.kinds == TEXT).str.strip_chars()

    def says(self, pattern: str) -> Mask:
        """The cells of text that match, shaped like `kinds`."""
        found: Mask = self.kinds == TEXT
        found[self.kinds == TEXT] = matches(self._words, pattern)
        return found

    def column(self, index: int) -> Cells:
        return self.cells[index * self.height : (index + 1) * self.height]

    def row(self, index: int) -> list[str]:
        return [(text or "").strip() for text in self.cells.text.gather_every(self.height, index)]

    def rearranged(self, places: Integers) -> "Grid":
        """A grid of these cells, given by their places in `cells`, shaped like `kinds`."""
        cells, flat = self.cells, places.ravel()
        return Grid(
            Cells(cells.text.gather(flat), cells.plain[flat], cells.kinds[flat]), len(places)
        )

    def places(self, rows: Integers) -> Integers:
        return np.arange(self.width)[:, None] * self.height + rows


def read_grid(text: str, field: str, limits: Limits) -> Grid:
    lines = text.count("\n") + 1
    if lines > 2 * limits.rows + _SPARE_LINES:  # Some programs leave every other line empty.
        raise too_many_rows(field, limits)
    text, separator = _delimited(text, field)
    sample = [cells_in(line, separator) for line in sample_lines(text)]
    data = [index for index, cells in enumerate(sample) if count_values(cells) > 1]
    row_width = commonest(len(sample[index]) for index in data)
    above = next((i - 1 for i in data if len(sample[i]) >= row_width), -1)
    if above >= 0 and len(sample[above]) > 1 and not count_values(sample[above]):
        headings, first = sample[above], sample[above + 1]
        has_row_names = not is_value(first[0]) or headings[0] == '"text"'
        if len(headings) == row_width - 1 and has_row_names and first[-1].strip():
            line = sample_lines(text)[above]  # R leaves its row names without a heading.
            text = text.replace(f"{line}\n", f"{separator}{line}\n", 1)
        else:
            row_width = len(headings)
    frame = _split(text, separator, max(map(len, sample), default=1), field)
    cells = classify(pl.concat(frame.get_columns(), rechunk=False))
    return Grid(cells, frame.width, row_width if separator == "," and row_width else None)


def _delimited(text: str, field: str) -> tuple[str, str]:
    """The text with one character between its cells, and that character."""
    if declared := _SEPARATOR_LINE.match(text):
        return text[declared.end() :], declared[1].replace('"', ",")
    text = unbracketed(text)
    if any(bar in text for bar in "│┃║┆"):
        text = re.sub("[│┃║┆]", "|", text)
    separator = find_separator(sample_lines(text))
    if len(text) < 100_000 and len(_NAMED_ROW.findall(text)) == text.strip().count("\n") + 1:
        text = _NAMED_ROW.sub(rf"\1{separator}\2", text)  # x = 1, 2, 3 above y = 4, 5, 6
    if separator in ("|", "&", SPACES):
        text = _replaced(text, _RULE, "")
    if separator == SPACES:
        return with_tabs(text, sample_lines(text), field), "\t"
    if separator == COMMA_SPACE:
        return text.replace(COMMA_SPACE, "\t"), "\t"
    if separator == "&":
        return _replaced(text, r"(?m)\\\\.*$", ""), separator
    if separator == "|" and re.search(r"(?m)^ *\|.*\| *$", text[:100_000]):
        return _replaced(text, r"(?m)^ *\||\| *$", ""), separator
    return text, separator


def _replaced(text: str, pattern: str, replacement: str) -> str:
    return str(pl.Series([text]).str.replace_all(pattern, replacement).item())


def _split(text: str, separator: str, likely_width: int, field: str) -> pl.DataFrame:
    if '"' in text:
        text = _well_quoted(text, separator)
    lines = text.count("\n") + 1

    def read(width: int) -> pl.DataFrame:
        if width > MOST_COLUMNS or width * lines > MOST_CELLS:
            raise InputError(
                field,
                f"The table is too large: the limit is {MOST_COLUMNS:,} columns and "
                f"{MOST_CELLS:,} cells. Keep only the columns that you need.",
            )
        return pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator,
            schema={str(index): pl.String for index in range(width)},
            missing_columns="insert",
            raise_if_empty=False,
        )

    try:
        return read(likely_width)
    except pl.exceptions.PolarsError:  # Some line is longer than those of the sample.
        rows = pl.Series([text]).str.replace_all(QUOTED, "").str.split("\n")[0]
        return read(rows.str.count_matches(separator, literal=True).to_numpy().max() + 1)


def _well_quoted(text: str, separator: str) -> str:
    """Strict CSV from text with spaces around its quotes, or stray ones as in 5" pipe."""
    ends = rf"\x{ord(separator):02x}\n"
    through_last_quote = pl.Series([text[: text.rfind('"') + 2]])
    if matches(through_last_quote, rf'(?:(?:{QUOTED}|[^"{ends}]*)(?:[{ends}]|\z))*')[0]:
        return text
    cell = rf'(?<![^{ends}])(?: *+("(?:[^"]++|"")*+") *+(?![^{ends}])|[^"{ends}]*+"[^{ends}]*+)'
    return re.sub(cell, lambda found: found[1] or '"' + found[0].replace('"', '""') + '"', text)
