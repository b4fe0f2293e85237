"""The few warnings that should change what the user does next."""

from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np

from ...fitting.fit import Fit
from ...messages import InputError, Note, Remedy, listing
from ..diagnostics import Diagnostics
from ..goodness import chi_squared_test
from ..significance import with_sound_tests
from ..standard_errors import HC3, Errors, restated, with_standard_errors
from .collinearity import collinearity
from .findings import Finding, Setting, SoundErrors
from .ranks import growing_misses
from .rows import influence, outliers
from .scatter import unequal_scatter
from .series import autocorrelation
from .shape import misfit
from .wording import errors_side_by_side, intervals_side_by_side, p_value, statistic

_RIVALS = (outliers, misfit, unequal_scatter, autocorrelation)
_ERROR_BARS_LEVEL = 0.001


@dataclass(frozen=True)
class Verdict:
    notes: tuple[Note, ...] = ()
    sound: SoundErrors | None = None


@np.errstate(all="ignore")
def check(fit: Fit, diagnostics: Diagnostics, setting: Setting) -> Verdict:
    if diagnostics.fit.is_least_squares:
        finding = _finding(fit, diagnostics, setting)
    elif direct := _direct(fit):
        diagnostics = Diagnostics.of(direct)
        finding = _borrowed(_best_account(diagnostics, setting), fit)
        if fit.is_robust:
            return _told(finding or growing_misses(fit, setting), fit, setting)
    else:
        return _error_bars(fit, setting)
    bars, pattern = _error_bars(fit, setting), _told(finding, fit, setting)
    others = filter(None, [influence(diagnostics, setting), collinearity(diagnostics.fit, setting)])
    return Verdict((*bars.notes, *pattern.notes, *others), pattern.sound or bars.sound)


def _direct(fit: Fit) -> Fit | None:
    others = fit.alternatives.values()
    return next((other for other in others if other.is_least_squares), None)


def _best_account(diagnostics: Diagnostics, setting: Setting) -> Finding | None:
    """A slip at one end looks like a bend, and growing scatter like a slip: only one is told."""
    if not 1 - diagnostics.fit.statistics.r_squared > 1e-12 or not (survey := diagnostics.survey):
        return None
    findings = filter(None, (rival(diagnostics, survey, setting) for rival in _RIVALS))
    return max(findings, key=lambda finding: finding.evidence, default=None)


def _finding(fit: Fit, diagnostics: Diagnostics, setting: Setting) -> Finding | None:
    if diagnostics.fit is fit:
        return _best_account(diagnostics, setting)
    # The line of a linearized fit takes no weights.
    finding = _best_account(diagnostics, replace(setting, takes={*setting.takes} - {"weights"}))
    direct = finding and _direct(fit)
    if not (finding and direct) or _best_account(Diagnostics.of(direct), setting):
        return finding
    # The direct fit is sound, so the transform has only magnified the scatter of some values.
    if not finding.is_unmistakable:
        return None
    remedies = (Remedy("Fit directly", {"method": direct.method}), *finding.note.remedies)
    return replace(finding, note=replace(finding.note, remedies=remedies))


def _borrowed(finding: Finding | None, fit: Fit) -> Finding | None:
    """What least squares finds in the same data, as far as it bears on another method."""
    if finding is None or finding.estimator is HC3:
        return None
    if finding.estimator is None:
        return None if fit.is_robust else finding
    message = f"{finding.note.message} Only least squares can allow for that, with AR(1) errors."
    return Finding(replace(finding.note, message=message, remedies=()), finding.evidence)


def _told(finding: Finding | None, fit: Fit, setting: Setting) -> Verdict:
    """With the sound interval beside the usual one, unless the errors allow for it already."""
    if not finding or fit.covariance.estimator in [each.name for each in finding.allowed_for_by]:
        return Verdict()
    note, estimator = finding.note, finding.estimator
    if estimator is None or fit.covariance.estimator != "usual":
        return Verdict((note,))
    try:
        allowing = with_standard_errors(fit, estimator, setting.bounds)
    except InputError as refusal:
        usable = tuple(each for each in note.remedies if "standard_errors" not in each.fields)
        return Verdict((replace(note, message=f"{note.message} {refusal}", remedies=usable),))
    sound = SoundErrors(note.code, estimator.purpose, with_sound_tests(allowing, setting.bounds))
    message = note.message + intervals_side_by_side(fit, sound, setting)
    return Verdict((replace(note, message=message),), sound)


def _error_bars(fit: Fit, setting: Setting) -> Verdict:
    """Only errors that rest on the bars being right are put in doubt."""
    covariance = fit.covariance
    if covariance.distribution.degrees_of_freedom < inf:
        return Verdict()
    test = chi_squared_test(fit)
    if test is None or not test.p < _ERROR_BARS_LEVEL:
        return Verdict()
    growth = sqrt(test.reduced)
    unmixed = np.eye(len(covariance.parameter_factor))
    errors = Errors(unmixed, covariance.scale * growth, test.degrees_of_freedom)
    scaled = with_sound_tests(restated(fit, errors, "scaled", setting.bounds), setting.bounds)
    message = (
        f"The points scatter {statistic(growth)} times as far as their error bars allow (χ² = "
        f"{statistic(test.chi_squared)} on {test.degrees_of_freedom:,} degrees of freedom, "
        f"{p_value(test.p)}): the bars are too small, or the model is wrong."
    )
    if quoted := errors_side_by_side(fit, scaled, setting):
        message += f" Scaled to the scatter, the standard errors are {listing(quoted, 4)}."
    remedies = setting.remedies("Scale the errors to the scatter", errors="scaled")
    note = Note("error_bars", message, "warning", remedies=remedies)
    return Verdict((note,), SoundErrors(note.code, "scaled to the scatter", scaled))
