"""What a curve found: its parameters if it has an effect, and otherwise that it has none."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from ...fitting.fit import Estimate
from ...inference.conclusions.potency import POTENCY, PotencyLimit
from ...messages import listing
from ...rounding import near_one, shown
from ..dates import as_date
from ..phrases import bracketed, end_of, interval, is_determined, joined, p_is, plus_minus
from .named import NamedFit

MOST_WITH_INTERVALS = 3
"""A sentence with more intervals than this is too long to read."""
_MOST_LISTED = 8


def flat_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return that the data show no effect, and quote nothing of the curve's shape."""
    result, effect = named.result, named.result.claims.find("effect")
    if not (effect and result.claims.fails("effect")):
        return None
    predictors = " or ".join(listing(named.variables[:-1]).rsplit(" and ", 1))
    if named.fit.statistics.null_deviance == 0:
        chief = f"{named.response} does not vary ({named.size})."
    else:
        details = bracketed(p_is(effect.p, named.significance), named.allowance, named.size)
        what = "model" if named.terms or named.variables[2:] else "curve"
        chief = (
            f"The {what} follows {named.response} no better than a flat line, so it shows no "
            f"clear effect of {predictors}{details}."
        )
    if POTENCY in result.model.quoted:
        has_no_blank = named.fit.sample.predictors[0].all()
        or_full = ", unless the lowest already has its full effect" if has_no_blank else ""
        return chief, f"The compound is inactive at these doses{or_full}, so no potency is given."
    # One coefficient of a known shape, as in y = k·x, was not found by a search among shapes.
    is_one_coefficient = named.fit.is_exact and len(named.fit.covariance.names) == 1
    return chief, _parameters(named) if is_one_coefficient else ""


def curve_sentences(named: NamedFit) -> tuple[str, str]:
    """Return the parameters that sum up the curve."""
    return joined([_parameters(named), too_few_points(named)]), ""


def too_few_points(named: NamedFit) -> str:
    """Return a sentence if the effect could not be tested, and otherwise nothing."""
    effect = named.result.claims.find("effect")
    if not (effect and isnan(effect.p)):
        return ""
    points = "independent points" if named.has_note("autocorrelation") else "points"
    return f"There are too few {points} to tell whether this fit is better than a flat line."


def share_explained(named: NamedFit) -> str:
    """Return R² as a sentence."""
    r_squared = named.fit.statistics.r_squared
    if isnan(r_squared):
        return f"{named.response} does not vary ({named.size})."
    share = f"{100 * float(near_one(r_squared, 2).text):.15g}%" if r_squared > 1e-4 else "none"
    if 0.9999 < r_squared < 1:
        share = "over 99.99%"
    return f"The model accounts for {share} of the variance in {named.response} ({named.size})."


def quoted(named: NamedFit, symbol: str, estimate: Estimate, *more: str) -> str:
    """Return a phrase such as "Km = 0.064 ± 0.008 (95% interval 0.047 to 0.086, n = 12)"."""
    value, ends = plus_minus(estimate) + named.unit(estimate.name), interval(estimate, named.level)
    if estimate.name in named.dated:
        value, ends = as_date(estimate, named.columns[0], named.level)
    if isnan(estimate.standard_error) and not ends and named.has_note("at_bound"):
        ends = "at a bound"
    return f"{symbol} = {value}{bracketed(ends, *more)}"


def asked_for(named: NamedFit) -> str:
    """Return a sentence with the derived quantities that the user typed, if there are any."""
    asked = [each for each in named.result.derived if not (each.is_declared or isnan(each.value))]
    trusted = _derived(named)
    parts = [quoted(named, each.symbol, trusted[each.name], named.allowance) for each in asked]
    return f"This gives {listing(parts, MOST_WITH_INTERVALS)}." if parts else ""


def _derived(named: NamedFit) -> dict[str, Estimate]:
    return {each.name: each for each in named.result.with_sound_errors.derived}


def _parameters(named: NamedFit) -> str:
    free = {each.name: each for each in named.trusted.parameters if not each.fixed}
    available = free | _derived(named)
    if limit := named.result.potency_limit:
        return _potency_as_limit(named, limit, available[POTENCY])
    leading = [name for name in named.result.model.quoted if name in available] or [*free]
    known = [(named.symbol(n), available[n]) for n in leading if is_determined(available[n])]
    unknown = [
        named.symbol(n)
        for n in {**free, **dict.fromkeys(leading)}
        if not is_determined(available[n])
    ]
    doubt = f"The data do not determine {listing(unknown)}" if unknown else ""
    if not known:
        return f"{doubt} ({named.size})." if doubt else share_explained(named)
    found = share_explained(named) if len(known) > _MOST_LISTED else _listed(named, known)
    return joined([found, doubt and f"{doubt}."])


def _potency_as_limit(named: NamedFit, limit: PotencyLimit, potency: Estimate) -> str:
    unit, is_above = named.unit(POTENCY), limit.side == "above"
    beyond = f"{limit.side} {shown(limit.dose).typeset}{unit}"
    beyond += f", the {'highest' if is_above else 'lowest'} dose ({named.size})"
    near = potency.low if is_above else potency.high
    if near > limit.dose if is_above else near < limit.dose:
        return f"{named.symbol(POTENCY)} is {beyond}."
    reach = f"reaches {end_of(potency, near, briefly=True).typeset}{unit}"
    doubt = f"Its {named.level} interval {reach}." if 0 < near < np.inf else ""
    return joined([f"The best fit puts {named.symbol(POTENCY)} {beyond}.", doubt])


def _listed(named: NamedFit, estimates: Sequence[tuple[str, Estimate]]) -> str:
    if len(estimates) > MOST_WITH_INTERVALS:
        brief = [
            f"{symbol} = {plus_minus(each)}{named.unit(each.name)}" for symbol, each in estimates
        ]
        return f"{listing(brief, len(brief))}{bracketed(named.allowance, named.size)}."
    *others, last = estimates
    parts = [quoted(named, *each) for each in others]
    return f"{listing([*parts, quoted(named, *last, named.allowance, named.size)])}."
