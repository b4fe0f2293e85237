"""How each row bears on a least-squares fit."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from ..arrays import Floats
from ..fitting.fit import (
    Fit,
    LeastSquaresFit,
)
from .prediction import ErrorScale


@dataclass(frozen=True)
class Diagnostics:
    """Leverage and what follows from it are NaN for a fit that is not by least squares."""

    fit: Fit
    """On the scale where the squares were minimised."""

    @classmethod
    def of(cls, fit: Fit) -> "Diagnostics":
        return cls(ErrorScale.of(fit).fit)

    @cached_property
    @np.errstate(all="ignore")
    def scaled_residuals(self) -> Floats:
        """Weighted, and over √SSE, so that their squares sum to 1."""
        statistics, weights = self.fit.statistics, self.fit.sample.weights
        length = statistics.standard_error * np.sqrt(statistics.degrees_of_freedom)
        residuals = self.fit.residuals / length
        return np.asarray(residuals if weights is None else residuals * np.sqrt(weights))

    @cached_property
    def leverages(self) -> Floats:
        sample = self.fit.sample
        if not isinstance(self.fit, LeastSquaresFit):
            return np.full(sample.size, nan)
        leverages = self.fit.leverages(sample.predictors)
        if sample.weights is not None:
            leverages *= sample.weights
        leverages[leverages > 1 - 1e-11] = 1
        return leverages

    @cached_property
    @np.errstate(all="ignore")
    def shares(self) -> Floats:
        """The part of SSE that goes when each row is left out."""
        shares = self.scaled_residuals**2 / (1 - self.leverages)
        shares[shares > 1 - 1e-11] = 1
        shares[self.leverages == 1] = nan
        return shares

    @property
    @np.errstate(all="ignore")
    def studentized(self) -> Floats:
        """Externally: against the scatter of the other rows."""
        others = self.fit.statistics.degrees_of_freedom - 1
        sizes = np.sqrt((others if others > 0 else nan) * self.shares / (1 - self.shares))
        return np.asarray(np.copysign(sizes, self.scaled_residuals))

    @property
    @np.errstate(all="ignore")
    def cooks_distances(self) -> Floats:
        statistics = self.fit.statistics
        odds = self.leverages / (1 - self.leverages)
        return self.shares * odds * statistics.degrees_of_freedom / statistics.free_parameters

    @property
    def durbin_watson(self) -> float:
        steps = np.diff(self.scaled_residuals)
        return float(steps @ steps) if len(steps) else nan
