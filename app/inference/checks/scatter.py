"""Is the scatter unequal? Each pattern that it might follow is weighed by its likelihood.

With equal scatter a likelihood ratio has a mean of exactly 1, for any design and however few the
rows, so a large one is rare.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import log

import numpy as np

from ...arrays import Floats
from ...design.transforms import name_of
from ...fitting.fit import Fit
from ...messages import Note
from ..calibration import spans_decades
from ..diagnostics import Diagnostics
from ..standard_errors import HC3, NEWEY_WEST
from ..survey import Survey
from .findings import Finding, Setting, evidence_of
from .rows import outlier_note, significant_share
from .shape import curvature
from .weights import better_weights

# Standard deviations, as `floor + rise·u` for u from 0 to 1: steeply growing ones, as of
# standards over decades, to gently falling ones.
_FLOORS = np.array([0.001, 0.01, 0.05, 0.2, 0.7, 1.7, 1.2, 1.03])[:, None]
_RISES = np.array([1, 1, 1, 1, 1, -1, -1, -1])[:, None]
_LEAST_RATIO = 15
# A series of dilutions is expected to scatter in proportion, so less evidence will do.
_DILUTION_RATIO, _DILUTION_HEAD_START = 3, 3
_SLIP_LEVEL, _SLIP_SHARE = 0.005, 0.5
_UNMISTAKABLE_EVIDENCE = 8
# On large data anything is significant. This is about a doubling from end to end.
_LEAST_EVIDENCE_A_ROW = 0.025
# With more rows than this, weights hardly move the fit, so it is not done again for each.
_MOST_REFITTED = 200
_MOST_PREDICTORS = 6


def unequal_scatter(diagnostics: Diagnostics, survey: Survey, setting: Setting) -> Finding | None:
    fit = diagnostics.fit
    if survey.degrees_of_freedom < 3:
        return None
    finding = _in_proportion(fit, survey, setting) or _in_any_pattern(fit, survey, setting)
    return None if finding and survey.is_only_rounding else finding


def _in_proportion(fit: Fit, survey: Survey, setting: Setting) -> Finding | None:
    """For standards over two decades or more."""
    standards, *others = survey.predictors
    if others or survey.size > _MOST_REFITTED or not fit.is_linear:
        return None
    if (fit.sample.weighting and not fit.sample.weighting.is_even) or not spans_decades(standards):
        return None
    lowest = standards[standards > 0].min()
    if standards.max() < 100 * lowest:
        return None
    deviations = np.maximum(standards, lowest / 2) / standards.max()
    evidence = float(survey.evidence_for(deviations[None])[0])
    if not evidence > max(log(_DILUTION_RATIO), _LEAST_EVIDENCE_A_ROW * survey.size):
        return None
    # A slip in a high standard, or a bend, looks like growing scatter but outlasts the weights.
    weighted = survey.reweighted(deviations)
    rivals = filter(None, [_slip(fit, weighted, setting), curvature(fit, weighted, setting)])
    cause = f"The scatter grows in proportion to {setting.predictor_names[0]}"
    found = max(rivals, key=lambda rival: rival.evidence, default=None)
    found = found or _finding(fit, survey, setting, cause, evidence)
    return replace(found, evidence=evidence + _DILUTION_HEAD_START)


def _slip(fit: Fit, survey: Survey, setting: Setting) -> Finding | None:
    index, spare = int(survey.shares.argmax()), survey.degrees_of_freedom
    share = float(survey.shares[index])
    if not share > max(significant_share(spare, _SLIP_LEVEL / survey.size), _SLIP_SHARE):
        return None
    evidence = evidence_of(share, 1, spare) - log(survey.size)
    return Finding(outlier_note(fit, [index], setting), evidence)


def _in_any_pattern(fit: Fit, survey: Survey, setting: Setting) -> Finding | None:
    names, guides = zip(*_guides(fit, survey, setting), strict=True)
    places = np.array(guides)
    places -= places.min(axis=1, keepdims=True)
    places /= places.max(axis=1, keepdims=True).clip(1e-300)
    deviations = (_FLOORS + _RISES * places[:, None]).reshape(-1, survey.size)
    if survey.weights is not None:
        # The weights themselves may be too steep.
        deviations = np.vstack([deviations, np.sqrt(survey.weights), survey.weights**0.25])
    evidence = survey.evidence_for(deviations, refit=survey.size <= _MOST_REFITTED)
    best = int(evidence.argmax())
    is_likely = np.exp(evidence).mean() > _LEAST_RATIO
    if not (is_likely and evidence[best] > _LEAST_EVIDENCE_A_ROW * survey.size):
        return None

    guide, pattern = divmod(best, len(_RISES))
    if fit.sample.weighting and not fit.sample.weighting.is_even:
        given = "weights" if fit.sample.weighting.rule else "error bars"
        cause = f"The scatter does not follow the {given}"
    elif names[guide] in [name_of(each) for each in setting.dataset.predictors if each.levels]:
        cause = f"The scatter differs between the levels of {names[guide]}"
    else:
        change = "grows" if _RISES[pattern] > 0 else "shrinks"
        cause = f"The scatter {change} as {names[guide]} rises"
    return _finding(fit, survey, setting, cause, float(evidence[best]))


def _finding(fit: Fit, survey: Survey, setting: Setting, cause: str, evidence: float) -> Finding:
    remedies = (
        *better_weights(fit, survey, setting, evidence),
        *setting.remedies("Allow for unequal scatter", standard_errors=HC3.name),
    )
    note = Note(
        "unequal_scatter",
        f"{cause}, so the usual errors may mislead.",
        "warning",
        remedies=remedies,
    )
    total = evidence * survey.rows_each
    return Finding(note, total, HC3, (HC3, NEWEY_WEST), total > _UNMISTAKABLE_EVIDENCE)


def _guides(fit: Fit, survey: Survey, setting: Setting) -> Iterator[tuple[str, Floats]]:
    """What the scatter might grow or shrink with."""
    if not (fit.is_line and fit.slope.value > 0):
        yield setting.response_name, survey.fitted
    if len(survey.predictors) <= _MOST_PREDICTORS:
        yield from zip(setting.predictor_names, survey.predictors, strict=True)
