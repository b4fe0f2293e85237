"""Groups of a curve that was fitted through logarithms or reciprocals, joined on that scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...fitting.family import Link
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.solution import on_log_scale
from ...formula.algebra import ONE
from ...formula.expression import Call, Expression, Operation
from ..nonlinear.curve import Curve
from ..nonlinear.solutions import indirect_solution
from .curves import JointCurves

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
        return [*map(self._on_own_scale, self._alone, self._joint.fits(shared))]

    def _on_own_scale(self, alone: Fit, joint: Fit) -> Fit:
        """Return a group's part of the joint fit as a curve in y, with the same errors."""
        covariance, (first, *others) = joint.covariance, joint.parameters
        factor = np.zeros((len(covariance.parameter_factor), len(joint.parameters)))
        factor[:, [not each.fixed for each in joint.parameters]] = covariance.parameter_factor
        own = indirect_solution(self._curve, joint.values, alone.sample, self._options, factor)
        if self._response_label == "ln y" and not first.fixed:
            first = on_log_scale(first, covariance.distribution)  # it is a factor of the curve
        link = alone.error_scale[1]
        return replace(
            joint,
            sample=alone.sample,
            parameters=(first, *others),
            surface=own.surface,
            covariance=replace(covariance, surface_factor=own.surface_factor),
            equations=own.equations,
            statistics=replace(own.statistics, free_parameters=joint.statistics.free_parameters),
            whitener=None,
            linked=(joint, Link(response=link.response, response_back=link.response_back)),
        )
