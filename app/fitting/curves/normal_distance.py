"""Distances from points to the nearest point of y = Vmax·x/(Km + x), and n-NLLS, built on them.

Values are rows of (Vmax, Km), so that the jackknife's fits are made as one batch.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, blocks
from ..nonlinear.polish import accelerated

_MAX_STEPS = 100
_MAX_GROUPS = 50


@dataclass(frozen=True)
class Plane:
    """The data on axes made comparable: y is multiplied by the axes conversion factor."""

    x: Floats
    y: Floats
    acf: float

    def distances(self, values: Floats) -> tuple[Floats, Floats]:
        """Q for each point, positive above the curve; and its slopes in ln Vmax and ln Km."""
        plateau, half = values[:, :1] * self.acf, values[:, 1:]
        # Measured from its asymptotes, the branch that the data lie along is u·w = 1.
        size = np.sqrt(np.abs(plateau)) * np.sqrt(np.abs(half))
        across = np.where(half + self.x.mean() < 0, -size, size)
        down = across * np.sign(plateau) * np.sign(half)
        u, w = (self.x + half) / across, (plateau - self.acf * self.y) / down
        far = _foot(np.maximum(u, w), np.minimum(u, w))
        foot = np.where(u > w, far, 1 / far)
        normal = -np.sign(down) * size / np.hypot(foot, 1 / foot)
        distances = normal * ((u - foot) / foot + (w - 1 / foot) * foot)
        slopes = [normal * (foot * plateau / down - 1), normal * (half / across / foot - 1)]
        return distances, np.stack(slopes, axis=1)

    def share_explained(self, values: Floats) -> Floats:
        """η*² for each row of values."""
        total = self.acf * self.y.std()
        return np.asarray(1 - np.mean((self.distances(values)[0] / total) ** 2, axis=1))

    def minimise(self, values: Floats, free: list[int], counts: Floats, steps: int) -> Floats:
        """Least ΣQ², subject to ΣQ = 0 if both are free. NaN for a row that does not settle.

        `counts` is 1 for each point used and 0 for each left out. One step is taken on trust.
        """
        signs, logs, earlier = np.sign(values), np.log(np.abs(values)), None
        for _ in range(steps):
            moves = np.zeros_like(logs)
            moves[:, free] = self._step(signs * np.exp(logs), free, counts)
            lengths = np.abs(moves).max(axis=1, keepdims=True)
            if steps == 1 or not (lengths > 1e-9).any():
                return np.asarray(signs * np.exp(logs + moves))
            ahead = accelerated(logs, moves, earlier, np.eye(2)) - logs
            # The secant is trusted only when it goes the way that Gauss-Newton points.
            ahead = np.where(np.vecdot(ahead, moves)[:, None] > 0, ahead, moves)
            longest = np.abs(ahead).max(axis=1, keepdims=True)
            logs, earlier = logs + ahead / np.maximum(1, 2 * longest), (logs, moves)
        return np.where(lengths < 1e-6, signs * np.exp(logs), np.nan)

    def fit(self, start: Floats, free: list[int]) -> Floats:
        return np.asarray(self.minimise(start[None], free, np.ones((1, 1)), _MAX_STEPS)[0])

    def jackknife(self, values: Floats, free: list[int], *, one_step: bool) -> Floats:
        """The fit without each point in turn; for many points, without each of 50 groups."""
        groups = min(len(self.x), _MAX_GROUPS)
        group_of = np.random.default_rng(0).permutation(len(self.x)) % groups
        counts = (group_of != np.arange(groups)[:, None]).astype(float)
        steps = 1 if one_step else _MAX_STEPS
        batches = blocks(groups, groups if one_step else 1 + 8192 // len(self.x))
        return np.vstack(
            [
                self.minimise(values[None].repeat(len(counts[b]), 0), free, counts[b], steps)
                for b in batches
            ]
        )

    def _step(self, values: Floats, free: list[int], counts: Floats) -> Floats:
        distances, slopes = self.distances(values)
        scale = self.x.std()
        distances, slopes = distances * counts / scale, slopes[:, free] * counts[:, None] / scale
        if len(free) == 2:
            # ΣQ = 0 leaves one direction to move in, from the nearest values that meet it.
            totals = slopes.sum(axis=2)
            onto = totals * (-distances.sum(axis=1) / np.vecdot(totals, totals))[:, None]
            along = totals[:, ::-1] * [1, -1]
        else:
            onto, along = np.zeros((len(values), 1)), np.ones((len(values), 1))
        left, effect = distances + np.vecmat(onto, slopes), np.vecmat(along, slopes)
        length = np.vecdot(effect, left) / np.vecdot(effect, effect)
        return np.asarray(onto - along * length[:, None])


def _foot(far: Floats, near: Floats) -> Floats:
    """The t ≥ 1 at which (t, 1/t) is nearest to (far, near): a root of t⁴ − far·t³ + near·t − 1.

    The quartic is convex beyond that root, so Newton's method from above cannot miss it.
    """
    t = np.maximum(far, 1)
    t = t + np.maximum(1 / t - near, 0) / (t * t)
    for _ in range(60):
        square = t * t
        step = (square * (t - far) + near - 1 / t) / (t * (4 * t - 3 * far) + near / t)
        t = t - step
        if not (step > 1e-7 * t).any():
            break
    return t
