"""Make one model of the fits of several groups, to share parameters and to test differences."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import nan

from ...fitting.fit import Fit
from ...fitting.glm import Dispersion
from ...fitting.options import Options
from ...fitting.reweighting import settle_joint_weights
from ...fitting.sample import Sample
from ...fitting.solution import JointModel
from ...fitting.statistics import rounded, square_root
from ...fitting.weighting import FITTED_RULES
from ...models.declaration import Model
from ...models.methods.typed import KNOWN_PART
from ...solvers.exact.system import CentredSurface
from ...solvers.joint.curves import JointCurves, JointLinked
from ...solvers.joint.linear import JointLinear
from ...solvers.likelihood.joint import JointGlm
from ...solvers.nonlinear.surface import CurveSurface
from .contrasts import Contrasts
from .result import Pooled

_LASTING_NOTES = ("origin_moved", "not_logarithms")
"""The notes on a group's own fit that hold whatever is shared."""


def by_least_squares(fits: Sequence[Fit]) -> list[Fit] | None:
    """Return the fits if all minimise a deviance on one scale, or else the alternatives that do."""
    if len({fit.method for fit in fits}) == 1 and fits[0].error_scale[0].is_least_squares:
        return list(fits)
    found = (next((f for f in fit.by_every_method if f.is_least_squares), None) for fit in fits)
    direct = [fit for fit in found if fit]
    return direct if len(direct) == len(fits) else None


def joint_model(model: Model, fits: Sequence[Fit], options: Options) -> JointModel | None:
    """Return the joint model of fits from `by_least_squares`.

    It is None if each measures x from an origin of its own, so that their parameters differ in
    meaning.
    """
    if model.linear_predictor:
        are_separated = [bool(fit.glm and fit.glm.is_separated) for fit in fits]
        samples = [fit.sample for fit in fits]
        return JointGlm(model.linear_predictor, samples, are_separated, options)
    systems = [
        fit.surface.system.on(fit.sample) for fit in fits if isinstance(fit.surface, CentredSurface)
    ]
    if len(systems) == len(fits):
        known = {KNOWN_PART: 1.0} if KNOWN_PART in systems[0].names else {}
        return JointLinear(systems, replace(options, fixed={**options.fixed, **known}))
    surfaces = [fit.surface for fit in fits if isinstance(fit.surface, CurveSurface)]
    expressions = {surface.equation.expression for surface in surfaces} or {model.curve.expression}
    if len(expressions) > 1:
        return None
    curve = replace(model.curve, expression=expressions.pop())
    if fits[0].linearized and not fits[0].is_least_squares:
        return JointLinked(curve, fits, options, fits[0].linearized.response_label)
    return JointCurves(curve, fits, options, model.fitter)


def are_lines(fits: Sequence[Fit]) -> bool:
    """Return whether the groups are straight lines, which can be compared in height."""
    return fits[0].is_line


def dispersion_of(fits: Sequence[Fit]) -> Dispersion | None:
    """Return the dispersion of all the groups, or None unless their family gives their variance."""
    if fits[0].family.estimates_scale:
        return None
    # Groups that were fitted together each hold the dispersion of all.
    counted = fits[:1] if fits[0].shared else fits
    return Dispersion.of_all([fit.glm.dispersion for fit in counted if fit.glm])


def pooled_figures(groups: Contrasts) -> Pooled:
    """Return the figures for all groups, on y's own scale whatever the method minimised."""
    size, freedom = groups.pool.size, groups.degrees_of_freedom
    if not groups.fits[0].family.is_normal:
        return Pooled(size, freedom)
    sse = groups.pool.total([fit.statistics.deviance for fit in groups.fits])
    return Pooled(size, freedom, rounded(sse), square_root(sse / freedom) if freedom > 0 else nan)


def fitted_together(
    model: Model, alone: Sequence[Fit], joint: JointModel, shared: Collection[str], options: Options
) -> tuple[list[Fit], JointModel]:
    """Return each group's part of the joint fit, and the joint model with that fit's weights."""

    def weighted_as(samples: Sequence[Sample]) -> JointModel:
        fits = [replace(fit, sample=sample) for fit, sample in zip(alone, samples, strict=True)]
        return joint_model(model, fits, options) or joint

    if (weighting := alone[0].sample.weighting) and weighting.rule in FITTED_RULES:
        first = [fit.sample for fit in alone]
        settled = settle_joint_weights(lambda each: weighted_as(each).fits(shared), first)
        joint = weighted_as(settled)
    return [*map(_written_like, alone, joint.fits(shared))], joint


def _written_like(alone: Fit, together: Fit) -> Fit:
    """Return a group's part of a joint fit, in the terms and the equation of its own fit."""
    parameters = tuple(each for each in together.parameters if each.name in alone.values)
    written = replace(alone.equations[0], values={each.name: each.value for each in parameters})
    return replace(
        together,
        method=alone.method,
        parameters=parameters,
        equations=(written, *together.equations[1:]),
        notes=(*together.notes, *(note for note in alone.notes if note.code in _LASTING_NOTES)),
        terms=alone.terms,
    )
