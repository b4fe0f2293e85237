"""The rows among and below a table's data that are not data: totals, statistics, footnotes."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...messages import Note, listing
from ..evidence import last_digit
from ..text import quoted
from ..values.cells import BLANK
from ..values.numbers import LARGEST_EVIDENCE, likely_numbers
from ..values.patterns import matches
from .grid import Grid

_TRIMMING = r"[\s*_.:=]*(?:\(.*\)|values?|[0-9]{4}|[xy])?[\s*_.:=]*"
_SUMMARY_WORD = (
    r"(?:sub|grand|overall|column)?[- ]?tota[al]\w?|sum|summe|somme|suma|(?:ins)?gesamt|итого"
    r"|合[计計]|[σ∑]\S{0,3}(?: ?=.*)?|means?|averages?|avg|median|std?\.? ?dev|standard deviation"
)
SUMMARY = rf"(?i)[\s*_]*(?:{_SUMMARY_WORD}){_TRIMMING}"
"""It settles the rows whose values cannot be checked, such as a weighted mean."""
_STATISTIC_WORD = r"min|max|m..imum|s\.?d|std|sem?|rsd|%? ?cv|var|n|count|slope|intercept|r\^?[2²]?"
_STATISTIC = rf"(?i)[\s*_]*(?:{_STATISTIC_WORD}){_TRIMMING}"
"""Words that may also be names, such as Max or SD."""
_FOOTNOTE = r"(?s)[*†‡].*|.*[^\W\d_]:(?: .*)?|(?:[\W\d_]*[^\W\d_]\S* ){2}[\W\d_]*[^\W\d_].*"
_WORDS = r"(?s).*[^\W\d_][^\W\d_].*|[*†‡].*"
_MOST_FOOTER_ROWS = 200
"""A footer is looked for only among so many of the last rows."""
_MOST_ROWS_CHECKED = 5000
"""A longer table comes from a program, which names its summaries in English if it writes any."""
_MOST_COLUMNS_CHECKED = 6
"""A row that sums up this many columns is no accident, and more would only cost time."""
_MOST_STATISTICS = 6
"""So many rows of sums, means, deviations and the like may follow the data."""
_MOST_BLOCKS_CHECKED = 12
"""The first blocks show whether a recurring row sums them up."""
_CHANCE, _CHANCE_IF_LABELLED, _CHANCE_IF_MISPLACED = 0.0005, 0.005, 0.3
"""A row is left out if one of data would agree as well less often than this. A label makes a
summary likelier, and one that stands among the numbers makes it nearly sure."""


def left_out_note(labels: list[str], count: int) -> Note:
    """Return the note that so many rows, which start with these, are not data."""
    named = [quoted(label) for label in labels[:4]]
    shown = listing(named + [""] * (count - len(named)), 4)
    return Note("rows_left_out", f"Left out, as not data: {shown}.")


def are_statistics(grid: Grid) -> bool:
    """Return whether every row is labelled as a sum, a mean or the like."""
    return bool((grid.says(SUMMARY) | grid.says(_STATISTIC)).any(axis=0).all())


def not_data(grid: Grid, body: Mask) -> tuple[Mask, Mask]:
    """Return the rows of the body that sum up others, and those that are a footer."""
    summaries, footer = np.zeros((2, grid.height), bool)
    has_text = bool(grid.is_text[:, int(body.argmax()) :].any())
    if has_text and grid.says(SUMMARY).any():
        # A label stands before the row's second value; later words are remarks beside the table.
        is_early = np.cumsum(grid.is_value, axis=0, dtype=np.int16) < 2
        labels = grid.says(SUMMARY) & is_early & body
        # In a column of labels, one that recurs may be a group, as "total" binding is.
        is_sure = grid.numeric | (labels.sum(axis=1) == 1) | (grid.height > _MOST_ROWS_CHECKED)
        summaries = labels[is_sure & (2 * labels.sum(axis=1) < body.sum())].any(axis=0)
    if 3 < grid.height <= _MOST_ROWS_CHECKED:
        rows = np.flatnonzero(body & (grid.values > 0) & ~summaries)
        summaries[rows[list(_sum_up_others(grid, rows, has_text))]] = True
    if has_text:
        last = np.flatnonzero(body)[-_MOST_FOOTER_ROWS:]
        footer[last] = _footer(grid, last, summaries[last])
    if not (body & ~summaries & ~footer).any():
        return np.zeros_like(body), np.zeros_like(body)
    return summaries | (footer & summaries.any()), footer


def _sum_up_others(grid: Grid, rows: Integers, has_text: bool) -> Iterator[int]:
    """Yield the places among these rows of those that hold the means or the sums of others."""
    columns = np.flatnonzero(grid.numeric)[:_MOST_COLUMNS_CHECKED]
    if len(rows) < 4 or not len(columns):
        return
    numbers = grid.plain(columns, rows).T
    if not (np.abs(numbers) < LARGEST_EVIDENCE).all():
        every = [grid.column(index)[rows] for index in columns.tolist()]
        numbers = np.array([likely_numbers(cells, every) for cells in every]).T
    text = grid.is_text[:, rows]
    is_labelled, is_misplaced = text.sum(axis=0) > 0, text[grid.numeric].sum(axis=0) > 0
    for row in range(max(3, len(rows) - (_MOST_STATISTICS if has_text else 1)), len(rows)):
        if _is_sure_summary(numbers[row], numbers[:row], is_labelled[row], is_misplaced[row]):
            # What follows a mean is its standard deviation and the like, if no more data do.
            is_end = is_misplaced[row:].all() or _are_spreads(numbers[row + 1 :], numbers[:row])
            yield from range(row, len(rows) if is_end else row + 1)
            break
    if is_labelled[0] and _is_sure_summary(numbers[0], numbers[1:], False, False):
        yield 0
    for column in np.flatnonzero(text.sum(axis=1) > 1)[:_MOST_COLUMNS_CHECKED].tolist():
        for word, places in _recurring(grid.column(column)[rows].text.to_list()):
            if _sum_up_blocks(numbers, places, is_named=bool(re.fullmatch(SUMMARY, word))):
                yield from places


def _sums_up(row: Floats, parts: Floats) -> Mask:
    """Return for each column whether the row has the mean or the sum of the parts."""
    rounding = 0.51 * np.minimum(last_digit(row[None]), last_digit(parts)) + 1e-4 * np.abs(row)
    # A mean with decimals may be rounded more coarsely than its parts.
    coarse = np.where(row % 1 > 0, 0.51 * last_digit(row[None]), 0)
    is_mean = np.abs(row - _mean(parts)) <= np.maximum(rounding, coarse)
    is_sum = np.abs(row - np.nansum(parts, axis=0)) <= rounding
    return np.asarray(is_mean | is_sum | np.isnan(row))


def _mean(parts: Floats) -> Floats:
    """Return the mean of each column, which is NaN where there are only gaps."""
    counts = np.count_nonzero(~np.isnan(parts), axis=0)
    return np.asarray(np.nansum(parts, axis=0) / np.where(counts, counts, np.nan))


def _is_sure_summary(row: Floats, parts: Floats, is_labelled: bool, is_misplaced: bool) -> bool:
    """Return whether one row sums up all the others more exactly than a row of data would."""
    for value, above in zip(row.tolist(), parts.T.tolist(), strict=True):
        total, rounding = sum(above), (0.051 if value % 1 else 0.51) + abs(value) / 1000
        if abs(total - value) > rounding < abs(total / len(above) - value):
            return False  # Nearly every row is ruled out here, at little cost.
    if not _sums_up(row, parts).all():
        return False
    # The chance that a row of data would do so too, where each column may follow the earlier ones.
    centred = np.nan_to_num(parts - _mean(parts))[:, ~np.isnan(row)]
    spreads = 2.5 * np.abs(np.linalg.qr(centred).R.diagonal()) / len(parts) ** 0.5
    digits = last_digit(np.vstack([parts, row]))[~np.isnan(row)][: len(spreads)]
    is_beyond = (np.fmax.reduce(np.abs(parts)) < np.abs(row)).any()
    chance = np.prod(digits / np.maximum(spreads, digits)) / (10 if is_beyond else 1)
    most = _CHANCE_IF_MISPLACED if is_misplaced else _CHANCE_IF_LABELLED if is_labelled else _CHANCE
    return bool(chance < most)


def _are_spreads(rows: Floats, parts: Floats) -> bool:
    """Return whether one of these rows is the standard deviation or error of the parts."""
    deviation = np.sqrt(_mean((parts - _mean(parts)) ** 2) * len(parts) / (len(parts) - 1))
    ratios = rows / np.where(deviation > 0, deviation, np.nan)
    scaled = np.vstack([ratios, ratios * len(parts) ** 0.5])
    return bool((np.abs(scaled - 1) < 0.15).all(axis=1).any())


def _recurring(labels: list[str | None]) -> list[tuple[str, list[int]]]:
    """Return each word that recurs at intervals, with its places."""
    places: dict[str, list[int]] = {}
    for place, label in enumerate(labels):
        # "Mean 1" and "Mean 2" are one word, but Rep 1 to Rep 3 then follow one another.
        places.setdefault(re.sub("[0-9]", "", label or "").strip(), []).append(place)
    words = (word for word in places if places[word][1:] and len(word.encode()) > 1)
    return [(w, places[w]) for w in words if min(np.diff(places[w])) > 1][:_MOST_STATISTICS]


def _sum_up_blocks(numbers: Floats, rows: list[int], *, is_named: bool) -> bool:
    """Return whether these rows sum up the rows just above each, or else those just below."""

    def chance(row: int, parts: Floats) -> float:
        """Return how often a row of data would agree as well, or NaN if this one does not."""
        if len(parts) < 2:
            return np.nan
        low, high = np.fmin.reduce(parts), np.fmax.reduce(parts)
        # With the name of a summary, a weighted mean will do.
        is_between = is_named & (low <= numbers[row]) & (numbers[row] <= high)
        if not (_sums_up(numbers[row], parts) | is_between).all():
            return np.nan
        digits = np.where(np.isnan(numbers[row]), np.nan, last_digit(parts))
        return float(np.fmin.reduce(digits / np.fmax(high - low, digits), initial=1))

    edges = [-1, *rows, len(numbers)][:_MOST_BLOCKS_CHECKED]
    blocks = [numbers[start + 1 : end] for start, end in pairwise(edges)]
    sides = (np.array([*map(chance, edges[1:-1], side)]) for side in (blocks, blocks[1:]))
    return any(np.isnan(each).mean() < 0.3 if is_named else each.prod() < 0.01 for each in sides)


def _footer(grid: Grid, places: Integers, summaries: Mask) -> Mask:
    """Return, among the last rows, the final run of summaries, footnotes and results set apart."""
    lead = (grid.kinds[:, places] != BLANK).argmax(axis=0)
    is_text, text = grid.is_text[lead, places], grid.text_at(lead, places)

    def starts(pattern: str) -> Mask:
        return np.asarray(is_text & matches(text, pattern))

    after_gap, is_empty = grid.filled[places - 1] == 0, grid.values[places] == 0
    is_misplaced = is_text & grid.numeric[lead]
    is_stray = starts(_WORDS) & (is_misplaced | is_empty)
    statistics = starts(_STATISTIC)
    sure = summaries | (is_stray & (starts(_FOOTNOTE) | after_gap)) | (is_empty & after_gap)
    sure |= is_misplaced & (statistics | (is_stray & (grid.all_values[places] == 0)))
    in_run = np.logical_and.accumulate((sure | statistics | is_stray | is_empty)[::-1])[::-1]
    if np.count_nonzero((summaries | statistics) & in_run) > 1:
        sure |= statistics
    # A doubtful row is part of the footer only below one that surely is.
    footer: Mask = np.logical_or.accumulate((sure | (statistics & after_gap)) & in_run)
    return footer
