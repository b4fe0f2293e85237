"""Choose among parameter values that give the same curve."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from ...arrays import Floats
from ...formula.derivatives import derivative
from ...formula.evaluation import value_of
from ...formula.structure import symbols, terms, variables
from .descent import Trials
from .problem import Problem


def distinct(problem: Problem, trials: Trials, most: int) -> Trials:
    """The best few, best first. Of those that tie, only the lowest frequency is kept."""
    frequencies = _frequencies(problem, trials.values)
    left = np.argsort(trials.sse, kind="stable")[: np.count_nonzero(trials.sse < np.inf)]
    chosen: list[int] = []
    while left.size and len(chosen) < most:
        tied = problem.ties(trials.sse[left], trials.sse[left[0]])
        lowest = frequencies[left] <= frequencies[left[tied]].min() * (1 + 1e-3)
        chosen.append(left[np.argmax(tied & lowest)])
        left = left[~tied]
    return trials[np.array(chosen, dtype=np.int64)]


def tidiest(problem: Problem, values: Floats, given: Collection[str]) -> Floats:
    """The same curve with positive widths, frequencies and amplitudes, and phases near 0.

    The parameters that the user gave starts for stay as they are.
    """
    kept = [index for index, name in enumerate(problem.model.names) if name in given]
    for _ in range(2 * values.size):
        variants = np.vstack([values, *_variants(problem, values)])
        variants, sse = problem.project(variants[(variants == values)[:, kept].all(axis=1)])
        is_same = problem.ties(sse[0] + np.abs(sse - sse[0]), sse[0])
        choice = np.argmin(np.where(is_same, _untidiness(problem, variants), np.inf))
        if choice == 0:
            break
        values = variants[choice][None]
    return values


def _variants(problem: Problem, values: Floats) -> list[Floats]:
    """With up to three signs in one term changed, or a phase moved by half turns."""
    model = problem.model
    flips = {
        flipped: None
        for term, _ in terms(model.expression)
        for count in (1, 2, 3)
        for flipped in combinations([n for n in model.nonlinear_names if n in symbols(term)], count)
    }
    variants = [values * np.where(np.isin(model.names, flipped), -1, 1) for flipped in flips]
    for index, half_turn in _half_turns(problem, values).items():
        nearest = np.rint(values[0, index] / half_turn[0])
        for turns in (nearest - 1, nearest, nearest + 1):
            variants.append(values - turns * half_turn * (np.arange(values.size) == index))
    return variants


def _untidiness(problem: Problem, values: Floats) -> Floats:
    """A negative width or rate counts most, then a negative amplitude, then a large phase."""
    costs = (values < 0) * np.where(np.arange(values.shape[1]) < problem.model.linear, 1.0, 100.0)
    for index, half_turn in _half_turns(problem, values).items():
        costs[:, index] = np.log1p(np.abs(values[:, index] / half_turn)) / 100
    return np.asarray(costs.sum(axis=1).round(9))


def _half_turns(problem: Problem, values: Floats) -> dict[int, Floats]:
    """For each parameter that is a phase, the change in it that adds π to its angle."""
    half_turns = {}
    for angle in problem.model.angles:
        for name in symbols(angle):
            slope = derivative(angle, name)
            if not variables(slope) and name not in symbols(slope):
                rate = value_of(slope, problem.named(values), problem.points)
                half_turns[problem.model.names.index(name)] = np.pi / np.abs(rate).ravel()
    return half_turns


def _frequencies(problem: Problem, values: Floats) -> Floats:
    """The total angle that each set of values turns through across the data."""
    total = np.zeros(len(values))
    for angle in problem.model.angles:
        total += np.ptp(value_of(angle, problem.named(values), problem.points), axis=1)
    return total
