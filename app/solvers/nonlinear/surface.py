"""A fitted expression as a `Surface`."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Points, blocks
from ...formula.evaluation import evaluate
from ...formula.expression import Equation
from .model import PreparedModel
from .problem import flatten_undefined


@dataclass(frozen=True)
class CurveSurface:
    equation: Equation
    model: PreparedModel

    def values(self, points: Points) -> Floats:
        values = np.empty(len(points[0]))
        for block in blocks(len(values)):
            values[block] = evaluate(self.equation, [column[block] for column in points])
        values[np.isinf(values)] = np.nan
        return values

    @np.errstate(all="ignore")
    def residuals(self, points: Points, response: Floats) -> Floats:
        return response - self.values(points)

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        """By each of `model.names`."""
        values = np.array([self.equation.values[name] for name in self.model.names])
        columns = np.array(np.broadcast_arrays(points[0], *self.model.gradient(values, points))[1:])
        flatten_undefined(columns[:-1])
        return np.where(np.isfinite(columns[-1]), columns[:-1], np.nan)
