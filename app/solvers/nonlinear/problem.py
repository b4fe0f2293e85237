"""A model and its data, evaluated for a batch of parameter values at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, Mask, blocks
from ...formula.evaluation import Program, value_of
from .model import Model
from .triangles import solve, squared_lengths, triangulate

Constraint = Callable[[Mapping[str, Floats]], Mask]

_ROUNDING = 1e-15


@dataclass(frozen=True)
class Problem:
    """Values are shaped (batch, parameters). An SSE is infinite where the model is undefined."""

    model: Model
    points: tuple[Floats, ...]
    response: Floats
    scales: Floats
    """What each residual is multiplied by: the root of its weight, over the size of y."""
    allows: Constraint | None = None

    @property
    def size(self) -> int:
        return len(self.response)

    @cached_property
    def resolution(self) -> float:
        """The length of the residuals that rounding alone leaves."""
        return _ROUNDING * float(np.linalg.norm(self.response * self.scales))

    @cached_property
    def end_rows(self) -> list[int]:
        """Those with the least and the greatest value of each predictor."""
        return [int(end) for column in self.points for end in (column.argmin(), column.argmax())]

    @cached_property
    def outline(self) -> list[Floats]:
        """A few points that span the data, with both ends of each predictor. Each is one row."""
        rows = [*self.end_rows, *range(0, self.size, self.size // 8 + 1)]
        return [column[None, rows] for column in self.points]

    def noise(self, sse: Floats) -> Floats:
        """A change in SSE too small to be told from rounding."""
        return self.resolution * (self.resolution + np.sqrt(sse / self.size))

    def ties(self, sse: Floats, best: float) -> Mask:
        return sse <= best * (1 + 1e-8) + 1e-24 * (self.resolution / _ROUNDING) ** 2

    def named(self, values: Floats) -> dict[str, Floats]:
        """Each parameter as a column, ready to broadcast against rows."""
        return dict(zip(self.model.names, values.T[:, :, None], strict=True))

    def project(self, values: Floats, held: Mask | None = None) -> tuple[Floats, Floats]:
        """The values with their linear parameters made best for the others, and their SSE."""
        linear = self.model.linear
        triangles = self._triangles(self.model.linear_parts, linear, values)
        columns, residuals = triangles[:, :, :-1], triangles[:, :, -1]
        values = values.copy()
        kept = np.zeros((len(values), linear))
        if held is not None:
            held = held[:, :linear]
            kept[held] = values[:, :linear][held]
            residuals -= np.matvec(columns, kept)
        steps = solve(triangles, held)[0] if linear else kept
        values[:, :linear] = kept + steps
        return values, self._sse(values, residuals - np.matvec(columns, steps))

    def linearize(self, values: Floats) -> tuple[Floats, Floats]:
        """The triangle of [Jacobian, residuals] at each of the values, and their SSE."""
        triangles = self._triangles(self.model.gradient, values.shape[1], values)
        return triangles, self._sse(values, triangles[:, :, -1])

    def sse(self, values: Floats) -> Floats:
        """The SSE alone, which costs a fraction of a triangle."""
        total = np.zeros(len(values))
        for rows in blocks(self.size):
            points = [column[rows] for column in self.points]
            for index, each in enumerate(values):
                named = dict(zip(self.model.names, each, strict=True))
                fitted = value_of(self.model.expression, named, points)
                total[index] += squared_lengths((self.response[rows] - fitted) * self.scales[rows])
        return total

    def _sse(self, values: Floats, residuals: Floats) -> Floats:
        sse = squared_lengths(residuals)
        sse[~np.isfinite(values).all(axis=1)] = np.inf
        if self.allows is not None:
            sse[~self.allows(self.named(values))[:, 0]] = np.inf
        return sse

    def _triangles(self, program: Program, width: int, values: Floats) -> Floats:
        if len(values) * self.size <= BLOCK_ROWS:
            return self._block(program, width, values, slice(None))
        triangles = np.empty((len(values), width + 1, width + 1))
        for batch in blocks(len(values), max(1, BLOCK_ROWS // self.size)):
            parts = [self._block(program, width, values[batch], rows) for rows in blocks(self.size)]
            triangles[batch] = triangulate(np.hstack(parts).mT) if parts[1:] else parts[0]
        return triangles

    def _block(self, program: Program, width: int, values: Floats, rows: slice) -> Floats:
        response, scales = self.response[rows], self.scales[rows]
        *slopes, fitted = program(values.T[:, :, None], [column[rows] for column in self.points])
        columns = np.empty((len(values), width + 1, len(response)))
        for index, column in enumerate([*slopes, response - fitted]):
            np.multiply(column, scales, out=columns[:, index])
        if program is self.model.gradient:
            flatten_undefined(columns[:, :-1])
        if len(response) <= width:
            columns = np.pad(columns, ((0, 0), (0, 0), (0, width + 1)))
        return triangulate(columns)


def flatten_undefined(slopes: Floats) -> None:
    """Where a model has a value, a slope such as 0·ln 0 or ∞/∞ marks a plateau: make it 0."""
    finite = np.isfinite(slopes)
    if not finite.all():
        slopes[~finite] = 0
