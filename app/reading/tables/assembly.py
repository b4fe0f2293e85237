"""Make a Table of the chosen block, and say what became of the rest of the source."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...headings import Headings
from ...limits import Limits
from ...messages import Note, listing
from ..choices import Choices
from ..text import quoted, too_many_rows
from ..values.cells import BLANK, TEXT, UNSTORED, Cells
from ..values.missing import declared_codes
from ..values.words import heading_of
from .columns.calendar import joined_moments
from .delimited.splitting import Delimited
from .layout.blocks import Runs, find_tables
from .layout.gaps import with_marks_as_gaps
from .layout.grid import Grid
from .layout.parts import folding_period, halves, run_parts, stacked_columns, title_column
from .layout.skipped import skipped_lines
from .layout.summaries import left_out_note
from .table import Block, Table

_MOST_BLOCKS_NAMED = 200


def assemble(source: Delimited, choices: Choices, limits: Limits, field: str) -> Table:
    grid, marks = with_marks_as_gaps(source.grid)
    tables, index = find_tables(grid, choices, field)
    runs = tables[index]
    if runs.rows > limits.rows:
        raise too_many_rows(field, limits)
    names = _names(runs)
    if runs.first.turned_rows is None:
        source.refuse_long_rows(
            [each.data for each in runs.sections], runs.first.header, runs.first.top, field
        )
    parts = run_parts(grid, runs, len(names.all))
    notes = [*source.notes, *marks, *_layout_notes(runs)]
    has_runs = runs.are_repeated
    if len(parts) == 1 and (period := folding_period(names.all, choices)):
        parts, has_runs = halves(runs.first, parts[0].grid, period), True
        names = _first(names, period)
        notes.append(Note("unfolded", "The parts that stand side by side are read as one table."))
    elif has_runs:
        notes.append(Note("runs", f"{len(parts):,} runs with the same columns are joined."))
    columns, headings = stacked_columns(parts), list(names.all)

    if joined := joined_moments(columns, headings):
        columns.append(joined.cells)
        headings.append(joined.heading)
    if has_runs:
        columns.append(title_column(parts))
        headings.append("Run title" if names.has("Run") else "Run")
    skipped = skipped_lines(grid, tables, runs)
    blocks = _blocks(grid, tables) if len(tables) > 1 else ()
    return Table(
        field,
        Headings(tuple(headings), names.aliases),
        columns,
        write=source.write,
        added=len(columns) - len(names.all),
        notes=(*_tables_note(blocks, index), *notes, *skipped.notes()),
        separator=source.separator,
        missing_codes=declared_codes([*skipped.remarks(), *headings[:100]]),
        joined=joined.parts if joined else (),
        run_column=len(columns) - 1 if has_runs else None,
        skipped=skipped,
        blocks=blocks,
        block=index + 1,
        unstored=_unstored(columns) if source.may_hold_formulas else (),
        is_turned=runs.first.turned_rows is not None,
    )


def _names(runs: Runs) -> Headings:
    """Return the headings, without those of the empty columns at the end."""
    names = runs.first.names
    if names.all[-1]:
        return names
    used = np.array([*map(bool, names.all)])
    for section in runs.sections:
        used |= (section.data.found_kinds >= TEXT).any(axis=1)
    width = int(np.flatnonzero(used).max(initial=0)) + 1
    return _first(names, width)


def _first(names: Headings, count: int) -> Headings:
    return Headings(names.all[:count], tuple(row[:count] for row in names.aliases))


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
        headings = [heading for heading in first.names.all if heading]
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
