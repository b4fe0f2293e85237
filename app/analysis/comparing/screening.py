"""Of the whole library, fit in full only the models that may come near the best.

Most of a full search's time would go to curves that do not suit the data, and so run away.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf, isfinite

from ...fitting.refusals import attempt
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...models.methods.gompertz import SEPARABLE, fit_microbial_growth
from ...solvers.nonlinear.solver import promised_share
from ..single import SingleFit
from .candidates import Candidate
from .evidence import RankedModel, too_few_points

FAR_BEHIND = "A short search left it far behind the best. Name it to have it fitted in full."
_NEAR = 12
"""A model this far behind in AICc would have a four-hundredth of the best one's weight."""
_EXACT = 1e-12
"""A curve that promises to leave less than this share of Σy² may prove to be exact."""
_ROUGHNESS = Fraction(99, 100)
"""With many rows, a promise that is wrong by 1% would be wrong by more than that gap."""


def screened(candidates: Sequence[Candidate], sample: Sample) -> list[Candidate]:
    """Return the candidates, with a refusal for each that a short search leaves far behind."""
    outcome, least = list(candidates), inf
    promises = [_promised_criterion(each, sample) for each in candidates]
    for index in sorted(range(len(candidates)), key=promises.__getitem__):
        candidate = candidates[index]
        if promises[index] == inf:
            outcome[index] = replace(candidate, refusal=_too_few_points(candidate, sample))
        elif promises[index] > least + _NEAR:
            outcome[index] = replace(candidate, refusal=FAR_BEHIND)
        elif isinstance(result := candidate.outcomes[""], SingleFit):
            model = RankedModel(candidate, {"": result})
            least = least if model.too_few_points else min(least, model.criterion)
    return outcome


def _too_few_points(candidate: Candidate, sample: Sample) -> str:
    return too_few_points(candidate.parameter_count, sample.size, sample.has_absolute_errors)


def _promised_criterion(candidate: Candidate, sample: Sample) -> float:
    """Return the AICc to expect: −∞ for one to fit regardless, and ∞ for too few points."""
    model, count = candidate.model, candidate.parameter_count
    is_outside = model.domain and attempt(model.domain.check, sample)
    if candidate.refusal or is_outside or candidate.is_typed or not model.formula:
        return -inf
    if _too_few_points(candidate, sample):
        return inf
    curve = SEPARABLE if model.fitter is fit_microbial_growth else model.curve
    if not isfinite(share := promised_share(curve, sample)) or share < _EXACT:
        return -inf
    sums = _ROUGHNESS * Fraction(share) * sample.about_zero, sample.about_mean, sample.about_zero
    return FitStatistics.of_sums(sample, count, sums, candidate.data.options.confidence).aicc
