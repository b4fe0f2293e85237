"""Groups of a curve that was fitted through logarithms or reciprocals, joined on that scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...fitting.family import Link
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.solution import Solution, make_fit, with_one_scatter
from ...formula.algebra import ONE
from ...formula.expression import Call, Expression, Operation
from ..nonlinear.curve import Curve
from ..nonlinear.solutions import indirect_solution
from .curves import JOINT_ERRORS, JointCurves

_RESPONSES: dict[str, Callable[[Expression], Expression]] = {
    "ln y": lambda curve: Call("ln", curve),
    "1/y": lambda curve: Operation("/", ONE, curve),
}


class JointLinked:
    """A `JointModel` whose deviance is that of the transformed response."""

    def __init__(self, curve: Curve, alone: Sequence[Fit], options: Options) -> None:
        assert alone[0].linearized
        self._curve, self._alone, self._options = curve, alone, options
        self._response_label = alone[0].linearized.response_label
        transformed = replace(curve, expression=_RESPONSES[self._response_label](curve.expression))
        responses = (fit.error_scale[0].sample.response for fit in alone)
        starts = [
            replace(fit, sample=replace(fit.sample, response=response))
            for fit, response in zip(alone, responses, strict=True)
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
            log_scaled=self._curve.names[:1] if self._response_label == "ln y" else (),
        )

    def _linked(self, alone: Fit, joint: Fit, solution: Solution) -> Fit:
        link = alone.error_scale[1]
        linked = joint, Link(response=link.response, response_back=link.response_back)
        return make_fit(
            solution, alone.method, error_method=JOINT_ERRORS, notes=joint.notes, linked=linked
        )
