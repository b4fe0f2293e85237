"""Cut a grid wherever another table, run or list of settings may begin.

A needless cut does little harm, as sections that belong together are joined again.
"""

from itertools import pairwise

import numpy as np

from ....arrays import Integers, Mask
from ....messages import InputError
from ...values.cells import BLANK
from ...values.patterns import matches
from ...values.words import NAME
from .grid import Grid

_MOST_SECTIONS = 10_000
_MOST_NAMED_ROWS = 4


def cut(grid: Grid, field: str) -> list[slice]:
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
    empty = np.append(np.flatnonzero(grid.filled == 0), grid.height)
    gap = empty[np.searchsorted(empty, above)]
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
    empty = np.append(np.flatnonzero(grid.filled == 0), grid.height)
    gap = empty[np.searchsorted(empty, above)]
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
