"""Undo a function of one value, on the stretch around the data where it only rises or falls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..bisection import boundaries

Function = Callable[[Floats], Floats]

_FAR = 1e150
"""No fitted value is larger, so a branch that reaches this far has no end."""
_STEPS = np.concatenate([2.0 ** np.arange(-8, 30, 0.125), 2.0 ** np.arange(30, 1000, 8)])
"""Distances from the data, in spans of the data: fine ones nearby, where a turn would matter."""


@dataclass(frozen=True)
class Branch:
    """The stretch from `low` to `high`, on which a function can be undone."""

    function: Function
    direction: float
    """The direction is 1 where the function rises, and -1 where it falls."""
    low: float
    high: float

    @classmethod
    @np.errstate(all="ignore")
    def around(cls, function: Function, slope: Function, low: float, high: float) -> "Branch":
        """Return the widest stretch about the middle of the data with no turn, pole or gap."""
        middle, span = (low + high) / 2, (high - low) or abs(low) or 1.0
        direction = -1.0 if slope(np.array([middle + span / 1000]))[0] < 0 else 1.0

        def edge(side: float) -> float:
            def goes_on(places: Floats, heights_before: Floats) -> Mask:
                heights = side * direction * function(places)
                keeps_direction = ~(direction * slope(places) < 0) & (heights >= heights_before)
                return np.asarray(np.isfinite(heights) & keeps_direction)

            places = np.clip(middle + side * span * np.append(0, _STEPS), -_FAR, _FAR)
            heights = side * direction * function(places)
            if (holds := goes_on(places[1:], heights[:-1])).all():
                return float(places[-1])
            last = [int(holds.argmin())]
            found = boundaries(
                lambda cuts: goes_on(cuts[0], heights[last])[None], places[last], places[1:][last]
            )
            return float(found[0])

        return cls(function, direction, edge(-1), edge(1))

    @np.errstate(all="ignore")
    def inverse(self, targets: Floats) -> Floats:
        """Return the value that gives each target, or NaN where none does."""
        ends = self.function(np.array([self.low, self.high]))
        is_reached = (targets >= ends.min()) & (targets <= ends.max())
        return np.where(is_reached, self.nearest(targets), np.nan)

    @np.errstate(all="ignore")
    def nearest(self, targets: Floats) -> Floats:
        """Return where the function comes closest to each target, to every digit."""
        shape, targets = np.shape(targets), np.ravel(targets)

        def is_short(places: Floats) -> Mask:
            heights = self.function(places.ravel()).reshape(places.shape)
            return self.direction * (heights - targets[:, None]) < 0

        below = boundaries(is_short, *np.full((len(targets), 2), [self.low, self.high]).T)
        above = np.nextafter(below, self.high)
        misses = [np.abs(self.function(place) - targets) for place in (below, above)]
        found = np.where(misses[0] < misses[1], below, above)
        found = np.where(np.abs(found) < 1 / _FAR, 0.0, found)
        found = np.where(np.abs(found) > _FAR / 2, np.copysign(np.inf, found), found)
        return np.where(np.isnan(targets), np.nan, found).reshape(shape)
