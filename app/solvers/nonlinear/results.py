"""From the minima of a batch to fits, with their errors, intervals and notes."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Estimate, Fit, wald_estimate
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...formula.expression import Equation
from ...messages import InputError, Note, named_rows
from . import notes
from .bounds import stated_bounds
from .curve import UNBOUNDED, Curve
from .exactness import is_exact
from .problem import Problem
from .search.minimum import Minima
from .surface import CurveSurface
from .uncertainty import uncertainty_of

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
    """Lists have an entry for each of the minima, and so do the rows of arrays."""

    def __init__(
        self,
        curve: Curve,
        options: Options,
        problem: Problem,
        samples: list[Sample],
        minima: Minima,
    ) -> None:
        self.curve, self.options, self.minima = curve, options, minima
        self.names = problem.model.names
        best, stated = minima.best, stated_bounds(curve, options)
        self.samples = [samples[index] for index in best.samples]
        equations = [Equation(curve.expression, self._named(row)) for row in best.values]
        self.surfaces = [CurveSurface(equation, problem.model) for equation in equations]
        low, high = np.transpose([stated[name] for name in self.names])
        self.on_bounds = (best.values == low) | (best.values == high)
        self.on_edges = problem.on_bounds(best) & ~self.on_bounds
        # An edge is set by the data, and so costs a degree of freedom as any estimate does.
        free = np.count_nonzero(~self.on_bounds, axis=1).tolist()
        self.statistics = [
            statistics_of(*each, options.confidence)
            for each in zip(self.surfaces, self.samples, free, strict=True)
        ]
        self.uncertainty = uncertainty_of(
            problem, best, self.statistics, profiled=options.intervals
        )

    def fits(self) -> dict[int, Fit]:
        """By the index of the sample."""
        return {
            sample: self._fit(row) for row, sample in enumerate(self.minima.best.samples.tolist())
        }

    def _named(self, values: Floats) -> dict[str, float]:
        return {**self.options.fixed, **dict(zip(self.names, values.tolist(), strict=True))}

    def _fit(self, row: int) -> Fit:
        surface, statistics = self.surfaces[row], self.statistics[row]
        values, distribution = surface.equation.values, statistics.distribution
        errors, intervals = self.uncertainty.errors[row], self.uncertainty.intervals[row]
        found = {
            name: replace(
                wald_estimate(name, values[name], error, distribution), low=low, high=high
            )
            for name, error, (low, high) in zip(
                self.names, errors.tolist(), intervals.tolist(), strict=True
            )
        }
        parameters = tuple(
            found.get(name) or Estimate(name, values[name], fixed=True) for name in self.curve.names
        )
        free = [name for name in self.curve.names if name in found]
        whitener = self.uncertainty.whiteners[row]
        return Fit(
            method="direct",
            sample=self.samples[row],
            parameters=parameters,
            surface=surface,
            covariance=surface.covariance(free, whitener, statistics.deviation, distribution),
            equations=(surface.equation,),
            statistics=statistics,
            error_method=_PROFILE,
            notes=tuple(self._notes(row, parameters)),
            whitener=whitener,
        )

    def _notes(self, row: int, parameters: tuple[Estimate, ...]) -> list[Note]:
        curve, values = self.curve, self.surfaces[row].equation.values
        if beyond := notes.out_of_range(curve, {name: values[name] for name in self.names}):
            return beyond
        unidentifiable = set(compress(self.names, self.uncertainty.unidentifiable[row]))
        found = notes.undetermined(parameters, curve, unidentifiable, self._vanishing(parameters))
        others = self.minima.equivalents
        if (
            not found
            and others
            and (other := others[others.samples == self.minima.best.samples[row]])
        ):
            found.append(notes.equivalent_solution(curve, self._named(other.values[0])))
        for stopped, is_edge in ((self.on_bounds, False), (self.on_edges, True)):
            for name in compress(self.names, stopped[row]):
                found.append(notes.at_bound(curve.label(name), values[name], is_edge=is_edge))
        found += notes.out_of_order(curve, values)
        # A runaway is always still improving, which `undetermined` explains better.
        is_open = any(math.isinf(p.high - p.low) for p in parameters)
        return found if self.minima.best.settled[row] or is_open else [*found, notes.NOT_CONVERGED]

    def _vanishing(self, parameters: tuple[Estimate, ...]) -> list[str]:
        """A 0 that the user set is a bound like any other. The model's own is where it ends."""
        return [
            p.name
            for p in parameters
            if self.options.intervals
            and p.low == 0 < p.value
            and self.options.bounds.get(p.name, UNBOUNDED)[0] < 0
        ]
