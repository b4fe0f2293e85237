"""A fit's residuals laid out for the tests of their pattern. Of very many rows, a random few."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import inf, nan, pi

import numpy as np

from ..arrays import Floats, Integers, Points
from ..fitting.nested import FTest
from ..solvers.exact.decimals import as_integers

MOST_ROWS = 5000
"""So many rows show any pattern that is large enough to matter."""


@dataclass(frozen=True)
class ResidualSample:
    """A least-squares problem in its own right, so that every test holds for it as it stands."""

    predictors: Points
    response: Floats
    fitted: Floats
    weights: Floats | None
    basis: Floats
    """Orthonormal rows that span the weighted gradient."""
    residuals: Floats
    """Weighted, at right angles to the basis, and with squares that sum to 1."""
    rows_each: float = 1.0
    """The rows of the fit that each one here stands for."""

    @property
    def size(self) -> int:
        return len(self.residuals)

    @property
    def degrees_of_freedom(self) -> int:
        return self.size - len(self.basis)

    @property
    def is_thinned(self) -> bool:
        return self.rows_each > 1

    @cached_property
    def places(self) -> Integers:
        return places_of(self.predictors)

    @cached_property
    def place_count(self) -> int:
        return int(self.places.max()) + 1

    @property
    def has_replicates(self) -> bool:
        """Whether the fit has about two rows or more at each x, to judge by those here."""
        repeats = self.size - self.place_count
        return repeats > self.size / (4 * self.rows_each)

    @cached_property
    def lack_of_fit(self) -> FTest | None:
        return replicate_test(self.places, self.residuals, self.weights, len(self.basis))

    @cached_property
    def shares(self) -> Floats:
        """The part of SSE that goes when each row is left out."""
        spare = 1 - np.vecdot(self.basis.T, self.basis.T)
        return np.asarray(self.residuals**2 / np.maximum(spare, 1e-9))

    @cached_property
    def smooth_share(self) -> float:
        """The part of SSE in the two slowest waves along x that the model cannot follow."""
        angles = pi * (self.places + 0.5) / self.place_count
        waves = self.apart(np.cos(np.outer(np.arange(len(self.basis) + 2), angles)))
        slowest = np.linalg.svd(waves, full_matrices=False).Vh[:2]
        return float(np.square(slowest @ self.residuals).sum())

    @property
    def last_digit(self) -> float:
        """The unit of the last digit to which the response was typed."""
        return float(as_integers(self.response, most_digits=36).unit)

    @property
    def is_only_rounding(self) -> bool:
        """Whether the residuals are no larger than rounding makes them.

        Its variance is 1/12 of the last digit squared. It leaves patterns of its own, such as
        replicates that agree too well.
        """
        misses = (self.response - self.fitted) / self.last_digit
        return bool(misses @ misses < self.degrees_of_freedom / 8)

    def apart(self, terms: Floats) -> Floats:
        """Return further terms, a row each, weighted and less what the model can already follow."""
        if self.weights is not None:
            terms = terms * np.sqrt(self.weights)
        rest = terms - (terms @ self.basis.T) @ self.basis
        is_new = np.vecdot(rest, rest) > 1e-9 * np.vecdot(terms, terms)
        return np.asarray(rest * is_new[:, None])

    def evidence_for(self, deviations: Floats, *, refit: bool = True) -> Floats:
        """Return the log likelihood ratio of each row of standard deviations against equal ones.

        It is the restricted likelihood, of the residuals' direction alone.
        """
        spare, spread = self.degrees_of_freedom, np.log(deviations).sum(axis=1)
        if not refit:
            misfit = np.log(deviations**-2 @ (self.shares / self.shares.sum())) / 2
            return np.asarray(-spare * (spread / self.size + misfit))
        columns = np.concatenate([self.basis, self.residuals[None]]).T
        triangles = np.linalg.qr(columns / deviations[:, :, None], mode="raw")[0]
        logs = np.log(np.abs(triangles.diagonal(axis1=1, axis2=2)))
        return np.asarray(-spread - logs[:, :-1].sum(axis=1) - spare * logs[:, -1])

    def reweighted(self, deviations: Floats) -> "ResidualSample":
        """Return the sample as if it had been fitted with these relative standard deviations."""
        columns = np.concatenate([self.basis, self.residuals[None]]).T
        rows = np.linalg.qr(columns / deviations[:, None]).Q.T
        weights = deviations**-2 * (1 if self.weights is None else self.weights)
        return replace(self, weights=weights, basis=rows[:-1], residuals=rows[-1])


@lru_cache(maxsize=4)
def rows_to_test(size: int) -> Integers:
    """Return all the rows or, if there are very many, a fixed random choice of them.

    A regular step could fall in time with the replicates.
    """
    if size <= MOST_ROWS:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, MOST_ROWS, replace=False))


def orthonormal(rows: Floats) -> Floats:
    """Return orthonormal rows with the same span, less any that the others determine."""
    strengths, directions = np.linalg.eigh(rows @ rows.T)
    kept = strengths > 1e-10 * strengths[-1]
    return np.asarray((directions[:, kept] / np.sqrt(strengths[kept])).T @ rows)


def places_of(predictors: Points) -> Integers:
    """Return a number from 0 for each different point, in the order of x if there is one."""
    order = np.lexsort(predictors) if len(predictors) > 1 else predictors[0].argsort()
    is_new = np.zeros(len(order), dtype=bool)
    for column in predictors:
        ordered = column[order]
        is_new[1:] |= ordered[1:] != ordered[:-1]
    places = np.empty(len(order), dtype=np.int64)
    places[order] = is_new.cumsum()
    return places


def replicate_test(
    places: Integers, residuals: Floats, weights: Floats | None, free_parameters: int
) -> FTest | None:
    """Return the F test of the replicates' means against their scatter, in weighted residuals."""
    totals = np.bincount(places, weights)
    df1, df2 = len(totals) - free_parameters, len(places) - len(totals)
    if df1 < 1 or df2 < 1:
        return None
    roots = 1.0 if weights is None else np.sqrt(weights)
    means = np.bincount(places, residuals * roots) / totals
    within = residuals - means[places] * roots
    misfit, scatter = float(means @ (means * totals)), float(within @ within)
    if not scatter > 1e-24:
        return FTest(inf if misfit > 0 else nan, df1, df2, nan)
    return FTest.of(misfit * df2 / (scatter * df1), df1, df2)
