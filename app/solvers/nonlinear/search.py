"""Find the least SSE with no starting values.

Candidates are drawn, screened and descended from. Then one term at a time is drawn afresh with
the others kept, which moves a wasted peak or frequency to where the residuals are, until that
stops helping. Every stage is bounded by a count, and the random numbers are seeded.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...formula.evaluation import value_of
from ...formula.expression import Expression, Symbol
from ...formula.structure import factors, symbols, terms
from .candidates import draw
from .clues import Clues
from .curve import THOROUGH as THOROUGH
from .curve import Effort
from .descent import descend
from .problem import Problem
from .ratios import multiplied_out
from .ties import distinct
from .trials import Starts, Trials

MAX_ROUNDS = 25
FINAL_STEPS = 300
FINALISTS = 4


def finish(problem: Problem, starts: Starts, steps: int = FINAL_STEPS) -> Trials:
    return distinct(problem, descend(problem, starts, steps), FINALISTS)


class Search:
    """Descends on `problem`, with clues from `review`, which may have more of the rows."""

    def __init__(self, problem: Problem, review: Problem, effort: Effort) -> None:
        self.problem = problem
        self.review = review
        self.effort = effort
        self.names = problem.model.nonlinear_names
        self.visited = Starts(np.zeros(0, np.int64), np.zeros((0, len(problem.model.names))))
        """The minima met on the way, among which may be other ways to write the best."""

    def run(self) -> tuple[Trials, Mask]:
        """Each sample's best few minima, and whether it was still gaining at the search's bound."""
        problem, effort = self.problem, self.effort
        samples, idle = np.arange(problem.count), np.zeros(problem.count, dtype=np.int64)
        if not self.names:
            return finish(problem, Starts(samples, np.zeros_like(problem.low))), idle > 0
        starts = self.first_starts(samples)
        if not effort.patience:
            return finish(problem, starts, FINAL_STEPS // 3), idle > 0
        pool = self.raced(starts + multiplied_out(problem))
        for turn in range(MAX_ROUNDS):
            before = pool.least(pool.sse, problem.count)
            samples = samples[idle[samples] < effort.patience]
            samples = samples[~problem.ties(samples, before[samples], 0)]
            if not samples.size:
                break
            starts = self.redrawn(pool, samples, idle[samples] // 2, turn)
            pool = distinct(problem, pool + self.raced(starts), FINALISTS)
            has_gained = pool.least(pool.sse, problem.count) < before * (1 - 1e-4)
            idle[samples] = np.where(has_gained, 0, idle + 1)[samples]
        return finish(problem, pool), np.isin(np.arange(problem.count), samples) & (idle == 0)

    def first_starts(self, samples: Integers) -> Starts:
        clues = Clues(self.review, samples, None, np.random.default_rng(0))
        candidates = draw(clues, {}, self.effort.draws * max(1, len(self.names)))
        return self.screened(samples, candidates, self.effort.starts)

    def from_start(self, start: Mapping[str, float]) -> Starts:
        """The user's values, with the best of some draws for any that were left out."""
        samples = np.arange(self.problem.count)
        clues = Clues(self.review, samples, None, np.random.default_rng(0))
        known = {name: np.full((1, 1), value) for name, value in start.items()}
        missing = sum(name not in known for name in self.names)
        candidates = draw(clues, known, 1 + self.effort.draws * missing)
        return self.raced(self.screened(samples, candidates, self.effort.starts))

    def redrawn(self, pool: Trials, samples: Integers, ranks: Integers, turn: int) -> Starts:
        """New starts: from nothing, and from a good minimum with some of its values redrawn."""
        draws, keep = self.effort.draws, self.effort.starts
        random = np.random.default_rng(1 + turn)
        fresh = draw(Clues(self.review, samples, None, random), {}, draws * min(4, len(self.names)))
        starts = self.screened(samples, fresh, keep // 2)
        parents = np.full((len(samples), fresh.shape[2]), np.nan)
        for index, (sample, rank) in enumerate(zip(samples, ranks, strict=True)):
            if len(minima := pool.values[pool.samples == sample]):
                parents[index] = minima[rank % len(minima)]
        clues, values = Clues(self.review, samples, parents, random), self.problem.named(parents)
        keep = max(4, keep // max(1, len(self.groups)))
        for group in self.groups:
            known = {name: values[name][:, None] for name in self.names if name not in group}
            starts += self.screened(samples, draw(clues, known, draws // 2), keep)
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
        found = {frozenset(symbols(part)).intersection(self.names): part for part in parts}
        return {names: part for names, part in found.items() if 0 < len(names) < len(self.names)}

    def unions(self, samples: Integers, parents: Floats, random: np.random.Generator) -> list[Mask]:
        """Terms that nearly cancel can only be moved together: try the largest, and any two."""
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
        """Mostly the best, with some from further down the order for variety."""
        count = candidates.shape[1]
        owners = samples.repeat(count)
        values, sse = self.problem.project(owners, candidates.reshape(len(owners), -1))
        sse = sse.reshape(-1, count)
        usable = np.count_nonzero(sse < np.inf, axis=1, keepdims=True)
        ranks = np.arange(min(keep, count))[None]
        if self.effort.patience:
            depths = np.linspace(0, 1, ranks.size) ** 4
            ranks = ranks + (np.maximum(usable - keep, 0) // 2 * depths).astype(int)
        chosen = np.take_along_axis(np.argsort(sse, axis=1), ranks, axis=1)
        chosen += count * np.arange(len(samples))[:, None]
        return Starts(owners, values)[chosen[ranks < usable]]

    def raced(self, starts: Starts) -> Trials:
        """A few steps from every start, and more from those that lead."""
        problem = self.problem
        early = descend(problem, starts, 12, tolerance=1e-7, damping=1e-2)
        leaders = descend(problem, distinct(problem, early, 2 * FINALISTS), 40)
        self.visited += early[early.settled] + leaders
        return distinct(problem, leaders, FINALISTS)
