"""What a straight line found: a slope, a trend, or how two methods of measurement agree."""

from datetime import timedelta
from math import isnan

from ...fitting.fit import Estimate, LineFit, RobustLine
from ...reading import Column
from ...solvers.lines.findings import Agreement, MannKendall
from ..phrases import bracketed, p_is, plus_minus, scaled
from ..rounding import near_one, shown, to_uncertainty
from .named import NamedFit

_YEAR = timedelta(days=365.25)
_SPANS = {"year", "month", "week", "day", "hour", "minute", "second"}
_DOUBTS = {"none": "no evidence of a {} bias", "unknown": "too little to judge a {} bias by"}


def years_factor(named: NamedFit) -> float | None:
    """From a slope by the day to one by the year, for a series of a year or more."""
    column = named.columns[0]
    if column.date_origin is None or column.time_unit != "days":
        return None
    is_long = column.values.max() - column.values.min() >= _YEAR.days
    return _YEAR / column.time_step if is_long else None


def rate(named: NamedFit, slope: Estimate, column: Column) -> str:
    """Such as "0.64 ± 0.06 mm per N of Load"."""
    name = named.names[column.field]
    step = f"{column.unit or 'unit'} of {name}"
    if column.date_origin:
        step = column.time_unit.removesuffix("s")
    elif not column.unit and name.lower().removesuffix("s") in _SPANS:
        step = name.lower().removesuffix("s")
    if named.is_line and years_factor(named):
        step = "year"
    response = named.columns[-1]
    unit = response.time_unit if response.date_origin else response.unit
    return " ".join(filter(None, [plus_minus(slope), unit, "per", step]))


def slope_sentence(named: NamedFit, line: LineFit) -> str:
    slope = scaled(line.slope, years_factor(named) or 1)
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
    details = bracketed(named.interval(slope), named.size)
    return f"{claim} {rate(named, slope, named.columns[0])}{details}."


def second_sentence(named: NamedFit, line: LineFit) -> str:
    if (test := line.finding(MannKendall)) and not isnan(test.p):
        verdict = "finds a trend" if test.p < named.significance else "finds no clear trend"
        figures = bracketed(f"τ = {shown(test.tau, 2).typeset}", p_is(test.p, named.significance))
        return f"The Mann-Kendall test {verdict}{figures}."
    r_squared = line.statistics.r_squared
    # With dates, the intercept only reflects where the count starts.
    is_told = not (line.intercept.fixed or any(column.date_origin for column in named.columns))
    parts = [f"The intercept is {plus_minus(line.intercept)}"] if is_told else []
    if not (isinstance(line, RobustLine) or isnan(r_squared)):
        parts.append(f"R² = {near_one(r_squared, 3).typeset}")
    return f"{', and '.join(parts)}." if parts else ""


def agreement_sentences(named: NamedFit, line: LineFit, agreement: Agreement) -> str:
    biases = [
        (agreement.constant_bias, "constant", "intercept", line.intercept, 0),
        (agreement.proportional_bias, "proportional", "slope", line.slope, 1),
    ]
    claims = []
    # One that was found comes first, where "no evidence" cannot be read as covering it.
    for verdict, kind, name, estimate, null in sorted(biases, key=lambda b: b[0] in _DOUBTS):
        claim = f"a {kind} bias, with {named.response} reading {verdict}"
        if verdict in _DOUBTS:
            claim = _DOUBTS[verdict].format(kind)
        details = bracketed(f"{name} {plus_minus(estimate)}", named.interval(estimate, null))
        claims.append(claim + details)
    mean, low, high = (
        to_uncertainty(value, agreement.standard_deviation).typeset
        for value in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    return (
        f"There is {', and '.join(claims)}. {named.response} − {named.predictor} averages {mean}, "
        f"with {named.level} limits of agreement from {low} to {high} ({named.size})."
    )
