"""Measure distances at right angles to y = Vmax·x/(Km + x), for η*² and the n-NLLS fit.

Values are rows of (Vmax, Km), so that the jackknife's fits are made as one batch.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, blocks
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.parts import NormalDistances
from ...fitting.refusals import Fault
from ...fitting.sample import Sample
from ...fitting.solution import UNBOUNDED, make_fit
from ...messages import InputError
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.notes import undetermined
from ...solvers.nonlinear.polish import accelerated
from ...solvers.nonlinear.r_factors import factorize
from ...solvers.nonlinear.solutions import indirect_solution

_MAX_GROUPS = 50
"""The jackknife leaves out this many groups, which gives a standard error to about a tenth."""
_MAX_ROWS = 10_000
"""Beyond this many rows, the jackknife's refits would take seconds."""
_MAX_STEPS = 100
"""A fit that settles at all takes far fewer."""
_SETTLED = 1e-9
"""A relative change in the parameters that is below the digits which are printed."""


@dataclass(frozen=True)
class Plane:
    """The data on axes made comparable: y is multiplied by the axes conversion factor."""

    x: Floats
    y: Floats
    acf: float
    power: int
    """The curve's second parameter is Km to this power."""

    @classmethod
    def of(cls, sample: Sample, acf: float | None, power: int) -> "Plane":
        """Return the sample on comparable axes, or refuse data that n-NLLS cannot take."""
        x, y = sample.predictors[0], sample.response
        field = Fault.METHOD if acf is None else "acf"
        if sample.size > _MAX_ROWS:
            raise InputError(field, f"n-NLLS and η*² take at most {_MAX_ROWS:,} rows.")
        if np.ptp(x) == 0 or np.ptp(y) == 0:
            raise InputError(field, "n-NLLS and η*² need both x and y to vary.")
        acf = float(x.std() / y.std()) if acf is None else acf
        if not 0 < acf < math.inf:
            raise InputError("acf", "The axes conversion factor must be a number above 0.")
        return cls(x, y, acf, power)

    @cached_property
    def spread(self) -> float:
        return float(self.x.std())

    @cached_property
    def middle(self) -> float:
        return float(self.x.mean())

    def converted(self, values: Floats) -> Floats:
        """Return the curve's parameters as (Vmax, Km), or those as the curve's."""
        return np.asarray(values ** np.array([1.0, self.power]))

    def distances(self, values: Floats) -> tuple[Floats, Floats]:
        """Return each point's distance Q, positive above, and its slopes in ln Vmax and ln Km."""
        plateau, half = values[:, :1] * self.acf, values[:, 1:]
        # Measured from its asymptotes, the branch that the data lie along is u·w = 1.
        size = np.sqrt(np.abs(plateau)) * np.sqrt(np.abs(half))
        across = np.where(half + self.middle < 0, -size, size)
        down = across * np.sign(plateau) * np.sign(half)
        u, w = (self.x + half) / across, (plateau - self.acf * self.y) / down
        far = _foot(np.maximum(u, w), np.minimum(u, w))
        foot = np.where(u > w, far, 1 / far)
        normal = -np.sign(down) * size / np.hypot(foot, 1 / foot)
        distances = normal * ((u - foot) / foot + (w - 1 / foot) * foot)
        slopes = [normal * (foot * plateau / down - 1), normal * (half / across / foot - 1)]
        return distances, np.stack(slopes, axis=1)

    def share_explained(self, values: Floats) -> Floats:
        """Return η*² for each row of values."""
        total = self.acf * self.y.std()
        shares = 1 - np.mean((self.distances(values)[0] / total) ** 2, axis=1)
        return np.where(np.isfinite(shares), shares, np.nan)

    def fit(self, start: Floats, free: list[int]) -> Floats:
        """Return the values of least ΣQ², with ΣQ = 0 if both are free, or else NaN."""
        return np.asarray(self._settle(start, free, np.ones((1, len(self.x))))[0])

    def jackknife(self, values: Floats, free: list[int], *, one_step: bool) -> Floats:
        """Return the fits without each point in turn or, of many, without each of some groups."""
        groups = min(len(self.x), _MAX_GROUPS)
        group_of = np.arange(len(self.x))
        if groups < len(self.x):
            group_of = np.random.default_rng(0).permutation(group_of) % groups
        used = (group_of != np.arange(groups)[:, None]).astype(float)
        if one_step:
            return values * (1 + self._step(values[None], free, used))
        batches = blocks(groups, 1 + BLOCK_ROWS // len(self.x))
        return np.vstack([self._settle(values, free, used[batch]) for batch in batches])

    def _settle(self, start: Floats, free: list[int], used: Floats) -> Floats:
        """Return one fit for each row of `used`, which is 0 for a point left out."""
        logs, earlier = np.zeros((len(used), 2)), None
        reach = np.full(len(used), 0.5)
        for _ in range(_MAX_STEPS):
            moves = self._step(start * np.exp(logs), free, used)
            is_moving = np.minimum(np.abs(moves).max(axis=1), reach) > _SETTLED
            if not is_moving.any():
                break
            if earlier is not None:
                # Q has a crease where a point is equally near two parts of the curve.
                reach = np.where(np.vecdot(moves, earlier[1]) < 0, reach / 2, reach)
            ahead = accelerated(logs, moves, earlier, np.eye(2)) - logs
            ahead = np.where(np.vecdot(ahead, moves)[:, None] > 0, ahead, moves)
            excess = np.maximum(1, np.abs(ahead).max(axis=1) / reach)
            logs, earlier = logs + ahead / excess[:, None], (logs, moves)
        return np.where(is_moving[:, None], np.nan, start * np.exp(logs))

    def _step(self, values: Floats, free: list[int], used: Floats) -> Floats:
        """Return the Gauss-Newton step in ln Vmax and ln Km."""
        distances, slopes = self.distances(values)
        distances, slopes = distances[:, None] / self.spread, slopes / self.spread
        first, second = slopes[:, :1], slopes[:, 1:]
        terms = [distances, slopes, slopes * distances, slopes * first, slopes * second]
        sums = np.matvec(np.concatenate(terms, axis=1), used)
        total, totals, pulls = sums[:, 0], sums[:, 1:3], sums[:, 3:5]
        products = sums[:, 5:].reshape(-1, 2, 2)
        if len(free) == 2:
            # ΣQ = 0 leaves one direction to move in, from the nearest values that meet it.
            onto = totals * (-total / np.vecdot(totals, totals))[:, None]
            along = totals[:, ::-1] * [1, -1]
        else:
            onto, along = np.zeros(2), np.eye(2)[free]
        effect = np.matvec(products, along)
        length = (np.vecdot(along, pulls) + np.vecdot(effect, onto)) / np.vecdot(effect, along)
        return np.asarray(onto - along * length[:, None])


def with_eta_star(fit: Fit, plane: Plane) -> Fit:
    """Return the fit with η*² added to it and to each of its alternatives."""
    fits = fit.by_every_method
    values = plane.converted(np.array([[*each.values.values()] for each in fits]))
    shares = plane.share_explained(values)
    first, *others = (
        replace(each, normal_distances=NormalDistances(plane.acf, share))
        for each, share in zip(fits, shares.tolist(), strict=True)
    )
    return replace(first, alternatives={other.method: other for other in others})


def fit_normal(
    curve: Curve, plane: Plane, vertical: Fit, options: Options, *, one_step: bool
) -> Fit:
    """Return the n-NLLS fit, which starts from the v-NLLS fit, with errors from the jackknife."""
    sample = vertical.sample
    free = [index for index, parameter in enumerate(vertical.parameters) if not parameter.fixed]
    found = plane.fit(plane.converted(np.array([*vertical.values.values()])), free)
    if not np.isfinite(found).all():
        raise InputError(Fault.METHOD, f"n-NLLS did not converge on these data. {curve.advice}")
    values = vertical.values | {curve.names[i]: float(plane.converted(found)[i]) for i in free}
    refits = plane.converted(plane.jackknife(found, free, one_step=one_step))
    deviations = (refits - refits.mean(axis=0)) * math.sqrt(1 - 1 / len(refits))
    deviations[:, [parameter.fixed for parameter in vertical.parameters]] = 0
    # Without some point there may be no fit, and then the data set no limits.
    unlimited = [curve.names[i] for i in free if not np.isfinite(deviations[:, i]).all()]
    has_spare_points = sample.size > len(free)
    solution = indirect_solution(
        curve,
        values,
        sample,
        options,
        factorize(deviations.T[None])[0],
        scale=1.0 if has_spare_points else math.nan,
        intervals=dict.fromkeys(unlimited if has_spare_points else (), UNBOUNDED),
    )
    kind = "one-step jackknife" if one_step else "jackknife"
    left_out = "point" if len(refits) == sample.size else f"of {len(refits)} groups of points"
    error_method = (
        f"Errors and intervals come from the {kind}, which leaves out each {left_out} in turn."
    )
    fit = make_fit(solution, "n-nlls", error_method=error_method)
    return replace(fit, notes=tuple(undetermined(fit.parameters, curve)))


def _foot(far: Floats, near: Floats) -> Floats:
    """Return the t ≥ 1 at which (t, 1/t) is nearest to (far, near).

    It is a root of t⁴ − far·t³ + near·t − 1. The quartic is convex beyond that root, so Newton's
    method from above cannot miss it.
    """
    t: Floats = np.maximum(far, 1)
    t = t + np.maximum(1 / t - near, 0) / (t * t)
    for _ in range(60):
        square = t * t
        step = (square * (t - far) + near - 1 / t) / (t * (4 * t - 3 * far) + near / t)
        t = t - step
        if not (step > 1e-7 * t).any():
            break
    return t
