"""How each row bears on a fit."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from ..arrays import Floats, Integers
from ..fitting.fit import Fit
from ..fitting.sample import Sample
from .residual_sample import MOST_ROWS, ResidualSample, orthonormal, rows_to_test

WILD_SHARE = 0.02
"""However many rows there are, one that holds less of SSE than this is no outlier."""
_WILD_DEVIATIONS = 3
"""A robust line takes a residual of more standard deviations than this to be wild."""
_ALL_BUT_ROUNDING = 1 - 1e-11
"""A leverage or a share of SSE above this is 1."""


def capped_residuals(fit: Fit) -> Floats:
    """Return a robust line's residuals, with the wild ones drawn in."""
    cap = _WILD_DEVIATIONS * fit.observation_deviations(fit.sample.predictors)
    return np.asarray(fit.residuals.clip(-cap, cap))


def in_series(sample: Sample) -> Integers:
    """Return the rows in order of x or, with several predictors, as they were given."""
    x, *others = sample.predictors
    if others or (x[1:] >= x[:-1]).all():
        return np.arange(sample.size)
    return np.argsort(x, kind="stable")


@dataclass(frozen=True)
class Diagnostics:
    """Leverage and what follows from it are NaN for a fit that is not by least squares."""

    fit: Fit
    """The fit on the scale where its squares were minimised."""

    @cached_property
    def with_shared_fixed(self) -> "Diagnostics":
        """The same for one group of a joint fit as a problem of its own, as patterns are tested."""
        return type(self)(self.fit.with_shared_fixed) if self.fit.shared else self

    @cached_property
    @np.errstate(all="ignore")
    def scaled_residuals(self) -> Floats:
        """The weighted residuals over √SSE, so that their squares sum to 1."""
        statistics, weights = self.fit.statistics, self.fit.weights
        length = statistics.standard_error * np.sqrt(statistics.degrees_of_freedom)
        residuals = self.fit.residuals / length
        return np.asarray(residuals if weights is None else residuals * np.sqrt(weights))

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of the hat matrix. A leverage that is 1 but for rounding is exactly 1."""
        sample = self.fit.sample
        if sample.size <= MOST_ROWS:
            leverages: Floats = np.vecdot(self._basis.T, self._basis.T)
        else:
            leverages = self.fit.leverages(sample.predictors)
            if self.fit.weights is not None:
                leverages *= self.fit.weights
        leverages[leverages > _ALL_BUT_ROUNDING] = 1
        return leverages

    @cached_property
    def largest_leverage(self) -> float:
        """The largest leverage. A plain line has it at one end, which saves finding the rest."""
        fit, sample = self.fit, self.fit.sample
        if sample.size > MOST_ROWS and fit.terms == ((), (0,)) and not sample.weighting:
            (x,) = sample.predictors
            return float(fit.leverages([np.array([x.min(), x.max()])]).max())
        return float(self.leverages.max())

    @cached_property
    @np.errstate(all="ignore")
    def shares(self) -> Floats:
        """The part of SSE that goes when each row is left out."""
        shares = self.scaled_residuals**2 / (1 - self.leverages)
        shares[shares > _ALL_BUT_ROUNDING] = 1
        shares[self.leverages == 1] = nan
        return shares

    @property
    @np.errstate(all="ignore")
    def studentized(self) -> Floats:
        """The externally studentized residuals, each against the scatter of the other rows."""
        others = self.fit.statistics.degrees_of_freedom - 1
        sizes = np.sqrt((others if others > 0 else nan) * self.shares / (1 - self.shares))
        return np.asarray(np.copysign(sizes, self.scaled_residuals))

    @property
    @np.errstate(all="ignore")
    def cooks_distances(self) -> Floats:
        """Cook's distance of each row: how far the estimates would move without it."""
        statistics = self.fit.statistics
        odds = self.leverages / (1 - self.leverages)
        count = (statistics.joint or statistics).free_parameters
        return self.shares * odds * statistics.degrees_of_freedom / count

    @property
    def durbin_watson(self) -> float:
        """The Durbin-Watson statistic, which is near 2 for independent residuals."""
        steps = np.diff(self.with_shared_fixed.scaled_residuals)
        return float(steps @ steps) if len(steps) else nan

    @cached_property
    def residual_sample(self) -> ResidualSample | None:
        """The residuals to test for patterns, or None unless least squares left enough."""
        fit, sample, rows = self.fit, self.fit.sample, self._tested_rows
        if fit.shared:
            return self.with_shared_fixed.residual_sample
        if fit.statistics.degrees_of_freedom < 2:
            return None
        basis, residuals = self._basis, self.scaled_residuals[rows]
        if not (np.isfinite(residuals).all() and np.isfinite(basis).all()):
            return None
        if len(residuals) < sample.size:
            basis = orthonormal(basis) if len(basis) else basis
            residuals = residuals - (basis @ residuals) @ basis
            residuals /= np.linalg.norm(residuals) or 1.0
        response = sample.response[rows]
        return ResidualSample(
            [column[rows] for column in sample.predictors],
            response,
            response - fit.residuals[rows],
            None if sample.weights is None else sample.weights[rows],
            basis[basis.any(axis=1)],
            residuals,
            sample.size / len(residuals),
        )

    @cached_property
    def _tested_rows(self) -> Integers | slice:
        if self.fit.sample.size <= MOST_ROWS:
            return slice(None)
        # A wild row that happened to be drawn would stand for hundreds.
        rows = rows_to_test(self.fit.sample.size)
        return rows[~(self.scaled_residuals[rows] ** 2 > WILD_SHARE)]

    @cached_property
    def _basis(self) -> Floats:
        sample, rows = self.fit.sample, self._tested_rows
        basis = self.fit.basis([column[rows] for column in sample.predictors])
        return basis if self.fit.weights is None else basis * np.sqrt(self.fit.weights[rows])


class GlmDiagnostics(Diagnostics):
    """The measures of influence of a generalized linear model, as R's functions give them."""

    @property
    @np.errstate(all="ignore")
    def studentized(self) -> Floats:
        residuals = self.fit.deviance_residuals
        squares = (residuals**2 + self._pulls) / self.fit.statistics.variance
        return np.asarray(np.copysign(np.sqrt(squares), residuals))

    @property
    @np.errstate(all="ignore")
    def cooks_distances(self) -> Floats:
        """Cook's distance of each row, to first order."""
        statistics = self.fit.statistics
        return self._pulls / (1 - self.leverages) / statistics.free_parameters / statistics.variance

    @cached_property
    def residual_sample(self) -> None:
        """The tests for patterns suppose that residuals are normal, so they get none of these."""

    @property
    def _pulls(self) -> Floats:
        """Each row's squared Pearson residual, times the odds of its leverage."""
        weights = self.fit.family.weights(self.fit.sample, self.fit.fitted)
        return np.asarray(weights * self.fit.residuals**2 * self.leverages / (1 - self.leverages))
