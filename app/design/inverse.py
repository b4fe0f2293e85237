"""Undo a function of one value, on the stretch around the data where it only rises or falls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers

Function = Callable[[Floats], Floats]

_FAR = 1e150
"""No fitted value is larger, so a branch that reaches this far has no end."""
_STEPS = np.concatenate([2.0 ** np.arange(-8, 30, 0.125), 2.0 ** np.arange(30, 1000, 8)])
"""Distances from the data, in spans of the data: fine ones nearby, where a turn would matter."""
_SIGN_BIT = np.iinfo(np.int64).min


@dataclass(frozen=True)
class Branch:
    """The stretch from `low` to `high`, on which a function can be undone."""

    function: Function
    direction: float
    """1 where the function rises, and -1 where it falls."""
    low: float
    high: float

    @classmethod
    @np.errstate(all="ignore")
    def around(cls, function: Function, slope: Function, low: float, high: float) -> "Branch":
        """Return the widest stretch about the middle of the data with no turn, pole or gap."""
        middle, span = (low + high) / 2, (high - low) or abs(low) or 1.0
        direction = -1.0 if slope(np.array([middle + span / 1000]))[0] < 0 else 1.0

        def edge(side: float) -> float:
            places = np.clip(middle + side * span * np.append(0, _STEPS), -_FAR, _FAR)
            while True:
                heights = side * direction * function(places)
                holds = np.isfinite(heights) & ~(direction * slope(places) < 0)
                holds[1:] &= heights[1:] >= heights[:-1]
                if holds[1:].all():
                    return float(places[-1])
                last = int(holds[1:].argmin())
                good, bad = _ranks(places[last : last + 2]).tolist()
                if abs(good - bad) <= 1:
                    return float(places[last])
                places = _doubles(np.array([good + (bad - good) * k // 64 for k in range(65)]))

        return cls(function, direction, edge(-1), edge(1))

    @np.errstate(all="ignore")
    def inverse(self, targets: Floats) -> Floats:
        """Return the value that gives each target, or NaN where none does."""
        ends = self.function(np.array([self.low, self.high]))
        is_reached = (targets >= ends.min()) & (targets <= ends.max())
        return np.where(is_reached, self.nearest(targets), np.nan)

    @np.errstate(all="ignore")
    def nearest(self, targets: Floats) -> Floats:
        """Return where the function comes closest, to every digit, by bisecting the doubles."""
        low, high = (
            np.full(np.shape(targets), end) for end in _ranks(np.array([self.low, self.high]))
        )
        for _ in range(64):
            middle = (low >> 1) + (high >> 1) + (low & high & 1)
            is_short = self.direction * (self.function(_doubles(middle)) - targets) < 0
            low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
        below, above = _doubles(low), _doubles(high)
        misses = [np.abs(self.function(place) - targets) for place in (below, above)]
        found = np.where(misses[0] < misses[1], below, above)
        found = np.where(np.abs(found) < 1 / _FAR, 0.0, found)
        found = np.where(np.abs(found) > _FAR / 2, np.copysign(np.inf, found), found)
        return np.where(np.isnan(targets), np.nan, found)


def _ranks(values: Floats) -> Integers:
    """Return each double's place among all doubles."""
    bits = values.view(np.int64)
    return np.where(bits < 0, _SIGN_BIT - bits, bits)


def _doubles(ranks: Integers) -> Floats:
    return np.asarray(np.copysign(np.abs(ranks).view(np.float64), ranks))
