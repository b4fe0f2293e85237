"""The lines of a source that are not the table's data, each with its reason."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Literal, get_args

import numpy as np

from ...arrays import Integers
from ...messages import Note, counted
from ..text import quoted
from .blocks import Runs
from .grid import Grid
from .summaries import left_out_note

_Reason = Literal[
    "above the table", "comment", "not data", "summary", "another table", "below the table"
]

_REASONS: tuple[_Reason, ...] = get_args(_Reason)
_ABOVE, _COMMENT, _NOT_DATA, _SUMMARY, _OTHER_TABLE, _BELOW = range(len(_REASONS))
_KEPT = -1
"""This stands for the reason of a line that is not skipped."""
_MOST_LINES_READ = 500
"""A file declares its codes near its start or its end, so a long text's middle is not read."""


@dataclass(frozen=True)
class Skipped:
    """Lines that follow one another, and were left out for one reason."""

    reason: _Reason
    after: int
    """The number of data rows above them."""
    lines: tuple[str, ...]
    """The first few."""
    count: int


@dataclass(frozen=True)
class SkippedLines:
    """The rows of a source's grid that hold something, and are not the table's headings or data."""

    source: Grid
    rows: Integers
    reasons: Integers
    after: Integers
    """The number of data rows above each of the rows."""

    def runs(self, most: int, most_lines: int) -> list[Skipped]:
        """Return the first runs of lines that were skipped for one reason."""
        keys = zip(self.reasons.tolist(), self.after.tolist(), strict=True)
        found, start = [], 0
        for (reason, after), run in islice(groupby(keys), most):
            count = len(list(run))
            lines = map(self.source.line, self.rows[start : start + min(count, most_lines)])
            found.append(Skipped(_REASONS[reason], after, tuple(lines), count))
            start += count
        return found

    def remarks(self) -> list[str]:
        """Return the text around the table, in which it may declare things."""
        rows = self.rows[self.reasons != _OTHER_TABLE]
        if len(rows) > _MOST_LINES_READ:
            rows = np.append(rows[: _MOST_LINES_READ - 50], rows[-50:])
        return [self.source.line(row) for row in rows]

    def notes(self) -> Iterator[Note]:
        """Yield the notes that name the skipped lines which hold a number."""
        lines = self.source.rows(self.rows)
        has_number = (lines.all_values > 0) | lines.says(r"(?s).*[0-9].*").any(axis=0)
        is_above = (self.after == 0) | (self.reasons == _ABOVE)
        has_number &= self.reasons != _OTHER_TABLE
        if len(above := self.rows[has_number & is_above]):
            more = f" and {counted(len(above) - 1, 'more line')}" if len(above) > 1 else ""
            first = quoted(self.source.line(above[0]))
            yield Note("preamble", f"Taken for titles and settings, not data: {first}{more}.")
        if len(below := self.rows[has_number & ~is_above]):
            yield left_out_note([self.source.line(row) for row in below[:4]], len(below))

    def with_numbers_in(self, columns: list[int], *, but_other_tables: bool) -> Integers:
        """Return the lines that could be points in these columns, and are no comment or summary."""
        is_explained = (self.reasons == _COMMENT) | (self.reasons == _SUMMARY)
        if but_other_tables:
            is_explained |= self.reasons == _OTHER_TABLE
        is_point = self.source.is_value[:, self.rows][columns].all(axis=0)
        return np.extract(is_point & ~is_explained, self.rows)

    def count_after(self, rows: int) -> int:
        """Return the number of lines that follow so many rows of data."""
        return int(np.count_nonzero(self.after == rows))


def skipped_lines(source: Grid, tables: Sequence[Runs], chosen: Runs) -> SkippedLines | None:
    """Return the lines outside the chosen table, or None if there are none."""
    is_all_used = chosen.rows + len(chosen.first.header.rows) == source.height
    if is_all_used and len(tables) == 1 and chosen.first.turned_rows is None:
        return None
    reasons = np.full(source.height, _ABOVE, np.int8)
    reasons[chosen.sections[-1].bottom :] = _BELOW
    is_data = np.zeros(source.height, bool)
    for section in chosen.sections:
        if section.turned_rows is not None:
            reasons[section.turned_rows] = _KEPT
            continue
        own = reasons[section.span]
        own[int(section.body.argmax()) :] = _NOT_DATA
        own[section.summaries] = _SUMMARY
        own[section.body] = own[section.header.start : section.header.end] = _KEPT
        is_data[section.span] = section.body
    reasons[source.comments & (reasons != _KEPT)] = _COMMENT
    for runs in tables:
        for section in runs.sections if runs is not chosen else ():
            reasons[section.top : section.bottom] = _OTHER_TABLE
    rows = np.flatnonzero((reasons != _KEPT) & (source.filled > 0))
    if not len(rows):
        return None
    after = np.searchsorted(np.flatnonzero(is_data), rows)
    after[rows >= chosen.sections[-1].bottom] = chosen.rows
    return SkippedLines(source, rows, reasons[rows].astype(np.int64), after)
