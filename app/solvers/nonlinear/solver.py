"""Fit any curve directly in y, to one sample or to many at once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import blocks
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...messages import InputError
from .curve import Bounds, Curve, Order, stated_bounds
from .descent import descend
from .model import PreparedModel, prepare, prepare_with_fixed
from .notes import explained_fit
from .problem import Problem, problem_of
from .search.minimum import minimise
from .search.rounds import Search
from .solutions import solutions_at
from .trials import Starts, Trials

_BATCH_CANDIDATES = 200_000
_BATCH_ROWS = 250_000
"""These keep the memory of one batch to some tens of megabytes."""
_GLANCE_STEPS, _GLANCE_TOLERANCE = 4, 1e-2
"""With less of a descent, the library's best model is missed in a few problems of a hundred."""
_PROFILE = "Standard errors come from the Jacobian, and intervals are profile intervals."

CurveFitter = Callable[[Curve, Sequence[Sample], Options], Sequence[Fit | InputError]]
"""This returns the direct fit of a curve to each sample, as `fit_curves` does."""


class NoFitError(InputError):
    """No values within the bounds were found for which the curve is defined at every row."""


@np.errstate(all="ignore")
def fit_curves(curve: Curve, samples: Sequence[Sample], options: Options) -> list[Fit | InputError]:
    """Return each sample's fit, as if it were alone, or why it has none. Bad bounds are raised."""
    bounds = stated_bounds(curve, options)
    fits: dict[int, Fit | InputError] = {}
    by_size: dict[int, list[int]] = defaultdict(list)
    for index, sample in enumerate(samples):
        try:
            free = free_names(curve.names, sample, options.fixed)
            by_size[sample.size].append(index)
        except InputError as refusal:
            fits[index] = refusal
    for size, indices in by_size.items():
        model = prepare_with_fixed(curve.expression, free, options.fixed)
        most = min(_BATCH_ROWS // size, _BATCH_CANDIDATES // (curve.effort.draws * len(free)))
        for batch in blocks(len(indices), max(1, most)):
            alike = [samples[index] for index in indices[batch]]
            found = _fit_batch(curve, model, bounds, alike, options)
            fits.update(zip(indices[batch], found, strict=True))
    return [fits[index] for index in range(len(samples))]


@np.errstate(all="ignore")
def promised_share(curve: Curve, sample: Sample) -> float:
    """Return the share of Σy² that a full search is expected to leave, or NaN if that is unknown.

    It is what Gauss-Newton promises after a few steps from the first starts, so it errs low.
    """
    model = prepare(curve.expression, curve.names)
    problem = problem_of(model, stated_bounds(curve, Options()), [sample])
    search = Search(problem, curve.effort)
    starts = search.first_starts(search.samples)
    trials = descend(
        search.problem, starts, _GLANCE_STEPS, tolerance=_GLANCE_TOLERANCE, damping=search.damping
    )
    if not (trials.sse < np.inf).any():
        return np.nan
    best = trials[np.argsort(trials.sse)[:1]]
    if search.problem is not problem:
        best = problem.trials_at(best.samples, best.values)
    left = best.r_factors[0, -1, -1]
    return float(np.square(left / np.linalg.norm(problem.response * problem.scales)))


def _fit_batch(
    curve: Curve,
    model: PreparedModel,
    bounds: Bounds,
    samples: list[Sample],
    options: Options,
    *,
    keeps_order: bool = False,
) -> list[Fit | InputError]:
    """Return the fits of samples of one size, which go through every stage together."""
    problem, order = problem_of(model, bounds, samples), curve.order
    if order and {order.greater, order.lesser}.issubset(model.names):
        pair = [model.names.index(name) for name in (order.greater, order.lesser)]
        problem = replace(problem, order=pair, keeps_order=keeps_order)
    best, others = minimise(problem, options.start, curve.effort)
    fits: dict[int, Fit | InputError] = {}
    # A fixed value that suits only the mirror image is likely a slip, and is left to show.
    can_mirror = order and order.names.issubset(model.names)
    if order and can_mirror and (stuck := _put_in_order(order, problem, best)):
        best, again = best[~np.isin(best.samples, stuck)], [samples[index] for index in stuck]
        refits = _fit_batch(curve, model, bounds, again, options, keeps_order=True)
        fits.update(zip(stuck, refits, strict=True))
    equivalents = dict(zip(others.samples.tolist(), _by_name(problem, others), strict=True))
    solutions = solutions_at(best, problem, samples, curve, options) if best else []
    for index, solution in zip(best.samples.tolist(), solutions, strict=True):
        fits[index] = explained_fit(solution, curve, options, _PROFILE, equivalents.get(index))
    return [fits.get(index) or _no_fit(sample, options) for index, sample in enumerate(samples)]


def _by_name(problem: Problem, starts: Starts) -> list[dict[str, float]]:
    return [dict(zip(problem.model.names, row, strict=True)) for row in starts.values.tolist()]


def _put_in_order(order: Order, problem: Problem, best: Trials) -> list[int]:
    """Mirror the values that are out of order, and return the samples where that fails.

    It fails if the image is out of bounds, or is a runaway whose terms then cancel.
    """
    named = _by_name(problem, best)
    rows = np.flatnonzero([not order.holds(values) for values in named])
    if not rows.size:
        return []
    before, values = best[rows], np.array([[*order.mirrored(named[row]).values()] for row in rows])
    best[rows] = after = replace(problem.trials_at(before.samples, values), settled=before.settled)
    is_same = problem.ties(after.samples, before.sse + np.abs(after.sse - before.sse), before.sse)
    return list(after.samples[~(is_same & problem.within(after.samples, values))].tolist())


def _no_fit(sample: Sample, options: Options) -> NoFitError:
    field, where = sample.predictor_fields[0], ""
    if options.bounds:
        field, where = Fault.BOUNDS, " within these bounds"
    elif options.fixed:
        field = Fault.fixing(next(iter(options.fixed)))
    return NoFitError(
        field,
        f"No values of the parameters were found{where} that give this curve a value at every row.",
    )
