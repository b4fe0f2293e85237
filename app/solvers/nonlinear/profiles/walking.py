"""Many walks that take their strides together, so that one batch of descents serves them all."""

import numpy as np

from ....arrays import Floats, Mask
from ..descent import descend
from ..problem import Problem
from ..projection import project
from ..trials import Starts
from .parabolas import Ends, Parabolas, parabolas_at
from .walk import Point, walk

MAX_WORK = 8_000_000
"""Strides × rows × parameters, for all of a sample's ends together."""


def walked(problem: Problem, ends: Ends, origins: Parabolas) -> tuple[Floats, Floats]:
    """Each end, or NaN past the limit on work; and all the values where its walk stopped."""
    found, last = np.full(len(ends), np.nan), origins.values.copy()
    has_drifted = origins.is_adrift.copy()
    walks = list(map(walk, origins.points(), ends.sides.tolist(), ends.bounds.tolist()))
    moves = {index: next(steps) for index, steps in enumerate(walks)}
    steps, work = problem.affordable(20), np.zeros(problem.count)
    while True:
        np.add.at(work, ends.samples[list(moves)], problem.size * len(problem.model.names))
        moves = {
            index: move for index, move in moves.items() if work[ends.samples[index]] <= MAX_WORK
        }
        if not moves:
            break
        active = ends[np.array(list(moves))]
        starts, held = _starts(problem, active, list(moves.values())), active.held
        tolerance = 1e-4 * active.rise / (active.floor + active.rise)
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
    """Whether the curve ignores a nudge that should move it, as 1 − exp(−kx) does for a tiny k.

    A profile rises there for want of digits, and not because of the data.
    """
    model, outline = problem.model, [x[starts.samples] for x in problem.outline]
    values = starts.values.T[:, :, None]
    *slopes, fitted = model.gradient(values, outline)
    is_lost = np.zeros(len(starts), dtype=np.bool_)
    for index in range(model.linear, len(values)):
        nudged = values.copy()
        nudged[index] *= 1 + 1e-6
        should_move = np.abs(slopes[index] * values[index]) > 1e-3 * np.abs(fitted)
        stays = should_move & (model.value(nudged, outline)[0] == fitted)
        is_lost |= 2 * stays.sum(axis=1) > should_move.sum(axis=1)
    return is_lost


def _starts(problem: Problem, ends: Ends, moves: list[tuple[Point, float]]) -> Starts:
    """Follow the tangent. Over a long stride, also try it in logarithms, and staying put."""
    values = np.array([point.values for point, _ in moves])
    tangents = np.array([point.tangent for point, _ in moves])
    here, there = np.array([(point.value, target) for point, target in moves]).T[:, :, None]
    held = ends.held
    starts = np.where(held, there, values + tangents * (there - here))
    is_short = np.abs(starts - values) < 0.3 * np.abs(values)
    is_long = ~(is_short[held] & is_short[:, problem.model.linear :].all(axis=1))
    if is_long.any():
        stretch = tangents * here * np.log(there / here)
        ways = [starts, values + stretch, values * np.exp(stretch / values), values]
        guesses = problem.clipped(ends.samples, np.where(held, there, ways))[:, is_long]
        samples, held = np.tile(ends.samples[is_long], 4), np.tile(held[is_long], (4, 1))
        sse = project(problem, samples, np.concatenate(guesses), held)[1]
        starts[is_long] = guesses[sse.reshape(4, -1).argmin(axis=0), np.arange(is_long.sum())]
    return Starts(ends.samples, starts)
