"""Fit a curve by way of a straight line through transformed data."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Mask, Points
from ...fitting.family import Link
from ...fitting.fit import Fit, Linearized
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...fitting.solution import UNBOUNDED, make_fit
from ...formula.evaluation import evaluate
from ...formula.expression import Equation, Expression
from ...inference.derived import carried_interval
from ...messages import InputError
from ...solvers.exact.models import fit_linear_terms
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.notes import undetermined
from ...solvers.nonlinear.solutions import indirect_solution
from .back_substitution import ExpOfIntercept, Rule

_ERRORS = (
    "Errors and intervals come from the straight line: transformed back where one coefficient "
    "gives the parameter, and otherwise by the delta method."
)
_LARGEST = 1e150
"""The largest magnitude that a `Sample` may hold, since its square must be a double."""


@dataclass(frozen=True)
class Linearization:
    """One way to make a straight line of a curve, and to get its parameters back."""

    method: str
    predictor_labels: tuple[str, ...]
    response_label: str
    transform: Callable[[Points, Floats], tuple[Points, Floats]] | Link
    rules: Mapping[str, Rule]
    needs: str = ""
    """What every row needs, to be transformed."""

    @property
    def link(self) -> Link | None:
        return self.transform if isinstance(self.transform, Link) else None

    @np.errstate(all="ignore")
    def apply(self, sample: Sample) -> tuple[Sample, Mask]:
        """Return the transformed rows, and which of the sample's rows could not be transformed."""
        if isinstance(self.transform, Link):
            predictors: Points = [self.transform.predictor(x) for x in sample.predictors]
            response = self.transform.response(sample.response)
        else:
            predictors, response = self.transform(sample.predictors, sample.response)
        usable = np.abs(response) <= _LARGEST
        for column in predictors:
            usable &= np.abs(column) <= _LARGEST
        kept = slice(None) if usable.all() else usable
        columns = tuple(column[kept] for column in predictors)
        rows = replace(sample, predictors=columns, response=response[kept], rows=sample.rows[kept])
        return rows, ~usable


def slope_names(count: int) -> list[str]:
    return ["beta"] if count == 1 else [f"beta{index + 1}" for index in range(count)]


def measured_as(x: Expression, link: Link) -> Link:
    """Return the link, with this function of x in the place of x."""
    return replace(link, predictor=partial(_of_expression, link.predictor, x))


def _of_expression(function: Callable[[Floats], Floats], x: Expression, values: Floats) -> Floats:
    return function(evaluate(Equation(x, {}), [values]))


def _less(function: Callable[[Floats], Floats], root: float, values: Floats) -> Floats:
    return function(values) - root


@np.errstate(all="ignore")
def fit_linearized(
    curve: Curve, way: Linearization, sample: Sample, transformed: Sample, options: Options
) -> Fit:
    """Return the curve that the line through `transformed` gives, judged on all of `sample`."""
    free = free_names(curve.names, sample, options.fixed)
    for label, column in zip(way.predictor_labels, transformed.predictors, strict=True):
        if not column.size or (len(free) > 1 and column.min() == column.max()):
            raise InputError("method", f"The line needs at least two different values of {label}.")
    line, root = _fit_line(way, transformed, options)
    coefficients, line_spread = _unshifted(line, root)
    values = {name: way.rules[name].value(coefficients) for name in free}
    for name, value in values.items():
        if not math.isfinite(value) or (value == 0 and isinstance(way.rules[name], ExpOfIntercept)):
            raise InputError(
                "method",
                f"The line gives no usable {curve.label(name)}: {way.rules[name].text} is "
                "undefined, or beyond the range of numbers.",
            )
    slopes = {name: way.rules[name].slopes(coefficients) for name in free}
    chain = [[slopes.get(name, {}).get(c, 0) for name in curve.names] for c in coefficients]
    carried = [name for name in free if options.intervals and len(slopes[name]) == 1 and not root]
    from_coefficient = {name: way.rules[name].expression for name in carried}
    intervals = {}
    for name, formula in from_coefficient.items():
        [source] = [each for each in line.parameters if each.name in slopes[name]]
        intervals[name] = carried_interval(formula, line.values, source) or UNBOUNDED
    solution = indirect_solution(
        curve,
        {**options.fixed, **values},
        sample,
        options,
        line_spread @ chain,
        scale=line.covariance.scale,
        distribution=line.statistics.distribution,
        intervals=intervals,
    )
    steps = [f"{curve.label(name)} = {way.rules[name].text}" for name in free]
    labels, link = way.predictor_labels, way.link
    if root:
        labels = (f"{labels[0]} {'−' if root > 0 else '+'} {abs(root):.15g}",)
        link = link and replace(link, predictor=partial(_less, link.predictor, root))
        steps = [step.replace("α", f"({-root:.15g}·β)") for step in steps]
    linearized = Linearized(line, labels, way.response_label, tuple(steps), link, from_coefficient)
    fit = make_fit(solution, way.method, error_method=_ERRORS, linearized=linearized)
    return replace(fit, notes=tuple(undetermined(fit.parameters, curve)))


def _fit_line(way: Linearization, rows: Sample, options: Options) -> tuple[Fit, float]:
    """Return the line and its fixed root, from which its predictor is then measured, or else 0."""
    fixed = {}
    for name, value in options.fixed.items():
        coefficient, held = way.rules[name].constraint(value)
        if not abs(held) <= _LARGEST:
            message = f"{name} = {way.rules[name].text} cannot be {value:g} in this method."
            raise InputError(f"fix_{name}", message)
        fixed[coefficient] = held
    if "root" in fixed:
        fixed["alpha"] = 0
    if root := fixed.pop("root", 0.0):
        rows = replace(rows, predictors=(rows.predictors[0] - root,))
    slopes = slope_names(len(rows.predictors))
    terms = {"alpha": (), **{name: (index,) for index, name in enumerate(slopes)}}
    line = fit_linear_terms(rows, terms, Options(confidence=options.confidence, fixed=fixed))
    return line, root


def _unshifted(line: Fit, root: float) -> tuple[dict[str, float], Floats]:
    """Return the coefficients for the predictor as declared, and their covariance factor."""
    coefficients = line.values
    coefficients["alpha"] -= root * coefficients.get("beta", 0)
    covariance = line.covariance
    spread = np.zeros((len(covariance.parameter_factor), len(coefficients)))
    spread[:, [not each.fixed for each in line.parameters]] = covariance.parameter_factor
    spread[:, 0] -= root * spread[:, 1]
    return coefficients, spread
