"""Run each of a curve's methods on the same data, and lead with the chosen one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...fitting.fit import Fit
from ...fitting.refusals import Fault
from ...messages import InputError, Note, listing
from ..declaration import FitTask


def lead_with(task: FitTask, chosen: str, methods: Mapping[str, Callable[[], Fit]]) -> Fit:
    """Return the chosen method's fit, with the others' beside it or their refusals as notes."""
    fit = methods[chosen]()
    if not task.options.intervals:  # It is only to be ranked.
        return fit
    alternatives: dict[str, Fit] = {}
    missing: dict[str, list[str]] = {}
    for name in [name for name in methods if name != chosen]:
        try:
            alternatives[name] = methods[name]()
        except InputError as refusal:
            missing.setdefault(refusal.message, []).append(task.model.method_label(name))
    notes = [
        Note("method_unavailable", f"Not shown: {listing(labels)}. {reason}")
        for reason, labels in missing.items()
    ]
    return replace(fit, alternatives=alternatives, notes=(*fit.notes, *notes))


def refuse_weights_and_bounds(task: FitTask, direct: str) -> None:
    """Refuse weights and bounds, naming the `direct` method that can honour them."""
    if weighting := task.sample.weighting:
        raise InputError(
            Fault.WEIGHTS if weighting.rule else Fault.METHOD,
            f"Weights and error bars apply to y on its own scale, so only the {direct} method "
            "can use them.",
        )
    if task.options.bounds:
        raise InputError(Fault.BOUNDS, f"Only the {direct} method can keep to bounds.")
