"""x from y: the root of the fitted model, and the x at which each of its bands holds y."""

from dataclasses import dataclass
from functools import cached_property
from math import inf, isnan, nan

import numpy as np

from ..arrays import Floats, Integers, Mask, blocks
from ..bisection import boundaries
from ..fitting.fit import Fit
from .fieller import fieller_margins
from .prediction import IntervalScale, is_extrapolation
from .roots import find_roots, search_grid

_TARGETS_AT_ONCE = 500
"""Each is compared with a grid of about 1,600 places, so this keeps arrays to a few megabytes."""


@dataclass(frozen=True)
class Inversion:
    """The x at which a fit gives one measured y, with its error and intervals."""

    y: float
    replicates: int = 1
    """The number of measurements averaged in y."""
    x: float = nan
    """The x that gives y, or NaN if the model never does."""
    standard_error: float = nan
    low: float = nan
    high: float = nan
    """These two are the interval of x for an unknown that gave this y."""
    mean_low: float = nan
    mean_high: float = nan
    """These two are the interval for the curve itself, as of the dose for a chosen response."""
    other_roots: tuple[float, ...] = ()
    extrapolated: bool = False

    @property
    def is_solved(self) -> bool:
        return not isnan(self.x)


@dataclass(frozen=True)
class Inverter:
    """Finds x for any curve, by searching outward from the data."""

    fit: Fit
    may_be_flat: bool
    """Whether the curve rests on a slope that may be 0, which leaves every interval open."""

    @np.errstate(all="ignore")
    def solve(self, y: Floats) -> Floats:
        """Return the leading root for each y, or NaN where the fit never gives it."""
        return self.roots(self.targets(y))[0]

    @np.errstate(all="ignore")
    def invert(self, y: Floats, replicates: Floats | Integers) -> list[Inversion]:
        """Return x for each y, where each y is the mean of its number of `replicates`."""
        inversions = []
        for block in blocks(len(y), _TARGETS_AT_ONCE):
            targets, counts = self.targets(y[block]), replicates[block].astype(np.int64)
            roots, others = self.roots(targets)
            figures, solved = np.full((5, len(roots)), nan), ~np.isnan(roots)
            if solved.any():
                figures[:, solved] = self.figures(roots[solved], targets[solved], counts[solved])
            columns = [column.tolist() for column in (y[block], counts, roots, *figures)]
            rows = zip(*columns, others, is_extrapolation(self.fit, [roots]).tolist(), strict=True)
            inversions += [Inversion(*row) for row in rows]
        return inversions

    @cached_property
    def scale(self) -> IntervalScale:
        return IntervalScale(*self.fit.interval_scale)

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
        """Return the fit's value at each place, on the scale of the errors."""
        return self.scale.values([places])

    def targets(self, y: Floats) -> Floats:
        """Return the values of y on the scale of the errors, with NaN where they have none."""
        targets = self.scale.link.response(y)
        return np.where(np.isfinite(targets), targets, nan)

    def roots(self, targets: Floats) -> tuple[Floats, list[tuple[float, ...]]]:
        """Return each target's leading root, and a tuple of its others."""
        found = find_roots(self.curve, *self._grid_and_turns, targets, self.data)
        leading = np.array([roots[0] if roots else nan for roots in found])
        return leading, [tuple(sorted(roots[1:])) for roots in found]

    def figures(self, roots: Floats, targets: Floats, counts: Integers) -> Floats:
        """Return five rows: the standard errors, an unknown's two ends, and the curve's own."""
        variances = self.scale.mean_variances([roots]) + self.scatter(roots, targets) / counts
        errors = np.sqrt(variances) / np.abs(self.slopes(roots))
        fit = self.scale.fit
        if fit.covariance.scale == 0 and fit.observation_deviation == 0:
            ends = np.tile(roots, (4, 1))
        elif self.may_be_flat:
            ends = np.outer([-inf, inf, -inf, inf], np.ones(len(roots)))
        elif np.isnan(variances).all():
            ends = np.full((4, len(roots)), nan)
        else:
            # The curve itself is the mean of endlessly many observations.
            both = np.concatenate([counts, np.full(len(counts), inf)])
            low, high = self.ends(np.tile(roots, 2), np.tile(targets, 2), both).reshape(2, 2, -1)
            ends = np.array([low[0], high[0], low[1], high[1]])
        return np.vstack([errors, ends])

    def scatter(self, places: Floats, targets: Floats) -> Floats:
        """Return the variance of one new observation at each place."""
        # A rule such as 1/x gives no weight at or below zero, where its scatter has shrunk away.
        variances = self.scale.observation_variances([places], targets)
        return np.where(np.isnan(variances), 0, variances)

    def slopes(self, places: Floats) -> Floats:
        """Return the curve's slope at each place, by a five-point difference."""
        data = self.data
        finest = np.abs(data).min(where=data != 0, initial=inf)
        steps = 1e-3 * np.minimum(
            np.abs(places).clip(finest / 10), np.ptp(data) + 1e-4 * np.abs(places)
        )
        around = places + np.outer([1, -1, 2, -2], steps)
        after, before, far_after, far_before = self.curve(around.ravel()).reshape(4, -1)
        return np.asarray((8 * (after - before) - (far_after - far_before)) / (12 * steps))

    def ends(self, roots: Floats, targets: Floats, counts: Floats) -> Floats:
        """Return the ends of the stretch around each root where the band holds the target."""

        def holds(places: Floats, targets: Floats, counts: Floats) -> Mask:
            """Return whether the band holds each target, at a row of places each or for all."""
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
class LineInverter(Inverter):
    """Finds x for a line in closed form, unless the scatter depends on x."""

    def roots(self, targets: Floats) -> tuple[Floats, list[tuple[float, ...]]]:
        roots = (targets - self.fit.intercept.value) / self.fit.slope.value
        return np.where(np.isfinite(roots), roots, nan), [()] * len(roots)

    def slopes(self, places: Floats) -> Floats:
        return np.full(len(places), self.fit.slope.value)

    def ends(self, roots: Floats, targets: Floats, counts: Floats) -> Floats:
        """Return Fieller's interval, unless the scatter depends on x."""
        if self.scale.scatter_follows_x:
            return super().ends(roots, targets, counts)
        line, first, last = self.fit, self.data.min(), self.data.max()
        last = last if last > first else first + (abs(first) or 1.0)
        reach = self.critical_value / abs(line.slope.value)
        gradients = line.surface.gradient([np.concatenate([[first, last], roots])])
        moves = reach * line.covariance.scale * (line.covariance.surface_factor @ gradients)
        tilt, at_roots = (moves[:, 1] - moves[:, 0]) / (last - first), moves[:, 2:]
        of_observation = reach * np.sqrt(self.scatter(roots, targets) / counts)
        # The numerator of x = (y − α)/β moves against the line.
        return np.asarray(roots + fieller_margins(-at_roots, tilt, of_observation))
