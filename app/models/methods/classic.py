"""The curves that a straight line can be made of: power, exponential, hyperbolic, logarithmic."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...arrays import Floats
from ...fitting.family import Link
from ...fitting.fit import Fit, Linearized
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.solution import make_fit
from ...formula.algebra import substitute
from ...formula.expression import Expression, Number, Operation, Variable
from ...messages import InputError, Note, Remedy, listing
from ...solvers.exact.models import LINE_TERMS, fit_linear_terms
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.solutions import indirect_solution
from ...typography import subscripted
from ..batch import BatchedFits
from ..declaration import DirectFit, Model
from ..domain import Domain, refuse_rows
from .back_substitution import ExpOfIntercept, Ratio, Rule
from .linearized import Linearization, fit_linearized, measured_as, slope_names
from .side_by_side import lead_with, refuse_weights_and_bounds

_LARGEST_LOG = 500
"""Beyond e to this power, a or its interval would not fit in a double."""
_FAR_FROM_ORIGIN = 5
"""In spans of x. Nearer than this, only a y that spans e¹⁰⁰ could make the factor overflow."""
_DECISIVE = 10
"""The gain in twice the log-likelihood at which `auto` leaves the spreadsheets' answer."""
_BASES = Domain("A power law needs x of 0 or more")


@np.errstate(all="ignore")
def _log(values: Floats) -> Floats:
    return np.log(values)


@np.errstate(all="ignore")
def _exp(values: Floats) -> Floats:
    return np.exp(values)


@np.errstate(all="ignore")
def _reciprocal(values: Floats) -> Floats:
    return 1 / values


def power_methods(model: Model, sample: Sample, options: Options, direct: DirectFit) -> Fit:
    """Return the fit of a factor times a power of each predictor, by both methods."""
    _BASES.check(sample)
    fields = ["x"] if len(sample.predictors) == 1 else sample.predictor_fields
    labels = tuple(f"ln {subscripted(field)}" for field in fields)
    line = _through_logs(model.curve, labels, Link(_log, _log, _exp), listing([*fields, "y"]))
    if len(labels) > 1:
        return _fit_both_ways(model, model.curve, line, sample, options, direct)
    return _fit_within_range(model, line, _as_ratio, sample, options, direct)


def exponential_methods(model: Model, sample: Sample, options: Options, direct: DirectFit) -> Fit:
    """Return the fit of a·exp(b·x), directly and through ln y."""
    line = _through_logs(model.curve, ("x",), Link(response=_log, response_back=_exp), "y")
    return _fit_within_range(model, line, _as_difference, sample, options, direct)


def hyperbola_methods(model: Model, sample: Sample, options: Options, direct: DirectFit) -> Fit:
    """Return the fit of a hyperbola, directly and through 1/y."""
    rules = zip(model.curve.names, (Ratio("one", "beta"), Ratio("alpha", "beta")), strict=True)
    link = Link(response=_reciprocal, response_back=_reciprocal)
    line = Linearization("linearized", ("x",), "1/y", link, dict(rules), "y other than 0")
    return _fit_both_ways(model, model.curve, line, sample, options, direct)


def logarithmic_line(model: Model, sample: Sample, options: Options, direct: DirectFit) -> Fit:
    """Return the line in ln x. Only x is transformed, so it is least squares in y too."""
    curve = model.curve
    if options.bounds:
        return replace(direct(True), method="least-squares")
    coefficients = dict(zip(curve.names, LINE_TERMS, strict=True))
    line = fit_linear_terms(
        replace(sample, predictors=(np.log(sample.predictors[0]),)),
        LINE_TERMS,
        replace(options, fixed={coefficients[n]: value for n, value in options.fixed.items()}),
    )
    names = dict(zip(LINE_TERMS, curve.names, strict=True))
    values = {names[name]: value for name, value in line.values.items()}
    factor = line.basis([np.array([0.0, 1.0])]) @ [[1, -1], [0, 1]]
    solution = indirect_solution(curve, values, sample, options, factor, minimises_deviance=True)
    steps = tuple(f"{n} = {Ratio(c).text}" for n, c in coefficients.items())
    linearized = Linearized(line, ("ln x",), "y", steps, Link(_log))
    fit = make_fit(
        replace(solution, statistics=line.statistics), "least-squares", linearized=linearized
    )
    return replace(fit, parameters=tuple(replace(p, name=names[p.name]) for p in line.parameters))


def _through_logs(curve: Curve, labels: tuple[str, ...], link: Link, logged: str) -> Linearization:
    factor, *exponents = curve.names
    rules: dict[str, Rule] = {factor: ExpOfIntercept()}
    rules |= zip(exponents, map(Ratio, slope_names(len(labels))), strict=True)
    return Linearization("linearized", labels, "ln y", link, rules, f"{logged} above 0")


def _fit_both_ways(
    model: Model,
    curve: Curve,
    line: Linearization,
    sample: Sample,
    options: Options,
    direct: DirectFit,
) -> Fit:
    """Return the chosen of the linearized and the direct fit, with the other beside it."""
    chosen, notes = options.method or model.methods[0].name, []
    as_line = options.for_method("linearized", "linearized" if chosen == "auto" else chosen)

    @cache
    def linearized() -> Fit:
        refuse_weights_and_bounds(sample, options, "direct")
        transformed, unusable = line.apply(sample)
        refuse_rows(sample, unusable, "method", f"The linearized method needs {line.needs}")
        return fit_linearized(curve, line, sample, transformed, as_line)

    if chosen == "auto":
        chosen = "direct"
        with suppress(InputError):
            through_logs, chosen = linearized(), "linearized"
            if _is_decisively_likelier(direct(False), through_logs):
                chosen, notes = "direct", [_unlike_spreadsheets(curve, through_logs)]
    in_y = partial(direct, chosen == "direct")
    fit = lead_with(model, chosen, {"linearized": linearized, "direct": in_y}, options)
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


def _fit_within_range(
    model: Model,
    line: Linearization,
    relative_to: Callable[[float], tuple[Expression, str]],
    sample: Sample,
    options: Options,
    direct: DirectFit,
) -> Fit:
    """Return the fit, with x from an origin of its own if the factor would overflow otherwise."""
    x, (factor, rate) = sample.predictors[0], model.curve.names
    if (link := line.link) and factor not in {*options.fixed, *options.bounds}:
        origin = float(x.min())
        near, far = link.predictor(np.array([origin, x.max()])).tolist()
        if abs(near) > _FAR_FROM_ORIGIN * (far - near) > 0:
            moved = _fit_moved(model, line, *relative_to(origin), sample, options)
            rates = [abs(fit.values[rate]) for fit in moved.by_every_method]
            if abs(near) * max(rates) > _LARGEST_LOG:
                message = (
                    f"The usual {factor} would be too large or too small to write down, so x is "
                    f"taken relative to {origin:.15g}. Here {factor} is the value of y at that x."
                )
                return replace(moved, notes=(*moved.notes, Note("origin_moved", message)))
    return _fit_both_ways(model, model.curve, line, sample, options, direct)


def _as_ratio(origin: float) -> tuple[Expression, str]:
    return Operation("/", Variable(0), Number(origin)), f"ln(x/{origin:.15g})"


def _as_difference(origin: float) -> tuple[Expression, str]:
    if origin > 0:
        return Operation("-", Variable(0), Number(origin)), f"x − {origin:.15g}"
    return Operation("+", Variable(0), Number(-origin)), f"x + {-origin:.15g}"


def _fit_moved(
    model: Model, line: Linearization, x: Expression, label: str, sample: Sample, options: Options
) -> Fit:
    """Return the fit in which this function of x takes the place of x."""
    assert line.link
    curve = replace(model.curve, expression=substitute(model.curve.expression, {}, [x]))
    direct = partial(BatchedFits(model.fitter, curve, [sample], options).fit, 0)
    moved = replace(line, predictor_labels=(label,), transform=measured_as(x, line.link))
    return _fit_both_ways(model, curve, moved, sample, options, direct)
