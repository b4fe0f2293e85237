"""Groups of a curve that share parameters. The search starts from each group's own fit."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...fitting.fit import Estimate, Fit, wald_estimate
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.expression import Equation
from ...messages import InputError, listing
from ..nonlinear.bounds import bounds_in_order, stated_bounds
from ..nonlinear.curve import POSITIVE, Curve
from ..nonlinear.model import prepare_with_fixed
from ..nonlinear.notes import NOT_CONVERGED, at_bound, out_of_order, undetermined
from ..nonlinear.problem import units_of
from ..nonlinear.results import statistics_of
from ..nonlinear.solver import fit_curves
from ..nonlinear.surface import CurveSurface
from .descent import JointProblem, Position
from .errors import joint_factors, on_log_scale
from .pooling import JOINT_ERRORS, MemberStatistics, PooledSamples
from .search import FEW_GROUPS, JointSearch

# The share of SSE that ends a descent, and its most steps. A test needs only SSE.
_TO_LAST_DIGITS, _FOR_A_TEST, _FOR_A_PLATE = (1e-20, 300), (1e-12, 100), (1e-8, 25)


class JointCurves:
    def __init__(
        self,
        curve: Curve,
        samples: Sequence[Sample],
        alone: Sequence[Sequence[Estimate]],
        options: Options,
    ) -> None:
        self._curve, self._pool = curve, PooledSamples(samples)
        self._options = replace(options, intervals=False)
        self._free = tuple(name for name in curve.names if name not in options.fixed)
        model = prepare_with_fixed(curve.expression, self._free, options.fixed)
        rows = self._pool.together
        self._unit = float(units_of(rows.response[None])[0])
        roots = np.ones(rows.size) if rows.weights is None else np.sqrt(rows.weights)
        owners = np.repeat(np.arange(len(samples)), [sample.size for sample in samples])
        low, high = bounds_in_order(stated_bounds(curve, options), model)
        self._problem = JointProblem(
            model, rows.predictors, rows.response, roots / self._unit, owners, low, high
        )
        values = self._as_array([{each.name: each.value for each in own} for own in alone])
        errors = self._as_array([{e.name: e.standard_error for e in own} for own in alone])
        as_one = [np.tile(each, (len(samples), 1)) for each in self._searched([rows], {})]
        self._search = JointSearch(self._problem.stand_in(), values, errors, as_one, self._refit)

    def sse(self, shared: Collection[str]) -> Fraction:
        is_few = len(self._pool.samples) <= FEW_GROUPS
        best, _ = self._minimum(shared, *(_FOR_A_TEST if is_few else _FOR_A_PLATE))
        return Fraction(best.sse) * Fraction(self._unit) ** 2

    def fits(self, shared: Collection[str]) -> list[Fit]:
        problem, is_shared = self._problem, self._mask(shared)
        best, has_settled = self._minimum(shared, *_TO_LAST_DIGITS)
        held = problem.pressed(best, is_shared)
        factors, unknown = joint_factors(problem, best.values, is_shared, held)
        surfaces = [
            CurveSurface(Equation(self._curve.expression, self._named(values)), problem.model)
            for values in best.values
        ]
        own, confidence = len(self._free) - len(shared), self._options.confidence
        members = zip(surfaces, self._pool.samples, strict=True)
        statistics = self._pool.members(
            [statistics_of(surface, sample, own, confidence) for surface, sample in members],
            self._pool.size - len(shared) - own * len(surfaces),
        )
        factors *= self._unit**-1 * np.sqrt([*map(float, self._pool.shares)])[:, None, None]
        parts = zip(surfaces, self._pool.samples, statistics, strict=True)
        return [
            self._fit(surface, sample, own, factors[i], held[i], unknown[i], has_settled)
            for i, (surface, sample, own) in enumerate(parts)
        ]

    def _minimum(
        self, shared: Collection[str], tolerance: float, most: int
    ) -> tuple[Position, bool]:
        problem, is_shared = self._problem, self._mask(shared)
        best, has_settled = self._search.minimum(is_shared, tolerance, most)
        if self._search.problem is not problem:
            best, has_settled = problem.descend(problem.at(best.values), is_shared, tolerance, most)
        if best.sse == math.inf:
            message = f"No one value of {listing(sorted(shared))} was found that suits every group."
            raise InputError("share", message)
        return best, has_settled

    def _refit(self, groups: Integers, fixed: Mapping[str, float]) -> Floats:
        return self._searched([self._pool.samples[group] for group in groups], fixed)

    def _searched(self, samples: Sequence[Sample], fixed: Mapping[str, float]) -> Floats:
        options = replace(self._options, fixed={**self._options.fixed, **fixed}, start={})
        found = np.full((len(samples), len(self._free)), np.nan)
        with suppress(InputError):  # what is fixed may leave another parameter no room
            for index, fit in enumerate(fit_curves(self._curve, samples, options)):
                if isinstance(fit, Fit):
                    found[index] = self._as_array([fit.values])
        return found

    def _mask(self, shared: Collection[str]) -> Mask:
        return np.array([name in shared for name in self._problem.model.names])

    def _as_array(self, values: Sequence[Mapping[str, float]]) -> Floats:
        return np.array([[each[name] for name in self._problem.model.names] for each in values])

    def _named(self, values: Floats) -> dict[str, float]:
        free = zip(self._problem.model.names, values.tolist(), strict=True)
        return {**self._options.fixed, **dict(free)}

    def _fit(
        self,
        surface: CurveSurface,
        sample: Sample,
        statistics: MemberStatistics,
        factor: Floats,
        held: Mask,
        unknown: Mask,
        has_settled: bool,
    ) -> Fit:
        curve, problem, values = self._curve, self._problem, surface.equation.values
        covariance = surface.covariance(
            self._free, factor, statistics.deviation, statistics.distribution
        )
        found = {name: Estimate(name, v, fixed=True) for name, v in self._options.fixed.items()}
        notes = [] if has_settled else [NOT_CONVERGED]
        for index, name in enumerate(problem.model.names):
            value, low, high = values[name], problem.low[index], problem.high[index]
            if held[index]:
                found[name] = Estimate(name, value)
                notes.append(at_bound(curve.label(name), value, is_edge=False))
            elif unknown[index]:
                found[name] = Estimate(name, value, low=-math.inf, high=math.inf)
            else:
                error = covariance.standard_error({name: 1})
                wald = wald_estimate(name, value, error, statistics.distribution)
                if curve.bounds.get(name) == POSITIVE and value > 0:
                    wald = on_log_scale(wald, statistics.distribution)
                found[name] = replace(wald, low=max(wald.low, low), high=min(wald.high, high))
        parameters = tuple(found[name] for name in curve.names)
        return Fit(
            method="direct",
            sample=sample,
            parameters=parameters,
            surface=surface,
            covariance=covariance,
            equations=(surface.equation,),
            statistics=statistics,
            error_method=JOINT_ERRORS,
            notes=(*undetermined(parameters, curve), *out_of_order(curve, values), *notes),
        )
