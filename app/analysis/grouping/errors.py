"""Choose the errors under which groups are compared, where the pooled F tests would mislead."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan, sqrt

from ...fitting.covariance import Distribution
from ...fitting.fit import Fit
from ...fitting.glm import Dispersion
from ...inference.catalogue import diagnostics_of
from ...inference.checks.autocorrelation import are_autocorrelated_together
from ...inference.checks.glm import OVERDISPERSED, is_excessive, overdispersion_note
from ...inference.checks.subjects import dependent_rows
from ...inference.standard_errors import AR1, CLUSTER, HC3, with_standard_errors
from ...messages import InputError, Note
from ..inputs import FitInput
from ..single import SingleFit
from .contrasts import Contrasts, DispersedContrasts, UnpooledContrasts
from .joining import dispersion_of
from .subjects import SubjectContrasts

_LEAST_SHARE_WARNED = 0.25
"""Among many groups a few are warned by chance. A fault of the experiment shows in more."""


@dataclass(frozen=True)
class GroupErrors:
    """Contrasts that use each group's own errors, and the reason for them."""

    contrasts: UnpooledContrasts
    code: str
    """The code of the note that a single fit gets for the same fault."""
    standard_errors: str
    label: str
    is_called_for: bool
    """Whether a fault was found. If not, they only guard against scatter that may be unequal."""
    notes: tuple[Note, ...] = ()
    """The warning of a fault that only the groups together show."""


def group_errors(data: FitInput, results: Sequence[SingleFit], pooled: Contrasts) -> GroupErrors:
    """Return errors that allow for subjects, autocorrelation, overdispersion or unequal scatter."""
    if errors := _by_subject(data, results, pooled):
        return errors
    if dispersion := dispersion_of(pooled.fits):
        return _by_dispersion(results, pooled, dispersion)
    own = [*map(_with_own_scatter, pooled.fits)]
    found = [each.sound for each in results if each.sound]

    def is_common(estimator: str) -> bool:
        count = sum(sound.estimator == estimator for sound in found)
        return count >= _LEAST_SHARE_WARNED * len(results)

    def using(fits: list[Fit]) -> UnpooledContrasts:
        return pooled.with_errors_of(fits, UnpooledContrasts)

    # Short series may each show too little of it, and yet show it plainly together.
    are_unwarned = not any(each.checked.notes for each in results)
    if is_common(AR1.name) or (
        are_unwarned and are_autocorrelated_together([each.diagnostics for each in results])
    ):
        contrasts = using([*map(_with_autocorrelation, own)])
        return GroupErrors(contrasts, "autocorrelation", AR1.name, AR1.purpose, True)
    if scaled := next((sound for sound in found if sound.estimator == "scaled"), None):
        contrasts = using([*map(_scaled_like, pooled.fits, results)])
        return GroupErrors(contrasts, scaled.code, scaled.estimator, scaled.label, True)
    if is_common(HC3.name) and not pooled.shared:
        with suppress(InputError):
            contrasts = using([with_standard_errors(fit, HC3, {}) for fit in own])
            return GroupErrors(contrasts, "unequal_scatter", HC3.name, HC3.purpose, True)
    is_unequal = bool(pooled.noisy_groups.any())
    return GroupErrors(using(own), "unequal_scatter", "unpooled", HC3.purpose, is_unequal)


def _by_subject(
    data: FitInput, results: Sequence[SingleFit], pooled: Contrasts
) -> GroupErrors | None:
    """Return errors by the labels of an unused column, if those explain the groups' residuals."""
    context = replace(results[0].check_context, dataset=data.dataset)
    finding = dependent_rows([*map(diagnostics_of, pooled.fits)], context)
    if not (finding and finding.estimator and finding.estimator.subjects):
        return None
    try:
        contrasts = SubjectContrasts.of(pooled, finding.estimator.subjects)
    except InputError:  # Some group has only one subject.
        return None
    code, label = finding.note.code, finding.estimator.purpose
    is_told = any(note.code == code for each in results for note in each.checked.notes)
    return GroupErrors(contrasts, code, CLUSTER, label, True, () if is_told else (finding.note,))


def _by_dispersion(
    results: Sequence[SingleFit], pooled: Contrasts, dispersion: Dispersion
) -> GroupErrors:
    """Return errors scaled by the dispersion of all the groups together, if that is too large."""
    fits = pooled.fits
    notes: tuple[Note, ...] = ()
    if is_called_for := is_excessive(dispersion):
        distribution = Distribution(dispersion.degrees_of_freedom, fits[0].statistics.confidence)
        fits = [_with_scale(fit, sqrt(dispersion.ratio), distribution) for fit in fits]
        if not any(each.sound for each in results):
            notes = (overdispersion_note(dispersion, fits[0].family),)
    contrasts = pooled.with_errors_of(fits, DispersedContrasts)
    return GroupErrors(
        contrasts, "overdispersion", OVERDISPERSED.name, OVERDISPERSED.purpose, is_called_for, notes
    )


def _with_own_scatter(fit: Fit) -> Fit:
    """Return one group of a joint fit with the scatter of its own rows, and not that of all."""
    if not fit.shared:
        return fit
    statistics = replace(fit.error_scale[0].statistics, joint=None)
    if statistics.exact_variance is None:
        return fit
    return _with_scale(fit, statistics.deviation, statistics.distribution)


def _with_autocorrelation(fit: Fit) -> Fit:
    try:
        return with_standard_errors(fit, AR1, {})
    except InputError:  # too few independent points
        return _with_scale(fit, nan, fit.covariance.distribution)


def _scaled_like(fit: Fit, result: SingleFit) -> Fit:
    if result.sound is None:
        return fit
    sound = result.sound.fit.covariance
    growth = sound.scale / result.fit.covariance.scale
    return _with_scale(fit, fit.covariance.scale * growth, sound.distribution)


def _with_scale(fit: Fit, scale: float, distribution: Distribution) -> Fit:
    return replace(fit, covariance=replace(fit.covariance, scale=scale, distribution=distribution))
