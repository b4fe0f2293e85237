"""Fit Michaelis-Menten and Langmuir, which are one curve in two notations, by six methods."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from ...fitting.fit import Fit
from ...fitting.refusals import Fault
from ...fitting.solution import POSITIVE
from ...fitting.statistics import rounded
from ...messages import InputError, Note, listing, named_rows
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.solver import fit_curves
from ..declaration import FitTask
from .linearized import Linearization, fit_linearized, parsed
from .normal_distance import Plane, fit_normal, with_eta_star
from .side_by_side import lead_with, refuse_weights_and_bounds

_ROUNDING = Fraction(1, 10**24)
"""The share of Σy² by which the SSE of two exact fits may differ."""
_LINES = {
    "lineweaver-burk": ("1/x", "1/y", "1/α", "β/α", "α/β"),
    "eadie-hofstee": ("y/x", "y", "α", "−β", "−1/β"),
    "scatchard": ("y", "y/x", "−α/β", "−1/β", "−β"),
    "hanes-woolf": ("x", "x/y", "1/β", "α/β", "β/α"),
}
"""Each line's two axes, and then the formulas of the plateau, of Km and of 1/Km."""


@dataclass(frozen=True)
class Parameterization:
    """How a field writes the curve. Its parameters are the plateau, and then Km or 1/Km."""

    x: str
    y: str
    power: int
    """The second parameter is Km to this power."""

    def linearization(self, method: str) -> Linearization:
        """Return one of the four straight-line methods, in this field's symbols."""
        across, up, plateau, k_m, affinity = _LINES[method]
        letters = str.maketrans({"x": self.x, "y": self.y})
        labels = (across.translate(letters),), up.translate(letters)
        rules = plateau, k_m if self.power > 0 else affinity
        return Linearization(method, parsed(across), parsed(up), *labels, rules)


@np.errstate(all="ignore")
def saturation_methods(form: Parameterization, task: FitTask) -> Fit:
    """Return the fit by the chosen method, with the other five beside it."""
    curve, sample, options = task.curve, task.sample, task.options
    chosen = options.method or "v-nlls"
    _refuse_flat_curve(task)
    plane = cache(partial(Plane.of, sample, options.acf, form.power))
    if options.acf is not None:
        plane()  # A factor that cannot be used is refused, whichever method leads.
    left_out: dict[str, list[str]] = {}

    @cache
    def vertical() -> Fit:
        if chosen == "v-nlls":
            return replace(_with_positive_constant(task), method="v-nlls")
        return replace(task.direct_fit(intervals=False), method="v-nlls")

    def normal() -> Fit:
        refuse_weights_and_bounds(task, "v-NLLS")
        return fit_normal(curve, plane(), vertical(), options, one_step=chosen != "n-nlls")

    def straightened(method: str) -> Fit:
        refuse_weights_and_bounds(task, "v-NLLS")
        way = form.linearization(method)
        transformed, unusable = way.apply(sample)
        if unusable.any():
            rows = named_rows(sample.rows[unusable])
            left_out.setdefault(rows, []).append(task.model.method_label(method))
        return fit_linearized(curve, way, sample, transformed, options.for_method(method, chosen))

    lines = {method: partial(straightened, method) for method in _LINES}
    fit = lead_with(task, chosen, {"v-nlls": vertical, "n-nlls": normal, **lines})
    if not options.intervals:
        return fit
    notes = [
        Note("rows_left_out", f"To avoid dividing by 0, {listing(methods)} left out {rows}.")
        for rows, methods in left_out.items()
    ]
    fit = replace(fit, notes=(*_shape_warning(curve, fit), *fit.notes, *notes))
    try:
        return with_eta_star(fit, plane())
    except InputError:  # n-NLLS needs the same plane, so its note gives the reason.
        return fit


def _refuse_flat_curve(task: FitTask) -> None:
    for name, value in task.options.fixed.items():
        if value == 0:
            message = f"With {task.curve.label(name)} at 0 the curve is flat. Fix another value."
            raise InputError(Fault.fixing(name), message)


def _with_positive_constant(task: FitTask) -> Fit:
    """Return the direct fit, with Km kept positive if the data cannot tell its curve from a line.

    Past the straight line, where Km is infinite, lie curves with a negative Km. The least squares
    of rates that do not saturate may fall among those, and yet allow any Km that is large enough.
    """
    fit = task.direct_fit()
    constant = fit.parameters[1]
    is_open = any(math.isinf(each.high - each.low) for each in fit.parameters)
    is_chosen = constant.fixed or constant.name in task.options.bounds
    if constant.value >= 0 or is_chosen or not is_open:
        return fit
    curve = replace(task.curve, bounds={**task.curve.bounds, constant.name: POSITIVE})
    [positive] = fit_curves(curve, [task.sample], task.options)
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
