"""Starts for a ratio of two sums, such as polynomials, whose coefficients must nearly cancel."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...formula.algebra import multiply, subtract
from ...formula.evaluation import value_of
from ...formula.expression import Operation, Variable
from .model import prepare
from .problem import Problem

_ROUNDS = 8


def multiplied_out(problem: Problem) -> Floats:
    """For y = N/D, solve N − y·D = 0 where that is linear; otherwise there are no starts.

    Each round divides by the last D, to come nearer to the residuals in y (Sanathanan-Koerner).
    """
    ratio, names = problem.model.expression, problem.model.names
    starts = np.empty((0, len(names)))
    if not (isinstance(ratio, Operation) and ratio.operator == "/"):
        return starts
    response = Variable(len(problem.points))
    model = prepare(subtract(ratio.left, multiply(response, ratio.right)), names)
    if model.nonlinear_names:
        return starts
    points = (*problem.points, problem.response)
    linear = Problem(model, points, np.zeros(problem.size), problem.scales)
    for _ in range(_ROUNDS):
        values = linear.project(np.zeros((1, len(names))))[0]
        starts = np.vstack([starts, values])
        divisors = value_of(ratio.right, problem.named(values), problem.points)
        linear = replace(linear, scales=problem.scales / np.abs(divisors).ravel())
    return starts
