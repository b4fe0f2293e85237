"""Sets of parameter values, for any number of samples at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats, Integers, Mask
from .r_factors import column_sizes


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
    sse: Floats
    settled: Mask
    pinned: Mask
    """The parameters that a bound stops from going further."""

    def rounding(self) -> Floats:
        """Return the change in SSE that the values' last digits can make: much, with Unix times."""
        blur = 2e-15 * np.vecdot(np.abs(self.values), column_sizes(self.r_factors[:, :, :-1]))
        return np.asarray(blur * (blur + 2 * np.sqrt(self.sse)))
