"""Find the joint minimum of groups of a curve, starting from each group's own fit.

A weak group's own values may have run far away, and a descent from there never comes back. So the
shared values are first held where the well-determined groups put them, while each group looks for
its own.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers, Mask
from .descent import JointProblem, Position

FEW_GROUPS = 24
_MOST_OWN_ANCHORS = 4
_ROUNDS = 4

Refit = Callable[[Integers, Mapping[str, float]], Floats]
"""Search afresh for those groups' values, with some fixed. NaN for a group that has none."""


@dataclass(frozen=True)
class JointSearch:
    problem: JointProblem
    alone: Floats
    errors: Floats
    """The standard error of each of `alone`; NaN where it has none."""
    as_one: Sequence[Floats]
    """The values of one curve through all the groups, if there is one."""
    refit: Refit

    def minimum(self, is_shared: Mask, tolerance: float, most: int) -> tuple[Position, bool]:
        """Also says whether the last descent settled."""
        problem = self.problem
        starts = [self._anchored(anchor, is_shared) for anchor in self._anchors(is_shared)]
        starts += [problem.projected(values, is_shared) for values in self.as_one]
        starts.sort(key=lambda start: start.sse)
        tried = starts[: 3 if len(self.alone) <= FEW_GROUPS else 1]
        ends = [problem.descend(start, is_shared, tolerance, most) for start in tried]
        best, has_settled = min(ends, key=lambda end: end[0].sse)
        for _ in range(_ROUNDS):
            found = self._searched(best, is_shared)
            if not found.sse < best.sse * (1 - 100 * tolerance - 1e-9):
                break
            best, has_settled = problem.descend(found, is_shared, tolerance, most)
        return best, has_settled

    @cached_property
    def _typical(self) -> Floats:
        """Each parameter's median, with the groups weighted by their precision."""
        weights = np.nan_to_num(1 / self.errors, posinf=1e300) + 1e-300
        return np.asarray(np.quantile(self.alone, 0.5, 0, weights=weights, method="inverted_cdf"))

    @cached_property
    def _least_sses(self) -> Floats:
        return self.problem.at(self.alone).sses

    def _anchors(self, is_shared: Mask) -> list[Floats]:
        """Places to hold the shared values at first."""
        own = self.alone if len(self.alone) <= _MOST_OWN_ANCHORS else ()
        distinct = {each[is_shared].tobytes(): each for each in (self._typical, *own)}
        return list(distinct.values())

    def _anchored(self, anchor: Floats, is_shared: Mask) -> Position:
        """With each group at the best of a few guesses."""
        guesses = [
            self.problem.projected(np.where(is_shared, anchor, values), is_shared, held=is_shared)
            for values in (self.alone, np.broadcast_to(self._typical, self.alone.shape))
        ]
        start = self._better(*guesses)
        return self._searched(start, is_shared) if len(self.alone) <= FEW_GROUPS else start

    def _searched(self, position: Position, is_shared: Mask) -> Position:
        """Those that fit worst go first. If none of them was trapped, the rest are spared."""
        if is_shared.all():
            return position
        names = self.problem.model.names
        fixed = {names[i]: float(position.values[0, i]) for i in np.flatnonzero(is_shared)}
        rises = position.sses - self._least_sses
        typical = self._least_sses.mean()
        waiting = np.argsort(-rises)
        for groups in (waiting[:FEW_GROUPS], waiting[FEW_GROUPS:]):
            values = position.values.copy()
            values[groups] = self.refit(groups, fixed)
            found = self._better(position, self.problem.at(values))
            has_gained = position.sse == math.inf or position.sse - found.sse > typical / 10
            position = found
            if not has_gained:
                break
        return position

    def _better(self, first: Position, second: Position) -> Position:
        """For each group. Both have the same shared values."""
        is_second = second.sses < first.sses
        return self.problem.at(np.where(is_second[:, None], second.values, first.values))
