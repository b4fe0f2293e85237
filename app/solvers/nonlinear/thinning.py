"""Smaller problems that stand for one with many rows."""

from dataclasses import replace

import numpy as np

from ...arrays import TINY
from .problem import Problem

SEARCHED_ROWS = 500
"""So many means follow any curve of a few parameters, and are few enough to cost no time."""
WORTH_CONDENSING = 4 * SEARCHED_ROWS
"""With fewer rows, work on their means saves less than the check on all of them costs."""


def can_average(problem: Problem) -> bool:
    """Return whether the means of neighbouring rows have nearly the SSE of the rows themselves.

    Oscillations would average away, and with several predictors no rows are close.
    """
    return not problem.model.angles and len(problem.points) == 1


def sampled(problem: Problem, size: int) -> Problem:
    """Return about `size` rows, weighted to stand for all. Peaks get more than their share."""
    if problem.size <= size:
        return problem
    deviations = problem.response - problem.response.mean(axis=1, keepdims=True)
    deviations = np.square(deviations * problem.scales)
    chances = 1 + deviations / (deviations.mean(axis=1, keepdims=True) + TINY)
    # Jitter keeps evenly spaced rows from hiding an oscillation.
    rungs = (np.arange(size) + np.random.default_rng(0).random(size)) / size
    drawn = [ladder[:-1].searchsorted(rungs * ladder[-1]) for ladder in chances.cumsum(axis=1)]
    # The ends decide where a root or a logarithm is defined.
    cells = np.arange(problem.count)[:, None], np.hstack([drawn, problem.end_rows])
    return replace(
        problem,
        points=tuple(x[cells] for x in problem.points),
        response=problem.response[cells],
        scales=problem.scales[cells] * np.sqrt(2 * problem.size / size / chances[cells]),
    )


def condensed(problem: Problem, size: int = SEARCHED_ROWS) -> Problem:
    """Return `size` means of neighbouring rows, or a sample if the rows cannot be averaged.

    Means show a weak feature that a sample would lose in noise.
    """
    if problem.size <= size or not can_average(problem):
        return sampled(problem, size)
    cells = np.arange(problem.count)[:, None], np.argsort(problem.points[0], axis=1)
    x, y = problem.points[0][cells], problem.response[cells]
    firsts = np.append(0, np.linspace(1, problem.size - 1, size - 1).astype(int))
    largest = problem.scales.max(axis=1, keepdims=True)
    weights = np.square(problem.scales[cells] / largest)
    totals = np.add.reduceat(weights, firsts, axis=1)
    x_means = np.add.reduceat(x * weights, firsts, axis=1) / totals
    y_means = np.add.reduceat(y * weights, firsts, axis=1) / totals
    # Rounding must not move a mean past an end of the data, and so past the edge of a domain.
    x_means = x_means.clip(x[:, :1], x[:, -1:])
    return replace(problem, points=(x_means,), response=y_means, scales=largest * np.sqrt(totals))
