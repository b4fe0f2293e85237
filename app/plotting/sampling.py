"""Follow a curve closely enough that what is drawn is the curve.

Each stretch is probed at two places, and cut there if it is not straight. No spacing is regular,
so no wave can pass for a slower one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from .drawing.scales import Scale

Heights = Callable[[Floats], Floats]

_PROBES = np.array([[0.382], [0.703]])
_JITTER = np.random.default_rng(0).uniform(-0.3, 0.3, 64)
_MOST_CUTS = 17
"""Each cut leaves about a third of a stretch, so these reach far below the width of a pixel."""
_BELOW, _ABOVE, _UNDEFINED = -3.0, 4.0, 9.0
"""Heights are shares of the window's height. The curve is not followed beyond the first two."""
_SLIVERS = 1000
"""A curve with very many places is thinned to a few in each of so many slivers of the width."""
_COLUMNS, _NEIGHBOURHOOD, _MOST_TURNS = 120, 5, 2.6
"""A wave that turns more often in a column is a few line widths long, and cannot be seen."""


@dataclass(frozen=True)
class Closeness:
    """How closely a curve is followed: from how many stretches, and to how many places at most."""

    stretches: int
    tolerance: float
    """The largest miss allowed, as a share of the window's height."""
    most_places: int


CLOSE, ROUGH = Closeness(40, 1e-3, 40_000), Closeness(20, 5e-3, 4000)


@dataclass(frozen=True)
class Trace:
    """The values of x through which a curve is drawn."""

    x: Floats
    """They ascend, with NaN at each pole."""
    is_bounded: bool = True
    """Whether the curve stays near the window."""
    is_blurred: Mask | None = None
    """This marks where the curve swings too fast to be seen, if it does anywhere."""
    starts: Mask | None = None
    """This marks the places that are kept. Of blurred ones, only the first in a column is."""

    def outline(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """Return x, and a lower and an upper curve that go round any blurred swings."""
        if self.starts is None:
            return self.x, low, high
        starts = np.flatnonzero(self.starts)
        x = np.append(self.x[starts[:-1]], self.x[-1])
        return x, np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)

    def line(self, y: Floats) -> tuple[Floats, Floats]:
        """Return the curve's x and y, with gaps where it is blurred."""
        if self.is_blurred is None:
            return self.x, y
        return self.x[self.starts], np.where(self.is_blurred, np.nan, y)[self.starts]

    def envelope(self, y: Floats) -> tuple[Floats, Floats, Floats] | None:
        """Return the outline that fills those gaps, or None if there are none."""
        if self.is_blurred is None:
            return None
        is_blurred = self.is_blurred[self.starts]
        x, low, high = self.outline(y, y)
        is_reached = np.convolve(is_blurred, np.ones(3), "same") > 0
        return x, np.where(is_reached, low, np.nan), high


def trace(
    curve: Heights, span: Scale, window: Scale, hints: Floats, closeness: Closeness = CLOSE
) -> Trace:
    """Return where to evaluate a curve. `hints` are values of x where a narrow peak may lie."""

    def heights_at(shares: Floats) -> Floats:
        heights = np.minimum(
            np.maximum(window.place(curve(span.values_at(shares))), _BELOW), _ABOVE
        )
        return np.fmin(heights, _UNDEFINED)

    first, count = span.cut and span.cut + 0.02, closeness.stretches
    steps = np.concatenate([[0], np.arange(1, count) + _JITTER[: count - 1], [count]])
    shares, heights = _refined(heights_at, first + (1 - first) * steps / count, closeness)

    hinted = span.place(hints)
    hinted = hinted[(hinted > first) & (hinted < 1)]
    misses = np.abs(heights_at(hinted) - np.interp(hinted, shares, heights))
    if (misses > 3 * closeness.tolerance).any() and len(shares) < closeness.most_places:
        missed = hinted[misses > 3 * closeness.tolerance]
        shares, heights = _refined(heights_at, np.union1d(shares, missed), closeness)

    if len(shares) > 8 * _SLIVERS:
        shares, heights = _thinned(shares, heights)
    x, is_far = span.values_at(shares), (heights == _BELOW) | (heights == _ABOVE)
    is_blurred, starts = _blur(shares, heights)
    if is_far.any() and is_blurred is None:
        x = np.insert(x, _poles(shares, heights, is_far) + 1, np.nan)
    return Trace(x, not is_far.any(), is_blurred, starts)


def _refined(heights_at: Heights, shares: Floats, closeness: Closeness) -> tuple[Floats, Floats]:
    places = np.array([shares, heights_at(shares)])
    found, count = [places], len(shares)
    left, right = places[:, None, :-1], places[:, None, 1:]
    for _ in range(_MOST_CUTS):
        inner = left + _PROBES * (right - left)
        heights = heights_at(inner[0].ravel()).reshape(2, -1)
        is_bent = (np.abs(heights - inner[1]) > closeness.tolerance).any(axis=0)
        if not is_bent.any():
            break
        inner[1] = heights
        cut = np.concatenate([left, inner, right], axis=1)[:, :, is_bent]
        found.append(cut[:, 1:3].reshape(2, -1))
        left, right = cut[:, :-1].reshape(2, 1, -1), cut[:, 1:].reshape(2, 1, -1)
        if (count := count + found[-1].shape[1]) > closeness.most_places:
            break
    places = np.concatenate(found, axis=1)
    shares, heights = places[:, np.argsort(places[0])]
    return shares, heights


def _thinned(shares: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """Keep the first, last, lowest and highest place in each sliver, which look like them all."""
    slivers = (shares * _SLIVERS).astype(np.intp)
    firsts = np.flatnonzero(np.diff(slivers, prepend=-1))
    ends = np.append(firsts, np.append(firsts[1:], len(shares)) - 1)
    kept = np.union1d(ends, np.lexsort((heights, slivers))[ends])
    return shares[kept], heights[kept]


def _poles(shares: Floats, heights: Floats, is_far: Mask) -> np.ndarray:
    """Return the stretches that leap out of the window however finely they are cut."""
    leaps = (np.abs(np.diff(heights)) > 1) & (is_far[:-1] | is_far[1:])
    return np.flatnonzero(leaps & ((np.diff(shares) < 1e-7) | (is_far[:-1] & is_far[1:])))


def _blur(shares: Floats, heights: Floats) -> tuple[Mask | None, Mask | None]:
    if len(shares) < 2 * _COLUMNS:
        return None, None
    columns = (shares * _COLUMNS).astype(np.intp).clip(0, _COLUMNS - 1)
    rises = np.diff(heights)
    turns = np.bincount(columns[1:-1][rises[:-1] * rises[1:] < 0], minlength=_COLUMNS)
    around = np.convolve(turns.clip(max=5), np.ones(_NEIGHBOURHOOD) / _NEIGHBOURHOOD, "same")
    is_blurred = ((around > _MOST_TURNS) & (turns >= 2))[columns]
    if not is_blurred.any():
        return None, None
    starts = ~is_blurred | (np.diff(columns, prepend=-1) > 0)
    return is_blurred, starts
