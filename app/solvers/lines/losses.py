"""Find the line that minimises a loss: the sizes of the residuals, a power of them, or Huber's.

x and y are in centred coordinates.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from ...arrays import NORMAL_QUARTILE, TINY, Floats, Mask, median_size

HUBER_CORNER = 1.345
"""A corner at so many standard deviations keeps 95% of the efficiency on normal scatter."""
_MOST_TURNS = 200
"""Each turn about a point lowers the loss, and a million rows need about ten."""
_NO_GAIN, _ON_THE_LINE = 1e-13, 1e-11
"""A turn's gain, or a residual, below this share of what it is worked out from is rounding."""
_FEWEST_STEPS, _MOST_STEPS, _MOST_WORK = 100, 2000, 20_000_000
"""An iteration takes between these numbers of steps, and about this many rows times steps."""
_SETTLED = 1e-14
"""A step below this share of the line changes only its last two digits."""
_CORNERS = (1e-3, 1e-6, 1e-10, 1e-15)
"""Below a power of 2 the loss has a corner at each point, which is rounded off less and less."""
_MOST_DOUBLINGS = 64
"""After this many, a step is beyond the digits of where it started."""


@dataclass(frozen=True)
class Iterate:
    """A line in centred coordinates, on its way to a minimum."""

    height: float
    slope: float
    has_settled: bool = False


def least_absolute(x: Floats, y: Floats, start: int) -> tuple[tuple[int, int], bool]:
    """Return two points of the line of least absolute deviations, and whether it is unique.

    The line turns about one point after another, until no turn helps.
    """
    pivot, tolerance = start, _NO_GAIN * np.abs(x).sum()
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
    return through, bool(gains[best] - losses[best] < -tolerance)


def residuals_from(x: Floats, y: Floats, first: int, second: int) -> tuple[Floats, Mask]:
    """Return the residuals from the line through two points, and which are only rounding."""
    slope = (y[second] - y[first]) / (x[second] - x[first])
    residuals = (y - y[first]) - slope * (x - x[first])
    size = np.abs(y) + abs(y[first]) + abs(slope) * (np.abs(x) + abs(x[first]))
    return residuals, np.abs(residuals) <= _ON_THE_LINE * size


def _best_partner(x: Floats, y: Floats, pivot: int) -> int:
    """Return the point at the median of the slopes from the pivot, weighted by their runs."""
    others = np.flatnonzero(x != x[pivot])
    runs = x[others] - x[pivot]
    order = np.argsort((y[others] - y[pivot]) / runs)
    reach = np.cumsum(np.abs(runs[order]))
    return int(others[order[np.searchsorted(reach, reach[-1] / 2)]])


def least_huber(x: Floats, y: Floats, start: Iterate) -> Iterate:
    """Return the line of Huber's loss, whose scale is estimated anew in every step."""

    def reweighted_step(residuals: Floats) -> tuple[float, float]:
        sizes = np.abs(residuals) + TINY
        corner = HUBER_CORNER * median_size(sizes) / NORMAL_QUARTILE
        return _weighted_line(x, residuals, (corner / sizes).clip(1e-30, 1))

    return _iterated(x, y, start, reweighted_step)


def least_powers(x: Floats, y: Floats, start: Iterate, exponent: float) -> Iterate:
    """Return the line with the least sum of the residuals' sizes to this power."""

    def newton_step(rounding: float, residuals: Floats) -> tuple[float, float]:
        largest = np.abs(residuals).max() + TINY

        def pulls(scaled: Floats) -> Floats:
            return np.asarray(scaled * (scaled**2 + rounding**2) ** (exponent / 2 - 1))

        scaled = residuals / largest
        squares = scaled**2 + rounding**2
        stiffness = squares ** (exponent / 2 - 2) * (squares + (exponent - 2) * scaled**2)
        rise, turn = _weighted_line(x, pulls(scaled) / stiffness, stiffness)
        shifts = rise + turn * x

        def derivative(share: float) -> float:
            return float(-pulls(scaled - share * shifts) @ shifts)

        length = float(largest * rising_root(derivative, 0, 1.5, tolerance=1e-3))
        return length * rise, length * turn

    for rounding in _CORNERS if exponent < 2 else _CORNERS[-1:]:
        start = _iterated(x, y, start, partial(newton_step, rounding))
    return start


def rising_root(
    function: Callable[[float], float], start: float, step: float, tolerance: float = 1e-15
) -> float:
    """Return a place near `start` where the function rises through 0, as a slope does at a minimum.

    Doubling steps bracket it, and Brent's method then finds it to the relative `tolerance`.
    """
    near, stride = start, -step if function(start) > 0 else step
    for _ in range(_MOST_DOUBLINGS):
        far = near + stride
        if stride * function(far) >= 0:
            # SciPy loads `optimize` at its first use, which spares other processes its memory.
            brentq = scipy.optimize.brentq
            return float(brentq(function, near, far, xtol=1e-18, rtol=tolerance, disp=False))
        near, stride = far, 2 * stride
    return near


def _weighted_line(x: Floats, y: Floats, weights: Floats) -> tuple[float, float]:
    """Return the height and the slope by weighted least squares."""
    weights = weights / weights.sum()
    mean_x = weights @ x
    offsets = x - mean_x
    pulls = weights * offsets
    slope = pulls @ y / (pulls @ offsets + TINY)
    return float(weights @ y - slope * mean_x), float(slope)


def _iterated(
    x: Floats, y: Floats, start: Iterate, step: Callable[[Floats], tuple[float, float]]
) -> Iterate:
    """Return the line after steps, each made from its residuals, until it stops moving."""
    height, slope = start.height, start.slope
    for _ in range(max(_FEWEST_STEPS, min(_MOST_STEPS, _MOST_WORK // len(x)))):
        rise, turn = step(y - height - slope * x)
        height, slope = height + rise, slope + turn
        if abs(rise) + abs(turn) <= _SETTLED * (abs(height) + abs(slope) + 0.01):
            return Iterate(height, slope, has_settled=True)
    return Iterate(height, slope)
