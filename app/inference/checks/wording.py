"""The few figures that a warning quotes."""

from math import inf

from ...fitting.fit import Estimate, Fit
from ...rounding import to_uncertainty
from .findings import CheckContext, SoundErrors


def p_value(p: float) -> str:
    """Return a p-value as a phrase."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def intervals_side_by_side(usual: Fit, sound: SoundErrors, context: CheckContext) -> str:
    """Return a sentence with both intervals of a slope, or of the parameter that changes most."""
    # One group's errors hardly change those of the parameters that it shares with others.
    pairs = [p for p in _pairs_with_errors(usual, sound.fit) if p[0].name not in usual.shared]
    if not pairs:
        return ""
    if usual.is_linear or usual.is_line:
        # A constant far from the data says little.
        pairs = pairs[-1:] if len(usual.sample.predictors) == 1 else pairs[1:] or pairs
    before, after = max(pairs, key=lambda pair: pair[1].standard_error / pair[0].standard_error)
    return (
        f" The {100 * usual.statistics.confidence:g}% interval of {context.label(before.name)} is "
        f"{_interval(after)} {sound.label}, where the usual one is {_interval(before)}."
    )


def errors_side_by_side(usual: Fit, scaled: Fit, context: CheckContext) -> list[str]:
    """Return a phrase for each parameter, with its scaled standard error and its usual one."""
    return [
        f"{_error(after)} for {context.label(before.name)} (not {_error(before)})"
        for before, after in _pairs_with_errors(usual, scaled)
    ]


def _pairs_with_errors(usual: Fit, other: Fit) -> list[tuple[Estimate, Estimate]]:
    pairs = zip(usual.parameters, other.parameters, strict=True)
    return [(a, b) for a, b in pairs if a.standard_error > 0 and b.standard_error < inf]


def _error(estimate: Estimate) -> str:
    return to_uncertainty(estimate.standard_error, estimate.standard_error).typeset


def _interval(estimate: Estimate) -> str:
    ends = (to_uncertainty(end, estimate.standard_error) for end in (estimate.low, estimate.high))
    return " to ".join(end.typeset for end in ends)
