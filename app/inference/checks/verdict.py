"""Choose the checks that suit a fit, and the few warnings that should change what the user does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import nan

import numpy as np

from ...fitting.fit import Fit, Glm
from ...messages import InputError, Note, Remedy
from ..diagnostics import Diagnostics
from ..residual_sample import ResidualSample
from ..significance import with_sound_tests
from ..standard_errors import AR1, CLUSTER, HC3, restated, widened, with_standard_errors
from .autocorrelation import autocorrelation, overturns_the_trend
from .collinearity import collinearity
from .error_bars import error_bars
from .findings import CheckContext, Finding, SoundErrors, Verdict
from .glm import check_glm
from .influence import influence
from .outliers import outliers
from .robust import growing_scatter, without_wild_points
from .scatter import scatter_of_standards, unequal_scatter
from .shape import misfit
from .subjects import dependent_rows

Check = Callable[[Diagnostics, ResidualSample, CheckContext], Finding | None]

_LEAST_UNEXPLAINED = 1e-12
"""Where 1 − R² is smaller, the residuals are only the rounding of the arithmetic."""


@np.errstate(all="ignore")
def check(fit: Fit, diagnostics: Diagnostics, context: CheckContext) -> Verdict:
    """Return the warnings on a fit, and the standard errors to trust in spite of them."""
    if fit.glm:
        return _glm_verdict(fit, fit.glm, diagnostics, context)
    if fit.shared:
        context = replace(context, takes={*context.takes} - {"standard_errors"})
    if diagnostics.fit.is_least_squares:
        finding = _own_finding(fit, diagnostics, context)
    elif (direct := _least_squares_fit(fit)) is None:
        return error_bars(fit, context)
    elif fit.is_robust:
        finding = _likeliest_pattern(Diagnostics(without_wild_points(fit) or direct), context)
        finding = _for_another_method(finding, fit) or growing_scatter(fit, context)
        return _with_sound_errors(finding, fit, context)
    else:
        diagnostics = Diagnostics(direct.error_scale[0])
        finding = _for_another_method(_likeliest_pattern(diagnostics, context), fit)
    bars, pattern = error_bars(fit, context), _with_sound_errors(finding, fit, context)
    others = filter(
        None, [_influence(diagnostics, context), collinearity(diagnostics.fit, context)]
    )
    return Verdict((*bars.notes, *pattern.notes, *others), pattern.sound or bars.sound)


def _glm_verdict(fit: Fit, glm: Glm, diagnostics: Diagnostics, context: CheckContext) -> Verdict:
    """Return the checks of counts, where subjects take the place of the dispersion they cause."""
    own = check_glm(fit, glm, context)
    subjects = _with_sound_errors(dependent_rows([diagnostics], context), fit, context)
    explained = own.sound.code if own.sound and subjects.sound else None
    notes = (note for note in own.notes if note.code != explained)
    return Verdict((*subjects.notes, *notes), subjects.sound or own.sound)


def _influence(diagnostics: Diagnostics, context: CheckContext) -> Note | None:
    fit = diagnostics.fit
    if fit.is_line:
        return influence(diagnostics, context, "the slope", is_flat=True)
    has_powers = any(len(set(term)) < len(term) for term in fit.terms)
    is_plane = bool(fit.terms and fit.sample.predictors[1:]) and not has_powers
    return influence(diagnostics, context, "part of this fit", is_flat=is_plane)


def _least_squares_fit(fit: Fit) -> Fit | None:
    return next((other for other in fit.alternatives.values() if other.is_least_squares), None)


def _likeliest_pattern(diagnostics: Diagnostics, context: CheckContext) -> Finding | None:
    """Return one finding: an outlier at one end looks like a bend, and a fan like an outlier."""
    diagnostics = diagnostics.with_shared_fixed
    if not 1 - diagnostics.fit.statistics.r_squared > _LEAST_UNEXPLAINED:
        return None
    if not (tested := diagnostics.residual_sample):
        return None
    patterns: tuple[Check, ...] = (
        outliers,
        misfit,
        scatter_of_standards if diagnostics.fit.terms else unequal_scatter,
        partial(autocorrelation, is_decisive=overturns_the_trend)
        if diagnostics.fit.is_line
        else autocorrelation,
    )
    findings = [*filter(None, (pattern(diagnostics, tested, context) for pattern in patterns))]
    if diagnostics.fit.covariance.estimator == CLUSTER:
        findings = [each for each in findings if each.estimator is None]
    if subjects := dependent_rows([diagnostics], context):
        # Errors by subject allow for unequal scatter too, and what replicates share is a misfit.
        rivals = (f for f in findings if f.note.code not in ("unequal_scatter", "lack_of_fit"))
        findings = [subjects, *rivals]
    return max(findings, key=lambda finding: finding.evidence, default=None)


def _own_finding(fit: Fit, diagnostics: Diagnostics, context: CheckContext) -> Finding | None:
    """Return the pattern in a fit's residuals, on the scale where their squares were minimised."""
    if diagnostics.fit is fit:
        return _likeliest_pattern(diagnostics, context)
    # The line of a linearized fit takes no weights.
    unweighted = replace(context, takes={*context.takes} - {"weights"})
    finding = _likeliest_pattern(diagnostics, unweighted)
    direct = finding and _least_squares_fit(fit)
    if not (finding and direct) or _likeliest_pattern(Diagnostics(direct.error_scale[0]), context):
        return finding
    # The direct fit is sound, so the transform has only magnified the scatter of some values.
    if not finding.is_unmistakable:
        return None
    remedies = (Remedy("Fit directly", {"method": direct.method}), *finding.note.remedies)
    return replace(finding, note=replace(finding.note, remedies=remedies))


def _for_another_method(finding: Finding | None, fit: Fit) -> Finding | None:
    """Return what least squares finds in the same data, as far as it bears on another method."""
    if finding is None or finding.estimator is HC3:
        return None
    if finding.estimator is None:
        return None if fit.is_robust else finding
    # Samples in order of their level are no series in time, and only AR(1) suits any method.
    estimator = AR1 if finding.estimator is AR1 and not fit.agreement else None
    return Finding(replace(finding.note, remedies=()), finding.evidence, estimator)


def _with_sound_errors(finding: Finding | None, fit: Fit, context: CheckContext) -> Verdict:
    """Return the finding's warning and sound errors, unless the fit's errors allow for it."""
    if not finding or fit.covariance.estimator in [each.name for each in finding.allowed_for_by]:
        return Verdict()
    note, estimator = finding.note, finding.estimator
    if estimator is None or fit.covariance.estimator != "usual":
        return Verdict((note,))
    try:
        allowing = with_standard_errors(fit, estimator, context.bounds)
    except InputError as refusal:
        usable = tuple(each for each in note.remedies if "standard_errors" not in each.fields)
        note = replace(note, message=f"{note.message} {refusal}", remedies=usable)
        if estimator is not AR1:
            return Verdict((note,))
        # With too few independent points, no error at all is the only sound one.
        allowing = restated(fit, widened(fit, nan, 0), replace(AR1, method=""), context.bounds)
    return Verdict((note,), SoundErrors(note.code, with_sound_tests(allowing, context.bounds)))
