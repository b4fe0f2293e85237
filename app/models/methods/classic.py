"""Fit the curves that have a straight form: power, exponential, hyperbolic and logarithmic."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...fitting.fit import Fit, Linearized
from ...fitting.refusals import Fault
from ...fitting.solution import make_fit
from ...formula.algebra import substitute
from ...formula.expression import Number, Operation, Variable
from ...messages import InputError, Note, Remedy, listing
from ...solvers.exact.models import LINE_TERMS, fit_linear_terms
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.solutions import indirect_solution
from ...typography import subscripted
from ..declaration import FitTask
from ..domain import Domain, refuse_rows
from .linearized import Linearization, fit_linearized, parsed, shifted_label
from .side_by_side import lead_with, refuse_weights_and_bounds

_LARGEST_LOG = 500
"""Beyond e to this power, a or its interval would not fit in a double."""
_FAR_FROM_ORIGIN = 5
"""Within this many spans of x, only a y that spans e¹⁰⁰ could make the factor overflow."""
_DECISIVE = 10
"""The gain in twice the log-likelihood at which `auto` leaves the spreadsheets' answer."""
_BASES = Domain("A power law needs x of 0 or more")

_X, _Y, _LN_X, _LN_Y, _EXP_Y, _OVER_Y = map(parsed, ("x", "y", "ln(x)", "ln(y)", "exp(y)", "1/y"))
_SEMI_LOG = Linearization("linearized", _X, _LN_Y, ("x",), "ln y", ("exp(α)", "β"), _EXP_Y)
_LOG_LOG = replace(_SEMI_LOG, across=_LN_X, predictor_labels=("ln x",))
_RECIPROCAL = Linearization("linearized", _X, _OVER_Y, ("x",), "1/y", ("1/β", "α/β"), _OVER_Y)
_IN_LOG_X = Linearization("least-squares", _LN_X, _Y, ("ln x",), "y", ("α", "β"), _Y)


def power_methods(task: FitTask) -> Fit:
    """Return the fit of a factor times a power of each predictor, by both methods."""
    _BASES.check(task.sample)
    fields = task.sample.predictor_fields
    if len(fields) == 1:
        return _fit_within_range(task, _LOG_LOG, "x and y above 0")
    labels = tuple(f"ln {subscripted(field)}" for field in fields)
    way = replace(_LOG_LOG, predictor_labels=labels, rules=("exp(α)", "β₁", "β₂"))
    return _fit_both_ways(task, way, f"{listing([*fields, 'y'])} above 0")


def exponential_methods(task: FitTask) -> Fit:
    """Return the fit of a·exp(b·x), directly and through ln y."""
    return _fit_within_range(task, _SEMI_LOG, "y above 0")


def hyperbola_methods(task: FitTask) -> Fit:
    """Return the fit of a hyperbola, directly and through 1/y."""
    return _fit_both_ways(task, _RECIPROCAL, "y other than 0")


def logarithmic_line(task: FitTask) -> Fit:
    """Return the line in ln x. Only x is transformed, so it is least squares in y too."""
    curve, sample, options, way = task.curve, task.sample, task.options, _IN_LOG_X
    if options.bounds:
        return replace(task.direct_fit(), method=way.method)
    coefficients = dict(zip(curve.names, LINE_TERMS, strict=True))
    fixed = {coefficients[name]: value for name, value in options.fixed.items()}
    line = fit_linear_terms(way.apply(sample)[0], LINE_TERMS, replace(options, fixed=fixed))
    values = {name: line.values[coefficient] for name, coefficient in coefficients.items()}
    factor = line.basis([np.array([0.0, 1.0])]) @ [[1, -1], [0, 1]]
    solution = indirect_solution(curve, values, sample, options, factor, minimises_deviance=True)
    steps = ("a = α", "b = β")
    linearized = Linearized(line, way.predictor_labels, way.response_label, steps, way.link)
    fit = make_fit(replace(solution, statistics=line.statistics), way.method, linearized=linearized)
    named = zip(line.parameters, curve.names, strict=True)
    return replace(fit, parameters=tuple(replace(each, name=name) for each, name in named))


def _fit_both_ways(task: FitTask, way: Linearization, needs: str) -> Fit:
    """Return the chosen of the linearized and the direct fit, with the other beside it.

    `needs` says what a row must have in order to be transformed.
    """
    chosen, notes = task.options.method or task.model.methods[0].name, []
    options = task.options.for_method("linearized", "linearized" if chosen == "auto" else chosen)

    @cache
    def linearized() -> Fit:
        refuse_weights_and_bounds(task, "direct")
        transformed, unusable = way.apply(task.sample)
        refuse_rows(task.sample, unusable, Fault.METHOD, f"The linearized method needs {needs}")
        return fit_linearized(task.curve, way, task.sample, transformed, options)

    if chosen == "auto":
        chosen = "direct"
        with suppress(InputError):
            through_logs, chosen = linearized(), "linearized"
            if _is_decisively_likelier(task.direct_fit(intervals=False), through_logs):
                chosen, notes = "direct", [_unlike_spreadsheets(task.curve, through_logs)]
    direct = partial(task.direct_fit, intervals=chosen == "direct")
    fit = lead_with(task, chosen, {"linearized": linearized, "direct": direct})
    return replace(fit, notes=(*fit.notes, *notes)) if notes else fit


def _is_decisively_likelier(direct: Fit, through_logs: Fit) -> bool:
    """Return whether equal errors in y are far likelier than equal errors in ln y."""
    line, _ = through_logs.error_scale
    in_y, in_logs = direct.statistics.standard_error, line.statistics.standard_error
    if not (in_y > 0 and in_logs > 0 and through_logs.statistics.deviance):
        return False
    gain = line.sample.size * (math.log(in_logs) - math.log(in_y)) + line.sample.response.sum()
    return bool(2 * gain > _DECISIVE)


def _unlike_spreadsheets(curve: Curve, through_logs: Fit) -> Note:
    values = [f"{curve.label(name)} = {value:.4g}" for name, value in through_logs.values.items()]
    message = (
        "The scatter is much more like equal errors in y than equal percent errors, so the direct "
        f"fit leads. Spreadsheets give the linearized fit, with {listing(values)}."
    )
    remedy = Remedy("Use the linearized fit", {"method": "linearized"})
    return Note("method_chosen", message, remedies=(remedy,))


@np.errstate(all="ignore")
def _fit_within_range(task: FitTask, way: Linearization, needs: str) -> Fit:
    """Return the fit, with x from an origin of its own if the factor a would overflow otherwise."""
    x, options = task.sample.predictors[0], task.options
    origin, ends = float(x.min()), np.array([x.min(), x.max()])
    near, far = (np.log(ends) if way is _LOG_LOG else ends).tolist()
    is_chosen = "a" in options.fixed or "a" in options.bounds
    if not is_chosen and abs(near) > _FAR_FROM_ORIGIN * (far - near) > 0:
        fit = _fit_both_ways(*_relative_to(origin, task, way), needs)
        if abs(near) * max(abs(each.values["b"]) for each in fit.by_every_method) > _LARGEST_LOG:
            message = (
                "The usual a would be too large or too small to write down, so x is taken relative "
                f"to {origin:.15g}. Here a is the value of y at that x."
            )
            return replace(fit, notes=(*fit.notes, Note("origin_moved", message)))
    return _fit_both_ways(task, way, needs)


def _relative_to(origin: float, task: FitTask, way: Linearization) -> tuple[FitTask, Linearization]:
    """Return the task and its line with x − origin in place of x, or x/origin for a power law."""
    if way is _LOG_LOG:
        x, label = Operation("/", _X, Number(origin)), f"ln(x/{origin:.15g})"
    else:
        x = Operation("-" if origin > 0 else "+", _X, Number(abs(origin)))
        label = shifted_label("x", origin)
    expression = substitute(task.curve.expression, {}, [substitute(x, {"x": Variable(0)})])
    curve = replace(task.curve, expression=expression)
    [moved] = task.model.tasks(curve, [task.sample], task.options)
    return moved, replace(way, across=substitute(way.across, {"x": x}), predictor_labels=(label,))
