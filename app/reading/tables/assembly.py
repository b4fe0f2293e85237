"""Make one Table of the chosen block: its runs one below another, and its halves unfolded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from ...limits import Limits
from ...messages import Note, listing
from ..choices import Choices
from ..text import quoted, too_many_rows
from ..values.cells import BLANK, DATED, TEXT, UNSTORED, Cells, classify
from ..values.dates import TIME
from ..values.missing import declared_codes
from ..values.patterns import matches
from ..values.words import heading_of
from .blocks import Runs, find_tables
from .delimited.splitting import Delimited
from .grid import Grid
from .names import Names
from .sections import Section
from .skipped import skipped_lines
from .summaries import left_out_note
from .table import Block, Table

_MOST_TITLE_LINES = 12
_MOST_BLOCKS_NAMED = 200
_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class _Part:
    """Rows of data, and the lines that may be their title, the nearest first."""

    grid: Grid
    titles: list[str]


def assemble(source: Delimited, choices: Choices, limits: Limits, field: str) -> Table:
    tables, index = find_tables(source.grid, choices, field)
    runs = tables[index]
    if runs.rows > limits.rows:
        raise too_many_rows(field, limits)
    names = _names(runs)
    if runs.first.turned_rows is None:
        source.refuse_long_rows(
            [each.data for each in runs.sections], runs.first.header, runs.first.top, field
        )
    parts = _runs(source.grid, runs, len(names.headings))
    notes = [*source.notes, *_layout_notes(runs)]
    if len(parts) == 1 and (period := _period(names.headings, choices)):
        parts = _halves(runs.first, parts[0].grid, period)
        names = Names(names.headings[:period], names.rows)
        notes.append(Note("unfolded", "The parts that stand side by side are read as one table."))
    elif len(parts) > 1:
        notes.append(Note("runs", f"{len(parts):,} runs with the same columns are joined."))
    columns, headings = _columns(parts), list(names.headings)

    joined = _date_and_time(columns)
    if joined:
        dates, times = (columns[place].text.str.strip_chars() for place in joined)
        columns.append(classify(dates + " " + times))
        headings.append(" ".join(headings[place] for place in joined).strip() or "Date and time")
    if len(parts) > 1:
        columns.append(_title_column(parts))
        headings.append("Run title" if names.has("Run") else "Run")
    skipped = skipped_lines(source.grid, tables, runs)
    blocks = _blocks(source.grid, tables) if len(tables) > 1 else ()
    return Table(
        field,
        Names(tuple(headings), names.rows),
        columns,
        write=lambda _: source.text,
        notes=(*_tables_note(blocks, index), *notes, *skipped.notes()),
        separator=source.separator,
        missing_codes=declared_codes([*skipped.remarks(), *headings[:100]]),
        joined=joined,
        run_column=len(columns) - 1 if len(parts) > 1 else None,
        skipped=skipped,
        blocks=blocks,
        block=index + 1,
        unstored=_unstored(columns) if source.text.startswith("sep=") else (),
        is_turned=runs.first.turned_rows is not None,
    )


def _names(runs: Runs) -> Names:
    """Without the empty columns at the end."""
    names = runs.first.names
    if names.headings[-1]:
        return names
    used = np.array([*map(bool, names.headings)])
    for section in runs.sections:
        used |= (section.data.found_kinds >= TEXT).any(axis=1)
    width = int(np.flatnonzero(used).max(initial=0)) + 1
    return Names(names.headings[:width], names.rows)


def _runs(source: Grid, runs: Runs, width: int) -> list[_Part]:
    if len(runs.sections) == 1:
        return [_Part(runs.first.data.columns(slice(width)), [])]
    ceilings = [0, *(section.bottom for section in runs.sections)]
    return [
        _Part(section.data.columns(slice(width)), _titles(source, section, ceiling))
        for section, ceiling in zip(runs.sections, ceilings, strict=False)
    ]


def _titles(source: Grid, section: Section, ceiling: int) -> list[str]:
    """The lines above a section's rows, other than its headings, the nearest first."""
    rows = [*range(max(ceiling, section.top - 2 * _MOST_TITLE_LINES), section.top)]
    if section.turned_rows is None:
        start = section.span.start
        rows += range(start + section.header.end, start + int(section.body.argmax()))
    filled = [row for row in reversed(rows) if source.filled[row]]
    return [heading_of(source.line(row)).strip(" :") for row in filled[:_MOST_TITLE_LINES]]


def _period(headings: tuple[str, ...], choices: Choices) -> int:
    """The width of each half of a table that is folded side by side; 0 for any other."""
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


def _halves(section: Section, data: Grid, period: int) -> list[_Part]:
    above = section.header.start + max(len(section.header.rows) - 2, -1)
    lines = [section.grid.row(row) for row in (above, above - 1) if row >= 0]
    parts = []
    for start in range(0, data.width, period):
        # The last half may lack the empty column that follows the others.
        places = np.arange(start, start + period)
        half = data.columns(np.where(places < data.width, places, places - period))
        titles = [" ".join(filter(None, line[start : start + period])) for line in lines]
        parts.append(_Part(half.rows(half.filled > 0), titles))
    return parts


def _columns(parts: Sequence[_Part]) -> list[Cells]:
    first = parts[0].grid
    if len(parts) == 1:
        return [first.column(index) for index in range(first.width)]
    places = [np.add.outer(part.grid.column_places, part.grid.row_places) for part in parts]
    return [first.cells[column] for column in np.hstack(places)]


def _title_column(parts: Sequence[_Part]) -> Cells:
    """From the nearest line that tells all runs apart, else the nearest that differs at all."""
    lines = [each for each in zip(*(part.titles for part in parts), strict=False) if all(each)]
    titles = max(lines, key=lambda each: len(set(each)), default=())
    if len(set(titles)) < 2:
        titles = tuple(f"Run {number}" for number in range(1, len(parts) + 1))
    owners = np.repeat(np.arange(len(parts)), [part.grid.height for part in parts])
    kinds = np.full(len(owners), TEXT, np.int8)
    return Cells(pl.Series(titles).gather(owners), np.full(len(owners), np.nan), kinds)


def _date_and_time(columns: Sequence[Cells]) -> tuple[int, ...]:
    """A column of dates that repeat, with the time of day in the next."""
    for index, (dates, times) in enumerate(pairwise(columns[:7])):
        if dates.kinds[0] == times.kinds[0] == DATED and ":" not in dates.at(0):
            sample = times[:_SAMPLE_ROWS]
            are_times = matches(sample.tidy(sample.kinds != BLANK), TIME).all()
            if are_times and dates.text.n_unique() < len(dates):
                return index, index + 1
    return ()


def _unstored(columns: Sequence[Cells]) -> tuple[int, ...]:
    wordy = (index for index, cells in enumerate(columns) if cells.has(TEXT))
    return tuple(index for index in wordy if UNSTORED in columns[index].text)


def _layout_notes(runs: Runs) -> Iterator[Note]:
    first = runs.first
    if first.turned_rows is not None:
        yield Note("transposed", "The table lies on its side: each row is read as a column.")
        lost = np.flatnonzero(~first.body & (first.grid.all_values > 0))
        if len(lost := lost[(lost < first.header.start) | (lost >= first.header.end)]):
            yield left_out_note([first.grid.line(row) for row in lost[:4]], len(lost))
    if cells := [quoted(cell) for cell in first.header.doubtful_row[:50] if cell]:
        yield Note("headings", f"Read as headings: {listing(cells, 4)}.")


def _blocks(source: Grid, tables: Sequence[Runs]) -> tuple[Block, ...]:
    blocks = []
    for number, runs in enumerate(tables, 1):
        first, title = runs.first, ""
        headings = [heading for heading in first.names.headings if heading]
        if number <= _MOST_BLOCKS_NAMED:
            above = range(first.top - 1, max(first.span.start, first.top - 3) - 1, -1)
            title = next((source.line(row) for row in above if source.filled[row] == 1), "")
        title = heading_of(title or ", ".join(headings[:4]))[:60] or f"Table {number}"
        width = int((first.data.found_kinds != BLANK).any(axis=1).sum())
        blocks.append(Block(title, runs.rows, width))
    return tuple(blocks)


def _tables_note(blocks: Sequence[Block], index: int) -> Iterator[Note]:
    if blocks:
        others = [quoted(block.title) for place, block in enumerate(blocks) if place != index]
        yield Note(
            "tables",
            f"Of {len(blocks):,} tables, number {index + 1}, {quoted(blocks[index].title)}, is "
            f"read. Not used: {listing(others, 4)}.",
        )
