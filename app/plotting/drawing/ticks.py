"""Round values along a scale, and their labels."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from ...arrays import Floats
from ...typography import MINUS, times_ten_to
from .lettering import text_width
from .scales import Scale

_FIRST_DAY, _LAST_DAY = datetime(2, 1, 1), datetime(9900, 1, 1)
_SHORTEST_DATED_SPAN = timedelta(seconds=4)

_Labelled = tuple[list[float], list[str]]


class Ticks(NamedTuple):
    """The places and the labels of an axis's ticks."""

    shares: list[float]
    """Each tick's share of the way along the axis."""
    labels: list[str]

    def places(self, start: float, end: float) -> list[float]:
        return [start + share * (end - start) for share in self.shares]


def ticks_of(scale: Scale, run: float, rise: float, lettering: float) -> Ticks:
    """Return as many ticks as can be read along an axis of this width and height."""
    if scale.axis.levels:
        return _level_ticks(scale, run or rise, lettering)
    most = min(7, max(2, int(math.hypot(run / 50, rise / 30)) + 1))
    fewest = Ticks([], [])
    for values, labels in _candidates(scale, most):
        shares = scale.place(np.array(values)).tolist()
        gap = min((b - a for a, b in pairwise(shares)), default=math.inf)
        if shares and (
            gap * rise >= 1.1 * lettering or gap * run >= _width_needed(labels, lettering)
        ):
            return Ticks(shares, labels)
        fewest = Ticks(shares[:1], labels[:1]) if shares else fewest
    return fewest


def _width_needed(labels: list[str], lettering: float) -> float:
    """Return the least distance between ticks at which no two labels touch."""
    widths = [text_width(label, lettering) for label in labels]
    return max((a + b for a, b in pairwise(widths)), default=0) / 2 + 0.7 * lettering


def axis_label(scale: Scale) -> str:
    """Return an axis's label, with the part of the date that its ticks leave out."""
    axis = scale.axis
    if axis.calendar is None:
        return axis.label
    if (ends := _dated_ends(scale)) is None:
        start = axis.calendar.origin.isoformat(" ").removesuffix(" 00:00:00")
        if axis.calendar.is_time_of_day:
            start = axis.calendar.origin.time().isoformat()
        return f"{axis.label} ({axis.calendar.unit} from {start})"
    span = ends[1] - ends[0]
    if axis.calendar.is_time_of_day or span.days > 400:
        return axis.label
    style = "{0.year}" if span.days >= 6 else "{0.day} {0:%b} {0.year}"
    names = map(style.format, [ends[0] + span / 22, ends[1] - span / 22])
    return f"{axis.label} ({' to '.join(dict.fromkeys(names))})"


def _candidates(scale: Scale, most: int) -> Iterator[_Labelled]:
    ends = _dated_ends(scale)
    for count in range(most, 0, -1):
        if scale.axis.is_log:
            yield _log_ticks(scale, count)
        elif ends:
            yield _date_ticks(scale, ends, count)
        else:
            values, labels = _even_ticks(scale.low, scale.high, count)
            yield values, labels
            # Every other one, such as −0.4, 0 and 0.4, says more than zero alone.
            if count == 2:
                yield values[::2], labels[::2]


def _level_ticks(scale: Scale, length: float, lettering: float) -> Ticks:
    """Return ticks for as many categories as have a line's height each."""
    names = scale.axis.levels
    shown = range(0, len(names), math.ceil(len(names) * 1.1 * lettering / length))
    return Ticks([(index + 0.5) / len(names) for index in shown], [names[index] for index in shown])


def _dated_ends(scale: Scale) -> tuple[datetime, datetime] | None:
    if (calendar := scale.axis.calendar) is None or scale.axis.is_log:
        return None
    origin, step = calendar.origin, calendar.step
    if not (_FIRST_DAY - origin) / step < scale.low < scale.high < (_LAST_DAY - origin) / step:
        return None
    first, last = origin + scale.low * step, origin + scale.high * step
    return (first, last) if last - first > _SHORTEST_DATED_SPAN else None


def _date_ticks(scale: Scale, ends: tuple[datetime, datetime], count: int) -> _Labelled:
    locator = dates.AutoDateLocator(UTC, minticks=max(1, count // 2), maxticks=count + 2)
    first, last = dates.date2num(ends)
    days: Floats = np.asarray(locator.tick_values(*(end.replace(tzinfo=UTC) for end in ends)))
    days = days[(days >= first) & (days <= last)]
    values = scale.values_at((days - first) / (last - first)).tolist()
    if scale.axis.calendar and scale.axis.calendar.is_time_of_day:
        moments = dates.num2date(days, UTC)
        style = "%H:%M:%S" if any(moment.second for moment in moments) else "%H:%M"
        return values, [moment.strftime(style) for moment in moments]
    formatter = dates.ConciseDateFormatter(locator, UTC, usetex=False)
    formatter.formats[2:] = ["%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
    formatter.zero_formats[2:] = ["%d %b", "%d %b", "%H:%M", "%H:%M:%S"]
    return values, formatter.format_ticks(days.tolist()) if days.size else []


def _log_ticks(scale: Scale, count: int) -> _Labelled:
    low = scale.low + (scale.high - scale.low) * (scale.cut and scale.cut + 0.03)
    span = scale.high - low
    if span < 1:
        values, labels = _even_ticks(10**low, 10**scale.high, count)
    else:
        stride = math.ceil(span / (count + 1))
        decades = range(math.floor(low / stride) * stride, math.ceil(scale.high) + 1, stride)
        leads = (1, 2, 5) if 3 * span <= count + 1 else (1,)
        marks = [(a, k) for k in decades for a in leads if low <= k + math.log10(a) <= scale.high]
        is_plain = all(-5 < power < 6 for _, power in marks)
        values = [lead * 10.0**power for lead, power in marks]
        labels = [
            f"{value:g}" if is_plain else times_ten_to(str(lead), power).removeprefix("1×")
            for value, (lead, power) in zip(values, marks, strict=True)
        ]
    return (values, labels) if scale.zero is None else ([0, *values], ["0", *labels])


@cache
def _locator(count: int) -> MaxNLocator:
    return MaxNLocator(round(1.5 * count), steps=[1, 2, 5, 10], min_n_ticks=min(2, count))


def _even_ticks(low: float, high: float, count: int) -> _Labelled:
    """Return about `count` steps of 1, 2 or 5 times a power of ten, and their labels."""
    every = np.asarray(_locator(count).tick_values(low, high))
    step = every[1] - every[0]
    values = [v for v in every.tolist() if low - step / 1e9 <= v <= high + step / 1e9]
    finest = math.floor(math.log10(step) + 0.01)
    largest = math.floor(math.log10(max(abs(low), abs(high))))
    is_plain = -5 < largest < 7 or (0 < largest < 13 and largest - finest > 3)
    common = 0 if is_plain else largest
    labels = [
        f"{value / 10.0**common:z.{max(0, common - finest)}f}".replace("-", MINUS)
        for value in values
    ]
    if common:
        labels = [times_ten_to(text, common) if text.strip("0.") else "0" for text in labels]
    return values, labels
