"""What a straight line found: a slope, a trend, or how two methods of measurement agree."""

from math import isnan

from ...fitting.fit import Estimate, Fit
from ...fitting.parts import (
    Agreement,
)
from ...reading import Column
from ..dates import natural_step
from ..phrases import bracketed, interval, p_is, plus_minus, scaled
from ..rounding import near_one, shown, to_uncertainty
from ..units import unit_of
from .named import NamedFit

_SPANS = {"year", "month", "week", "day", "hour", "minute", "second"}
_DOUBTS = {"none": "no evidence of a {} bias", "unknown": "too little to judge a {} bias by"}


def per_natural_step(slope: Estimate, column: Column) -> Estimate:
    """A dated series' slope by the year, the hour or whatever suits its length."""
    return scaled(slope, natural_step(column)[1]) if column.date_origin else slope


def rate(named: NamedFit, slope: Estimate, column: Column) -> str:
    """Such as "0.64 ± 0.06 mm per N of Load". The slope is per the column's natural step."""
    name, response = named.names[column.field], named.columns[-1]
    step = f"{unit_of(column) or 'unit'} of {name}"
    if column.date_origin:
        step = natural_step(column)[0].removesuffix("s")
    elif not column.unit and name.lower().removesuffix("s") in _SPANS:
        step = name.lower().removesuffix("s")
    return " ".join(filter(None, [plus_minus(slope), unit_of(response), "per", step]))


def slope_sentence(named: NamedFit, line: Fit) -> str:
    slope = per_natural_step(line.slope, named.columns[0])
    if slope.value == 0 and not slope.standard_error > 0:
        return f"{named.response} does not change with {named.predictor} ({named.size})."
    if slope.low <= 0 <= slope.high:
        claim = (
            f"The data show no clear trend in {named.response} with {named.predictor}: the slope is"
        )
    elif isnan(slope.low):
        claim = "The line has a slope of"
    else:
        claim = f"{named.response} {'rises' if slope.value > 0 else 'falls'} by"
        slope = scaled(slope, 1 if slope.value > 0 else -1)
    details = bracketed(interval(slope, named.level), named.allowance, named.size)
    return f"{claim} {rate(named, slope, named.columns[0])}{details}."


def second_sentence(named: NamedFit, line: Fit) -> str:
    if (test := line.mann_kendall) and not isnan(test.p):
        verdict = "finds a trend" if test.p < named.significance else "finds no clear trend"
        figures = bracketed(f"τ = {shown(test.tau, 2).typeset}", p_is(test.p, named.significance))
        return f"The Mann-Kendall test {verdict}{figures}."
    r_squared = line.statistics.r_squared
    # With dates, the intercept only reflects where the count starts.
    is_told = not (line.intercept.fixed or any(column.date_origin for column in named.columns))
    parts = [f"The intercept is {plus_minus(line.intercept)}"] if is_told else []
    if not (line.is_robust or isnan(r_squared)):
        parts.append(f"R² = {near_one(r_squared, 3).typeset}")
    return f"{', and '.join(parts)}." if parts else ""


def agreement_sentences(named: NamedFit, line: Fit, agreement: Agreement) -> str:
    biases = [
        (agreement.constant_bias, "constant", "intercept", line.intercept, 0),
        (agreement.proportional_bias, "proportional", "slope", line.slope, 1),
    ]
    claims, are_opposed = [], {bias[0] for bias in biases} == {"higher", "lower"}
    # One that was found comes first, where "no evidence" cannot be read as covering it.
    for verdict, kind, name, estimate, null in sorted(biases, key=lambda b: b[0] in _DOUBTS):
        way = "" if are_opposed else f", with {named.response} reading {verdict}"
        claim = f"a {kind} bias{way}"
        if verdict in _DOUBTS:
            claim = _DOUBTS[verdict].format(kind)
        details = bracketed(f"{name} {plus_minus(estimate)}", interval(estimate, named.level, null))
        claims.append(claim + details)
    mean, low, high = (
        to_uncertainty(value, agreement.standard_deviation).typeset
        for value in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    return (
        f"There is {', and '.join(claims)}. {named.response} − {named.predictor} averages {mean}, "
        f"with {named.level} limits of agreement from {low} to {high} ({named.size})."
    )
