"""Find the least SSE with no starting values.

Candidates are drawn, screened and descended from. Then one term at a time is drawn afresh with
the others kept, which moves a wasted peak or frequency to where the residuals are, until that
stops helping. Every stage is bounded by a count, and the random numbers are seeded.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ....arrays import Floats, Integers, Mask
from ....formula.evaluation import value_of
from ....formula.expression import Expression, Symbol
from ....formula.structure import factors, symbols, terms
from ..curve import Effort
from ..descent import descend
from ..problem import Problem
from ..projection import project
from ..trials import Starts, Trials
from .candidates import draw
from .patience import leaves_only_noise, patience_for
from .ratios import multiplied_out
from .residual_features import ResidualFeatures
from .ties import distinct

FINALISTS = 4
"""The minima kept for each sample, since the best on a few rows may not be the best on all."""
_MAX_WORK = 6_000_000
"""Starts × rows × parameters, over all of a sample's rounds: a few seconds."""
_MAX_STARTS, _MAX_GROUPS = 48, 8
"""The starts of a round, and the terms redrawn in it, which bound its cost for a long formula."""
_EARLY_STEPS, _EARLY_TOLERANCE = 12, 1e-7
"""Enough of a descent to tell which minimum a start leads to."""
_HOPELESS = 1.5
"""For a built-in curve, an early SSE this many times the best so far is not followed further."""
_TELLING_ROWS = 100
"""With this many, residuals that look like noise are good evidence that they are."""


def finish(problem: Problem, starts: Starts) -> Trials:
    """Return each sample's best few distinct minima, after a long descent from every start."""
    return distinct(problem, descend(problem, starts, problem.affordable(300)), FINALISTS)


class Search:
    """One search of `problem`. Candidates are drawn from `review`, which may have more rows."""

    def __init__(self, problem: Problem, review: Problem, effort: Effort) -> None:
        self.problem = problem
        self.review = review
        self.effort = effort
        self.names = problem.model.nonlinear_names
        self.starts = min(effort.starts * max(1, len(self.names)), _MAX_STARTS)
        self.visited = Starts(np.zeros(0, np.int64), np.zeros((0, len(problem.model.names))))
        """The minima met on the way, among which may be other ways to write the best."""

    def run(self) -> tuple[Trials, Mask]:
        """Return each sample's best few minima, and whether it was still gaining at the end."""
        problem, effort = self.problem, self.effort
        samples, is_gaining = np.arange(problem.count), np.zeros(problem.count, dtype=np.bool_)
        if not self.names:
            return finish(problem, Starts(samples, np.zeros_like(problem.low))), is_gaining
        starts = self.first_starts(samples)
        early = self.begun(
            starts + multiplied_out(problem) if effort.is_unknown_formula else starts
        )
        pool = self.leaders(early)
        if (patience := patience_for(problem, early, pool.firsts(), effort)).any():
            pool, is_gaining = self.rounds(pool, patience)
        if effort.is_unknown_formula and not pool.settled.all():
            pool = finish(problem, pool)
        return pool, is_gaining

    def rounds(self, pool: Trials, patience: Integers) -> tuple[Trials, Mask]:
        """Return what `run` does, after redrawing for as long as each sample gains."""
        problem, effort = self.problem, self.effort
        idle, work = np.zeros((2, problem.count), dtype=np.int64)
        samples, is_gaining = np.flatnonzero(patience), patience > 0
        for turn in range(effort.rounds):
            before = pool.least(pool.sse, problem.count)
            starts = self.redrawn(pool, samples, idle[samples] // 2, turn)
            np.add.at(work, starts.samples, problem.size * len(problem.model.names))
            early = self.begun(starts)
            if not effort.is_unknown_formula:
                early = early[early.sse < _HOPELESS * before[early.samples]]
            pool = distinct(problem, pool + self.leaders(early), FINALISTS)
            after = pool.least(pool.sse, problem.count)
            idle[samples] = np.where(after < before * (1 - effort.gain), 0, idle + 1)[samples]
            is_exact = problem.ties(samples, after[samples], 0)
            is_gaining[samples] = (idle[samples] == 0) & ~is_exact
            is_going = (idle < patience) & (work < _MAX_WORK)
            if effort.is_unknown_formula and problem.size >= _TELLING_ROWS:
                best = pool.firsts()
                is_done = (idle[best.samples] > 0) & leaves_only_noise(problem, best)
                is_going[best.samples[is_done]] = False
            if not (samples := samples[is_going[samples] & ~is_exact]).size:
                break
        return pool, is_gaining

    def first_starts(self, samples: Integers) -> Starts:
        """Return the starts that are screened from the first candidates."""
        nonlinear = max(1, len(self.names))
        # A kink has a minimum of its own in every gap between rows.
        draws = self.effort.draws * nonlinear * (4 if self.problem.model.has_kinks else 1)
        candidates = draw(
            ResidualFeatures(self.review, samples, None, np.random.default_rng(0)), {}, draws
        )
        keep = min(1 + self.effort.first_starts * nonlinear, _MAX_STARTS)
        return self.screened(samples, candidates, keep)

    def from_start(self, start: Mapping[str, float]) -> Starts:
        """Return the minima from the user's values, with draws for any that were left out."""
        samples = np.arange(self.problem.count)
        features = ResidualFeatures(self.review, samples, None, np.random.default_rng(0))
        known = {name: np.full((1, 1), value) for name, value in start.items()}
        missing = sum(name not in known for name in self.names)
        candidates = draw(features, known, 1 + self.effort.draws * missing)
        return self.leaders(self.begun(self.screened(samples, candidates, self.starts)))

    def redrawn(self, pool: Trials, samples: Integers, ranks: Integers, turn: int) -> Starts:
        """Return new starts: from nothing, and from a good minimum with some values redrawn."""
        draws, keep = self.effort.draws, self.starts
        random = np.random.default_rng(1 + turn)
        fresh = draw(
            ResidualFeatures(self.review, samples, None, random),
            {},
            draws * min(4, len(self.names)),
        )
        starts = self.screened(samples, fresh, keep // 2)
        parents = np.full((len(samples), fresh.shape[2]), np.nan)
        for index, (sample, rank) in enumerate(zip(samples, ranks, strict=True)):
            if len(minima := pool.values[pool.samples == sample]):
                parents[index] = minima[rank % len(minima)]
        features, values = (
            ResidualFeatures(self.review, samples, parents, random),
            self.problem.named(parents),
        )
        keep, groups = max(4, keep // max(1, len(self.groups))), list(self.groups)
        for index in sorted(random.permutation(len(groups))[:_MAX_GROUPS]):
            group = groups[index]
            known = {name: values[name][:, None] for name in self.names if name not in group}
            starts += self.screened(samples, draw(features, known, draws // 2), keep)
        for index, union in enumerate(self.unions(samples, parents, random)):
            some = fresh[:, index * draws // 2 : (index + 1) * draws // 2]
            starts += self.screened(samples, np.where(union[:, None], some, parents[:, None]), keep)
        return starts

    @cached_property
    def groups(self) -> dict[frozenset[str], Expression]:
        """The nonlinear parameters of each term; for a lone term, of each factor, and singly."""
        parts = [term for term, _ in terms(self.problem.model.expression)]
        if not self.subsets(parts):
            parts = [factor for term in parts for factor, _ in factors(term)]
            parts += map(Symbol, self.names)
        return self.subsets(parts)

    def subsets(self, parts: list[Expression]) -> dict[frozenset[str], Expression]:
        """Return the parts that hold some of the nonlinear parameters but not all, by those."""
        found = {frozenset(symbols(part)).intersection(self.names): part for part in parts}
        return {names: part for names, part in found.items() if 0 < len(names) < len(self.names)}

    def unions(self, samples: Integers, parents: Floats, random: np.random.Generator) -> list[Mask]:
        """Return the parameters of the largest terms, and of any two, to be moved together."""
        if len(self.groups) < 3:
            return []
        problem = self.problem
        values, points = problem.named(parents), [x[samples] for x in problem.points]
        sizes = [np.abs(value_of(part, values, points)).max(1) for part in self.groups.values()]
        members = np.array([np.isin(problem.model.names, list(group)) for group in self.groups])
        by_size = members[np.argsort(sizes, axis=0)]
        pair = random.permutation(len(members))[:2]
        return [
            np.asarray(some.any(axis=0)) for some in (by_size[-2:], by_size[-3:], by_size[pair])
        ]

    def screened(self, samples: Integers, candidates: Floats, keep: int) -> Starts:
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

    def begun(self, starts: Starts) -> Trials:
        """Return the trials after a few steps from every start."""
        damping = 1e-2 if len(self.names) > 1 else 0
        early = descend(
            self.problem, starts, _EARLY_STEPS, tolerance=_EARLY_TOLERANCE, damping=damping
        )
        self.visited += early[early.settled]
        return early

    def leaders(self, early: Trials) -> Trials:
        """Return the best few trials, after more steps."""
        problem = self.problem
        leaders = distinct(problem, early, max(2, self.starts // 6))
        if not leaders.settled.all():
            further = descend(
                problem, leaders[~leaders.settled], self.effort.steps // 6, tolerance=1e-8
            )
            leaders = distinct(problem, leaders[leaders.settled] + further, FINALISTS)
            self.visited += leaders
        return leaders
