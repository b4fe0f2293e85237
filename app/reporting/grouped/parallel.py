"""How groups of straight lines differ: first in slope, and if they are parallel, in height."""

from collections.abc import Iterator, Sequence
from math import isnan

from ...analysis.grouping.result import HEIGHT
from ...fitting.fit import Estimate
from ...inference.claims import Claim
from ..phrases import plus_minus
from ..single.named import ParameterRow
from .narrative import GroupNarrative


class LineGroupNarrative(GroupNarrative):
    """Tells the same as an analysis of covariance."""

    noun = "line"

    def chief_first(self, names: Sequence[str]) -> Sequence[str]:
        """Return the slope first. It is a rate, and is wanted far more often than the intercept."""
        return names[::-1]

    def column_name(self, row: ParameterRow) -> str:
        return row.meaning.capitalize() if row.meaning.isalpha() else row.label

    def parameters_that_differ(self) -> Iterator[str]:
        line, claims = self.named.fit, self.result.claims
        among = f" {self.among(self.result.fitted)}"
        slopes = claims.find("differs", line.slope.name)
        if slopes and slopes.p < self.named.significance:
            yield f"The slopes differ{among}{self.test(slopes)}."
            yield self.gap(line.slope.name)
            return
        if slopes and not isnan(slopes.p):
            yield f"There is no evidence that the slopes differ{among}{self.test(slopes)}."
            among = ""
        heights = claims.find("differs", line.intercept.name)
        assert heights
        yield f"With one slope, the heights differ{among}{self.test(heights)}."
        yield self.gap(line.intercept.name)

    def difference(self, size: Estimate, is_lower: bool, one: str, other: str) -> str:
        line = self.named.fit
        if size.name != HEIGHT and line.slope.name not in self.result.shared:
            return super().difference(size, is_lower, one, other)
        amount = plus_minus(size) + self.named.unit(line.intercept.name)
        return f"{other} lies {amount} {'below' if is_lower else 'above'} {one}"

    def chief_mean(self, names: Sequence[str]) -> tuple[str, str]:
        slope = self.named.fit.slope.name
        return (slope, "slope") if slope in names else super().chief_mean(names)


class GlmGroupNarrative(GroupNarrative):
    """Tells whether curves that are straight on their link's scale are parallel there."""

    nested_tests = "likelihood-ratio"

    def about_allowance(self, tests: str) -> str:
        return "Tests are F tests of the deviance, over the dispersion of all groups."

    def in_what(self, whole: Claim) -> Iterator[str]:
        result, potency = self.result, self.result.model.potency
        names = [name for name in self.named.fit.values if name.startswith("beta")]
        if len(names) != 1:
            yield from super().in_what(whole)
            return
        yield f"The curves differ {self.among(result.fitted)}{self.test(whole)}."
        slopes = result.claims.find("differs", names[0])
        they = "They" if len(result.with_effect) == len(result.fitted) else "Those with an effect"
        if slopes and slopes.p < self.named.significance:
            so = ", so no one relative potency holds" if potency else ""
            yield f"{they} are not parallel{self.test(slopes, briefly=True)}{so}."
            return
        if slopes and not isnan(slopes.p):
            yield f"{they} may be parallel{self.test(slopes, briefly=True)}."
        if potency or names[0] in result.shared:
            yield self.gap(potency or "alpha")
