"""Choose how the fits of several groups become one model, for sharing and for tests."""

from collections.abc import Sequence
from dataclasses import replace

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..messages import Note
from ..models.declaration import Model
from ..models.methods.typed import KNOWN_PART
from ..solvers.exact.surface import CentredSurface
from ..solvers.joint.curves import JointCurves
from ..solvers.joint.linear import JointLinear
from ..solvers.joint.linked import JointLinked
from ..solvers.joint.pooling import JointModel
from ..solvers.nonlinear.surface import CurveSurface


def by_least_squares(fits: Sequence[Fit]) -> list[Fit] | None:
    """The fits, if all minimise squares on one scale; or else their alternatives that do."""
    scales = [fit.error_scale[0] for fit in fits]
    if len({fit.method for fit in fits}) == 1 and scales[0].is_least_squares:
        return list(fits)
    found = [
        next((each for each in fit.by_every_method if each.is_least_squares), None) for fit in fits
    ]
    direct: list[Fit] = [fit for fit in found if fit]
    return direct if len(direct) == len(fits) else None


def joint_model(model: Model, fits: Sequence[Fit], options: Options) -> JointModel | None:
    """Of fits from `by_least_squares`. None if their parameters do not mean the same."""
    if systems := [fit.surface.system for fit in fits if isinstance(fit.surface, CentredSurface)]:
        known = {KNOWN_PART: 1.0} if KNOWN_PART in systems[0].names else {}
        if len(systems) == len(fits):
            return JointLinear(systems, replace(options, fixed={**options.fixed, **known}))
    surfaces = [fit.surface for fit in fits if isinstance(fit.surface, CurveSurface)]
    expressions = {surface.equation.expression for surface in surfaces} or {model.curve.expression}
    if len(expressions) > 1:
        return None  # each measures x from an origin of its own
    curve = replace(model.curve, expression=expressions.pop())
    if fits[0].is_least_squares:
        return JointCurves(
            curve, [fit.sample for fit in fits], [f.parameters for f in fits], options
        )
    return JointLinked(curve, fits, options)


def as_member(alone: Fit, together: Fit, notes: Sequence[Note]) -> Fit:
    """A group's part of a joint fit, written as its own fit was."""
    parameters = tuple(each for each in together.parameters if each.name in alone.values)
    written = replace(alone.equations[0], values={each.name: each.value for each in parameters})
    equations = (written, *together.equations[1:])
    return replace(
        together,
        method=alone.method,
        parameters=parameters,
        equations=equations,
        notes=(*together.notes, *notes),
    )
