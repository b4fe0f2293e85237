"""Make a Table of the chosen block, and say what became of the rest of the source.

Repeated runs, and halves that stand side by side, are stacked as the parts of one table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ...headings import Headings
from ...limits import Limits
from ...messages import InputError, Note, listing
from ..choices import Choices
from ..layout.blocks import Runs, find_tables
from ..layout.gaps import with_marks_as_gaps
from ..layout.grid import Grid
from ..layout.sections import Section
from ..layout.skipped import skipped_lines
from ..layout.summaries import left_out_note
from ..table import Block, Table
from ..text import quoted, too_many_rows
from ..values.calendars import joined_dates
from ..values.cells import BLANK, TEXT, UNSTORED, Cells
from ..values.missing import declared_codes
from ..values.words import heading_of
from .delimited import Delimited, line_widths

_MOST_BLOCKS_NAMED = 200
"""Later tables are known by their headings, which spares the search for a title."""
_MOST_TITLE_LINES = 12
"""So many lines above a run may hold the one that tells it from the others."""


@dataclass(frozen=True)
class _Part:
    """Rows of data, and the lines that may be their title, the nearest first."""

    grid: Grid
    titles: list[str]


def assemble(source: Delimited, choices: Choices, limits: Limits, field: str) -> Table:
    """Return the table that the choices ask for, or else the likeliest in the source."""
    grid, marks = with_marks_as_gaps(source.grid)
    tables, index = find_tables(grid, choices, field)
    runs, is_turned = tables[index], tables[index].first.turned_rows is not None
    if runs.rows > limits.rows:
        raise too_many_rows(field, limits)
    if source.separator == "," and not is_turned:
        _refuse_long_rows(source, runs, field)
    notes = [*source.notes, *marks, *_layout_notes(runs.first)]

    width, has_runs = _width_in_use(runs), runs.are_repeated
    parts = _run_parts(grid, runs, width)
    if len(parts) == 1 and (period := _folding_period(runs.first.names.all[:width], choices)):
        parts, width, has_runs = _halves(runs.first, parts[0].grid, period), period, True
        notes.append(Note("unfolded", "The parts that stand side by side are read as one table."))
    elif has_runs:
        notes.append(Note("runs", f"{len(parts):,} runs with the same columns are joined."))
    columns, headings = _stacked(parts), runs.first.names.all[:width]
    names = Headings(headings, tuple(row[:width] for row in runs.first.names.aliases))

    blocks = _blocks(grid, tables) if tables[1:] else ()
    if blocks:
        notes.insert(0, _tables_note(blocks, index))
    skipped = skipped_lines(grid, tables, runs)
    remarks = skipped.remarks() if skipped else []
    wordy = [i for i, cells in enumerate(columns) if source.may_hold_formulas and cells.has(TEXT)]
    table = Table(
        field,
        names,
        columns,
        write=source.write,
        notes=(*notes, *(skipped.notes() if skipped else ())),
        separator=source.separator,
        missing_codes=declared_codes([*remarks, *headings[:100]]),
        skipped=skipped,
        blocks=blocks,
        block=index + 1,
        is_turned=is_turned,
        unstored=tuple(i for i in wordy if UNSTORED in columns[i].text),
    )
    if joined := joined_dates(columns, headings):
        date_parts, heading, dates = joined
        table = replace(table.with_column(heading, dates), joined=date_parts)
    if has_runs:
        heading = "Run title" if names.has("Run") else "Run"
        table = replace(table.with_column(heading, _titles(parts)), run_column=len(table.columns))
    return table


def _refuse_long_rows(source: Delimited, runs: Runs, field: str) -> None:
    """Refuse a row of CSV with too many cells, in which a number was cut at its own comma."""
    grid, headings, top = source.grid, runs.first.header.rows, runs.first.top
    parts = [section.data for section in runs.sections]
    last = max(int(np.flatnonzero(part.is_value.any(axis=1)).max(initial=0)) for part in parts)
    if any(any(row[last:]) for row in headings):
        return
    rows = np.concatenate([part.row_places for part in parts])
    if not headings and grid.is_value[last, rows].all():
        return
    widths = line_widths(source.text, ",")
    if headings and not grid.comments[top]:
        width = widths[top : top + len(headings)].max()
    else:
        width = np.bincount(widths[rows]).argmax()
    if width <= last and (too_long := grid.is_value[width, rows]).any():
        line = ",".join(grid.row(rows[too_long.argmax()], 50)).rstrip(",")
        raise InputError(
            field,
            f"Row {too_long.argmax() + 1}, {quoted(line)}, has more cells than the table's {width} "
            "columns. If a number holds a comma, put it in quotes, or separate the cells with "
            "semicolons or tabs.",
        )


def _width_in_use(runs: Runs) -> int:
    """Return the number of columns, without those at the end that hold nothing."""
    headings = runs.first.names.all
    if headings[-1]:
        return len(headings)
    used = np.array([*map(bool, headings)])
    for section in runs.sections:
        used |= (section.data.found_kinds >= TEXT).any(axis=1)
    return int(np.flatnonzero(used).max(initial=0)) + 1


def _run_parts(source: Grid, runs: Runs, width: int) -> list[_Part]:
    if len(runs.sections) == 1:
        return [_Part(runs.first.data.columns(slice(width)), [])]
    parts, ceiling = [], 0
    for section in runs.sections:
        rows = [*range(max(ceiling, section.top - 2 * _MOST_TITLE_LINES), section.top)]
        if section.turned_rows is None:
            start = section.span.start
            rows += range(start + section.header.end, start + int(section.body.argmax()))
        rows = [row for row in reversed(rows) if source.filled[row]][:_MOST_TITLE_LINES]
        titles = [heading_of(source.line(row)).strip(" :") for row in rows]
        parts.append(_Part(section.data.columns(slice(width)), titles))
        ceiling = section.bottom
    return parts


def _folding_period(headings: Sequence[str], choices: Choices) -> int:
    """Return the width of each half of a table that is folded side by side, or 0 for any other."""
    named = [heading for heading in headings if heading]
    if len(named) < 4 or named.count(named[0]) < 2:
        return 0
    if any(name.removeprefix("#").isdecimal() for name in choices.named_columns):
        return 0  # A position names one column of the table as it stands.
    first = headings.index(named[0])
    period = headings.index(named[0], first + 1) - first
    half = [heading for heading in headings[:period] if heading]
    repeats = all(heading == headings[place % period] for place, heading in enumerate(headings))
    is_folded = repeats and len(set(half)) == len(half) > 1 and len(named) % len(half) == 0
    return period if is_folded else 0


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


def _stacked(parts: Sequence[_Part]) -> list[Cells]:
    first = parts[0].grid
    if len(parts) == 1:
        return [first.column(index) for index in range(first.width)]
    places = [np.add.outer(part.grid.column_places, part.grid.row_places) for part in parts]
    return [first.cells[column] for column in np.hstack(places)]


def _titles(parts: Sequence[_Part]) -> Cells:
    """Return each row's title, from the nearest line that best tells the parts apart."""
    lines = [each for each in zip(*(part.titles for part in parts), strict=False) if all(each)]
    titles = max(lines, key=lambda each: len(set(each)), default=())
    if len(set(titles)) < 2:
        titles = tuple(f"Run {number}" for number in range(1, len(parts) + 1))
    owners = np.repeat(np.arange(len(parts)), [part.grid.height for part in parts])
    kinds = np.full(len(owners), TEXT, np.int8)
    return Cells(pl.Series(titles)[owners], np.full(len(owners), np.nan), kinds)


def _layout_notes(first: Section) -> Iterator[Note]:
    if first.turned_rows is not None:
        yield Note("transposed", "The table lies on its side: each row is read as a column.")
        lost = np.flatnonzero(~first.body & (first.grid.all_values > 0))
        if len(lost := lost[(lost < first.header.start) | (lost >= first.header.end)]):
            yield left_out_note([first.grid.line(row) for row in lost[:4]], len(lost))
    if cells := [quoted(cell) for cell in first.header.doubtful_row[:50] if cell]:
        yield Note("headings", f"Read as headings: {listing(cells, 4)}.")


def _blocks(source: Grid, tables: Sequence[Runs]) -> tuple[Block, ...]:
    """Return the tables as they are offered, each under its title or its first headings."""
    blocks = []
    for number, runs in enumerate(tables, 1):
        first, title = runs.first, ""
        headings = [heading for heading in first.names.all if heading]
        if number <= _MOST_BLOCKS_NAMED:
            above = range(max(first.span.start, first.top - 3), first.top)[::-1]
            title = next((source.line(row) for row in above if source.filled[row] == 1), "")
        title = heading_of(title or ", ".join(headings[:4]))[:60] or f"Table {number}"
        width = int((first.data.found_kinds != BLANK).any(axis=1).sum())
        blocks.append(Block(title, runs.rows, width))
    return tuple(blocks)


def _tables_note(blocks: Sequence[Block], index: int) -> Note:
    others = [quoted(block.title) for block in blocks]
    chosen = others.pop(index)
    read = f"Of {len(blocks):,} tables, number {index + 1}, {chosen}, is read."
    return Note("tables", f"{read} Not used: {listing(others, 4)}.")
