"""The fast pairwise methods against their plain definitions, in exact fractions."""

from fractions import Fraction
from itertools import combinations
from math import inf, sqrt
from statistics import median

import numpy as np
import pytest
from scipy import stats

from leastwise.solvers.lines.pairwise import slopes as selection
from leastwise.solvers.lines.pairwise.estimators import mann_kendall, passing_bablok, theil_sen
from leastwise.solvers.lines.pairwise.slopes import PairwiseSlopes

KINDS = {
    "full doubles": lambda x, noise: (x, x + noise),
    "tenths": lambda x, noise: ((x / 5).round(1), (x / 5 + noise / 3).round(1)),
    "few values": lambda x, noise: ((x / 3).round(), (x / 3 + noise).round()),
    "a line but for the last digit": lambda x, noise: (x, 0.1 * x),
    "an exact line": lambda x, noise: (x.round(), 3 * x.round()),
    "timestamps": lambda x, noise: ((1.7e9 + x).round(3), (1e6 + x + noise).round(7)),
    "many decades": lambda x, noise: (10 ** (3 * x - 15), 10 ** (3 * x - 15 + noise)),
    "falling": lambda x, noise: (x.round(1), (noise - x / 2).round(1)),
}


@pytest.fixture(params=[(kind, seed) for kind in KINDS for seed in range(5)], ids=str)
def points(request, monkeypatch):
    # Small batches make a few dozen points take several rounds of sampling.
    monkeypatch.setattr(selection, "_LEAST_BATCH", 30)
    monkeypatch.setattr(selection, "_LISTED_PER_POINT", 1)
    kind, seed = request.param
    random = np.random.default_rng(seed)
    size = (6, 16, 17, 33, 50)[seed]
    return KINDS[kind](random.uniform(0, 10, size), random.normal(size=size))


def typed(x, y):
    return [(Fraction(repr(a)), Fraction(repr(b))) for a, b in np.column_stack([x, y]).tolist()]


def differences(x, y):
    return [(x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in combinations(typed(x, y), 2)]


def test_any_rank_is_that_of_the_sorted_slopes(points):
    plain = sorted(rise / run for run, rise in differences(*points) if run)
    ranks = [0, len(plain) - 1, *np.random.default_rng(0).integers(len(plain), size=4).tolist()]
    slopes = PairwiseSlopes(*points)
    assert slopes.at_ranks(ranks) == {rank: plain[rank] for rank in ranks}
    slope = theil_sen(slopes, 0.95).value
    assert slope == median(plain)
    assert slopes.median_intercept(slope) == median(y - slope * x for x, y in typed(*points))


def test_passing_bablok_is_the_papers(points):
    plain = sorted(
        rise / run if run else inf if rise > 0 else -inf
        for run, rise in differences(*points)
        if rise != -run
    )
    size, count, shift = len(points[0]), len(plain), sum(slope < -1 for slope in plain)
    first = round((count - 1.959963984540054 * sqrt(size * (size - 1) * (2 * size + 5) / 18)) / 2)

    def shifted(rank):
        return -inf if rank < 1 else plain[rank + shift - 1] if rank + shift <= count else inf

    found = passing_bablok(PairwiseSlopes(*points), 0.95)
    assert found.value == (shifted((count + 1) // 2) + shifted(count // 2 + 1)) / 2
    assert (found.low, found.high) == (shifted(first), shifted(count - first + 1))


def test_minus_one_is_judged_for_the_decimals_as_typed():
    x, y = np.array([0.1, 0.3]), np.array([0.9, 0.7])
    assert np.diff(y) / np.diff(x) != -1
    assert PairwiseSlopes(x, y).below_and_at(Fraction(-1)) == (0, 1)


@pytest.mark.parametrize("kind", ["full doubles", "tenths", "few values", "falling"])
@pytest.mark.parametrize("size", [12, 41, 600])
def test_sens_interval_and_kendalls_test_match_scipy(kind, size):
    random = np.random.default_rng(size)
    x, y = KINDS[kind](random.uniform(0, 10, size), random.normal(0, size**0.5 / 2, size))
    slopes = PairwiseSlopes(x, y)
    found, peer = theil_sen(slopes, 0.9), stats.theilslopes(y, x, 0.9)
    assert [*map(float, (found.value, found.low, found.high))] == pytest.approx(
        [peer.slope, peer.low_slope, peer.high_slope], 1e-10
    )
    trend, peer = mann_kendall(slopes), stats.kendalltau(x, y, method="asymptotic")
    assert trend.s == np.sum(np.sign(x - x[:, None]) * np.sign(y - y[:, None])) / 2
    assert trend.tau == pytest.approx(peer.statistic)
    # SciPy makes no correction for continuity.
    z = stats.norm.isf(peer.pvalue / 2) * (1 - 1 / abs(trend.s))
    assert trend.p == pytest.approx(2 * stats.norm.sf(z))


def test_level_pairs_whose_runs_are_beyond_the_machines_integers():
    x, y = np.array([1 / 3, 2 / 3, 1000, 5000, 7000]), np.array([2.0, 2, 2, 2, 3])
    assert theil_sen(PairwiseSlopes(x, y), 0.95).value == 0
