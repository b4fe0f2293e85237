"""The parts that are stacked into one table: repeated runs, or halves that stood side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...choices import Choices
from ...values.cells import TEXT, Cells
from ...values.words import heading_of
from .blocks import Runs
from .grid import Grid
from .sections import Section

_MOST_TITLE_LINES = 12


@dataclass(frozen=True)
class Part:
    """Rows of data, and the lines that may be their title, the nearest first."""

    grid: Grid
    titles: list[str]


def run_parts(source: Grid, runs: Runs, width: int) -> list[Part]:
    if len(runs.sections) == 1:
        return [Part(runs.first.data.columns(slice(width)), [])]
    ceilings = [0, *(section.bottom for section in runs.sections)]
    return [
        Part(section.data.columns(slice(width)), _titles(source, section, ceiling))
        for section, ceiling in zip(runs.sections, ceilings, strict=False)
    ]


def _titles(source: Grid, section: Section, ceiling: int) -> list[str]:
    """Return the lines above a section's rows, other than its headings, the nearest first."""
    rows = [*range(max(ceiling, section.top - 2 * _MOST_TITLE_LINES), section.top)]
    if section.turned_rows is None:
        start = section.span.start
        rows += range(start + section.header.end, start + int(section.body.argmax()))
    filled = [row for row in reversed(rows) if source.filled[row]]
    return [heading_of(source.line(row)).strip(" :") for row in filled[:_MOST_TITLE_LINES]]


def folding_period(headings: Sequence[str], choices: Choices) -> int:
    """Return the width of each half of a table that is folded side by side, or 0 for any other."""
    named = [heading for heading in headings if heading]
    if len(named) < 4 or named.count(named[0]) < 2:
        return 0
    first = headings.index(named[0])
    period = headings.index(named[0], first + 1) - first
    half = [heading for heading in headings[:period] if heading]
    repeats = all(heading == headings[place % period] for place, heading in enumerate(headings))
    # A position names one column of the table as it stands.
    by_position = any(name.removeprefix("#").isdecimal() for name in choices.named_columns)
    is_whole = len(named) % len(half) == 0 if half else False
    return (
        period
        if repeats and is_whole and len(set(half)) == len(half) > 1 and not by_position
        else 0
    )


def halves(section: Section, data: Grid, period: int) -> list[Part]:
    above = section.header.start + max(len(section.header.rows) - 2, -1)
    lines = [section.grid.row(row) for row in (above, above - 1) if row >= 0]
    parts = []
    for start in range(0, data.width, period):
        # The last half may lack the empty column that follows the others.
        places = np.arange(start, start + period)
        half = data.columns(np.where(places < data.width, places, places - period))
        titles = [" ".join(filter(None, line[start : start + period])) for line in lines]
        parts.append(Part(half.rows(half.filled > 0), titles))
    return parts


def stacked_columns(parts: Sequence[Part]) -> list[Cells]:
    first = parts[0].grid
    if len(parts) == 1:
        return [first.column(index) for index in range(first.width)]
    places = [np.add.outer(part.grid.column_places, part.grid.row_places) for part in parts]
    return [first.cells[column] for column in np.hstack(places)]


def title_column(parts: Sequence[Part]) -> Cells:
    """Return each row's title, from the nearest line that best tells the runs apart."""
    lines = [each for each in zip(*(part.titles for part in parts), strict=False) if all(each)]
    titles = max(lines, key=lambda each: len(set(each)), default=())
    if len(set(titles)) < 2:
        titles = tuple(f"Run {number}" for number in range(1, len(parts) + 1))
    owners = np.repeat(np.arange(len(parts)), [part.grid.height for part in parts])
    kinds = np.full(len(owners), TEXT, np.int8)
    return Cells(pl.Series(titles).gather(owners), np.full(len(owners), np.nan), kinds)
