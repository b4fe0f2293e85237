"""Refit with parameters held, for likelihood-ratio tests and profile-likelihood intervals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers, Mask, blocks
from .newton import CONVERGED, Minima, minimize
from .problem import Likelihood, Quadratic

_REFITS_AT_ONCE = 24
"""These are enough to share numpy's cost for each call, and few enough for small matrices."""
_MOST_TRIALS, _GROWTH = 30, 4
"""Each trial goes at most so many times as far as the last, and these leave room to bisect."""
_CLOSE_ENOUGH = 1e-4
"""From this many standard errors off an interval's end, one more Newton step gives 8 digits."""
_FARTHEST = 1e4
"""An end that lies more standard errors away than this is open."""
_NEGLIGIBLE_SKEW = 0.02
"""The bound on a profile's third derivative below which it differs from Wald's parabola by less
than a hundredth of the interval's margin."""
_SHARE_OF_RISE = 1e-3
"""Among very many rows, a refit may stop when Newton's last step promises less than this share
of the test statistic. That promise is counted, and is itself right to about 1%."""


@dataclass(frozen=True)
class Profiles:
    """The likelihood around its maximum. Parameters are given by their place among the free."""

    likelihood: Likelihood
    point: Floats
    deviance: float
    factor: Floats
    """The coefficients' covariance is factor.T @ factor."""
    to_parameters: Floats
    _known_rises: dict[frozenset[int], float] = field(default_factory=lambda: {frozenset(): 0.0})

    @cached_property
    def _parameter_factor(self) -> Floats:
        return self.factor @ self.to_parameters.T

    @cached_property
    def _errors(self) -> Floats:
        return np.asarray(np.hypot.reduce(self._parameter_factor, axis=0))

    @cached_property
    def _conditions(self) -> Floats:
        """Each row gives a parameter from the coefficients, in units of its standard error."""
        return self.to_parameters / self._errors[:, None]

    @cached_property
    def _directions(self) -> Floats:
        """Each row moves a parameter by one standard error, and the others as they would follow."""
        return np.asarray((self._parameter_factor / self._errors).T @ self.factor)

    def are_parabolas(self) -> Mask:
        """Return, for each parameter, whether its profile cannot be told from Wald's parabola."""
        likelihood, skews = self.likelihood, np.zeros(len(self.point))
        if not likelihood.is_large or likelihood.is_penalized or likelihood.estimates_natural:
            return np.zeros(len(self.point), bool)
        for part in map(likelihood.take, blocks(likelihood.rows)):
            moves = np.abs(self._directions @ part.columns)
            skews += (moves * moves * moves) @ part.weights(self.point[None])[0]
        return skews < _NEGLIGIBLE_SKEW

    def rises(self, held: Sequence[Collection[int]]) -> Floats:
        """Return how much the least deviance rises when each set of parameters is held at 0."""
        known = self._known_rises
        if new := [each for each in dict.fromkeys(map(frozenset, held)) if each not in known]:
            known.update(zip(new, self._rises(new).tolist(), strict=True))
        return np.array([known[frozenset(each)] for each in held])

    def _rises(self, held: Sequence[Collection[int]]) -> Floats:
        conditions = np.zeros((len(held), max(map(len, held)), len(self.point)))
        starts, expected = np.tile(self.point, (len(held), 1)), np.zeros(len(held))
        for index, places in enumerate(map(list, held)):
            own = conditions[index, : len(places)] = self._conditions[places]
            moves, distances = self._directions[places], own @ self.point
            shares = np.linalg.solve(own @ moves.T, distances)
            starts[index] -= shares @ moves
            expected[index] = shares @ distances
        if self.likelihood.estimates_natural:
            starts[:, -1] = self.point[-1]  # It would not stay between 0 and 1 if it followed.
        tolerances = CONVERGED * (1 + expected)
        if self.likelihood.is_large:
            starts = self._better_starts(starts, conditions, expected)
            tolerances += _SHARE_OF_RISE * expected
        found = self._refit(starts, conditions, tolerances)
        if not found.converged.all():  # Far from the estimates, no effect at all is a safer start.
            starts[~found.converged, : len(self.likelihood.columns)] = 0
            found = self._refit(starts, conditions, tolerances)
        return np.where(found.converged, (found.deviances - self.deviance).clip(0), np.nan)

    def _better_starts(self, starts: Floats, conditions: Floats, rises: Floats) -> Floats:
        """Return starts that allow for how a few of the rows move when the parameters are held."""
        few = self.likelihood.thinned()
        # With the gradient of all rows at the estimate, which is 0, these rows stand for them all.
        tilt = few.at(self.point[None]).score[0]

        def tilted(points: Floats) -> Quadratic:
            found = few.at(points)
            return found._replace(
                deviance=found.deviance + 2 * points @ tilt, score=found.score - tilt
            )

        found = minimize(tilted, starts, conditions, _SHARE_OF_RISE * rises / 1000 + CONVERGED)
        return np.where(found.converged[:, None], found.points, starts)

    @np.errstate(all="ignore")
    def intervals(self, places: Integers, critical: float) -> Floats:
        """Return each parameter's low and high end, where the deviance has risen by critical²."""
        owners, sides = np.repeat(places, 2), np.tile([-1.0, 1.0], len(places))
        directions = sides[:, None] * self._directions[owners]
        if self.likelihood.estimates_natural:
            directions[owners < len(self.point) - 1, -1] = 0
        conditions = (sides[:, None] * self._conditions[owners])[:, None]
        # All distances are outward from the estimate, in standard errors.
        trials, outside = np.full(len(owners), critical), np.full(len(owners), np.inf)
        inside, reached = np.zeros((2, len(owners)))
        points, active = np.tile(self.point, (len(owners), 1)), np.arange(len(owners))
        for _ in range(_MOST_TRIALS):
            if not len(active):
                break
            at = trials[active]
            starts = points[active] + (at - reached[active])[:, None] * directions[active]
            found = self._refit(starts, conditions[active], np.full(len(at), _CLOSE_ENOUGH**2))
            roots = np.sqrt((found.deviances - self.deviance).clip(0))
            # With a natural response, a refit beyond the end may lie in another valley.
            is_found = roots < (np.inf if self.likelihood.controls is None else critical)
            moved = active[is_found]
            points[moved], reached[moved] = found.points[is_found], at[is_found]
            inside[active] = low = np.where(roots < critical, at, inside[active])
            outside[active] = high = np.where(roots < critical, outside[active], at)
            newton = at + (critical - roots) * 2 * roots / found.pulls[:, 0]
            is_safe = (newton >= low) & (newton <= np.minimum(high, _GROWTH * at))
            trials[active] = np.where(is_safe, newton, np.minimum((low + high) / 2, _GROWTH * at))
            trials[trials > _FARTHEST] = np.inf
            is_done = np.abs(trials[active] - at) < _CLOSE_ENOUGH * np.maximum(at, 1)
            active = active[~is_done & np.isfinite(trials[active])]
        values = (self.to_parameters @ self.point)[owners]
        return np.reshape(values + sides * trials * self._errors[owners], (-1, 2))

    def _refit(self, starts: Floats, conditions: Floats, tolerances: Floats) -> Minima:
        parts = [
            minimize(self.likelihood.at, starts[each], conditions[each], tolerances[each])
            for each in blocks(len(starts), 1 if self.likelihood.is_large else _REFITS_AT_ONCE)
        ]
        return Minima(*map(np.concatenate, zip(*parts, strict=True)))
