"""Smaller problems that stand for one with many rows."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from .model import PreparedModel
from .problem import Problem

STAND_IN_ROWS = 500
"""Enough means to follow any curve of a few parameters, and few enough to cost no time."""


def stand_in(problem: Problem) -> Problem | None:
    """Return means whose SSE follows that of all the rows to a few digits, if there are such."""
    return (
        condensed(problem, STAND_IN_ROWS)
        if can_average(problem.model, len(problem.points))
        else None
    )


def can_average(model: PreparedModel, predictors: int) -> bool:
    """Return whether neighbouring rows may be averaged.

    Oscillations would average away, and with several predictors no rows are close.
    """
    return not model.angles and predictors == 1


def sampled(problem: Problem, size: int) -> Problem:
    """Return about `size` rows, weighted to stand for all. Peaks get more than their share."""
    if problem.size <= size:
        return problem
    deviations = problem.response - problem.response.mean(axis=1, keepdims=True)
    deviations = np.square(deviations * problem.scales)
    chances = 1 + deviations / (deviations.mean(axis=1, keepdims=True) + 1e-300)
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


def condensed(problem: Problem, size: int) -> Problem:
    """Return `size` means of neighbouring rows, or a sample if the rows cannot be averaged.

    Means show a weak feature that a sample would lose in noise.
    """
    if problem.size <= size or not can_average(problem.model, len(problem.points)):
        return sampled(problem, size)
    x, y, scales = neighbour_means(problem.points[0], problem.response, problem.scales, size)
    return replace(problem, points=(x,), response=y, scales=scales)


def neighbour_means(x: Floats, y: Floats, scales: Floats, size: int) -> list[Floats]:
    """Return x, y and the scales of `size` means for each sample, shaped (samples, rows)."""
    count, rows = y.shape
    cells = np.arange(count)[:, None], np.argsort(x, axis=1)
    firsts = np.append(0, np.linspace(1, rows - 1, size - 1).astype(int))
    largest = scales.max(axis=1, keepdims=True)
    weights = np.square(scales[cells] / largest)
    totals = np.add.reduceat(weights, firsts, axis=1)
    x = x[cells]
    x_means, y_means = (
        np.add.reduceat(column * weights, firsts, axis=1) / totals for column in (x, y[cells])
    )
    # Rounding must not move a mean past an end of the data, and so past the edge of a domain.
    return [x_means.clip(x[:, :1], x[:, -1:]), y_means, largest * np.sqrt(totals)]
