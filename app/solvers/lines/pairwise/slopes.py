"""Order statistics of the slopes between all pairs of points, exactly and without listing them.

Sort the points by y − t·x. As t passes the slope of a pair, its two points change places, so the
slopes between two values of t are the inversions between two orders. A random sample of those
brackets the rank that is wanted, more tightly each round, until few enough are left to list.
Chance decides only how long that takes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import isqrt

import numpy as np

from ....arrays import Floats, Integers
from ..lattice import Lattice, Wholes

_LEAST_BATCH = 10_000
"""Fewer slopes than this are listed sooner than they are sampled."""
_SAMPLED_PER_POINT, _LISTED_PER_POINT = 2, 5
"""The slopes that are sampled in a round, or listed at the end, keep memory in proportion to n."""


@dataclass(frozen=True)
class _Cut:
    """A place between two of the sorted slopes."""

    order: Integers
    """The order of the points by y − t·x, for a t at that place."""
    slopes_below: int


class PairwiseSlopes:
    """The slopes of all pairs of points that differ in x, by their ranks from 0."""

    def __init__(self, x: Floats, y: Floats) -> None:
        order = np.lexsort((y, x))
        self.size = len(x)
        self.x, self.y = Lattice.of(x[order]), Lattice.of(y[order])
        self._unit = self.y.resolution / self.x.resolution
        self._x_ranks = _dense_ranks(self.x.steps)
        self.x_ties = np.bincount(self._x_ranks)
        """How many points share each x."""
        self.count = pairs_among(self.size) - pairs_among(self.x_ties)
        is_new = (np.diff(self._x_ranks) != 0) | (np.diff(self.y.steps) != 0)
        self.identical_pairs = pairs_among(np.bincount(np.cumsum(np.append(False, is_new))))

    @cached_property
    def y_ties(self) -> Integers:
        return np.bincount(_dense_ranks(self.y.steps))

    def below_and_at(self, slope: Fraction) -> tuple[int, int]:
        """Return how many slopes are less than this one, and how many equal it."""
        before, after = self._cuts_around(slope / self._unit)
        return before.slopes_below, after.slopes_below - before.slopes_below

    def at_ranks(self, ranks: Iterable[int]) -> dict[int, Fraction]:
        """Return the exact slope at each of these ranks."""
        first = _Cut(np.arange(self.size), 0)
        last = _Cut(np.argsort(-self._x_ranks, kind="stable"), self.count)
        found = self._select(sorted(set(ranks)), first, last)
        return {rank: slope * self._unit for rank, slope in found}

    def median_intercept(self, slope: Fraction) -> Fraction:
        """Return the median of y − slope·x."""
        in_steps = slope / self._unit
        heights = self._heights(in_steps)
        middle = heights[_sorting(heights)[[(self.size - 1) // 2, self.size // 2]]]
        height = Fraction(sum(middle.tolist()), 2 * in_steps.denominator)
        return self.y.origin + height * self.y.resolution - slope * self.x.origin

    def _select(self, ranks: list[int], low: _Cut, high: _Cut) -> Iterator[tuple[int, Fraction]]:
        """Yield those of the ranks that lie between two cuts, each with its slope in steps."""
        ranks = [rank for rank in ranks if low.slopes_below <= rank < high.slopes_below]
        if not ranks:
            return
        count = high.slopes_below - low.slopes_below
        if count <= max(_LEAST_BATCH, _LISTED_PER_POINT * self.size):
            listed = self._between(low, high, np.arange(count))
            yield from ((rank, listed.at_rank(rank - low.slopes_below)) for rank in ranks)
            return

        draws = max(_LEAST_BATCH, _SAMPLED_PER_POINT * self.size)
        numbers = np.sort(np.random.default_rng(count).integers(count, size=draws))
        sample = self._between(low, high, numbers)
        expected = [(rank - low.slopes_below) * draws // count for rank in ranks]
        pivots = sorted({sample.at_rank(place) for place in _brackets(expected, draws)})
        del sample
        for pivot in pivots:
            before, after = self._cuts_around(pivot)
            yield from self._select(ranks, low, before)
            yield from ((r, pivot) for r in ranks if before.slopes_below <= r < after.slopes_below)
            low = after
        yield from self._select(ranks, low, high)

    def _heights(self, slope: Fraction) -> Wholes:
        """Return y − slope·x, in steps and times the slope's denominator."""
        rise, run = slope.as_integer_ratio()
        is_small = run * (self.y.span + 1) + max(1, abs(rise)) * (self.x.span + 1) < 2**63
        kind = np.int64 if is_small else object
        return np.asarray(self.y.steps.astype(kind) * run - self.x.steps.astype(kind) * rise)

    def _cuts_around(self, slope: Fraction) -> tuple[_Cut, _Cut]:
        heights = self._heights(slope)
        before = _sorting(heights)
        levels = _runs(heights[before])
        after = before[np.argsort(levels * self.size - self._x_ranks[before], kind="stable")]
        below = sum(int(counts.sum()) for _, counts, _ in _radix_passes(before))
        equal = pairs_among(np.bincount(levels)) - self.identical_pairs
        return _Cut(before, below), _Cut(after, below + equal)

    def _between(self, low: _Cut, high: _Cut, numbers: Integers) -> "_Ratios":
        places = np.empty_like(low.order)
        places[low.order] = np.arange(self.size)
        left, right = (low.order[ends] for ends in _inversions(places[high.order], numbers))
        x, y = self.x.steps, self.y.steps
        return _Ratios(y[right] - y[left], x[right] - x[left])


class _Ratios:
    """The slopes of some pairs, as whole rises over positive whole runs."""

    def __init__(self, rises: Wholes, runs: Wholes) -> None:
        self._rises, self._runs = rises, runs
        # Each is correctly rounded, so only those with equal doubles can be out of order.
        self._doubles = (rises / runs).astype(np.float64)
        self._sorted = np.sort(self._doubles)

    def at_rank(self, rank: int) -> Fraction:
        """Return the exact ratio that has this rank."""
        tied = np.flatnonzero(self._doubles == self._sorted[rank])
        rank -= int(np.searchsorted(self._sorted, self._sorted[rank]))
        rises, runs = self._rises[tied], self._runs[tied]
        if max(int(np.abs(rises).max()), 1) * int(runs.max()) >= 2**62:
            rises, runs = rises.astype(object), runs.astype(object)
        while True:
            pick = len(runs) // 2
            rise, run = int(rises[pick]), int(runs[pick])
            excess = rises * run - runs * rise
            is_less, is_more = excess < 0, excess > 0
            up_to_pick = len(runs) - int(is_more.sum())
            if rank >= up_to_pick:
                rises, runs, rank = rises[is_more], runs[is_more], rank - up_to_pick
            elif rank < is_less.sum():
                rises, runs = rises[is_less], runs[is_less]
            else:
                return Fraction(rise, run)


def pairs_among(counts: int | Integers) -> int:
    """Return the number of pairs within a group of this size, or within each of several."""
    return int(np.sum(counts * (counts - 1) // 2))


def _inversions(permutation: Integers, numbers: Integers) -> tuple[Integers, Integers]:
    """Return the lesser and the greater value of each inversion with these numbers.

    The numbers must ascend. They count from 0, in an order that is fixed but means nothing.
    """
    lesser, greater, passed = [], [], 0
    for values, counts, (arranged, starts) in _radix_passes(permutation):
        ends = passed + np.cumsum(counts)
        taken = np.diff(np.searchsorted(numbers, ends), prepend=0)
        here, numbers = np.split(numbers, [taken.sum()])
        lesser.append(np.repeat(values, taken))
        greater.append(arranged[here + np.repeat(starts - (ends - counts), taken)])
        passed = ends[-1]
    return np.concatenate(lesser), np.concatenate(greater)


def _radix_passes(
    values: Integers,
) -> Iterator[tuple[Integers, Integers, tuple[Integers, Integers]]]:
    """Sort by one bit at a time, from the highest. Each inversion is undone by exactly one pass.

    A pass gives the values, how many greater ones each overtakes, and where those then lie:
    side by side in the new arrangement, from the start given.
    """
    places = np.arange(len(values))
    for bit in reversed(range(max(1, (len(values) - 1).bit_length()))):
        is_high = (values >> bit) & 1
        # Values that share their higher bits form a group, and every earlier group is half ones.
        half_start = (values >> (bit + 1)) << bit
        highs_before = np.cumsum(is_high) - is_high - half_start
        starts = 2 * half_start + (1 << bit)
        arranged = np.empty_like(values)
        arranged[np.where(is_high, starts + highs_before, places - highs_before)] = values
        yield values, highs_before * (1 - is_high), (arranged, starts)
        values = arranged


def _brackets(expected: list[int], draws: int) -> list[int]:
    """Return places in a sorted sample that most likely enclose these, which ascend."""
    margin = 3 * isqrt(draws) // 2  # Three standard deviations of a binomial count, at most.
    places = [expected[0] - margin, expected[-1] + margin]
    for lower, upper in pairwise(expected):
        if upper - lower > 3 * margin:
            places += [lower + margin, upper - margin]
    return [min(max(place, 0), draws - 1) for place in places]


def _sorting(wholes: Wholes) -> Integers:
    """Return a stable argsort. Python's integers sort faster once their doubles are in order."""
    if wholes.dtype != object:
        return np.argsort(wholes, kind="stable")
    nearly = np.argsort(wholes.astype(np.float64), kind="stable")
    return nearly[np.argsort(wholes[nearly], kind="stable")]


def _runs(ascending: Wholes) -> Integers:
    """Return, for each value, how many different ones come before it."""
    return np.cumsum(np.append(False, ascending[1:] != ascending[:-1]))


def _dense_ranks(wholes: Wholes) -> Integers:
    order = _sorting(wholes)
    ranks = np.empty_like(order)
    ranks[order] = _runs(wholes[order])
    return ranks
