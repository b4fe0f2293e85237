"""When the first descents leave no reason to search further."""

import numpy as np

from ...arrays import Floats, Mask
from ...formula.evaluation import value_of
from .curve import Effort
from .problem import Problem
from .trials import Trials
from .triangles import squared_lengths

_UNEXPLAINED = 0.9


def is_convincing(problem: Problem, early: Trials, best: Trials, effort: Effort) -> Mask:
    """For each sample: whether the fit is exact, or most of the starts came to its minimum."""
    least = best.least(best.sse, problem.count)
    agrees = early.sse <= least[early.samples] * (1 + 1e-4)
    votes = np.bincount(early.samples, agrees - effort.majority, problem.count)
    is_sure = votes > 0
    if effort.is_wary or not is_sure.all():
        samples, is_noise = best.samples, leaves_only_noise(problem, best)
        is_sure[samples] &= is_noise | (not effort.is_wary)
        # In mere noise every start finds a minimum of its own, and none of them means anything.
        is_sure[samples] |= is_noise & (best.sse > _UNEXPLAINED * _about_mean(problem)[samples])
    return is_sure | problem.ties(np.arange(problem.count), least, 0)


def _about_mean(problem: Problem) -> Floats:
    weights = np.square(problem.scales / problem.scales.max(axis=1, keepdims=True))
    means = np.average(problem.response, axis=1, weights=weights, keepdims=True)
    return squared_lengths((problem.response - means) * problem.scales)


def leaves_only_noise(problem: Problem, best: Trials) -> Mask:
    """No residual stands out, and along no predictor do neighbouring residuals go together."""
    samples = best.samples
    points = [x[samples] for x in problem.points]
    fitted = value_of(problem.model.expression, problem.named(best.values), points)
    residuals = (problem.response[samples] - fitted) * problem.scales[samples]
    sizes = np.abs(residuals)
    is_noise = sizes.max(axis=1) < 7 * np.median(sizes, axis=1)
    chance = min(2 / np.sqrt(problem.size), 0.2)
    for x in points:
        ordered = np.take_along_axis(residuals, x.argsort(axis=1), axis=1)
        is_noise &= np.vecdot(ordered[:, 1:], ordered[:, :-1]) < chance * best.sse
    return np.asarray(is_noise)
