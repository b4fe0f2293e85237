"""Find the least SSE with no starting values.

Candidates are drawn, screened and descended from. Then one term at a time is drawn afresh with
the others kept, which moves a wasted peak or frequency to where the residuals are, until that
stops helping. Every stage is bounded by a count, and the random numbers are seeded.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ....arrays import Floats, Integers, Mask
from ....formula.algebra import multiply, subtract
from ....formula.evaluation import value_of
from ....formula.expression import Expression, Operation, Symbol, Variable
from ....formula.structure import factors, symbols, terms
from ..curve import Effort
from ..descent import descend, project
from ..model import prepare
from ..problem import Problem
from ..r_factors import squared_lengths
from ..thinning import condensed, sampled
from ..trials import Starts, Trials
from .candidates import draw
from .residual_features import ResidualFeatures, look_like_noise
from .ties import distinct

REVIEW_ROWS = 16_000
"""The rows on which the search's minima are ranked, so that a faint term is not lost in noise."""
_FINALISTS = 4
"""The minima kept for each sample, since the best on a few rows may not be the best on all."""
_MOST_WORK = 6_000_000
"""So many starts × rows × parameters, over all of a sample's rounds, take a few seconds."""
_MOST_STARTS, _MOST_TERMS, _MOST_COUNTED = 48, 8, 4
"""These bound the cost of a long formula: the starts of a round, the terms redrawn in it, and the
nonlinear parameters that each earn more fresh candidates and more patience."""
_EARLY_STEPS, _EARLY_TOLERANCE = 12, 1e-7
"""This much of a descent tells which minimum a start leads to."""
_EARLY_DAMPING = 1e-2
"""With several nonlinear parameters, undamped first steps throw a poor start out of the data."""
_LEADER_TOLERANCE, _FINAL_STEPS = 1e-8, 300
"""Leaders descend until they can be ranked, and finalists until even a long valley is crossed."""
_SAME_MINIMUM = 1e-4
"""After their early steps, starts that lead to one minimum are within this share of its SSE."""
_UNEXPLAINED = 0.9
"""A curve that leaves this share of the variance, as noise, has found nothing to improve on."""
_HOPELESS = 1.5
"""For a built-in curve, an early SSE this many times the best so far is not followed further."""
_TELLING_ROWS = 100
"""With this many, residuals that look like noise are good evidence that they are."""
_RATIO_ROUNDS = 8
"""A ratio that is multiplied out settles within these rounds, where it settles at all."""


def finalists(problem: Problem, starts: Starts) -> Trials:
    """Return each sample's best few distinct minima, after a long descent from every start."""
    trials = descend(problem, starts, problem.affordable_steps(_FINAL_STEPS))
    return distinct(problem, trials, _FINALISTS)


class Search:
    """One search, on the few rows of `problem`. Candidates are drawn from the more of `review`."""

    def __init__(self, whole: Problem, effort: Effort) -> None:
        # Means lose less than a sample does, but need a sort, which only a typed formula repays.
        self.review = (condensed if effort.is_unknown_formula else sampled)(whole, REVIEW_ROWS)
        self.problem = condensed(self.review)
        self.effort = effort
        self.samples = np.arange(whole.count)
        self.names = whole.model.nonlinear_names
        self.damping = _EARLY_DAMPING if len(self.names) > 1 else 0
        self.starts = min(effort.starts * max(1, len(self.names)), _MOST_STARTS)
        self.visited = Starts(self.samples[:0], whole.low[:0])
        """The minima met on the way, among which may be other ways to write the best."""

    def run(self) -> tuple[Trials, Mask]:
        """Return each sample's best few minima, and whether it was still gaining at the end."""
        problem = self.problem
        if not self.names:
            zeros = Starts(self.samples, np.zeros_like(problem.low))
            return finalists(problem, zeros), np.zeros(problem.count, dtype=np.bool_)
        starts = self.first_starts(self.samples)
        if self.effort.is_unknown_formula:
            starts += self._multiplied_out()
        early = self._begun(starts)
        pool = self._leaders(early)
        pool, is_gaining = self._rounds(pool, self._patience(early, pool.firsts()))
        if self.effort.is_unknown_formula and not pool.settled.all():
            pool = finalists(problem, pool)
        return pool, is_gaining

    def first_starts(self, samples: Integers) -> Starts:
        """Return the starts that are screened from the first candidates."""
        nonlinear = max(1, len(self.names))
        # A kink has a minimum of its own in every gap between rows.
        draws = self.effort.draws * nonlinear * (4 if self.problem.model.has_kinks else 1)
        candidates = draw(ResidualFeatures(self.review, samples), {}, draws)
        keep = min(1 + self.effort.first_starts * nonlinear, _MOST_STARTS)
        return self._screened(samples, candidates, keep)

    def from_start(self, start: Mapping[str, float]) -> Starts:
        """Return the minima from the user's values, with draws for any that were left out."""
        known = {name: np.full((1, 1), value) for name, value in start.items()}
        draws = 1 + self.effort.draws * sum(name not in known for name in self.names)
        candidates = draw(ResidualFeatures(self.review, self.samples), known, draws)
        return self._leaders(self._begun(self._screened(self.samples, candidates, self.starts)))

    def _multiplied_out(self) -> Starts:
        """Return starts for y = N/D from N − y·D = 0 if that is linear, and otherwise none.

        The coefficients of such a ratio must nearly cancel, as random ones seldom do. Each round
        divides by the last D, to come nearer to the residuals in y (Sanathanan-Koerner).
        """
        problem, ratio, starts = self.problem, self.problem.model.expression, self.visited[:0]
        if not (isinstance(ratio, Operation) and ratio.operator == "/"):
            return starts
        y = Variable(len(problem.points))
        model = prepare(subtract(ratio.left, multiply(y, ratio.right)), problem.model.names)
        if model.nonlinear_names:
            return starts
        points = (*problem.points, problem.response)
        linear = replace(problem, model=model, points=points, response=0 * problem.response)
        for _ in range(_RATIO_ROUNDS):
            values = project(linear, self.samples, np.zeros_like(problem.low))[0]
            starts += Starts(self.samples, values)
            divisors = value_of(ratio.right, problem.named(values), problem.points)
            linear = replace(linear, scales=problem.scales / np.abs(divisors))
        return starts

    def _patience(self, early: Trials, best: Trials) -> Integers:
        """Return the rounds that may pass without gain for each sample: fewer if starts agree."""
        problem, effort = self.problem, self.effort
        least = best.least(best.sse, problem.count)
        agrees = early.sse <= least[early.samples] * (1 + _SAME_MINIMUM)
        voters = np.maximum(np.bincount(early.samples, minlength=problem.count), 1)
        agreement = np.bincount(early.samples, agrees, problem.count) / voters
        is_sure = agreement > effort.majority
        if effort.is_unknown_formula or not is_sure.all():
            is_noise = look_like_noise(problem, best)
            if effort.is_unknown_formula:
                is_sure[best.samples] &= is_noise
            # In mere noise every start finds a minimum of its own, and none means anything.
            weights = np.square(problem.scales / problem.scales.max(axis=1, keepdims=True))
            means = np.average(problem.response, axis=1, weights=weights, keepdims=True)
            about_mean = squared_lengths((problem.response - means) * problem.scales)
            is_sure[best.samples] |= is_noise & (best.sse > _UNEXPLAINED * about_mean[best.samples])
        is_sure |= problem.ties(self.samples, least, 0)
        most = effort.patience * min(len(self.names), _MOST_COUNTED)
        return np.where(is_sure, 0, np.maximum(np.ceil(most * (1 - agreement)), 1)).astype(int)

    def _rounds(self, pool: Trials, patience: Integers) -> tuple[Trials, Mask]:
        """Return what `run` does, after redrawing for as long as each sample gains."""
        problem, effort = self.problem, self.effort
        idle, work = np.zeros((2, problem.count), dtype=np.int64)
        samples, is_gaining = np.flatnonzero(patience), patience > 0
        for turn in range(effort.rounds):
            if not samples.size:
                break
            before = pool.least(pool.sse, problem.count)
            starts = self._redrawn(pool, samples, idle[samples] // 2, turn)
            np.add.at(work, starts.samples, problem.size * len(problem.model.names))
            early = self._begun(starts)
            if not effort.is_unknown_formula:
                early = early[early.sse < _HOPELESS * before[early.samples]]
            pool = distinct(problem, pool + self._leaders(early), _FINALISTS)
            after = pool.least(pool.sse, problem.count)
            idle[samples] = np.where(after < before * (1 - effort.gain), 0, idle + 1)[samples]
            is_exact = problem.ties(samples, after[samples], 0)
            is_gaining[samples] = (idle[samples] == 0) & ~is_exact
            is_going = (idle < patience) & (work < _MOST_WORK)
            if effort.is_unknown_formula and problem.size >= _TELLING_ROWS:
                best = pool.firsts()
                is_done = (idle[best.samples] > 0) & look_like_noise(problem, best)
                is_going[best.samples[is_done]] = False
            samples = samples[is_going[samples] & ~is_exact]
        return pool, is_gaining

    def _redrawn(self, pool: Trials, samples: Integers, ranks: Integers, turn: int) -> Starts:
        """Return new starts: from nothing, and from a good minimum with a part redrawn."""
        draws, random = self.effort.draws, np.random.default_rng(1 + turn)
        features = ResidualFeatures(self.review, samples, random)
        fresh = draw(features, {}, draws * min(len(self.names), _MOST_COUNTED))
        starts = self._screened(samples, fresh, self.starts // 2)
        parents = np.full((len(samples), fresh.shape[2]), np.nan)
        for index, (sample, rank) in enumerate(zip(samples, ranks, strict=True)):
            if len(minima := pool.values[pool.samples == sample]):
                parents[index] = minima[rank % len(minima)]
        features = ResidualFeatures(self.review, samples, random, parents)
        parts, values = list(self._parts), self.problem.named(parents)
        keep = max(_FINALISTS, self.starts // max(1, len(parts)))
        for index in sorted(random.permutation(len(parts))[:_MOST_TERMS]):
            known = {name: values[name][:, None] for name in self.names if name not in parts[index]}
            starts += self._screened(samples, draw(features, known, draws // 2), keep)
        for index, union in enumerate(self._unions(samples, parents, random)):
            some = fresh[:, index * draws // 2 : (index + 1) * draws // 2]
            mixed = np.where(union[:, None], some, parents[:, None])
            starts += self._screened(samples, mixed, keep)
        return starts

    @cached_property
    def _parts(self) -> dict[frozenset[str], Expression]:
        """Each term by its nonlinear parameters; or for a lone term, each factor and parameter."""

        def with_some_names(parts: list[Expression]) -> dict[frozenset[str], Expression]:
            found = {frozenset(symbols(part)).intersection(self.names): part for part in parts}
            return {own: part for own, part in found.items() if 0 < len(own) < len(self.names)}

        added = [term for term, _ in terms(self.problem.model.expression)]
        multiplied = [factor for term in added for factor, _ in factors(term)]
        return with_some_names(added) or with_some_names([*multiplied, *map(Symbol, self.names)])

    def _unions(self, samples: Integers, parents: Floats, random: Generator) -> list[Mask]:
        """Return the parameters of the largest terms, and of any two, to be moved together."""
        if len(self._parts) < 3:
            return []
        problem = self.problem
        values, points = problem.named(parents), [x[samples] for x in problem.points]
        sizes = [np.abs(value_of(part, values, points)).max(1) for part in self._parts.values()]
        members = np.array([np.isin(problem.model.names, list(own)) for own in self._parts])
        by_size = members[np.argsort(sizes, axis=0)]
        pair = random.permutation(len(members))[:2]
        return [np.any(some, axis=0) for some in (by_size[-2:], by_size[-3:], by_size[pair])]

    def _screened(self, samples: Integers, candidates: Floats, keep: int) -> Starts:
        """Return `keep` candidates for each sample: mostly the best, and some for variety."""
        count = candidates.shape[1]
        owners = samples.repeat(count)
        values, sse = project(self.problem, owners, candidates.reshape(len(owners), -1))
        sse = sse.reshape(-1, count)
        usable = np.count_nonzero(sse < np.inf, axis=1, keepdims=True)
        ranks = np.arange(min(keep, count))[None]
        depths = (ranks / max(1, ranks.size - 1)) ** 4 * self.effort.depth
        ranks = ranks + (np.maximum(usable - keep, 0) * depths).astype(int)
        chosen = np.take_along_axis(np.argsort(sse, axis=1), ranks, axis=1)
        chosen += count * np.arange(len(samples))[:, None]
        return Starts(owners, values)[chosen[ranks < usable]]

    def _begun(self, starts: Starts) -> Trials:
        """Return the trials after a few steps from every start."""
        early = descend(
            self.problem, starts, _EARLY_STEPS, tolerance=_EARLY_TOLERANCE, damping=self.damping
        )
        self.visited += early[early.settled]
        return early

    def _leaders(self, early: Trials) -> Trials:
        """Return the best sixth of the trials, after more steps."""
        problem, steps = self.problem, self.effort.steps // 6
        leaders = distinct(problem, early, max(2, self.starts // 6))
        if moving := leaders[~leaders.settled]:
            further = descend(problem, moving, steps, tolerance=_LEADER_TOLERANCE)
            leaders = distinct(problem, leaders[leaders.settled] + further, _FINALISTS)
            self.visited += leaders
        return leaders
