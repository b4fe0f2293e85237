"""Fit any curve directly in y, to one sample or to many at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, blocks
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...messages import InputError
from .bounds import Bounds, stated_bounds, within_domain
from .curve import Curve, Order
from .model import PreparedModel, prepare_with_fixed
from .problem import Problem, units_of
from .results import Results
from .search.minimum import minimise
from .trials import Starts, Trials

_BATCH_CANDIDATES = 200_000
_BATCH_ROWS = 250_000
"""These keep the memory of one batch to some tens of megabytes."""


class NoFitError(InputError):
    """No values within the bounds were found for which the curve is defined at every row."""


def fit_curve(curve: Curve, sample: Sample, options: Options) -> Fit:
    [fit] = fit_curves(curve, [sample], options)
    if isinstance(fit, InputError):
        raise fit
    return fit


@np.errstate(all="ignore")
def fit_curves(curve: Curve, samples: Sequence[Sample], options: Options) -> list[Fit | InputError]:
    """Each sample's fit, as if it were alone, or why it has none. Unusable bounds are raised."""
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
            fits.update(
                zip(indices[batch], _fit_batch(curve, model, bounds, alike, options), strict=True)
            )
    return [fits[index] for index in range(len(samples))]


def _fit_batch(
    curve: Curve,
    model: PreparedModel,
    bounds: Bounds,
    samples: list[Sample],
    options: Options,
    *,
    keeps_order: bool = False,
) -> list[Fit | InputError]:
    problem = problem_of(model, bounds, samples)
    order = curve.order
    if order and {order.greater, order.lesser}.issubset(model.names):
        pair = [model.names.index(name) for name in (order.greater, order.lesser)]
        problem = replace(problem, order=pair, keeps_order=keeps_order)
    minima = minimise(problem, options.start, curve.effort)
    fits: dict[int, Fit | InputError] = {}
    # A fixed value that suits only the mirror image is likely a slip, and is left to show.
    if (
        order
        and order.names.issubset(model.names)
        and (stuck := _put_in_order(order, problem, minima.best))
    ):
        minima = replace(minima, best=minima.best[~np.isin(minima.best.samples, stuck)])
        again = [samples[index] for index in stuck]
        refits = _fit_batch(curve, model, bounds, again, options, keeps_order=True)
        fits.update(zip(stuck, refits, strict=True))
    if minima.best:
        fits |= Results(curve, options, problem, samples, minima).fits()
    return [fits.get(index) or _no_fit(sample, options) for index, sample in enumerate(samples)]


def problem_of(model: PreparedModel, bounds: Bounds, samples: list[Sample]) -> Problem:
    """Return the problem of fitting the model to each of some samples of one size."""
    points = tuple(map(_stacked, zip(*(sample.predictors for sample in samples), strict=True)))
    response = _stacked([sample.response for sample in samples])
    units = units_of(response)
    scales = np.broadcast_to(1 / units[:, None], response.shape)
    if any(sample.weighting for sample in samples):
        weights = [np.ones(s.size) if s.weights is None else s.weights for s in samples]
        scales = scales * np.sqrt(weights)
    return Problem(model, points, response, scales, units, *within_domain(bounds, model, points))


def _stacked(columns: Sequence[Floats]) -> Floats:
    return np.array(columns) if len(columns) > 1 else np.ascontiguousarray(columns[0])[None]


def _put_in_order(order: Order, problem: Problem, best: Trials) -> list[int]:
    """Mirror the values that are out of order. Returns the samples for which that will not do:
    the image is out of bounds, or is a runaway whose terms then cancel.
    """
    names = problem.model.names
    named = [dict(zip(names, row, strict=True)) for row in best.values.tolist()]
    rows = np.flatnonzero([not order.holds(values) for values in named])
    if not rows.size:
        return []
    before, values = best[rows], np.array([[*order.mirrored(named[row]).values()] for row in rows])
    best[rows] = after = replace(
        problem.tried(Starts(before.samples, values)), settled=before.settled
    )
    is_same = problem.ties(after.samples, before.sse + np.abs(after.sse - before.sse), before.sse)
    return list(after.samples[~(is_same & problem.within(after.samples, values))].tolist())


def _no_fit(sample: Sample, options: Options) -> NoFitError:
    field, where = sample.predictor_fields[0], ""
    if options.bounds:
        field, where = "bounds", " within these bounds"
    elif options.fixed:
        field = f"fix_{next(iter(options.fixed))}"
    return NoFitError(
        field,
        f"No values of the parameters were found{where} that give this curve a value at every row.",
    )
