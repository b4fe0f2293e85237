"""Choose the weights to offer for unequal scatter."""

from math import log

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...messages import Remedy
from ..residual_sample import ResidualSample
from .findings import CheckContext

_HANDICAP_OF_FITTED = 1
"""Weights by x need no iteration and are the custom for a line, so they win a near tie."""
_LEAST_PART_OF_EVIDENCE = 1 / 3
"""A rule that accounts for less of the pattern than this would leave the warning standing."""


def better_weights(
    fit: Fit, tested: ResidualSample, context: CheckContext, evidence_found: float
) -> tuple[Remedy, ...]:
    """Return the rule that suits the scatter best, if it accounts for much of what was found.

    Weights by the observed y are never offered. They favour the values that happened to fall low,
    and so pull the fit down.
    """
    sample = fit.sample
    if sample.weighting and not sample.weighting.rule:
        return ()
    bases: dict[str, Floats] = {}
    if len(sample.predictors) == 1 and _has_one_sign(sample.predictors[0]):
        bases[sample.predictor_fields[0]] = tested.predictors[0]
    if _has_one_sign(sample.response):
        # An unweighted fit may miss the smallest values so widely as to cross 0.
        sign = np.sign(sample.response[0])
        bases["fit"] = sign * np.maximum(sign * tested.fitted, np.abs(tested.response).min())
    variances = {"none": np.ones(tested.size)}
    for name, base in bases.items():
        if base[0] > 0:
            variances[f"1/{name}"] = base / base.max()
        variances[f"1/{name}2"] = np.square(base / np.abs(base).max())
    in_use = 1.0 if tested.weights is None else tested.weights
    deviations = np.sqrt(in_use * np.array([*variances.values()]))
    evidence = np.nan_to_num(tested.evidence_for(deviations / deviations.max(1, keepdims=True)))
    evidence -= [_HANDICAP_OF_FITTED if "fit" in rule else 0 for rule in variances]
    rule = [*variances][int(evidence.argmax())]
    if not evidence.max() > max(evidence_found * _LEAST_PART_OF_EVIDENCE, log(2)):
        return ()
    label = "Use no weights" if rule == "none" else f"Weight by {rule.replace('2', '²')}"
    return context.remedies(label, weights=rule)


def _has_one_sign(values: Floats) -> bool:
    """Return whether no value is 0 or beyond it, where one row would take all the weight."""
    return bool(values.min() > 0 or values.max() < 0)
