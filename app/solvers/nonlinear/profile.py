"""Profile intervals: where SSE, minimised over the other parameters, reaches a threshold.

Most ends are reached in a few leaps. Each of the rest is a walk outwards from the estimate. All
ends take their steps together, so that one batch serves them all.
"""

from dataclasses import replace

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, Mask
from .descent import descend
from .parabolas import Ends, Parabolas, parabolas_at
from .problem import Problem
from .trials import Starts, Trials
from .triangles import dependent, squared_lengths
from .walk import Point, walk

MAX_WORK = 200_000_000
"""Strides × rows × parameters, for all of a sample's ends together."""
MAX_LEAPS = 8


def profile_intervals(problem: Problem, best: Trials, rises: Floats, wanted: Mask) -> Floats:
    """Shaped (trials, parameters, 2): a bound if open, NaN if a limit on work was hit."""
    problem = _on_one_branch(problem, best)
    intervals = np.stack([problem.low[best.samples], problem.high[best.samples]], axis=2)
    cells = np.nonzero(wanted[:, :, None] & (intervals != best.values[:, :, None]))
    trials, profiled, sides = best[cells[0]], cells[1], 2 * cells[2] - 1
    redundant = dependent(best.triangles)[cells[0]]
    ends = Ends(
        trials.samples, profiled, sides, intervals[cells], trials.sse, rises[cells[0]], redundant
    )
    origins = parabolas_at(trials, ends, problem.on_bounds(trials))
    found = np.full(len(ends), np.nan)
    shortcuts = [_along_parabolas] if problem.size > BLOCK_ROWS else []
    for method in (*shortcuts, _by_leaps, _by_walks):
        if (left := np.isnan(found)).any():
            found[left] = method(problem, ends[left], origins[left])
    intervals[cells] = found
    return intervals


def _on_one_branch(problem: Problem, best: Trials) -> Problem:
    """Forbid a pole to pass an end of the data: a stride could land on a good fit beyond it."""
    if not problem.model.divisors:
        return problem
    sides = problem.sides(best.samples, best.values)
    branch = np.zeros((problem.count, sides.shape[1]), dtype=np.bool_)
    branch[best.samples] = sides
    return replace(problem, branch=branch)


def _along_parabolas(problem: Problem, ends: Ends, origins: Parabolas) -> Floats:
    """With many rows a profile is nearly its parabola, and one SSE for each end corrects that."""
    values = origins.values + origins.leap
    heights = (problem.sse(ends.samples, values) - ends.floor) / ends.rise
    found = origins.centre + ends.sides * origins.margin / np.sqrt(heights)
    is_plain = problem.within(ends.samples, values) & ~origins.pinned.any(axis=1)
    return np.where(is_plain & (np.abs(heights - 1) < 0.01), found, np.nan)


def _by_leaps(problem: Problem, ends: Ends, here: Parabolas) -> Floats:
    """Go to where the parabola ends, and again from there, for as long as the leaps shrink."""
    found, estimates = np.full(len(ends), np.nan), here.value
    active, lengths = np.arange(len(ends)), np.ones(len(ends))
    going = ~here.pinned.any(axis=1)
    for _ in range(MAX_LEAPS):
        values = here.values + here.leap
        going &= problem.within(ends.samples, values)
        if not going.any():
            break
        active, ends, lengths = active[going], ends[going], lengths[going]
        values = problem.project(ends.samples, values[going], ends.held)[0]
        trials = problem.tried(Starts(ends.samples, values))
        here = parabolas_at(trials, ends, problem.on_bounds(trials))
        before = lengths
        lengths = squared_lengths(np.matvec(trials.triangles[:, :, :-1], here.leap)) / ends.rise
        is_sound = (lengths < before / 2) & (trials.sse < np.inf) & ~here.pinned.any(axis=1)
        newton = here.centre + ends.sides * here.margin
        scale = np.minimum(ends.sides * (here.value - estimates[active]), here.margin)
        is_near = np.square(newton - here.value) <= 1e-7 * scale * np.abs(here.value)
        has_arrived = (
            is_sound & is_near & (lengths < 1e-4) & (ends.sides * (ends.bounds - newton) > 0)
        )
        found[active[has_arrived]] = newton[has_arrived]
        going = is_sound & ~has_arrived
    return found


def _by_walks(problem: Problem, ends: Ends, origins: Parabolas) -> Floats:
    found, last = np.full(len(ends), np.nan), origins.values.copy()
    has_drifted = origins.is_adrift.copy()
    walks = list(map(walk, origins.points(), ends.sides.tolist(), ends.bounds.tolist()))
    moves = {index: next(steps) for index, steps in enumerate(walks)}
    steps, work = min(20, 3 + 2_000_000 // problem.size), np.zeros(problem.count)
    while moves:
        active = ends[np.array(list(moves))]
        np.add.at(work, active.samples, problem.size * len(problem.model.names))
        starts, held = _starts(problem, active, list(moves.values())), active.held
        tolerance = 1e-4 * active.rise / (active.floor + active.rise)
        trials = descend(problem, starts, steps, tolerance=tolerance, held=held | active.redundant)
        trials.values[held] = starts.values[held]  # even where the model is undefined
        points = parabolas_at(trials, active, trials.pinned).points()
        for index, point, spent in zip(list(moves), points, work[active.samples], strict=True):
            has_drifted[index] |= point.is_adrift
            try:
                moves[index] = walks[index].send(point)
            except StopIteration as finished:
                found[index], last[index] = finished.value, point.values
                del moves[index]
            if spent >= MAX_WORK:
                moves.pop(index, None)
    nearer = np.where(ends.sides * ends.bounds < 0, ends.bounds, 0)
    open_ends = np.where(ends.sides * found > 0, ends.bounds, nearer)
    is_open = has_drifted & _is_rounded_away(problem, Starts(ends.samples, last))
    return np.where(is_open, open_ends, found)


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
        sse = problem.project(samples, np.concatenate(guesses), held)[1]
        starts[is_long] = guesses[sse.reshape(4, -1).argmin(axis=0), np.arange(is_long.sum())]
    return Starts(ends.samples, starts)
