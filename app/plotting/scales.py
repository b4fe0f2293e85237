"""Where values fall along an axis, and its ticks."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from ..arrays import Floats
from ..typography import MINUS, times_ten_to
from .lettering import TICK_SIZE, text_width

Ticks = tuple[Floats, list[str]]
"""Values and their labels."""

_PADDING = 0.05
_DAYS_OF_THE_CALENDAR = dates.date2num([datetime(2, 1, 1), datetime(9900, 1, 1)])


@dataclass(frozen=True)
class Axis:
    label: str
    is_log: bool = False
    date_origin: datetime | None = None
    is_time_of_day: bool = False


@dataclass(frozen=True)
class Scale:
    """The ends are logarithms on a log axis."""

    axis: Axis
    low: float
    high: float
    zero: float = math.nan
    """On a log axis, the place apart that is kept for values of zero."""

    @classmethod
    @np.errstate(all="ignore")
    def spanning(cls, axis: Axis, columns: list[Floats], padding: float = _PADDING) -> "Scale":
        ends = np.array([_ends(column, positive=axis.is_log) for column in columns])
        low, high = np.fmin.reduce(ends[:, 0]), np.fmax.reduce(ends[:, 1])
        if math.isnan(low):
            low = high = 1.0
        zero = math.nan
        if axis.is_log:
            low, high = math.log10(low), math.log10(high)
            if any((column == 0).any() for column in columns):
                low = zero = low - max(0.3, 0.18 * (high - low))
        margin = max(padding * (high - low), 1e-14 * abs(high), 1e-300)
        if high == low:
            margin = 0.1 * abs(high) or 1.0
        return cls(axis, float(low - margin), float(high + margin), zero)

    @np.errstate(all="ignore")
    def place(self, values: Floats, start: float, end: float) -> Floats:
        if self.axis.is_log:
            logs = np.log10(values.clip(1e-300))
            values = logs if math.isnan(self.zero) else np.where(values == 0, self.zero, logs)
        places = (values - self.low) * ((end - start) / (self.high - self.low))
        places += start
        return places

    def ticks(self, run: float, rise: float) -> Ticks:
        """As many as can be read along an axis of this width and height on the page."""
        for count in range(int(np.clip(math.hypot(run / 50, rise / 30) + 1, 2, 9)), 0, -1):
            values, labels = self._ticks(count)
            gap = np.diff(self.place(values, 0, 1)).min(initial=np.inf)
            widest = max((text_width(label, TICK_SIZE) for label in labels), default=0)
            if gap * run >= widest + 8 or gap * rise >= TICK_SIZE * 1.2:
                return values, labels
        return values[:1], labels[:1]

    @property
    def label(self) -> str:
        """With the part of the date that the ticks leave out."""
        span, origin = self.high - self.low, self._date_offset
        if origin is None or self.axis.is_time_of_day or span > 400:
            return self.axis.label
        ends = dates.num2date([origin + self.low + span / 22, origin + self.high - span / 22])
        style = "{0.year}" if span > 6 else "{0.day} {0:%b} {0.year}"
        return f"{self.axis.label} ({' to '.join(dict.fromkeys(map(style.format, ends)))})"

    @property
    def _date_offset(self) -> float | None:
        if self.axis.date_origin is None or self.axis.is_log:
            return None
        offset = float(dates.date2num(self.axis.date_origin))
        first, last = _DAYS_OF_THE_CALENDAR
        is_drawable = first < offset + self.low and offset + self.high < last
        return offset if is_drawable and self.high - self.low > 5e-5 else None

    def _ticks(self, count: int) -> Ticks:
        if self.axis.is_log:
            return self._log_ticks(count)
        if (offset := self._date_offset) is None:
            return _even_ticks(self.low, self.high, count)
        locator = dates.AutoDateLocator(UTC, minticks=max(1, count // 2), maxticks=count + 2)
        ends = dates.num2date([offset + self.low, offset + self.high], UTC)
        days = np.asarray(locator.tick_values(*ends), np.float64)
        days = days[(days >= offset + self.low) & (days <= offset + self.high)]
        if self.axis.is_time_of_day:
            style = "%H:%M" if self.high - self.low > count / 1000 else "%H:%M:%S"
            return days - offset, [moment.strftime(style) for moment in dates.num2date(days)]
        formatter = dates.ConciseDateFormatter(locator, UTC)
        formatter.formats[2:] = ["%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
        formatter.zero_formats[2:] = ["%d %b", "%d %b", "%H:%M", "%H:%M:%S"]
        return days - offset, formatter.format_ticks(days.tolist()) if days.size else []

    def _log_ticks(self, count: int) -> Ticks:
        has_zero = not math.isnan(self.zero)
        low = self.zero + 0.1 * (self.high - self.low) if has_zero else self.low
        span = self.high - low
        if span < 0.9:
            values, labels = _even_ticks(10**low, 10**self.high, count)
        else:
            stride = math.ceil(span / count)
            decades = range(math.floor(low / stride) * stride, math.ceil(self.high) + 1, stride)
            leads = (1, 2, 5) if 3 * span <= count + 1 else (1,)
            marks = [
                (a, k) for k in decades for a in leads if low <= k + math.log10(a) <= self.high
            ]
            is_plain = all(-5 < power < 6 for _, power in marks)
            values = np.array([lead * 10.0**power for lead, power in marks])
            labels = [
                f"{value:g}" if is_plain else times_ten_to(str(lead), power).removeprefix("1×")
                for value, (lead, power) in zip(values, marks, strict=True)
            ]
        return (np.append(0, values), ["0", *labels]) if has_zero else (values, labels)


def _ends(values: Floats, *, positive: bool) -> tuple[float, float]:
    if (
        not positive
        and values.size
        and math.isfinite((low := values.min()) + (high := values.max()))
    ):
        return low, high
    usable = values[np.isfinite(values) & (values > (0 if positive else -np.inf))]
    return (usable.min(), usable.max()) if usable.size else (math.nan, math.nan)


def _even_ticks(low: float, high: float, count: int) -> Ticks:
    # The locator takes ranges under 1e-13 for empty, so it works in units of the range.
    unit = 10.0 ** math.floor(math.log10(high - low))
    around = np.asarray(_locator(count).tick_values(low / unit, high / unit)) * unit
    values = around[(around >= low) & (around <= high)]
    finest = math.floor(math.log10(1.001 * (around[1] - around[0])))
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    power = (
        0
        if -5 < largest < 7 or (largest < 13 and largest - finest > 3 and largest > 0)
        else largest
    )
    labels = [
        f"{value / 10.0**power:z.{max(0, power - finest)}f}".replace("-", MINUS)
        for value in values.tolist()
    ]
    if power:
        labels = [times_ten_to(text, power) if text.strip("0.") else "0" for text in labels]
    return values, labels


@cache
def _locator(count: int) -> MaxNLocator:
    return MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=min(2, count))
