"""From the minima of a curve to solutions, for groups that were fitted alone or together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from ...arrays import Floats, Mask, blocks
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.sample import Sample
from ...fitting.solution import Solution
from ...fitting.statistics import FitStatistics
from ...formula.expression import Equation
from ...messages import InputError, named_rows
from .curve import Curve, stated_bounds
from .model import PreparedModel, prepare
from .problem import Problem
from .profiles.intervals import profile_intervals
from .r_factors import eliminate
from .surface import CurveSurface
from .trials import Trials

_LAST_DIGITS = 4e-15
"""The share of a value that a formula's rounding may come to: twenty units in its last place."""
_RUNAWAY_RATIO = 10
"""A parameter that Gauss-Newton would still move by this many times its size is running away."""
_NEGLIGIBLE_STEP = 1e-4
"""A step of fewer standard errors than this is rounding, as for a value that is about 0."""
_CLEAR_OF_ROUNDING = 1e4
"""How many times the rounding of SSE a profile must rise by, for its ends to have four digits."""
_EXACT_SLACK = 1e4
"""Residuals up to this many times the rounding of y, about 1e-11 of it, leave a fit exact."""
_KNOWN_SHARE = 1e-4
"""A parameter of an exact fit is known if that slack moves it by less than this share."""


@np.errstate(all="ignore")
def _curve_solution(
    equation: Equation,
    names: Sequence[str],
    model: PreparedModel,
    sample: Sample,
    options: Options,
    factor: Floats,
    **found: Any,
) -> Solution:
    """Return the solution in which a curve has the equation's values.

    `names` are its parameters in order, and `factor` has a column for each of `model.names`.
    `found` are any further fields of the `Solution`. Residuals that are only the rounding of
    doubles count as 0, as they do for a line.
    """
    surface = CurveSurface(equation, model)
    residuals = surface.residuals(sample.predictors, sample.response)
    if (undefined := ~np.isfinite(residuals)).any():
        rows = named_rows(sample.rows[undefined])
        raise InputError(Fault.METHOD, f"The curve has no value at {rows}.")
    if _are_rounding(residuals, sample.response):
        residuals = np.zeros(sample.size)
    free = tuple(name for name in names if name not in options.fixed)
    count = len(free) - len(found.get("active_bounds", ()))
    return Solution(
        sample=sample,
        values={name: equation.values[name] for name in names},
        names=free,
        surface=surface,
        equations=(equation,),
        statistics=FitStatistics.of_residuals(sample, residuals, count, options.confidence),
        parameter_factor=factor[:, [*map(model.names.index, free)]],
        surface_factor=factor,
        **found,
    )


def _are_rounding(residuals: Floats, response: Floats) -> bool:
    """Return whether the residuals are no more than the rounding of the response."""
    for block in blocks(len(response)):
        sizes = np.abs(response[block])
        # A value near 0 may be a difference of larger ones, and so carry their rounding.
        if (np.abs(residuals[block]) > _LAST_DIGITS * (sizes + sizes.mean())).any():
            return False
    return True


def indirect_solution(
    curve: Curve,
    values: Mapping[str, float],
    sample: Sample,
    options: Options,
    factor: Floats,
    **found: Any,
) -> Solution:
    """Return the solution of a curve whose values were found by some way other than the search.

    `factor` has a column for each of `curve.names`, the fixed ones too.
    """
    model, equation = prepare(curve.expression, curve.names), Equation(curve.expression, values)
    factor = factor[:, [*map(curve.names.index, model.names)]]
    found = {"minimises_deviance": False} | found
    return _curve_solution(equation, curve.names, model, sample, options, factor, **found)


@dataclass(frozen=True)
class CurveMinima:
    """A curve's least squares for several samples. Arrays are by sample, then as `model.names`."""

    model: PreparedModel
    samples: Sequence[Sample]
    values: Floats
    factors: Floats
    held: Mask
    """The parameters that lie on a bound, or on the edge of the formula's domain."""
    unidentifiable: Mask
    steps: Floats
    """How far Gauss-Newton would still move each parameter."""
    settled: Mask

    def solutions(self, curve: Curve, options: Options) -> list[Solution]:
        """Return each sample's solution, before any interval is looked for."""
        names, bounds = self.model.names, stated_bounds(curve, options)
        low, high = np.transpose([bounds[name] for name in names])
        on_bounds = (self.values == low) | (self.values == high)
        marks = np.stack([on_bounds, self.held & ~on_bounds, self.unidentifiable], axis=1).tolist()
        solutions = []
        for row, sample in enumerate(self.samples):
            active_bounds, on_edges, unidentifiable = ([*compress(names, m)] for m in marks[row])
            named = {**options.fixed, **dict(zip(names, self.values[row].tolist(), strict=True))}
            solution = _curve_solution(
                Equation(curve.expression, named),
                curve.names,
                self.model,
                sample,
                options,
                self.factors[row],
                active_bounds=active_bounds,
                on_edges=on_edges,
                unidentifiable=unidentifiable,
                bounds=bounds,
                has_settled=bool(self.settled[row]),
            )
            solutions.append(solution)
        return solutions

    @property
    def spreads(self) -> Floats:
        """Each parameter's standard error, for rows whose standard deviation is 1."""
        return np.asarray(np.hypot.reduce(self.factors, axis=1, initial=0))

    def are_open(self, solutions: Sequence[Solution]) -> Mask:
        """Return which parameters the data set no limit on: they have no effect, or run away."""
        deviations = np.array([[solution.statistics.deviation] for solution in solutions])
        steps = np.abs(self.steps)
        is_running = steps > _RUNAWAY_RATIO * np.abs(self.values)
        is_running &= steps > _NEGLIGIBLE_STEP * deviations * self.spreads
        is_running &= (deviations > 0) | ~self.model.is_linear
        return np.asarray(self.unidentifiable | (is_running & ~self.model.is_phase))


def solutions_at(
    best: Trials, problem: Problem, samples: Sequence[Sample], curve: Curve, options: Options
) -> list[Solution]:
    """Return the solution at each of the minima, with profile intervals if they are wanted."""
    held, units = problem.on_bounds(best), problem.units[best.samples, None, None]
    free = eliminate(best.r_factors * units, held)
    minima = CurveMinima(
        problem.model,
        [samples[index] for index in best.samples],
        best.values,
        free.whiteners,
        held,
        free.unidentifiable,
        free.coefficients[:, :, -1],
        best.settled,
    )
    solutions = minima.solutions(curve, options)
    intervals = np.stack([problem.low[best.samples], problem.high[best.samples]], axis=2)
    has_interval = minima.are_open(solutions)
    # One with no effect at the estimate may still have limits, as a step's position does.
    is_idle = problem.idle(best) & minima.unidentifiable
    # Wald's interval is the profile interval if the model is linear, or the fit as good as exact.
    if options.intervals and (problem.model.nonlinear_names or np.isfinite(intervals).any()):
        rises, has_scatter, is_loose = _profile_rises(best, problem, minima, solutions)
        is_idle = is_idle | is_loose
        wanted = (has_scatter[:, None] & ~minima.unidentifiable) | is_idle
        if (some := np.flatnonzero(wanted.any(axis=1))).size:
            intervals[some] = profile_intervals(problem, best[some], rises[some], wanted[some])
        has_interval |= wanted
    names = problem.model.names
    for row, ends in enumerate(intervals.tolist()):
        idle = tuple(compress(names, is_idle[row]))
        solutions[row] = replace(
            solutions[row],
            intervals=dict(compress(zip(names, map(tuple, ends), strict=True), has_interval[row])),
            idle=idle,
            unidentifiable=[name for name in solutions[row].unidentifiable if name not in idle],
        )
    return solutions


def _profile_rises(
    best: Trials, problem: Problem, minima: CurveMinima, solutions: Sequence[Solution]
) -> tuple[Floats, Mask, Mask]:
    """Return the rise in SSE that ends each sample's intervals, whether its scatter gave that
    rise, and the parameters that an exact fit leaves loose.

    An exact fit allows no rise. But a step is fitted exactly by any rate that is high enough, so
    a parameter that rounding hardly pins down is profiled to a rise that is just above rounding.
    """
    units = problem.units[best.samples]
    margins = [s.statistics.deviation * s.statistics.distribution.critical_value for s in solutions]
    rises = np.square(margins / units)
    has_scatter = rises > _CLEAR_OF_ROUNDING * problem.sse_rounding(best.samples, best.sse)
    slack = _EXACT_SLACK * problem.resolution[best.samples]
    is_loose = (slack * units)[:, None] * minima.spreads > _KNOWN_SHARE * np.abs(best.values)
    is_loose = is_loose & (best.values != 0) & ~problem.model.is_linear & ~minima.unidentifiable
    is_loose &= (~has_scatter & (best.sse <= slack**2))[:, None]
    return np.where(has_scatter, rises, slack**2), has_scatter, is_loose
