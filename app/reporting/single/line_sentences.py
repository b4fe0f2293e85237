"""What a straight line found: a slope, a trend, or how two methods of measurement agree."""

from dataclasses import dataclass
from math import isnan

import numpy as np

from ...fitting.fit import Estimate
from ...fitting.parts import Agreement, MannKendall
from ...inference.claims import Claim
from ...inference.prediction import band
from ...reading import Column
from ...rounding import near_one, to_digits, to_uncertainty
from ..dates import natural_step
from ..phrases import agreeing_interval, bracketed, interval, p_is, plus_minus, scaled
from ..units import unit_of
from .named import NamedFit
from .narrative import Findings, LinearNarrative

_SPANS = {"year", "month", "week", "day", "hour", "minute", "second"}


class LineNarrative(LinearNarrative):
    """Tells whether y has a trend, with its slope, and then the intercept and R²."""

    def opening(self) -> str:
        return super().opening() if self.named.result.data.formula else "Fitted"

    def findings(self) -> Findings:
        named, line = self.named, self.named.fit
        if not (trend := named.result.claims.find("trend", line.slope.name)):  # It is fixed.
            return super().findings()
        y, x, column = named.response, named.predictor, named.columns[0]
        slope = per_natural_step(line.slope, column)
        if line.statistics.null_deviance == 0 and slope.value == 0:
            return Findings(f"{y} does not change with {x} ({named.size}).")
        if isnan(trend.p):
            return Findings(
                f"The line has a slope of {rate(named, slope, column)} ({named.size}), but there "
                f"are too few {self.points} to tell whether that is a trend.",
                self._intercept(),
            )
        holds = trend.p < named.significance
        if holds and slope.value == 0:
            opening = f"{y} has a trend with {x}, though the slope is"
        elif holds:
            opening = f"{y} {'rises' if slope.value > 0 else 'falls'} by"
            slope = scaled(slope, 1 if slope.value > 0 else -1)
        else:
            opening = f"The data show no clear trend in {y} with {x}: the slope is"
        ends = agreeing_interval(slope, named.level, holds)
        if holds and slope.low < slope.high and 0 in (slope.low, slope.high):
            ends = f"{interval(slope, named.level)}, which ends at 0 because of ties"
        details = bracketed(ends, named.allowance, named.size)
        return Findings(f"{opening} {rate(named, slope, column)}{details}.", self.beside(trend))

    def beside(self, trend: Claim) -> str:
        """Return the sentence that follows the trend."""
        return self._intercept()

    def goodness(self) -> list[str]:
        """Return the phrases on how closely the line fits."""
        r_squared = self.named.fit.statistics.r_squared
        return [] if isnan(r_squared) else [f"R² = {near_one(r_squared, 3).typeset}"]

    def _intercept(self) -> str:
        intercept, parts = self.named.fit.intercept, self.goodness()
        # With dates, the intercept only reflects where the count starts.
        if not (intercept.fixed or any(column.date_origin for column in self.named.columns)):
            parts.insert(0, f"The intercept is {plus_minus(intercept)}")
        return f"{', and '.join(parts)}." if parts else ""


class RobustNarrative(LineNarrative):
    """A robust line is meant to miss the wild points, so its R² is not told."""

    def goodness(self) -> list[str]:
        return []


@dataclass(frozen=True)
class MannKendallNarrative(RobustNarrative):
    """The sentences on Sen's slope, whose trend the Mann-Kendall test decides."""

    test: MannKendall

    def beside(self, trend: Claim) -> str:
        level = self.named.significance
        verdict = "finds a trend" if trend.p < level else "finds none"
        figures = bracketed(f"τ = {to_digits(self.test.tau, 2).typeset}", p_is(trend.p, level))
        return f"The Mann-Kendall test {verdict}{figures}."


@dataclass(frozen=True)
class AgreementNarrative(LineNarrative):
    """Tells which method of measurement reads higher, if either, and how well they agree."""

    agreement: Agreement

    def findings(self) -> Findings:
        named, agreement, p = self.named, self.agreement, self.agreement.bias_p
        holds = p < named.significance
        between = f"a bias between {named.response} and {named.predictor}"
        if isnan(p):
            verdict = f"There are too few points to tell whether there is {between}"
        else:
            verdict = self._which_reads_higher() if holds else f"There is no evidence of {between}"
            verdict += bracketed(p_is(p, named.significance))

        def figure(estimate: Estimate, unbiased: float) -> str:
            # A bias may show in neither figure alone, but one that is denied must show in neither.
            ends = interval(estimate, named.level, unbiased)
            is_quoted = holds or estimate.low <= unbiased <= estimate.high
            return plus_minus(estimate) + bracketed(ends if is_quoted else "")

        mean, low, high = (
            to_uncertainty(value, agreement.standard_deviation).typeset
            for value in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
        )
        return Findings(
            f"{verdict}. The slope is {figure(named.fit.slope, 1)}, and the intercept is "
            f"{figure(named.fit.intercept, 0)}. {named.response} − {named.predictor} averages "
            f"{mean}, with {named.level} limits of agreement from {low} to {high} ({named.size})."
        )

    def _which_reads_higher(self) -> str:
        """Return the direction of a bias, from the line's band at the two ends of the data."""
        line, new, old = self.named.fit, self.named.response, self.named.predictor
        x = line.sample.predictors[0]
        ends = np.array([x.min(), x.max()])
        limits = band(line, [ends])
        low, high = (
            "higher" if above else "lower" if below else ""
            for above, below in zip(limits.mean_low > ends, limits.mean_high < ends, strict=True)
        )
        if low and low == high:
            return f"{new} reads {low} than {old} over the whole range"
        if low and high:
            return f"{new} reads {low} than {old} at low levels, and {high} at high levels"
        if low or high:
            where = "low" if low else "high"
            return f"{new} reads {low or high} than {old}, most clearly at {where} levels"
        usual = "higher" if np.median(line.fitted - x) > 0 else "lower"
        return f"{new} reads {usual} than {old} on the whole"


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
