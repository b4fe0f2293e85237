"""Profile intervals: where SSE, minimised over the other parameters, reaches a threshold.

Each end is a walk outwards from the estimate. The walks take their steps together, so that one
batch of descents serves them all.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, Mask
from ...formula.evaluation import value_of
from .descent import Trials, descend
from .problem import Problem
from .triangles import dependent, restrained
from .walk import Point, walk

MAX_WORK = 200_000_000
"""Strides × rows × parameters, for all the ends together."""


def profile_intervals(problem: Problem, best: Trials, rise: float, wanted: Mask) -> Floats:
    """The low and high end for each parameter: infinite if open, NaN if a bound on work was hit."""
    problem = _on_one_branch(problem, best.values)
    redundant = dependent(best.triangles)
    look = partial(_points, redundant=redundant, least=best.sse[0], rise=rise)
    each = np.arange(len(wanted))
    origins = look(best[0 * each], each.tolist())
    ends = np.full((len(wanted), 2), np.nan)
    if problem.size > BLOCK_ROWS:
        ends = _along_parabolas(problem, origins, best.sse[0], rise)
    ends[~wanted] = -inf, inf
    walks = {(i, end): walk(origins[i], 2 * end - 1) for i, end in np.argwhere(np.isnan(ends))}
    moves = {key: next(steps) for key, steps in walks.items()}
    tolerance = 1e-3 * rise / (best.sse[0] + rise)
    steps, work = min(20, 3 + 2_000_000 // problem.size), 0
    while moves and work < MAX_WORK:
        profiled = [index for index, _ in moves]
        held = each == np.array(profiled)[:, None]
        work += held.size * problem.size
        starts = _starts(problem, list(moves.values()), held)
        trials = descend(problem, starts, steps, tolerance=tolerance, held=held | redundant)
        trials.values[held] = starts[held]  # even where the model is undefined
        for key, point in zip(list(moves), look(trials, profiled), strict=True):
            try:
                moves[key] = walks[key].send(point)
            except StopIteration as finished:
                ends[key] = finished.value
                del moves[key]
    return ends


def _along_parabolas(problem: Problem, origins: list[Point], least: float, rise: float) -> Floats:
    """With many rows a profile is nearly its parabola, and one SSE for each end corrects that.

    An end is NaN where it is not so.
    """
    reaches = np.outer([origin.margin for origin in origins], [-1, 1])
    tangents = np.array([origin.tangent for origin in origins])
    values = origins[0].values + reaches[:, :, None] * tangents[:, None]
    heights = (problem.sse(np.concatenate(values)).reshape(-1, 2) - least) / rise
    ends = np.array([[origin.value] for origin in origins]) + reaches / np.sqrt(heights)
    return np.where(np.abs(heights - 1) < 0.01, ends, np.nan)


def _on_one_branch(problem: Problem, estimate: Floats) -> Problem:
    """Forbid a pole to pass an end of the data: a stride could land on a good fit beyond it."""
    ends = [column[None, problem.end_rows] for column in problem.points]
    divisors, named = problem.model.divisors, problem.named(estimate)
    signs = [value_of(divisor, named, ends) > 0 for divisor in divisors]

    def allows(values: Mapping[str, Floats]) -> Mask:
        allowed = np.array(True) if problem.allows is None else problem.allows(values)
        for divisor, sign in zip(divisors, signs, strict=True):
            allowed = allowed & ((value_of(divisor, values, ends) > 0) == sign).all(
                1, keepdims=True
            )
        return allowed

    return replace(problem, allows=allows) if divisors else problem


def _starts(problem: Problem, moves: list[tuple[Point, float]], held: Mask) -> Floats:
    """Follow the tangent. Over a long stride, also try it in logarithms, and staying put."""
    values = np.array([point.values for point, _ in moves])
    tangents = np.array([point.tangent for point, _ in moves])
    here, there = np.array([(point.value, target) for point, target in moves]).T[:, :, None]
    starts: Floats = np.where(held, there, values + tangents * (there - here))
    is_short = np.abs(starts - values) < 0.3 * np.abs(values)
    if is_short[held].all() and is_short[:, problem.model.linear :].all():
        return starts
    stretch = tangents * here * np.log(there / here)
    ways = [starts, values + stretch, values * np.exp(stretch / values), values]
    guesses = np.where(held, there, ways)
    sse = problem.project(np.concatenate(guesses), np.tile(held, (len(ways), 1)))[1]
    return np.asarray(guesses[sse.reshape(len(ways), -1).argmin(axis=0), np.arange(len(moves))])


def _points(
    trials: Trials, profiled: list[int], redundant: Mask, least: float, rise: float
) -> list[Point]:
    each = np.arange(len(profiled))
    solvable, sizes = restrained(trials.triangles, redundant.repeat(len(profiled), axis=0))
    inverses = np.linalg.inv(solvable[:, :-1, :-1])
    rows, own_sizes = inverses[each, profiled], sizes[each, profiled]
    variances = np.vecdot(rows, rows)
    tangents = np.matvec(inverses, rows) / variances[:, None] * (own_sizes[:, None] / sizes)
    steps = np.matvec(inverses, solvable[:, :-1, -1]) / sizes
    own_steps, own_values = steps[each, profiled], trials.values[each, profiled]
    room = least + rise - solvable[:, -1, -1] ** 2
    margins = np.sqrt(room * variances) / own_sizes
    columns = (own_values, (trials.sse - least) / rise, own_values + own_steps, margins)
    return [
        Point(values, value, tangent, height, centre, margin)
        for values, tangent, (value, height, centre, margin) in zip(
            trials.values, tangents, np.transpose(columns).tolist(), strict=True
        )
    ]
