"""Does the model have the wrong shape for the data?"""

from dataclasses import replace

import numpy as np

from ...fitting.fit import Fit
from ...messages import Note
from ...rounding import p_is, statistic
from ..diagnostics import Diagnostics
from ..goodness import lack_of_fit
from ..residual_sample import ResidualSample
from .findings import UNMISTAKABLE_SHARE, CheckContext, Finding, evidence_of, significant_share

_CURVATURE_LEVEL = _LACK_OF_FIT_LEVEL = 0.01
"""These tests' share of the 3% or so of sound samples that may get some warning."""
_LEAST_SHARE = 0.05
"""On large data anything is significant, so a misfit must also hold this part of SSE."""
_ADVICE = "Try a polynomial or another curve, or let “Compare models” choose."
BEND = Note(
    "curvature", f"The points bend away from the fit: see the residuals. {_ADVICE}", "warning"
)


def misfit(
    diagnostics: Diagnostics, tested: ResidualSample, context: CheckContext
) -> Finding | None:
    """Return a bend, or a lack of fit against the scatter of the replicates, or both in one."""
    bend, missed = curvature(diagnostics.fit, tested, context), _missed_means(tested)
    if missed is None or (bend and not tested.has_replicates):
        return bend
    if (test := lack_of_fit(diagnostics)) is None:
        return bend
    message = (
        "The fit misses the means of the replicates by more than their own scatter explains "
        f"(F({test.df1:,}, {test.df2:,}) = {statistic(test.f, 3).typeset}, {p_is(test.p)}). "
    )
    if bend:
        note = replace(bend.note, code="lack_of_fit", message=message + bend.note.message)
        return replace(bend, note=note, evidence=max(bend.evidence, missed))
    message += "Try another model, or check that each replicate was prepared separately."
    can_bend = _straight_predictors(diagnostics.fit)
    remedies = context.remedies("Add squares", squares="on") if can_bend else ()
    return Finding(Note("lack_of_fit", message, "warning", remedies=remedies), missed)


def _missed_means(tested: ResidualSample) -> float | None:
    """Return the evidence for a lack of fit, if there is enough."""
    test = tested.lack_of_fit
    if test is None or not test.p < _LACK_OF_FIT_LEVEL:
        return None
    spare = tested.degrees_of_freedom
    share = test.f * test.df1 / (test.f * test.df1 + spare - test.df1)
    if share * (1 - 1 / test.f) < _LEAST_SHARE or tested.is_only_rounding:
        return None
    return tested.rows_each * evidence_of(share, test.df1, spare)


def curvature(fit: Fit, tested: ResidualSample, context: CheckContext) -> Finding | None:
    """Return a bend, if the square of some predictor would improve a line or a plane."""
    straight = _straight_predictors(fit)
    if not straight or any(each.fixed for each in fit.parameters[1:]):
        return None
    places = np.array([tested.predictors[index] for index in straight])
    if () in fit.terms and not fit.parameters[0].fixed:
        places -= places.mean(axis=1, keepdims=True)
    squares = tested.apart((places / np.abs(places).max(axis=1, keepdims=True)) ** 2)
    shares = np.fmax((squares @ tested.residuals) ** 2 / np.vecdot(squares, squares), 0)

    worst, spare = int(shares.argmax()), tested.degrees_of_freedom
    share = float(shares[worst])
    # Replicates test the shape too, so there the allowance for false alarms is halved.
    level = _CURVATURE_LEVEL / len(shares) / (2 if tested.lack_of_fit else 1)
    if not share > max(significant_share(spare, level), _LEAST_SHARE):
        return None
    note = BEND
    if len(tested.predictors) > 1:
        name = context.predictor_names[straight[worst]]
        message = f"The points bend away from the fit along {name}. Add {name}² as a predictor."
        note = replace(
            BEND, message=message, remedies=context.remedies("Add squares", squares="on")
        )
    evidence = tested.rows_each * evidence_of(share, 1, spare)
    return Finding(note, evidence, is_unmistakable=share > UNMISTAKABLE_SHARE)


def _straight_predictors(fit: Fit) -> list[int]:
    """Return the predictors that are terms of the model, and whose squares are not."""
    terms = set(fit.terms)
    return [i for i in range(len(fit.sample.predictors)) if (i,) in terms and (i, i) not in terms]
