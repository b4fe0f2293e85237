"""Is the scatter unequal? Each pattern that it might follow is weighed by its likelihood.

With equal scatter a likelihood ratio has a mean of exactly 1, for any design and however few the
rows, so a large one is rare.
"""

from dataclasses import replace
from math import log

import numpy as np

from ...arrays import TINY, Floats
from ...design.transforms import name_of
from ...fitting.fit import Fit
from ...messages import Note
from ..calibration import spans_decades
from ..diagnostics import Diagnostics
from ..residual_sample import ResidualSample
from ..standard_errors import HC3, NEWEY_WEST
from .findings import CheckContext, Finding, evidence_of, significant_share
from .outliers import outlier_note
from .shape import curvature
from .weights import better_weights

_FLOORS = np.array([0.001, 0.01, 0.05, 0.2, 0.7, 1.7, 1.2, 1.03])[:, None]
_RISES = np.array([1, 1, 1, 1, 1, -1, -1, -1])[:, None]
"""The patterns tried, as standard deviations of `floor + rise·u` for u from 0 to 1. They run from
steeply growing ones, as of standards over decades, to gently falling ones."""
_LEAST_RATIO = 15
"""The mean likelihood ratio that about one sound sample in a hundred reaches."""
_DILUTION_RATIO, _DILUTION_HEAD_START = 3, 3
"""A series of dilutions is expected to scatter in proportion, so less evidence will do, and it
starts ahead of rival findings by this log likelihood."""
_DILUTION_RANGE = 100
"""Standards are such a series if the highest is this many times the lowest."""
_OUTLIER_LEVEL, _OUTLIER_SHARE = 0.005, 0.5
"""An outlier that outlasts the weights must pass this test and hold this part of SSE."""
_UNMISTAKABLE_EVIDENCE = 8
"""A log likelihood ratio that chance gives less than once in 3,000 samples."""
_LEAST_EVIDENCE_A_ROW = 0.025
"""On large data anything is significant. This is about a doubling from end to end."""
_MOST_REFITTED = 200
"""With more rows than this, weights hardly move the fit, so it is not done again for each."""
_MOST_PREDICTORS = 6
"""With more, only the fitted value is tried, since each one tried dilutes the evidence."""
_SAME_GUIDE = 1e-4
"""Two guides that differ by less than this share of their range would give the same patterns."""
_FEWEST_SPARE_ROWS = 3
"""Fewer residuals than this have no spread to compare."""


def unequal_scatter(
    diagnostics: Diagnostics, tested: ResidualSample, context: CheckContext
) -> Finding | None:
    """Return scatter that grows or shrinks with the fitted value or with a predictor."""
    if tested.degrees_of_freedom < _FEWEST_SPARE_ROWS:
        return None
    finding = _in_any_pattern(diagnostics.fit, tested, context)
    return None if finding and tested.is_only_rounding else finding


def scatter_of_standards(
    diagnostics: Diagnostics, tested: ResidualSample, context: CheckContext
) -> Finding | None:
    """Return the same for a linear model, after trying the scatter that dilutions often have."""
    if tested.degrees_of_freedom < _FEWEST_SPARE_ROWS:
        return None
    if finding := _in_proportion(diagnostics.fit, tested, context):
        return None if tested.is_only_rounding else finding
    return unequal_scatter(diagnostics, tested, context)


def _in_proportion(fit: Fit, tested: ResidualSample, context: CheckContext) -> Finding | None:
    """Return scatter in proportion to x, for standards over two decades or more."""
    standards, *others = tested.predictors
    if others or tested.size > _MOST_REFITTED:
        return None
    if (fit.sample.weighting and not fit.sample.weighting.is_even) or not spans_decades(standards):
        return None
    lowest = standards[standards > 0].min()
    if standards.max() < _DILUTION_RANGE * lowest:
        return None
    deviations = np.maximum(standards, lowest / 2) / standards.max()
    evidence = float(tested.evidence_for(deviations[None])[0])
    if not evidence > max(log(_DILUTION_RATIO), _LEAST_EVIDENCE_A_ROW * tested.size):
        return None
    # An outlier in a high standard, or a bend, looks like growing scatter but outlasts the weights.
    weighted = tested.reweighted(deviations)
    rivals = filter(None, [_outlier(fit, weighted, context), curvature(fit, weighted, context)])
    cause = f"The scatter grows in proportion to {context.predictor_names[0]}"
    found = max(rivals, key=lambda rival: rival.evidence, default=None)
    found = found or _finding(fit, tested, context, cause, evidence)
    return replace(found, evidence=evidence + _DILUTION_HEAD_START)


def _outlier(fit: Fit, tested: ResidualSample, context: CheckContext) -> Finding | None:
    index, spare = int(tested.shares.argmax()), tested.degrees_of_freedom
    share = float(tested.shares[index])
    if not share > max(significant_share(spare, _OUTLIER_LEVEL / tested.size), _OUTLIER_SHARE):
        return None
    evidence = evidence_of(share, 1, spare) - log(tested.size)
    return Finding(outlier_note(fit, [index], context), evidence)


def _in_any_pattern(fit: Fit, tested: ResidualSample, context: CheckContext) -> Finding | None:
    """Return the likeliest pattern, if all of them together far outweigh equal scatter."""
    names, places = _guides(tested, context)
    deviations = (_FLOORS + _RISES * places[:, None]).reshape(-1, tested.size)
    if tested.weights is not None:
        # The weights themselves may be too steep.
        deviations = np.vstack([deviations, np.sqrt(tested.weights), tested.weights**0.25])
    evidence = tested.evidence_for(deviations, refit=tested.size <= _MOST_REFITTED)
    best = int(evidence.argmax())
    is_likely = np.exp(evidence).mean() > _LEAST_RATIO
    if not (is_likely and evidence[best] > _LEAST_EVIDENCE_A_ROW * tested.size):
        return None

    guide, pattern = divmod(best, len(_RISES))
    if fit.sample.weighting and not fit.sample.weighting.is_even:
        given = "weights" if fit.sample.weighting.rule else "error bars"
        cause = f"The scatter does not follow the {given}"
    elif names[guide] in [name_of(each) for each in context.dataset.predictors if each.levels]:
        cause = f"The scatter differs between the levels of {names[guide]}"
    else:
        change = "grows" if _RISES[pattern] > 0 else "shrinks"
        cause = f"The scatter {change} as {names[guide]} rises"
    return _finding(fit, tested, context, cause, float(evidence[best]))


def _finding(
    fit: Fit, tested: ResidualSample, context: CheckContext, cause: str, evidence: float
) -> Finding:
    remedies = (
        *better_weights(fit, tested, context, evidence),
        *context.remedies("Allow for unequal scatter", standard_errors=HC3.name),
    )
    note = Note(
        "unequal_scatter",
        f"{cause}, so the usual errors may mislead.",
        "warning",
        remedies=remedies,
    )
    total = evidence * tested.rows_each
    return Finding(note, total, HC3, (HC3, NEWEY_WEST), total > _UNMISTAKABLE_EVIDENCE)


def _guides(tested: ResidualSample, context: CheckContext) -> tuple[list[str], Floats]:
    """Return the names of what the scatter might follow, and a row of each, scaled from 0 to 1."""
    names, guides = [context.response_name], [tested.fitted]
    if len(tested.predictors) <= _MOST_PREDICTORS:
        names += context.predictor_names
        guides += tested.predictors
    places = np.array(guides)
    places -= places.min(axis=1, keepdims=True)
    places /= places.max(axis=1, keepdims=True).clip(TINY)
    # The fitted values of a rising line are its x again.
    if len(places) == 2 and np.abs(places[0] - places[1]).max() < _SAME_GUIDE:
        return names[1:], places[1:]
    return names, places
