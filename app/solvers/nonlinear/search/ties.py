"""Choose among parameter values that give the same curve."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np

from ....arrays import Floats
from ....formula.evaluation import value_of
from ....formula.expression import Symbol
from ....formula.structure import factors, symbols, terms, variables
from ..descent import project
from ..model import PreparedModel
from ..problem import Problem
from ..r_factors import regularized, squared_lengths
from ..trials import Starts, Trials

ROUGHLY_TIED = 1e-7
"""The share of SSE by which descents to one minimum may differ before they are polished."""
_ALIKE = 1e-3
"""Unpolished values or frequencies that differ by less than this share may be the same."""
_ONE_CURVE = 1e-8
"""The share of a curve's squares by which another may miss it and be the same: four digits."""
_TIED_EXACTLY = 1e4
"""Values of an exact fit that move the curve by fewer roundings of y cannot be told apart."""
_AGAINST_NAMES, _FREQUENCY, _AMPLITUDE, _RATE, _OFFSET, _PHASE = 1e9, 1e6, 1e4, 100, 1, 0.01
"""How much it puzzles a reader to see two values against their names, a negative value of each
kind, or a large phase. Only the order of these costs counts."""
_NAMED_ABOVE = (
    r"(\w*)top(\w*) \1(bottom|bot|base|baseline)\2",
    r"(\w*)(?:max|maximum)(\w*) \1(min|minimum)\2",
    r"(\w*)upper(\w*) \1lower\2",
    r"(\w*)(?:high|hi)(\w*) \1(low|lo)\2",
    r"(k_?)fast \1slow",
    r"(k_?)(a|abs) \1(e|el|elim)",
)
"""Two names, of which a reader expects the first to be the greater, as in "y_max y_min"."""


def distinct(problem: Problem, trials: Trials, most: int) -> Trials:
    """Return each sample's best few trials in order. Of a tie, the lowest frequency is kept."""
    left = trials[np.argsort(trials.sse, kind="stable")[: np.count_nonzero(trials.sse < np.inf)]]
    chosen = left[:0]
    for _ in range(most):
        least = left.least(left.sse, problem.count)[left.samples]
        is_choice = is_tied = problem.ties(left.samples, left.sse, least * (1 + ROUGHLY_TIED))
        if problem.model.angles:
            turns = np.where(is_tied, _turns(problem, left), np.inf)
            fewest = left.least(turns, problem.count)[left.samples]
            is_choice = is_tied & (turns <= fewest * (1 + _ALIKE))
        chosen += left[is_choice].firsts()
        left = left[~is_tied]
        if not left:
            break
    return chosen


def tidiest(problem: Problem, best: Trials, others: Starts, given: Collection[str]) -> Starts:
    """Return the same curves as `best`, by the values that a reader would expect.

    `others` may be the same curves too. The parameters that were `given` a start stay as they are.
    """
    is_kept = np.isin(problem.model.names, list(given)) & ~problem.model.is_linear
    tidy = Starts(best.samples, best.values)
    for _ in range(2 * is_kept.size):
        same = _same_curves(problem, best, tidy + _variants(problem, tidy) + others)
        own = best.values[best.samples.searchsorted(same.samples)]
        same = tidy + same[(same.values == own)[:, is_kept].all(axis=1)]
        chosen = same.best_by(_untidiness(problem, same))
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
    same = _same_curves(problem, best, _variants(problem, best) + others)
    own = best[best.samples.searchsorted(same.samples)]
    compared = ~problem.model.is_phase
    sizes, own_sizes = np.abs(same.values[:, compared]), np.abs(own.values[:, compared])
    slack = _ALIKE * own_sizes + _blur(problem, own)[:, compared]
    gaps = np.abs(np.sort(sizes) - np.sort(own_sizes))
    differs = (gaps > np.take_along_axis(slack, own_sizes.argsort(), axis=1)).any(axis=1)
    is_alias = ~np.isclose(_turns(problem, same), _turns(problem, own), rtol=_ALIKE)
    same = same[differs & ~is_alias]
    return same.best_by(_untidiness(problem, same))


def _blur(problem: Problem, trials: Trials) -> Floats:
    """Return how far each value can be from its minimum, with an SSE that still ties."""
    solvable, sizes = regularized(trials.r_factors, np.zeros_like(trials.pinned))
    spreads = np.linalg.norm(np.linalg.inv(solvable[:, :-1, :-1]), axis=2) / sizes
    blur = _ALIKE * np.sqrt(trials.sse) + _TIED_EXACTLY * problem.resolution[trials.samples]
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
    # On symmetrical data, two different curves can have one SSE.
    theirs, ours = (problem.on_outline(problem.model.expression, each) for each in (same, own))
    return same[squared_lengths(theirs - ours) <= _ONE_CURVE * squared_lengths(ours)]


def _variants(problem: Problem, starts: Starts) -> Starts:
    """Return the values with signs changed, two exchanged, or a phase moved by half turns."""
    values = starts.values
    variants = [values * signs for signs in _sign_changes(problem.model)]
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


@lru_cache(maxsize=64)
def _sign_changes(model: PreparedModel) -> list[Floats]:
    """Return the signs to multiply the values by, with up to three in one term changed."""
    changed = dict.fromkeys(
        some
        for term, _ in terms(model.expression)
        for count in (1, 2, 3)
        for some in combinations([n for n in model.nonlinear_names if n in symbols(term)], count)
    )
    return [np.where(np.isin(model.names, some), -1.0, 1.0) for some in changed]


def _untidiness(problem: Problem, starts: Starts) -> Floats:
    """Return how much each set of values would puzzle a reader, rounded so that equals tie."""
    values, (sign_costs, named_orders) = starts.values, _expectations(problem.model)
    costs = (values < 0) @ sign_costs
    for greater, lesser in named_orders:
        costs += _AGAINST_NAMES * (values[:, greater] < values[:, lesser])
    for index, half_turn in _half_turns(problem, values).items():
        costs += _PHASE * np.log1p(np.abs(values[:, index] / half_turn))
    return np.asarray(costs.round(5))


@lru_cache(maxsize=64)
def _expectations(model: PreparedModel) -> tuple[Floats, list[tuple[int, int]]]:
    """Return the cost of each parameter's being negative, and the pairs that names put in order."""
    multiplied = [each for term, _ in terms(model.expression) for each in factors(term)]
    widths = {part.name for part, power in multiplied if isinstance(part, Symbol) and power < 0}
    frequencies = {name for angle in model.angles for name in symbols(angle)}

    def sign_cost(name: str, slope_varies: bool) -> float:
        if name in model.phases:
            return 0
        if name not in model.nonlinear_names:
            return _AMPLITUDE if slope_varies else _OFFSET
        return _FREQUENCY if name in frequencies | widths else _RATE

    costs = map(sign_cost, model.names, (bool(variables(slope)) for slope in model.slopes))
    named_orders = [
        (first, second)
        for (first, greater), (second, lesser) in permutations(enumerate(model.names), 2)
        if any(re.fullmatch(pattern, f"{greater} {lesser}".lower()) for pattern in _NAMED_ABOVE)
    ]
    return np.fromiter(costs, float), named_orders


def _half_turns(problem: Problem, values: Floats) -> dict[int, Floats]:
    """Return, for each parameter that is a phase, the change that adds π to its angle."""
    named = problem.named(values)
    return {
        problem.model.names.index(name): np.pi / np.abs(value_of(rate, named, ())).ravel()
        for name, rate in problem.model.phases.items()
    }


def _turns(problem: Problem, starts: Starts) -> Floats:
    """Return the total angle that each set of values turns through across the data."""
    spans = (np.ptp(problem.on_outline(angle, starts), axis=1) for angle in problem.model.angles)
    return sum(spans, np.zeros(len(starts)))
