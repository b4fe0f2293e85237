"""Groups of a curve that was fitted through logarithms or reciprocals, joined on that scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...fitting.fit import Estimate, Fit, LinearizedFit, Link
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


@dataclass(frozen=True, kw_only=True)
class LinkedFit(Fit):
    transformed: Fit
    link: Link

    @property
    def error_scale(self) -> tuple[Fit, Link]:
        return self.transformed, self.link


class JointLinked:
    def __init__(self, curve: Curve, fits: Sequence[LinearizedFit], options: Options) -> None:
        self._curve, self._alone = curve, fits
        transformed = _RESPONSES[fits[0].response_label](curve.expression)
        self._joint = JointCurves(
            replace(curve, expression=transformed),
            [replace(fit.sample, response=fit.line.sample.response) for fit in fits],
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
        if self._alone[0].response_label != "ln y" or first.fixed:
            return first
        return on_log_scale(first, joint.covariance.distribution)

    def _on_own_scale(self, alone: LinearizedFit, joint: Fit) -> Fit:
        curve, covariance = self._curve, joint.covariance
        assert alone.link
        equation = Equation(curve.expression, joint.values)
        surface = CurveSurface(equation, prepare(curve.expression, covariance.names))
        order = [covariance.names.index(name) for name in surface.model.names]
        own, confidence = joint.statistics.free_parameters, joint.statistics.confidence
        return joint.as_kind(
            LinkedFit,
            method=alone.method,
            sample=alone.sample,
            parameters=(self._factor(joint), *joint.parameters[1:]),
            surface=surface,
            covariance=replace(covariance, surface_factor=covariance.parameter_factor[:, order]),
            equations=(equation,),
            statistics=statistics_of(surface, alone.sample, own, confidence),
            transformed=joint,
            link=Link(response=alone.link.response, response_back=alone.link.response_back),
        )
