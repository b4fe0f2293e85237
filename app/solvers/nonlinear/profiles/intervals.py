"""Find profile intervals: where SSE, minimised over the other parameters, reaches a threshold.

Most ends are reached in a few leaps. Each of the rest is a walk outwards from the estimate. The
walks take their strides together, so that one batch of descents serves them all.
"""

from dataclasses import replace

import numpy as np

from ....arrays import BLOCK_ROWS, Floats, Mask
from ..descent import descend, project
from ..problem import Problem
from ..r_factors import dependent, squared_lengths
from ..thinning import WORTH_CONDENSING, can_average, condensed
from ..trials import Starts, Trials
from .parabolas import Ends, Parabolas, parabolas_at
from .walk import Point, walk

_MOST_LEAPS = 8
"""Each leap must halve the next, so an end that is not reached in these needs a walk."""
_LEAP_WORK, _WALK_WORK = 70_000_000, 8_000_000
"""Leaps or strides × rows × parameters, for all of a sample's ends: a second or a few."""
_NEARLY_PARABOLIC = 0.01
"""If a parabola's height errs by less than this share, one correction leaves six digits right."""
_FAR_FROM_PARABOLIC = 2
"""The logarithm of a ratio of heights beyond which leaps do not converge."""
_ARRIVED, _SHORT_LEAP = 1e-7, 1e-4
"""Newton's error is about the square of its last leap. An end is reached when that square is the
first of these shares of the interval times the value, and the leap the second of the rise."""
_SMALL_ERROR = 0.1
"""The share of the rise by which the means may err, for a first-order correction to hold."""
_STRIDE_STEPS, _HEIGHT_TOLERANCE = 20, 1e-4
"""After a stride, so many steps minimise the SSE to this share of the rise that is allowed."""
_SHORT_STRIDE = 0.3
"""The tangent is trusted while it changes no nonlinear parameter by more than this share."""
_NUDGE, _SENSITIVE = 1e-6, 1e-3
"""A nudge by the first moves the ninth digit of a curve whose elasticity is above the second."""


def profile_intervals(problem: Problem, best: Trials, rises: Floats, wanted: Mask) -> Floats:
    """Return the wanted intervals, shaped (trials, parameters, 2).

    An open end is the parameter's bound. An end is NaN where a limit on the work was reached.
    """
    intervals = np.stack([problem.low[best.samples], problem.high[best.samples]], axis=2)
    cells = np.nonzero(wanted[:, :, None] & (intervals != best.values[:, :, None]))
    rows, profiled, sides = cells[0], cells[1], 2 * cells[2] - 1
    trials, bounds, redundant = best[rows], intervals[cells], dependent(best.r_factors)[rows]
    ends = Ends(trials.samples, profiled, sides, bounds, trials.sse, rises[rows], redundant)
    problem, origins = _on_one_branch(problem, best), _origins(problem, trials, ends)
    # A runaway has no end on the side that it is running to.
    is_unstopped = np.where(sides * origins.value > 0, np.isinf(bounds), bounds == 0)
    is_pulled = sides * (origins.centre - origins.value) > np.abs(origins.value)
    found = np.where(origins.is_adrift & is_pulled & is_unstopped, bounds, np.nan)
    if problem.size > BLOCK_ROWS:
        heights = _heights(problem, ends, origins)
        # With many rows a profile is nearly its parabola, and one SSE for each end corrects that.
        corrected = origins.centre + sides * origins.margin / np.sqrt(heights)
        found = np.where(np.abs(heights - 1) < _NEARLY_PARABOLIC, corrected, found)
        # Leaps are dear here, and in vain for a fit with an end that is nothing like its parabola.
        is_wild = origins.is_adrift | (np.abs(np.log(np.maximum(heights, 0))) > _FAR_FROM_PARABOLIC)
        origins.leap[np.isin(ends.samples, ends.samples[is_wild])] = np.nan
    for method in (_by_leaps, _by_walks):
        if (left := np.isnan(found)).any():
            found[left] = method(problem, ends[left], origins[left])
    intervals[cells] = found
    return intervals


def _origins(problem: Problem, trials: Trials, ends: Ends) -> Parabolas:
    """Return the parabola at the estimate for each end that is sought."""
    origins = parabolas_at(problem.model, trials, ends, problem.on_bounds(trials))
    # Where a change has no effect at first, as on a step's position, take a stride of its own size.
    is_idle = problem.idle(trials)[ends.held]
    origins.centre[is_idle] = origins.value[is_idle]
    origins.margin[is_idle] = np.abs(origins.value[is_idle]) / 2
    origins.tangent[is_idle], origins.leap[is_idle] = 0, np.nan
    return origins


def _on_one_branch(problem: Problem, best: Trials) -> Problem:
    """Return the problem in which values beyond a pole, and mirror images, are forbidden.

    A long stride could otherwise land on a good fit there.
    """
    if not (problem.model.divisors or problem.order):
        return problem
    sides = problem.sides(best.samples, best.values)
    branch = np.zeros((problem.count, sides.shape[1]), dtype=np.bool_)
    branch[best.samples] = sides
    return replace(problem, branch=branch)


def _heights(problem: Problem, ends: Ends, origins: Parabolas) -> Floats:
    """Return the rise in SSE at the end of each parabola, as a share of the rise allowed."""
    values, sse = origins.values + origins.leap, np.full(len(ends), np.nan)
    plain = problem.within(ends.samples, values) & ~origins.pinned.any(axis=1) & ~origins.is_adrift
    sse[plain] = problem.sse(ends.samples[plain], values[plain])
    return np.asarray((sse - ends.floor) / ends.rise)


def _by_leaps(problem: Problem, ends: Ends, here: Parabolas) -> Floats:
    """Return the ends that leaps from parabola to parabola reach, and NaN for the others."""
    found, margins = np.full(len(ends), np.nan), here.margin
    active, lengths = np.arange(len(ends)), np.ones(len(ends))
    going, work = ~here.pinned.any(axis=1), np.zeros(problem.count)
    for _ in range(problem.affordable_steps(_MOST_LEAPS)):
        values = here.values + here.leap
        going &= problem.within(ends.samples, values)
        np.add.at(work, ends.samples[going], problem.size * len(problem.model.names))
        going &= work[ends.samples] < _LEAP_WORK
        if not going.any():
            break
        active, ends, before = active[going], ends[going], lengths[going]
        values = project(problem, ends.samples, values[going], ends.held)[0]
        trials = problem.trials_at(ends.samples, values)
        here = parabolas_at(problem.model, trials, ends, problem.on_bounds(trials))
        lengths = squared_lengths(np.matvec(trials.r_factors[:, :, :-1], here.leap)) / ends.rise
        is_sound = (lengths < before / 2) & (trials.sse < np.inf) & ~here.pinned.any(axis=1)
        newton = here.centre + ends.sides * here.margin
        scale = np.minimum(margins[active], here.margin)
        is_near = np.square(newton - here.value) <= _ARRIVED * scale * np.abs(here.value)
        is_within = ends.sides * (ends.bounds - newton) > 0
        has_arrived = is_sound & is_near & is_within & (lengths < _SHORT_LEAP)
        found[active[has_arrived]] = newton[has_arrived]
        going = is_sound & ~has_arrived
    return found


def _by_walks(problem: Problem, ends: Ends, origins: Parabolas) -> Floats:
    """Return the ends that walks reach. Many rows are walked as their means, and then checked."""
    if problem.size <= WORTH_CONDENSING or not can_average(problem):
        return _walked(problem, ends, origins)[0]
    means = condensed(problem)
    estimates = descend(means, Starts(ends.samples, origins.values), 0)
    rough_ends = replace(ends, floor=estimates.sse)
    found, values = _walked(means, rough_ends, _origins(means, estimates, rough_ends))
    is_open = found == ends.bounds
    if (shut := np.isfinite(found) & ~is_open).any():
        found[shut] += _corrections(problem, means, ends[shut], rough_ends[shut], values[shut])
    # Detail finer than the means is worth all the rows only in a fit that the data determine.
    if (left := np.isnan(found) & ~np.isin(ends.samples, ends.samples[is_open])).any():
        found[left] = _walked(problem, ends[left], origins[left])[0]
    return found


def _corrections(
    problem: Problem, means: Problem, ends: Ends, rough_ends: Ends, values: Floats
) -> Floats:
    """Return how far each end moves for the means' error in SSE, or NaN if that is large."""
    trials = descend(means, Starts(ends.samples, values), 0, held=ends.held)
    true_rises = problem.sse(ends.samples, trials.values) - ends.floor
    errors = true_rises - (trials.sse - rough_ends.floor)
    before, after = (
        parabolas_at(means.model, trials, replace(rough_ends, rise=rise), trials.pinned).margin
        for rise in (ends.rise, ends.rise - errors)
    )
    is_small = np.abs(errors) < _SMALL_ERROR * ends.rise
    return np.where(is_small, ends.sides * (after - before), np.nan)


def _walked(problem: Problem, ends: Ends, origins: Parabolas) -> tuple[Floats, Floats]:
    """Return each end, or NaN past the limit on work, and the values where its walk stopped."""
    found, last = np.full(len(ends), np.nan), origins.values.copy()
    has_drifted = origins.is_adrift.copy()
    walks = list(map(walk, origins.points(), ends.sides.tolist(), ends.bounds.tolist()))
    strides = dict(enumerate(map(next, walks)))
    steps, work = problem.affordable_steps(_STRIDE_STEPS), np.zeros(problem.count)
    while True:
        np.add.at(work, ends.samples[list(strides)], problem.size * len(problem.model.names))
        strides = {i: each for i, each in strides.items() if work[ends.samples[i]] <= _WALK_WORK}
        if not strides:
            break
        active = ends[np.array(list(strides))]
        starts, held = _starts(problem, active, list(strides.values())), active.held
        tolerance = _HEIGHT_TOLERANCE * active.rise / (active.floor + active.rise)
        trials = descend(problem, starts, steps, tolerance=tolerance, held=held)
        trials.values[held] = starts.values[held]  # even where the model is undefined
        points = parabolas_at(problem.model, trials, active, trials.pinned).points()
        for index, point in zip(list(strides), points, strict=True):
            has_drifted[index] |= point.is_adrift
            try:
                strides[index] = walks[index].send(point)
            except StopIteration as finished:
                found[index], last[index] = finished.value, point.values
                del strides[index]
    nearer = np.where(ends.sides * ends.bounds < 0, ends.bounds, 0)
    open_ends = np.where(ends.sides * found > 0, ends.bounds, nearer)
    is_open = has_drifted & _is_rounded_away(problem, Starts(ends.samples, last))
    return np.where(is_open, open_ends, found), last


def _starts(problem: Problem, ends: Ends, strides: list[tuple[Point, float]]) -> Starts:
    """Return a start for each stride, along the tangent.

    For a long stride it is the best of that, the tangent in logarithms, and staying put.
    """
    values = np.array([point.values for point, _ in strides])
    tangents = np.array([point.tangent for point, _ in strides])
    here, there = np.array([(point.value, target) for point, target in strides]).T[:, :, None]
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
