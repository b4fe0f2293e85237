"""Profile intervals: where SSE, minimised over the other parameters, reaches a threshold.

Each end is a walk outwards from the estimate. The walks take their steps together, so that one
batch of descents serves them all.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass
from math import inf

import numpy as np

from ...arrays import Floats, Mask
from .descent import Trials, descend
from .problem import Problem
from .triangles import restrained, squared_lengths

MAX_STRIDES = 60
_DESCENT_STEPS = 20
_FAR = 1e7
"""An end is open if it lies beyond this multiple of the estimate and its margin."""
_LOG_STRIDE = 30


@dataclass(frozen=True)
class _Point:
    """A point of a profile, with the parabola that Gauss-Newton sees from there."""

    values: Floats
    value: float
    tangent: Floats
    """How all the values move with the profiled one."""
    height: float
    """The rise in SSE, as a share of the rise allowed."""
    centre: float
    margin: float
    """The parabola reaches the threshold at centre ± margin. NaN if it stays above."""


_Walk = Generator[tuple[_Point, float], _Point, float]
"""Yields a point and the value to move to from it; is sent the result; returns the end."""


def profile_intervals(problem: Problem, best: Trials, rise: float, wanted: Mask) -> Floats:
    """The low and high end for each wanted parameter. An open end is infinite."""
    ends = np.tile([-inf, inf], (len(wanted), 1))
    indexes = np.flatnonzero(wanted)
    origins = _points(best[0 * indexes], indexes.tolist(), best.sse[0], rise)
    walks = {
        (index, side): _walk(origin, 2 * side - 1)
        for index, origin in zip(indexes.tolist(), origins, strict=True)
        for side in (0, 1)
        if 0 < origin.margin < inf
    }
    moves = {key: next(walk) for key, walk in walks.items()}
    while moves:
        profiled = [index for index, _ in moves]
        held = np.eye(len(wanted), dtype=np.bool_)[profiled]
        starts = _starts(problem, list(moves.values()), held)
        tolerance = 1e-3 * rise / (best.sse[0] + rise)
        trials = descend(problem, starts, _DESCENT_STEPS, tolerance=tolerance, held=held)
        for key, point in zip(
            list(moves), _points(trials, profiled, best.sse[0], rise), strict=True
        ):
            try:
                moves[key] = walks[key].send(point)
            except StopIteration as finished:
                ends[key] = finished.value
                del moves[key]
    return ends


def _walk(origin: _Point, side: int) -> _Walk:
    """Newton's method for one end, never far from the last point known to be inside."""
    inside = source = origin
    target = origin.value + side * origin.margin
    limit, may_cross = side * inf, False
    for stride in range(MAX_STRIDES):
        crosses = target * inside.value < 0 and not may_cross
        if crosses and stride:
            # Zero may be a wall, or the start of another branch: approach it as a logarithm would.
            shrink = max(target / inside.value - 1, -_LOG_STRIDE)
            source, target, crosses = inside, inside.value * math.exp(shrink), False
            is_probe = shrink == -_LOG_STRIDE
        else:
            is_probe = False
        point = yield source, target
        newton = point.centre + side * point.margin
        if crosses and not 0.5 < point.height < 2:
            continue
        if _has_arrived(origin, point, newton):
            return newton
        if point.height < 1:
            if abs(target - origin.value) > _FAR * (abs(origin.value) + origin.margin):
                break
            may_cross |= is_probe
            if side * (limit - target) <= 0:
                limit = side * inf
            reach = target + (target - inside.value) * (4 if stride < 3 else 30)
            if may_cross and is_probe:
                reach = target + side * origin.margin
            inside = source = point
            goals = [goal for goal in (newton, reach, limit) if side * (goal - target) > 0]
            target = side * min((side * goal for goal in goals), default=inf)
        else:
            # A long stride can fail only for want of a good start, so the limit is tried again.
            limit = target
            if abs(limit - inside.value) <= 1e-7 * abs(limit - origin.value) and (
                may_cross or abs(limit - inside.value) <= 1e-3 * abs(limit)
            ):
                return limit if point.height < inf else side * inf
            if point.height < 30 and side * inside.value < side * newton < side * limit:
                source, target = point, newton
            else:
                source, target = inside, _midway(inside.value, limit)
    return side * inf


def _has_arrived(origin: _Point, point: _Point, newton: float) -> bool:
    """Newton's error is about the square of its last step, on the scale of the interval."""
    step = abs(newton - point.value)
    scale = min(abs(point.value - origin.value), point.margin)
    return abs(point.height - 1) < 0.02 and step * step <= 1e-7 * scale * abs(newton)


def _midway(first: float, second: float) -> float:
    if first * second > 0:
        return math.copysign(math.sqrt(abs(first)) * math.sqrt(abs(second)), first)
    return (first + second) / 2


def _starts(problem: Problem, moves: list[tuple[_Point, float]], held: Mask) -> Floats:
    """Follow the tangent; over a long stride, the best of that, its logarithm and staying put."""
    values = np.array([point.values for point, _ in moves])
    tangents = np.array([point.tangent for point, _ in moves])
    here, there = np.array([(point.value, target) for point, target in moves]).T[:, :, None]
    starts = np.where(held, there, values + tangents * (there - here))
    if (np.abs(there - here) < 0.3 * np.abs(here)).all():
        return starts
    stretch = tangents * here * np.log(there / here)
    guesses = np.where(
        held, there, [starts, values + stretch, values * np.exp(stretch / values), values]
    )
    sse = problem.project(np.vstack(guesses), np.tile(held, (len(guesses), 1)))[1]
    return np.asarray(guesses[sse.reshape(len(guesses), -1).argmin(axis=0), np.arange(len(moves))])


def _points(trials: Trials, profiled: list[int], least: float, rise: float) -> list[_Point]:
    if not profiled:
        return []
    each = np.arange(len(profiled))
    solvable, sizes = restrained(trials.triangles, False)
    inverses = np.linalg.inv(solvable[:, :-1, :-1])
    rows, own_sizes = inverses[each, profiled], sizes[each, profiled]
    variances = squared_lengths(rows)
    tangents = np.matvec(inverses, rows) / variances[:, None] * (own_sizes[:, None] / sizes)
    steps = np.matvec(inverses, solvable[:, :-1, -1]) / sizes
    own_steps, own_values = steps[each, profiled], trials.values[each, profiled]
    room = least + rise - solvable[:, -1, -1] ** 2
    margins = np.sqrt(room * variances) / own_sizes
    # What the descent left undone is small, and Gauss-Newton finishes it.
    remainder = (steps - tangents * own_steps[:, None]) * trials.settled[:, None]
    columns = (own_values, (trials.sse - least) / rise, own_values + own_steps, margins)
    return [
        _Point(values, value, tangent, height, centre, margin)
        for values, tangent, (value, height, centre, margin) in zip(
            trials.values + 0 * remainder, tangents, np.transpose(columns).tolist(), strict=True
        )
    ]
