"""What a generalized linear model found, in odds ratios, rate ratios or lethal doses."""

from dataclasses import dataclass

from ...analysis.inputs import counts_of, event_of, sizes_of
from ...design.terms import Term
from ...design.transforms import name_of
from ...fitting.fit import Glm
from ...formula.expression import Indicator
from ...inference.claims import Claim
from ...messages import counted, listing
from ...rounding import percent, to_digits
from ..equations import prose_equation
from ..phrases import bracketed, capitalized, is_determined, joined, p_is
from ..ratios import ratio_of, ratio_text
from .narrative import MOST_WITH_INTERVALS, Findings, Narrative, either, quoted
from .term_sentences import tested_terms


@dataclass(frozen=True)
class GlmNarrative(Narrative):
    """Tells which terms change the mean, and by what ratio."""

    glm: Glm

    def equation(self) -> str:
        """Return the linear predictor, which is plainer than the mean that the copies give."""
        named, right = self.named, self.named.equation.with_values(self.glm.linear_predictor)
        *predictors, mean = named.variables
        if natural := named.fit.values.get("natural"):
            mean = f"({mean} − {natural:.4g})/{1 - natural:.4g}"
        return prose_equation(right, [*predictors, f"{self.glm.family.link.symbol}({mean})"])

    def model_in_symbols(self) -> str:
        (*predictors, mean), symbols = self.named.variables, self.named.symbols
        if natural := symbols.get("natural"):
            mean = f"({mean} − {natural})/(1 − {natural})"
        names = [*predictors, f"{self.glm.family.link.symbol}({mean})"]
        return prose_equation(self.glm.linear_predictor, names, symbols)

    def opening(self) -> str:
        return f"{self.named.result.model.title}, fitted"

    def findings(self) -> Findings:
        firth = "These are Firth’s estimates." if self.glm.is_separated else ""
        return Findings(joined([self.effects(), firth]))

    def findings_without_effect(self) -> Findings:
        return self.findings()

    @property
    def size(self) -> str:
        return self.named.size

    @property
    def subject(self) -> str:
        """A phrase such as "the mean of breaks"."""
        dataset = self.named.result.dataset
        return f"the {'rate' if sizes_of(dataset) else 'mean'} of {name_of(counts_of(dataset))}"

    def verb(self, stem: str) -> str:
        """Return the verb in the form that agrees with the `subject`."""
        return "is" if stem == "be" else f"{stem}s"

    def effects(self) -> str:
        """Return the sentences on what changes the response."""
        named, level, tested = self.named, self.named.significance, tested_terms(self.named)
        terms, about = named.result.data.design.terms, (named.allowance, self.size)
        found = [(term, claim) for term, claim in tested if claim.p < level]
        unclear = either([term.label for term, claim in tested if not claim.p < level])
        if not tested:
            return f"Every slope is fixed, so nothing is tested{bracketed(self.size)}."
        if not found and named.result.claims.holds("effect"):
            return (
                f"Together the terms affect {self.subject}, but none has a clear effect by itself"
                f"{bracketed(*about)}."
            )
        if not found:
            ratio = self._ratio(terms[0], holds=False) if len(terms) == 1 else ""
            details = bracketed(ratio, p_is(min(claim.p for _, claim in tested), level), *about)
            return f"The data show no clear effect of {unclear} on {self.subject}{details}."
        doubt = f"There is no clear effect of {unclear}." if unclear else ""
        if len(found) > MOST_WITH_INTERVALS or not all(_acts_alone(t, terms) for t, _ in found):
            effects = [f"{term.label} ({p_is(claim.p, level)})" for term, claim in found]
            said = f"{self.subject} {self.verb('depend')} on {listing(effects)}"
            return joined([f"{capitalized(said)}; {', '.join(filter(None, about))}.", doubt])
        *others, last = found
        effects = [self._effect(*each) for each in others] + [self._effect(*last, *about)]
        held = "With the other terms held fixed, " if terms[1:] else ""
        return joined([capitalized(f"{held}{self.subject} {listing(effects)}."), doubt])

    def _effect(self, term: Term, claim: Claim, *more: str) -> str:
        """Return a phrase such as "rise with Age (odds ratio 1.04 for each unit, …)"."""
        first, *others = term.coefficients
        rises = self.named.fit.values[first.name] > 0
        if others:
            said = f"{self.verb('depend')} on {term.label}"
        elif isinstance(first.expression, Indicator):
            said = f"{self.verb('be')} {'higher' if rises else 'lower'} for {first.label}"
        else:
            said = f"{self.verb('rise' if rises else 'fall')} with {term.label}"
        ratio = self._ratio(term, holds=True)
        return said + bracketed(ratio, p_is(claim.p, self.named.significance), *more)

    def _ratio(self, term: Term, *, holds: bool) -> str:
        """Return the ratio of a term that has one coefficient, with its interval if that agrees."""
        (first, *others), name = term.coefficients, self.glm.family.ratio_name
        if others or not name:
            return ""
        ratio = ratio_of(self.named.result.estimates[first.name])
        value, low, high = (
            ratio_text(each, ratio).typeset for each in (ratio.value, ratio.low, ratio.high)
        )
        step = "" if isinstance(first.expression, Indicator) else f" per {self._unit(term)}"
        agrees = (ratio.low > 1 or ratio.high < 1) == holds
        ends = f", {self.named.level} interval {low} to {high}" if agrees else ""
        return f"{name} {value}{step}{ends}"

    def _unit(self, term: Term) -> str:
        pairs = zip(self.named.result.data.design.predictors, self.named.columns, strict=False)
        column = next((column for each, column in pairs if each.label == term.label), None)
        if column and column.date_origin:
            return column.time_unit.removesuffix("s")
        return (column.unit if column and not column.is_percent else "") or "unit"


class OutcomeNarrative(GlmNarrative):
    """Tells the same of outcomes that are yes or no."""

    @property
    def size(self) -> str:
        """The size of the sample, which for counts out of totals is not the number of rows."""
        sample = self.named.fit.sample
        if sample.sizes is None:
            return self.named.size
        return f"{sample.sizes.sum():,.0f} subjects in {counted(sample.size, 'row')}"

    @property
    def subject(self) -> str:
        what = "odds" if self.glm.family.ratio_name else "probability"
        return f"the {what} of {event_of(self.named.result.dataset)}"

    def verb(self, stem: str) -> str:
        if not self.glm.family.ratio_name:
            return super().verb(stem)
        return "are" if stem == "be" else stem  # Odds are plural.


class DoseNarrative(OutcomeNarrative):
    """Tells the lethal doses."""

    def effects(self) -> str:
        named, result, fit = self.named, self.named.result, self.named.fit
        trend = result.claims.find("trend", "beta")
        if trend and (result.claims.fails("trend", "beta") or result.claims.fails("effect")):
            details = bracketed(p_is(trend.p, named.significance), named.allowance, self.size)
            return (
                f"{capitalized(event_of(result.dataset))} shows no clear change with "
                f"{named.predictor}{details}, so these doses give no LD50."
            )
        half, most = (result.estimates[name] for name in result.model.quoted)
        doses = fit.sample.predictors[0][fit.sample.predictors[0] > 0]
        if is_determined(half):
            ld90 = quoted(named, "LD90", most, named.allowance, self.size)
            sentences = [f"{quoted(named, 'LD50', half)} and {ld90}."]
        else:
            about = f"{to_digits(half.value, 2).typeset}{named.unit(half.name)}"
            sentences = [f"LD50 is about {about}, but the data set no limits to it ({self.size})."]
        if not doses.min() <= half.value <= doses.max():
            sentences.append("LD50 lies outside the doses tested, so it is an extrapolation.")
        if fit.slope.value < 0:
            sentences.append("The response falls with the dose, so y may be counting survivors.")
        if natural := fit.values.get("natural"):
            share = percent(100 * natural).typeset
            sentences.append(f"These allow for a natural response of {share}%, with no dose.")
        return joined(sentences)


def _acts_alone(term: Term, terms: tuple[Term, ...]) -> bool:
    """Return whether a term is no power or product, and is in none."""
    bases = {base for base, _ in term.factors}
    is_alone = not any(bases & dict(other.factors).keys() for other in terms if other is not term)
    return is_alone and [power for _, power in term.factors] == [1]
