"""Weigh the evidence for each fitted model by AICc, Akaike's corrected criterion."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...fitting.fit import Fit
from ...fitting.statistics import FitStatistics
from ...formula.evaluation import value_of
from ...formula.expression import Operation
from ...formula.structure import nodes
from ...messages import counted, listing
from ...models.declaration import Model
from ..single import SingleFit
from .candidates import Candidate

_ROUNDING = Fraction(1, 10**28)
"""A deviance below this share of Σy² is only the rounding of doubles."""


@dataclass(frozen=True)
class RankedModel:
    """A candidate with its fit to each group, or to all the rows, and its place in a ranking."""

    candidate: Candidate
    results: Mapping[str, SingleFit]
    """By the name of the group, which is empty if the data have none."""
    delta: float = 0.0
    """Its AICc above that of the best."""
    weight: float = 0.0
    """Akaike's weight: the curve's share of the evidence among those ranked."""
    same_as: str = ""
    """The title of the entry that is this curve in another notation, and has its weight."""

    @property
    def title(self) -> str:
        return self.candidate.title

    @property
    def calculator(self) -> str:
        return self.candidate.model.name

    @property
    def result(self) -> SingleFit:
        """The model's one fit, or that of the first group."""
        return next(iter(self.results.values()))

    @property
    def fit(self) -> Fit:
        return self.result.fit

    @cached_property
    def statistics(self) -> FitStatistics:
        """The statistics of all its fits together, as one model with a common variance."""
        return pooled_statistics([each.fit for each in self.results.values()])

    @property
    def too_few_points(self) -> str:
        """Why AICc cannot rank it, or nothing if it can."""
        count, size = self.statistics.free_parameters, self.statistics.size
        return too_few_points(count, size, self.fit.sample.has_absolute_errors)

    @property
    def is_exact(self) -> bool:
        """Whether it passes through every point."""
        return self.statistics.deviance <= _ROUNDING * self.statistics.about_zero

    @property
    def criterion(self) -> float:
        """The AICc, which for an exact fit has no lower limit unless the variance is known."""
        is_unlimited = self.is_exact and self.statistics.known_variance is None
        return -math.inf if is_unlimited else self.statistics.aicc


@dataclass(frozen=True)
class OmittedModel:
    """A candidate that could not be ranked, with the reason as a sentence."""

    candidate: Candidate
    reason: str


def weigh(models: Sequence[RankedModel]) -> tuple[RankedModel, ...]:
    """Return the models best first, with their weights.

    Of one curve's notations, that which was named first leads. Of exact fits, the simplest does.
    """
    curves: list[list[RankedModel]] = []
    for model in models:
        if notations := next((each for each in curves if _is_same_curve(each[0], model)), None):
            notations.append(model)
        else:
            curves.append([model])
    curves.sort(key=lambda each: (each[0].criterion, each[0].statistics.free_parameters))
    least, *others = (notations[0].criterion for notations in curves)
    deltas = [0.0, *(math.inf if math.isinf(least) else each - least for each in others)]
    total = sum(math.exp(-delta / 2) for delta in deltas)
    ranked = []
    for (first, *twins), delta in zip(curves, deltas, strict=True):
        ranked.append(replace(first, delta=delta, weight=math.exp(-delta / 2) / total))
        ranked += [replace(twin, delta=delta, same_as=first.title) for twin in twins]
    return tuple(ranked)


def too_few_points(parameters: int, size: int, is_variance_known: bool) -> str:
    """The reason why AICc cannot rank the model, or nothing if it can."""
    # The correction pays for estimating the variance, which absolute error bars give.
    needed = parameters + (1 if is_variance_known else 3)
    if size >= needed:
        return ""
    return (
        f"Ranking a model of {counted(parameters, 'parameter')} by AICc needs at least {needed} "
        f"points, and the data have {size}."
    )


def broken_meaning(model: Model, fit: Fit) -> str:
    """Return why a library model's best fit is no longer that model, or nothing if it still is."""
    values = fit.values
    negative = [each.symbol for each in model.parameters if each.is_scale and values[each.name] < 0]
    if negative:
        return f"Its best fit has a negative {listing(negative)}, which has no meaning here."
    if lost := [each.symbol for each in model.parameters if values[each.name] in each.bounds]:
        return f"Its best fit has a vanishing {listing(lost)}, and so is no longer this model."
    if model.formula and len(fit.sample.predictors) == 1 and _has_pole(fit):
        return "Its best fit passes through infinity between the points."
    return next((note.message for note in fit.notes if note.code == "out_of_order"), "")


@np.errstate(all="ignore")
def _has_pole(fit: Fit) -> bool:
    """Return whether a divisor changes its sign from one end of the data to the other."""
    x, equation = fit.sample.predictors[0], fit.equations[0]
    ends = [np.array([x.min(), x.max()])]
    divisors = (
        value_of(node.right, equation.values, ends)
        for node in nodes(equation.expression)
        if isinstance(node, Operation) and node.operator == "/"
    )
    return any(divisor.min() < 0 < divisor.max() for divisor in divisors)


def _is_same_curve(first: RankedModel, second: RankedModel) -> bool:
    """Return whether they have as many parameters, and fitted values that no data could part."""
    one, other = first.statistics, second.statistics
    if one.free_parameters != other.free_parameters:
        return False
    if first.is_exact and second.is_exact:
        return True
    if not math.isclose(one.standard_error, other.standard_error, rel_tol=1e-7):
        return False
    pairs = zip(first.results.values(), second.results.values(), strict=True)
    return all(
        np.abs(a.fit.fitted - b.fit.fitted).max() <= 1e-3 * one.standard_error for a, b in pairs
    )


def pooled_statistics(fits: Sequence[Fit]) -> FitStatistics:
    """Return the statistics of several groups' fits together. R² is then that within groups."""
    parts = [fit.statistics for fit in fits]
    if len(parts) == 1:
        return parts[0]
    size = sum(part.size for part in parts)
    # Each group's weights were scaled to a mean of 1. These factors put them on one scale again.
    means = [Fraction(fit.sample.weighting.mean if fit.sample.weighting else 1) for fit in fits]
    overall = sum(mean * part.size for mean, part in zip(means, parts, strict=True)) / Fraction(
        size
    )
    scaled = [(mean / overall, part) for mean, part in zip(means, parts, strict=True)]
    return replace(
        parts[0],
        size=size,
        free_parameters=sum(part.free_parameters for part in parts),
        deviance=sum((factor * part.deviance for factor, part in scaled), Fraction()),
        null_deviance=sum((factor * part.null_deviance for factor, part in scaled), Fraction()),
        about_zero=sum((factor * part.about_zero for factor, part in scaled), Fraction()),
        known_variance=parts[0].known_variance and 1 / overall,
        log_weights=sum(part.log_weights + part.size * math.log(factor) for factor, part in scaled),
    )
