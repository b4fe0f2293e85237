"""The result for data in groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan

import numpy as np

from ...fitting.covariance import Distribution
from ...fitting.fit import Estimate, wald_estimate
from ...fitting.nested import FTest
from ...inference.across_groups import Mean, mean_of
from ...inference.claims import WHOLE, Claim, Claims
from ...inference.conclusions.potency import POTENCY
from ...messages import Note
from ...models.declaration import Model
from ..inputs import FitInput
from ..single import SingleFit

HEIGHT = "height"
"""The name of the difference between two lines that are given one slope."""


@dataclass(frozen=True, kw_only=True)
class Contrast(Estimate):
    """A difference between groups, or a ratio, whose test and interval are its logarithm's."""

    degrees_of_freedom: float
    is_ratio: bool = False

    @classmethod
    def of(cls, name: str, value: float, error: float, distribution: Distribution) -> "Contrast":
        """Return a difference, with the interval and the test that follow from its error."""
        estimate = wald_estimate(name, value, error, distribution)
        return cls(**vars(estimate), degrees_of_freedom=distribution.degrees_of_freedom)

    def as_ratio(self, ratio: float) -> "Contrast":
        """Return the ratio of which this is the logarithm."""
        low, high = np.exp([self.low, self.high]).tolist()
        error = ratio * self.standard_error
        return replace(self, value=ratio, standard_error=error, low=low, high=high, is_ratio=True)

    def widened(self, critical_value: float, p: float) -> "Contrast":
        """Return it with an interval of so many standard errors, and this p-value."""
        margins = critical_value * self.standard_error * np.array([-1, 1])
        ends = self.value * np.exp(margins / self.value) if self.is_ratio else self.value + margins
        return replace(self, low=float(ends[0]), high=float(ends[1]), p=p)

    def inverted(self) -> "Contrast":
        """Return the reciprocal of a ratio."""
        value, low, high = np.reciprocal([self.value, self.high, self.low]).tolist()
        error = self.standard_error * value * value
        return replace(self, value=value, standard_error=error, low=low, high=high)


@dataclass(frozen=True)
class Gaps:
    """How one group differs from another."""

    differences: Mapping[str, Contrast] = field(default_factory=dict)
    """The difference in each parameter that is not shared."""
    ratios: Mapping[str, Contrast] = field(default_factory=dict)
    """The ratio of each such parameter or derived quantity that is a positive scale, as EC50 is."""
    height: Contrast | None = None
    """The difference in height of two lines, if their slopes do not clearly differ."""

    @property
    def all(self) -> list[Contrast]:
        return [*self.differences.values(), *self.ratios.values(), *filter(None, [self.height])]

    def with_all(self, contrasts: Iterator[Contrast]) -> "Gaps":
        """Return the gaps with the next of these in the place of each of `all`."""
        differences = {name: next(contrasts) for name in self.differences}
        ratios = {name: next(contrasts) for name in self.ratios}
        return Gaps(differences, ratios, self.height and next(contrasts))

    def in_terms_of(self, name: str) -> Contrast | None:
        """Return the contrast in which a quantity is best told: its ratio, if it has one."""
        return (
            self.height if name == HEIGHT else self.ratios.get(name) or self.differences.get(name)
        )


@dataclass(frozen=True)
class Pair:
    """Two groups. The gaps are the second's from the first, adjusted for the number of pairs."""

    first: str
    second: str
    gaps: Gaps


@dataclass(frozen=True)
class Group:
    """A group that was fitted."""

    name: str
    result: SingleFit


@dataclass(frozen=True)
class FailedGroup:
    """A group that could not be fitted, with the reason."""

    name: str
    data: FitInput
    error: str


@dataclass(frozen=True)
class Pooled:
    """The figures for all the groups that were fitted, taken together."""

    size: int
    degrees_of_freedom: int
    sse: float = nan
    """It is NaN unless the response is a measured one."""
    standard_error: float = nan


@dataclass(frozen=True)
class GroupTests:
    """The tests of simpler models, each against the model as asked."""

    whole: FTest | None = None
    """The test of one curve for all groups."""
    parameters: Mapping[str, FTest] = field(default_factory=dict)
    """Each parameter has the test of whether it could be shared too."""
    heights: FTest | None = None
    """The test of whether lines with their own slopes would differ in height, given one slope."""
    with_effect: FTest | None = None
    """The test of one curve for all the groups that are not flat, if some are."""

    def claims(self, significance: float) -> Claims:
        """Return the claims that the curves differ and, only if they do, that a parameter does."""
        if self.whole is None:
            return Claims((), significance)
        tests = dict(self.parameters)
        if self.heights:
            # Lines of unlike slopes differ in height by an amount that depends on x.
            intercept, slope = self.parameters
            tests[intercept] = self.heights
            if tests[slope].p < significance:
                del tests[intercept]
        least = np.maximum(self.whole.p, (self.with_effect or self.whole).p)
        claims = (
            Claim("differs", name, float(np.maximum(test.p, least)), test=test)
            for name, test in tests.items()
        )
        whole = Claim("differs", WHOLE, self.whole.p, test=self.whole)
        return Claims((whole, *claims), significance)


@dataclass(frozen=True)
class Comparisons:
    """The tests of whether the groups differ, and their gaps under the same errors."""

    tests: GroupTests = field(default_factory=GroupTests)
    reference: str = ""
    from_reference: Mapping[str, Gaps] = field(default_factory=dict)
    """Each other group's gaps from the reference, which are not adjusted for their number."""
    pairs: Sequence[Pair] = ()
    has_own_scatters: bool = False


@dataclass(frozen=True)
class SoundComparison:
    """The tests and differences to trust, where those that were asked for would mislead."""

    code: str
    standard_errors: str
    label: str
    """A phrase such as "allowing for unequal scatter", or none if only flat groups were left
    out."""
    comparisons: Comparisons

    @property
    def group_tests(self) -> GroupTests:
        return self.comparisons.tests


@dataclass(frozen=True)
class GroupedFit:
    """One model fitted to each of several groups, and how they compare."""

    model: Model
    data: FitInput
    groups: tuple[Group | FailedGroup, ...]
    """The groups are in order of first appearance."""
    pooled: Pooled
    shared: tuple[str, ...] = ()
    comparisons: Comparisons = field(default_factory=Comparisons)
    notes: tuple[Note, ...] = ()
    """The notes on the whole analysis. Each group's result has its own."""
    sound: SoundComparison | None = None
    keeps_usual_errors: bool = False

    @property
    def tests(self) -> GroupTests:
        return self.comparisons.tests

    @cached_property
    def fitted(self) -> list[Group]:
        return [group for group in self.groups if isinstance(group, Group)]

    @cached_property
    def with_effect(self) -> list[Group]:
        """The groups whose curves have a shape to compare: all but the flat ones."""
        return [group for group in self.fitted if not group.result.claims.fails("effect")]

    @cached_property
    def inactive(self) -> set[str]:
        """The names of the flat groups of a dose-response model, unless flat at the full effect."""
        if POTENCY not in self.model.quoted:
            return set()
        flat = [group for group in self.fitted if group.result.claims.fails("effect")]
        if not (flat and self.with_effect):
            return {group.name for group in flat}
        fits = [group.result.fit for group in self.with_effect]
        ends = [(fit.fitted, fit.sample.predictors[0]) for fit in fits]
        none, full = np.median([(y[x.argmin()], y[x.argmax()]) for y, x in ends], axis=0)
        levels = {group.name: group.result.fit.sample.response.mean() for group in flat}
        return {name for name, y in levels.items() if abs(y - none) < abs(y - full)}

    @property
    def relative_potencies(self) -> dict[str, Contrast]:
        """Return for each group the reference's dose for half the effect over its own."""
        name, gaps = self.model.potency, self.comparisons.from_reference
        return {
            group: each.ratios[name].inverted()
            for group, each in gaps.items()
            if name in each.ratios
        }

    @cached_property
    def across_groups(self) -> dict[str, Mean]:
        """The mean of each parameter that may differ, and of the quantities that sum up a fit."""
        if len(results := [group.result for group in self.with_effect]) < 2:
            return {}
        is_positive = {each.name: False for each in results[0].fit.parameters if not each.fixed}
        for name in is_positive.keys() & {p.name for p in self.model.parameters if p.is_positive}:
            is_positive[name] = True
        for each in results[0].quantities:
            if each.name in self.model.quoted or not each.is_declared:
                is_positive[each.name] = each.is_positive
        confidence = self.data.options.confidence
        return {
            name: mean_of(name, [each.estimates[name] for each in results], positive, confidence)
            for name, positive in is_positive.items()
            if name not in self.shared
        }

    @property
    def allowance(self) -> str:
        """What the tests behind the claims allow for, if they are not those that were asked for."""
        return self.sound.label if self.sound and not self.keeps_usual_errors else ""

    @property
    def with_sound_errors(self) -> "GroupedFit":
        """Return the result with the tests and differences to trust."""
        if self.sound is None or self.keeps_usual_errors:
            return self
        return replace(self, comparisons=self.sound.comparisons)

    @property
    def with_usual_errors(self) -> "GroupedFit":
        """Return the result with no other errors in place of the usual, in any group or test."""
        groups = tuple(
            replace(each, result=each.result.with_usual_errors) if isinstance(each, Group) else each
            for each in self.groups
        )
        return replace(self, groups=groups, keeps_usual_errors=bool(self.allowance))

    @cached_property
    def claims(self) -> Claims:
        """Return whether the groups differ. Each group's result has the claims of its own curve."""
        compared = self.with_sound_errors.comparisons
        claims = compared.tests.claims(1 - self.data.options.confidence)
        pairs = [each for claim in claims for each in _pair_claims(claim, compared)]
        return replace(claims, tested=(*claims.tested, *pairs))


def pair_subject(name: str, pair: Pair) -> str:
    """Return the subject of the claim that a pair differs in a parameter: "beta: A, B"."""
    return f"{name}: {pair.first}, {pair.second}"


def _pair_claims(differs: Claim, compared: Comparisons) -> Iterator[Claim]:
    """Yield the claim of each pair, for a parameter that differs among more than two groups."""
    name = HEIGHT if differs.test is compared.tests.heights else differs.subject
    for pair in compared.pairs if len(compared.pairs) > 1 else ():
        if contrast := pair.gaps.in_terms_of(name):
            p = float(np.maximum(contrast.p, differs.p))
            yield Claim("pair", pair_subject(differs.subject, pair), p, contrast)
