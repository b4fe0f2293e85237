"""Whether the groups differ, in a plain sentence for each claim that was tested."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from typing import ClassVar

from ...analysis.grouping.result import Contrast, Group, GroupedFit, pair_subject
from ...fitting.fit import Estimate, Fit
from ...fitting.nested import FTest
from ...inference.claims import WHOLE, Claim
from ...inference.standard_errors import CLUSTER
from ...messages import counted, listing
from ...rounding import to_uncertainty
from ..names import group_name
from ..phrases import (
    agreeing_interval,
    bracketed,
    interval,
    is_determined,
    joined,
    p_is,
    scaled,
    tested,
    uncertainty_of,
)
from ..single.method_line import method_of
from ..single.named import NamedFit, ParameterRow
from ..single.narrative import Narrative

FEW_GROUPS = 4
"""Up to this many groups need no sorting, and have their details unfolded."""
_MOST_NAMED = 3
"""More groups than this are counted, and not named."""


@dataclass(frozen=True)
class GroupNarrative:
    """Tells how curves differ, parameter by parameter. Lines and counts have subclasses."""

    result: GroupedFit
    """The result, with the tests and the differences that can be trusted."""
    first: Narrative
    """The narrative of the group whose names and symbols stand for all."""

    noun: ClassVar[str] = "curve"
    nested_tests: ClassVar[str] = "extra-sum-of-squares"
    """What the tests are called where they compare the deviances of two models."""

    @property
    def named(self) -> NamedFit:
        return self.first.named

    @property
    def leads_with_means(self) -> bool:
        """Whether the groups are likely to be subjects or runs: many, and no screen of doses."""
        return len(self.result.with_effect) > FEW_GROUPS and not self.result.model.potency

    def summary(self) -> str:
        """Return how the groups differ, which are flat, and what they share."""
        result = self.result
        sentences = [*self._differences(), *self._flat_groups(), *self._means()]
        shared = [each for each in self.named.fit.parameters if each.name in result.shared]
        if shared and result.tests.whole and result.with_effect:
            sentences.append(f"For all groups, {listing([*map(self._value, shared)])}.")
        if failed := len(result.groups) - len(result.fitted):
            sentences.append(f"{counted(failed, 'group')} could not be fitted.")
        return joined(sentences)

    def method(self) -> str:
        """Return how the groups were fitted and tested."""
        result, whom = self.result, "each group"
        if result.shared:
            whom = f"all groups with one {listing([*map(self.named.symbol, result.shared)])}"
        how = f"{self.first.opening()} to {whom} by {method_of(self.named)}"
        tests = self._about_tests(result.tests.whole) if result.tests.whole else ""
        return joined([f"{how}; n = {result.pooled.size:,} in all.", tests])

    def about_allowance(self, tests: str) -> str:
        """Return the sentence on these tests, where they allow for a fault that was found."""
        return _corrected(tests)

    def chief_first(self, names: Sequence[str]) -> Sequence[str]:
        """Return the names of parameters in the order in which a table or a menu offers them."""
        return names

    def column_name(self, row: ParameterRow) -> str:
        """Return what a quantity is called when its values become the data of another fit."""
        return row.label

    def in_what(self, whole: Claim) -> Iterator[str]:
        """Yield in what the groups differ, given that their whole curves do."""
        result = self.result
        if any(claim.subject != WHOLE for claim in result.claims):
            yield from self.parameters_that_differ()
            return
        is_each_tested = any(result.claims.fails("differs", name) for name in self.named.fit.values)
        are_all_compared = is_each_tested and len(result.with_effect) == len(result.fitted)
        alone = ", though no one parameter clearly does" if are_all_compared else ""
        yield f"The {self.noun}s differ {self.among(result.fitted)}{self.test(whole)}{alone}."

    def parameters_that_differ(self) -> Iterator[str]:
        """Yield which parameters differ and which may not, and then by how much the first does."""
        result, symbol, level = self.result, self.named.symbol, self.named.significance
        claims = {each.subject: each for each in result.claims.tested if each.kind == "differs"}
        names = self.named.quoted_first(name for name in claims if name != WHOLE)
        first, *rest = (name for name in names if claims[name].p < level)
        yield f"{symbol(first)} differs {self.among(result.with_effect)}{self.test(claims[first])}."
        if others := [symbol(name) + self.test(claims[name], briefly=True) for name in rest]:
            yield f"So {'do' if rest[1:] else 'does'} {listing(others, len(others))}."
        alike = [name for name in names if claims[name].p >= level]
        if doubts := [f"{symbol(name)} does ({p_is(claims[name].p, level)})" for name in alike]:
            yield f"There is no evidence that {', or that '.join(doubts)}."
        yield self.gap(first)

    def test(self, claim: Claim, *, briefly: bool = False) -> str:
        """Return the claim's test in brackets, and unless `briefly` what it allows for."""
        assert claim.test
        allowance = self.result.allowance or self.result.fitted[0].result.fit.covariance.allowance
        statistic = tested(claim.test, self.result.claims.significance)
        return bracketed(statistic, "" if briefly else allowance)

    def among(self, groups: Sequence[Group]) -> str:
        """Return a phrase such as "between A and B" or "among the 12 groups"."""
        names = [self.name(group.name) for group in groups]
        if len(names) <= _MOST_NAMED:
            return f"{'between' if len(names) == 2 else 'among'} {listing(names)}"
        which = " with an effect" if len(names) < len(self.result.fitted) else ""
        return f"among the {len(names):,} groups{which}"

    def name(self, group: str) -> str:
        """Return a group's name as a sentence has it."""
        return group_name(self.result.data, group)

    def gap(self, name: str) -> str:
        """Return how far apart the groups are in a parameter that was found to differ."""
        result, reference = self.result, self.result.comparisons.reference
        if not all(is_determined(group.result.estimates[name]) for group in result.with_effect):
            return ""
        if len(result.fitted) > 2:
            return self._pairs_that_differ(name)
        ((other, gaps),) = result.comparisons.from_reference.items()
        potency = result.relative_potencies.get(other)
        if potency and (name == result.model.potency or potency.p < self.named.significance):
            ratio = self._in_words(gaps.ratios[potency.name], reference, other)
            return f"{ratio}, a relative potency of {self._times(potency)}{self._ends(potency, 1)}."
        is_height = gaps.height is not None and name == self.named.fit.intercept.name
        contrast = gaps.height if is_height else gaps.in_terms_of(name)
        return f"{self._in_words(contrast, reference, other)}." if contrast else ""

    def difference(self, size: Estimate, is_lower: bool, one: str, other: str) -> str:
        """Return a clause such as "Top is 4 ± 1 higher for B than for A"."""
        amount, way = self.named.amount(size), "lower" if is_lower else "higher"
        return f"{self.named.symbol(size.name)} is {amount} {way} for {other} than for {one}"

    def chief_mean(self, names: Sequence[str]) -> tuple[str, str]:
        """Return the quantity whose mean over the groups is told, and what follows "the mean"."""
        name = self.named.quoted_first(names)[0]
        return name, f"of {self.named.symbol(name)}"

    def _about_tests(self, whole: FTest) -> str:
        result, estimator = self.result, self.named.fit.covariance.estimator
        statistic = "χ²" if whole.df2 is None else "F"
        sound = result.sound.standard_errors if result.sound and result.allowance else ""
        if CLUSTER in (estimator, sound):
            return "Tests are Hotelling’s, from the errors by subject."
        if estimator not in ("usual", "scaled"):
            return _corrected(f"Wald {statistic} tests")
        tests = f"{self.nested_tests} {statistic} tests"
        return self.about_allowance(tests) if result.allowance else f"Tests are {tests}."

    def _differences(self) -> Iterator[str]:
        """Yield first whether the whole curves differ, and only if they do, in what."""
        result, whole = self.result, self.result.claims.find("differs")
        they_differ = f"the {self.noun}s differ {self.among(result.fitted)}"
        if whole and isnan(whole.p) and result.sound and result.sound.code == "autocorrelation":
            yield f"There are too few independent points to tell whether {they_differ}."
        elif whole is None or isnan(whole.p):
            yield self._untested()
        elif result.claims.holds("differs"):
            yield from self.in_what(whole)
        else:
            yield f"There is no evidence that {they_differ}{self.test(whole)}."

    def _pairs_that_differ(self, name: str) -> str:
        claims, level = self.result.claims, self.named.significance
        pairs = [
            (pair, claim)
            for pair in self.result.comparisons.pairs
            if (claim := claims.find("pair", pair_subject(name, pair))) and not isnan(claim.p)
        ]
        found = [(pair, claim.estimate) for pair, claim in pairs if claim.p < level]
        opening = f"Allowing for the {len(pairs)} pairs, " if pairs[1:] else ""
        if not found:
            return f"{opening}no one pair clearly differs." if opening else ""
        if len(found) > _MOST_NAMED:
            return f"{opening}{'all' if len(found) == len(pairs) else len(found)} of them differ."
        gaps = [self._in_words(gap, pair.first, pair.second) for pair, gap in found if gap]
        return f"{opening}{'; '.join(gaps)}."

    def _in_words(self, gap: Estimate, first: str, second: str) -> str:
        """Return a clause such as "Km for B is 2.1 times that for A (95% interval 1.6 to 2.7)"."""
        one, other = self.name(first), self.name(second)
        if isinstance(gap, Contrast) and gap.is_ratio:
            times = f"{self._times(gap)} times that for {one}{self._ends(gap, 1)}"
            return f"{self.named.symbol(gap.name)} for {other} is {times}"
        size = scaled(gap, -1 if gap.value < 0 else 1)
        return self.difference(size, gap.value < 0, one, other) + self._ends(size, 0)

    def _times(self, ratio: Estimate) -> str:
        return to_uncertainty(ratio.value, uncertainty_of(ratio), briefly=True).typeset

    def _ends(self, gap: Estimate, null: float) -> str:
        return bracketed(agreeing_interval(gap, self.named.level, True, null))

    def _means(self) -> Iterator[str]:
        """Yield the mean over the groups of the chief parameter, where they may be subjects."""
        if not (self.leads_with_means and (means := self.result.across_groups)):
            return
        name, what = self.chief_mean([*means])
        if (mean := means[name]).n > 1:
            amount = self.named.amount(mean) + bracketed(interval(mean, self.named.level))
            kind = "geometric mean" if mean.is_geometric else "mean"
            yield f"Over {mean.n:,} groups, the {kind} {what} is {amount}."

    def _flat_groups(self) -> Iterator[str]:
        """Yield which groups are inactive, and which others show no effect."""
        flat = [group.name for group in self.result.fitted if group.result.claims.fails("effect")]
        inactive = [name for name in flat if name in self.result.inactive]
        others = [name for name in flat if name not in self.result.inactive]
        for names, one, several in (
            (inactive, "is inactive", "are inactive"),
            (others, "shows no clear effect", "show no clear effect"),
        ):
            if names[_MOST_NAMED:]:
                yield f"{len(names):,} groups {several}."
            elif names:
                yield f"{listing([*map(self.name, names)])} {several if names[1:] else one}."

    def _untested(self) -> str:
        """Return the groups' values, where there is no test of whether they differ."""

        def values(fit: Fit) -> str:
            return listing([self._value(each) for each in fit.parameters if not each.fixed])

        result, first = self.result, self.named.fit
        if not (groups := result.with_effect):
            return ""
        if all(each.fixed or each.name in result.shared for each in first.parameters):
            return f"For all groups together, {values(first)} (n = {result.pooled.size:,})."
        if len(groups) > _MOST_NAMED:
            count = len(result.fitted)
            return f"{count:,} groups were fitted, with no test of whether they differ."
        fits = {self.name(group.name): group.result.fit for group in groups}
        return joined(
            f"For {name} (n = {fit.sample.size:,}), {values(fit)}." for name, fit in fits.items()
        )

    def _value(self, estimate: Estimate) -> str:
        named, symbol = self.named, self.named.symbol(estimate.name)
        if not is_determined(estimate):
            return f"{symbol} is not determined"
        ends = interval(estimate, named.level) if isnan(estimate.standard_error) else ""
        return f"{symbol} = {named.amount(estimate)}{bracketed(ends)}"


def _corrected(tests: str) -> str:
    return f"Tests are {tests}, corrected for each group’s own errors as Brown and Forsythe’s is."
