"""The result that every model returns. An undefined figure is NaN, an open end is infinite."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import nan
from typing import Protocol

import numpy as np

from ..arrays import Floats, Points, blocks
from ..formula.expression import Equation
from ..messages import Note
from .sample import Sample
from .statistics import FitStatistics


@dataclass(frozen=True)
class Parameter:
    name: str
    value: float
    standard_error: float = nan
    low: float = nan
    high: float = nan
    t: float = nan
    p: float = nan
    fixed: bool = False
    vif: float = nan


class Surface(Protocol):
    """A fitted line, curve or plane. Outside the model's domain it gives NaN, and never warns."""

    def values(self, points: Points) -> Floats: ...

    def residuals(self, points: Points, response: Floats) -> Floats: ...

    def basis(self, points: Points) -> Floats:
        """The gradient at each point, shaped (free parameters, points), and whitened.

        A column’s squared length times the variance is that of the fitted value.
        For least squares the rows are thus orthonormal over the sample, given its weights.
        """
        ...


@dataclass(frozen=True)
class NormalEquations:
    """The exact sums that a linear fit was solved from, and its exact solution."""

    terms: tuple[tuple[int, ...], ...]
    """For each parameter, the predictors that it multiplies: () is 1 and (0, 0) is x²."""
    sums: tuple[tuple[Fraction, ...], ...]
    """Σw·a·b for each pair of terms, with the response as a last term."""
    solution: tuple[Fraction, ...]


@dataclass(frozen=True)
class Link:
    """How to pass between a curve and its straight line, where x and y transform separately."""

    predictor: Callable[[Floats], Floats]
    response: Callable[[Floats], Floats]
    response_back: Callable[[Floats], Floats]


@dataclass(frozen=True)
class Linearization:
    """The straight line that stands behind a curve."""

    line: "Fit"
    predictor_labels: tuple[str, ...]
    """Such as "ln x" or "1/S"."""
    response_label: str
    back_substitution: tuple[str, ...]
    """How each parameter follows from the line, such as "a = exp(α)"."""
    link: Link | None = None


@dataclass(frozen=True)
class Fit:
    method: str
    sample: Sample
    parameters: tuple[Parameter, ...]
    surface: Surface
    equations: tuple[Equation, ...]
    """The model in its own parameters; then any equal forms that round better."""
    statistics: FitStatistics
    """Vertical residuals on the response's own scale, whatever the method minimised."""
    error_method: str = ""
    """A sentence on where the errors and intervals come from, if not the usual formulas."""
    minimises_sse: bool = True
    is_line: bool = False
    is_robust: bool = False
    """Chosen to withstand wild points, so there is no call to warn of them."""
    pearson_r: float = nan
    """Of x and y, for a line."""
    chi_squared: float | None = None
    """Where it is not the weighted SSE, as for York's line."""
    normal_equations: NormalEquations | None = None
    linearization: Linearization | None = None
    acf: float = nan
    eta_star_squared: float = nan
    alternatives: Mapping[str, "Fit"] = field(default_factory=dict)
    """The other methods on the same data. They need carry no intervals."""
    notes: tuple[Note, ...] = ()

    @property
    def r(self) -> float:
        return self.pearson_r if self.is_line else self.statistics.multiple_r

    @property
    def by_every_method(self) -> list["Fit"]:
        """This fit first, then its alternatives."""
        return [self, *self.alternatives.values()]

    @property
    def values(self) -> dict[str, float]:
        return {parameter.name: parameter.value for parameter in self.parameters}

    @cached_property
    def residuals(self) -> Floats:
        if self.statistics.sse == 0:
            return np.zeros(self.sample.size)
        return self.surface.residuals(self.sample.predictors, self.sample.response)

    @cached_property
    def fitted(self) -> Floats:
        if self.statistics.sse == 0:
            return self.sample.response
        return self.surface.values(self.sample.predictors)

    def variance_factors(self, points: Points) -> Floats:
        """The variance of the fitted value at each point, over `FitStatistics.variance`."""
        factors = np.empty(len(points[0]))
        for block in blocks(len(factors)):
            basis = self.surface.basis([column[block] for column in points])
            factors[block] = np.einsum("ij,ij->j", basis, basis)
        return factors
