"""Choose among parameter values that give the same curve."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from ....arrays import Floats, Mask
from ....formula.evaluation import value_of
from ..problem import Problem
from ..projection import project
from ..r_factors import restrained, squared_lengths
from ..trials import Starts, Trials
from .symmetries import symmetries_of

ROUGHLY_TIED = 1e-7
"""The share of SSE by which descents to one minimum may differ before they are polished."""
_ALIKE = 1e-3
"""Unpolished values or frequencies that differ by less than this share may be the same."""
_ONE_CURVE = 1e-8
"""The share of a curve's squares by which another may miss it and be the same: four digits."""


def distinct(problem: Problem, trials: Trials, most: int) -> Trials:
    """Return each sample's best few trials in order. Of a tie, the lowest frequency is kept."""
    left = trials[np.argsort(trials.sse, kind="stable")[: np.count_nonzero(trials.sse < np.inf)]]
    chosen = left[:0]
    for _ in range(most):
        samples = left.samples
        tied = problem.ties(
            samples, left.sse, left.least(left.sse, problem.count)[samples] * (1 + ROUGHLY_TIED)
        )
        is_choice = tied
        if problem.model.angles:
            turns = np.where(tied, _turns(problem, left), np.inf)
            is_choice = tied & (turns <= left.least(turns, problem.count)[samples] * (1 + _ALIKE))
        chosen += left[is_choice].firsts()
        if not (left := left[~tied]):
            break
    return chosen


def tidiest(problem: Problem, best: Trials, others: Starts, given: Collection[str]) -> Starts:
    """Return the same curves as `best`, by the values that a reader would expect.

    `others` may be the same curves too. The parameters that were `given` a start stay as they are.
    """
    kept = np.isin(problem.model.names, list(given))
    tidy = Starts(best.samples, best.values)
    for _ in range(2 * kept.size):
        same = _same_curves(problem, best, tidy + _variants(problem, tidy) + others)
        own = best.values[best.samples.searchsorted(same.samples)]
        same = tidy + same[(same.values == own)[:, kept & ~problem.model.is_linear].all(axis=1)]
        costs = _untidiness(problem, same)
        chosen = same[np.argsort(costs, kind="stable")].firsts()
        if np.array_equal(chosen.values, tidy.values):
            break
        tidy, others = chosen, others[:0]
    return tidy


def wrapped(problem: Problem, best: Trials, given: Collection[str]) -> Starts:
    """Return the trials that have whole turns in a phase, with the turns taken out."""
    values = best.values.copy()
    for index, half_turn in _half_turns(problem, values).items():
        if problem.model.names[index] not in given:
            values[:, index] -= 2 * half_turn * np.rint(values[:, index] / (2 * half_turn))
    moved = Starts(best.samples, values)[(values != best.values).any(axis=1)]
    return _same_curves(problem, best, moved) if moved else moved


def equivalents(problem: Problem, best: Trials, others: Starts) -> Starts:
    """Return other values for each best curve, if they differ by more than order or sign."""
    plain = Starts(best.samples, best.values)
    same = _same_curves(problem, best, _variants(problem, plain) + others)
    own = best[best.samples.searchsorted(same.samples)]
    compared = ~problem.model.is_phase
    sizes, own_sizes = np.abs(same.values[:, compared]), np.abs(own.values[:, compared])
    slack = _ALIKE * own_sizes + _blur(problem, own)[:, compared]
    gaps = np.abs(np.sort(sizes) - np.sort(own_sizes))
    differs = (gaps > np.take_along_axis(slack, own_sizes.argsort(), axis=1)).any(axis=1)
    is_alias = ~np.isclose(_turns(problem, same), _turns(problem, own), rtol=_ALIKE)
    same = same[differs & ~is_alias]
    return same[np.argsort(_untidiness(problem, same), kind="stable")].firsts()


def _blur(problem: Problem, trials: Trials) -> Floats:
    """Return how far each value can be from its minimum, with an SSE that still ties."""
    solvable, sizes = restrained(trials.r_factors, np.zeros_like(trials.pinned))
    spreads = np.sqrt(np.square(np.linalg.inv(solvable[:, :-1, :-1])).sum(axis=2)) / sizes
    blur = 1e-3 * np.sqrt(trials.sse) + 1e4 * problem.resolution[trials.samples]
    return np.asarray(spreads * blur[:, None])


def _same_curves(problem: Problem, best: Trials, candidates: Starts) -> Starts:
    """Return the candidates that give their sample's best curve, once they are projected."""
    is_usable = np.isin(candidates.samples, best.samples)
    candidates = candidates[is_usable & problem.within(candidates.samples, candidates.values)]
    samples, own = candidates.samples, best[best.samples.searchsorted(candidates.samples)]
    values, sse = project(problem, samples, candidates.values)
    gap = np.abs(sse - own.sse) - own.rounding()
    is_tied = problem.ties(samples, own.sse + gap, own.sse)
    same, own = Starts(samples, values)[is_tied], own[is_tied]
    return same[_coincide(problem, same, own)]


def _coincide(problem: Problem, first: Starts, second: Starts) -> Mask:
    """Return whether the curves are the same. One SSE does not show it, on symmetrical data."""
    outline = [x[first.samples] for x in problem.outline]
    one, other = (
        value_of(problem.model.expression, problem.named(each.values), outline)
        + np.zeros_like(outline[0])
        for each in (first, second)
    )
    return squared_lengths(one - other) <= _ONE_CURVE * squared_lengths(other)


def _variants(problem: Problem, starts: Starts) -> Starts:
    """Return the values with signs changed, two exchanged, or a phase moved by half turns."""
    values = starts.values
    variants = [values * signs for signs in symmetries_of(problem.model).flips]
    for pair in combinations(np.flatnonzero(~problem.model.is_linear), 2):
        variants.append(values.copy())
        variants[-1][:, pair] = values[:, pair[::-1]]
    for index, half_turn in _half_turns(problem, values).items():
        nearest = np.rint(values[:, index] / half_turn)
        for turns in (nearest - 1, nearest, nearest + 1):
            variants.append(values.copy())
            variants[-1][:, index] -= turns * half_turn
    samples = np.tile(starts.samples, len(variants))
    return Starts(samples, np.reshape(variants, (len(samples), values.shape[1])))


def _untidiness(problem: Problem, starts: Starts) -> Floats:
    """Return a cost: most for values against their names, then negative ones, then a phase."""
    values, symmetries = starts.values, symmetries_of(problem.model)
    costs = (values < 0) @ symmetries.sign_costs
    for greater, lesser in symmetries.named_orders:
        costs += 1e9 * (values[:, greater] < values[:, lesser])
    for index, half_turn in _half_turns(problem, values).items():
        costs += np.log1p(np.abs(values[:, index] / half_turn)) / 100
    return np.asarray(costs.round(5))


def _half_turns(problem: Problem, values: Floats) -> dict[int, Floats]:
    """Return, for each parameter that is a phase, the change that adds π to its angle."""
    named = problem.named(values)
    return {
        problem.model.names.index(name): np.pi / np.abs(value_of(rate, named, ())).ravel()
        for name, rate in problem.model.phases.items()
    }


def _turns(problem: Problem, starts: Starts) -> Floats:
    """Return the total angle that each set of values turns through across the data."""
    total = np.zeros(len(starts))
    outline = [x[starts.samples] for x in problem.outline]
    for angle in problem.model.angles:
        total += np.ptp(value_of(angle, problem.named(starts.values), outline), axis=1)
    return total
