"""Distances from points to the nearest point of y = Vmax·x/(Km + x), and n-NLLS, built on them.

Values are rows of (Vmax, Km), so that the jackknife's fits are made as one batch.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, blocks
from ...solvers.nonlinear.polish import accelerated

MAX_GROUPS = 50
"""The jackknife leaves out this many groups, which gives a standard error to about a tenth."""
_MAX_STEPS = 100


@dataclass(frozen=True)
class Plane:
    """The data on axes made comparable: y is multiplied by the axes conversion factor."""

    x: Floats
    y: Floats
    acf: float

    @cached_property
    def spread(self) -> float:
        return float(self.x.std())

    @cached_property
    def middle(self) -> float:
        return float(self.x.mean())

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
        return np.asarray(1 - np.mean((self.distances(values)[0] / total) ** 2, axis=1))

    def fit(self, start: Floats, free: list[int]) -> Floats:
        """Return the values of least ΣQ², with ΣQ = 0 if both are free, or else NaN."""
        return np.asarray(self._settle(start, free, np.ones((1, len(self.x))))[0])

    def jackknife(self, values: Floats, free: list[int], *, one_step: bool) -> Floats:
        """Return the fits without each point in turn or, of many, without each of some groups."""
        groups = min(len(self.x), MAX_GROUPS)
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
            is_moving = np.minimum(np.abs(moves).max(axis=1), reach) > 1e-9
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
