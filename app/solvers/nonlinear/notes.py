"""What to tell the user about a curve that the data do not pin down."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ...fitting.fit import Estimate, Fit
from ...fitting.options import Options
from ...fitting.solution import UNBOUNDED, Solution, make_fit
from ...messages import Note, listing
from .curve import MOST_NAMED, Curve

_NOT_CONVERGED = Note(
    "not_converged",
    "The search reached its limit while the fit was still improving, so these may not be the best "
    "values. Try a model with fewer parameters, or the formula calculator with starting values.",
    "warning",
)
_OPEN_ENDS = {(False, True): "upper limit", (True, False): "lower limit", (True, True): "limit"}
_LARGEST = 1e295
"""A value beyond this, or below its reciprocal, is one step from the limits of a double."""


def explained_fit(
    solution: Solution,
    curve: Curve,
    options: Options,
    error_method: str,
    equivalent: Mapping[str, float] | None = None,
) -> Fit:
    """Return the direct fit of a solution, with notes on what the data leave in doubt.

    `equivalent` are other values that give the same curve, if the search met some.
    """
    fit = make_fit(solution, "direct", error_method=error_method)
    notes = _out_of_range(solution, curve) or [*_doubts(fit, solution, curve, options, equivalent)]
    return replace(fit, notes=tuple(notes)) if notes else fit


def undetermined(
    parameters: Sequence[Estimate],
    curve: Curve,
    unidentifiable: Collection[str] = (),
    vanishing: Collection[str] = (),
) -> list[Note]:
    """Return the warning that some parameters have no limit, if any have none.

    `unidentifiable` parameters can change with no effect on the curve. `vanishing` ones must be
    positive, and yet fit as well however small they are.
    """

    def named(estimates: Sequence[Estimate]) -> str:
        return listing([curve.label(each.name) for each in estimates], MOST_NAMED)

    sentences = []
    unseen = [each for each in parameters if each.name in unidentifiable]
    if len(unseen) == 1:
        sentences.append(f"{named(unseen)} has no effect on the fit, so its value means nothing.")
    elif unseen:
        sentences.append(
            f"{named(unseen)} cannot be told apart: other values give the same curve. "
            "Fix or remove one of them."
        )
    others = [each for each in parameters if each.name not in unidentifiable]
    for ends, limit in _OPEN_ENDS.items():
        if open_ended := [p for p in others if (math.isinf(p.low), math.isinf(p.high)) == ends]:
            sentences.append(f"The data set no {limit} on {named(open_ended)}.")
    if near_zero := [each for each in others if each.name in vanishing]:
        sentences.append(f"The data cannot tell {named(near_zero)} from 0.")
    if unfinished := [p for p in others if p.standard_error > 0 and math.isnan(p.low - p.high)]:
        sentences.append(f"The search for the interval of {named(unfinished)} reached its limit.")
    if not sentences:
        return []
    return [Note("undetermined", " ".join([*sentences, curve.advice]), "warning")]


def _doubts(
    fit: Fit,
    solution: Solution,
    curve: Curve,
    options: Options,
    equivalent: Mapping[str, float] | None,
) -> Iterator[Note]:
    # A 0 that the user set is a bound like any other. The model's own is where it ends.
    vanishing = [
        each.name
        for each in fit.parameters
        if options.intervals
        and each.low == 0 < each.value
        and options.bounds.get(each.name, UNBOUNDED)[0] < 0
    ]
    if warning := undetermined(fit.parameters, curve, solution.unidentifiable, vanishing):
        yield from warning
    elif equivalent:
        yield _equivalent_solution(curve, {**options.fixed, **equivalent})
    for name in (*solution.active_bounds, *solution.on_edges):
        yield _at_bound(curve.label(name), solution.values[name], is_edge=name in solution.on_edges)
    if curve.order and not curve.order.holds(solution.values):
        greater, lesser = curve.label(curve.order.greater), curve.label(curve.order.lesser)
        message = (
            f"{greater} should be above {lesser}, but fits best below it. Check any fixed values "
            "and bounds, and that this model suits the data."
        )
        yield Note("out_of_order", message, "warning")
    # A runaway is always still improving, which `undetermined` explains better.
    if not (solution.has_settled or any(math.isinf(p.high - p.low) for p in fit.parameters)):
        yield _NOT_CONVERGED


def _at_bound(label: str, value: float, *, is_edge: bool) -> Note:
    where = (
        f"{label} is at {value:.15g}, the edge of the formula’s domain: any further, and the curve "
        "would have no value at some row."
        if is_edge
        else f"{label} is at its bound of {value:.15g}."
    )
    message = f"{where} It has no standard error, and the others’ errors are those with it fixed."
    return Note("at_bound", message, "warning")


def _equivalent_solution(curve: Curve, values: Mapping[str, float]) -> Note:
    listed = [f"{curve.label(name)} = {values[name]:.6g}" for name in curve.names]
    message = (
        f"The same curve is given by {listing(listed, MOST_NAMED)}. The data cannot choose "
        "between the two; a bound or a starting value can."
    )
    return Note("equivalent_solution", message)


def _out_of_range(solution: Solution, curve: Curve) -> list[Note]:
    """Return the warning that the search stopped at the limits of a double, if it did."""
    sizes = {curve.label(name): abs(solution.values[name]) for name in solution.names}
    labels = [label for label, size in sizes.items() if size and not 1 / _LARGEST < size < _LARGEST]
    if not labels:
        return []
    message = (
        f"The search stopped where {listing(labels)} became too large or too small to write down, "
        "so this may not be the best fit. Count x from a value near the data, such as years since "
        "the first, or change its units."
    )
    return [Note("not_converged", message, "warning")]
