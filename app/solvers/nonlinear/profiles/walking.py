"""Many walks that take their strides together, so that one batch of descents serves them all."""

import numpy as np

from ....arrays import Floats, Mask
from ..descent import descend
from ..problem import Problem
from ..projection import project
from ..trials import Starts
from .parabolas import Ends, Parabolas, parabolas_at
from .walk import Point, walk

_MOST_WORK = 8_000_000
"""Strides × rows × parameters, for all of a sample's ends together: about a second."""
_HEIGHT_TOLERANCE = 1e-4
"""The share of the allowed rise to which each point's SSE is minimised."""
_NUDGE, _SENSITIVE = 1e-6, 1e-3
"""A nudge by the first moves the ninth digit of a curve whose elasticity is above the second."""
_SHORT_STRIDE = 0.3
"""The tangent is trusted while it changes no nonlinear parameter by more than this share."""


def walked(problem: Problem, ends: Ends, origins: Parabolas) -> tuple[Floats, Floats]:
    """Return each end, or NaN past the limit on work, and the values where its walk stopped."""
    found, last = np.full(len(ends), np.nan), origins.values.copy()
    has_drifted = origins.is_adrift.copy()
    walks = list(map(walk, origins.points(), ends.sides.tolist(), ends.bounds.tolist()))
    moves = {index: next(steps) for index, steps in enumerate(walks)}
    steps, work = problem.affordable(20), np.zeros(problem.count)
    while True:
        np.add.at(work, ends.samples[list(moves)], problem.size * len(problem.model.names))
        moves = {
            index: move for index, move in moves.items() if work[ends.samples[index]] <= _MOST_WORK
        }
        if not moves:
            break
        active = ends[np.array(list(moves))]
        starts, held = _starts(problem, active, list(moves.values())), active.held
        tolerance = _HEIGHT_TOLERANCE * active.rise / (active.floor + active.rise)
        trials = descend(problem, starts, steps, tolerance=tolerance, held=held)
        trials.values[held] = starts.values[held]  # even where the model is undefined
        points = parabolas_at(problem.model, trials, active, trials.pinned).points()
        for index, point in zip(list(moves), points, strict=True):
            has_drifted[index] |= point.is_adrift
            try:
                moves[index] = walks[index].send(point)
            except StopIteration as finished:
                found[index], last[index] = finished.value, point.values
                del moves[index]
    nearer = np.where(ends.sides * ends.bounds < 0, ends.bounds, 0)
    open_ends = np.where(ends.sides * found > 0, ends.bounds, nearer)
    is_open = has_drifted & _is_rounded_away(problem, Starts(ends.samples, last))
    return np.where(is_open, open_ends, found), last


def _is_rounded_away(problem: Problem, starts: Starts) -> Mask:
    """Return whether the curve ignores a nudge that should move it.

    1 − exp(−kx) does so for a tiny k. A profile rises there for want of digits, and not because of
    the data.
    """
    model, outline = problem.model, [x[starts.samples] for x in problem.outline]
    values = starts.values.T[:, :, None]
    *slopes, fitted = model.gradient(values, outline)
    is_lost = np.zeros(len(starts), dtype=np.bool_)
    for index in range(model.linear, len(values)):
        nudged = values.copy()
        nudged[index] *= 1 + _NUDGE
        should_move = np.abs(slopes[index] * values[index]) > _SENSITIVE * np.abs(fitted)
        stays = should_move & (model.value(nudged, outline)[0] == fitted)
        is_lost |= 2 * stays.sum(axis=1) > should_move.sum(axis=1)
    return is_lost


def _starts(problem: Problem, ends: Ends, moves: list[tuple[Point, float]]) -> Starts:
    """Return a start for each stride, along the tangent.

    For a long stride it is the best of that, the tangent in logarithms, and staying put.
    """
    values = np.array([point.values for point, _ in moves])
    tangents = np.array([point.tangent for point, _ in moves])
    here, there = np.array([(point.value, target) for point, target in moves]).T[:, :, None]
    held = ends.held
    starts = np.where(held, there, values + tangents * (there - here))
    is_short = np.abs(starts - values) < _SHORT_STRIDE * np.abs(values)
    is_long = ~(is_short[held] & is_short[:, problem.model.linear :].all(axis=1))
    if is_long.any():
        stretch = tangents * here * np.log(there / here)
        ways = [starts, values + stretch, values * np.exp(stretch / values), values]
        guesses = problem.clipped(ends.samples, np.where(held, there, ways))[:, is_long]
        samples, held = np.tile(ends.samples[is_long], 4), np.tile(held[is_long], (4, 1))
        sse = project(problem, samples, np.concatenate(guesses), held)[1]
        starts[is_long] = guesses[sse.reshape(4, -1).argmin(axis=0), np.arange(is_long.sum())]
    return Starts(ends.samples, starts)
