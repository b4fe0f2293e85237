"""What a straight line found: a slope, a trend, or how two methods of measurement agree."""

from math import isnan

import numpy as np

from ...fitting.fit import Estimate, Fit
from ...inference.claims import Claim
from ...inference.prediction import band
from ...reading import Column
from ...rounding import near_one, shown, to_uncertainty
from ..dates import natural_step
from ..phrases import agreeing_interval, bracketed, interval, p_is, plus_minus, scaled
from ..units import unit_of
from .named import NamedFit

_SPANS = {"year", "month", "week", "day", "hour", "minute", "second"}


def per_natural_step(slope: Estimate, column: Column) -> Estimate:
    """Return a dated series' slope by the year, the hour or whatever suits its length."""
    return scaled(slope, natural_step(column)[1]) if column.date_origin else slope


def rate(named: NamedFit, slope: Estimate, column: Column) -> str:
    """Return a slope per its column's natural step, such as "0.64 ± 0.06 mm per N of Load"."""
    name, response = named.names[column.field], named.columns[-1]
    step = f"{unit_of(column) or 'unit'} of {name}"
    if column.date_origin:
        step = natural_step(column)[0].removesuffix("s")
    elif not column.unit and name.lower().removesuffix("s") in _SPANS:
        step = name.lower().removesuffix("s")
    return " ".join(filter(None, [plus_minus(slope), unit_of(response), "per", step]))


def trend_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return whether y has a trend, with its slope, and then the test or the intercept."""
    line = named.trusted
    if not (line.is_line and (trend := named.result.claims.find("trend", line.slope.name))):
        return None
    slope = per_natural_step(line.slope, named.columns[0])
    if line.statistics.null_deviance == 0 and slope.value == 0:
        return f"{named.response} does not change with {named.predictor} ({named.size}).", ""
    if isnan(trend.p):
        points = "independent points" if named.has_note("autocorrelation") else "points"
        return (
            f"The line has a slope of {rate(named, slope, named.columns[0])} ({named.size}), but "
            f"there are too few {points} to tell whether that is a trend."
        ), _intercept(line, named)
    holds = trend.p < named.significance
    if holds and slope.value == 0:
        opening = f"{named.response} has a trend with {named.predictor}, though the slope is"
    elif holds:
        opening = f"{named.response} {'rises' if slope.value > 0 else 'falls'} by"
        slope = scaled(slope, 1 if slope.value > 0 else -1)
    else:
        opening = (
            f"The data show no clear trend in {named.response} with {named.predictor}: the slope is"
        )
    ends = agreeing_interval(slope, named.level, holds)
    if holds and slope.low < slope.high and 0 in (slope.low, slope.high):
        ends = f"{interval(slope, named.level)}, which ends at 0 because of ties"
    details = bracketed(ends, named.allowance, named.size)
    chief = f"{opening} {rate(named, slope, named.columns[0])}{details}."
    return chief, _mann_kendall(line, trend, named) or _intercept(line, named)


def _mann_kendall(line: Fit, trend: Claim, named: NamedFit) -> str:
    if not (test := line.mann_kendall):
        return ""
    verdict = "finds a trend" if trend.p < named.significance else "finds none"
    figures = bracketed(f"τ = {shown(test.tau, 2).typeset}", p_is(trend.p, named.significance))
    return f"The Mann-Kendall test {verdict}{figures}."


def _intercept(line: Fit, named: NamedFit) -> str:
    r_squared = line.statistics.r_squared
    # With dates, the intercept only reflects where the count starts.
    is_told = not (line.intercept.fixed or any(column.date_origin for column in named.columns))
    parts = [f"The intercept is {plus_minus(line.intercept)}"] if is_told else []
    if not (line.is_robust or isnan(r_squared)):
        parts.append(f"R² = {near_one(r_squared, 3).typeset}")
    return f"{', and '.join(parts)}." if parts else ""


def agreement_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return which method of measurement reads higher, if either, and how well they agree."""
    line, bias = named.trusted, named.result.claims.find("bias")
    if not (bias and (agreement := line.agreement)):
        return None
    holds = bias.p < named.significance
    between = f"a bias between {named.response} and {named.predictor}"
    if isnan(bias.p):
        verdict = f"There are too few points to tell whether there is {between}"
    else:
        verdict = _which_reads_higher(named) if holds else f"There is no evidence of {between}"
        verdict += bracketed(p_is(bias.p, named.significance))

    def figure(name: str, estimate: Estimate, unbiased: float) -> str:
        # A bias may show in neither figure alone, but one that is denied must show in neither.
        ends = interval(estimate, named.level, unbiased)
        is_quoted = holds or estimate.low <= unbiased <= estimate.high
        return f"{name} {plus_minus(estimate)}{bracketed(ends if is_quoted else '')}"

    mean, low, high = (
        to_uncertainty(value, agreement.standard_deviation).typeset
        for value in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    return (
        f"{verdict}. {figure('The slope is', line.slope, 1)}, and "
        f"{figure('the intercept is', line.intercept, 0)}. {named.response} − {named.predictor} "
        f"averages {mean}, with {named.level} limits of agreement from {low} to {high} "
        f"({named.size})."
    ), ""


def _which_reads_higher(named: NamedFit) -> str:
    """Return the direction of a bias, from the line's band at the two ends of the data."""
    x, new, old = named.fit.sample.predictors[0], named.response, named.predictor
    ends = np.array([x.min(), x.max()])
    limits = band(named.trusted, [ends])
    low, high = (
        "higher" if above else "lower" if below else ""
        for above, below in zip(limits.mean_low > ends, limits.mean_high < ends, strict=True)
    )
    if low and low == high:
        return f"{new} reads {low} than {old} over the whole range"
    if low and high:
        return f"{new} reads {low} than {old} at low levels, and {high} at high levels"
    if not (low or high):
        usual = "higher" if np.median(named.fit.fitted - x) > 0 else "lower"
        return f"{new} reads {usual} than {old} on the whole"
    return (
        f"{new} reads {low or high} than {old}, most clearly at {'low' if low else 'high'} levels"
    )
