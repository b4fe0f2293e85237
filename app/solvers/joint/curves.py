"""Groups of a curve that share parameters, in y or on the scale of a transformed y."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import compress

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.fit import Fit
from ...fitting.links import Link
from ...fitting.options import Options
from ...fitting.pooling import PooledSamples
from ...fitting.refusals import Fault, accepted
from ...fitting.solution import POSITIVE, UNBOUNDED, Solution, make_fit, with_one_scatter
from ...formula.algebra import ONE
from ...formula.expression import Call, Expression, Operation
from ...messages import InputError, listing
from ..nonlinear.curve import QUICK, Curve, stated_bounds
from ..nonlinear.model import prepare_with_fixed
from ..nonlinear.notes import explained_fit
from ..nonlinear.r_factors import eliminate, eliminate_in_all
from ..nonlinear.solutions import CurveMinima, indirect_solution
from ..nonlinear.solver import CurveFitter, fit_curves
from .descent import JointStarts, JointTrials, joint_trials_at
from .problems import GroupProblems
from .search import JointSearch, polished

JOINT_ERRORS = (
    "All groups were fitted together, with one scatter. Intervals are ± t standard errors, on the "
    "log scale for what must be positive."
)
_UNSETTLED_STEP = 0.01
"""The shared values have settled once their next step is below this many standard errors."""
_TRANSFORMED: Mapping[str, Callable[[Expression], Expression]] = {
    "ln y": lambda curve: Call("ln", curve),
    "1/y": lambda curve: Operation("/", ONE, curve),
}


class JointCurves:
    """A `JointModel` for any curve. The search starts from each group's own fit."""

    def __init__(
        self, curve: Curve, alone: Sequence[Fit], options: Options, fitter: CurveFitter = fit_curves
    ) -> None:
        self._curve, self._alone, self._options, self._fitter = curve, alone, options, fitter
        self._pool = PooledSamples([fit.sample for fit in alone])
        free = tuple(name for name in curve.names if name not in options.fixed)
        self._model = prepare_with_fixed(curve.expression, free, options.fixed)
        self._groups = GroupProblems.of(self._model, stated_bounds(curve, options), self._pool)

    def deviances(self, hypotheses: Sequence[Collection[str]]) -> list[Fraction | None]:
        sses = self._search.minima(np.array([*map(self._mask, hypotheses)])).sse.tolist()
        square_unit = Fraction(self._groups.unit) ** 2
        return [Fraction(sse) * square_unit if sse < np.inf else None for sse in sses]

    def fits(self, shared: Collection[str]) -> list[Fit]:
        is_shared = self._mask(shared)
        if is_shared.all():
            return self._as_one_curve(is_shared)
        best = self._search.polished_minimum(is_shared)
        if best.sse[0] == np.inf:
            message = f"No one value of {listing(sorted(shared))} was found that suits every group."
            raise InputError(Fault.SHARING, message)
        return [
            explained_fit(solution, self._curve, self._options, JOINT_ERRORS)
            for solution in self._solutions(best)
        ]

    def _as_one_curve(self, is_shared: Mask) -> list[Fit]:
        """Return the groups of the pooled fit, with its own intervals and notes."""
        pooled = accepted(*self._fitter(self._curve, [self._pool.together], self._options))
        values = self._as_array([pooled.values] * len(self._alone))
        start = JointStarts(np.zeros(1, int), values[None], is_shared[None])
        intervals = {each.name: (each.low, each.high) for each in pooled.parameters}
        parts = {"error_method": pooled.error_method, "notes": pooled.notes}
        return [
            make_fit(replace(solution, intervals=intervals), "direct", **parts)
            for solution in self._solutions(joint_trials_at(self._groups, polished, start))
        ]

    def _solutions(self, best: JointTrials) -> list[Solution]:
        minima = self._minima(best)
        shared = [*compress(self._model.names, best.is_shared[0])]
        solutions = with_one_scatter(minima.solutions(self._curve, self._options), shared)
        positive = [name for name, bounds in self._curve.bounds.items() if bounds == POSITIVE]
        return [
            replace(
                solution,
                log_scaled=positive,
                intervals=dict.fromkeys(compress(self._model.names, is_open), UNBOUNDED),
            )
            for solution, is_open in zip(solutions, minima.are_open(solutions), strict=True)
        ]

    def _minima(self, best: JointTrials) -> CurveMinima:
        """Return the groups at a joint minimum, with the shared errors first in every factor."""
        groups, [is_shared], [values] = self._groups, best.is_shared, best.values
        held = (values == groups.low) | (values == groups.high)
        held |= is_shared & held.any(axis=0)
        own, reduced = eliminate_in_all(best.r_factors * groups.unit, held | is_shared)
        common = eliminate(reduced[0], held[0] | ~is_shared)
        # An error in a shared parameter moves it, and the group's own follow.
        moves = np.eye(len(is_shared)) - own.coefficients[0, :, :, :-1].mT
        count = int(is_shared.sum())
        rows = common.whiteners[:count] @ moves, own.whiteners[0, :, : len(is_shared) - count]
        follows_unknown = (moves[:, common.unidentifiable] != 0).any(axis=1)
        mean_square = best.sse[0] / self._pool.size
        has_settled = best.promised[0] <= _UNSETTLED_STEP**2 * mean_square + groups.sse_rounding
        return CurveMinima(
            self._model,
            self._pool.samples,
            values,
            np.concatenate(rows, axis=1),
            held,
            own.unidentifiable[0] | follows_unknown,
            own.coefficients[0, :, :, -1] + common.coefficients[:, -1],
            best.settled[0] & has_settled,
        )

    @cached_property
    def _search(self) -> JointSearch:
        # The groups' own values are starts too, so even a typed formula needs no long search.
        curve, options = replace(self._curve, effort=QUICK), replace(self._options, intervals=False)
        [as_one] = self._fitter(curve, [self._pool.together], options)
        pooled = [as_one.values] if isinstance(as_one, Fit) else []
        alone = [fit.values for fit in self._alone]
        errors = [{each.name: each.standard_error for each in f.parameters} for f in self._alone]
        return JointSearch(self._groups, *map(self._as_array, (alone, errors, pooled)))

    def _mask(self, shared: Collection[str]) -> Mask:
        return np.array([name in shared for name in self._model.names])

    def _as_array(self, values: Sequence[Mapping[str, float]]) -> Floats:
        names = self._model.names
        return np.reshape([[each[name] for name in names] for each in values], (-1, len(names)))


class JointLinked:
    """A `JointModel` for a curve that was fitted as a line, whose response was ln y or 1/y."""

    def __init__(self, curve: Curve, alone: Sequence[Fit], options: Options, response: str) -> None:
        self._curve, self._alone, self._options = curve, alone, options
        self._log_scaled = curve.names[:1] if response == "ln y" else ()
        transformed = replace(curve, expression=_TRANSFORMED[response](curve.expression))
        starts = [
            replace(fit, sample=replace(fit.sample, response=fit.error_scale[0].sample.response))
            for fit in alone
        ]
        self._joint = JointCurves(transformed, starts, replace(options, intervals=False))

    def deviances(self, hypotheses: Sequence[Collection[str]]) -> list[Fraction | None]:
        return self._joint.deviances(hypotheses)

    def fits(self, shared: Collection[str]) -> list[Fit]:
        transformed = self._joint.fits(shared)
        solutions = with_one_scatter([*map(self._in_y, self._alone, transformed)], shared)
        return [*map(self._linked, self._alone, transformed, solutions)]

    def _in_y(self, alone: Fit, joint: Fit) -> Solution:
        """Return a group's part of the joint fit as a curve in y, with the same errors."""
        free = joint.covariance.parameter_factor
        factor = np.zeros((len(free), len(joint.parameters)))
        factor[:, [not each.fixed for each in joint.parameters]] = free
        return indirect_solution(
            self._curve,
            joint.values,
            alone.sample,
            self._options,
            factor,
            scale=joint.covariance.scale,
            log_scaled=self._log_scaled,
        )

    def _linked(self, alone: Fit, joint: Fit, solution: Solution) -> Fit:
        link = alone.error_scale[1]
        linked = joint, Link(response=link.response, response_back=link.response_back)
        return make_fit(
            solution, alone.method, error_method=JOINT_ERRORS, notes=joint.notes, linked=linked
        )
