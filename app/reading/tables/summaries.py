"""The rows among and below a table's data that are not data: totals, statistics, footnotes."""

import numpy as np

from ...arrays import Integers, Mask
from ...messages import Note, listing
from ..text import quoted
from ..values.cells import BLANK, DATED, TEXT
from ..values.numbers import LARGEST
from .grid import Grid
from .rows import Rows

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
_MOST_FOOTER_ROWS = 200


def left_out_note(labels: list[str], count: int) -> Note:
    named = [quoted(label) for label in labels[:4]]
    shown = listing(named + [""] * (count - len(named)), 4)
    return Note("rows_left_out", f"Left out, as not data: {shown}.")


def not_data(grid: Grid, rows: Rows, body: Mask) -> Mask:
    # A label stands before the row's second value; later words are remarks beside the table.
    is_early = np.cumsum(grid.kinds >= DATED, axis=0, dtype=np.int16) < 2
    labels = grid.says(SUMMARY) & is_early & body
    ratings = grid.says("(?i)average") & ~rows.numeric[:, None] & body
    if np.count_nonzero(ratings) > 1:  # Between Good and Poor.
        labels &= ~ratings
    summaries: Mask = np.count_nonzero(labels, axis=0) > 0
    footer = np.zeros_like(body)
    last = np.flatnonzero(body)[-_MOST_FOOTER_ROWS:]
    footer[last] = _footer(grid.of_rows(last), rows, last, summaries[last])
    rest = body & ~footer
    if not rest.any():
        return np.zeros_like(body)
    is_category = 2 * np.count_nonzero(summaries & rest) >= np.count_nonzero(rest)
    return footer if is_category else footer | summaries


def _footer(end: Grid, rows: Rows, places: Integers, summaries: Mask) -> Mask:
    """Among the last rows, the final run of summaries, footnotes and results set apart."""
    lead = (end.kinds != BLANK).argmax(axis=0), np.arange(end.height)

    def starts(pattern: str) -> Mask:
        found: Mask = end.says(pattern)[lead]
        return found

    is_alone, after_gap = rows.filled[places] == 1, rows.filled[places - 1] == 0
    is_misplaced = (end.kinds[lead] == TEXT) & rows.numeric[lead[0]]
    is_stray = starts(r"(?s).*[^\W\d_][^\W\d_].*|[*†‡].*") & (
        is_misplaced | (rows.values[places] == 0)
    )
    statistics = starts(_STATISTIC)
    # "Total protein" is data if its numbers are too small to be the sums of those above.
    sizes = np.abs(end.plain[rows.numeric]).clip(max=LARGEST)
    is_small = (2.1 * sizes < np.nancumsum(sizes, axis=1)).all(axis=0)
    sums = starts(_SUM_PHRASE) & (is_misplaced | ~is_small)
    labelled = summaries | ((sums | starts(_MEAN_PHRASE)) & ~starts(SUMMARY))
    sure = labelled | starts(_FOOTNOTE) | (is_stray & (starts(_PROSE) | after_gap))
    sure |= is_misplaced & (statistics | (is_stray & is_alone))

    in_run = np.logical_and.accumulate((sure | statistics | is_stray)[::-1])[::-1]
    if np.count_nonzero((labelled | statistics) & in_run) > 1:
        sure |= statistics
    # A doubtful row is part of the footer only below one that surely is.
    footer: Mask = np.logical_or.accumulate((sure | (statistics & after_gap)) & in_run)
    return footer
