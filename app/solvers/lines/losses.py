"""The lines that minimise Huber's loss or a power of the residuals, by iteration."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from .descent import descend

HUBER_CORNER = 1.345
"""In standard deviations: 95% as efficient as least squares on normal scatter."""
NORMAL_QUARTILE = 0.6745
_TINY = 1e-300


@dataclass(frozen=True)
class Iterate:
    """A line in centred coordinates, on its way to a minimum."""

    height: float
    slope: float
    has_settled: bool = False


def least_huber(x: Floats, y: Floats, start: Iterate) -> Iterate:
    """Return the line of Huber's loss, whose scale is estimated anew in every step."""

    def reweighted_step(residuals: Floats) -> tuple[float, float]:
        sizes = np.abs(residuals) + _TINY
        corner = HUBER_CORNER * median(sizes) / NORMAL_QUARTILE
        return _weighted_line(x, residuals, (corner / sizes).clip(1e-30, 1))

    return _iterated(x, y, start, reweighted_step)


def least_powers(x: Floats, y: Floats, start: Iterate, exponent: float) -> Iterate:
    """Return the line with the least sum of the residuals' sizes to this power."""

    def newton_step(rounding: float, residuals: Floats) -> tuple[float, float]:
        largest = np.abs(residuals).max() + _TINY

        def pulls(scaled: Floats) -> Floats:
            return np.asarray(scaled * (scaled**2 + rounding**2) ** (exponent / 2 - 1))

        scaled = residuals / largest
        squares = scaled**2 + rounding**2
        stiffness = squares ** (exponent / 2 - 2) * (squares + (exponent - 2) * scaled**2)
        rise, turn = _weighted_line(x, pulls(scaled) / stiffness, stiffness)
        shifts = rise + turn * x

        def derivative(share: float) -> float:
            return float(-pulls(scaled - share * shifts) @ shifts)

        length = float(largest * descend(derivative, 0, 1.5, tolerance=1e-3))
        return length * rise, length * turn

    # Below 2 the loss has a corner at each point, so it is rounded off, less and less.
    for rounding in (1e-3, 1e-6, 1e-10, 1e-15) if exponent < 2 else (1e-15,):
        start = _iterated(x, y, start, partial(newton_step, rounding))
    return start


def median(values: Floats) -> float:
    """Return the median, several times as quickly as NumPy does on a few rows."""
    middle = (len(values) - 1) // 2, len(values) // 2
    arranged = np.partition(values, middle)
    return float(arranged[middle[0]] + arranged[middle[1]]) / 2


def _weighted_line(x: Floats, y: Floats, weights: Floats) -> tuple[float, float]:
    """Return the height and the slope by weighted least squares."""
    weights = weights / weights.sum()
    mean_x = weights @ x
    offsets = x - mean_x
    pulls = weights * offsets
    slope = pulls @ y / (pulls @ offsets + _TINY)
    return float(weights @ y - slope * mean_x), float(slope)


def _iterated(
    x: Floats, y: Floats, start: Iterate, step: Callable[[Floats], tuple[float, float]]
) -> Iterate:
    """Return the line after steps, each made from its residuals, until it stops moving."""
    height, slope = start.height, start.slope
    for _ in range(max(100, min(2000, 20_000_000 // len(x)))):
        rise, turn = step(y - height - slope * x)
        height, slope = height + rise, slope + turn
        if abs(rise) + abs(turn) <= 1e-14 * (abs(height) + abs(slope)) + 1e-16:
            return Iterate(height, slope, has_settled=True)
    return Iterate(height, slope)
