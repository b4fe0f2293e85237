"""Michaelis-Menten and Langmuir: one curve in two notations, fitted by six methods."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from ...arrays import Floats, Points
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.parts import NormalDistances
from ...fitting.sample import Sample
from ...fitting.solution import POSITIVE, UNBOUNDED, make_fit
from ...fitting.statistics import rounded
from ...messages import InputError, Note, listing, named_rows
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.notes import undetermined
from ...solvers.nonlinear.r_factors import factorize
from ...solvers.nonlinear.solutions import indirect_solution
from ..declaration import DirectFit, Model
from .back_substitution import Ratio
from .linearized import Linearization, fit_linearized
from .normal_distance import Plane
from .side_by_side import lead_with, refuse_weights_and_bounds

MAX_NORMAL_ROWS = 10_000
"""The jackknife of n-NLLS refits 50 times, which beyond this many rows takes seconds."""
_ROUNDING = Fraction(1, 10**24)
"""The share of Σy² by which the SSE of two exact fits may differ."""

_Transform = Callable[[Points, Floats], tuple[Points, Floats]]
# The line's x and y, how to get them, and the rules for Vmax and Km.
_LINES: Mapping[str, tuple[str, str, _Transform, Ratio, Ratio]] = {
    "lineweaver-burk": (
        "1/{x}",
        "1/{y}",
        lambda x, y: ([1 / x[0]], 1 / y),
        Ratio("one", "alpha"),
        Ratio("beta", "alpha"),
    ),
    "eadie-hofstee": (
        "{y}/{x}",
        "{y}",
        lambda x, y: ([y / x[0]], y),
        Ratio("alpha"),
        Ratio("beta", sign=-1),
    ),
    "scatchard": (
        "{y}",
        "{y}/{x}",
        lambda x, y: ([y], y / x[0]),
        Ratio("alpha", "beta", sign=-1),
        Ratio("one", "beta", sign=-1),
    ),
    "hanes-woolf": (
        "{x}",
        "{x}/{y}",
        lambda x, y: (x, x[0] / y),
        Ratio("one", "beta"),
        Ratio("alpha", "beta"),
    ),
}


@dataclass(frozen=True)
class Parameterization:
    """How a field writes the curve. Its parameters are the plateau, and then Km or 1/Km."""

    x: str
    y: str
    power: int
    """The second parameter is Km to this power."""

    def linearization(self, curve: Curve, method: str) -> Linearization:
        """Return one of the four straight-line methods, in this field's symbols."""
        across, up, transform, plateau, half = _LINES[method]
        if self.power < 0:
            half = Ratio(half.bottom, half.top, half.sign)
        across, up = (label.format(x=self.x, y=self.y) for label in (across, up))
        rules = dict(zip(curve.names, (plateau, half), strict=True))
        return Linearization(method, (across,), up, transform, rules)

    def converted(self, values: Floats) -> Floats:
        """Return these parameters as (Vmax, Km), or those as these."""
        return np.asarray(values ** np.array([1.0, self.power]))


@np.errstate(all="ignore")
def saturation_methods(
    form: Parameterization, model: Model, sample: Sample, options: Options, direct: DirectFit
) -> Fit:
    """Return the fit by the chosen method, with the other five beside it."""
    curve, chosen = model.curve, options.method or "v-nlls"
    only = model.method_label("v-nlls")
    for name in [name for name, value in options.fixed.items() if value == 0]:
        message = f"With {curve.label(name)} at 0 the curve is flat. Fix another value."
        raise InputError(f"fix_{name}", message)
    plane = cache(partial(_plane, sample, options.acf))
    if options.acf is not None:
        plane()
    left_out: dict[str, list[str]] = {}

    @cache
    def vertical() -> Fit:
        fit = direct(chosen == "v-nlls")
        if chosen == "v-nlls":
            fit = _with_positive_constant(model, fit, options)
        return replace(fit, method="v-nlls")

    def normal() -> Fit:
        refuse_weights_and_bounds(sample, options, only)
        return _fit_normal(form, curve, plane(), vertical(), options, one_step=chosen != "n-nlls")

    def straightened(method: str) -> Fit:
        refuse_weights_and_bounds(sample, options, only)
        way = form.linearization(curve, method)
        transformed, unusable = way.apply(sample)
        if unusable.any():
            rows = named_rows(sample.rows[unusable])
            left_out.setdefault(rows, []).append(model.method_label(method))
        return fit_linearized(curve, way, sample, transformed, options.for_method(method, chosen))

    lines = {method: partial(straightened, method) for method in _LINES}
    fit = lead_with(model, chosen, {"v-nlls": vertical, "n-nlls": normal, **lines}, options)
    if not options.intervals:
        return fit
    notes = [
        Note("rows_left_out", f"To avoid dividing by 0, {listing(methods)} left out {rows}.")
        for rows, methods in left_out.items()
    ]
    fit = replace(fit, notes=(*_shape_warning(curve, fit), *fit.notes, *notes))
    try:
        return _with_eta_star(fit, form, plane())
    except InputError:  # n-NLLS needs the same plane, so its note gives the reason
        return fit


def _with_positive_constant(model: Model, fit: Fit, options: Options) -> Fit:
    """Return the fit with Km kept positive, if the data cannot tell its curve from a line.

    Past the straight line, where Km is infinite, lie curves with a negative Km. The least squares
    of rates that do not saturate may fall among those, and yet allow any Km that is large enough.
    """
    constant = fit.parameters[1]
    is_open = any(math.isinf(each.high - each.low) for each in fit.parameters)
    is_chosen = constant.fixed or constant.name in options.bounds
    if constant.value >= 0 or is_chosen or not is_open:
        return fit
    curve = replace(model.curve, bounds={**model.curve.bounds, constant.name: POSITIVE})
    [positive] = model.fitter(curve, [fit.sample], options)
    if isinstance(positive, InputError):
        return fit
    statistics = fit.statistics
    rise = positive.statistics.deviance - statistics.deviance - statistics.about_zero * _ROUNDING
    allowed = statistics.variance * statistics.distribution.critical_value**2
    return positive if rounded(rise) <= allowed else fit


def _shape_warning(curve: Curve, fit: Fit) -> list[Note]:
    """Return the warning that a negative Km gives no saturation curve, if there is need."""
    label, value = curve.label(fit.parameters[1].name), fit.parameters[1].value
    if value >= 0 or any(note.code == "undetermined" for note in fit.notes):
        return []
    message = (
        f"{label} is negative, so this is not a curve that rises to a plateau. Check that x and y "
        f"are not exchanged. {curve.advice}"
    )
    return [Note("undetermined", message, "warning")]


def _plane(sample: Sample, acf: float | None) -> Plane:
    """Return the data on comparable axes, or refuse data that n-NLLS cannot take."""
    x, y = sample.predictors[0], sample.response
    field = "method" if acf is None else "acf"
    if sample.size > MAX_NORMAL_ROWS:
        raise InputError(field, f"n-NLLS and η*² take at most {MAX_NORMAL_ROWS:,} rows.")
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        raise InputError(field, "n-NLLS and η*² need both x and y to vary.")
    acf = float(x.std() / y.std()) if acf is None else acf
    if not 0 < acf < math.inf:
        raise InputError("acf", "The axes conversion factor must be a number above 0.")
    return Plane(x, y, acf)


def _with_eta_star(fit: Fit, form: Parameterization, plane: Plane) -> Fit:
    """Return the fit with η*² added to it and to each of its alternatives."""
    fits = fit.by_every_method
    values = form.converted(np.array([[*each.values.values()] for each in fits]))
    first, *others = (
        replace(
            each,
            normal_distances=NormalDistances(
                plane.acf, share if math.isfinite(share) else math.nan
            ),
        )
        for each, share in zip(fits, plane.share_explained(values).tolist(), strict=True)
    )
    return replace(first, alternatives={other.method: other for other in others})


def _fit_normal(
    form: Parameterization,
    curve: Curve,
    plane: Plane,
    vertical: Fit,
    options: Options,
    *,
    one_step: bool,
) -> Fit:
    """Return the n-NLLS fit, which starts from the v-NLLS fit."""
    sample = vertical.sample
    free = [index for index, parameter in enumerate(vertical.parameters) if not parameter.fixed]
    found = plane.fit(form.converted(np.array([*vertical.values.values()])), free)
    if not np.isfinite(found).all():
        raise InputError("method", f"n-NLLS did not converge on these data. {curve.advice}")
    values = vertical.values | {curve.names[i]: float(form.converted(found)[i]) for i in free}
    refits = form.converted(plane.jackknife(found, free, one_step=one_step))
    deviations = (refits - refits.mean(axis=0)) * math.sqrt(1 - 1 / len(refits))
    deviations[:, [parameter.fixed for parameter in vertical.parameters]] = 0
    # Without some point there may be no fit, and then the data set no limits.
    unlimited = [curve.names[i] for i in free if not np.isfinite(deviations[:, i]).all()]
    has_spare_points = sample.size > len(free)
    solution = indirect_solution(
        curve,
        values,
        sample,
        options,
        factorize(deviations.T[None])[0],
        scale=1.0 if has_spare_points else math.nan,
        intervals=dict.fromkeys(unlimited if has_spare_points else (), UNBOUNDED),
    )
    kind = "one-step jackknife" if one_step else "jackknife"
    left_out = "point" if len(refits) == sample.size else f"of {len(refits)} groups of points"
    error_method = (
        f"Errors and intervals come from the {kind}, which leaves out each {left_out} in turn."
    )
    fit = make_fit(solution, "n-nlls", error_method=error_method)
    return replace(fit, notes=tuple(undetermined(fit.parameters, curve)))
