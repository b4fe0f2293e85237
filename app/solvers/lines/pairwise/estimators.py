"""Theil-Sen, Passing-Bablok and the Mann-Kendall test, from the ranks of the pairwise slopes."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan, sqrt

from scipy import special

from ....arrays import Integers
from ....fitting.parts import MannKendall
from ....fitting.refusals import Fault
from ....fitting.statistics import rounded
from ....messages import InputError
from ..centred import Line
from .slopes import PairwiseSlopes, pairs_among

MOST_POINTS = 250_000
"""The ranks of so many points' slopes are found in a few seconds."""

Slope = Fraction | float
"""A float only where it is infinite."""


@dataclass(frozen=True)
class RankedSlope:
    """A median of pairwise slopes, with the ends of its interval by ranks."""

    value: Slope
    low: Slope
    high: Slope

    @property
    def limits(self) -> tuple[float, float]:
        """The ends of the interval, as doubles."""
        low, high = (rounded(s) if isinstance(s, Fraction) else s for s in (self.low, self.high))
        return low, high

    def line(self, slopes: PairwiseSlopes) -> Line:
        """Return the line that has this slope and the median of the intercepts."""
        slope = Fraction(self.value)
        return slopes.median_intercept(slope), slope


def require_few_enough(size: int, method: str) -> None:
    """Refuse more points than a method of pairwise slopes can take in a few seconds."""
    if size > MOST_POINTS:
        raise InputError(
            Fault.METHOD,
            f"{method} compares every pair of points, and takes at most {MOST_POINTS:,} points. "
            f"These data have {size:,}. Choose another method.",
        )


def theil_sen(slopes: PairwiseSlopes, confidence: float, widening: float = 1) -> RankedSlope:
    """Return the median slope with Sen's (1968) interval, allowing for ties in x and in y."""
    variance = _untied_variance(slopes.size) - sum(
        _over_ties(ties, _untied_variance) for ties in (slopes.x_ties, slopes.y_ties)
    )
    if variance <= 0:
        variance = _kendall_variance(slopes)
    return _median_and_limits(slopes, slopes.count, variance * widening**2, confidence, skipped=0)


def passing_bablok(slopes: PairwiseSlopes, confidence: float) -> RankedSlope:
    """Return the shifted median slope with its interval, as in the paper of 1983.

    Whether a vertical pair counts as −∞ or +∞ changes nothing, since the shift makes up for it.
    """
    below, at = slopes.below_and_at(Fraction(-1))
    count = pairs_among(slopes.size) - slopes.identical_pairs - at
    return _median_and_limits(slopes, count, _untied_variance(slopes.size), confidence, below + at)


def mann_kendall(slopes: PairwiseSlopes) -> MannKendall:
    """Return the test of whether more pairs of points rise than fall."""
    falling, level = slopes.below_and_at(Fraction(0))
    s = slopes.count - level - 2 * falling
    differing_in_y = pairs_among(slopes.size) - pairs_among(slopes.y_ties)
    if not differing_in_y:
        return MannKendall(s, nan, nan, nan)
    z = max(abs(s) - 1, 0) / sqrt(_kendall_variance(slopes))
    return MannKendall(s, s / sqrt(slopes.count * differing_in_y), z, 2 * float(special.ndtr(-z)))


def _median_and_limits(
    slopes: PairwiseSlopes, count: int, variance: float, confidence: float, skipped: int
) -> RankedSlope:
    """Return the median and limits of `count` slopes, which follow the lowest `skipped`."""
    reach = float(special.ndtri((1 + confidence) / 2)) * sqrt(variance)
    outside = round((count - reach) / 2) - 1
    places = (count - 1) // 2, count // 2, outside, count - 1 - outside
    finite = range(min(count, slopes.count - skipped))
    found = slopes.at_ranks(skipped + place for place in places if place in finite)
    lower, upper, low, high = (
        found[skipped + place] if place in finite else -inf if place < 0 else inf
        for place in places
    )
    return RankedSlope((lower + upper) / 2, low, high)


def _untied_variance(size: int) -> float:
    return size * (size - 1) * (2 * size + 5) / 18


def _kendall_variance(slopes: PairwiseSlopes) -> float:
    """Return the variance of Kendall's S where there is no trend, with ties in x and y."""
    n, both = slopes.size, (slopes.x_ties, slopes.y_ties)

    def triples(size: int) -> int:
        return size * (size - 1) * (size - 2)

    # The usual sum of five terms, factored so that nothing cancels.
    x_pairs, y_pairs = (pairs_among(n) - pairs_among(ties) for ties in both)
    x_triples, y_triples = (triples(n) - _over_ties(ties, triples) for ties in both)
    return x_pairs * y_pairs / pairs_among(n) + x_triples * y_triples / (9 * triples(n) or 1)


def _over_ties(ties: Integers, term: Callable[[int], float]) -> float:
    return sum(map(term, ties[ties > 1].tolist()))
