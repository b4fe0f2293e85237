"""From the minima of a batch to fits, with their errors, intervals and notes."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.fit import Estimate, LeastSquaresFit, wald_estimate
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...formula.expression import Equation
from ...messages import InputError, Note, named_rows
from . import notes
from .bounds import Bounds
from .curve import UNBOUNDED, Curve
from .exactness import is_exact
from .minimum import Minima
from .parabolas import adrift
from .problem import Problem
from .profile import profile_intervals
from .surface import CurveSurface
from .triangles import DEPENDENT, column_sizes

_PROFILE = "Standard errors come from the Jacobian, and intervals are profile intervals."


@np.errstate(all="ignore")
def statistics_of(
    surface: CurveSurface, sample: Sample, free: int, confidence: float
) -> FitStatistics:
    """Residuals that are only the rounding of doubles count as 0, as they do for a line."""
    residuals = surface.residuals(sample.predictors, sample.response)
    if (undefined := ~np.isfinite(residuals)).any():
        raise InputError(
            "method", f"The curve has no value at {named_rows(sample.rows[undefined])}."
        )
    if is_exact(residuals, sample.response):
        residuals = np.zeros(sample.size)
    return FitStatistics.of_residuals(sample, residuals, free, confidence)


class Results:
    """Arrays and lists have an entry for each of the minima."""

    def __init__(
        self,
        curve: Curve,
        options: Options,
        bounds: Bounds,
        problem: Problem,
        samples: list[Sample],
        units: Floats,
        minima: Minima,
    ) -> None:
        self.curve, self.options, self.problem = curve, options, problem
        self.names = problem.model.names
        self.best = best = minima.best
        self.equivalents = dict(
            zip(
                minima.equivalents.samples.tolist(), minima.equivalents.values.tolist(), strict=True
            )
        )
        self.samples = [samples[index] for index in best.samples]
        self.units = units[best.samples]
        self.on_bounds = problem.on_bounds(best)
        low, high = np.transpose([bounds[name] for name in self.names])
        self.on_edges = self.on_bounds & (best.values != low) & (best.values != high)
        triangles = best.triangles[:, :-1, :-1] * self.units[:, None, None]
        self.whiteners, self.unidentifiable = _whitened(triangles, self.on_bounds)
        self.surfaces = [
            CurveSurface(
                Equation(curve.expression, {**options.fixed, **self._named(row)}), problem.model
            )
            for row in best.values.tolist()
        ]
        # An edge is set by the data, and so costs a degree of freedom as any estimate does.
        free = np.count_nonzero(~self.on_bounds | self.on_edges, axis=1).tolist()
        self.statistics = [
            statistics_of(*each, options.confidence)
            for each in zip(self.surfaces, self.samples, free, strict=True)
        ]
        self.deviations = np.array([statistics.deviation for statistics in self.statistics])
        errors = self.deviations[:, None] * np.hypot.reduce(self.whiteners, axis=1, initial=0)
        self.errors = np.where(self.unidentifiable | self.on_bounds, np.nan, errors)
        self.intervals = self._intervals()

    def fits(self) -> dict[int, LeastSquaresFit]:
        """By the index of the sample."""
        return {sample: self._fit(index) for index, sample in enumerate(self.best.samples.tolist())}

    def _named(self, values: list[float]) -> dict[str, float]:
        return dict(zip(self.names, values, strict=True))

    def _intervals(self) -> Floats:
        problem, best = self.problem, self.best
        critical = np.array([each.distribution.critical_value for each in self.statistics])
        ends = best.values[:, :, None] + (critical[:, None] * self.errors)[:, :, None] * [-1, 1]
        scatter = self.deviations[:, None]
        sizes = column_sizes(best.triangles[:, :, :-1]) * self.units[:, None]
        is_adrift = (
            adrift(best.values, sizes, self.errors / scatter, scatter) & ~problem.model.is_phase
        )
        ends[self.unidentifiable | is_adrift] = UNBOUNDED
        ends = problem.clipped(best.samples, ends.transpose(2, 0, 1)).transpose(1, 2, 0)
        # The usual interval is the profile interval if the model is linear, or as good as exact.
        is_bounded = np.isfinite([problem.low, problem.high]).any()
        if self.options.intervals and (problem.model.nonlinear_names or is_bounded):
            rises = np.square(critical * self.deviations / self.units)
            if (some := rises > 1e4 * problem.noise(best.samples, best.sse)).any():
                wanted = (~self.unidentifiable | problem.idle(best))[some]
                ends[some] = profile_intervals(problem, best[some], rises[some], wanted)
        # One with no effect at the estimate may still have limits, as a step's position does.
        self.unidentifiable &= ~problem.idle(best)
        return ends

    def _fit(self, index: int) -> LeastSquaresFit:
        surface, statistics = self.surfaces[index], self.statistics[index]
        values, distribution = surface.equation.values, statistics.distribution
        figures = zip(self.errors[index].tolist(), self.intervals[index].tolist(), strict=True)
        found = {
            name: replace(
                wald_estimate(name, values[name], error, distribution), low=low, high=high
            )
            for name, (error, (low, high)) in zip(self.names, figures, strict=True)
        }
        parameters = tuple(
            found.get(name) or Estimate(name, values[name], fixed=True) for name in self.curve.names
        )
        free = [name for name in self.curve.names if name in found]
        whitener = self.whiteners[index]
        return LeastSquaresFit(
            method="direct",
            sample=self.samples[index],
            parameters=parameters,
            surface=surface,
            covariance=surface.covariance(free, whitener, statistics.deviation, distribution),
            equations=(surface.equation,),
            statistics=statistics,
            error_method=_PROFILE,
            notes=tuple(self._notes(index, parameters)),
            whitener=whitener,
        )

    def _notes(self, index: int, parameters: tuple[Estimate, ...]) -> list[Note]:
        curve, values = self.curve, self._named(self.best.values[index].tolist())
        if beyond := notes.out_of_range(curve, values):
            return beyond
        # A 0 that the user set is a bound like any other. The model's own is where it ends.
        vanishing = [
            p.name
            for p in parameters
            if p.low == 0 < p.value
            and self.options.intervals
            and self.options.bounds.get(p.name, UNBOUNDED)[0] < 0
        ]
        unidentifiable = set(compress(self.names, self.unidentifiable[index]))
        found = notes.undetermined(parameters, curve, unidentifiable, vanishing)
        if not found and (other := self.equivalents.get(self.best.samples[index])):
            found.append(notes.equivalent_solution(curve, self._named(other)))
        found += [
            notes.at_bound(curve.label(name), values[name], is_edge=is_edge)
            for name, is_edge in compress(
                zip(self.names, self.on_edges[index], strict=True), self.on_bounds[index]
            )
        ]
        found += notes.out_of_order(curve, {**self.options.fixed, **values})
        # A runaway is always still improving, which `undetermined` explains better.
        is_open = any(math.isinf(p.high - p.low) for p in parameters)
        return found if self.best.settled[index] or is_open else [*found, notes.NOT_CONVERGED]


def _whitened(triangles: Floats, held: Mask) -> tuple[Floats, Mask]:
    """Each Jacobian's whitening, and which parameters can change with no effect on the curve."""
    triangles = np.where(np.isfinite(triangles) & ~held[:, None], triangles, 0)
    sizes = column_sizes(triangles)[:, None]
    _, strengths, directions = np.linalg.svd(triangles / sizes)
    seen = strengths[:, :, None] > DEPENDENT
    unidentifiable = np.where(seen, 0, np.abs(directions)).max(axis=1) > 1e-6
    whiteners = np.where(seen & ~held[:, None], directions / strengths[:, :, None] / sizes, 0)
    return whiteners, unidentifiable & ~held
