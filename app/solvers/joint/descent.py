"""Levenberg-Marquardt for groups that share parameters, in time linear in their number.

Values are shaped (groups, parameters), and a shared parameter's column is constant. Each step
eliminates the groups' own parameters, and solves one small system for the shared ones.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers, Mask, Points, blocks
from ..nonlinear.model import PreparedModel
from ..nonlinear.problem import flatten_undefined
from ..nonlinear.thinning import STAND_IN_ROWS, can_average, neighbour_means

_RIDGE = 1e-14


@dataclass(frozen=True)
class Position:
    values: Floats
    sizes: Floats
    """The unit of each value's slope and step, which keeps their squares in range."""
    products: Floats
    """For each group, the sums of products of the slopes and, last, the residuals."""
    sses: Floats
    """Infinite where the curve is undefined."""

    @property
    def sse(self) -> float:
        return float(self.sses.sum())


@dataclass(frozen=True)
class JointProblem:
    model: PreparedModel
    points: Points
    response: Floats
    scales: Floats
    """What each residual is multiplied by."""
    owners: Integers
    """The group of each row, ascending."""
    low: Floats
    high: Floats

    @cached_property
    def _pairs(self) -> tuple[Integers, ...]:
        return np.triu_indices(len(self.model.names) + 1)

    def stand_in(self) -> "JointProblem":
        """With each large group as a few means, or itself where that would save little."""
        sizes = np.bincount(self.owners)
        kept = np.minimum(sizes, STAND_IN_ROWS)
        if 4 * kept.sum() > sizes.sum() or not can_average(self.model, len(self.points)):
            return self
        columns = self.points[0], self.response, self.scales
        parts = (np.split(column[None], sizes.cumsum()[:-1], axis=1) for column in columns)
        groups = [
            [x, y, scales]
            if x.size <= STAND_IN_ROWS
            else neighbour_means(x, y, scales, STAND_IN_ROWS)
            for x, y, scales in zip(*parts, strict=True)
        ]
        x, y, scales = np.concatenate(groups, axis=2)[:, 0]
        owners = np.repeat(np.arange(len(sizes)), kept)
        return replace(self, points=(x,), response=y, scales=scales, owners=owners)

    def columns(self, values: Floats, rows: slice) -> Floats:
        """The weighted slopes by each parameter, then the weighted residuals."""
        of_rows = values.T[:, self.owners[rows]]
        *slopes, fitted = self.model.gradient(of_rows, [column[rows] for column in self.points])
        columns = np.empty((len(slopes) + 1, of_rows.shape[1]))
        for index, column in enumerate([*slopes, self.response[rows] - fitted]):
            np.multiply(column, self.scales[rows], out=columns[index])
        flatten_undefined(columns[:-1])
        return columns

    def at(self, values: Floats) -> Position:
        sizes = np.where(values == 0, 1, np.abs(values))
        first, second = self._pairs
        sums = np.zeros((len(values), len(first)))
        for rows in blocks(len(self.owners)):
            owners, columns = self.owners[rows], self.columns(values, rows)
            columns[:-1] *= sizes.T[:, owners]
            starts = np.flatnonzero(np.diff(owners, prepend=-1))
            sums[owners[starts]] += np.add.reduceat(columns[first] * columns[second], starts, 1).T
        is_defined = np.isfinite(sums).all(axis=1)
        sums[~is_defined] = 0
        products = np.empty((len(values), values.shape[1] + 1, values.shape[1] + 1))
        products[:, first, second] = products[:, second, first] = sums
        return Position(values, sizes, products, np.where(is_defined, sums[:, -1], np.inf))

    def pressed(self, position: Position, is_shared: Mask) -> Mask:
        """The values that lie on a bound, and would fit better beyond it."""
        pulls = position.products[:, :-1, -1]
        pulls = np.where(is_shared, pulls.sum(axis=0), pulls)
        return np.asarray(
            np.where(pulls < 0, position.values <= self.low, position.values >= self.high)
        )

    def projected(self, values: Floats, is_shared: Mask, held: Mask | bool = False) -> Position:
        """With the linear parameters made best for the others."""
        position = self.at(values.clip(self.low, self.high))
        if not self.model.linear:
            return position
        is_nonlinear = np.arange(values.shape[1]) >= self.model.linear
        held = self.pressed(position, is_shared) | is_nonlinear | held
        steps = _steps(position.products, is_shared, held, np.zeros(len(values)), 0)
        return self.at((position.values + steps * position.sizes).clip(self.low, self.high))

    def descend(
        self, start: Position, is_shared: Mask, tolerance: float, most: int
    ) -> tuple[Position, bool]:
        """Also says whether the gain fell below `tolerance`, a share of SSE, in `most` steps."""
        here, damping, shared_damping = start, np.full(len(start.values), 1e-4), 1e-6
        for _ in range(most if here.sse < np.inf else 0):
            held = self.pressed(here, is_shared)
            steps = _steps(here.products, is_shared, held, damping, shared_damping)
            slopes, pulls = here.products[:, :-1, :-1], here.products[:, :-1, -1]
            gains = np.vecdot(steps, 2 * pulls - np.matvec(slopes, steps))
            if not gains.sum() > tolerance * here.sse + 1e-32:
                return here, True
            values = here.values + steps * here.sizes
            trial, allowed = self.projected(values, is_shared), here.sse * (1 + 1e-14)
            # Each group has its own damping, so that one awkward group does not slow the rest.
            overshot = trial.sses > here.sses - gains + 0.75 * np.abs(gains) + 1e-14 * here.sse
            damping = damping * np.where(overshot, 10, 0.2)
            if trial.sse > allowed and not overshot.all():
                kept = overshot[:, None] & ~is_shared
                trial = self.projected(np.where(kept, here.values, values), is_shared)
            shared_damping *= 0.2 if trial.sse <= allowed else 10
            here = trial if trial.sse <= allowed else here
        return here, False


def _steps(
    products: Floats, is_shared: Mask, held: Mask, damping: Floats, shared_damping: float
) -> Floats:
    squares = products[:, :-1, :-1].diagonal(0, 1, 2)
    lengths = np.sqrt(np.where(is_shared, squares.sum(axis=0), squares))
    scales = np.where(held | (lengths == 0), 0, 1 / lengths)
    scaled = products[:, :-1] * scales[:, :, None]
    scaled[:, :, :-1] *= scales[:, None]
    own, shared = np.flatnonzero(~is_shared), np.flatnonzero(is_shared)
    targets = np.append(shared, -1)

    own_rows, shared_rows = scaled[:, own], scaled[:, shared]
    resistance = (damping[:, None, None] + _RIDGE) * np.eye(len(own))
    solved = np.linalg.solve(own_rows[:, :, own] + resistance, own_rows[:, :, targets])
    common = (shared_rows[:, :, targets] - shared_rows[:, :, own] @ solved).sum(axis=0)
    resistance = (shared_damping + _RIDGE) * np.eye(len(shared))
    shared_step = np.linalg.solve(common[:, :-1] + resistance, common[:, -1])

    steps = np.empty(held.shape)
    steps[:, shared], steps[:, own] = (
        shared_step,
        solved[:, :, -1] - solved[:, :, :-1] @ shared_step,
    )
    return steps * scales
