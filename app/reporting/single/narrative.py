"""The heading and the summary of one fit. A summary asserts only what the result's claims hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import ClassVar, NamedTuple

import numpy as np

from ...fitting.fit import Estimate
from ...inference.conclusions.potency import POTENCY, PotencyLimit
from ...messages import listing
from ...rounding import near_one, to_digits
from ..dates import as_date
from ..equations import prose_equation
from ..phrases import bracketed, end_of, interval, is_determined, joined, p_is
from .named import NamedFit

MOST_WITH_INTERVALS = 3
"""A sentence with more intervals than this is too long to read."""
_MOST_LISTED = 8
"""With more parameters than this, the sentence gives R² in their place."""
_CAVEATS = {
    "not_converged": "The search did not settle, so a better fit may exist.",
    "lack_of_fit": "The data depart from this model by more than their replicates differ.",
    "curvature": "The data bend away from this model, so it is only a rough description.",
}


class Findings(NamedTuple):
    """What a summary says of the fit, with the part that may be left out kept apart."""

    chief: str
    lesser: str = ""
    """It gives way to any quantity that the user asked for."""


@dataclass(frozen=True)
class Narrative:
    """Tells a curve by the parameters that sum it up. Other kinds of fit have subclasses."""

    named: NamedFit
    """The fit, which for a summary has the errors that can be trusted."""

    has_exact_intervals: ClassVar[bool] = False
    """Whether a difference between two such fits has an interval that is no approximation."""

    def heading(self) -> str:
        """Return what stands above the result."""
        return self.equation()

    def equation(self) -> str:
        """Return the fitted equation, for reading."""
        return self.named.equation.in_names(self.named.variables)

    def model_in_symbols(self) -> str:
        """Return the equation with the parameters' symbols in place of their values."""
        named = self.named
        return prose_equation(named.fit.equations[0].expression, named.variables, named.symbols)

    def opening(self) -> str:
        """Return the words that open the line on the method, up to "by"."""
        named, model = self.named, self.named.result.model
        if named.result.data.formula:
            return f"{prose_equation(named.fit.equations[0].expression, named.variables)}, fitted"
        # A classic model goes unnamed, as its equation shows it.
        return "Fitted" if model.is_classic else f"{model.title}, {model.printed}, fitted"

    def summary(self) -> str:
        """Return the chief finding, then what was asked for or a lesser one, then any caveat."""
        if self.named.result.claims.fails("effect"):
            return joined(self.findings_without_effect())
        chief, lesser = self.findings()
        return joined([chief, self._asked_for() or lesser, self._caveat()])

    def findings(self) -> Findings:
        """Return what the fit found, given that it has an effect or is too small to tell."""
        return Findings(joined([self.parameters(), self.too_few_points()]))

    def findings_without_effect(self) -> Findings:
        """Return that the data show no effect, and quote nothing of the curve's shape."""
        named = self.named
        if named.fit.statistics.null_deviance == 0:
            chief = f"{named.response} does not vary ({named.size})."
        else:
            what = "model" if named.terms or named.variables[2:] else "curve"
            chief = (
                f"The {what} follows {named.response} no better than a flat line, so it shows no "
                f"clear effect of {either(named.variables[:-1])}{self.test_of_effect()}."
            )
        if POTENCY in named.result.model.quoted:
            has_no_blank = named.fit.sample.predictors[0].all()
            or_full = ", unless the lowest already has its full effect" if has_no_blank else ""
            inactive = f"The compound is inactive at these doses{or_full}, so no potency is given."
            return Findings(chief, inactive)
        return Findings(chief)

    def test_of_effect(self) -> str:
        """Return the effect's p-value, what it allows for and the sample's size, in brackets."""
        named, effect = self.named, self.named.result.claims.find("effect")
        assert effect
        return bracketed(p_is(effect.p, named.significance), named.allowance, named.size)

    def too_few_points(self) -> str:
        """Return a sentence if the effect could not be tested, and otherwise nothing."""
        effect = self.named.result.claims.find("effect")
        if not (effect and isnan(effect.p)):
            return ""
        points = self.points
        return f"There are too few {points} to tell whether this fit is better than a flat line."

    @property
    def points(self) -> str:
        """What there may be too few of."""
        return "independent points" if self.named.has_note("autocorrelation") else "points"

    def share_explained(self) -> str:
        """Return R² as a sentence."""
        named, r_squared = self.named, self.named.fit.statistics.r_squared
        if isnan(r_squared):
            return f"{named.response} does not vary ({named.size})."
        share = f"{100 * float(near_one(r_squared, 2).text):.15g}%" if r_squared > 1e-4 else "none"
        if 0.9999 < r_squared < 1:
            share = "over 99.99%"
        return f"The model accounts for {share} of the variance in {named.response} ({named.size})."

    def _asked_for(self) -> str:
        """Return a sentence with the derived quantities that the user typed, if there are any."""
        named = self.named
        asked = [row for row in named.derived if row.is_typed and not isnan(row.value)]
        parts = [quoted(named, row.label, row, named.allowance) for row in asked]
        return f"This gives {listing(parts, MOST_WITH_INTERVALS)}." if parts else ""

    def _caveat(self) -> str:
        named = self.named
        if named.fit.covariance.distribution.degrees_of_freedom == 0 and named.allowance:
            # Where that left no claim to test, the chief sentence has said so.
            has_claim = any(named.result.claims)
            return "Too few independent points are left to give any interval." if has_claim else ""
        if not named.allowance and named.has_note("autocorrelation"):
            return "Neighbouring points err alike, so these figures overstate the evidence."
        return next((text for code, text in _CAVEATS.items() if named.has_note(code)), "")

    def parameters(self) -> str:
        """Return the sentences that quote the parameters which sum up the model."""
        named, estimates = self.named, self.named.result.estimates
        if limit := named.result.potency_limit:
            return self._potency_as_limit(limit, estimates[POTENCY])
        free = [each.name for each in named.fit.parameters if not each.fixed]
        quotable = {name for name, each in estimates.items() if not each.fixed}
        leading = [name for name in named.result.model.quoted if name in quotable] or free
        known = [estimates[name] for name in leading if is_determined(estimates[name])]
        unknown = [n for n in dict.fromkeys([*free, *leading]) if not is_determined(estimates[n])]
        doubt = f"The data do not determine {listing([*map(named.symbol, unknown)])}"
        if not known:
            return f"{doubt} ({named.size})." if unknown else self.share_explained()
        found = self.share_explained() if len(known) > _MOST_LISTED else self._listed(known)
        return f"{found} {doubt}." if unknown else found

    def _potency_as_limit(self, limit: PotencyLimit, potency: Estimate) -> str:
        named = self.named
        unit, is_above = named.unit(POTENCY), limit.side == "above"
        beyond = f"{limit.side} {to_digits(limit.dose).typeset}{unit}"
        beyond += f", the {'highest' if is_above else 'lowest'} dose ({named.size})"
        near = potency.low if is_above else potency.high
        if near > limit.dose if is_above else near < limit.dose:
            return f"{named.symbol(POTENCY)} is {beyond}."
        reach = f"reaches {end_of(potency, near, briefly=True).typeset}{unit}"
        doubt = f"Its {named.level} interval {reach}." if 0 < near < np.inf else ""
        return joined([f"The best fit puts {named.symbol(POTENCY)} {beyond}.", doubt])

    def _listed(self, estimates: Sequence[Estimate]) -> str:
        named, about = self.named, (self.named.allowance, self.named.size)
        if len(estimates) > MOST_WITH_INTERVALS:
            brief = [f"{named.symbol(e.name)} = {named.amount(e)}" for e in estimates]
            return f"{listing(brief, len(brief))}{bracketed(*about)}."
        *others, last = estimates
        parts = [quoted(named, named.symbol(each.name), each) for each in others]
        return f"{listing([*parts, quoted(named, named.symbol(last.name), last, *about)])}."


class LinearNarrative(Narrative):
    """Tells the same of a model that is linear in its parameters."""

    has_exact_intervals = True

    def findings_without_effect(self) -> Findings:
        """Return that the data show no effect, but quote a lone coefficient, as in y = k·x.

        Its shape was given, and not found by a search among shapes.
        """
        chief, lesser = super().findings_without_effect()
        is_lone = len(self.named.fit.covariance.names) == 1
        return Findings(chief, self.parameters() if is_lone else lesser)


def quoted(named: NamedFit, symbol: str, estimate: Estimate, *more: str) -> str:
    """Return a phrase such as "Km = 0.064 ± 0.008 (95% interval 0.047 to 0.086, n = 12)"."""
    value, ends = named.amount(estimate), interval(estimate, named.level)
    if estimate.name in named.dated:
        value, ends = as_date(estimate, named.columns[0], named.level)
    if isnan(estimate.standard_error) and not ends and named.has_note("at_bound"):
        ends = "at a bound"
    return f"{symbol} = {value}{bracketed(ends, *more)}"


def either(names: Sequence[str]) -> str:
    """Return the names as a list that ends in "or"."""
    return " or ".join(listing(names).rsplit(" and ", 1))
