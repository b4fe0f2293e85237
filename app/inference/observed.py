"""Observed shares and rates with their intervals, to set beside a fit of counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from ..arrays import Floats
from ..fitting.glm import GlmFamily

_MOST_BINS = 10
"""Hosmer and Lemeshow's tenths."""
_OUTCOMES_IN_A_BIN = 6
"""A bin holds at least this many, since a share of fewer says almost nothing."""
_ROWS_FOR_EDGES = 20_000
"""So many rows place the edges of ten bins well, and spare a sort of all the rest."""


@dataclass(frozen=True)
class Observed:
    """Rows, or bins of rows, along an axis."""

    family: GlmFamily
    places: Floats
    values: Floats
    """The share or the rate at each place."""
    sizes: Floats

    def binned(self) -> Self:
        """Return the rows joined at each different place or, if those are many, in equal runs."""
        some = self.places[:: 1 + len(self.places) // _ROWS_FOR_EDGES]
        wanted = int(np.clip(self.sizes.sum() // _OUTCOMES_IN_A_BIN, 2, _MOST_BINS))
        if len(edges := np.unique(some)) > wanted + 2:
            edges = np.unique(np.quantile(some, np.arange(wanted) / wanted, method="higher"))
        bins = np.searchsorted(edges[1:], self.places, side="right")
        sizes = np.bincount(bins, self.sizes).astype(np.float64)
        places, values = (
            np.bincount(bins, self.sizes * each) / sizes for each in (self.places, self.values)
        )
        return replace(self, places=places, values=values, sizes=sizes)

    def intervals(self, confidence: float) -> Floats:
        """Return Wilson's score interval of each value, as a row. It stays within the possible."""
        squared, sizes = special.ndtri((1 + confidence) / 2) ** 2, self.sizes
        variances = sizes * self.family.variance(self.values).clip(0)
        margins = np.outer(np.sqrt(squared * (variances + squared / 4)), [-1, 1])
        middles = sizes * self.values + squared / 2
        ends = (middles[:, None] + margins) / (sizes + squared / self.family.largest_mean)[:, None]
        return np.asarray(ends.clip(0))
