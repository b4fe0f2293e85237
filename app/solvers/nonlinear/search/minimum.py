"""From a search on some of the rows to each sample's minimum on all of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Integers
from ..curve import FROM_START, Effort
from ..descent import descend
from ..exactness import simplify_exact
from ..polish import polish
from ..problem import Problem
from ..projection import project
from ..thinning import STAND_IN_ROWS, condensed, sampled, stand_in
from ..trials import Starts, Trials
from .rounds import Search, finish
from .ties import ROUGHLY_TIED, equivalents, tidiest, wrapped

REVIEW_ROWS = 16_000
"""The rows on which the search's minima are ranked, so that a faint term is not lost in noise."""


@dataclass(frozen=True)
class Minima:
    """The least SSE that was found for each sample, and other values that give its curve."""

    best: Trials
    """In the order of the samples, without those where the model was undefined for every try."""
    equivalents: Starts


def minimise(problem: Problem, start: Mapping[str, float], effort: Effort) -> Minima:
    """Return the least SSE that the search finds for each sample."""
    if effort is FROM_START:
        values = np.tile([start[name] for name in problem.model.names], (problem.count, 1))
        near = descend(problem, Starts(np.arange(problem.count), values), 0)
        best = _settled(problem, near, effort)
        simplify_exact(problem, best)
        return Minima(best, best[:0])
    # Means lose less than a sample does, but need a sort, which a built-in curve does not repay.
    review = (condensed if effort.is_unknown_formula else sampled)(problem, REVIEW_ROWS)
    search = Search(condensed(review, STAND_IN_ROWS), review, effort)
    found, is_exhausted = search.run()
    if search.problem is not review:
        found = finish(review, found)
        # Minima at the edge of overflow may not carry over to more rows. Plain draws do.
        if (missing := _missing(problem, found)).size:
            found += finish(review, search.first_starts(missing))
    if start:
        # The user's start goes first, and so wins a tie.
        found = finish(review, search.from_start(start)) + found
    least = found.least(found.sse, problem.count)[found.samples]
    leaders = found[review.ties(found.samples, found.sse, least * (1 + ROUGHLY_TIED))].firsts()
    best = _settled(problem, leaders if review is problem else problem.tried(leaders), effort)
    # The runners-up are for when the best has no value at some row that the search did not see.
    while len(best) < problem.count and (found := found[~np.isin(found.samples, best.samples)]):
        best = (best + _settled(problem, problem.tried(found.firsts()), effort)).firsts()
        found = found.rest()
    others = search.visited[:0]
    if best and (effort.is_unknown_formula or problem.model.angles):
        _tidy(problem, search, best, start)
        others = equivalents(search.problem, _on_few_rows(search, best), search.visited)
    best.settled[is_exhausted[best.samples]] = False
    simplify_exact(problem, best)
    return Minima(best, polish(problem, descend(problem, others, 0)) if others else others)


def _missing(problem: Problem, trials: Trials) -> Integers:
    return np.flatnonzero(np.bincount(trials.samples, minlength=problem.count) == 0)


def _settled(problem: Problem, trials: Trials, effort: Effort) -> Trials:
    """Return the trials at their minima, without those where the model is undefined.

    Gauss-Newton is usually enough, and makes half as many passes over the rows as a descent.
    """
    best = polish(problem, trials)
    if (rough := np.flatnonzero(~best.settled)).size:
        further = _further(problem, best[rough], effort.steps)
        # One that stops at a kink, or runs away, has settled although its gradient is not 0.
        polished = polish(problem, further)
        polished.settled |= further.settled
        is_better = ~(polished.sse > best.sse[rough] * (1 + 1e-9))
        best[rough[is_better]] = polished[is_better]
        best.settled[rough] |= polished.settled
    return best[best.sse < np.inf]


def _further(problem: Problem, trials: Trials, steps: int) -> Trials:
    """Return the trials after a long descent, which on many rows is taken on their means."""
    if problem.size <= REVIEW_ROWS or not (means := stand_in(problem)):
        return descend(problem, trials, min(steps, 3 * problem.affordable(steps)))
    rough = descend(means, trials, steps)
    # Means blur a kink, which Gauss-Newton alone cannot mend.
    exact = descend(problem, rough, problem.affordable(steps) if problem.model.has_kinks else 0)
    return replace(exact, settled=exact.settled | rough.settled)


def _on_few_rows(search: Search, best: Trials) -> Trials:
    """Return the best values on the searched rows, where ties between curves are judged."""
    few = search.problem
    return few.tried(Starts(best.samples, project(few, best.samples, best.values)[0]))


def _tidy(problem: Problem, search: Search, best: Trials, start: Mapping[str, float]) -> None:
    """Put in `best` the tidiest values that give the same curves."""

    def adopt(starts: Starts, *, polished: bool) -> None:
        if not starts:
            return
        rows, moved = best.samples.searchsorted(starts.samples), descend(problem, starts, 0)
        moved = polish(problem, moved) if polished else moved
        moved.settled[:] = best.settled[rows]
        ceiling = best.sse[rows] * (1 + ROUGHLY_TIED) + best[rows].rounding() + moved.rounding()
        is_kept = problem.ties(moved.samples, moved.sse, ceiling) & (moved.sse < np.inf)
        best[rows[is_kept]] = moved[is_kept]

    adopt(wrapped(problem, best, start), polished=True)
    near = _on_few_rows(search, best)
    tidy = tidiest(search.problem, near, search.visited, start)
    adopt(tidy[(tidy.values != near.values).any(axis=1)], polished=True)
    # Far from x = 0, even the last digits of a frequency add turns to its phase.
    adopt(wrapped(problem, best, start), polished=False)
