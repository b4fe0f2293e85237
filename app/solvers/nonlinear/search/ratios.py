"""Starts for a ratio of two sums, such as polynomials, whose coefficients must nearly cancel."""

from dataclasses import replace

import numpy as np

from ....formula.algebra import multiply, subtract
from ....formula.evaluation import value_of
from ....formula.expression import Operation, Variable
from ..model import prepare
from ..problem import Problem
from ..projection import project
from ..trials import Starts

_ROUNDS = 8


def multiplied_out(problem: Problem) -> Starts:
    """Return starts for y = N/D from N − y·D = 0 if that is linear, and otherwise none.

    Each round divides by the last D, to come nearer to the residuals in y (Sanathanan-Koerner).
    """
    ratio, names = problem.model.expression, problem.model.names
    zeros = Starts(np.arange(problem.count), np.zeros((problem.count, len(names))))
    starts = zeros[:0]
    if not (isinstance(ratio, Operation) and ratio.operator == "/"):
        return starts
    response = Variable(len(problem.points))
    model = prepare(subtract(ratio.left, multiply(response, ratio.right)), names)
    if model.nonlinear_names:
        return starts
    points = (*problem.points, problem.response)
    linear = replace(problem, model=model, points=points, response=0 * problem.response)
    for _ in range(_ROUNDS):
        values = project(linear, zeros.samples, zeros.values)[0]
        starts += Starts(zeros.samples, values)
        divisors = value_of(ratio.right, problem.named(values), problem.points)
        linear = replace(linear, scales=problem.scales / np.abs(divisors))
    return starts
