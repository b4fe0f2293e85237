"""Is the scatter unequal? Each pattern that it might follow is weighed by its likelihood.

The likelihood is the restricted one, of the residuals' direction alone. With equal scatter its
ratio has a mean of exactly 1, for any design and however few the rows, so a large one is rare.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit, LineFit
from ...fitting.weighting import RULES, rule_weights
from ...messages import Note, Remedy
from ..diagnostics import Diagnostics
from ..standard_errors import HC3, NEWEY_WEST
from ..survey import Survey
from .findings import Finding, Setting

# Standard deviations, as `floor + rise·u` for u from 0 to 1: steeply growing ones, as of
# standards over decades, to gently falling ones.
_FLOORS = np.array([0.001, 0.01, 0.05, 0.2, 0.7, 1.7, 1.2, 1.03])[:, None]
_RISES = np.array([1, 1, 1, 1, 1, -1, -1, -1])[:, None]
_LEAST_RATIO = 12
_UNMISTAKABLE_EVIDENCE = 8
# On large data anything is significant. This is about a doubling from end to end.
_LEAST_EVIDENCE_A_ROW = 0.025
# With more rows than this, weights hardly move the fit, so it is not done again for each.
_MOST_REFITTED = 200
_MOST_PREDICTORS = 6
# Weights from the observed y follow its errors, which flatters them.
_RESPONSE_HANDICAP = 2


def unequal_scatter(diagnostics: Diagnostics, survey: Survey, setting: Setting) -> Finding | None:
    fit = diagnostics.fit
    if survey.degrees_of_freedom < 3:
        return None
    names, guides = zip(*_guides(fit, survey, setting), strict=True)
    places = np.array(guides)
    places -= places.min(axis=1, keepdims=True)
    places /= places.max(axis=1, keepdims=True).clip(1e-300)
    deviations = (_FLOORS + _RISES * places[:, None]).reshape(-1, survey.size)
    if survey.weights is not None:
        # The weights themselves may be too steep.
        deviations = np.vstack([deviations, np.sqrt(survey.weights), survey.weights**0.25])
    evidence = _evidence(survey, deviations, refit=survey.size <= _MOST_REFITTED)
    best = int(evidence.argmax())
    is_likely = np.exp(evidence).mean() > _LEAST_RATIO
    if not (is_likely and evidence[best] > _LEAST_EVIDENCE_A_ROW * survey.size):
        return None

    guide, pattern = divmod(best, len(_RISES))
    if survey.weights is not None:
        given = "weights" if fit.sample.weighting and fit.sample.weighting.rule else "error bars"
        cause = f"The scatter does not follow the {given}"
    else:
        cause = (
            f"The scatter {'grows' if _RISES[pattern] > 0 else 'shrinks'} as {names[guide]} rises"
        )
    remedies = (
        *_better_weights(fit, survey, setting, float(evidence[best])),
        *setting.remedies("Allow for unequal scatter", standard_errors=HC3.name),
    )
    note = Note(
        "unequal_scatter", f"{cause}, so the usual errors mislead.", "warning", remedies=remedies
    )
    total = float(evidence[best]) * survey.rows_each
    return Finding(note, total, HC3, (HC3, NEWEY_WEST), total > _UNMISTAKABLE_EVIDENCE)


def _guides(fit: Fit, survey: Survey, setting: Setting) -> Iterator[tuple[str, Floats]]:
    """What the scatter might grow or shrink with."""
    if not (isinstance(fit, LineFit) and fit.slope.value > 0):
        yield setting.response_name, survey.fitted
    if len(survey.predictors) <= _MOST_PREDICTORS:
        yield from zip(setting.predictor_names, survey.predictors, strict=True)


def _evidence(survey: Survey, deviations: Floats, *, refit: bool) -> Floats:
    """The log likelihood of each row of relative standard deviations, over that of equal ones."""
    spread = np.log(deviations).sum(axis=1)
    if not refit:
        leverages = np.vecdot(survey.basis.T, survey.basis.T)
        squares = survey.residuals**2 / (1 - leverages).clip(1e-6)
        misfit = np.log(deviations**-2 @ (squares / squares.sum())) / 2
        return np.asarray(-(spread / survey.size + misfit) * survey.degrees_of_freedom)
    columns = np.vstack([survey.basis, survey.residuals]).T
    triangles = np.linalg.qr(columns / deviations[:, :, None], mode="raw")[0]
    logs = np.log(np.abs(triangles.diagonal(axis1=1, axis2=2)))
    return np.asarray(-spread - logs[:, :-1].sum(axis=1) - survey.degrees_of_freedom * logs[:, -1])


def _better_weights(fit: Fit, survey: Survey, setting: Setting, best: float) -> tuple[Remedy, ...]:
    """The rule that suits the scatter best, if it accounts for most of what was found."""
    weighting = fit.sample.weighting
    if weighting and not weighting.rule:
        return ()
    bases = {fit.sample.response_field: survey.response}
    if len(survey.predictors) == 1:
        bases[fit.sample.predictor_fields[0]] = survey.predictors[0]
    rules = {"none": np.ones(survey.size)} | {
        rule: rule_weights(rule, bases[rule[2]])
        for rule in RULES
        if rule[2] in bases and _suits_every_row(fit, rule)
    }
    in_use = 1.0 if survey.weights is None else survey.weights
    deviations = np.sqrt(in_use / np.array(list(rules.values())))
    evidence = _evidence(survey, deviations / deviations.max(axis=1, keepdims=True), refit=True)
    evidence -= [_RESPONSE_HANDICAP if fit.sample.response_field in rule else 0 for rule in rules]
    rule = list(rules)[int(evidence.argmax())]
    if not evidence.max() > max(best / 3, log(2)):
        return ()
    label = "Use no weights" if rule == "none" else f"Weight by {rule.replace('2', '²')}"
    return setting.remedies(label, weights=rule)


def _suits_every_row(fit: Fit, rule: str) -> bool:
    sample = fit.sample
    base = sample.response if rule[2] == sample.response_field else sample.predictors[0]
    # Across zero, 1/x² would hand the fit to whichever row lies nearest it.
    ends = np.array([base.min(), base.max()])
    return bool(ends[0] * np.sign(ends[1]) > 0 and np.isfinite(rule_weights(rule, ends)).all())
