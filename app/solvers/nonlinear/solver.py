"""Fit any curve directly in y."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.fit import (
    Estimate,
    LeastSquaresFit,
    wald_estimate,
)
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...formula.algebra import substitute
from ...formula.expression import Equation, Expression, Number
from ...messages import InputError, named_rows
from .descent import Trials
from .exactness import is_exact, simplest_exact
from .model import prepare
from .notes import NOT_CONVERGED, out_of_range, undetermined
from .problem import Constraint, Problem
from .profile import profile_intervals
from .search import QUICK, Effort, minimise
from .surface import CurveSurface
from .triangles import DEPENDENT, column_sizes

_PROFILE = "Standard errors come from the Jacobian, and intervals are profile intervals."


@dataclass(frozen=True)
class Curve:
    expression: Expression
    names: tuple[str, ...]
    """The parameters, in the order to report them."""
    advice: str = "Measure over a wider range of x, or fix a parameter that you know."
    """What to do when the data do not bound a parameter."""
    allows: Constraint | None = None
    effort: Effort = QUICK


class NoFitError(InputError):
    """No values were found for which the curve is allowed, and defined at every row."""


@np.errstate(all="ignore")
def fit_curve(curve: Curve, sample: Sample, options: Options) -> LeastSquaresFit:
    # Residuals are measured in a power of two near y, so that their squares stay in range.
    unit = math.ldexp(1, max(math.frexp(np.abs(sample.response).max(initial=0))[1], -900))
    problem = _problem(curve, sample, options.fixed, unit)
    best = minimise(problem, options.start, curve.effort)
    if best is None:
        raise NoFitError(
            f"fix_{next(iter(options.fixed))}" if options.fixed else sample.predictor_fields[0],
            "No values of the parameters were found that give this curve a value at every row.",
        )
    best = simplest_exact(problem, best)
    model = problem.model
    values = dict(zip(model.names, best.values[0].tolist(), strict=True))
    spread, unidentifiable = _spread(best.triangles[0, :-1, :-1] * unit)
    equation = Equation(curve.expression, {**options.fixed, **values})
    surface = CurveSurface(equation, model)
    statistics = statistics_of(surface, sample, len(values), options.confidence)

    deviation = statistics.deviation
    errors = np.where(
        unidentifiable, np.nan, deviation * np.hypot.reduce(spread, axis=0, initial=0)
    )
    found = {
        name: wald_estimate(name, values[name], error, statistics.distribution)
        for name, error in zip(model.names, errors.tolist(), strict=True)
    }
    if options.intervals:
        rise = np.square(statistics.distribution.critical_value * deviation / unit)
        found = _with_intervals(found, problem, best, float(rise), unidentifiable)
    parameters = tuple(
        found.get(name) or Estimate(name, options.fixed[name], fixed=True) for name in curve.names
    )
    notes = undetermined(parameters, curve.advice, set(compress(model.names, unidentifiable)))
    notes = out_of_range(values) or notes + ([] if best.settled[0] else [NOT_CONVERGED])
    free = [name for name in curve.names if name in values]
    return LeastSquaresFit(
        method="direct",
        sample=sample,
        parameters=parameters,
        surface=surface,
        covariance=surface.covariance(free, spread, deviation, statistics.distribution),
        equations=(equation,),
        statistics=statistics,
        error_method=_PROFILE,
        notes=tuple(notes),
        whitener=spread,
    )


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


def _problem(curve: Curve, sample: Sample, fixed: Mapping[str, float], unit: float) -> Problem:
    expression = substitute(curve.expression, {name: Number(v) for name, v in fixed.items()})
    model = prepare(expression, free_names(curve.names, sample, fixed))
    roots = 1.0 if sample.weights is None else np.sqrt(sample.weights)
    scales = np.broadcast_to(roots / unit, sample.size)
    problem = Problem(model, sample.predictors, sample.response, scales)
    if (allows := curve.allows) is None:
        return problem
    constants = {name: np.full((1, 1), value) for name, value in fixed.items()}
    return replace(problem, allows=lambda values: allows({**constants, **values}))


def _spread(triangle: Floats) -> tuple[Floats, Mask]:
    """The Jacobian's whitening, and which parameters can change with no effect on the curve."""
    triangle = np.nan_to_num(triangle, posinf=0, neginf=0)
    sizes = column_sizes(triangle)
    _, strengths, directions = np.linalg.svd(triangle / sizes)
    seen = strengths > DEPENDENT
    unidentifiable = np.abs(directions[~seen]).max(axis=0, initial=0) > 1e-6
    return np.where(seen[:, None], directions / strengths[:, None] / sizes, 0), unidentifiable


def _with_intervals(
    found: Mapping[str, Estimate],
    problem: Problem,
    best: Trials,
    rise: float,
    unidentifiable: Mask,
) -> dict[str, Estimate]:
    ends = np.array([(parameter.low, parameter.high) for parameter in found.values()])
    # The usual interval is the profile interval if the model is linear, or as good as exact.
    if problem.model.nonlinear_names and rise > 1e4 * problem.noise(best.sse)[0]:
        ends = profile_intervals(problem, best, rise, ~unidentifiable)
    ends[unidentifiable] = -np.inf, np.inf
    return {
        name: replace(parameter, low=low, high=high)
        for (name, parameter), (low, high) in zip(found.items(), ends.tolist(), strict=True)
    }
