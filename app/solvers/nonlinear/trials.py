"""Sets of parameter values, for any number of samples at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats, Integers, Mask
from .r_factors import column_sizes

_LAST_DIGITS = 2e-15
"""The share of a value to which a descent can place it: ten units in its last place."""


@dataclass
class Batch:
    """Arrays with an entry for each member, which are indexed and joined together."""

    samples: Integers
    """Which of the problem's samples each is for."""

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, chosen: Integers | Mask | slice) -> Self:
        return type(self)(*(array[chosen] for array in vars(self).values()))

    def __setitem__(self, chosen: Integers | Mask, other: Self) -> None:
        for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True):
            mine[chosen] = theirs

    def __add__(self, other: Self) -> Self:
        return type(self)(*(np.concatenate([a, getattr(other, n)]) for n, a in vars(self).items()))

    def firsts(self) -> Self:
        """Return the first member for each sample that has any, in the order of the samples."""
        return self[np.unique(self.samples, return_index=True)[1]]

    def rest(self) -> Self:
        """Return all but the `firsts`."""
        return self[np.delete(np.arange(len(self)), np.unique(self.samples, return_index=True)[1])]

    def best_by(self, costs: Floats) -> Self:
        """Return each sample's member with the least cost, and of a tie the first."""
        return self[np.argsort(costs, kind="stable")].firsts()

    def least(self, figures: Floats, count: int) -> Floats:
        """Return the least figure for each of `count` samples, or infinity if it has none."""
        least = np.full(count, np.inf)
        np.minimum.at(least, self.samples, figures)
        return least


@dataclass
class Starts(Batch):
    """The values of the parameters from which descents begin."""

    values: Floats


@dataclass
class Trials(Starts):
    """Where each start has got to."""

    r_factors: Floats
    """The R factor of [Jacobian, residuals]."""
    sse: Floats
    settled: Mask
    """Whether it is at its minimum."""
    pinned: Mask
    """The parameters that a bound stops from going further."""

    @property
    def effects(self) -> Floats:
        """How far the curve moves for a unit change in each parameter."""
        return column_sizes(self.r_factors)[:, :-1]

    def rounding(self) -> Floats:
        """Return the change in SSE that the values' last digits can make: much, with Unix times."""
        blur = _LAST_DIGITS * np.vecdot(np.abs(self.values), self.effects)
        return np.asarray(blur * (blur + 2 * np.sqrt(self.sse)))
