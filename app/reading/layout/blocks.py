"""Find the tables in a grid, and choose the one to read.

The grid is cut wherever another table, run or list of settings may begin. A needless cut does
little harm, as the sections that belong together are then joined again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Integers, Mask
from ...headings import folded
from ...messages import InputError, counted
from ..choices import Choices
from ..values.cells import BLANK
from ..values.patterns import matches
from ..values.words import LABELS_HEADING, NAME
from .grid import Grid
from .sections import Section, read_section, upright
from .summaries import are_statistics

_SETTINGS_DISCOUNT = 4
"""Named lines with no headings above them count for this much less than rows of a table."""
_MOST_SECTIONS = 10_000
"""Each section is read in turn, so their number bounds the time."""
_MOST_NAMED_ROWS = 4
"""Up to this many named rows under a table's headings are its blanks and controls."""


@dataclass(frozen=True)
class Runs:
    """The sections that make one table: a single one, or repeated runs."""

    sections: list[Section]

    @property
    def first(self) -> Section:
        return self.sections[0]

    @property
    def points(self) -> int:
        return sum(section.points for section in self.sections)

    @property
    def rows(self) -> int:
        return sum(section.data.height for section in self.sections)

    @property
    def are_repeated(self) -> bool:
        """Return whether a later section starts anew, with a title or with headings."""
        return any(each.header.rows or _has_title(each) for each in self.sections[1:])

    @property
    def may_be_settings(self) -> bool:
        """Return whether the lines each start with a name, and have no headings above them."""
        return not self.first.is_headed and bool(self.first.grid.labelled[0])


def find_tables(grid: Grid, choices: Choices, field: str) -> tuple[list[Runs], int]:
    """Return the tables in order, and the index of the one to read."""
    if not grid.has_data.any():
        raise InputError(
            field,
            "No rows of numbers were found. Give one row a line, with tabs, commas, semicolons or "
            "spaces between the columns.",
        )
    spans = _cut(grid, field)
    sections = [read_section(grid.rows(span) if spans[1:] else grid, span) for span in spans]
    found = _joined(sections, choices)
    if not found:
        raise InputError(field, "No rows of data were found.")
    default = max(found, key=lambda runs: _merit(runs, choices)) if found[1:] else found[0]
    tables = [runs for runs in found if runs is default or _is_table(runs)]
    if choices.block is None:
        return tables, next(index for index, runs in enumerate(tables) if runs is default)
    if not 1 <= choices.block <= len(tables):
        raise InputError(
            "block",
            f"There is no table {choices.block}: the data hold {counted(len(tables), 'table')}.",
        )
    return tables, choices.block - 1


def _is_table(runs: Runs) -> bool:
    return runs.points >= (_SETTINGS_DISCOUNT if runs.may_be_settings else 2)


def _merit(runs: Runs, choices: Choices) -> tuple[int, float, int]:
    """Return how many of the columns asked for a table has, and then how long it is."""
    asked = sum(map(runs.first.names.has, choices.named_columns[:100]))
    discount = _SETTINGS_DISCOUNT if runs.may_be_settings else 1
    return asked, runs.points / discount, runs.rows


def _joined(sections: Sequence[Section], choices: Choices) -> list[Runs]:
    """Return the tables that the sections make: one goes on below, or its headings recur."""
    tables: list[Runs] = []
    by_headings: dict[tuple[str, ...], Runs] = {}
    latest: Runs | None = None
    for section in sections:
        if latest and section.body.any() and (more := _continuation(latest, section)):
            latest.sections.append(more)
            continue
        section = upright(section, choices)
        if not section.body.any():
            continue
        key = tuple(map(folded, section.names.all)) if len(sections) > 1 else ()
        if section.is_headed and key in by_headings:
            latest = by_headings[key]
            latest.sections.append(section)
            continue
        tables.append(Runs([section]))
        if section.is_headed:
            by_headings[key] = tables[-1]
        if section.points or latest is None or not latest.points:
            latest = tables[-1]
    return tables


def _continuation(runs: Runs, section: Section) -> Section | None:
    """Return a section that has no headings as more of the table above, or None if it is not."""
    first, grid = runs.first, section.grid
    if first.turned_rows is not None:
        return None
    is_remark = _is_under_comment(section) and not _is_under_comment(first)
    if (section.is_headed and not is_remark) or not _fits(first, section):
        return None
    if grid.labelled.any() and are_statistics(section.data):
        return None
    above = slice(0, int(section.body.argmax()))
    titles = (grid.filled[above] > 0) & ~grid.comments[above]
    if not titles.any() or (_has_title(first) and section.data.height > 1):
        return section
    if (grid.filled[above] == 0).any():
        return None
    # Words amid the rows, that nothing explains, stay there to be reported.
    return replace(section, body=section.body | np.pad(titles, (0, grid.height - above.stop)))


def _is_under_comment(section: Section) -> bool:
    return bool(section.header.rows) and bool(section.grid.comments[section.header.start])


def _fits(first: Section, section: Section) -> bool:
    """Return whether the section has its numbers and its labels where the first has."""
    above, below = first.grid, section.grid
    is_headed = np.array([*map(bool, first.names.all)])
    has_room = (above.numeric | is_headed) & ~above.labelled
    misplaced = below.labelled & above.numeric
    # Sample numbers may well go on as S4, S5; and <0.05 is a value, to be reported.
    if LABELS_HEADING.fullmatch(first.names.all[0]):
        misplaced[0], has_room[0] = False, True
    if misplaced.any() and not section.data.says(r"(?s)[<>≤≥\d].*")[misplaced].all():
        return False
    return bool((has_room | ~below.numeric).all())


def _has_title(section: Section) -> bool:
    """Return whether a title stands directly above the rows, as it does above a run."""
    above = section.grid.filled[: int(section.body.argmax())]
    start = section.header.end if section.header.rows else 0
    return bool((above[start:] > 0).any())


def _cut(grid: Grid, field: str) -> list[slice]:
    """Return the rows of each section: its titles and headings, its values, and what follows."""
    data = grid.has_data
    first = int(data.argmax())
    if data[first:].all() and not grid.is_text[0, first:].any():
        return [slice(0, grid.height)]
    rows = np.flatnonzero(data)
    found = [_at_words(grid, rows), _at_gaps(grid, rows), _at_settings(grid)]
    starts = np.unique(np.concatenate(found))
    # Of several cuts between two rows of values, the first stands.
    starts = starts[np.unique(np.searchsorted(rows, starts), return_index=True)[1]]
    if len(starts) >= _MOST_SECTIONS:
        raise InputError(
            field, f"There are more than {_MOST_SECTIONS:,} tables here, which is the limit."
        )
    edges = [0, *starts.tolist(), grid.height]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _next_empty(grid: Grid, rows: Integers) -> Integers:
    """Return the first empty row below each of these, or the grid's height where there is none."""
    empty = np.append(np.flatnonzero(grid.filled == 0), grid.height)
    return empty[np.searchsorted(empty, rows)]


def _is_name(grid: Grid, columns: Integers, rows: Integers) -> Mask:
    return np.asarray(grid.is_text[columns, rows] & matches(grid.text_at(columns, rows), NAME))


def _clash(grid: Grid, above: Integers, below: Integers) -> Mask:
    """Return whether one of each pair of rows has text where the other has a value."""
    text, value = grid.is_text, grid.is_value
    clashes = (text[:, above] & value[:, below]) | (value[:, above] & text[:, below])
    return np.asarray(clashes.any(axis=0))


def _at_words(grid: Grid, rows: Integers) -> Integers:
    """Return the cuts at a title or a row of headings between two rows of values."""
    wordy = np.flatnonzero(~grid.has_data & grid.is_text.any(axis=0))
    wordy = wordy[wordy < rows.max(initial=0)]
    following = np.searchsorted(rows, wordy)
    if not following.any():
        return rows[:0]
    above, below = rows[np.maximum(following - 1, 0)], rows[following]
    gap = _next_empty(grid, above)
    after_gap = gap < wordy

    heads = grid.is_text[:, wordy] & grid.is_value[:, below]
    lead = np.where(heads.any(axis=0), heads.argmax(axis=0), grid.is_text[:, wordy].argmax(axis=0))
    is_name, is_comment = _is_name(grid, lead, wordy), grid.comments[wordy]
    is_alone = grid.filled[wordy] == 1
    is_heading = is_name & ~is_alone & ~is_comment
    is_heading &= heads.sum(axis=0) >= np.minimum(grid.all_values[below], 2)
    is_title = is_alone & ~is_comment & (is_name | after_gap)
    is_over_heading = np.isin(wordy + 1, wordy[is_heading])
    is_reshaped = _clash(grid, above, below) | (grid.filled[above] != grid.filled[below])

    # Amid the values, words are a fault to be reported unless something sets them apart.
    sure = after_gap & (is_heading | is_title | is_comment)
    sure |= is_title & (heads[0] | is_over_heading)
    sure |= is_heading & (is_reshaped & (grid.filled[wordy] >= grid.filled[below]))
    names = grid.text_at(lead, wordy)
    known = names.filter(is_heading & (sure | (following == 0) | np.isin(wordy - 1, wordy[sure])))
    sure |= is_heading & names.is_in(known.implode()).to_numpy()
    return np.extract(sure & (following > 0), np.where(after_gap, gap, above + 1))


def _at_gaps(grid: Grid, rows: Integers) -> Integers:
    """Return the cuts at an empty row, below which the values lie differently."""
    places = np.flatnonzero(np.diff(rows) > 1)
    above, below = rows[places], rows[places + 1]
    is_new = _clash(grid, above, below)
    # Settings and rows of a series both start with a name, but differ in length.
    is_double = grid.has_data[above - 1] | grid.has_data[np.minimum(below + 1, grid.height - 1)]
    is_new |= is_double & grid.is_text[0, below] & (grid.filled[above] != grid.filled[below])
    if grid.width > 2:  # A plate's columns are headed 1, 2, …
        counts = (grid.plain(slice(1, 3), below).T == (1, 2)).all(axis=1)
        is_new |= counts & (grid.kinds[0, below] == BLANK)
    gap = _next_empty(grid, above)
    return gap[is_new & (gap < below)]


def _at_settings(grid: Grid) -> Integers:
    """Return the cuts between bare values and lines that each hold a name and its value."""
    rows = np.flatnonzero(grid.is_text[0] & grid.has_data & (grid.all_values == 1))
    is_setting, is_bare, is_heading = np.zeros((3, grid.height + 5), bool)
    is_setting[rows] = _is_name(grid, np.zeros_like(rows), rows)
    is_bare[: grid.height] = grid.is_value[0] & (grid.all_values > 1)
    is_heading[: grid.height] = ~grid.has_data & (grid.filled > 1)
    edges = np.flatnonzero(np.diff(is_setting, prepend=False))
    starts, ends = edges[::2], edges[1::2]
    # A few of them in a table that has headings are more likely a blank and a control.
    headings = np.flatnonzero(is_heading | np.append(grid.filled == 0, [True] * 5))
    is_headed = is_heading[headings[np.searchsorted(headings, starts) - 1]]
    are_settings = ends - starts > np.where(is_headed, _MOST_NAMED_ROWS, 1)
    starts, ends = starts[are_settings], ends[are_settings]
    return np.append(
        starts[is_bare[starts - 1] & is_bare[starts - 2]], ends[is_bare[ends] & is_bare[ends + 1]]
    )
