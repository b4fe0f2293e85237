"""The result that every model returns. An undefined figure is NaN, and an open end is infinite."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan
from typing import Protocol, final

import numpy as np

from ..arrays import Floats, Points, blocks
from ..formula.expression import Equation, Expression
from ..messages import Note
from ..rounding import RELIABLE_DIGITS
from .covariance import Covariance, Distribution
from .family import Family
from .glm import Dispersion, GlmFamily
from .links import Link
from .parts import (
    Agreement,
    MannKendall,
    Monomial,
    NormalDistances,
    NormalEquations,
    Scatter,
    StationaryPoint,
)
from .sample import Sample
from .statistics import FitStatistics

DevianceRises = Callable[[Sequence[Collection[str]]], Floats]
"""Gives how much the deviance rises when each set of parameters is held at 0."""

_ITERATED_DIGITS = 10
"""An iterative solver stops when about this many digits have settled."""


@dataclass(frozen=True)
class Estimate:
    """A parameter or a derived quantity, with its confidence interval and its test against 0."""

    name: str
    value: float
    standard_error: float = nan
    low: float = nan
    high: float = nan
    t: float = nan
    p: float = nan
    fixed: bool = False
    vif: float = nan
    is_profiled: bool = False
    """Whether `t` is the signed root of a likelihood-ratio test, which the interval inverts."""


def wald_estimate(
    name: str, value: float, standard_error: float, distribution: Distribution
) -> Estimate:
    """Return an estimate with the interval and the test that follow from its standard error."""
    margin = distribution.critical_value * standard_error
    t = value / standard_error if standard_error else nan
    return Estimate(
        name, value, standard_error, value - margin, value + margin, t, distribution.p_value(t)
    )


class Surface(Protocol):
    """A fitted line, curve or plane. Outside the model's domain it gives NaN, and never warns."""

    def values(self, points: Points) -> Floats:
        """Return the mean of the response at each point."""
        ...

    def residuals(self, points: Points, response: Floats) -> Floats:
        """Return the response less the mean at each point."""
        ...

    def gradient(self, points: Points) -> Floats:
        """Return the mean's derivative by each of the surface's own coefficients, a row each."""
        ...


@dataclass(frozen=True)
class Linearized:
    """The straight line through transformed data from which a curve was found."""

    line: "Fit"
    predictor_labels: tuple[str, ...]
    """What the line's predictors are called, such as "ln x" or "1/S"."""
    response_label: str
    back_substitution: tuple[str, ...]
    """How each parameter follows from the line, such as "a = exp(α)"."""
    link: Link | None = None
    """The way between the curve's axes and the line's, or None if those mix x and y."""
    from_coefficient: Mapping[str, Expression] = field(default_factory=dict)
    """Each parameter that one of the line's coefficients gives, as a formula in that one."""


@dataclass(frozen=True)
class Glm:
    """What only a generalized linear model has, as of yes/no outcomes or of counts."""

    family: GlmFamily
    linear_predictor: Expression
    on_link_scale: Surface
    """The link of the mean, on whose scale the intervals of predictions are made."""
    dispersion: Dispersion
    is_separated: bool
    """Whether the predictors split the outcomes perfectly, so that the estimates are Firth's."""
    deviance_rises: DevianceRises | None = None
    """It is None for a model that is too large to refit, for one group of a joint fit, and with
    any but the usual errors."""


@final
@dataclass(frozen=True, kw_only=True)
class Fit:
    """A model fitted to one sample, by any method, alone or as one group of a joint fit."""

    method: str
    sample: Sample
    parameters: tuple[Estimate, ...]
    surface: Surface
    covariance: Covariance
    equations: tuple[Equation, ...]
    """The model in its own parameters; then any equal forms that round better."""
    statistics: FitStatistics
    """These come from the vertical residuals on y's own scale, whatever the method minimised."""
    whitener: Floats
    """The factor of the usual covariance. It makes the weighted gradient orthonormal."""
    terms: tuple[Monomial, ...] = ()
    """The term that each parameter multiplies. A fit that is not linear least squares has none."""
    error_method: str = ""
    """A sentence on where the errors and intervals come from, if not the usual formulas."""
    alternatives: Mapping[str, "Fit"] = field(default_factory=dict)
    """The other methods on the same data. They need carry no intervals."""
    notes: tuple[Note, ...] = ()

    # These tell what kind of fit it is. Only the file in each layer that chooses among the parts
    # reads them, and tests/invariants/test_kinds.py lists those files.
    is_least_squares: bool = True
    """Whether the fit minimises its deviance, and so has leverages, AICc and F tests."""
    normal_equations: NormalEquations | None = None
    """The exact sums, if the fit was solved from them, so that its working can be shown."""
    pearson_r: float | None = None
    """The correlation of x and y, which only a straight line has, by any method."""
    linearized: Linearized | None = None
    linked: "tuple[Fit, Link] | None" = None
    """The fit on the scale of ln y or 1/y, if this group was joined to others there."""
    background: FitStatistics | None = None
    """The statistics of a sloping baseline alone, against which the effect of peaks is tested."""
    is_robust: bool = False
    """Whether the method withstands wild points, so that there is no call to warn of them."""
    observation_scatter: Scatter | None = None
    york_chi_squared: float | None = None
    """The misfit of a line with error bars in both x and y."""
    agreement: Agreement | None = None
    mann_kendall: MannKendall | None = None
    normal_distances: NormalDistances | None = None
    stationary_point: StationaryPoint | None = None
    glm: Glm | None = None

    @property
    def family(self) -> Family:
        return self.statistics.family

    @property
    def is_exact(self) -> bool:
        """Whether it was solved in exact arithmetic, so that all 15 digits are right."""
        return self.normal_equations is not None

    @property
    def is_line(self) -> bool:
        """Whether it is a straight line, with an `intercept` and a `slope`."""
        return self.pearson_r is not None

    @property
    def sure_digits(self) -> int:
        """How many of a figure's digits the solver vouches for."""
        return RELIABLE_DIGITS if self.is_exact else _ITERATED_DIGITS

    @property
    def passes_through_origin(self) -> bool:
        """Whether it is a linear model whose intercept is fixed at 0."""
        return self.is_exact and self.intercept.fixed and self.intercept.value == 0

    @property
    def intercept(self) -> Estimate:
        return self.parameters[0]

    @property
    def slope(self) -> Estimate:
        return self.parameters[1]

    @property
    def values(self) -> dict[str, float]:
        return {parameter.name: parameter.value for parameter in self.parameters}

    @property
    def r(self) -> float:
        """Pearson's correlation for a straight line, and otherwise the root of R²."""
        return self.statistics.multiple_r if self.pearson_r is None else self.pearson_r

    @property
    def chi_squared(self) -> float:
        """The sum of the squared residuals in units of their error bars, or NaN without any."""
        if self.york_chi_squared is not None:
            return self.york_chi_squared
        weighting = self.sample.weighting
        if weighting is None or weighting.errors is None:
            return nan
        return self.statistics.weighted_by(weighting.mean)

    @property
    def observation_deviation(self) -> float:
        """The standard deviation of a new observation whose weight is 1.

        It is NaN for a probability or a rate, which is asked of the curve and is not measured.
        """
        if self.glm:
            return nan
        return (
            self.observation_scatter.deviation
            if self.observation_scatter
            else self.statistics.deviation
        )

    def observation_deviations(self, points: Points) -> Floats:
        """Return the standard deviation of a new observation of weight 1 at each point."""
        if self.observation_scatter and self.observation_scatter.is_proportional:
            shares = np.abs(points[0]) / self.sample.predictors[0].mean()
            return np.asarray(self.observation_scatter.deviation * shares)
        return np.full(len(points[0]), self.observation_deviation)

    @property
    def error_scale(self) -> tuple["Fit", Link]:
        """The fit on the scale where its deviance was minimised, and the link to that scale."""
        if self.linearized and self.linearized.link:
            return self.linearized.line, self.linearized.link
        return self.linked or (self, Link())

    @property
    def interval_scale(self) -> tuple["Fit", Link]:
        """The fit on the scale where its predictions have normal errors, and the link to it."""
        if self.glm:
            return replace(self, surface=self.glm.on_link_scale), self.family.link
        return self.error_scale

    @property
    def shared(self) -> tuple[str, ...]:
        """The parameters that this group has in common with the others of a joint fit."""
        joint = self.error_scale[0].statistics.joint
        return joint.shared if joint else ()

    @property
    def with_shared_fixed(self) -> "Fit":
        """One group of a joint fit as a problem of its own, given the values that it shares.

        Its residuals are at right angles to its own gradient, as the checks of their pattern need.
        """
        if not (self.shared and self.is_least_squares):
            return self
        statistics = replace(self.statistics, joint=None)
        return replace(self, whitener=self.whitener[len(self.shared) :], statistics=statistics)

    @property
    def by_every_method(self) -> list["Fit"]:
        """This fit first, and then its alternatives."""
        return [self, *self.alternatives.values()]

    @cached_property
    def residuals(self) -> Floats:
        """The response less the fitted value of each row, unweighted."""
        if self.statistics.deviance == 0:
            return np.zeros(self.sample.size)
        return self.surface.residuals(self.sample.predictors, self.sample.response)

    @cached_property
    def deviance_residuals(self) -> Floats:
        """The signed root of each row's part of the deviance."""
        return self.family.residuals(self.sample, self.fitted)

    @cached_property
    def fitted(self) -> Floats:
        """The fitted value of each row, which for an exact fit is the response itself."""
        if self.statistics.deviance == 0:
            return self.sample.response
        return self.surface.values(self.sample.predictors)

    @cached_property
    def weights(self) -> Floats | None:
        """Each row's weight in the leverages and the scores, or None where all are 1."""
        if self.family.is_normal:
            return self.sample.weights
        return self.family.weights(self.sample, self.fitted)

    @np.errstate(all="ignore")
    def mean_variances(self, points: Points) -> Floats:
        """Return the variance of the fitted value at each point."""
        lengths = self._squared_lengths(self.covariance.surface_factor, points)
        return np.asarray(np.square(self.covariance.scale) * lengths)

    @np.errstate(all="ignore")
    def basis(self, points: Points) -> Floats:
        """Return the whitened gradient at each point, a column each, or NaN as for `leverages`."""
        if not self.is_least_squares:
            return np.full((len(self.whitener), len(points[0])), nan)
        return self.whitener @ self.surface.gradient(points)

    def leverages(self, points: Points) -> Floats:
        """Return the leverage of a row of weight 1 at each point, which is NaN unless the fit
        minimises its deviance."""
        if not self.is_least_squares:
            return np.full(len(points[0]), nan)
        return self._squared_lengths(self.whitener, points)

    @np.errstate(all="ignore")
    def _squared_lengths(self, factor: Floats, points: Points) -> Floats:
        lengths = np.empty(len(points[0]))
        for block in blocks(len(lengths)):
            moves = factor @ self.surface.gradient([column[block] for column in points])
            lengths[block] = np.einsum("ij,ij->j", moves, moves)
        return lengths
