"""Go from a search on some of the rows to each sample's minimum on all of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..curve import FROM_START, Effort
from ..descent import descend, project
from ..polish import polish, round_if_exact
from ..problem import Problem
from ..thinning import can_average, condensed
from ..trials import Starts, Trials
from .rounds import REVIEW_ROWS, Search, finalists
from .ties import ROUGHLY_TIED, equivalents, tidiest, wrapped

_NO_WORSE = 1e-9
"""A long descent that ends within this share of the SSE has found the same minimum, or a better."""


def minimise(problem: Problem, start: Mapping[str, float], effort: Effort) -> tuple[Trials, Starts]:
    """Return each sample's least SSE, and any other values that give the same curve.

    The samples are in order, without those where the model was undefined for every try.
    """
    if effort is FROM_START:
        values = np.tile([start[name] for name in problem.model.names], (problem.count, 1))
        near = descend(problem, Starts(np.arange(problem.count), values), 0)
        best = _settled(problem, near, effort)
        round_if_exact(problem, best)
        return best, best[:0]
    search = Search(problem, effort)
    review, (found, is_exhausted) = search.review, search.run()
    if search.problem is not review:
        found = finalists(review, found)
        # Minima at the edge of overflow may not carry over to more rows. Plain draws do.
        if (missing := np.setdiff1d(search.samples, found.samples)).size:
            found += finalists(review, search.first_starts(missing))
    if start:
        # The user's start goes first, and so wins a tie.
        found = finalists(review, search.from_start(start)) + found
    least = found.least(found.sse, problem.count)[found.samples]
    leaders = found[review.ties(found.samples, found.sse, least * (1 + ROUGHLY_TIED))].firsts()
    if review is not problem:
        leaders = problem.trials_at(leaders.samples, leaders.values)
    best = _settled(problem, leaders, effort)
    # The runners-up are for when the best has no value at some row that the search did not see.
    while len(best) < problem.count and (found := found[~np.isin(found.samples, best.samples)]):
        leaders, found = found.firsts(), found.rest()
        leaders = problem.trials_at(leaders.samples, leaders.values)
        best = (best + _settled(problem, leaders, effort)).firsts()
    others = search.visited[:0]
    if best and (effort.is_unknown_formula or problem.model.angles):
        _tidy(problem, search, best, start)
        others = equivalents(search.problem, _on_few_rows(search, best), search.visited)
    best.settled[is_exhausted[best.samples]] = False
    round_if_exact(problem, best)
    return best, polish(problem, descend(problem, others, 0)) if others else others


def _settled(problem: Problem, trials: Trials, effort: Effort) -> Trials:
    """Return the trials at their minima, without those where the model is undefined.

    Gauss-Newton is usually enough, and makes half as many passes over the rows as a descent.
    """
    best = polish(problem, trials)
    if (rough := np.flatnonzero(~best.settled)).size:
        further = _descended(problem, best[rough], effort.steps)
        # One that stops at a kink, or runs away, has settled although its gradient is not 0.
        polished = polish(problem, further)
        polished.settled |= further.settled
        is_better = ~(polished.sse > best.sse[rough] * (1 + _NO_WORSE))
        best[rough[is_better]] = polished[is_better]
        best.settled[rough] |= polished.settled
    return best[best.sse < np.inf]


def _descended(problem: Problem, trials: Trials, steps: int) -> Trials:
    """Return the trials after a long descent, which on many rows is taken on their means."""
    affordable = problem.affordable_steps(steps)
    if problem.size <= REVIEW_ROWS or not can_average(problem):
        return descend(problem, trials, min(steps, 3 * affordable))
    rough = descend(condensed(problem), trials, steps)
    # Means blur a kink, which Gauss-Newton alone cannot mend.
    exact = descend(problem, rough, affordable if problem.model.has_kinks else 0)
    return replace(exact, settled=exact.settled | rough.settled)


def _on_few_rows(search: Search, best: Trials) -> Trials:
    """Return the best values on the searched rows, where ties between curves are judged."""
    few = search.problem
    return few.trials_at(best.samples, project(few, best.samples, best.values)[0])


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
