"""What the values of x and the headings say about an experiment, before any curve is fitted."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from ...arrays import Floats, Integers
from ...reading import Column, evidence
from ...reading.values.words import are_years

_FEWEST_DILUTIONS = 5  # Fewer levels may rise by a steady factor by chance.
_LEAST_DILUTION = 1.8  # Twofold, less what rounding the doses takes off it.
_LEAST_TURN = 0.15  # Of the range of y. A smaller one is noise, or too slight to be a peak.
_STRETCHES = 60  # Long series are averaged in so many parts, so that noise makes no turn.
_FEWEST_IN_A_TRACE = 40  # An instrument records many points, and a person far fewer.
_LOG_DOSES = (-14, 6)  # From femtomolar to a million units.
_NEAR_IDENTITY = 0.4  # Two methods differ by less than this share of the spread of their levels.
_POISSON_LIKE = (0.4, 5)  # Variance over mean. Ratings have less, and measurements any amount.
_LARGE_COUNT = 30  # Above this mean, counts are nearly normal.
_FEWEST_PAIRS, _FEWEST_COUNTS = 5, 12  # Fewer would pass for two methods, or for counts, by chance.


@dataclass(frozen=True)
class Experiment:
    """One x and one y, with the features by which their kind of experiment is known."""

    x_column: Column
    y_column: Column

    @cached_property
    def x(self) -> Floats:
        return self.x_column.values[self._order]

    @cached_property
    def y(self) -> Floats:
        """The values of y, in ascending order of x."""
        return self.y_column.values[self._order]

    @cached_property
    def levels(self) -> Floats:
        """The different values of x, in ascending order."""
        return np.unique(self.x)

    @cached_property
    def is_calendar(self) -> bool:
        """Whether x holds dates or years, whose zero means nothing."""
        ends = self.levels[[0, -1]].round().tolist()
        is_even = len(self.levels) > 2 and np.diff(self.levels).min() <= 10
        return bool(self.x_column.date_origin) or (is_even and are_years(ends))

    @cached_property
    def decades_of_dilution(self) -> float:
        """The decades that x spans if it rises by a roughly steady factor, and else 0."""
        steps = np.diff(np.log10(self.levels[self.levels > 0]))
        if self.levels[0] < 0 or len(steps) + 1 < _FEWEST_DILUTIONS or self.is_calendar:
            return 0.0
        is_steady = np.median(steps) > np.log10(_LEAST_DILUTION) or np.ptp(steps) < steps.min() / 2
        return float(steps.sum()) if is_steady and steps.sum() > 1 else 0.0

    @property
    def is_log_dose(self) -> bool:
        """Whether x could be the logarithm of a dose, and is negative or headed so."""
        low, high = self.levels[[0, -1]]
        is_marked = low < 0 or self.x_says(r"log|lg\b|^p[A-Z]")
        return bool(is_marked and _LOG_DOSES[0] <= low and high <= _LOG_DOSES[1])

    @cached_property
    def may_turn(self) -> bool:
        """Whether y both rises and falls by a part of its range."""
        return _turn(self._means) > _LEAST_TURN

    @cached_property
    def must_turn(self) -> bool:
        """Whether y rises and falls by half its range, and not through one wild point."""
        means = self._means
        return len(means) > 4 and _turn(np.median([means[:-2], means[1:-1], means[2:]], 0)) > 0.5

    @cached_property
    def has_baseline(self) -> bool:
        """Whether a long trace lies low at both ends, and for most of its length."""
        means = self._means
        heights = np.array([means[0], means[-1], np.median(means)]) - means.min()
        return len(self.levels) >= _FEWEST_IN_A_TRACE and bool(heights.max() < np.ptp(means) / 3)

    @property
    def are_two_methods(self) -> bool:
        """Whether y is close to x itself, and not just to a line in x."""
        x, gaps = self.x, self.y - self.x
        is_close = gaps.std() < _NEAR_IDENTITY * x.std() and abs(gaps.mean()) < np.abs(x).mean() / 5
        return bool(is_close and len(x) >= _FEWEST_PAIRS and not self.is_calendar)

    @property
    def are_small_counts(self) -> bool:
        """Whether y is whole, reaches 0 or 1, and scatters about as much as counts must."""
        y = self.y
        if len(y) < _FEWEST_COUNTS or not evidence.are_whole(y) or not 0 <= y.min() <= 1:
            return False
        # Half the mean square of the steps between neighbours is the variance about a smooth curve.
        dispersion = np.mean(np.diff(y) ** 2) / 2 / y.mean()
        is_rating = y.min() == 1 and y.max() <= 10
        is_alike = _POISSON_LIKE[0] < dispersion < _POISSON_LIKE[1]
        return bool(is_alike and y.mean() < _LARGE_COUNT and not is_rating)

    def x_says(self, pattern: str) -> bool:
        """Return whether the heading of x holds the pattern. Words only break ties."""
        return re.search(pattern, self.x_column.heading, re.IGNORECASE) is not None

    def y_says(self, pattern: str) -> bool:
        return re.search(pattern, self.y_column.heading, re.IGNORECASE) is not None

    @cached_property
    def _means(self) -> Floats:
        """The mean of y at each x, or in each stretch of a long series."""
        starts = np.searchsorted(self.x, self.levels[:: ceil(len(self.levels) / _STRETCHES)])
        return np.asarray(np.add.reduceat(self.y, starts) / np.diff(starts, append=len(self.y)))

    @cached_property
    def _order(self) -> Integers:
        return np.argsort(self.x_column.values, kind="stable")


def _turn(values: Floats) -> float:
    """Return the lesser of the greatest rise and the greatest fall, as a share of the range."""
    rise = (values - np.minimum.accumulate(values)).max()
    fall = (np.maximum.accumulate(values) - values).max()
    return float(min(rise, fall) / (np.ptp(values) or 1))
