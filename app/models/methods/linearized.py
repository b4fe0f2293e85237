"""Fit a curve by way of a straight line through transformed data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.fit import Fit, Linearized
from ...fitting.links import Link
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...fitting.solution import UNBOUNDED, make_fit
from ...formula.algebra import subtract
from ...formula.derivatives import derivative
from ...formula.evaluation import value_of
from ...formula.expression import Call, Expression, Negation, Number, Operation, Symbol
from ...formula.parser import parse_over
from ...formula.structure import symbols
from ...inference.derived import carried_interval
from ...messages import InputError
from ...solvers.exact.models import fit_linear_terms
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.notes import undetermined
from ...solvers.nonlinear.solutions import indirect_solution

LARGEST = 1e150
"""The largest magnitude that a `Sample` may hold, since its square must be a double."""
_ERRORS = (
    "Errors and intervals come from the straight line: transformed back where one coefficient "
    "gives the parameter, and otherwise by the delta method."
)
_NAMES = {"x": "x", "y": "y", "α": "alpha", "β": "beta", "β₁": "beta1", "β₂": "beta2"}


@cache
def parsed(formula: str) -> Expression:
    """Return the tree of a formula in the data, x and y, or in a line's coefficients, α and β."""
    names = {written: Symbol(name) for written, name in _NAMES.items()}
    return parse_over(formula, names, Fault.METHOD)


@dataclass(frozen=True)
class Linearization:
    """One way to make a straight line of a curve, and to get its parameters back."""

    method: str
    across: Expression
    up: Expression
    """The line's axes, as formulas in x and y. With two predictors, x stands for each in turn."""
    predictor_labels: tuple[str, ...]
    response_label: str
    rules: tuple[str, ...]
    """The formula of each of the curve's parameters in the line's coefficients, as printed."""
    back: Expression | None = None
    """The inverse of `up`, for a method whose residuals and bands are on the line's scale."""

    @property
    def link(self) -> Link | None:
        """The transforms as functions, if there is a way back from the line's scale."""
        if self.back is None:
            return None
        across, up, back = (partial(_applied, each) for each in (self.across, self.up, self.back))
        return Link(across) if self.up == parsed("y") else Link(across, up, back)

    @np.errstate(all="ignore")
    def apply(self, sample: Sample) -> tuple[Sample, Mask]:
        """Return the transformed rows, and which of the sample's rows could not be transformed."""
        y = sample.response
        predictors = [value_of(self.across, {"x": x, "y": y}, ()) for x in sample.predictors]
        response = value_of(self.up, {"x": sample.predictors[0], "y": y}, ())
        usable = np.abs(response) <= LARGEST
        for column in predictors:
            usable &= np.abs(column) <= LARGEST
        kept = slice(None) if usable.all() else usable
        columns = tuple(column[kept] for column in predictors)
        rows = replace(sample, predictors=columns, response=response[kept], rows=sample.rows[kept])
        return rows, ~usable

    def measured_from(self, root: float) -> "Linearization":
        """Return the same method, for a line that must cross its x axis at `root`."""
        return replace(
            self,
            across=subtract(self.across, Number(root)),
            predictor_labels=(shifted_label(self.predictor_labels[0], root),),
        )


def shifted_label(label: str, origin: float) -> str:
    """Return the label of a quantity less its origin, such as "x − 2000"."""
    return f"{label} {'−' if origin > 0 else '+'} {abs(origin):.15g}"


@np.errstate(all="ignore")
def _applied(transform: Expression, values: Floats) -> Floats:
    """Return the value of a formula that is in x alone, or in y alone."""
    return value_of(transform, {"x": values, "y": values}, ())


@np.errstate(all="ignore")
def fit_linearized(
    curve: Curve, way: Linearization, sample: Sample, transformed: Sample, options: Options
) -> Fit:
    """Return the curve that the line through `transformed` gives, judged on all of `sample`."""
    free = free_names(curve.names, sample, options.fixed)
    for label, column in zip(way.predictor_labels, transformed.predictors, strict=True):
        if not column.size or (len(free) > 1 and column.min() == column.max()):
            message = f"The line needs at least two different values of {label}."
            raise InputError(Fault.METHOD, message)
    rules = dict(zip(curve.names, way.rules, strict=True))
    line, root = _fit_line(rules, transformed, options)
    coefficients, factor = _unshifted(line, root)
    values = {name: _parameter(curve.label(name), rules[name], coefficients) for name in free}
    jacobian = [
        [value_of(_slope(rules[n], by), coefficients, ()) if n in free else 0 for n in curve.names]
        for by in coefficients
    ]
    from_coefficient, intervals = {}, {}
    for name in free if options.intervals and not root else ():
        rule = parsed(rules[name])
        source, *others = (each for each in line.parameters if each.name in symbols(rule))
        if not others:
            from_coefficient[name] = rule
            intervals[name] = carried_interval(rule, line.values, source) or UNBOUNDED
    solution = indirect_solution(
        curve,
        {**options.fixed, **values},
        sample,
        options,
        factor @ np.array(jacobian),
        scale=line.covariance.scale,
        distribution=line.statistics.distribution,
        intervals=intervals,
    )
    steps = tuple(f"{curve.label(name)} = {rules[name]}" for name in free)
    if root:
        way = way.measured_from(root)
        steps = tuple(step.replace("α", f"({-root:.15g}·β)") for step in steps)
    labels = way.predictor_labels, way.response_label
    linearized = Linearized(line, *labels, steps, way.link, from_coefficient)
    fit = make_fit(solution, way.method, error_method=_ERRORS, linearized=linearized)
    return replace(fit, notes=tuple(undetermined(fit.parameters, curve)))


def _parameter(label: str, rule: str, coefficients: Mapping[str, float]) -> float:
    """Return the value that a rule gives, or refuse one that is undefined or has underflowed."""
    value = float(value_of(parsed(rule), coefficients, ()))
    if not math.isfinite(value) or (value == 0 and rule.startswith("exp")):
        raise InputError(
            Fault.METHOD,
            f"The line gives no usable {label}: {rule} is undefined, or beyond the range of "
            "numbers.",
        )
    return value


@cache
def _slope(rule: str, coefficient: str) -> Expression:
    return derivative(parsed(rule), coefficient)


def _fit_line(rules: Mapping[str, str], rows: Sample, options: Options) -> tuple[Fit, float]:
    """Return the line and its fixed root, from which its predictor is then measured, or else 0."""
    fixed = {}
    for name, value in options.fixed.items():
        coefficient, held = _constraint(parsed(rules[name]), value)
        if not abs(held) <= LARGEST:
            message = f"{name} = {rules[name]} cannot be {value:g} in this method."
            raise InputError(Fault.fixing(name), message)
        fixed[coefficient] = held
    if "root" in fixed:
        fixed["alpha"] = 0
    if root := fixed.pop("root", 0.0):
        rows = replace(rows, predictors=(rows.predictors[0] - root,))
    slopes = {"beta": (0,)} if len(rows.predictors) == 1 else {"beta1": (0,), "beta2": (1,)}
    held_line = Options(confidence=options.confidence, fixed=fixed)
    return fit_linear_terms(rows, {"alpha": (), **slopes}, held_line), root


def _constraint(rule: Expression, value: float) -> tuple[str, float]:
    """Return what fixing a parameter fixes, a coefficient or the line's "root", and its value."""
    match rule:
        case Symbol(name):
            return name, value
        case Call("exp", exponent):
            return _constraint(exponent, float(np.log(value)))
        case Negation(operand):
            return _constraint(operand, -value)
        case Operation("/", Negation(top), bottom):
            return _constraint(Operation("/", top, bottom), -value)
        case Operation("/", Number(top), bottom):
            return _constraint(bottom, float(np.divide(top, value)))
        case Operation("/", Symbol("alpha"), Symbol("beta")):
            return "root", -value
    return "root", float(np.divide(-1, value))  # The rule is β/α.


def _unshifted(line: Fit, root: float) -> tuple[dict[str, float], Floats]:
    """Return the coefficients for the predictor as declared, and their covariance factor."""
    coefficients = line.values
    coefficients["alpha"] -= root * coefficients.get("beta", 0)
    of_free = line.covariance.parameter_factor
    factor = np.zeros((len(of_free), len(coefficients)))
    factor[:, [not each.fixed for each in line.parameters]] = of_free
    factor[:, 0] -= root * factor[:, 1]
    return coefficients, factor
