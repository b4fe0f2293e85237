"""What to tell the user about a curve that the data do not pin down."""

import math
from collections.abc import Collection, Mapping, Sequence

from ...fitting.fit import Estimate
from ...messages import Note, listing
from .curve import Curve

NOT_CONVERGED = Note(
    "not_converged",
    "The search reached its limit while the fit was still improving, so these may not be the best "
    "values. Try a model with fewer parameters, or the formula calculator with starting values.",
    "warning",
)
_OPEN_ENDS = {(False, True): "upper limit", (True, False): "lower limit", (True, True): "limit"}


def undetermined(
    parameters: Sequence[Estimate],
    curve: Curve,
    unidentifiable: Collection[str] = (),
    vanishing: Collection[str] = (),
) -> list[Note]:
    """`unidentifiable` parameters can change with no effect on the curve. `vanishing` ones must be
    positive, and yet fit as well however small they are.
    """
    sentences = []
    labels = [curve.label(p.name) for p in parameters if p.name in unidentifiable]
    if len(labels) == 1:
        sentences.append(f"{labels[0]} has no effect on the fit, so its value means nothing.")
    elif labels:
        sentences.append(
            f"{listing(labels, most=20)} cannot be told apart: other values give the same curve. "
            "Fix or remove one of them."
        )
    others = [p for p in parameters if p.name not in unidentifiable]
    for ends, limit in _OPEN_ENDS.items():
        if labels := [
            curve.label(p.name) for p in others if (math.isinf(p.low), math.isinf(p.high)) == ends
        ]:
            sentences.append(f"The data set no {limit} on {listing(labels, most=20)}.")
    if labels := [curve.label(p.name) for p in others if p.name in vanishing]:
        sentences.append(f"The data cannot tell {listing(labels, most=20)} from 0.")
    if labels := [
        curve.label(p.name) for p in others if p.standard_error > 0 and math.isnan(p.low - p.high)
    ]:
        sentences.append(f"The search for the interval of {listing(labels)} reached its limit.")
    if not sentences:
        return []
    return [Note("undetermined", " ".join([*sentences, curve.advice]), "warning")]


def at_bound(label: str, value: float, *, is_edge: bool) -> Note:
    where = (
        f"{label} is at {value:.15g}, the edge of the formula’s domain: any further, and the curve "
        "would have no value at some row."
        if is_edge
        else f"{label} is at its bound of {value:.15g}."
    )
    message = f"{where} It has no standard error, and the others’ errors are those with it fixed."
    return Note("at_bound", message, "warning")


def out_of_order(curve: Curve, values: Mapping[str, float]) -> list[Note]:
    if curve.order is None or curve.order.holds(values):
        return []
    message = (
        f"{curve.label(curve.order.greater)} should be above {curve.label(curve.order.lesser)}, "
        "but fits best below it. Check any fixed values and bounds, and that this model suits the "
        "data."
    )
    return [Note("out_of_order", message, "warning")]


def equivalent_solution(curve: Curve, values: Mapping[str, float]) -> Note:
    listed = [f"{curve.label(n)} = {values[n]:.6g}" for n in curve.names if n in values]
    message = (
        f"The same curve is given by {listing(listed, most=20)}. The data cannot choose between "
        "the two; a bound or a starting value can."
    )
    return Note("equivalent_solution", message)


def out_of_range(curve: Curve, values: Mapping[str, float]) -> list[Note]:
    """A search that runs into the limits of a double stops there, short of the minimum."""
    labels = [curve.label(n) for n, v in values.items() if v and not 1e-295 < abs(v) < 1e295]
    if not labels:
        return []
    message = (
        f"The search stopped where {listing(labels)} became too large or too small to write down, "
        "so this may not be the best fit. Count x from a value near the data, such as years since "
        "the first, or change its units."
    )
    return [Note("not_converged", message, "warning")]
