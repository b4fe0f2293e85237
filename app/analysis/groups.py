"""Fit a model to each group, alone or with some parameters shared, and compare them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import nan
from statistics import median

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.sample import Sample
from ..fitting.statistics import rounded, square_root
from ..formula.names import parameter_named
from ..inference.standard_errors import ESTIMATORS, with_standard_errors
from ..messages import InputError, Note, Remedy, counted, listing, warnings_first
from ..models.declaration import Model
from ..solvers.joint.pooling import JointModel
from .data import Data
from .group_tests import Contrasts, UnpooledContrasts
from .grouped import FailedGroup, Group, GroupedFit, GroupTests, Pooled
from .joining import as_member, by_least_squares, joint_model
from .questions import read_request
from .single import SingleFit, put_to_use

Outcomes = dict[str, Fit | InputError]

_MOST_OFFERS = 3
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


def fit_groups(model: Model, data: Data) -> GroupedFit:
    _check_request(data)
    questions = read_request(data)
    parts, notes = data.by_group(), [*data.notes, *data.dataset.notes]
    outcomes = _fitted_alone(model, parts, data.options)
    shared = _shared_names(model, data, outcomes) if data.request.share else ()
    if data.request.standard_errors in ESTIMATORS:
        outcomes |= _without_residuals(outcomes)
    if shared:
        outcomes |= _fitted_with_help(model, data, parts, outcomes, shared)
    fits = _successes(outcomes)
    if not fits:
        raise _common_refusal(outcomes)

    compared, joint = _joined(model, data, [*fits.values()], notes)
    if shared and not joint:
        raise InputError("share", _OWN_ORIGINS if len(fits) > 1 else "Sharing needs two groups.")
    if shared and joint:
        members = zip(fits, compared, joint.fits(shared), strict=True)
        compared = [
            as_member(alone, together, _lasting_notes(model, parts[name], alone))
            for name, alone, together in members
        ]
        fits = dict(zip(fits, compared, strict=True))
    contrasts = _contrasts(data, compared, shared)
    scales = [parameter.name for parameter in model.parameters if parameter.has_ratio]
    groups: dict[str, Group | FailedGroup] = {
        name: FailedGroup(name, parts[name], outcome.message)
        for name, outcome in outcomes.items()
        if isinstance(outcome, InputError)
    }
    notes += _failure_warning([*groups])
    for index, (name, fit) in enumerate(fits.items()):
        groups[name] = group = Group(name, put_to_use(model, parts[name], fit, questions))
        if joint and index:
            differences, ratios = contrasts.differences(index), contrasts.ratios(index, scales)
            groups[name] = replace(group, differences=differences, ratios=ratios)
    return GroupedFit(
        model.worded_for(*fits.values()),
        data,
        tuple(groups[name] for name in parts),
        _pooled(replace(contrasts, fits=[*fits.values()])),
        shared,
        contrasts.tests(joint) if joint else GroupTests(),
        tuple(warnings_first(notes)),
    )


def _contrasts(data: Data, fits: list[Fit], shared: tuple[str, ...]) -> Contrasts:
    if estimator := ESTIMATORS.get(data.request.standard_errors):
        fits = [with_standard_errors(fit, estimator, {}) for fit in fits]
        return UnpooledContrasts(fits, shared, data.options.fixed)
    return Contrasts(fits, shared, data.options.fixed)


def _check_request(data: Data) -> None:
    request = data.request
    if len(data.dataset.predictors) > 1:
        field = "group_column" if request.uses_table else "group"
        raise InputError(field, "Groups need a model with one predictor.")
    if request.share and request.standard_errors != "usual":
        message = "Shared parameters have the usual errors of their joint fit, and no others."
        raise InputError("standard_errors", message)


def _lasting_notes(model: Model, part: Data, alone: Fit) -> list[Note]:
    """Those on a group's own fit that hold whatever is shared."""
    notes = SingleFit(model, part, alone).notes
    return [note for note in notes if note.code in ("outlier", "origin_moved")]


def _fitted_alone(model: Model, parts: Mapping[str, Data], options: Options) -> Outcomes:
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
    message = "These standard errors come from the residuals, and this group leaves none."
    fits = _successes(outcomes)
    exact = [name for name, fit in fits.items() if fit.statistics.degrees_of_freedom == 0]
    return dict.fromkeys(exact, InputError("standard_errors", message))


def _successes(outcomes: Outcomes) -> dict[str, Fit]:
    return {name: fit for name, fit in outcomes.items() if isinstance(fit, Fit)}


def _common_refusal(outcomes: Outcomes) -> InputError:
    """A fault that every group has in the same words is the request's, and not a group's."""
    refusals = {name: each for name, each in outcomes.items() if isinstance(each, InputError)}
    name, first = next(iter(refusals.items()))
    if first.field[0] not in "xy" and len({each.message for each in refusals.values()}) == 1:
        return first
    return InputError(first.field, f"No group can be fitted. For “{name}”: {first.message}")


def _guides(model: Model, data: Data, outcomes: Outcomes) -> list[Fit]:
    """The groups' fits, or if there are none, one fit to all their rows."""
    return [*_successes(outcomes).values()] or [model.fit(data.sample(), data.options)]


def _shared_names(model: Model, data: Data, outcomes: Outcomes) -> tuple[str, ...]:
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
    model: Model, data: Data, parts: Mapping[str, Data], outcomes: Outcomes, shared: tuple[str, ...]
) -> Outcomes:
    """Those groups that are too small alone, fitted with the others' values of what is shared."""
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
    model: Model, data: Data, fits: list[Fit], notes: list[Note]
) -> tuple[list[Fit], JointModel | None]:
    """The fits to compare, and their joint model if they have one. Adds to `notes`."""
    compared = by_least_squares(fits) if "share" in model.takes and len(fits) > 1 else None
    if compared is None:
        return fits, None
    joint = joint_model(model, compared, data.options)
    if joint is None:
        notes.append(Note("tests_method", _OWN_ORIGINS))
    elif not data.request.share and any(a is not b for a, b in zip(compared, fits, strict=True)):
        notes.append(_BY_DIRECT_FITS)
    if joint and data.request.standard_errors != "usual":
        notes.append(_BY_WALD_TESTS)
    return compared, joint


def _failure_warning(names: list[str]) -> list[Note]:
    message = (
        f"{counted(len(names), 'group')} could not be fitted, and the figures for all groups "
        f"leave out {listing(names)}."
    )
    return [Note("group_failed", message, "warning")] if names else []


def _pooled(groups: Contrasts) -> Pooled:
    """On y's own scale, whatever the method minimised."""
    sse, freedom = (
        groups.pool.total([fit.statistics.deviance for fit in groups.fits]),
        groups.freedom,
    )
    error = square_root(sse / freedom) if freedom > 0 else nan
    return Pooled(groups.pool.size, freedom, rounded(sse), error)


def pooling_note(data: Data) -> list[Note]:
    """For data fitted as one, though a column looks as if it sorts them into groups."""
    columns = data.dataset.group_candidates[:_MOST_OFFERS]
    if not columns:
        return []
    remedies = tuple(Remedy(f"Group by {name}", {"group_column": name}) for name in columns)
    message = f"All rows were fitted together, whatever their {listing(columns)}."
    can_group = "group_column" in data.calculator.takes
    return [Note("groups_pooled", message, remedies=remedies if can_group else ())]
