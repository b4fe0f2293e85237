"""Count or pick out the pairs that a permutation holds out of order, in n·log n steps."""

from collections.abc import Iterator

import numpy as np

from ....arrays import Integers


def count_inversions(permutation: Integers) -> int:
    return sum(int(counts.sum()) for _, counts, _ in _radix_passes(permutation))


def pick_inversions(permutation: Integers, numbers: Integers) -> tuple[Integers, Integers]:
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
