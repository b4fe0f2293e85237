"""Choose how the fits of several groups become one model, for sharing and for tests."""

from collections.abc import Sequence
from dataclasses import replace

from ..fitting.fit import Fit, LeastSquaresFit, LinearFit, LinearizedFit
from ..fitting.options import Options
from ..models.declaration import Model
from ..solvers.exact.surface import CentredSurface
from ..solvers.exact.system import LinearSystem
from ..solvers.joint.curves import JointCurves
from ..solvers.joint.linear import JointLinear
from ..solvers.joint.linked import JointLinked
from ..solvers.joint.pooling import JointModel
from ..solvers.nonlinear.surface import CurveSurface


def by_least_squares(fits: Sequence[Fit]) -> list[Fit] | None:
    """The fits, if all minimise squares on one scale; or else their alternatives that do."""
    scales = [fit.error_scale[0] for fit in fits]
    if len({fit.method for fit in fits}) == 1 and isinstance(scales[0], LeastSquaresFit):
        return list(fits)
    found = [
        next((each for each in fit.by_every_method if isinstance(each, LeastSquaresFit)), None)
        for fit in fits
    ]
    direct: list[Fit] = [fit for fit in found if fit]
    return direct if len(direct) == len(fits) else None


def joint_model(model: Model, fits: Sequence[Fit], options: Options) -> JointModel | None:
    """Of fits from `by_least_squares`. None if their parameters do not mean the same."""
    if linear := [fit for fit in fits if isinstance(fit, LinearFit)]:
        sums = [fit.normal_equations.sums for fit in linear]
        return JointLinear([*map(_system, linear)], sums, options)
    surfaces = [fit.surface for fit in fits if isinstance(fit.surface, CurveSurface)]
    expression = surfaces[0].equation.expression
    if any(surface.equation.expression != expression for surface in surfaces):
        return None  # each measures x from an origin of its own
    curve = replace(model.curve, expression=expression)
    if isinstance(fits[0], LeastSquaresFit):
        return JointCurves(curve, [fit.sample for fit in fits], [f.values for f in fits], options)
    return JointLinked(curve, [fit for fit in fits if isinstance(fit, LinearizedFit)], options)


def _system(fit: LinearFit) -> LinearSystem:
    assert isinstance(fit.surface, CentredSurface)
    computed = fit.surface.columns[len(fit.sample.predictors) :]
    return LinearSystem(fit.sample, tuple(fit.values), fit.normal_equations.terms, computed)
