"""Find the joint minimum of groups of a curve, starting from each group's own fit.

A weak group's own values may have run far away, and a descent from there never comes back. So the
shared values start where the well-determined groups put them, and once they have settled, the
groups that fit worst are searched afresh.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...arrays import TINY, Floats, Integers, Mask
from ..nonlinear.descent import SETTLED, descend, project
from ..nonlinear.polish import polish
from ..nonlinear.problem import Problem
from ..nonlinear.search.candidates import draw
from ..nonlinear.search.residual_features import ResidualFeatures
from ..nonlinear.trials import Starts, Trials
from .descent import JointStarts, JointTrials, descend_jointly
from .problems import GroupProblems, Refinement

_FEW_GROUPS = 24
"""How many groups are searched afresh at first. A trap among the rest is looked for only if one
of these, which fit worst, was in one."""
_MOST_ANCHORS = 6
"""Up to this many groups, each one's values are a start for all. With more, the median is sure."""
_MOST_ROUNDS = 4
"""Fresh searches alternate between the worst groups and all of them, so each gets two turns."""
_DRAWS, _KEPT_DRAWS = 160, 3
"""The candidates of a fresh search and the starts among them, as for a built-in curve alone."""
_GROUP_STEPS = 15
"""The steps that a group takes after each shared one. It goes on from there after the next."""
_LAST_DIGITS = 1e-22
"""The share of SSE that a step of 1e-11 of the scatter promises."""
_FOR_FEW_GROUPS, _FOR_MANY_GROUPS = 1e-12, 1e-7
"""The shares of SSE to which a test descends. They leave F right to six digits, since a test of
two groups can have an F near 0, and one of many cannot."""
_TRAPPED = 1e-6
"""A fresh search must save this share of the SSE. Less is a runaway that has gone further."""


@dataclass(frozen=True)
class JointSearch:
    """Arrays of values have a row for each group, and masks a row for each hypothesis."""

    groups: GroupProblems
    alone: Floats
    errors: Floats
    """The standard error of each of `alone`, or NaN where it has none."""
    pooled: Floats
    """The values of the curve through all the groups as one row, or no row if there is none."""

    def minima(self, is_shared: Mask) -> JointTrials:
        """Return the minimum for each hypothesis, as closely as a test needs it."""
        tolerance = _FOR_FEW_GROUPS if len(self.alone) <= _FEW_GROUPS else _FOR_MANY_GROUPS
        return self._minima(is_shared, tolerance)

    def polished_minimum(self, is_shared: Mask) -> JointTrials:
        """Return the minimum for one hypothesis, to its last digits."""
        best = self._minima(is_shared[None], SETTLED)
        return descend_jointly(self.groups, polished, best, _LAST_DIGITS)

    def _minima(self, is_shared: Mask, tolerance: float) -> JointTrials:
        few, refine = self._condensed, partial(_settled, tolerance)
        ends = descend_jointly(few, refine, self._starts(is_shared), tolerance)
        best = ends.best_by(ends.sse)
        doubted, most = self._doubted(ends, best), _FEW_GROUPS
        for _ in range(_MOST_ROUNDS if doubted.size else 0):
            values, gains = self._searched_afresh(best[doubted], most)
            was_trapped = gains > np.fmin(_TRAPPED * best.sse[doubted], np.finfo(float).max)
            doubted = doubted[was_trapped]
            if not doubted.size:
                break
            freed = replace(best[doubted], values=values[was_trapped])
            best[doubted] = descend_jointly(few, refine, freed, tolerance)
            most = len(self.alone) if most == _FEW_GROUPS else _FEW_GROUPS
        return best if few is self.groups else descend_jointly(self.groups, refine, best, tolerance)

    @cached_property
    def _condensed(self) -> GroupProblems:
        return self.groups.condensed()

    @cached_property
    def _anchors(self) -> Floats:
        """The values to start the shared parameters from, a row each."""
        if len(self.alone) <= _MOST_ANCHORS:
            return np.vstack([self.alone, self.pooled])
        weights = np.nan_to_num(1 / self.errors, posinf=1 / TINY) + TINY
        median = np.quantile(self.alone, 0.5, 0, weights=weights, method="inverted_cdf")
        return np.vstack([median, self.pooled])

    @cached_property
    def _least_sses(self) -> Floats:
        starts = Starts(np.arange(len(self.alone)), self.alone)
        return self._condensed.refined(_projected, starts, np.ones(self.alone.shape, bool)).sse

    def _starts(self, is_shared: Mask) -> JointStarts:
        """Return the starts for each hypothesis. Many groups get only the best one.

        A start has an anchor's shared values. For the rest, each group takes whichever fit best
        of its own values, the anchor's and, if there are few groups, some that are drawn afresh.
        """
        size, width = self.alone.shape
        anchors = self._anchors.clip(*self.groups.shared_bounds)
        hypotheses = np.arange(len(is_shared)).repeat(len(anchors))
        # From here on, there is a row for each group of each anchor of each hypothesis.
        anchors = np.tile(anchors, (len(is_shared), 1)).repeat(size, axis=0)
        groups = np.tile(np.arange(size), len(hypotheses))
        held = is_shared[hypotheses.repeat(size)]
        own = np.where(held, anchors, self.alone[groups])
        guesses: list[tuple[Refinement, Floats]] = [(_projected, own), (_projected, anchors)]
        if size <= _MOST_ANCHORS:
            guesses.append((partial(_best_draws, 1), own))
        found = [self._condensed.refined(way, Starts(groups, at), held) for way, at in guesses]
        sses = np.array([each.sse for each in found])
        starts = np.choose(sses.argmin(axis=0)[:, None], [each.values for each in found])
        totals = sses.min(axis=0).reshape(len(is_shared), -1, size).sum(axis=2)
        kept = _least(totals, totals.shape[1] if size <= _FEW_GROUPS else 1)
        return JointStarts(hypotheses, starts.reshape(-1, size, width), is_shared[hypotheses])[kept]

    def _doubted(self, ends: JointTrials, best: JointTrials) -> Integers:
        """Return the hypotheses to search afresh: all but those whose varied starts agree."""
        if len(self.alone) > _MOST_ANCHORS:
            return best.samples
        return np.unique(ends.samples[~(ends.sse < best.sse[ends.samples] * (1 + _TRAPPED))])

    def _searched_afresh(self, trials: JointTrials, most: int) -> tuple[Floats, Floats]:
        """Return the values with the `most` worst groups searched afresh, and the SSE saved."""
        values, gains = trials.values.copy(), np.zeros(trials.sses.shape)
        worst = np.argsort(self._least_sses - trials.sses, axis=1)[:, :most]
        can_be_trapped = (~trials.is_shared & ~self.groups.model.is_linear).any(axis=1)
        rows = np.flatnonzero(can_be_trapped).repeat(worst.shape[1])
        if rows.size:
            cells = rows, worst[can_be_trapped].ravel()
            starts = Starts(cells[1], values[cells])
            found = self._condensed.refined(_redrawn, starts, trials.is_shared[rows])
            gains[cells] = np.fmax(trials.sses[cells] - found.sse, 0)
            values[cells] = np.where(gains[cells][:, None] > 0, found.values, values[cells])
        return values, gains.sum(axis=1)


def _projected(problem: Problem, starts: Starts, held: Mask) -> Trials:
    """Return trials that have only their values and SSE, which costs a fraction of the rest."""
    values, sse = project(problem, starts.samples, starts.values, held)
    return Trials(starts.samples, values, np.zeros((len(sse), 0, 0)), sse, sse < 0, held)


def _settled(tolerance: float, problem: Problem, starts: Starts, held: Mask) -> Trials:
    steps = problem.affordable_steps(_GROUP_STEPS)
    return descend(problem, starts, steps, tolerance=tolerance, held=held)


def polished(problem: Problem, starts: Starts, held: Mask) -> Trials:
    """Return each group at its own minimum, to the last digits."""
    near = _settled(SETTLED, problem, starts, held)
    best = polish(problem, near, held)
    best.settled, best.pinned = best.settled | near.settled, near.pinned
    return best


def _best_draws(kept: int, problem: Problem, starts: Starts, held: Mask) -> Trials:
    """Return for each start the `kept` best of fresh draws of the values that are not held."""
    count, width = starts.values.shape
    candidates = draw(ResidualFeatures(problem, starts.samples), {}, _DRAWS)
    candidates = np.where(held[:, None], starts.values[:, None], candidates).reshape(-1, width)
    drawn = Starts(starts.samples.repeat(_DRAWS), candidates)
    screened = _projected(problem, drawn, held.repeat(_DRAWS, axis=0))
    return screened[_least(screened.sse.reshape(count, -1), kept)]


def _redrawn(problem: Problem, starts: Starts, held: Mask) -> Trials:
    """Return the least SSE that a fresh search finds for each start's held values."""
    drawn = _best_draws(_KEPT_DRAWS, problem, starts, held)
    found = _settled(_FOR_MANY_GROUPS, problem, drawn, held.repeat(_KEPT_DRAWS, axis=0))
    return found[_least(found.sse.reshape(len(starts), -1), 1)]


def _least(sses: Floats, kept: int) -> Integers:
    """Return the flat indices of the `kept` least figures in each row."""
    count, width = sses.shape
    return np.ravel(sses.argsort(axis=1)[:, :kept] + width * np.arange(count)[:, None])
