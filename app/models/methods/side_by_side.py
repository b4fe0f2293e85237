"""Run each of a curve's methods on the same data, and lead with the chosen one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...messages import InputError, Note, listing
from ..declaration import Model


def lead_with(
    model: Model, chosen: str, methods: Mapping[str, Callable[[], Fit]], options: Options
) -> Fit:
    """Return the chosen method's fit, with the others' beside it or their refusals as notes."""
    fit = methods[chosen]()
    if not options.intervals:  # it is only to be ranked
        return fit
    alternatives: dict[str, Fit] = {}
    missing: dict[str, list[str]] = {}
    for name in [name for name in methods if name != chosen]:
        try:
            alternatives[name] = methods[name]()
        except InputError as refusal:
            missing.setdefault(refusal.message, []).append(model.method_label(name))
    notes = [
        Note("method_unavailable", f"Not shown: {listing(labels)}. {reason}")
        for reason, labels in missing.items()
    ]
    return replace(fit, alternatives=alternatives, notes=(*fit.notes, *notes))


def refuse_weights_and_bounds(sample: Sample, options: Options, direct: str) -> None:
    """Refuse weights and bounds, naming the `direct` method that can honour them."""
    if sample.weighting:
        raise InputError(
            "weights" if sample.weighting.rule else "method",
            f"Weights and error bars apply to y on its own scale, so only the {direct} method "
            "can use them.",
        )
    if options.bounds:
        raise InputError("bounds", f"Only the {direct} method can keep to bounds.")
