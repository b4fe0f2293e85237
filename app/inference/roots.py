"""Find where a curve crosses given heights, on the branch that holds the data."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..bisection import boundaries

Curve = Callable[[Floats], Floats]

_SECTIONS = np.linspace(0, 1, 33)
_ZOOMS = 12
"""Each narrows the place of a turn 16 times, so these reach the last digits of a double."""
_MOST_ROOTS = 10
"""A wave has endless roots, and only the nearest are worth listing."""
_POLE_HEIGHT = 1e6
"""A turn that rises to this many times the height of its neighbours is a pole."""


def search_grid(curve: Curve, data: Floats) -> tuple[Floats, Floats]:
    """Return places between which the curve is monotonic, and those of them at which it turns."""
    low, high = data.min(), data.max()
    span = (high - low) or abs(high) or 1.0
    outward = span * np.concatenate([np.linspace(0, 1, 100), np.geomspace(1, 1e15, 150)])
    near_zero = max(abs(low), abs(high), span) * np.geomspace(1e-30, 1, 150)
    inside = np.linspace(low, high, 800), data[:: 1 + len(data) // 200]
    grid = np.unique(np.concatenate([low - outward, high + outward, near_zero, [0], *inside]))

    heights = curve(grid)
    rises = np.sign(np.diff(heights))
    turns = np.flatnonzero(rises[:-1] * rises[1:] < 0) + 1
    places = _summits(curve, grid[turns - 1], grid[turns + 1], rises[turns - 1])
    neighbours = np.abs([heights[turns - 1], heights[turns + 1]]).max(axis=0)
    is_pole = ~(np.abs(curve(places)) < _POLE_HEIGHT * neighbours)
    first = places[is_pole & (places < low)].max(initial=-np.inf)
    last = places[is_pole & (places > high)].min(initial=np.inf)
    grid = np.union1d(grid, places)
    return grid[(grid >= first) & (grid <= last)], places[~is_pole]


def find_roots(
    curve: Curve, grid: Floats, turns: Floats, targets: Floats, data: Floats
) -> list[list[float]]:
    """Return each target's roots: those in the data from the left, then the rest by distance."""
    low, high = data.min(), data.max()
    heights = curve(grid)
    if not np.nanmax(heights, initial=-np.inf) > np.nanmin(heights, initial=np.inf):
        return [[] for _ in targets]
    gaps = heights - targets[:, None]
    rounding = 4e-16 * (np.abs(targets) + abs(np.nanmedian(curve(data[:: 1 + len(data) // 9]))))
    # Far out, a curve rounds onto an asymptote that it never reaches.
    can_touch = ((grid >= low) & (grid <= high)) | (grid == 0) | np.isin(grid, turns)
    distances = np.maximum(low - grid, grid - high).clip(0)

    signs = np.sign(gaps)
    signs[np.abs(gaps) <= rounding[:, None]] = 0
    owners, starts, ends = _brackets(signs, can_touch)
    order = np.lexsort([distances[starts] + distances[ends], owners])
    is_near = np.arange(len(owners)) - np.searchsorted(owners[order], owners[order]) < _MOST_ROOTS
    owners, starts, ends = (indexes[order[is_near]] for indexes in (owners, starts, ends))
    before, after = gaps[owners, starts], gaps[owners, ends]

    def is_short(places: Floats) -> Mask:
        misses = curve(places.ravel()).reshape(places.shape) - targets[owners, None]
        return np.asarray(np.sign(before)[:, None] * misses >= 0)

    roots = boundaries(is_short, grid[starts], grid[ends])
    # A jump, as at a pole, crosses a height without ever having it.
    allowed = 1e-2 * np.minimum(np.abs(before), np.abs(after)) + 1e6 * rounding[owners]
    is_root = np.abs(curve(roots) - targets[owners]) <= allowed
    order = np.lexsort([roots, np.maximum(low - roots, roots - high).clip(0)])
    order = order[is_root[order]]
    found: list[list[float]] = [[] for _ in targets]
    for owner, root in zip(owners[order].tolist(), roots[order].tolist(), strict=True):
        found[owner].append(root)
    return found


def _brackets(signs: Floats, can_touch: Mask) -> Integers:
    """Return three rows: each root's target, and the grid places on either side of it."""
    touches = (signs == 0).any(axis=1)
    owners, starts = np.nonzero((signs[:, :-1] * signs[:, 1:] < 0) & ~touches[:, None])
    touching = [
        (owner, *bracket)
        for owner in np.flatnonzero(touches).tolist()
        for bracket in _touching_brackets(signs[owner], can_touch)
    ]
    return np.hstack([[owners, starts, starts + 1], np.array(touching, np.int64).reshape(-1, 3).T])


def _touching_brackets(signs: Floats, can_touch: Mask) -> list[tuple[int, int]]:
    """Return the brackets of a target that the curve has on the grid, each one place twice."""
    apart = np.concatenate([[-1], np.flatnonzero(signs != 0), [len(signs)]])
    sides = np.concatenate([[np.nan], signs[apart[1:-1]], [np.nan]])
    is_crossing = sides[:-1] * sides[1:] < 0
    brackets = []
    for gap in np.flatnonzero(is_crossing | (np.diff(apart) > 1)):
        start, end = apart[gap : gap + 2].tolist()
        if (touches := np.flatnonzero(can_touch[start + 1 : end])).size:
            brackets.append((start + 1 + int(touches[0]),) * 2)
        elif is_crossing[gap]:
            brackets.append((start, end))
    return brackets


def _summits(curve: Curve, starts: Floats, ends: Floats, signs: Floats) -> Floats:
    """Return the place of the peak in each bracket, or of the dip where its sign is −1."""
    ways = np.arange(len(starts))
    for _ in range(_ZOOMS if len(starts) else 0):
        places = starts[:, None] + (ends - starts)[:, None] * _SECTIONS
        heights = signs[:, None] * curve(places.ravel()).reshape(places.shape)
        best = np.argmax(np.nan_to_num(heights, nan=-np.inf), axis=1).clip(1, len(_SECTIONS) - 2)
        starts, ends = places[ways, best - 1], places[ways, best + 1]
    return (starts + ends) / 2
