"""Fit a model to each group, alone or with some parameters shared, and compare them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from statistics import median

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.solution import JointModel
from ...formula.statements import parameter_named
from ...formula.structure import symbols
from ...inference.standard_errors import with_standard_errors
from ...messages import InputError, Note, Remedy, counted, listing, warnings_first
from ...models.declaration import Model
from ..inputs import FitInput, Questions, read_request
from ..quantities import quantities_of
from ..single import build_result
from .contrasts import Contrasts, UnpooledContrasts
from .errors import GroupErrors, group_errors
from .joining import are_lines, by_least_squares, fitted_together, joint_model, pooled_figures
from .pairs import comparisons
from .result import FailedGroup, Group, GroupedFit, GroupTests, SoundComparison
from .subjects import SubjectContrasts

Outcomes = dict[str, Fit | InputError]

_MOST_OFFERS = 3
"""More buttons than this on one note would hide the likeliest."""
_MOST_ANSWERS = 100_000
"""Each prediction or unknown of each group takes about 200 bytes of the reply."""
_OWN_ORIGINS = (
    "Each group measures x from an origin of its own, so their parameters cannot be compared or "
    "shared. Subtract one value from every x."
)
_BY_DIRECT_FITS = Note(
    "tests_method", "Tests and differences are those of the direct least-squares fits."
)
_BY_WALD_TESTS = Note(
    "tests_method", "Tests are Wald tests and, like the differences, use each group's own errors."
)


def fit_groups(model: Model, data: FitInput) -> GroupedFit:
    """Return each group's result, and the tests and differences between them."""
    _check_request(data)
    questions, parts = read_request(data), data.by_group()
    _check_answers(len(parts), questions)
    outcomes, shared = _first_fits(model, data, parts)
    fits = _successes(outcomes)
    if not fits:
        raise _common_refusal(outcomes)

    compared, joint, notes = _joined(model, data, [*fits.values()])
    if shared:
        if not joint:
            message = _OWN_ORIGINS if len(fits) > 1 else "Sharing needs two groups."
            raise InputError("share", message)
        compared, joint = fitted_together(model, compared, joint, shared, data.options)
        fits = dict(zip(fits, compared, strict=True))
    contrasts = _contrasts(model, data, parts, compared, shared)
    if shared and data.estimator:
        fits = dict(zip(fits, contrasts.fits, strict=True))

    fitted = [Group(name, build_result(model, parts[name], fits[name], questions)) for name in fits]
    failed = [
        FailedGroup(name, parts[name], outcome.message)
        for name, outcome in outcomes.items()
        if isinstance(outcome, InputError)
    ]
    by_name: dict[str, Group | FailedGroup] = {group.name: group for group in fitted}
    by_name |= {group.name: group for group in failed}
    notes = [*data.notes, *data.dataset.notes, *notes, *_failure_warning(failed)]
    result = GroupedFit(
        model,
        data,
        tuple(by_name[name] for name in parts),
        pooled_figures(replace(contrasts, fits=[*fits.values()])),
        shared,
        notes=tuple(warnings_first(notes)),
    )
    worded = model.worded_for(*(group.result.fit for group in result.with_effect or fitted))
    result = replace(result, model=worded)
    return _compared(result, contrasts, joint) if joint else result


def _compared(result: GroupedFit, contrasts: Contrasts, joint: JointModel) -> GroupedFit:
    """Return the result with its tests and differences, and sound ones if those would mislead."""
    if not contrasts.own:
        return result
    result = replace(result, comparisons=comparisons(result, contrasts, contrasts.tests(joint)))
    results = [group.result for group in result.fitted]
    has_effect = np.array([not each.claims.fails("effect") for each in results])
    if isinstance(contrasts, UnpooledContrasts):
        name = contrasts.fits[0].covariance.estimator
        errors, usual = GroupErrors(contrasts, "no_effect", name, "", False), GroupTests()
    else:
        errors, usual = group_errors(result.data, results, contrasts), result.tests
    if has_effect.all() and not (errors.is_called_for or any(result.claims)):
        return result
    tests = errors.contrasts.corrected(usual, has_effect)
    sound = tests.claims(result.claims.significance)
    asked = result.tests.claims(sound.significance)
    changes_a_claim = any(not sound.holds(each.kind, each.subject) for each in asked)
    if has_effect.all() and not (errors.is_called_for or changes_a_claim):
        return result
    if not (has_effect.all() or errors.is_called_for):
        errors = replace(errors, code="no_effect", label="")
        if sound.holds("differs") == result.claims.holds("differs"):
            tests = replace(tests, whole=result.tests.whole)
    # Where flat groups were only set aside, the others still have one scatter.
    compared = comparisons(result, errors.contrasts if errors.label else contrasts, tests)
    comparison = SoundComparison(errors.code, errors.standard_errors, errors.label, compared)
    notes = warnings_first([*result.notes, *errors.notes])
    return replace(result, sound=comparison, notes=tuple(notes))


def _first_fits(
    model: Model, data: FitInput, parts: Mapping[str, FitInput]
) -> tuple[Outcomes, tuple[str, ...]]:
    """Return each group's own fit or its refusal, and the names of the parameters to share."""
    is_start = bool(data.request.share) and not model.methods
    # Where parameters are shared, these fits are only where the joint search starts.
    options = replace(data.options, intervals=False) if is_start else data.options
    outcomes = _fitted_alone(model, parts, options)
    shared = _shared_names(model, data, outcomes) if data.request.share else ()
    if data.estimator:
        outcomes |= _without_residuals(outcomes)
    if shared:
        outcomes |= _fitted_with_help(model, data, parts, outcomes, shared)
    return outcomes, shared


def _contrasts(
    model: Model,
    data: FitInput,
    parts: Mapping[str, FitInput],
    fits: list[Fit],
    shared: tuple[str, ...],
) -> Contrasts:
    """Return the contrasts that rest on the standard errors that were asked for."""
    same = {*shared, *data.options.fixed}
    derived = [
        each
        for each in quantities_of(model, data, fits[0], {})
        if each.is_positive and each.name in model.quoted and {*symbols(each.expression)} - same
    ]
    pooled = Contrasts(fits, shared, data.options.fixed, derived, are_lines(fits))
    # Where each group is one subject, its rows are independent.
    if not (data.estimator and any(part.estimator for part in parts.values())):
        return pooled
    if subjects := data.estimator.subjects:
        return SubjectContrasts.of(pooled, subjects)
    fits = [with_standard_errors(fit, data.estimator, {}) for fit in fits]
    return pooled.with_errors_of(fits, UnpooledContrasts)


def _check_answers(groups: int, questions: Questions) -> None:
    """Refuse where the groups and what is asked of each, though both in bounds, multiply."""
    for field, count in questions.counts.items():
        if groups > 1 and groups * count > _MOST_ANSWERS:
            raise InputError(
                field,
                f"{count:,} values for each of {groups:,} groups would be {groups * count:,} "
                f"answers, and the limit is {_MOST_ANSWERS:,}. Ask for fewer at a time.",
            )


def _check_request(data: FitInput) -> None:
    request = data.request
    if len(data.dataset.predictors) > 1:
        field = "group_column" if request.uses_table else "group"
        raise InputError(field, "Groups need a model with one predictor.")
    if request.share and data.estimator and not data.estimator.subjects:
        message = "Shared parameters have the usual errors or those by subject, and no others."
        raise InputError("standard_errors", message)


def _fitted_alone(model: Model, parts: Mapping[str, FitInput], options: Options) -> Outcomes:
    outcomes: Outcomes = {}
    samples: dict[str, Sample] = {}
    for name, part in parts.items():
        try:
            samples[name] = part.sample()
        except InputError as refusal:
            outcomes[name] = refusal
    outcomes |= zip(samples, model.fit_each([*samples.values()], options), strict=True)
    return {name: outcomes[name] for name in parts}


def _without_residuals(outcomes: Outcomes) -> Outcomes:
    """Return a refusal for each group that has no residuals to take standard errors from."""
    message = "These standard errors come from the residuals, and this group leaves none."
    fits = _successes(outcomes)
    exact = [name for name, fit in fits.items() if fit.statistics.degrees_of_freedom == 0]
    return dict.fromkeys(exact, InputError("standard_errors", message))


def _successes(outcomes: Outcomes) -> dict[str, Fit]:
    return {name: fit for name, fit in outcomes.items() if isinstance(fit, Fit)}


def _common_refusal(outcomes: Outcomes) -> InputError:
    """Return the refusal for when no group fits. A fault that all have alike is the request's."""
    refusals = {name: each for name, each in outcomes.items() if isinstance(each, InputError)}
    name, first = next(iter(refusals.items()))
    if first.field[0] not in "xy" and len({each.message for each in refusals.values()}) == 1:
        return first
    return InputError(first.field, f"No group can be fitted. For “{name}”: {first.message}")


def _guides(model: Model, data: FitInput, outcomes: Outcomes) -> list[Fit]:
    """Return the groups' fits or, if there are none, one fit to all their rows."""
    return [*_successes(outcomes).values()] or [model.fit(data.sample(), data.options)]


def _shared_names(model: Model, data: FitInput, outcomes: Outcomes) -> tuple[str, ...]:
    """Return the parameters that `share` names, in the model's order."""
    names, chosen = [*_guides(model, data, outcomes)[0].values], set()
    for typed in data.request.share:
        if not (name := parameter_named(typed, names, model.spellings)):
            known = listing([model.symbol(name) for name in names], 20)
            raise InputError("share", f"{typed[:40]} is not one of the parameters: {known}.")
        if name in data.options.fixed:
            raise InputError("share", f"{typed} is fixed, so it is the same in all groups already.")
        chosen.add(name)
    return tuple(name for name in names if name in chosen)


def _fitted_with_help(
    model: Model,
    data: FitInput,
    parts: Mapping[str, FitInput],
    outcomes: Outcomes,
    shared: tuple[str, ...],
) -> Outcomes:
    """Return fits for the groups that are too small alone, given the others' shared values."""
    failed = {name: parts[name] for name, each in outcomes.items() if isinstance(each, InputError)}
    if not failed:
        return {}
    guides = _guides(model, data, outcomes)
    borrowed = {name: median(fit.values[name] for fit in guides) for name in shared}
    if len(borrowed) + len(data.options.fixed) == len(guides[0].values):
        borrowed.popitem()
    options = replace(data.options, fixed={**data.options.fixed, **borrowed}, start={})
    with suppress(InputError):
        return {**_successes(_fitted_alone(model, failed, options))}
    return {}


def _joined(
    model: Model, data: FitInput, fits: list[Fit]
) -> tuple[list[Fit], JointModel | None, list[Note]]:
    """Return the fits to compare, their joint model if they have one, and notes on the tests."""
    compared = by_least_squares(fits) if "share" in model.takes and len(fits) > 1 else None
    if compared is None:
        return fits, None, []
    joint = joint_model(model, compared, data.options)
    if joint is None:
        return compared, None, [Note("tests_method", _OWN_ORIGINS)]
    notes = []
    if not data.request.share and any(a is not b for a, b in zip(compared, fits, strict=True)):
        notes.append(_BY_DIRECT_FITS)
    if data.estimator and not data.estimator.subjects:
        notes.append(_BY_WALD_TESTS)
    return compared, joint, notes


def _failure_warning(failed: list[FailedGroup]) -> list[Note]:
    message = (
        f"{counted(len(failed), 'group')} could not be fitted, and the figures for all groups "
        f"leave out {listing([group.name for group in failed])}."
    )
    return [Note("group_failed", message, "warning")] if failed else []


def pooling_note(data: FitInput) -> list[Note]:
    """Return the offer to fit in groups, if a column looks as if it sorts the rows into some."""
    columns = data.dataset.group_candidates[:_MOST_OFFERS]
    if not columns:
        return []
    remedies = tuple(Remedy(f"Group by {name}", {"group_column": name}) for name in columns)
    message = f"All rows were fitted together, whatever their {listing(columns)}."
    can_group = "group_column" in data.calculator.takes
    return [Note("groups_pooled", message, remedies=remedies if can_group else ())]
