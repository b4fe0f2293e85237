"""Fit several models to one sample, and weigh the evidence for each by AICc."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..fitting.fit import Fit
from ..fitting.sample import Sample
from ..formula.evaluation import value_of
from ..formula.expression import Operation
from ..formula.structure import nodes
from ..messages import InputError, counted, listing
from .comparable import Entrant
from .declaration import Model


@dataclass(frozen=True, kw_only=True)
class Ranked(Entrant):
    fit: Fit
    delta: float
    """Its AICc above the best."""
    weight: float
    """Akaike's: the curve's share of the evidence among those ranked."""
    same_as: str = ""
    """The title of the entry that is this curve in another notation, and has its weight."""


@dataclass(frozen=True, kw_only=True)
class Omitted(Entrant):
    reason: str


def weigh(
    entrants: Sequence[Entrant], sample: Sample, confidence: float
) -> tuple[list[Ranked], list[Omitted]]:
    """Best first. Of one curve's notations, that which was named first leads."""
    curves: list[list[tuple[Entrant, Fit]]] = []
    omitted = []
    for entrant in entrants:
        try:
            fit = _sound_fit(entrant, sample, confidence)
        except InputError as refusal:
            omitted.append(Omitted(**vars(entrant), reason=refusal.message))
            continue
        if notations := next((each for each in curves if _is_same(each[0][1], fit)), None):
            notations.append((entrant, fit))
        else:
            curves.append([(entrant, fit)])
    curves.sort(key=lambda notations: _standing(notations[0][1]))
    deltas = [_delta(notations[0][1], curves[0][0][1]) for notations in curves]
    total = sum(math.exp(-delta / 2) for delta in deltas)
    ranked = []
    for [(first, fit), *others], delta in zip(curves, deltas, strict=True):
        ranked.append(_ranked(first, fit, delta, math.exp(-delta / 2) / total))
        ranked += [_ranked(*other, delta, 0.0, first.title) for other in others]
    return ranked, omitted


def _ranked(entrant: Entrant, fit: Fit, delta: float, weight: float, same_as: str = "") -> Ranked:
    named = replace(entrant, model=entrant.model.worded_for(fit))
    return Ranked(**vars(named), fit=fit, delta=delta, weight=weight, same_as=same_as)


def _sound_fit(entrant: Entrant, sample: Sample, confidence: float) -> Fit:
    count = entrant.parameter_count
    # AICc's correction pays for estimating the variance, which absolute error bars give.
    if sample.size < (needed := count + (1 if sample.has_absolute_errors else 3)):
        raise InputError(
            sample.predictor_fields[0],
            f"Ranking a model of {counted(count, 'parameter')} by AICc needs at least {needed} "
            f"points, and the data have {sample.size}.",
        )
    fit = entrant.model.fit(sample, entrant.options(confidence))
    if not entrant.formula and (reason := _broken_meaning(entrant.model, fit)):
        raise InputError("models", reason)
    return fit


def _broken_meaning(model: Model, fit: Fit) -> str:
    values = fit.values
    negative = [each.symbol for each in model.parameters if each.is_scale and values[each.name] < 0]
    if negative:
        return f"Its best fit has a negative {listing(negative)}, which has no meaning here."
    if lost := [each.symbol for each in model.parameters if values[each.name] in each.bounds]:
        return f"Its best fit has a vanishing {listing(lost)}, and so is no longer this model."
    if model.formula and _has_pole(fit):
        return "Its best fit passes through infinity between the points."
    return next((note.message for note in fit.notes if note.code == "out_of_order"), "")


@np.errstate(all="ignore")
def _has_pole(fit: Fit) -> bool:
    """Whether a divisor changes its sign from one end of the data to the other."""
    x, equation = fit.sample.predictors[0], fit.equations[0]
    ends = [np.array([x.min(), x.max()])]
    divisors = (
        value_of(node.right, equation.values, ends)
        for node in nodes(equation.expression)
        if isinstance(node, Operation) and node.operator == "/"
    )
    return any(divisor.min() < 0 < divisor.max() for divisor in divisors)


def _is_exact(fit: Fit) -> bool:
    """But for the rounding of doubles, which the exact solver counts and the search does not."""
    return fit.statistics.deviance * 10**28 <= fit.statistics.about_zero


def _is_same(first: Fit, second: Fit) -> bool:
    """Whether they are one curve through the data, with as many parameters."""
    one, other = first.statistics, second.statistics
    if one.free_parameters != other.free_parameters:
        return False
    if _is_exact(first) and _is_exact(second):
        return True
    if not math.isclose(one.standard_error, other.standard_error, rel_tol=1e-7):
        return False
    return bool(np.abs(first.fitted - second.fitted).max() <= 1e-3 * one.standard_error)


def _standing(fit: Fit) -> tuple[float, int]:
    """Of exact fits, whose AICc has no lower limit, the simplest comes first."""
    is_unlimited = _is_exact(fit) and not fit.sample.has_absolute_errors
    return -math.inf if is_unlimited else fit.statistics.aicc, fit.statistics.free_parameters


def _delta(fit: Fit, best: Fit) -> float:
    if fit is best:
        return 0.0
    least = _standing(best)[0]
    return math.inf if math.isinf(least) else fit.statistics.aicc - least
