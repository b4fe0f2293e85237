"""Fit the candidates. Of the whole library, only those that may come near the best are fitted."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf, isfinite

from ...fitting.refusals import attempt
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...messages import InputError
from ...models.methods.gompertz import SEPARABLE, fit_microbial_growth
from ...solvers.nonlinear.solver import promised_share
from ..single import SingleFit
from .candidates import Candidate
from .evidence import RankedModel, broken_meaning, too_few_points

Outcomes = dict[str, SingleFit | str]
"""A model's fit to each group, or why it has none. Data with no groups have the name ""."""

FAR_BEHIND = "A short search left it far behind the best. Name it to have it fitted in full."
_NEAR = 12
"""A model this far behind in AICc would have a four-hundredth of the best one's weight."""
_EXACT = 1e-12
"""A curve that promises to leave less than this share of Σy² may prove to be exact."""
_ROUGHNESS = Fraction(99, 100)
"""With many rows, a promise that is wrong by 1% would be wrong by more than that gap."""


def fitted(candidate: Candidate) -> Outcomes:
    """Return the candidate's fit to each group, or why it has none."""
    model, data = candidate.model, candidate.data
    parts = data.by_group() if data.dataset.groups else {"": data}
    if candidate.refusal:
        return dict.fromkeys(parts, candidate.refusal)
    outcomes: Outcomes = {}
    fits = model.fit_each([part.sample() for part in parts.values()], data.options)
    for (name, part), fit in zip(parts.items(), fits, strict=True):
        if isinstance(fit, InputError):
            outcomes[name] = fit.message
        else:
            fault = "" if candidate.is_typed else broken_meaning(model, fit)
            outcomes[name] = fault or SingleFit(model.worded_for(fit), part, fit)
    return outcomes


def fitted_if_promising(candidates: Sequence[Candidate], sample: Sample) -> list[Outcomes]:
    """Return the fit of each candidate that a short search does not leave far behind the best.

    Most of a full search's time would go to curves that do not suit the data, and so run away.
    """
    outcomes: list[Outcomes] = [{"": FAR_BEHIND} for _ in candidates]
    promises, least = [_promised_criterion(each, sample) for each in candidates], inf
    for promise, index in sorted(zip(promises, range(len(candidates)), strict=True)):
        if promise == inf:
            count = candidates[index].parameter_count
            outcomes[index] = {"": too_few_points(count, sample.size, sample.has_absolute_errors)}
        elif promise <= least + _NEAR:
            outcomes[index] = fitted(candidates[index])
            if isinstance(result := outcomes[index][""], SingleFit):
                model = RankedModel(candidates[index], {"": result})
                least = least if model.too_few_points else min(least, model.criterion)
    return outcomes


def _promised_criterion(candidate: Candidate, sample: Sample) -> float:
    """Return the AICc to expect: −∞ for one to fit regardless, and ∞ for too few points."""
    model, count = candidate.model, candidate.parameter_count
    is_outside = model.domain and attempt(model.domain.check, sample)
    if candidate.refusal or is_outside or candidate.is_typed or not model.formula:
        return -inf
    if too_few_points(count, sample.size, sample.has_absolute_errors):
        return inf
    curve = SEPARABLE if model.fitter is fit_microbial_growth else model.curve
    if not isfinite(share := promised_share(curve, sample)) or share < _EXACT:
        return -inf
    sums = _ROUGHNESS * Fraction(share) * sample.about_zero, sample.about_mean, sample.about_zero
    return FitStatistics.of_sums(sample, count, sums, candidate.data.options.confidence).aicc
