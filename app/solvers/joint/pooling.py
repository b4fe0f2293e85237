"""One scatter for several groups, whose weights were each scaled to a mean of 1."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Protocol

import numpy as np

from ...fitting.fit import Fit
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics, square_root

JOINT_ERRORS = (
    "All groups were fitted together, with one scatter. Intervals are ± t standard errors, on the "
    "log scale for what must be positive."
)
_BITS = 256


class JointModel(Protocol):
    """One model for all groups, in which any of the parameters may be shared."""

    def sse(self, shared: Collection[str]) -> Fraction:
        """The least, with weights scaled to a mean of 1 over all groups."""
        ...

    def fits(self, shared: Collection[str]) -> list[Fit]:
        """Each covariance factor starts with the errors common to all, one a shared parameter."""
        ...


@dataclass(frozen=True, kw_only=True)
class MemberStatistics(FitStatistics):
    """A group's own sums, with the scatter of the joint fit."""

    joint_freedom: int
    joint_mean_square: Fraction | None

    @property
    def degrees_of_freedom(self) -> int:
        return self.joint_freedom

    @cached_property
    def mean_square(self) -> Fraction | None:
        return self.joint_mean_square

    @property
    def adjusted_r_squared(self) -> float:
        return np.nan


@dataclass(frozen=True)
class PooledSamples:
    samples: Sequence[Sample]

    @cached_property
    def size(self) -> int:
        return sum(sample.size for sample in self.samples)

    @cached_property
    def mean_weight(self) -> Fraction:
        pairs = zip(self._mean_weights, self.samples, strict=True)
        return shortened(
            sum((mean * sample.size for mean, sample in pairs), Fraction()) / self.size
        )

    @cached_property
    def shares(self) -> list[Fraction]:
        """What each group's weights are multiplied by, to be on one scale."""
        return [mean / self.mean_weight for mean in self._mean_weights]

    @property
    def known_variance(self) -> Fraction | None:
        return 1 / self.mean_weight if self.samples[0].has_absolute_errors else None

    def total(self, squares: Sequence[Fraction]) -> Fraction:
        """Of one sum of squares from each group."""
        pairs = zip(self.shares, squares, strict=True)
        return sum((shortened(share * each) for share, each in pairs), Fraction())

    def deviations(self, sse: Fraction, freedom: int) -> list[float]:
        """That of a row of weight 1, in each group's own scale of weights."""
        variance = self.known_variance or (sse / freedom if freedom > 0 else None)
        return [np.nan if variance is None else square_root(variance / s) for s in self.shares]

    def members(self, own: Sequence[FitStatistics], freedom: int) -> list[MemberStatistics]:
        sse = self.total([statistics.deviance for statistics in own])
        return [
            MemberStatistics(
                **{field.name: getattr(statistics, field.name) for field in fields(statistics)},
                joint_freedom=freedom,
                joint_mean_square=sse / (freedom * share) if freedom > 0 else None,
            )
            for statistics, share in zip(own, self.shares, strict=True)
        ]

    @cached_property
    def together(self) -> Sample:
        """All the rows as one sample, group after group."""
        samples, weighting = self.samples, self.samples[0].weighting
        if weighting:
            pairs = zip(self.shares, samples, strict=True)
            weights = [float(share) * s.weights for share, s in pairs if s.weights is not None]
            mean = float(self.mean_weight)
            weighting = replace(weighting, weights=np.concatenate(weights), mean=mean, errors=None)
        columns = zip(*(sample.predictors for sample in samples), strict=True)
        return replace(
            samples[0],
            predictors=tuple(map(np.concatenate, columns)),
            response=np.concatenate([sample.response for sample in samples]),
            rows=np.concatenate([sample.rows for sample in samples]),
            weighting=weighting,
            x_errors=None,
        )

    @cached_property
    def _mean_weights(self) -> list[Fraction]:
        return [Fraction(s.weighting.mean if s.weighting else 1) for s in self.samples]


def shortened(value: Fraction, bits: int = _BITS) -> Fraction:
    """Over a power of two, or the denominator of a sum would grow with every group."""
    if value.denominator == 1:
        return value
    shift = max(0, bits + value.denominator.bit_length() - value.numerator.bit_length())
    return Fraction((value.numerator << shift) // value.denominator, 1 << shift)
