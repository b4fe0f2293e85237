"""Smaller problems that stand for one with many rows."""

from dataclasses import replace

import numpy as np

from .problem import Problem


def sampled(problem: Problem, size: int) -> Problem:
    """About `size` rows, weighted to stand for all. Peaks get more than their share."""
    if problem.size <= size:
        return problem
    deviations = np.square((problem.response - problem.response.mean()) * problem.scales)
    chances = 1 + deviations / (deviations.mean() or 1)
    ladder = chances.cumsum()
    # Jitter keeps evenly spaced rows from hiding an oscillation.
    rungs = (np.arange(size) + np.random.default_rng(0).random(size)) * (ladder[-1] / size)
    # The ends decide where a root or a logarithm is defined.
    drawn = np.append(ladder[:-1].searchsorted(rungs), problem.end_rows)
    rows, repeats = np.unique(drawn, return_counts=True)
    return replace(
        problem,
        points=tuple(column[rows] for column in problem.points),
        response=problem.response[rows],
        scales=problem.scales[rows] * np.sqrt(repeats / chances[rows]),
    )


def condensed(problem: Problem, size: int) -> Problem:
    """Means of neighbouring rows, which show a weak feature that a sample would lose in noise.

    Oscillations would average away, and with several predictors no rows are close: sample those.
    """
    if problem.size <= size or problem.model.angles or len(problem.points) > 1:
        return sampled(problem, size)
    order = np.argsort(problem.points[0])
    firsts = np.append(0, np.linspace(1, problem.size - 1, size - 1).astype(int))
    largest = problem.scales.max()
    weights = np.square(problem.scales[order] / largest)
    totals = np.add.reduceat(weights, firsts)
    x, y = (
        np.add.reduceat(column[order] * weights, firsts) / totals
        for column in (problem.points[0], problem.response)
    )
    return replace(problem, points=(x,), response=y, scales=largest * np.sqrt(totals))
