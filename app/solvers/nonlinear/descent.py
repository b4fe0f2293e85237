"""Levenberg-Marquardt from many starts at once, with linear parameters projected out."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers, Mask
from .problem import Problem
from .triangles import column_sizes, solve, squared_lengths

SETTLED = 1e-10
"""A descent is over when its next step promises less than this share of the SSE."""
_STUCK = 1e16
"""Damping at which even the shortest steps have failed."""


@dataclass(frozen=True)
class Trials:
    """Where each start has got to."""

    values: Floats
    triangles: Floats
    sse: Floats
    settled: Mask

    @classmethod
    def at(cls, problem: Problem, values: Floats) -> "Trials":
        return cls(values, *problem.linearize(values), np.zeros(len(values), dtype=np.bool_))

    def __len__(self) -> int:
        return len(self.sse)

    def __getitem__(self, chosen: Integers | Mask | slice) -> "Trials":
        return Trials(*(array[chosen] for array in vars(self).values()))

    def __add__(self, other: "Trials") -> "Trials":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Trials(*map(np.concatenate, pairs))


def descend(
    problem: Problem,
    starts: Floats,
    steps: int,
    *,
    tolerance: float = SETTLED,
    damping: float = 0.0,
    held: Mask | None = None,
) -> Trials:
    """Take up to `steps` from each start, until one promises under `tolerance` of its SSE."""
    linear = problem.model.linear
    values = problem.project(starts, held)[0]
    triangles, sse = problem.linearize(values)
    dampings = np.full(len(values), damping)
    metric = np.zeros_like(values)
    active = np.flatnonzero(sse < np.inf)
    for remaining in range(steps, -1, -1):
        if not active.size:
            break
        here, before, stiffness = triangles[active], sse[active], dampings[active]
        is_held = None if held is None else held[active]
        # Measure each parameter by the effect that the linear ones cannot absorb. Remembering
        # earlier effects keeps it from leaping once it has almost none.
        sizes = 0.5 * metric[active]
        sizes[:, linear:] = np.maximum(sizes[:, linear:], column_sizes(here[:, linear:, linear:-1]))
        metric[active] = sizes
        resistance = sizes * np.sqrt(stiffness)[:, None]
        moves, promised = solve(here, is_held, resistance)
        going = (promised > tolerance * before + problem.noise(before)) & (stiffness < _STUCK)
        if not going.all():
            active, before, stiffness = active[going], before[going], stiffness[going]
            moves, promised, sizes = moves[going], promised[going], sizes[going]
            is_held = None if is_held is None else is_held[going]
        if not active.size or not remaining:
            break
        tried = problem.project(values[active] + moves, is_held)[0]
        there, after = problem.linearize(tried)
        delivered = (before - after) / promised
        # The curvature along the step is the damping that would about halve it.
        curvature = promised / squared_lengths(moves * sizes)
        eased = np.where(delivered > 0.3, stiffness / 5, curvature)
        better = delivered > 0
        dampings[active] = np.fmin(np.where(better, eased, 4 * curvature), _STUCK)
        moved = active[better]
        values[moved], triangles[moved], sse[moved] = tried[better], there[better], after[better]
    settled = np.ones(len(values), dtype=np.bool_)
    settled[active] = False
    return Trials(values, triangles, sse, settled)
