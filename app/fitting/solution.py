"""What every solver returns, and the one way from that to a `Fit`, for one group or many."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Protocol

from ..arrays import Floats
from ..formula.expression import Equation
from .covariance import Covariance, Distribution
from .fit import Estimate, Fit, Surface, wald_estimate
from .pooling import PooledSamples
from .sample import Sample
from .statistics import FitStatistics, JointScatter, square_root

Interval = tuple[float, float]
UNBOUNDED: Interval = (-math.inf, math.inf)
POSITIVE: Interval = (0.0, math.inf)

_WIDEST_LOG_MARGIN = math.log(1e4)
"""An interval that spans this factor either way is far beyond where its slopes hold. It is open."""


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The values that a solver found for one sample, and how errors in its rows would move them."""

    sample: Sample
    values: Mapping[str, float]
    """Every parameter, in the order to report them."""
    names: tuple[str, ...]
    """The parameters that are not fixed."""
    surface: Surface
    equations: tuple[Equation, ...]
    statistics: FitStatistics
    """The statistics of this sample alone, in which a parameter on its bound is not free."""
    parameter_factor: Floats
    surface_factor: Floats
    """The inverse of the weighted Jacobian's factor, held twice as in a `Covariance`."""
    minimises_deviance: bool = True
    scale: float | None = None
    distribution: Distribution | None = None
    """The size and the distribution of the errors, where the residuals do not give them."""
    variance_factors: Mapping[str, Fraction] = field(default_factory=dict)
    """Each parameter's variance over the variance of a row, if the solver has them exactly."""
    active_bounds: Collection[str] = ()
    """The parameters that a bound holds. The others' errors are those with these fixed."""
    on_edges: Collection[str] = ()
    """The same for the edge of a formula's domain, which the data set, as they do an estimate."""
    unidentifiable: Collection[str] = ()
    """The parameters that can change with no effect on the fit, and so have no standard error."""
    idle: Collection[str] = ()
    """The parameters with no effect near their value, as a step's rate. They may have limits."""
    bounds: Mapping[str, Interval] = field(default_factory=dict)
    log_scaled: Collection[str] = ()
    """The parameters whose Wald interval is that of their logarithm, and so never reaches 0."""
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    """The intervals that the solver found itself, which take the place of Wald's."""
    has_settled: bool = True


class JointModel(Protocol):
    """One model for all groups, in which any of the parameters may be shared."""

    def deviances(self, hypotheses: Sequence[Collection[str]]) -> Sequence[Fraction | None]:
        """Return the least deviance with each set of parameters shared, on the pooled scale.

        It is None where no one value of them suits every group.
        """
        ...

    def fits(self, shared: Collection[str]) -> list[Fit]:
        """Return each group's part of the fit in which these parameters are shared."""
        ...


def make_fit(solution: Solution, method: str, **parts: Any) -> Fit:
    """Return the fit that a solution stands for. `parts` are any further fields of the `Fit`."""
    statistics = solution.statistics
    covariance = Covariance(
        solution.names,
        solution.parameter_factor,
        solution.surface_factor,
        statistics.deviation if solution.scale is None else solution.scale,
        solution.distribution or statistics.distribution,
    )
    return Fit(
        method=method,
        sample=solution.sample,
        parameters=tuple(_estimates(solution, covariance)),
        surface=solution.surface,
        covariance=covariance,
        equations=solution.equations,
        statistics=statistics,
        whitener=solution.surface_factor,
        is_least_squares=solution.minimises_deviance,
        **parts,
    )


def with_one_scatter(solutions: Sequence[Solution], shared: Collection[str]) -> list[Solution]:
    """Return the groups of a joint fit, each with the scatter and the degrees of freedom of all.

    The factors that are given are for weights on the pooled scale. Each has a row for every
    shared parameter first, which is the same error in all groups, and then the group's own rows.
    """
    pool = PooledSamples([solution.sample for solution in solutions])
    common = sum(name not in solutions[0].active_bounds for name in shared)
    own_counts = [solution.statistics.free_parameters - common for solution in solutions]
    count = common + sum(own_counts)
    deviance = pool.total([solution.statistics.deviance for solution in solutions])
    names = tuple(name for name in solutions[0].names if name in shared)

    def member(solution: Solution, own_count: int, share: Fraction) -> Solution:
        joint, root = (
            JointScatter(names, count, pool.size - count, deviance / share),
            square_root(share),
        )
        return replace(
            solution,
            statistics=replace(solution.statistics, free_parameters=own_count, joint=joint),
            parameter_factor=root * solution.parameter_factor,
            surface_factor=root * solution.surface_factor,
            variance_factors={n: share * each for n, each in solution.variance_factors.items()},
        )

    return [*map(member, solutions, own_counts, pool.shares)]


def _estimates(solution: Solution, covariance: Covariance) -> list[Estimate]:
    errors, estimates = _standard_errors(solution, covariance), []
    for name, value in solution.values.items():
        if name not in errors:
            estimates.append(Estimate(name, value, fixed=True))
            continue
        wald = wald_estimate(name, value, errors[name], covariance.distribution)
        if name in solution.log_scaled and name not in solution.intervals and value > 0:
            wald = _on_log_scale(wald, covariance.distribution)
        low, high = solution.intervals.get(name) or (wald.low, wald.high)
        least, most = solution.bounds.get(name, UNBOUNDED)
        low, high = max(low, least), min(high, most)
        estimates.append(Estimate(name, value, wald.standard_error, low, high, wald.t, wald.p))
    return estimates


def _standard_errors(solution: Solution, covariance: Covariance) -> dict[str, float]:
    """Return the standard error of each parameter that is not fixed, or NaN where it has none."""
    if solution.variance_factors and (variance := solution.statistics.exact_variance) is not None:
        return {n: square_root(variance * each) for n, each in solution.variance_factors.items()}
    unmeasured = {*solution.active_bounds, *solution.on_edges, *solution.unidentifiable}
    unmeasured.update(solution.idle)
    return {
        name: math.nan if name in unmeasured else covariance.scale * math.hypot(*column)
        for name, column in zip(solution.names, solution.parameter_factor.T.tolist(), strict=True)
    }


def _on_log_scale(estimate: Estimate, distribution: Distribution) -> Estimate:
    """Return a positive estimate with the Wald interval of its logarithm, and no test against 0."""
    margin = distribution.critical_value * estimate.standard_error / estimate.value
    ratio = math.inf if abs(margin) > _WIDEST_LOG_MARGIN else math.exp(margin)
    low, high = estimate.value / ratio, estimate.value * ratio
    return Estimate(estimate.name, estimate.value, estimate.standard_error, low, high)
