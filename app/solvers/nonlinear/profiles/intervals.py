"""Profile intervals: where SSE, minimised over the other parameters, reaches a threshold.

Most ends are reached in a few leaps. Each of the rest is a walk outwards from the estimate.
"""

from dataclasses import replace

import numpy as np

from ....arrays import BLOCK_ROWS, Floats, Mask
from ..descent import descend
from ..problem import Problem
from ..projection import project
from ..r_factors import dependent, squared_lengths
from ..thinning import STAND_IN_ROWS, stand_in
from ..trials import Starts, Trials
from .parabolas import Ends, Parabolas, parabolas_at
from .walking import walked

_MOST_LEAPS = 8
"""Each leap must halve the next, so an end that is not reached in these needs a walk."""
_LEAP_WORK = 70_000_000
"""Leaps × rows × parameters, for all of a sample's ends together: a few seconds."""
_NEARLY_PARABOLIC = 0.01
"""If a parabola's height errs by less than this share, one correction leaves six digits right."""
_FAR_FROM_PARABOLIC = 2
"""The logarithm of a ratio of heights beyond which leaps do not converge."""
_ARRIVED, _SHORT_LEAP = 1e-7, 1e-4
"""Newton's error is about the square of its last leap. An end is reached when that square is the
first of these shares of the interval times the value, and the leap the second of the rise."""
_SMALL_ERROR = 0.1
"""The share of the rise by which the means may err, for a first-order correction to hold."""


def profile_intervals(problem: Problem, best: Trials, rises: Floats, wanted: Mask) -> Floats:
    """Return the wanted intervals, shaped (trials, parameters, 2).

    An open end is the parameter's bound. An end is NaN where a limit on the work was reached.
    """
    intervals = np.stack([problem.low[best.samples], problem.high[best.samples]], axis=2)
    cells = np.nonzero(wanted[:, :, None] & (intervals != best.values[:, :, None]))
    trials, profiled, sides = best[cells[0]], cells[1], 2 * cells[2] - 1
    redundant = dependent(best.r_factors)[cells[0]]
    ends = Ends(
        trials.samples, profiled, sides, intervals[cells], trials.sse, rises[cells[0]], redundant
    )
    problem, origins = _on_one_branch(problem, best), _origins(problem, trials, ends)
    # A runaway has no end on the side that it is running to.
    is_unstopped = np.where(sides * origins.value > 0, np.isinf(ends.bounds), ends.bounds == 0)
    is_pulled = sides * (origins.centre - origins.value) > np.abs(origins.value)
    found = np.where(origins.is_adrift & is_pulled & is_unstopped, ends.bounds, np.nan)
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
    if (is_idle := problem.idle(trials)[ends.held]).any():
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
    values, heights = origins.values + origins.leap, np.full(len(ends), np.nan)
    plain = problem.within(ends.samples, values) & ~origins.pinned.any(axis=1) & ~origins.is_adrift
    heights[plain] = problem.sse(ends.samples[plain], values[plain])
    return np.asarray((heights - ends.floor) / ends.rise)


def _by_leaps(problem: Problem, ends: Ends, here: Parabolas) -> Floats:
    """Return the ends that leaps from parabola to parabola reach, and NaN for the others."""
    found, margins = np.full(len(ends), np.nan), here.margin
    active, lengths = np.arange(len(ends)), np.ones(len(ends))
    going, work = ~here.pinned.any(axis=1), np.zeros(problem.count)
    for _ in range(problem.affordable(_MOST_LEAPS)):
        values = here.values + here.leap
        going &= problem.within(ends.samples, values)
        work += (
            np.bincount(ends.samples, going, problem.count)
            * problem.size
            * len(problem.model.names)
        )
        if not (going := going & (work[ends.samples] < _LEAP_WORK)).any():
            break
        active, ends, lengths = active[going], ends[going], lengths[going]
        values = project(problem, ends.samples, values[going], ends.held)[0]
        trials = problem.tried(Starts(ends.samples, values))
        here = parabolas_at(problem.model, trials, ends, problem.on_bounds(trials))
        before = lengths
        lengths = squared_lengths(np.matvec(trials.r_factors[:, :, :-1], here.leap)) / ends.rise
        is_sound = (lengths < before / 2) & (trials.sse < np.inf) & ~here.pinned.any(axis=1)
        newton = here.centre + ends.sides * here.margin
        scale = np.minimum(margins[active], here.margin)
        is_near = np.square(newton - here.value) <= _ARRIVED * scale * np.abs(here.value)
        has_arrived = (
            is_sound & is_near & (lengths < _SHORT_LEAP) & (ends.sides * (ends.bounds - newton) > 0)
        )
        found[active[has_arrived]] = newton[has_arrived]
        going = is_sound & ~has_arrived
    return found


def _by_walks(problem: Problem, ends: Ends, origins: Parabolas) -> Floats:
    """Return the ends that walks reach. Many rows are walked as their means, and then checked."""
    if problem.size <= 4 * STAND_IN_ROWS or not (means := stand_in(problem)):
        return walked(problem, ends, origins)[0]
    estimates = descend(means, Starts(ends.samples, origins.values), 0)
    rough_ends = replace(ends, floor=estimates.sse)
    found, values = walked(means, rough_ends, _origins(means, estimates, rough_ends))
    is_open = found == ends.bounds
    if (closed := np.flatnonzero(np.isfinite(found) & ~is_open)).size:
        found[closed] += _corrections(
            problem, means, ends[closed], rough_ends[closed], values[closed]
        )
    # Detail finer than the means is worth all the rows only in a fit that the data determine.
    if (left := np.isnan(found) & ~np.isin(ends.samples, ends.samples[is_open])).any():
        found[left] = walked(problem, ends[left], origins[left])[0]
    return found


def _corrections(
    problem: Problem, means: Problem, ends: Ends, rough_ends: Ends, values: Floats
) -> Floats:
    """Return how far each end moves for the means' error in SSE, or NaN if that is large."""
    trials = descend(means, Starts(ends.samples, values), 0, held=ends.held)
    errors = (problem.sse(ends.samples, trials.values) - ends.floor) - (
        trials.sse - rough_ends.floor
    )
    before, after = (
        parabolas_at(means.model, trials, replace(rough_ends, rise=rise), trials.pinned).margin
        for rise in (ends.rise, ends.rise - errors)
    )
    return np.where(
        np.abs(errors) < _SMALL_ERROR * ends.rise, ends.sides * (after - before), np.nan
    )
