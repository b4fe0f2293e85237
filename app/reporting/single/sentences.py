"""What one fit found, in a sentence or two that claim no more than the data show."""

from collections.abc import Sequence
from math import isnan

from ...design.term_tests import term_tests
from ...fitting.fit import Estimate
from ...formula.expression import Variable
from ...messages import listing
from ..content import words_of
from ..dates import as_date
from ..names import original_name
from ..phrases import bracketed, interval, is_determined, joined, p_is, plus_minus, scaled
from ..rounding import near_one
from .findings import stationary_cells
from .line_sentences import (
    agreement_sentences,
    per_natural_step,
    rate,
    second_sentence,
    slope_sentence,
)
from .named import NamedFit

_MOST_WITH_INTERVALS, _MOST_LISTED = 3, 8
_CAVEATS = {
    "not_converged": "The search did not settle, so a better fit may exist.",
    "lack_of_fit": "The data depart from this model by more than their replicates differ.",
    "curvature": "The data bend away from this model, so it is only a rough description.",
}


def fit_summary(named: NamedFit) -> str:
    """The chief finding; then what was asked for, a caveat or a lesser finding."""
    fit, model = named.trusted, named.result.model
    if agreement := fit.agreement:
        chief, lesser = agreement_sentences(named, fit, agreement), ""
    elif fit.is_line and not fit.slope.fixed:
        chief, lesser = slope_sentence(named, fit), second_sentence(named, fit)
    elif named.terms:
        chief, lesser = _share_explained(named), _stationary(named) or _terms(named)
    elif model.is_classic and model.has_open_terms:
        chief, lesser = _share_explained(named), _highest_term(named)
    else:
        chief, lesser = _parameters(named), ""
    caveat = next((text for code, text in _CAVEATS.items() if named.has_note(code)), "")
    if asked := _asked_for(named):
        lesser = asked
    elif caveat and named.is_line and not (fit.is_linear or fit.agreement or fit.mann_kendall):
        lesser = ""
    if not named.allowance and named.has_note("autocorrelation"):
        caveat = "Neighbouring points err alike, so these figures overstate the evidence."
    return joined([chief, lesser, caveat])


def _quoted(named: NamedFit, symbol: str, estimate: Estimate, *more: str) -> str:
    """Such as "Km = 0.064 ± 0.008 (95% interval 0.047 to 0.086, n = 12)"."""
    value, ends = plus_minus(estimate) + named.unit(estimate.name), interval(estimate, named.level)
    if estimate.name in named.dated:
        value, ends = as_date(estimate, named.columns[0], named.level)
    if isnan(estimate.standard_error) and named.has_note("at_bound"):
        ends = "at a bound"
    return f"{symbol} = {value}{bracketed(ends, *more)}"


def _derived(named: NamedFit) -> dict[str, Estimate]:
    """By name, from the trusted fit."""
    return {each.name: each for each in named.result.sound_derived or named.result.derived}


def _asked_for(named: NamedFit) -> str:
    asked = [each for each in named.result.derived if not (each.is_declared or isnan(each.value))]
    trusted = _derived(named)
    parts = [_quoted(named, each.symbol, trusted[each.name], named.allowance) for each in asked]
    return f"This gives {listing(parts, _MOST_WITH_INTERVALS)}." if parts else ""


def _share_explained(named: NamedFit) -> str:
    r_squared = named.fit.statistics.r_squared
    if isnan(r_squared):
        return f"{named.response} does not vary ({named.size})."
    share = f"{100 * float(near_one(r_squared, 2).text):.15g}%" if r_squared > 1e-4 else "none"
    if 0.9999 < r_squared < 1:
        share = "over 99.99%"
    return f"The model accounts for {share} of the variance in {named.response} ({named.size})."


def _highest_term(named: NamedFit) -> str:
    free = [each for each in named.trusted.parameters[1:] if not each.fixed]
    if not free:
        return ""
    highest = _quoted(named, named.symbol(free[-1].name), free[-1], named.allowance)
    return f"Its highest term has {highest}."


def _stationary(named: NamedFit) -> str:
    point = named.fit.stationary_point
    # Beyond the reach of a transform, it has no place or height in the original units.
    if not point or any(map(isnan, (*point.x, point.y))):
        return ""
    design = named.result.data.design
    *places, height = map(words_of, stationary_cells(named, point))
    where = listing(
        [f"{original_name(c)} = {x}" for c, x in zip(design.columns, places, strict=True)]
    )
    what = "a saddle point" if point.kind == "saddle" else f"a {point.kind}"
    doubt = ", outside the data" if point.extrapolated else ""
    return f"The fitted surface has {what} of {height} at {where}{doubt}."


def _terms(named: NamedFit) -> str:
    result, fit = named.result, named.trusted
    terms = result.data.design.terms
    are_plain = all(isinstance(term.coefficients[0].expression, Variable) for term in terms)
    slopes = fit.parameters[1:]
    if are_plain and len(terms) <= _MOST_WITH_INTERVALS and all(s.low < s.high for s in slopes):
        is_clear = [not slope.low <= 0 <= slope.high for slope in slopes]
        effects = [_effect(named, slope, i) for i, slope in enumerate(slopes) if is_clear[i]]
        if unclear := [named.variables[i] for i, clear in enumerate(is_clear) if not clear]:
            effects.append(f"shows no clear change with {' or '.join(unclear)}")
        held = "With the others held fixed, it" if terms[1:] else "It"
        return f"{held} {listing(effects)}{bracketed(named.allowance)}."
    tests = term_tests(terms, fit) if result.sound else result.term_tests
    level = named.significance
    found = [f"{t.term} ({p_is(t.p, level)})" for t in tests if t.p < level]
    others = [t.term for t in tests if t.p >= level]
    if not found:
        return "No term has a clear effect by itself." if others else ""
    doubt = f", but none for {listing(others)}" if others else ""
    return f"There is evidence for {listing(found)}{doubt}{bracketed(named.allowance)}."


def _effect(named: NamedFit, slope: Estimate, index: int) -> str:
    column = named.columns[index]
    verb, sign = ("rises", 1) if slope.value > 0 else ("falls", -1)
    return f"{verb} by {rate(named, per_natural_step(scaled(slope, sign), column), column)}"


def _parameters(named: NamedFit) -> str:
    free = {each.name: each for each in named.trusted.parameters if not each.fixed}
    available = free | _derived(named)
    leading = [name for name in named.result.model.quoted if name in available] or [*free]
    known = [(named.symbol(n), available[n]) for n in leading if is_determined(available[n])]
    unknown = [
        named.symbol(n)
        for n in {**free, **dict.fromkeys(leading)}
        if not is_determined(available[n])
    ]
    doubt = f"The data do not determine {listing(unknown)}" if unknown else ""
    if not known:
        return f"{doubt} ({named.size})." if doubt else _share_explained(named)
    found = _share_explained(named) if len(known) > _MOST_LISTED else _listed(named, known)
    return joined([found, doubt and f"{doubt}."])


def _listed(named: NamedFit, estimates: Sequence[tuple[str, Estimate]]) -> str:
    if len(estimates) > _MOST_WITH_INTERVALS:
        brief = [
            f"{symbol} = {plus_minus(each)}{named.unit(each.name)}" for symbol, each in estimates
        ]
        return f"{listing(brief, len(brief))}{bracketed(named.allowance, named.size)}."
    *others, last = estimates
    parts = [_quoted(named, *each) for each in others]
    return f"{listing([*parts, _quoted(named, *last, named.allowance, named.size)])}."
