"""Fit sigmoids between a bottom and a top, and refuse fixed values that cannot suit the data."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.sample import Sample
from ...formula.expression import Equation
from ...formula.parser import parse
from ...messages import InputError, Note
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.solver import fit_curves
from ..declaration import FitTask, as_inhibitory

# At a dose of 0 a spreadsheet would divide by it, so the equation is then written in x/EC50.
_RISING = parse("top - (top - bottom)/(1 + (x/ec50)^hill)")
_FALLING = parse("bottom + (top - bottom)/(1 + (x/ec50)^-hill)")
_LARGEST_LOG_DOSE = 15
"""No dose is above 10¹⁵ in any usual unit."""
_CLEAR_CURVE = 0.8
"""The R² with nothing fixed, from which the data have a shape of their own."""
_POOR_CURVE = 0.5
"""The R² below which it is worth a second fit to see whether a fixed value is to blame."""
_FAR = 10
"""How many times the range of the responses a plateau may lie beyond them."""


def fit_doses(task: FitTask) -> Fit:
    """Return the sigmoid in the dose, written so that a spreadsheet can take a dose of 0."""
    if task.options.fixed.get("ec50", 1) <= 0:
        raise InputError(Fault.fixing("ec50"), "EC50 is a dose, so it must be above 0.")
    fit = fit_sigmoid(task)
    if task.sample.predictors[0].all():
        return fit
    form = _RISING if fit.values["hill"] > 0 else _FALLING
    return replace(fit, equations=(Equation(form, fit.values),))


def fit_log_doses(task: FitTask) -> Fit:
    """Return the sigmoid in the dose's logarithm, with a warning if x looks like plain doses."""
    fit, x = fit_sigmoid(task), task.sample.predictors[0]
    if x.min() < 0 or x.max() <= _LARGEST_LOG_DOSE:
        return fit
    message = (
        f"x reaches {x.max():g}, which looks like a dose and not its logarithm. For plain doses, "
        "use Dose-response."
    )
    return replace(fit, notes=(Note("not_logarithms", message, "warning"), *fit.notes))


def fit_sigmoid(task: FitTask) -> Fit:
    """Return the direct fit, or refuse a fixed value that goes against the data's own shape."""
    curve, sample, fixed = task.curve, task.sample, task.options.fixed
    if fixed.get("top", inf) <= fixed.get("bottom", -inf):
        message = "Top is the higher plateau, even for a falling curve, so it must be above bottom."
        raise InputError(Fault.fixing("top"), message)
    fit = task.direct_fit()
    if fit.notes and task.model.worded_for(fit) is not task.model:
        notes = (replace(note, message=as_inhibitory(note.message)) for note in fit.notes)
        fit = replace(fit, notes=tuple(notes))
    if not fixed:
        return fit
    assert curve.order
    [steepness], is_in_order = curve.order.negate, curve.order.holds(fit.values)
    is_poor = not (is_in_order and fit.statistics.r_squared > _POOR_CURVE)
    if (is_poor or _is_percent(sample, fixed)) and (free := _clear_curve(curve, sample)):
        if is_poor and steepness in fixed and fixed[steepness] * free.values[steepness] <= 0:
            raise _wrong_sign(steepness, rises=free.values[steepness] > 0)
        _refuse_misplaced_plateau(sample, fixed)
    if not is_in_order and steepness in fixed:
        raise InputError(
            Fault.fixing(steepness),
            f"With this {steepness} the curve must {'rise' if fixed[steepness] > 0 else 'fall'}, "
            "and the responses do not. Check its sign. If there may be no effect, fix top and "
            "bottom at the controls’ values.",
        )
    return fit


def _clear_curve(curve: Curve, sample: Sample) -> Fit | None:
    """Return the fit with nothing fixed, if the data follow it well."""
    [free] = fit_curves(curve, [sample], Options(intervals=False))
    return free if isinstance(free, Fit) and free.statistics.r_squared > _CLEAR_CURVE else None


def _refuse_misplaced_plateau(sample: Sample, fixed: Mapping[str, float]) -> None:
    """Refuse a plateau that is fixed far beyond the data, or at their wrong end."""
    low, high = float(sample.response.min()), float(sample.response.max())
    span = high - low
    sound = {
        "top": (low + span / 4, high + _FAR * span),
        "bottom": (low - _FAR * span, high - span / 4),
    }
    remedy = "Fix it in the units of the responses, with top the higher plateau."
    if _is_percent(sample, fixed):
        remedy = "They are fractions, as percent cells hold them: 100% is 1, so fix top at 1."
    for name, (least, most) in sound.items():
        if name in fixed and not least <= fixed[name] <= most:
            raise InputError(
                Fault.fixing(name),
                f"{name.capitalize()} is fixed at {fixed[name]:g}, but the responses run from "
                f"{low:.3g} to {high:.3g}. {remedy}",
            )


def _is_percent(sample: Sample, fixed: Mapping[str, float]) -> bool:
    """Return whether the top is fixed in percent, over responses that are fractions."""
    return fixed.get("top") == 100 and 0.2 < sample.response.max() <= 1.5


def _wrong_sign(name: str, *, rises: bool) -> InputError:
    way, sign = ("rise", "above") if rises else ("fall", "below")
    return InputError(
        Fault.fixing(name),
        f"The responses {way} as x grows, so {name} must be {sign} 0. Change its sign, or leave "
        "it free.",
    )
