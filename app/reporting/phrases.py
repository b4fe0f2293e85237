"""The pieces that sentences about a fit are made of."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf, isfinite, isnan
from typing import TypeVar

from ..fitting.fit import Estimate
from ..fitting.nested import FTest
from ..rounding import Rounded, interval_end, statistic, to_digits, to_uncertainty, whole
from ..rounding import p_is as p_is
from ..typography import times_ten_to

AnyEstimate = TypeVar("AnyEstimate", bound=Estimate)


def _has_useful_error(estimate: Estimate) -> bool:
    """Return whether there is a standard error that the interval does not belie.

    At a sharp step, the linearized error can be many times the whole profile interval.
    """
    width = estimate.high - estimate.low
    return isfinite(estimate.standard_error) and not estimate.standard_error > 2 * width > 0


def uncertainty_of(estimate: Estimate) -> float:
    """Return what to round an estimate to: its standard error, or a like share of its interval."""
    if _has_useful_error(estimate):
        return estimate.standard_error
    sides = (estimate.value - estimate.low, estimate.high - estimate.value)
    return min((side / 2 for side in sides if side > 0), default=inf)


def end_of(estimate: Estimate, end: float, null: float = 0, *, briefly: bool = False) -> Rounded:
    """Return an end of the interval, rounded more coarsely the farther it is from the value."""
    reach = abs(end - estimate.value) / 20
    return interval_end(end, max(uncertainty_of(estimate), reach), null, briefly=briefly)


def plus_minus(estimate: Estimate) -> str:
    """Return a value with its error, such as "0.064 ± 0.008" or "(1.64 ± 0.06)×10⁻⁷"."""
    error = uncertainty_of(estimate)
    value = to_uncertainty(estimate.value, error, briefly=True)
    if not (estimate.standard_error > 0 and _has_useful_error(estimate)):
        return value.typeset
    if error > 100 * abs(estimate.value):
        value = to_digits(estimate.value if abs(estimate.value) > 1e-12 * error else 0, 1)
    elif 0 < abs(power := int(value.text.partition("e")[2] or 0)) < 300:
        return times_ten_to(f"({plus_minus(scaled(estimate, 10.0**-power))})", power)
    return f"{value.typeset} ± {to_uncertainty(error, error, briefly=True).typeset}"


def interval(estimate: Estimate, level: str, null: float = 0) -> str:
    """Return a phrase such as "95% interval 0.047 to 0.086", or nothing if there is none."""
    if isnan(estimate.low) or isnan(estimate.high) or estimate.low == estimate.high:
        return ""
    low, high = (
        end_of(estimate, end, null, briefly=True).typeset for end in (estimate.low, estimate.high)
    )
    ends = {
        (True, True): f"{low} to {high}",
        (True, False): f"from {low} up, with no limit",
        (False, True): f"from {high} down, with no limit",
        (False, False): "without limits",
    }
    return f"{level} interval {ends[isfinite(estimate.low), isfinite(estimate.high)]}"


def agreeing_interval(estimate: Estimate, level: str, holds: bool, null: float = 0) -> str:
    """Return the interval to quote beside a claim, or nothing if it would contradict the claim.

    That can happen near the threshold, where the two come from different approximations.
    """
    leaves_out_null = estimate.low > null or estimate.high < null
    return interval(estimate, level, null) if leaves_out_null == holds else ""


def scaled(estimate: AnyEstimate, factor: float) -> AnyEstimate:
    """Return an estimate times a factor, with its error and its interval."""
    low, high = sorted([estimate.low * factor, estimate.high * factor])
    value, error = estimate.value * factor, estimate.standard_error * abs(factor)
    return replace(estimate, value=value, standard_error=error, low=low, high=high)


def bracketed(*parts: str) -> str:
    """Return the parts in brackets after a space, or nothing if they are all empty."""
    return f" ({', '.join(filter(None, parts))})" if any(parts) else ""


def tested(test: FTest, threshold: float) -> str:
    """Return a phrase such as "F(1, 19) = 25.5, p < 0.001", or its like for χ²."""
    if test.df2 is None:
        words = f"χ²({whole(test.df1).text}) = {statistic(test.f * test.df1, 3).typeset}"
    else:
        words = (
            f"F({whole(test.df1).text}, {whole(test.df2).text}) = {statistic(test.f, 3).typeset}"
        )
    return f"{words}, {p_is(test.p, threshold)}"


def joined(sentences: Iterable[str]) -> str:
    """Return the sentences that are not empty, as one text."""
    return " ".join(filter(None, sentences))


def capitalized(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def is_determined(estimate: Estimate) -> bool:
    """Return whether no end of the interval is open. An estimate with none counts as determined."""
    return isfinite(estimate.value) and inf not in (-estimate.low, estimate.high)
