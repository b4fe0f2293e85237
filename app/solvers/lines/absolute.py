"""The line of least absolute deviations, which always passes through two of the points."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask

_MOST_TURNS = 200


@dataclass(frozen=True)
class AbsoluteLine:
    """The two points that the line passes through, and whether no other line is as good."""

    through: tuple[int, int]
    is_unique: bool


def least_absolute(x: Floats, y: Floats, start: int) -> AbsoluteLine:
    """Return the line found by turning about one point after another, until no turn helps."""
    pivot, tolerance = start, 1e-13 * np.abs(x).sum()
    for _ in range(_MOST_TURNS):
        through = pivot, _best_partner(x, y, pivot)
        residuals, is_on_line = residuals_from(x, y, *through)
        on_line = np.flatnonzero(is_on_line)
        on_line = on_line[np.argsort(x[on_line])]
        signs, places = np.where(is_on_line, 0, np.sign(residuals)), x[on_line]
        # Turning about a point gains from the points off the line and loses from those on it.
        gains = np.abs(signs @ x - places * signs.sum())
        before, ranks = np.cumsum(places), np.arange(1, len(places) + 1)
        losses = places * (2 * ranks - len(places)) + before[-1] - 2 * before
        best = np.argmax(gains - losses)
        if gains[best] - losses[best] <= tolerance or on_line[best] == pivot:
            break
        pivot = int(on_line[best])
    return AbsoluteLine(through, bool(gains[best] - losses[best] < -tolerance))


def residuals_from(x: Floats, y: Floats, first: int, second: int) -> tuple[Floats, Mask]:
    """Return the residuals from the line through two points, and which are only rounding."""
    slope = (y[second] - y[first]) / (x[second] - x[first])
    residuals = (y - y[first]) - slope * (x - x[first])
    size = np.abs(y) + abs(y[first]) + abs(slope) * (np.abs(x) + abs(x[first]))
    return residuals, np.abs(residuals) <= 1e-11 * size


def _best_partner(x: Floats, y: Floats, pivot: int) -> int:
    """Return the point at the median of the slopes from the pivot, weighted by their runs."""
    others = np.flatnonzero(x != x[pivot])
    runs = x[others] - x[pivot]
    order = np.argsort((y[others] - y[pivot]) / runs)
    reach = np.cumsum(np.abs(runs[order]))
    return int(others[order[np.searchsorted(reach, reach[-1] / 2)]])
