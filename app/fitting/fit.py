"""The result that every model returns. An undefined figure is NaN, an open end is infinite."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from math import nan
from typing import Any, Protocol, TypeVar

import numpy as np

from ..arrays import Floats, Points, blocks
from ..formula.expression import Equation, Expression
from ..messages import Note
from .covariance import Covariance, Distribution
from .sample import Sample
from .statistics import FitStatistics

Kind = TypeVar("Kind", bound="Fit")
Found = TypeVar("Found")


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    standard_error: float = nan
    low: float = nan
    high: float = nan
    t: float = nan
    p: float = nan
    fixed: bool = False
    vif: float = nan


def wald_estimate(
    name: str, value: float, standard_error: float, distribution: Distribution
) -> Estimate:
    """With the interval and the test that follow from a standard error."""
    margin = distribution.critical_value * standard_error
    t = value / standard_error if standard_error else nan
    return Estimate(
        name, value, standard_error, value - margin, value + margin, t, distribution.p_value(t)
    )


class Surface(Protocol):
    """A fitted line, curve or plane. Outside the model's domain it gives NaN, and never warns."""

    def values(self, points: Points) -> Floats: ...

    def residuals(self, points: Points, response: Floats) -> Floats: ...

    def gradient(self, points: Points) -> Floats:
        """The derivative by each of the surface's own coefficients, a row each."""
        ...


def _same(values: Floats) -> Floats:
    return values


@dataclass(frozen=True)
class Link:
    """How to pass between a curve and its straight line, where x and y transform separately."""

    predictor: Callable[[Floats], Floats] = _same
    response: Callable[[Floats], Floats] = _same
    response_back: Callable[[Floats], Floats] = _same


@dataclass(frozen=True, kw_only=True)
class Fit:
    method: str
    sample: Sample
    parameters: tuple[Estimate, ...]
    surface: Surface
    covariance: Covariance
    equations: tuple[Equation, ...]
    """The model in its own parameters; then any equal forms that round better."""
    statistics: FitStatistics
    """Of vertical residuals on the response's own scale, whatever the method minimised."""
    error_method: str = ""
    """A sentence on where the errors and intervals come from, if not the usual formulas."""
    alternatives: Mapping[str, "Fit"] = field(default_factory=dict)
    """The other methods on the same data. They need carry no intervals."""
    findings: tuple[object, ...] = ()
    """Results that are particular to the model or the method, each of a type of its own."""
    notes: tuple[Note, ...] = ()

    @property
    def r(self) -> float:
        return self.statistics.multiple_r

    @property
    def chi_squared(self) -> float:
        """NaN without error bars."""
        weighting = self.sample.weighting
        if weighting is None or weighting.errors is None:
            return nan
        return self.statistics.weighted_by(weighting.mean)

    @property
    def reading_deviation(self) -> float:
        """That of one new reading of weight 1."""
        return self.statistics.deviation

    def reading_deviations(self, points: Points) -> Floats:
        """The same at each point, unless the method lets it vary."""
        return np.full(len(points[0]), self.reading_deviation)

    @property
    def error_scale(self) -> tuple["Fit", Link]:
        """The fit on the scale where its errors are taken to be normal, and the way there."""
        return self, Link()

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

    @np.errstate(all="ignore")
    def mean_variances(self, points: Points) -> Floats:
        """The variance of the fitted value at each point."""
        lengths = self._squared_lengths(self.covariance.surface_factor, points)
        return np.asarray(np.square(self.covariance.scale) * lengths)

    def finding(self, kind: type[Found]) -> Found | None:
        return next((found for found in self.findings if isinstance(found, kind)), None)

    def as_kind(self, kind: type[Kind], **changes: Any) -> Kind:
        """As a more particular kind of fit, given what that kind adds."""
        return kind(**{each.name: getattr(self, each.name) for each in fields(self)} | changes)

    @np.errstate(all="ignore")
    def _squared_lengths(self, factor: Floats, points: Points) -> Floats:
        lengths = np.empty(len(points[0]))
        for block in blocks(len(lengths)):
            moves = factor @ self.surface.gradient([column[block] for column in points])
            lengths[block] = np.einsum("ij,ij->j", moves, moves)
        return lengths


@dataclass(frozen=True, kw_only=True)
class LeastSquaresFit(Fit):
    """One that minimises SSE, and so has leverages, AICc and F tests."""

    whitener: Floats
    """Makes the surface's gradient orthonormal over the sample, given its weights."""

    @np.errstate(all="ignore")
    def basis(self, points: Points) -> Floats:
        return self.whitener @ self.surface.gradient(points)

    def leverages(self, points: Points) -> Floats:
        """That a row of weight 1 has at each point."""
        return self._squared_lengths(self.whitener, points)


@dataclass(frozen=True, kw_only=True)
class LineFit(Fit):
    """A straight line, by any method."""

    pearson_r: float

    @property
    def r(self) -> float:
        return self.pearson_r

    @property
    def intercept(self) -> Estimate:
        return self.parameters[0]

    @property
    def slope(self) -> Estimate:
        return self.parameters[1]


@dataclass(frozen=True)
class NormalEquations:
    """The exact sums that a linear fit was solved from, and its exact solution."""

    terms: tuple[tuple[int, ...], ...]
    """For each parameter, the predictors that it multiplies: () is 1 and (0, 0) is x²."""
    sums: tuple[tuple[Fraction, ...], ...]
    """Σw·a·b for each pair of terms, with the response as a last term."""
    solution: tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class ExactFit(Fit):
    """One solved exactly from sums, whose working can be shown."""

    normal_equations: NormalEquations


@dataclass(frozen=True, kw_only=True)
class LinearFit(ExactFit, LeastSquaresFit):
    """Least squares for a model that is linear in its parameters."""


@dataclass(frozen=True, kw_only=True)
class LeastSquaresLine(LineFit, LinearFit):
    pass


@dataclass(frozen=True, kw_only=True)
class RobustLine(LineFit):
    """Chosen to withstand wild points, so there is no call to warn of them."""


@dataclass(frozen=True, kw_only=True)
class LinearizedFit(Fit):
    """A curve found from a straight line through transformed data."""

    line: LinearFit
    predictor_labels: tuple[str, ...]
    """Such as "ln x" or "1/S"."""
    response_label: str
    back_substitution: tuple[str, ...]
    """How each parameter follows from the line, such as "a = exp(α)"."""
    link: Link | None = None
    """None where the line's axes mix x and y."""
    from_coefficient: Mapping[str, Expression] = field(default_factory=dict)
    """Each parameter that one of the line's coefficients gives, as a formula in that one."""

    @property
    def error_scale(self) -> tuple[Fit, Link]:
        return (self.line, self.link) if self.link else super().error_scale
