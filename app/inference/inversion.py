"""x from y: the root of the fitted model, and the x at which the prediction band holds y."""

from dataclasses import dataclass
from math import inf, nan

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..fitting.fit import (
    Fit,
    LineFit,
)
from .prediction import ErrorScale, is_extrapolation
from .roots import Curve, boundaries, find_roots, search_grid


@dataclass(frozen=True)
class Inversion:
    reading: float
    root: float = nan
    """NaN where the model never gives the reading."""
    standard_error: float = nan
    low: float = nan
    high: float = nan
    other_roots: tuple[float, ...] = ()
    extrapolated: bool = False


@np.errstate(all="ignore")
def invert(fit: Fit, readings: Floats, replicates: Floats) -> list[Inversion]:
    """`replicates` is the number of measurements averaged in each reading."""
    scale = ErrorScale.of(fit)
    targets = scale.link.response(readings)
    targets = np.where(np.isfinite(targets), targets, nan)

    def curve(places: Floats) -> Floats:
        return scale.values([places])

    def spreads(places: Floats, which: Integers) -> Floats:
        # A rule such as 1/x gives no weight at or below zero, where its scatter has shrunk away.
        scatter = np.nan_to_num(scale.reading_variances([places], targets[which]))
        return np.asarray(np.sqrt(scale.mean_variances([places]) + scatter / replicates[which]))

    grid, turns = search_grid(curve, fit.sample.predictors[0])
    all_roots = find_roots(curve, grid, turns, targets, fit.sample.predictors[0])
    solved = np.flatnonzero([len(roots) for roots in all_roots])
    roots = np.array([all_roots[index][0] for index in solved])
    errors = spreads(roots, solved) / np.abs(_slopes(fit, curve, roots))

    def holds(places: Floats, which: Integers) -> Mask:
        flat, each = places.ravel(), np.repeat(which, places.shape[1])
        margins = scale.fit.covariance.distribution.critical_value * spreads(flat, each)
        return np.asarray(np.abs(curve(flat) - targets[each]) <= margins).reshape(places.shape)

    ends = np.full((2, len(roots)), nan)
    if scale.fit.statistics.variance == 0:
        ends[:] = roots
    elif _is_flat_line(scale.fit):
        ends[0], ends[1] = -inf, inf
    elif not np.isnan(errors).all():
        fails = ~holds(np.tile(grid, (len(roots), 1)), solved)
        for side, (way, failed) in enumerate([(grid[::-1], fails[:, ::-1]), (grid, fails)]):
            outward = 2 * side - 1
            beyond = failed & (outward * (way - roots[:, None]) > 0)
            first = np.argmax(beyond, axis=1)
            before = outward * np.maximum(outward * way[(first - 1).clip(0)], outward * roots)
            found = boundaries(lambda places: holds(places, solved), before, way[first])
            ends[side] = np.where(beyond.any(axis=1), found, outward * inf)

    inversions = [Inversion(reading) for reading in readings.tolist()]
    figures = zip(roots.tolist(), errors.tolist(), *ends.tolist(), strict=True)
    for index, outside, row in zip(solved, is_extrapolation(fit, [roots]), figures, strict=True):
        root, error, low, high = row
        others = tuple(sorted(all_roots[index][1:].tolist()))
        inversions[index] = Inversion(
            float(readings[index]), root, error, low, high, others, bool(outside)
        )
    return inversions


def _is_flat_line(fit: Fit) -> bool:
    """With a slope that may be zero, Fieller's set is unbounded on both sides."""
    return isinstance(fit, LineFit) and fit.slope.low < 0 < fit.slope.high


def _slopes(fit: Fit, curve: Curve, places: Floats) -> Floats:
    if isinstance(fit, LineFit):
        return np.full(len(places), fit.slope.value)
    data = fit.sample.predictors[0]
    finest = np.abs(data).min(where=data != 0, initial=inf)
    steps = 1e-3 * np.minimum(
        np.abs(places).clip(finest / 10), np.ptp(data) + 1e-4 * np.abs(places)
    )
    near, far = (curve(places + k * steps) - curve(places - k * steps) for k in (1, 2))
    return np.asarray((8 * near - far) / (12 * steps))
