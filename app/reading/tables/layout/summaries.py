"""The rows among and below a table's data that are not data: totals, statistics, footnotes."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....arrays import Integers, Mask
from ....messages import Note, listing
from ...text import quoted
from ...values.cells import BLANK
from ...values.numbers import LARGEST
from ...values.patterns import matches
from ...values.words import NAME
from .grid import Grid

_SUM = (
    r"(?:(?:sub|grand|overall|column)[- ]?)?"
    r"(?:totals?|totale|totaal|totaux|sum|summe|somme|suma|soma|gesamt|insgesamt|итого|всего"
    r"|合计|合計|总计|[σ∑]\S{0,3}(?: ?=.*)?)"
)
_MEAN = (
    r"(?:means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|среднее"
    r"|平均|median|std?\.? ?dev|standard (?:deviation|error))"
)
_TRIMMING = r"[\s*_.:=]*(?:\(.*\)|values?|[0-9]{4}|[xy])?[\s*_.:=]*"
SUMMARY = rf"(?i)[\s*_]*(?:{_SUM}|{_MEAN}){_TRIMMING}"
_STATISTIC = (
    r"(?i)[\s*_]*(?:min|max|minimum|maximum|s\.?d|std|se|sem|rsd|%? ?cv|var|variance|n|count|range"
    rf"|media|all|slope|intercept|r|r2|r²|r\^2){_TRIMMING}"
)
"""Words that may also be names, such as Max or SD."""
_SUM_PHRASE = rf"(?i)(?:.* )?{_SUM}(?:\W.*)?"
_MEAN_PHRASE = rf"(?i)(?:.* )?{_MEAN}(?:\W.*)?"
_FOOTNOTE = r"(?is)(?:sources?|notes?|quelle|fuente|fonte|bron) ?:.*"
_PROSE = r"(?s)[*†‡].*|.*[^\W\d_]:(?: .*)?|(?:[\W\d_]*[^\W\d_]\S* ){2}[\W\d_]*[^\W\d_].*"
_WORDS = r"(?s).*[^\W\d_][^\W\d_].*|[*†‡].*"
_SUSPECT = "|".join(
    f"(?is:{re.sub(r'^[(][?]is?[)]', '', each)})"
    for each in (SUMMARY, _STATISTIC, _SUM_PHRASE, _MEAN_PHRASE, _FOOTNOTE)
)
"""Most labels match none of these, and one look at each is then enough."""
_MOST_FOOTER_ROWS = 200


def left_out_note(labels: list[str], count: int) -> Note:
    named = [quoted(label) for label in labels[:4]]
    shown = listing(named + [""] * (count - len(named)), 4)
    return Note("rows_left_out", f"Left out, as not data: {shown}.")


def not_data(grid: Grid, body: Mask, label_columns: Sequence[int]) -> Mask:
    """`label_columns` are those that the user chose as groups or categories."""
    last = len(body) - 1 - int(body[::-1].argmax())
    if grid.values[last] and not grid.words[last] and not grid.says(_SUSPECT)[:, body].any():
        return np.zeros_like(body)
    found = _not_data(grid, body)
    for column in np.flatnonzero(~grid.numeric & grid.is_text[:, found].any(axis=1))[:9]:
        found &= ~_levels(grid, body, found, column, column in label_columns)
    return found


def are_statistics(grid: Grid) -> bool:
    """Whether every row is labelled as a sum, a mean or the like."""
    return bool((grid.says(SUMMARY) | grid.says(_STATISTIC)).any(axis=0).all())


def _levels(grid: Grid, body: Mask, found: Mask, column: int, is_chosen: bool) -> Mask:
    """Rows whose label only sounds like a summary, as "total" binding does beside "nonspecific"."""
    levels = np.zeros_like(body)
    rows = np.flatnonzero(found & grid.is_text[column] & (grid.values > 1))
    labels = grid.text_at(np.full(len(rows), column), rows)
    for label in labels.filter(labels.is_duplicated()).unique(maintain_order=True)[:9]:
        alike = rows[(labels == label).to_numpy()]
        is_run = (np.diff(alike) == 1).any()
        if is_run or (is_chosen and not _sum_up(grid, body & ~found, alike)):
            levels[alike] = True
    return levels


def _sum_up(grid: Grid, data: Mask, rows: Integers) -> bool:
    """Whether these rows mostly hold the sums or the means of the data just above each."""
    agreeing = []
    for start, row in pairwise([0, *rows[:_MOST_FOOTER_ROWS]]):
        above = grid.plain(grid.numeric, start + np.flatnonzero(data[start:row]))
        sums, own = above.clip(-LARGEST, LARGEST).sum(axis=1), grid.plain(grid.numeric, row)
        agrees = np.isclose(own, sums, 0.01) | np.isclose(own * above.shape[1], sums, 0.01)
        agreeing.append(above.shape[1] > 1 and (agrees | np.isnan(own + sums)).all())
    return 2 * sum(agreeing) > len(agreeing)


def _not_data(grid: Grid, body: Mask) -> Mask:
    # A label stands before the row's second value; later words are remarks beside the table.
    is_early = np.cumsum(grid.is_value, axis=0, dtype=np.int16) < 2
    labels = grid.says(SUMMARY) & is_early & body
    ratings = grid.says("(?i)average") & ~grid.numeric[:, None] & body
    if np.count_nonzero(ratings) > 1:  # Between Good and Poor.
        labels &= ~ratings
    summaries: Mask = np.count_nonzero(labels, axis=0) > 0
    footer = np.zeros_like(body)
    last = np.flatnonzero(body)[-_MOST_FOOTER_ROWS:]
    footer[last] = _footer(grid, last, summaries[last])
    rest = body & ~footer
    if not rest.any():
        return np.zeros_like(body)
    is_category = 2 * np.count_nonzero(summaries & rest) >= np.count_nonzero(rest)
    return footer if is_category else footer | summaries


def _footer(grid: Grid, places: Integers, summaries: Mask) -> Mask:
    """Among the last rows, the final run of summaries, footnotes and results set apart."""
    lead = (grid.kinds[:, places] != BLANK).argmax(axis=0)
    is_text, text = grid.is_text[lead, places], grid.text_at(lead, places)

    def starts(pattern: str) -> Mask:
        return np.asarray(is_text & matches(text, pattern))

    after_gap = grid.filled[places - 1] == 0
    is_misplaced = is_text & grid.numeric[lead]
    is_stray = starts(_WORDS) & (is_misplaced | (grid.values[places] == 0))
    statistics = starts(_STATISTIC)
    # "Total protein" is data if its numbers are too small to be the sums of those above.
    sizes = np.abs(grid.plain(grid.numeric, places)).clip(max=LARGEST)
    is_small = (2.1 * sizes < np.nancumsum(sizes, axis=1)).all(axis=0)
    sums = starts(_SUM_PHRASE) & (is_misplaced | ~is_small)
    labelled = summaries | ((sums | starts(_MEAN_PHRASE)) & ~starts(SUMMARY))
    sure = labelled | starts(_FOOTNOTE) | (is_stray & (starts(_PROSE) | after_gap))
    sure |= is_misplaced & (statistics | (is_stray & (grid.all_values[places] == 0)))
    # Two names or more in place of x are unknown samples, or settings.
    is_named = is_misplaced & starts(NAME) & (grid.values[places] <= 1)
    if len(places) > 3 and is_named[-2:].all():
        sure, is_stray = sure | is_named, is_stray | is_named

    in_run = np.logical_and.accumulate((sure | statistics | is_stray)[::-1])[::-1]
    if np.count_nonzero((labelled | statistics) & in_run) > 1:
        sure |= statistics
    # A doubtful row is part of the footer only below one that surely is.
    footer: Mask = np.logical_or.accumulate((sure | (statistics & after_gap)) & in_run)
    return footer
