"""Run each of a curve's methods on the same data, and lead with the chosen one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...arrays import Mask
from ...fitting.fit import (
    Fit,
)
from ...fitting.sample import Sample
from ...messages import InputError, Note, listing, named_rows


def lead_with(chosen: str, methods: Mapping[str, Callable[[], Fit]]) -> Fit:
    """A refusal from the chosen method stands. One from any other becomes a note."""
    if chosen not in methods:
        raise InputError("method", f"Choose one of the methods {listing(list(methods))}.")
    fit = methods[chosen]()
    alternatives: dict[str, Fit] = {}
    missing: dict[str, list[str]] = {}
    for name in [name for name in methods if name != chosen]:
        try:
            alternatives[name] = methods[name]()
        except InputError as refusal:
            missing.setdefault(refusal.message, []).append(name)
    notes = [
        Note("method_unavailable", f"Not shown: {listing(names)}. {reason}")
        for reason, names in missing.items()
    ]
    return replace(fit, alternatives=alternatives, notes=(*fit.notes, *notes))


def refuse_weights(sample: Sample, direct: str) -> None:
    if sample.weighting:
        raise InputError(
            "weights" if sample.weighting.rule else "method",
            f"Weights and error bars apply to y on its own scale, so only the {direct} method "
            "can use them.",
        )


def refuse_rows(sample: Sample, unusable: Mask, field: str, need: str) -> None:
    if unusable.any():
        raise InputError(field, f"{need}, which rules out {named_rows(sample.rows[unusable])}.")
