"""What a linear model of several terms found: its predictors' effects, or its optimum."""

from math import isnan

from ...fitting.fit import Estimate
from ...inference.claims import Claim
from ...inference.conclusions.effect import kind_of_claim
from ...messages import listing
from ...reading import Column
from ..content import words_of
from ..names import original_name
from ..phrases import bracketed, joined, p_is, scaled
from ..topics.terms import stationary_cells
from .curve_sentences import MOST_WITH_INTERVALS, quoted, share_explained, too_few_points
from .line_sentences import per_natural_step, rate
from .named import NamedFit


def term_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return the share explained, and then the optimum or the terms that matter."""
    if not named.terms:
        return None
    if doubt := too_few_points(named):
        return joined([share_explained(named), doubt]), ""
    return share_explained(named), _optimum(named) or joined([_terms(named), _no_optimum(named)])


def polynomial_sentences(named: NamedFit) -> tuple[str, str] | None:
    """Return the share explained, and then the coefficient of the highest power."""
    model = named.result.model
    if not (model.is_classic and model.has_open_terms):
        return None
    chief = joined([share_explained(named), too_few_points(named)])
    if not (free := [each for each in named.trusted.parameters[1:] if not each.fixed]):
        return chief, ""
    highest = quoted(named, named.symbol(free[-1].name), free[-1], named.allowance)
    return chief, f"Its highest term has {highest}."


def _optimum(named: NamedFit) -> str:
    point, claims = named.fit.stationary_point, named.result.claims
    if not (point and (claims.holds("optimum") or claims.holds("saddle"))):
        return ""
    if point.kind == "saddle":
        return "The surface is a saddle, which rises one way and falls another: it has no optimum."
    columns = named.result.data.design.columns
    *places, height = map(words_of, stationary_cells(named, point))
    where = listing([f"{original_name(c)} = {x}" for c, x in zip(columns, places, strict=True)])
    return f"The fitted surface has a {point.kind} of {height} at {where}."


def _no_optimum(named: NamedFit) -> str:
    if not (point := named.fit.stationary_point):
        return ""
    if point.kind != "saddle" and (point.extrapolated or isnan(sum(point.x) + point.y)):
        return "No optimum is established: the surface levels off only outside the data."
    return "No optimum is established: the surface does not clearly curve in every direction."


def _terms(named: NamedFit) -> str:
    claims, terms = named.result.claims, named.result.data.design.terms
    tested = [(term, c) for term in terms if (c := claims.find(kind_of_claim(term), term.name))]
    are_slopes = len(tested) == len(terms) and all(claim.kind == "trend" for _, claim in tested)
    if are_slopes and len(terms) <= MOST_WITH_INTERVALS:
        return _slopes(named, [claim for _, claim in tested])
    level = named.significance
    found = [f"{term.label} ({p_is(c.p, level)})" for term, c in tested if c.p < level]
    others = [term.label for term, claim in tested if claim.p >= level]
    if not found:
        return "No term has a clear effect by itself." if others else ""
    doubt = f", but none for {listing(others)}" if others else ""
    return f"There is evidence for {listing(found)}{doubt}{bracketed(named.allowance)}."


def _slopes(named: NamedFit, claims: list[Claim]) -> str:
    effects, unclear = [], []
    for index, (claim, slope) in enumerate(zip(claims, named.trusted.parameters[1:], strict=True)):
        if claim.p < named.significance:
            effects.append(_change(named, slope, named.columns[index]))
        else:
            unclear.append(named.variables[index])
    if unclear:
        effects.append(f"shows no clear change with {' or '.join(unclear)}")
    held = "With the others held fixed, it" if claims[1:] else "It"
    return f"{held} {listing(effects)}{bracketed(named.allowance)}."


def _change(named: NamedFit, slope: Estimate, column: Column) -> str:
    verb, sign = ("rises", 1) if slope.value > 0 else ("falls", -1)
    return f"{verb} by {rate(named, per_natural_step(scaled(slope, sign), column), column)}"
