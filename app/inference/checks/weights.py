"""Choose the weights to offer for unequal scatter."""

from math import log

import numpy as np

from ...fitting.fit import Fit
from ...fitting.weighting import RULES, rule_weights
from ...messages import Remedy
from ..survey import Survey
from .findings import Setting

# Weights from the observed y follow its errors, which flatters them.
_RESPONSE_HANDICAP = 2


def better_weights(fit: Fit, survey: Survey, setting: Setting, best: float) -> tuple[Remedy, ...]:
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
    evidence = survey.evidence_for(deviations / deviations.max(axis=1, keepdims=True))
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
