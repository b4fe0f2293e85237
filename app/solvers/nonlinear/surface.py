"""A fitted expression as a `Surface`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Points, blocks
from ...formula.expression import Equation
from .model import PreparedModel
from .problem import flatten_undefined


@dataclass(frozen=True)
class CurveSurface:
    """A formula with values for its parameters."""

    equation: Equation
    model: PreparedModel

    @np.errstate(all="ignore")
    def values(self, points: Points) -> Floats:
        values = np.empty(len(points[0]))
        for block in blocks(len(values)):
            [values[block]] = self.model.value(self._free, [column[block] for column in points])
        values[np.isinf(values)] = np.nan
        return values

    @np.errstate(all="ignore")
    def residuals(self, points: Points, response: Floats) -> Floats:
        return response - self.values(points)

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        """Return the derivative by each of `model.names`, or NaN where the curve has no value."""
        columns = np.empty((len(self._free) + 1, len(points[0])))
        for row, column in zip(columns, self.model.gradient(self._free, points), strict=True):
            row[:] = column
        flatten_undefined(columns[:-1])
        return np.where(np.isfinite(columns[-1]), columns[:-1], np.nan)

    @cached_property
    def _free(self) -> Floats:
        return np.array([self.equation.values[name] for name in self.model.names])
