"""Groups of a curve that was fitted through logarithms or reciprocals, joined on that scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction

from ...fitting.family import Link
from ...fitting.fit import Estimate, Fit
from ...fitting.options import Options
from ...formula.algebra import ONE
from ...formula.expression import Call, Equation, Expression, Operation
from ..nonlinear.curve import Curve
from ..nonlinear.model import prepare
from ..nonlinear.results import statistics_of
from ..nonlinear.surface import CurveSurface
from .curves import JointCurves
from .errors import on_log_scale

_RESPONSES: dict[str, Callable[[Expression], Expression]] = {
    "ln y": lambda curve: Call("ln", curve),
    "1/y": lambda curve: Operation("/", ONE, curve),
}


class JointLinked:
    def __init__(self, curve: Curve, fits: Sequence[Fit], options: Options) -> None:
        self._curve, self._alone = curve, fits
        assert fits[0].linearized
        self._response_label = fits[0].linearized.response_label
        transformed = _RESPONSES[self._response_label](curve.expression)
        self._joint = JointCurves(
            replace(curve, expression=transformed),
            [replace(fit.sample, response=fit.error_scale[0].sample.response) for fit in fits],
            [fit.parameters for fit in fits],
            options,
        )

    def sse(self, shared: Collection[str]) -> Fraction:
        return self._joint.sse(shared)

    def fits(self, shared: Collection[str]) -> list[Fit]:
        pairs = zip(self._alone, self._joint.fits(shared), strict=True)
        return [self._on_own_scale(alone, joint) for alone, joint in pairs]

    def _factor(self, joint: Fit) -> Estimate:
        """In logarithms the first parameter is a factor, and its interval that of its logarithm."""
        first = joint.parameters[0]
        if self._response_label != "ln y" or first.fixed:
            return first
        return on_log_scale(first, joint.covariance.distribution)

    def _on_own_scale(self, alone: Fit, joint: Fit) -> Fit:
        curve, covariance = self._curve, joint.covariance
        _, link = alone.error_scale
        equation = Equation(curve.expression, joint.values)
        surface = CurveSurface(equation, prepare(curve.expression, covariance.names))
        order = [covariance.names.index(name) for name in surface.model.names]
        own, confidence = joint.statistics.free_parameters, joint.statistics.confidence
        return replace(
            joint,
            method=alone.method,
            sample=alone.sample,
            parameters=(self._factor(joint), *joint.parameters[1:]),
            surface=surface,
            covariance=replace(covariance, surface_factor=covariance.parameter_factor[:, order]),
            equations=(equation,),
            statistics=statistics_of(surface, alone.sample, own, confidence),
            linked=(joint, Link(response=link.response, response_back=link.response_back)),
        )
