"""A model that the user types."""

import math
import re
from dataclasses import replace

import numpy as np

from ...fitting.fit import (
    Fit,
)
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...formula.evaluation import value_of
from ...formula.expression import Expression, Operation
from ...formula.parser import parse
from ...formula.structure import nodes, symbols, variables
from ...formula.tokens import FormulaError, tokenize
from ...messages import InputError, Note, listing, named_rows
from ...solvers.nonlinear.search import THOROUGH
from ...solvers.nonlinear.solver import Curve, NoFitError, fit_curve

MAX_PARAMETERS = 20

_ASSIGNMENT = re.compile(r"(\w+)[=:]([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
_ADVICE = "Measure over a wider range, or use a formula with fewer parameters."


def fit_formula(sample: Sample, options: Options) -> Fit:
    if not options.formula.strip():
        raise FormulaError("Type a formula, such as a*exp(-b*x).")
    expression = parse(options.formula, len(sample.predictors))
    names = symbols(expression)
    if not variables(expression):
        wanted = listing(sample.predictor_fields)
        raise FormulaError(f"The formula has no variable. Write it in terms of {wanted}.")
    if not 1 <= len(names) <= MAX_PARAMETERS:
        raise FormulaError(
            f"A formula needs from 1 to {MAX_PARAMETERS} parameters to fit, such as a and b in "
            f"a*x + b. This one has {len(names)}."
        )
    curve = Curve(expression, names, _ADVICE, effort=THOROUGH)
    free = free_names(curve.names, sample, options.fixed)
    for name in [name for name in options.start if name not in free]:
        message = f"{name[:40]} is not one of the parameters to fit: {listing(free, 20)}."
        raise InputError("start", message)
    try:
        fit = fit_curve(curve, sample, options)
    except NoFitError as refusal:
        raise FormulaError(f"{refusal.message} {_likely_cause(expression, sample)}") from None
    return replace(fit, notes=(*fit.notes, *_reading_notes(options.formula, expression, sample)))


def read_start(text: str) -> dict[str, float]:
    start: dict[str, float] = {}
    joined = re.sub(r" ?([=:]) ?", r"\1", " ".join(text.replace("−", "-").split()))
    for entry in filter(None, re.split("[,; ]", joined)):
        match = _ASSIGNMENT.fullmatch(entry)
        if not match or math.isinf(float(match[2])):
            message = f"“{entry[:40]}” is not a starting value. Write them as a=2, b=0.1."
            raise InputError("start", message)
        if match[1] in start:
            raise InputError("start", f"{match[1]} has two starting values.")
        start[match[1]] = float(match[2])
    return start


@np.errstate(all="ignore")
def _likely_cause(expression: Expression, sample: Sample) -> str:
    """Name the rows where a part with no parameter, such as ln(x) or a divisor, fails."""
    failing = np.zeros(sample.size, dtype=np.bool_)
    for node in nodes(expression):
        if not symbols(node):
            failing |= ~np.isfinite(value_of(node, {}, sample.predictors))
        elif isinstance(node, Operation) and node.operator == "/" and not symbols(node.right):
            failing |= value_of(node.right, {}, sample.predictors) == 0
    if failing.any():
        return f"Part of it is undefined at {named_rows(sample.rows[failing])}."
    return (
        "Look for a logarithm, root or power of a negative number, or a division by 0; "
        "or give starting values."
    )


def _reading_notes(formula: str, expression: Expression, sample: Sample) -> list[Note]:
    notes = []
    if any(token.text.lower() == "log" for token in tokenize(formula)):
        message = "log was read as the natural logarithm, ln. For base 10, write log10."
        notes.append(Note("natural_log", message))
    for name in symbols(expression):
        if name[-1] in "xX" and not name.lower().endswith("max"):
            message = f"{name} was read as one parameter. For a product, write {name[:-1]}*x."
            notes.append(Note("one_name", message))
    used = variables(expression)
    if unused := [field for i, field in enumerate(sample.predictor_fields) if i not in used]:
        notes.append(Note("unused_predictor", f"The formula does not use {listing(unused)}."))
    return notes
