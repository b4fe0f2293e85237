"""The few figures that a warning quotes."""

from math import floor, inf, log10

from ...fitting.fit import Estimate, Fit
from .findings import Setting, SoundErrors


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def statistic(value: float) -> str:
    return _number(value, max(value / 1e4, 1))


def intervals_side_by_side(usual: Fit, sound: SoundErrors, setting: Setting) -> str:
    """For a slope or a highest term, or else the parameter whose error grows the most."""
    pairs = [
        pair
        for pair in zip(usual.parameters, sound.fit.parameters, strict=True)
        if pair[0].standard_error > 0 and pair[1].standard_error < inf
    ]
    if not pairs:
        return ""
    if usual.is_linear:
        # A constant far from the data says little.
        pairs = pairs[-1:] if len(usual.sample.predictors) == 1 else pairs[1:] or pairs
    before, after = max(pairs, key=lambda pair: pair[1].standard_error / pair[0].standard_error)
    return (
        f" The {100 * usual.statistics.confidence:g}% interval of {setting.label(before.name)} is "
        f"{_interval(after)} {sound.label}, where the usual one is {_interval(before)}."
    )


def errors_side_by_side(usual: Fit, scaled: Fit, setting: Setting) -> list[str]:
    return [
        f"{_number(after.standard_error, after.standard_error)} for {setting.label(before.name)} "
        f"(not {_number(before.standard_error, before.standard_error)})"
        for before, after in zip(usual.parameters, scaled.parameters, strict=True)
        if before.standard_error > 0 and after.standard_error < inf
    ]


def _interval(estimate: Estimate) -> str:
    ends = (estimate.low, estimate.high)
    return " to ".join(_number(end, estimate.standard_error) for end in ends)


def _number(value: float, error: float) -> str:
    """To the second digit of its error."""
    decimals = 1 - floor(log10(error)) if 0 < error < inf else 3
    if -5 <= decimals <= 7 and abs(value) < 1e10:
        text = f"{round(value, decimals):z,.{max(decimals, 0)}f}"
    else:
        leading = floor(log10(abs(value))) if 0 < abs(value) < inf else -decimals
        text = f"{value:.{min(max(leading + decimals, 0), 15)}e}"
    return text.replace("-", "−").replace("inf", "∞")
