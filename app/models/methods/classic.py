"""The curves that a straight line can be made of: power, exponential, hyperbolic, logarithmic."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...fitting.fit import (
    Fit,
    LeastSquaresFit,
    LinearizedFit,
    Link,
)
from ...fitting.options import Options
from ...fitting.requirements import free_names, require_spread
from ...fitting.sample import Sample
from ...formula.algebra import substitute
from ...formula.expression import Equation, Number
from ...formula.parser import parse
from ...messages import Note
from ...solvers.exact.models import fit_linear_terms
from ...solvers.nonlinear.model import prepare
from ...solvers.nonlinear.solver import Curve, fit_curve
from ...solvers.nonlinear.surface import CurveSurface
from .linearized import ExpOfIntercept, Linearization, Ratio, Rule, fit_linearized
from .methods import lead_with, refuse_rows, refuse_weights

_LARGEST_LOG = 500
"""Beyond e to this power, a or its interval would not fit in a double."""


def _same(values: Floats) -> Floats:
    return values


_quietly = np.errstate(all="ignore")
_log, _exp, _reciprocal = _quietly(np.log), _quietly(np.exp), _quietly(np.reciprocal)


@dataclass(frozen=True, kw_only=True)
class LogarithmicFit(LinearizedFit, LeastSquaresFit):
    pass


@dataclass(frozen=True)
class Classic:
    curve: Curve
    line: Linearization
    needs: str
    """What every row needs, to be transformed."""
    default: str = "auto"


_THROUGH_LOGS: dict[str, Rule] = {"a": ExpOfIntercept(), "b": Ratio("beta")}
POWER = Classic(
    Curve(parse("a*x^b"), ("a", "b")),
    Linearization("linearized", ("ln x",), "ln y", Link(_log, _log, _exp), _THROUGH_LOGS),
    "x and y above 0",
)
POWER_PLANE = Classic(
    Curve(
        parse("a*x1^b1*x2^b2", predictors=2),
        ("a", "b1", "b2"),
        "Vary x1 and x2 separately, and over wider ranges.",
    ),
    Linearization(
        "linearized",
        ("ln x₁", "ln x₂"),
        "ln y",
        Link(_log, _log, _exp),
        {"a": ExpOfIntercept(), "b1": Ratio("beta1"), "b2": Ratio("beta2")},
    ),
    "x1, x2 and y above 0",
)
EXPONENTIAL = Classic(
    Curve(parse("a*exp(b*x)"), ("a", "b")),
    Linearization("linearized", ("x",), "ln y", Link(_same, _log, _exp), _THROUGH_LOGS),
    "y above 0",
)
HYPERBOLIC = Classic(
    Curve(parse("a/(x + b)"), ("a", "b")),
    Linearization(
        "linearized",
        ("x",),
        "1/y",
        Link(_same, _reciprocal, _reciprocal),
        {"a": Ratio("one", "beta"), "b": Ratio("alpha", "beta")},
    ),
    "y other than 0",
    default="direct",
)
LOGARITHMIC = Curve(parse("a + b*ln(x)"), ("a", "b"))


def fit_power(sample: Sample, options: Options) -> Fit:
    _refuse_negative_bases(sample)
    return _fit_within_range(POWER, _power_from, sample, options)


def fit_power_plane(sample: Sample, options: Options) -> Fit:
    _refuse_negative_bases(sample)
    return _fit_both_ways(POWER_PLANE, sample, options)


def fit_exponential(sample: Sample, options: Options) -> Fit:
    return _fit_within_range(EXPONENTIAL, _exponential_from, sample, options)


def fit_hyperbolic(sample: Sample, options: Options) -> Fit:
    return _fit_both_ways(HYPERBOLIC, sample, options)


def fit_logarithmic(sample: Sample, options: Options) -> Fit:
    """Only x is transformed, so the line is the least-squares fit in y as well."""
    x = sample.predictors[0]
    refuse_rows(sample, x <= 0, sample.predictor_fields[0], "A logarithm needs x above 0")
    require_spread(sample, len(free_names(LOGARITHMIC.names, sample, options.fixed)))
    coefficients = {"a": "alpha", "b": "beta"}
    line = fit_linear_terms(
        replace(sample, predictors=(np.log(x),)),
        {"alpha": (), "beta": (0,)},
        replace(options, fixed={coefficients[n]: value for n, value in options.fixed.items()}),
    )
    parameters = tuple(replace(p, name=n) for n, p in zip("ab", line.parameters, strict=True))
    equation = Equation(LOGARITHMIC.expression, {p.name: p.value for p in parameters})
    spread = line.basis([np.array([0.0, 1.0])]) @ [[1, -1], [0, 1]]
    surface = CurveSurface(equation, prepare(LOGARITHMIC.expression, LOGARITHMIC.names))
    free = [parameter.name for parameter in parameters if not parameter.fixed]
    statistics = line.statistics
    return LogarithmicFit(
        method="least-squares",
        sample=sample,
        parameters=parameters,
        surface=surface,
        covariance=surface.covariance(free, spread, statistics.deviation, statistics.distribution),
        equations=(equation,),
        statistics=statistics,
        whitener=spread,
        line=line,
        predictor_labels=("ln x",),
        response_label="y",
        back_substitution=("a = α", "b = β"),
        link=Link(_log),
    )


def _refuse_negative_bases(sample: Sample) -> None:
    for field, column in zip(sample.predictor_fields, sample.predictors, strict=True):
        refuse_rows(sample, column < 0, field, f"A power law needs {field} of 0 or more")


def _fit_both_ways(model: Classic, sample: Sample, options: Options) -> Fit:
    require_spread(sample, min(2, len(free_names(model.curve.names, sample, options.fixed))))
    transformed, unusable = model.line.apply(sample)
    chosen = options.method or model.default
    if chosen == "auto":
        is_negative = options.fixed.get("a", 1) <= 0
        chosen = "direct" if sample.weighting or unusable.any() or is_negative else "linearized"

    def linearized() -> Fit:
        refuse_weights(sample, "direct")
        refuse_rows(sample, unusable, "method", f"The linearized method needs {model.needs}")
        return fit_linearized(model.curve, model.line, sample, transformed, options)

    def direct() -> Fit:
        return fit_curve(model.curve, sample, options.for_method("direct", chosen))

    return lead_with(chosen, {"linearized": linearized, "direct": direct})


def _fit_within_range(
    model: Classic, measured_from: Callable[[float], Classic], sample: Sample, options: Options
) -> Fit:
    """Far from its origin, as with timestamps, a may not fit in a double. Then move the origin."""
    x = sample.predictors[0]
    if model.line.link and sample.size and "a" not in options.fixed:
        origin = float(x.min())
        near, far = model.line.link.predictor(np.array([origin, x.max()])).tolist()
        if abs(near) > 5 * (far - near) > 0:
            moved = _fit_both_ways(measured_from(origin), sample, options)
            rates = [fit.values["b"] for fit in moved.by_every_method]
            if abs(near) * max(map(abs, rates)) > _LARGEST_LOG:
                message = (
                    "The usual a would be too large or too small to write down, so x is taken "
                    f"relative to {origin:.15g}. Here a is the value of y at that x."
                )
                return replace(moved, notes=(*moved.notes, Note("origin_moved", message)))
    return _fit_both_ways(model, sample, options)


def _power_from(origin: float) -> Classic:
    return _moved(POWER, "a*(x/c)^b", origin, f"ln(x/{origin:.15g})", lambda x: _log(x / origin))


def _exponential_from(origin: float) -> Classic:
    shifted = f"x {'-' if origin > 0 else '+'} "
    label = f"{shifted}{abs(origin):.15g}".replace("- ", "− ")
    return _moved(EXPONENTIAL, f"a*exp(b*({shifted}c))", abs(origin), label, lambda x: x - origin)


def _moved(
    model: Classic, formula: str, c: float, label: str, predictor: Callable[[Floats], Floats]
) -> Classic:
    curve = replace(model.curve, expression=substitute(parse(formula), {"c": Number(c)}))
    line = replace(model.line, predictor_labels=(label,), transform=Link(predictor, _log, _exp))
    return replace(model, curve=curve, line=line)
