"""What a linear model of several terms found: its predictors' effects, or its optimum."""

from dataclasses import dataclass
from math import isnan

from ...design.terms import Term
from ...fitting.parts import StationaryPoint
from ...inference.claims import Claim
from ...inference.conclusions.effect import kind_of_claim
from ...messages import listing
from ..content import words_of
from ..names import original_name
from ..phrases import bracketed, joined, p_is, scaled
from ..topics.terms import stationary_cells
from .line_sentences import per_natural_step, rate
from .named import NamedFit
from .narrative import MOST_WITH_INTERVALS, Findings, LinearNarrative, quoted


class PolynomialNarrative(LinearNarrative):
    """Tells the share explained, and then the coefficient of the highest power."""

    def findings(self) -> Findings:
        named, chief = self.named, joined([self.share_explained(), self.too_few_points()])
        if not (free := [each for each in named.fit.parameters[1:] if not each.fixed]):
            return Findings(chief)
        highest = quoted(named, named.symbol(free[-1].name), free[-1], named.allowance)
        return Findings(chief, f"Its highest term has {highest}.")


class TermNarrative(LinearNarrative):
    """Tells the share explained, and then the terms that matter."""

    def findings(self) -> Findings:
        if doubt := self.too_few_points():
            return Findings(joined([self.share_explained(), doubt]))
        return Findings(self.share_explained(), self.details())

    def details(self) -> str:
        """Return the sentence that follows the share explained."""
        named, tested = self.named, tested_terms(self.named)
        are_slopes = all(claim.kind == "trend" for _, claim in tested)
        if are_slopes and len(tested) == len(named.result.data.design.terms) <= MOST_WITH_INTERVALS:
            return self._slopes([claim for _, claim in tested])
        level = named.significance
        found = [f"{term.label} ({p_is(c.p, level)})" for term, c in tested if c.p < level]
        others = [term.label for term, claim in tested if claim.p >= level]
        if not found:
            return "No term has a clear effect by itself." if others else ""
        doubt = f", but none for {listing(others)}" if others else ""
        return f"There is evidence for {listing(found)}{doubt}{bracketed(named.allowance)}."

    def _slopes(self, claims: list[Claim]) -> str:
        named, effects, unclear = self.named, [], []
        for index, (claim, slope) in enumerate(zip(claims, named.fit.parameters[1:], strict=True)):
            column = named.columns[index]
            if claim.p < named.significance:
                verb, sign = ("rises", 1) if slope.value > 0 else ("falls", -1)
                size = per_natural_step(scaled(slope, sign), column)
                effects.append(f"{verb} by {rate(named, size, column)}")
            else:
                unclear.append(named.variables[index])
        if unclear:
            effects.append(f"shows no clear change with {' or '.join(unclear)}")
        held = "With the others held fixed, it" if claims[1:] else "It"
        return f"{held} {listing(effects)}{bracketed(named.allowance)}."


@dataclass(frozen=True)
class SurfaceNarrative(TermNarrative):
    """Tells the optimum of a second-order surface, or else why it has none."""

    point: StationaryPoint

    def details(self) -> str:
        point, claims = self.point, self.named.result.claims
        if claims.holds("saddle"):
            return (
                "The surface is a saddle, which rises one way and falls another: it has no optimum."
            )
        if claims.holds("optimum"):
            names = map(original_name, self.named.result.data.design.columns)
            *places, height = map(words_of, stationary_cells(self.named, point))
            where = listing([f"{name} = {x}" for name, x in zip(names, places, strict=True)])
            return f"The fitted surface has a {point.kind} of {height} at {where}."
        if point.kind != "saddle" and (point.extrapolated or isnan(sum(point.x) + point.y)):
            reason = "levels off only outside the data"
        else:
            reason = "does not clearly curve in every direction"
        return joined([super().details(), f"No optimum is established: the surface {reason}."])


def tested_terms(named: NamedFit) -> list[tuple[Term, Claim]]:
    """Return each term that has a free coefficient, with the claim that it has an effect."""
    claims, terms = named.result.claims, named.result.data.design.terms
    return [(term, c) for term in terms if (c := claims.find(kind_of_claim(term), term.name))]
