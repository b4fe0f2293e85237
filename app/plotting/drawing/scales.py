"""Where values fall along an axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from ...arrays import Floats

_LARGEST_POWER = 280
"""An axis ends within this power of ten, so that its margins and ticks are still doubles."""
_LARGEST, _SMALLEST = 10.0**_LARGEST_POWER, 10.0**-_LARGEST_POWER
_ROUNDING, _FINEST = 1e-15, 2e-14
"""Values within the first relative span differ by rounding alone. Ticks need the second."""


class Calendar(NamedTuple):
    """What the values of a dated axis count."""

    origin: datetime
    step: timedelta
    unit: str
    """The step's name, such as "days"."""
    is_time_of_day: bool


@dataclass(frozen=True)
class Axis:
    """What an axis shows: its label, its kind, and any ends that the user has set."""

    label: str
    is_log: bool = False
    calendar: Calendar | None = None
    levels: Sequence[str] = ()
    """The names of the values 0, 1, 2, …"""
    aligned_with: Sequence[str] = ()
    """These are the names on other charts, which must line up with this one."""
    low: float | None = None
    high: float | None = None
    """These two are the ends, where they are not left to the data."""


class Scale(NamedTuple):
    """The range that an axis shows. On a logarithmic axis its ends are logarithms."""

    axis: Axis
    low: float
    high: float
    zero: float | None = None
    """On a logarithmic axis, this is the separate place that is kept for values of zero."""

    @classmethod
    def spanning(cls, axis: Axis, columns: Sequence[Floats], padding: float = 0.05) -> "Scale":
        """Return a scale that holds the values, and is always long enough to divide into ticks."""
        if axis.levels:
            return cls(axis, -0.5, len(axis.levels) - 0.5)
        values = np.concatenate([*columns, ()], axis=None)
        low, high = _ends(values[values > 0] if axis.is_log else values)
        if axis.low is not None:
            low, high = axis.low, max(high, axis.low)
        if axis.high is not None:
            low, high = min(low, axis.high), axis.high
        low, high = (min(max(end, -_LARGEST), _LARGEST) for end in (low, high))
        zero = None
        if axis.is_log:
            low, high = (math.log10(max(end, _SMALLEST)) for end in (low, high))
            if axis.low is None and (values == 0).any():
                low = zero = low - max(0.3, 0.18 * (high - low))
        magnitude = max(abs(low), abs(high), 1 if axis.is_log else _SMALLEST)
        margin = padding * (high - low)
        if high - low <= _ROUNDING * magnitude:
            margin = 0.1 * magnitude if magnitude > _SMALLEST and not axis.is_log else 1.0
        low -= margin if axis.low is None else 0
        high += margin if axis.high is None else 0
        if (lack := max(_FINEST * magnitude, _SMALLEST) - (high - low)) > 0:
            low, high = low - lack / 2, high + lack / 2
        if axis.is_log:
            low, high = max(low, -_LARGEST_POWER - 5), min(high, _LARGEST_POWER + 5)
        return cls(axis, low, high, zero)

    def place(self, values: Floats, start: float = 0, end: float = 1) -> Floats:
        """Return where the values fall on an axis that runs from `start` to `end`."""
        if self.axis.is_log:
            logs = np.log10(np.maximum(values, _SMALLEST))
            values = logs if self.zero is None else np.where(values == 0, self.zero, logs)
        places = values - self.low
        places *= (end - start) / (self.high - self.low)
        places += start
        return places

    def values_at(self, shares: Floats) -> Floats:
        """Return the values at these shares of the way from the low end to the high."""
        values = self.low + shares * (self.high - self.low)
        return np.asarray(10**values) if self.axis.is_log else values

    @property
    def cut(self) -> float:
        """Return the share of the axis that lies before the logarithms begin."""
        return 0 if self.zero is None else 0.06 + (self.zero - self.low) / (self.high - self.low)


def extremes(values: Floats, axis: Axis) -> Floats:
    """Return the few values that decide an axis's ends, so that the rest are read only once."""
    low, high = _ends(values)
    if not (axis.is_log and low <= 0):
        return np.array([low, high])
    return np.array([low, values.min(where=values > 0, initial=high), high])


def _ends(values: Floats) -> tuple[float, float]:
    if not values.size:
        return 1, 1
    low, high = float(values.min()), float(values.max())
    return (low, high) if -math.inf < low <= high < math.inf else _ends(values[np.isfinite(values)])
