"""What a fit of yes/no outcomes or counts found, in odds ratios, rate ratios or lethal doses."""

from ...analysis.inputs import counts_of, event_of, sizes_of
from ...design.terms import Term
from ...design.transforms import name_of
from ...formula.expression import Indicator
from ...inference.claims import Claim
from ...inference.conclusions.effect import kind_of_claim
from ...messages import counted, listing
from ...rounding import percent, shown
from ..phrases import bracketed, is_determined, joined, p_is
from ..ratios import ratio_kind, ratio_of, ratio_text
from .curve_sentences import MOST_WITH_INTERVALS, quoted
from .named import NamedFit


def count_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return the chief finding and a lesser one, or None for any other kind of fit."""
    if not named.fit.counts:
        return None
    chief = _terms(named) if named.terms else _doses(named)
    return joined([chief, "These are Firth’s estimates." * named.fit.counts.is_separated]), ""


def _size(named: NamedFit) -> str:
    """Return the size of the sample, which for counts out of totals is not the number of rows."""
    sample = named.fit.sample
    if named.fit.family.name != "binomial" or sample.sizes is None:
        return named.size
    return f"{sample.sizes.sum():,.0f} subjects in {counted(sample.size, 'row')}"


def _subject(named: NamedFit) -> str:
    """Return a phrase such as "the odds of Result = pass" or "the mean of breaks"."""
    dataset = named.result.dataset
    if named.fit.family.name == "binomial":
        return f"the {'odds' if ratio_kind(named) else 'probability'} of {event_of(dataset)}"
    return f"the {'rate' if sizes_of(dataset) else 'mean'} of {name_of(counts_of(dataset))}"


def _terms(named: NamedFit) -> str:
    claims, level = named.result.claims, named.significance
    terms = named.result.data.design.terms
    tested = [(term, c) for term in terms if (c := claims.find(kind_of_claim(term), term.name))]
    found = [(term, claim) for term, claim in tested if claim.p < level]
    unclear = listing([term.label for term, claim in tested if not claim.p < level])
    unclear, about = " or ".join(unclear.rsplit(" and ", 1)), (named.allowance, _size(named))
    if not tested:
        return f"Every slope is fixed, so nothing is tested{bracketed(_size(named))}."
    if not found and claims.holds("effect"):
        return (
            f"Together the terms affect {_subject(named)}, but none has a clear effect by itself"
            f"{bracketed(*about)}."
        )
    if not found:
        ratio = _ratio(named, *tested[0], holds=False) if len(terms) == 1 else ""
        details = bracketed(ratio, p_is(min(claim.p for _, claim in tested), level), *about)
        return f"The data show no clear effect of {unclear} on {_subject(named)}{details}."
    doubt = f"There is no clear effect of {unclear}." if unclear else ""
    if len(found) > MOST_WITH_INTERVALS or not all(_is_plain(term, terms) for term, _ in found):
        effects = [f"{term.label} ({p_is(claim.p, level)})" for term, claim in found]
        said = f"{_subject(named)} {_verb(named, 'depend')} on {listing(effects)}"
        return joined([f"{_capitalized(said)}{'; ' + ', '.join(filter(None, about))}.", doubt])
    *others, last = found
    effects = [_effect(named, *each) for each in others] + [_effect(named, *last, *about)]
    held = "With the other terms held fixed, " if terms[1:] else ""
    return joined([_capitalized(f"{held}{_subject(named)} {listing(effects)}."), doubt])


def _is_plain(term: Term, terms: tuple[Term, ...]) -> bool:
    """Return whether a term acts alone: it is no power or product, and is in none."""
    bases = {base for base, _ in term.factors}
    is_alone = not any(bases & dict(other.factors).keys() for other in terms if other is not term)
    return is_alone and [power for _, power in term.factors] == [1]


def _verb(named: NamedFit, stem: str) -> str:
    """Odds are plural."""
    is_plural = ratio_kind(named) == "odds ratio"
    return {"be": "are" if is_plural else "is"}.get(stem) or (stem if is_plural else f"{stem}s")


def _effect(named: NamedFit, term: Term, claim: Claim, *more: str) -> str:
    """Return a phrase such as "rise with Age (odds ratio 1.04 for each unit, …)"."""
    first, *others = term.coefficients
    rises = named.fit.values[first.name] > 0
    if others:
        said = f"{_verb(named, 'depend')} on {term.label}"
    elif isinstance(first.expression, Indicator):
        said = f"{_verb(named, 'be')} {'higher' if rises else 'lower'} for {first.label}"
    else:
        said = f"{_verb(named, 'rise' if rises else 'fall')} with {term.label}"
    ratio = _ratio(named, term, claim, holds=True)
    return said + bracketed(ratio, p_is(claim.p, named.significance), *more)


def _ratio(named: NamedFit, term: Term, claim: Claim, *, holds: bool) -> str:
    """Return the ratio of a term that has one coefficient, with its interval if that agrees."""
    first, *others = term.coefficients
    if others or not (kind := ratio_kind(named)):
        return ""
    ratio = ratio_of(next(each for each in named.trusted.parameters if each.name == first.name))
    value, low, high = (
        ratio_text(each, ratio).typeset for each in (ratio.value, ratio.low, ratio.high)
    )
    step = "" if isinstance(first.expression, Indicator) else f" per {_unit(named, term)}"
    agrees = (ratio.low > 1 or ratio.high < 1) == holds
    return f"{kind} {value}{step}" + f", {named.level} interval {low} to {high}" * agrees


def _unit(named: NamedFit, term: Term) -> str:
    pairs = zip(named.result.data.design.predictors, named.columns, strict=False)
    column = next((column for each, column in pairs if each.label == term.label), None)
    if column and column.date_origin:
        return column.time_unit.removesuffix("s")
    return (column.unit if column and not column.is_percent else "") or "unit"


def _doses(named: NamedFit) -> str:
    result, fit = named.result.with_sound_errors, named.trusted
    slope, trend = fit.parameters[1], result.claims.find("trend", "beta")
    if trend and (result.claims.fails("trend", "beta") or result.claims.fails("effect")):
        details = bracketed(p_is(trend.p, named.significance), named.allowance, _size(named))
        return (
            f"{_capitalized(event_of(result.dataset))} shows no clear change with "
            f"{named.predictor}{details}, so these doses give no LD50."
        )
    half, most = (result.estimates[name] for name in result.model.quoted)
    doses = fit.sample.predictors[0][fit.sample.predictors[0] > 0]
    if is_determined(half):
        found = [
            quoted(named, "LD50", half),
            quoted(named, "LD90", most, named.allowance, _size(named)),
        ]
        sentences = [f"{listing(found)}."]
    else:
        about = f"{shown(half.value, 2).typeset}{named.unit(half.name)}"
        sentences = [f"LD50 is about {about}, but the data set no limits to it ({_size(named)})."]
    if not doses.min() <= half.value <= doses.max():
        sentences.append("LD50 lies outside the doses tested, so it is an extrapolation.")
    if slope.value < 0:
        sentences.append("The response falls with the dose, so y may be counting survivors.")
    if natural := fit.values.get("natural"):
        share = percent(100 * natural).typeset
        sentences.append(f"These allow for a natural response of {share}%, with no dose.")
    return joined(sentences)


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]
