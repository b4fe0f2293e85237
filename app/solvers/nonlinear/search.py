"""Find the least SSE with no starting values.

Candidates are drawn, screened and descended from. Then one term at a time is drawn afresh with
the others kept, which moves a wasted peak or frequency to where the residuals are, until that
stops helping. Every stage is bounded by a count, and the random numbers are seeded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...formula.evaluation import value_of
from ...formula.expression import Expression, Symbol
from ...formula.structure import factors, symbols, terms
from .candidates import draw
from .clues import Clues
from .descent import Trials, descend
from .polish import polish
from .problem import Problem
from .ratios import multiplied_out
from .thinning import condensed, sampled
from .ties import distinct, tidiest

SEARCH_ROWS = 500
REVIEW_ROWS = 16_000
MAX_ROUNDS = 25
FINAL_STEPS = 300
_FINALISTS = 4


@dataclass(frozen=True)
class Effort:
    draws: int
    """Candidates screened for each nonlinear parameter."""
    starts: int
    """How many of those are descended from."""
    patience: int
    """Rounds of redrawing that may pass without gain."""


QUICK = Effort(draws=80, starts=3, patience=0)
THOROUGH = Effort(draws=400, starts=48, patience=4)


def minimise(problem: Problem, start: Mapping[str, float], effort: Effort) -> Trials | None:
    """The best values found, or None if the model was undefined for every candidate."""
    # Means lose less than a sample does, but need a sort, which a built-in curve does not repay.
    review = (condensed if effort.patience else sampled)(problem, REVIEW_ROWS)
    search = _Search(condensed(review, SEARCH_ROWS), review, effort)
    found, is_exhausted = search.run()
    if search.problem is not review:
        # Minima at the edge of overflow may not carry over to more rows. Plain draws do.
        found = _finish(review, found.values) or _finish(review, search.first_starts()[:_FINALISTS])
    if start:
        # The user's start goes first, and so wins a tie.
        found = _finish(review, search.from_start(start)) + found
    if not found:
        return None
    best = found[review.ties(found.sse, found.sse.min())][:1]
    if effort.patience and (tidy := tidiest(search.problem, best.values, start)) is not best.values:
        best = descend(review, tidy, FINAL_STEPS)
    # The runners-up are for when the best has no value at some row that the search did not see.
    for trial in (best, *(found[index : index + 1] for index in range(len(found)))):
        final = polish(problem, trial) if review is problem else _on_all_rows(problem, trial.values)
        if final.sse[0] < np.inf:
            return replace(final, settled=final.settled & (not is_exhausted))
    return None


def _on_all_rows(problem: Problem, values: Floats) -> Trials:
    """Gauss-Newton alone is usually enough, and makes half as many passes as a descent."""
    polished = polish(problem, Trials.at(problem, values))
    if polished.settled[0] and polished.sse[0] < np.inf:
        return polished
    further = descend(problem, polished.values, FINAL_STEPS // 10)
    return polish(problem, further) if further.sse[0] < np.inf else polished


def _finish(problem: Problem, starts: Floats, steps: int = FINAL_STEPS) -> Trials:
    return distinct(problem, descend(problem, starts, steps), _FINALISTS)


class _Search:
    def __init__(self, problem: Problem, review: Problem, effort: Effort) -> None:
        self.problem = problem
        self.review = review
        self.effort = effort
        self.random = np.random.default_rng(0)
        self.first_clues = Clues(review, None, self.random)
        self.names = problem.model.nonlinear_names

    def run(self) -> tuple[Trials, bool]:
        """The best few minima, and whether the search was still gaining at its bound."""
        problem, effort = self.problem, self.effort
        if not self.names:
            return _finish(problem, np.zeros((1, problem.model.linear))), False
        starts = self.first_starts()
        if not effort.patience:
            return _finish(problem, starts, FINAL_STEPS // 3), False
        pool, idle = self.raced(np.vstack([starts, multiplied_out(problem)])), 0
        for _ in range(MAX_ROUNDS):
            if idle == effort.patience or problem.ties(pool.sse, 0).any():
                return _finish(problem, pool.values), False
            before = pool.sse.min(initial=np.inf)
            pool = distinct(problem, pool + self.raced(self.redrawn(pool, idle)), _FINALISTS)
            idle = 0 if pool.sse.min(initial=np.inf) < before * (1 - 1e-4) else idle + 1
        return _finish(problem, pool.values), idle == 0

    def first_starts(self) -> Floats:
        draws = self.effort.draws * max(1, len(self.names))
        return self.screened(self.first_clues, {}, draws, self.effort.starts)

    def from_start(self, start: Mapping[str, float]) -> Floats:
        """The user's values, with the best of some draws for any that were left out."""
        known = {name: np.full((1, 1), value) for name, value in start.items()}
        missing = sum(name not in known for name in self.names)
        draws = 1 + self.effort.draws * missing
        return self.raced(self.screened(self.first_clues, known, draws, self.effort.starts)).values

    def redrawn(self, pool: Trials, idle: int) -> Floats:
        """New starts: from nothing, and from a good minimum with some of its values redrawn."""
        draws, starts = self.effort.draws, self.effort.starts
        found = [self.screened(self.first_clues, {}, draws * min(4, len(self.names)), starts // 2)]
        if pool:
            parent = pool.values[[idle // 2 % len(pool)]]
            clues, values = Clues(self.review, parent, self.random), self.problem.named(parent)
            keep = max(4, starts // max(1, len(self.groups)))
            redraws = [(clues, group) for group in self.groups]
            redraws += [(self.first_clues, union) for union in self.unions(values)]
            for source, group in redraws:
                known = {name: values[name] for name in self.names if name not in group}
                found.append(self.screened(source, known, draws // 2, keep))
        return np.vstack(found)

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

    def unions(self, values: Mapping[str, Floats]) -> list[frozenset[str]]:
        """Terms that nearly cancel can only be moved together: try the largest, and any two."""
        if len(self.groups) < 3:
            return []
        sizes = {
            group: np.abs(value_of(part, values, self.problem.points)).max()
            for group, part in self.groups.items()
        }
        order = sorted(sizes, key=sizes.__getitem__)
        first, second = self.random.permutation(len(order))[:2].tolist()
        return [
            order[-1] | order[-2],
            order[-1] | order[-2] | order[-3],
            order[first] | order[second],
        ]

    def screened(self, clues: Clues, known: Mapping[str, Floats], draws: int, keep: int) -> Floats:
        """Mostly the best, with some from further down the order for variety."""
        values, sse = self.problem.project(draw(clues, known, draws))
        order = np.argsort(sse, kind="stable")[: np.count_nonzero(sse < np.inf)]
        if not self.effort.patience or len(order) <= keep:
            return values[order[:keep]]
        ranks = np.arange(keep) + (len(order) - keep) // 2 * np.linspace(0, 1, keep) ** 4
        return np.asarray(values[order[ranks.astype(int)]])

    def raced(self, starts: Floats) -> Trials:
        """A few steps from every start, and more from those that lead."""
        early = descend(self.problem, starts, 12, tolerance=1e-7, damping=1e-2)
        leaders = distinct(self.problem, early, 2 * _FINALISTS)
        return distinct(self.problem, descend(self.problem, leaders.values, 40), _FINALISTS)
