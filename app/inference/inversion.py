"""x from y: the root of the fitted model, and the x at which each of its bands holds y."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, isnan, nan

import numpy as np

from ..arrays import Floats, Integers, Mask, blocks
from ..fitting.fit import Fit
from .prediction import ErrorScale, is_extrapolation
from .roots import boundaries, find_roots, search_grid

_READINGS_AT_ONCE = 500


@dataclass(frozen=True)
class Inversion:
    reading: float
    replicates: int = 1
    """The number of measurements averaged in the reading."""
    root: float = nan
    """NaN where the model never gives the reading."""
    standard_error: float = nan
    low: float = nan
    high: float = nan
    """For an unknown that gave this reading."""
    mean_low: float = nan
    mean_high: float = nan
    """For the curve itself, as of the dose that gives a chosen response."""
    other_roots: tuple[float, ...] = ()
    extrapolated: bool = False

    @property
    def is_solved(self) -> bool:
        return not isnan(self.root)


@np.errstate(all="ignore")
def solve(fit: Fit, readings: Floats) -> Floats:
    """The leading root alone, or NaN."""
    inverter = _inverter(fit)
    return inverter.roots(inverter.targets(readings))[0]


@np.errstate(all="ignore")
def invert(fit: Fit, readings: Floats, replicates: Floats | Integers) -> list[Inversion]:
    inverter, inversions = _inverter(fit), []
    for block in blocks(len(readings), _READINGS_AT_ONCE):
        targets, counts = inverter.targets(readings[block]), replicates[block].astype(np.int64)
        roots, others = inverter.roots(targets)
        figures, solved = np.full((5, len(roots)), nan), ~np.isnan(roots)
        if solved.any():
            figures[:, solved] = inverter.figures(roots[solved], targets[solved], counts[solved])
        columns = [column.tolist() for column in (readings[block], counts, roots, *figures)]
        rows = zip(*columns, others, is_extrapolation(fit, [roots]).tolist(), strict=True)
        inversions += [Inversion(*row) for row in rows]
    return inversions


def _inverter(fit: Fit) -> "_Inverter":
    scale = ErrorScale.of(fit)
    return _LineInverter(scale, fit, fit) if fit.is_line else _Inverter(scale, fit)


@dataclass(frozen=True)
class _Inverter:
    """For any curve, by searching outward from the data."""

    scale: ErrorScale
    fit: Fit

    @property
    def data(self) -> Floats:
        return self.fit.sample.predictors[0]

    @property
    def critical_value(self) -> float:
        return self.scale.fit.covariance.distribution.critical_value

    @cached_property
    def _grid_and_turns(self) -> tuple[Floats, Floats]:
        return search_grid(self.curve, self.data)

    def curve(self, places: Floats) -> Floats:
        return self.scale.values([places])

    def targets(self, readings: Floats) -> Floats:
        targets = self.scale.link.response(readings)
        return np.where(np.isfinite(targets), targets, nan)

    def roots(self, targets: Floats) -> tuple[Floats, list[tuple[float, ...]]]:
        """Each target's leading root, and its others."""
        found = find_roots(self.curve, *self._grid_and_turns, targets, self.data)
        leading = np.array([roots[0] if roots else nan for roots in found])
        return leading, [tuple(sorted(roots[1:])) for roots in found]

    def figures(self, roots: Floats, targets: Floats, counts: Integers) -> Floats:
        """Rows of standard errors, of an unknown's two ends, and of the curve's own."""
        variances = self.scale.mean_variances([roots]) + self.scatter(roots, targets) / counts
        errors = np.sqrt(variances) / np.abs(self.slopes(roots))
        fit = self.scale.fit
        if fit.covariance.scale == 0 and fit.observation_deviation == 0:
            ends = np.tile(roots, (4, 1))
        elif fit.is_line and fit.slope.low < 0 < fit.slope.high:
            # With a slope that may be zero, Fieller's set is unbounded on both sides.
            ends = np.outer([-inf, inf, -inf, inf], np.ones(len(roots)))
        elif np.isnan(variances).all():
            ends = np.full((4, len(roots)), nan)
        else:
            # The curve itself is the mean of endlessly many readings.
            both = np.concatenate([counts, np.full(len(counts), inf)])
            low, high = self.ends(np.tile(roots, 2), np.tile(targets, 2), both).reshape(2, 2, -1)
            ends = np.array([low[0], high[0], low[1], high[1]])
        return np.vstack([errors, ends])

    def scatter(self, places: Floats, targets: Floats) -> Floats:
        # A rule such as 1/x gives no weight at or below zero, where its scatter has shrunk away.
        variances = self.scale.reading_variances([places], targets)
        return np.where(np.isnan(variances), 0, variances)

    def slopes(self, places: Floats) -> Floats:
        data = self.data
        finest = np.abs(data).min(where=data != 0, initial=inf)
        steps = 1e-3 * np.minimum(
            np.abs(places).clip(finest / 10), np.ptp(data) + 1e-4 * np.abs(places)
        )
        around = places + np.outer([1, -1, 2, -2], steps)
        after, before, far_after, far_before = self.curve(around.ravel()).reshape(4, -1)
        return np.asarray((8 * (after - before) - (far_after - far_before)) / (12 * steps))

    def ends(self, roots: Floats, targets: Floats, counts: Floats) -> Floats:
        """The lower and the upper end of the stretch around each root where the band holds."""

        def holds(places: Floats, targets: Floats, counts: Floats) -> Mask:
            """`places` has a row for each target, or one for all."""
            flat = places.ravel()
            misses = self.curve(flat).reshape(places.shape) - targets[:, None]
            variances = self.scale.mean_variances([flat]).reshape(places.shape)
            variances = variances + self.scatter(places, targets[:, None]) / counts[:, None]
            return np.asarray(np.abs(misses) <= self.critical_value * np.sqrt(variances))

        grid = self._grid_and_turns[0]
        fails = ~holds(grid[None], targets, counts)
        below, above = fails & (grid < roots[:, None]), fails & (grid > roots[:, None])
        last, first = len(grid) - 1 - below[:, ::-1].argmax(axis=1), above.argmax(axis=1)
        inside = [
            np.minimum(grid.take(last + 1, mode="clip"), roots),
            np.maximum(grid.take(first - 1, mode="clip"), roots),
        ]
        targets, counts = np.tile(targets, 2), np.tile(counts, 2)
        found = boundaries(
            lambda places: holds(places, targets, counts),
            np.concatenate(inside),
            np.concatenate([grid[last], grid[first]]),
        )
        is_closed = [below.any(axis=1), above.any(axis=1)]
        return np.where(is_closed, found.reshape(2, -1), [[-inf], [inf]])


@dataclass(frozen=True)
class _LineInverter(_Inverter):
    """In closed form, as far as the scatter of a reading allows."""

    line: Fit

    def roots(self, targets: Floats) -> tuple[Floats, list[tuple[float, ...]]]:
        roots = (targets - self.line.intercept.value) / self.line.slope.value
        return np.where(np.isfinite(roots), roots, nan), [()] * len(roots)

    def slopes(self, places: Floats) -> Floats:
        return np.full(len(places), self.line.slope.value)

    def ends(self, roots: Floats, targets: Floats, counts: Floats) -> Floats:
        """Fieller's: the band's edge meets the reading where a quadratic in x − root is zero."""
        if self.scale.scatter_follows_x:
            return super().ends(roots, targets, counts)
        line, first, last = self.line, self.data.min(), self.data.max()
        last = last if last > first else first + (abs(first) or 1.0)
        reach = self.critical_value / abs(line.slope.value)
        gradients = line.surface.gradient([np.concatenate([[first, last], roots])])
        moves = reach * line.covariance.scale * (line.covariance.surface_factor @ gradients)
        tilt, at_roots = (moves[:, 1] - moves[:, 0]) / (last - first), moves[:, 2:]
        square, half_linear = 1 - tilt @ tilt, tilt @ at_roots
        if not square > 0:
            return np.outer([-inf, inf], np.ones(len(roots)))
        of_reading = reach * np.sqrt(self.scatter(roots, targets) / counts)
        constant = (at_roots**2).sum(axis=0) + of_reading**2
        width = np.sqrt(half_linear**2 + square * constant)
        return np.asarray(roots + (half_linear + np.outer([-1, 1], width)) / square)
