"""How much reason the first descents leave to search further."""

import numpy as np

from ....arrays import Floats, Integers, Mask
from ....formula.evaluation import value_of
from ..curve import Effort
from ..problem import Problem
from ..r_factors import squared_lengths
from ..trials import Trials

_UNEXPLAINED = 0.9
"""A curve that leaves this share of the variance, as noise, has found nothing to improve on."""
_SAME_MINIMUM = 1e-4
"""After their first few steps, starts that lead to one minimum are within this share of its SSE."""
_STANDS_OUT = 7
"""In median residuals: 4.7 standard deviations, which normal noise passes twice in a million."""


def patience_for(problem: Problem, early: Trials, best: Trials, effort: Effort) -> Integers:
    """Return the rounds that may pass without gain for each sample: fewer if its starts agree."""
    least = best.least(best.sse, problem.count)
    votes = np.bincount(
        early.samples, early.sse <= least[early.samples] * (1 + _SAME_MINIMUM), problem.count
    )
    agreement = votes / np.maximum(np.bincount(early.samples, minlength=problem.count), 1)
    is_sure = agreement > effort.majority
    if effort.is_unknown_formula or not is_sure.all():
        samples, is_noise = best.samples, leaves_only_noise(problem, best)
        if effort.is_unknown_formula:
            is_sure[samples] &= is_noise
        # In mere noise every start finds a minimum of its own, and none of them means anything.
        is_sure[samples] |= is_noise & (best.sse > _UNEXPLAINED * _about_mean(problem)[samples])
    is_sure |= problem.ties(np.arange(problem.count), least, 0)
    most = effort.patience * min(len(problem.model.nonlinear_names), 4)
    return np.where(is_sure, 0, np.maximum(np.ceil(most * (1 - agreement)), 1)).astype(int)


def _about_mean(problem: Problem) -> Floats:
    weights = np.square(problem.scales / problem.scales.max(axis=1, keepdims=True))
    means = np.average(problem.response, axis=1, weights=weights, keepdims=True)
    return squared_lengths((problem.response - means) * problem.scales)


def leaves_only_noise(problem: Problem, best: Trials) -> Mask:
    """Return whether no residual stands out, and no neighbouring residuals go together."""
    samples = best.samples
    points = [x[samples] for x in problem.points]
    fitted = value_of(problem.model.expression, problem.named(best.values), points)
    residuals = (problem.response[samples] - fitted) * problem.scales[samples]
    sizes = np.abs(residuals)
    is_noise = sizes.max(axis=1) < _STANDS_OUT * np.median(sizes, axis=1)
    chance = min(2 / np.sqrt(problem.size), 0.2)
    for x in points:
        ordered = np.take_along_axis(residuals, x.argsort(axis=1), axis=1)
        is_noise &= np.vecdot(ordered[:, 1:], ordered[:, :-1]) < chance * best.sse
    return np.asarray(is_noise)
