"""Weigh the evidence for each fitted model by AICc, Akaike's corrected criterion."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...fitting.fit import Fit
from ...fitting.pooling import PooledSamples
from ...fitting.statistics import FitStatistics
from ...messages import counted
from ..single import SingleFit
from .candidates import Candidate

_ROUNDING = Fraction(1, 10**28)
"""A deviance below this share of Σy² is only the rounding of doubles."""
_SAME_SCATTER, _SAME_VALUES = 1e-7, 1e-3
"""Two searches for one curve agree to these shares of the standard error of the estimate: in that
error itself, and in each fitted value."""


@dataclass(frozen=True)
class RankedModel:
    """A candidate with its fit to each group, or to all the rows, and its place in a ranking."""

    candidate: Candidate
    results: Mapping[str, SingleFit]
    """The fits by the name of their group, which is empty if the data have none."""
    delta: float = 0.0
    """The amount by which its AICc exceeds the best model's."""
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
        """The reason why AICc cannot rank it, or nothing if it can."""
        count, size = self.statistics.free_parameters, self.statistics.size
        return too_few_points(count, size, self.fit.sample.has_absolute_errors)

    @property
    def fits_exactly(self) -> bool:
        """Whether it passes through every point."""
        return self.statistics.deviance <= _ROUNDING * self.statistics.about_zero

    @property
    def criterion(self) -> float:
        """The AICc, which for an exact fit has no lower limit unless the variance is known."""
        is_unlimited = self.fits_exactly and self.statistics.known_variance is None
        return -math.inf if is_unlimited else self.statistics.aicc


def too_few_points(parameters: int, size: int, is_variance_known: bool) -> str:
    """Return the reason why AICc cannot rank a model, or nothing if it can."""
    # The correction pays for estimating the variance, which absolute error bars give.
    needed = parameters + (1 if is_variance_known else 3)
    if size >= needed:
        return ""
    return (
        f"Ranking a model of {counted(parameters, 'parameter')} by AICc needs at least {needed} "
        f"points, and the data have {size}."
    )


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


def _is_same_curve(first: RankedModel, second: RankedModel) -> bool:
    """Return whether they have as many parameters, and fitted values that no data could part."""
    one, other = first.statistics, second.statistics
    if one.free_parameters != other.free_parameters:
        return False
    if first.fits_exactly and second.fits_exactly:
        return True
    if not math.isclose(one.standard_error, other.standard_error, rel_tol=_SAME_SCATTER):
        return False
    pairs = zip(first.results.values(), second.results.values(), strict=True)
    gaps = (np.abs(a.fit.fitted - b.fit.fitted).max() for a, b in pairs)
    return all(gap <= _SAME_VALUES * one.standard_error for gap in gaps)


def pooled_statistics(fits: Sequence[Fit]) -> FitStatistics:
    """Return the statistics of several groups' fits together. R² is then that within groups."""
    parts = [fit.statistics for fit in fits]
    if len(parts) == 1:
        return parts[0]
    pool = PooledSamples([fit.sample for fit in fits])
    shares = zip(pool.shares, parts, strict=True)
    return replace(
        parts[0],
        size=pool.size,
        free_parameters=sum(part.free_parameters for part in parts),
        deviance=pool.total([part.deviance for part in parts]),
        null_deviance=pool.total([part.null_deviance for part in parts]),
        about_zero=pool.total([part.about_zero for part in parts]),
        known_variance=pool.known_variance,
        log_weights=sum(part.log_weights + part.size * math.log(share) for share, part in shares),
    )
