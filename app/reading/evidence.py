"""What a few hundred values show: that columns agree, count the rows, or are a mean of others.

Every function takes arrays in which NaN is a gap.
"""

from collections import Counter
from enum import IntEnum

import numpy as np
from scipy.special import betainc

from ..arrays import NORMAL_QUARTILE, Floats, median_size

FEWEST_ROWS = 4
"""Three values fall into some pattern too often by chance."""
_BY_CHANCE = 0.005
"""The p-value below which a pattern is believed. Many are tried on each table."""
_JOINT_LEVEL = 0.1
"""The p-value above which columns agree as a whole. It is high, since one pair has disagreed."""
_COINCIDING = 0.15
"""Columns that differ by less than this share of their spread would coincide on a plot."""
_WITHIN_NOISE = 2.5
"""Replicates typically differ by about one standard deviation, and seldom by this many."""
_SAME_SIZE = 3
"""Columns whose typical values are within this ratio may be one quantity under two conditions."""
_SMOOTH, _SMOOTH_AMONG_FEW, _FEW_ROWS = 0.4, 0.15, 11
"""y follows x if its scatter about a curve is below the first share of its spread. The scatter of
few rows is often low by chance, so they must reach the second."""


class Likeness(IntEnum):
    """How well two columns agree, from the best to the worst."""

    SAME = 0
    """The two columns agree to within their scatter."""
    NEAR = 1
    """They differ in a consistent way, but by little."""
    SIMILAR = 2
    """They are of one size, like one quantity under two conditions."""
    UNRELATED = 3


def likeness(one: Floats, other: Floats, x: Floats | None = None) -> Likeness:
    """Return how well two columns agree. Their scatter is known only if they have an x."""
    x, one, other = _complete(np.zeros(len(one)) if x is None else x, one, other)
    if not len(one):
        return Likeness.NEAR
    difference, level = one - other, (one + other) / 2
    gap, spread = median_size(difference), min(one.std(), other.std())
    is_small = gap <= _COINCIDING * spread
    is_noise = np.ptp(x) > 0 and gap <= _WITHIN_NOISE * min(scatter(x, one), scatter(x, other))
    # Clipping keeps one wild value, or the large end of a wide range, from deciding.
    clipped = difference.clip(-2 * gap, 2 * gap) if gap else np.zeros(len(one))
    p = _p_value(_residuals_about_line(_ranks(level), clipped), clipped, len(one) - 2)
    doubt = _BY_CHANCE if len(one) > 6 else 10 * _BY_CHANCE  # Few rows show little for sure.
    if (is_small and p > doubt) or (is_noise and p > 5 * doubt):
        return Likeness.SAME
    if is_small or (is_noise and p > _BY_CHANCE) or (gap <= spread / 2 and p > 10 * _BY_CHANCE):
        return Likeness.NEAR
    sizes = sorted([median_size(one), median_size(other)])
    return Likeness.SIMILAR if sizes[1] <= _SAME_SIZE * sizes[0] else Likeness.UNRELATED


def may_be_replicates(columns: Floats) -> bool:
    """Return whether chance explains how several columns differ, by one F test of them all.

    Each column may lie off the rows' means by a constant, or by a trend along their ranks.
    """
    columns = _complete(*columns)
    count, rows = columns.shape
    if rows < FEWEST_ROWS:
        return False
    means = columns.mean(axis=0)
    limit = 3 * median_size((columns - means).ravel())  # So that one wild value does not decide.
    differences, ranks = (columns - means).clip(-limit, limit), _ranks(means)
    total = (differences**2).sum()
    left = sum((_residuals_about_line(ranks, each) ** 2).sum() for each in differences)
    p = betainc((count - 1) * (rows - 2) / 2, count - 1, left / total) if total else 0
    return bool(p > _JOINT_LEVEL)


def scatter(x: Floats, y: Floats) -> float:
    """Return the standard deviation of y about a line in x, or about a curve if that is less."""
    x, y = _complete(x, y)
    if len(x) < 3:
        return 0.0
    about_line = np.sqrt((_residuals_about_line(x, y) ** 2).sum() / (len(x) - 2))
    # Each value is compared with the line through its two neighbours.
    order = np.argsort(x, kind="stable")
    steps, y = np.diff(x[order]) + 1e-12 * (np.ptp(x) or 1), y[order]
    share = steps[1:] / (steps[:-1] + steps[1:])
    misses = share * y[:-2] + (1 - share) * y[2:] - y[1:-1]
    about_curve = median_size(misses / np.sqrt(share**2 + (1 - share) ** 2 + 1)) / NORMAL_QUARTILE
    return float(min(about_line, about_curve) if len(x) > 5 and about_curve else about_line)


def explains(x: Floats, y: Floats) -> bool:
    """Return whether y clearly follows x: steadily up or down, or along a smooth curve."""
    x, y = _complete(x, y)
    if len(x) < FEWEST_ROWS or not y.std():
        return False
    ranks = _ranks(y) - len(y) / 2
    is_steady = _p_value(_residuals_about_line(_ranks(x), ranks), ranks, len(x) - 2) < _BY_CHANCE
    share = _SMOOTH if len(x) > _FEW_ROWS else _SMOOTH_AMONG_FEW
    return is_steady or scatter(x, y) < share * y.std()


def correlation(x: Floats, y: Floats) -> float:
    """Return the size of Pearson's r, or 0 if there are too few rows for it to mean anything."""
    x, y = _complete(x, y)
    return abs(np.corrcoef(x, y)[0, 1]) if len(x) >= FEWEST_ROWS and x.std() and y.std() else 0.0


def counts_up(values: Floats) -> bool:
    """Return whether these are whole numbers that go up by one, perhaps repeating or restarting."""
    (values,) = _complete(values)
    if len(values) < FEWEST_ROWS or not are_whole(values) or np.ptp(values) < 2:
        return False
    steps = np.diff(values)
    restarts = (steps < 0) & (values[1:] == values.min()) & (values[:-1] == values.max())
    return bool((steps >= 0)[~restarts].all() and (steps == 1).sum() > 3 * (steps > 1).sum())


def are_whole(values: Floats) -> bool:
    """Return whether every value that is present is a whole number."""
    return not (values > np.floor(values)).any()


def is_designed(values: Floats) -> bool:
    """Return whether the values look chosen, not measured: round, evenly spaced or diluted."""
    levels = np.unique(_complete(values)[0])
    sizes = np.abs(levels[levels != 0])
    if len(sizes) < 3:
        return False
    leading = sizes / 10 ** np.floor(np.log10(sizes) + 1e-9)
    are_round = np.abs(2 * leading - np.round(2 * leading)).max() < 1e-6  # 1, 2.5, 30, 750.
    steps, ratios = np.diff(levels), np.diff(np.log(sizes))
    is_even = np.ptp(steps) < 1e-6 * steps[0] or np.ptp(ratios) < 0.01 * abs(ratios[0]) > 0.003
    return bool(are_round or (is_even and len(levels) >= FEWEST_ROWS))


def is_rather_x(y: Floats, x: Floats) -> bool:
    """Return whether y looks like what was set, and x like what was then measured."""
    counts = Counter(y.tolist()).values()
    if not (is_sorted(y) or min(counts) == max(counts) > 1):
        return False
    is_only_order = len(counts) > 2 * FEWEST_ROWS and is_sorted(y) and not is_sorted(x)
    return (is_only_order or (not are_whole(x) and is_designed(y))) and not is_designed(x)


def is_sorted(values: Floats) -> bool:
    """Return whether the values never fall, or never rise."""
    present = values[~np.isnan(values)].tolist()
    return present in (ordered := sorted(present), ordered[::-1])


def may_be_errors_of(errors: Floats, values: Floats) -> bool:
    """Return whether a column is never negative, and small beside the values and their range."""
    errors, values = _complete(errors, values)
    if len(errors) < 3 or errors.min() < 0:
        return False
    return 0 < median_size(errors) < min(median_size(values), np.ptp(values)) / 4


def last_digit(values: Floats) -> Floats:
    """Return the place value of the last digit that the values on the first axis are given to."""
    places = 10.0 ** -np.arange(10).reshape(-1, *[1] * values.ndim)
    fits = np.asarray(~(np.abs(values / places - np.round(values / places)) > 1e-4).any(axis=1))
    fits[-1] = True
    return np.asarray(10.0 ** -fits.argmax(axis=0))


def is_mean_of_first(values: Floats, parts: Floats) -> bool:
    """Return whether a column is the mean of the first two or more parts, to its last digit."""
    means = np.nancumsum(parts, axis=0) / np.maximum(np.cumsum(~np.isnan(parts), axis=0), 1)
    misses, spreads = np.abs(means - values)[1:], np.abs(means - parts[0])[1:]
    if (misses > 0.51 + 0.01 * np.abs(values)).any(axis=1).all():
        return False  # Most columns are ruled out here, at little cost.
    digit, digit_of_parts = last_digit(values), last_digit(parts[0])
    if digit > digit_of_parts and is_designed(values):
        return False  # Round numbers are near many a mean.
    for miss, spread, size in map(_complete, misses, spreads, [np.abs(values)] * len(misses)):
        # Parts that are closer than the rounding would each pass for the mean.
        if len(miss) and median_size(spread) > 0.4 * digit:
            slack = min(digit_of_parts / 2, median_size(spread) / 4)  # The parts are rounded too.
            if (miss <= 0.51 * digit + 1e-4 * size + slack).all():
                return True
    return False


def _complete(*columns: Floats) -> Floats:
    """Return the columns without the rows in which any has a gap."""
    rows = np.array(columns)
    return np.asarray(rows[:, ~np.isnan(rows).any(axis=0)])


def _ranks(values: Floats) -> Floats:
    """Return the ranks less a half, with ties sharing their mean rank."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2)


def _residuals_about_line(x: Floats, y: Floats) -> Floats:
    """Return the residuals of y about its least-squares line in x."""
    x, y = x - x.mean(), y - y.mean()
    return np.asarray(y - x * (x @ y / (x @ x)) if x @ x else y)


def _p_value(residuals: Floats, values: Floats, freedom: float) -> float:
    """Return the p-value of the F test that two fitted terms explain none of the values."""
    total = values @ values
    return float((residuals @ residuals / total) ** (freedom / 2)) if total and freedom > 0 else 1.0
