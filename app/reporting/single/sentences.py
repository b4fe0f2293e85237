"""What one fit found, in a sentence or two, and how it was found."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from math import isfinite, isnan

from ...fitting.fit import Estimate, LinearFit, LineFit, RobustLine
from ...messages import listing
from ...solvers.lines.findings import Agreement, MannKendall
from ..names import WEIGHTS
from ..phrases import bracketed, interval, joined, p_is, plus_minus
from ..rounding import near_one, shown, to_uncertainty
from .named import NamedFit

_MOST_QUOTED = 4
_YEAR = timedelta(days=365.25)
_METHODS = {
    "balanced": "making the residuals sum to zero",
    "x-on-y": "least squares of x on y",
    "perpendicular": "least squares of perpendicular distances",
    "deming": "Deming regression",
    "weighted-deming": "weighted Deming regression",
    "passing-bablok": "Passing-Bablok regression",
    "york": "York’s method",
    "absolute": "least absolute deviations",
    "huber": "Huber’s M-estimator",
    "power": "least powers",
    "theil-sen": "the Theil-Sen median of slopes",
    "linearized": "least squares on the linearized data",
    "v-nlls": "nonlinear least squares of vertical distances (v-NLLS)",
    "n-nlls": "nonlinear least squares of distances normal to the curve (n-NLLS)",
    "lineweaver-burk": "the Lineweaver-Burk line",
    "eadie-hofstee": "the Eadie-Hofstee line",
    "scatchard": "the Scatchard line",
    "hanes-woolf": "the Hanes-Woolf line",
}


def fit_summary(named: NamedFit) -> str:
    fit = named.fit
    if isinstance(fit, LineFit) and (agreement := fit.finding(Agreement)):
        return _comparison(named, fit, agreement)
    if isinstance(fit, LineFit) and not fit.slope.fixed:
        return joined([_slope(named, fit), _trend_test(named) or _intercept(named, fit)])
    if named.terms or (named.result.model.is_classic and named.result.model.has_open_terms):
        return joined([_share_explained(named), _terms(named)])
    return _parameters(named)


def method_of(named: NamedFit) -> str:
    """Such as "weighted least squares (1/x²)"."""
    fit = named.fit
    usual = "least squares" if isinstance(fit, LinearFit) else "nonlinear least squares"
    method = _METHODS.get(fit.method, usual)
    if weighting := fit.sample.weighting:
        return f"{method}, weighted by {WEIGHTS.get(weighting.rule, 'the uncertainties')}"
    return method


def method_line(named: NamedFit) -> str:
    model, fit = named.result.model, named.fit
    fixed = [
        f"{named.symbol(each.name)} fixed at {shown(each.value, 15).typeset}"
        for each in fit.parameters
        if each.fixed
    ]
    what = "The formula" if named.result.data.request.formula else model.printed
    how = f"{what} was fitted by {method_of(named)}{', with ' + listing(fixed) if fixed else ''}."
    has_errors = any(each.standard_error > 0 for each in fit.parameters)
    return joined([how, "± is one standard error." if has_errors else ""])


def quoted(named: NamedFit, symbol: str, estimate: Estimate, *more: str) -> str:
    """Such as "Km = 0.064 ± 0.008 (95% interval 0.047 to 0.086, n = 12)"."""
    return f"{symbol} = {plus_minus(estimate)}{bracketed(interval(estimate, named.level), *more)}"


def _size(named: NamedFit) -> str:
    return f"n = {named.fit.sample.size:,}"


def _slope(named: NamedFit, line: LineFit) -> str:
    slope, step = _per_step(named, line.slope)
    unit = f" {unit}" if (unit := named.result.model_columns[-1].unit) else ""
    if slope.value == 0 == slope.standard_error:
        return f"{named.response} does not change with {named.predictor} ({_size(named)})."
    if slope.low <= 0 <= slope.high:
        details = bracketed(interval(slope, named.level), _size(named))
        return (
            f"The data show no clear trend in {named.response} with {named.predictor}: "
            f"the slope is {plus_minus(slope)}{unit} {step}{details}."
        )
    if slope.value < 0:
        slope = _scaled(slope, -1)
    verb = "rises" if line.slope.value > 0 else "falls"
    details = bracketed(interval(slope, named.level), _size(named))
    return f"{named.response} {verb} by {plus_minus(slope)}{unit} {step}{details}."


def _per_step(named: NamedFit, slope: Estimate) -> tuple[Estimate, str]:
    """A series of a year or more has its slope by the year, unless another unit was chosen."""
    column = named.result.model_columns[0]
    if column.date_origin is None:
        return slope, f"per {column.unit or 'unit'} of {named.predictor}"
    days = column.values.max() - column.values.min()
    if column.time_unit == "days" and days >= _YEAR.days:
        return _scaled(slope, _YEAR / column.time_step), "per year"
    return slope, f"per {column.time_unit.removesuffix('s')}"


def _scaled(estimate: Estimate, factor: float) -> Estimate:
    low, high = sorted([estimate.low * factor, estimate.high * factor])
    error = estimate.standard_error * abs(factor)
    return replace(
        estimate, value=estimate.value * factor, standard_error=error, low=low, high=high
    )


def _intercept(named: NamedFit, line: LineFit) -> str:
    r_squared = line.statistics.r_squared
    parts = [] if line.intercept.fixed else [f"The intercept is {plus_minus(line.intercept)}"]
    if not (isinstance(line, RobustLine) or isnan(r_squared)):
        parts.append(f"R² = {near_one(r_squared, 3).typeset}")
    return f"{', and '.join(parts)}." if parts else ""


def _trend_test(named: NamedFit) -> str:
    if not (test := named.fit.finding(MannKendall)) or isnan(test.p):
        return ""
    verdict = "finds a trend" if test.p < named.significance else "finds no clear trend"
    figures = bracketed(f"τ = {shown(test.tau, 2).typeset}", p_is(test.p, named.significance))
    return f"The Mann-Kendall test {verdict}{figures}."


def _comparison(named: NamedFit, line: LineFit, agreement: Agreement) -> str:
    def bias(kind: str, verdict: str, symbol: str, estimate: Estimate, *more: str) -> str:
        claim = {
            "none": f"no evidence of a {kind} bias",
            "unknown": f"too little to judge a {kind} bias by",
        }.get(verdict, f"a {kind} bias, {named.response} reading {verdict}")
        value = f"{symbol} {plus_minus(estimate)}"
        return claim + bracketed(value, interval(estimate, named.level), *more)

    mean, low, high = (
        to_uncertainty(value, agreement.standard_deviation).typeset
        for value in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    return (
        f"There is {bias('constant', agreement.constant_bias, 'intercept', line.intercept)}, and "
        f"{bias('proportional', agreement.proportional_bias, 'slope', line.slope)}. "
        f"{named.response} − {named.predictor} averages {mean}, with {named.level} limits of "
        f"agreement from {low} to {high} ({_size(named)})."
    )


def _share_explained(named: NamedFit) -> str:
    statistics = named.fit.statistics
    if not statistics.r_squared >= 0:
        return f"The model accounts for none of the variance in {named.response} ({_size(named)})."
    share = f"{100 * float(near_one(statistics.r_squared, 2).text):.15g}%"
    return f"The model accounts for {share} of the variance in {named.response} ({_size(named)})."


def _terms(named: NamedFit) -> str:
    free = [each for each in named.fit.parameters[1:] if not each.fixed]
    if not named.terms and free:
        return f"Its highest term has {quoted(named, named.symbol(free[-1].name), free[-1])}."
    return ""


def _parameters(named: NamedFit) -> str:
    free = [each for each in named.fit.parameters if not each.fixed]
    known = [each for each in free if _is_determined(each)]
    unknown = [named.symbol(each.name) for each in free if not _is_determined(each)]
    doubt = f"The data do not determine {listing(unknown)}" if unknown else ""
    if not known:
        return f"{doubt} ({_size(named)})." if doubt else _share_explained(named)
    if len(known) > 2 * _MOST_QUOTED:
        return joined([_share_explained(named), doubt and f"{doubt}."])
    return joined([_listed(named, known), doubt and f"{doubt}."])


def _listed(named: NamedFit, estimates: Sequence[Estimate]) -> str:
    if len(estimates) > _MOST_QUOTED:
        brief = [f"{named.symbol(each.name)} = {plus_minus(each)}" for each in estimates]
        return f"{listing(brief, len(brief))} ({_size(named)})."
    *others, last = estimates
    parts = [quoted(named, named.symbol(each.name), each) for each in others]
    return listing([*parts, quoted(named, named.symbol(last.name), last, _size(named))]) + "."


def _is_determined(estimate: Estimate) -> bool:
    """An estimate with no interval at all, as from an exact fit, counts as determined."""
    return all(isfinite(end) or isnan(end) for end in (estimate.low, estimate.high))
