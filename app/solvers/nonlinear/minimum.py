"""From a search on some of the rows to each sample's minimum on all of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Integers
from .curve import Effort
from .descent import descend
from .exactness import simplify_exact
from .polish import polish
from .problem import Problem
from .search import FINAL_STEPS, FINALISTS, Search, finish
from .thinning import condensed, sampled
from .ties import equivalents, tidiest, wrap_phases
from .trials import Starts, Trials

SEARCH_ROWS = 500
REVIEW_ROWS = 16_000


@dataclass(frozen=True)
class Minima:
    best: Trials
    """In the order of the samples, without those where the model was undefined for every try."""
    equivalents: Starts


def minimise(problem: Problem, start: Mapping[str, float], effort: Effort) -> Minima:
    # Means lose less than a sample does, but need a sort, which a built-in curve does not repay.
    review = (condensed if effort.patience else sampled)(problem, REVIEW_ROWS)
    search = Search(condensed(review, SEARCH_ROWS), review, effort)
    found, is_exhausted = search.run()
    if search.problem is not review:
        found = finish(review, found)
        # Minima at the edge of overflow may not carry over to more rows. Plain draws do.
        if (missing := _missing(problem, found)).size:
            found += finish(review, search.first_starts(missing))
    if start:
        # The user's start goes first, and so wins a tie.
        found = finish(review, search.from_start(start)) + found
    is_best = review.ties(
        found.samples, found.sse, found.least(found.sse, problem.count)[found.samples]
    )
    best = _polished(problem, review, found[is_best].firsts())
    # The runners-up are for when the best has no value at some row that the search did not see.
    for _ in range(FINALISTS):
        if not (found := found[np.isin(found.samples, _missing(problem, best))]):
            break
        best = (best + _polished(problem, review, found.firsts())).firsts()
        found = found[
            np.delete(np.arange(len(found)), np.unique(found.samples, return_index=True)[1])
        ]
    best.settled[is_exhausted[best.samples]] = False
    others = search.visited[:0]
    if best and (effort.patience or problem.model.angles):
        others = _tidy(problem, search, best, start)
    simplify_exact(problem, best)
    return Minima(best, others)


def _missing(problem: Problem, trials: Trials) -> Integers:
    return np.flatnonzero(np.bincount(trials.samples, minlength=problem.count) == 0)


def _polished(problem: Problem, review: Problem, trials: Trials) -> Trials:
    """On all rows, Gauss-Newton is usually enough, and makes half as many passes as a descent."""
    best = polish(problem, trials if review is problem else problem.tried(trials))
    if review is not problem and (rough := np.flatnonzero(~best.settled)).size:
        further = descend(problem, best[rough], FINAL_STEPS // 10)
        best[rough[further.sse < np.inf]] = polish(problem, further[further.sse < np.inf])
    return best[best.sse < np.inf]


def _tidy(problem: Problem, search: Search, best: Trials, start: Mapping[str, float]) -> Starts:
    """Puts the tidiest values in `best`, and returns their equivalents."""
    few = search.problem
    visited = search.visited
    # Ties are judged on the searched rows, where the linear parameters are a little different.
    near = few.tried(Starts(best.samples, few.project(best.samples, best.values)[0]))
    tidy = tidiest(few, near, visited, start)
    if (changed := np.flatnonzero((tidy.values != near.values).any(axis=1))).size:
        samples = best.samples[changed]
        moved = problem.tried(Starts(samples, problem.project(samples, tidy.values[changed])[0]))
        moved.settled[:] = best.settled[changed]
        moved = polish(problem, moved)
        is_kept = problem.ties(samples, moved.sse, best.sse[changed] * (1 + 1e-4))
        best[changed[is_kept]] = moved[is_kept]
        near = few.tried(Starts(best.samples, few.project(best.samples, best.values)[0]))
    if problem.model.angles:
        wrap_phases(problem, best, start)
    others = equivalents(few, near, visited)
    return polish(problem, descend(problem, others, 0)) if others else others
