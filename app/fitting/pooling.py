"""Put several groups on one scale of weights, since each group's were scaled to a mean of 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from .sample import Sample
from .statistics import square_root

_BITS = 256
"""What a shortened fraction keeps: enough that a difference of two sums still has 15 digits."""


@dataclass(frozen=True)
class PooledSamples:
    """The samples of several groups, with weights whose mean is 1 over all of their rows."""

    samples: Sequence[Sample]

    @cached_property
    def size(self) -> int:
        return sum(sample.size for sample in self.samples)

    @cached_property
    def mean_weight(self) -> Fraction:
        """The mean of the weights of all rows, before any scaling."""
        pairs = zip(self._mean_weights, self.samples, strict=True)
        total = sum((mean * sample.size for mean, sample in pairs), Fraction())
        return shortened(total / self.size)

    @cached_property
    def shares(self) -> list[Fraction]:
        """What each group's weights are multiplied by, to be on the common scale."""
        return [mean / self.mean_weight for mean in self._mean_weights]

    @property
    def known_variance(self) -> Fraction | None:
        """The variance of a row of weight 1, where absolute error bars give it."""
        return 1 / self.mean_weight if self.samples[0].has_absolute_errors else None

    def total(self, deviances: Sequence[Fraction]) -> Fraction:
        """Return the sum, on the common scale, of one deviance from each group."""
        pairs = zip(self.shares, deviances, strict=True)
        return sum((shortened(share * each) for share, each in pairs), Fraction())

    def deviations(self, variance: Fraction | None) -> list[float]:
        """Return the root of a variance on the common scale, in each group's own scale."""
        return [np.nan if variance is None else square_root(variance / s) for s in self.shares]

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
        sizes = [sample.sizes for sample in samples if sample.sizes is not None]
        return replace(
            samples[0],
            predictors=tuple(map(np.concatenate, columns)),
            response=np.concatenate([sample.response for sample in samples]),
            rows=np.concatenate([sample.rows for sample in samples]),
            weighting=weighting,
            x_errors=None,
            sizes=np.concatenate(sizes) if sizes else None,
        )

    @cached_property
    def _mean_weights(self) -> list[Fraction]:
        return [Fraction(s.weighting.mean if s.weighting else 1) for s in self.samples]


def shortened(value: Fraction, bits: int = _BITS) -> Fraction:
    """Return the value over a power of two, so that a sum's denominator does not keep growing."""
    if value.denominator == 1:
        return value
    shift = max(0, bits + value.denominator.bit_length() - value.numerator.bit_length())
    return Fraction((value.numerator << shift) // value.denominator, 1 << shift)
