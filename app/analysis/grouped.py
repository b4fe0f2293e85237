"""The result for data in groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan

import numpy as np

from ..fitting.fit import Estimate
from ..fitting.nested import FTest
from ..inference.claims import WHOLE, Claim, Claims
from ..inference.conclusions.potency import POTENCY
from ..messages import Note
from ..models.declaration import Model
from .data import Data
from .single import SingleFit


@dataclass(frozen=True)
class Group:
    """A group that was fitted."""

    name: str
    result: SingleFit
    differences: Mapping[str, Estimate] = field(default_factory=dict)
    """From the first group that was fitted, for each parameter that may differ."""
    ratios: Mapping[str, Estimate] = field(default_factory=dict)
    """To that group, for each such parameter that is a positive scale, such as EC50."""


@dataclass(frozen=True)
class FailedGroup:
    """A group that could not be fitted, with the reason."""

    name: str
    data: Data
    error: str


@dataclass(frozen=True)
class Pooled:
    """The figures for all the groups that were fitted, taken together."""

    size: int
    degrees_of_freedom: int
    sse: float
    standard_error: float = nan


@dataclass(frozen=True)
class GroupTests:
    """The tests of simpler models, each against the model as asked."""

    whole: FTest | None = None
    """The test of one curve for all groups."""
    parameters: Mapping[str, FTest] = field(default_factory=dict)
    """For each parameter, the test of sharing it too."""
    heights: FTest | None = None
    """For lines with their own slopes: whether, given one slope, they differ in height."""
    with_effect: FTest | None = None
    """Where some groups are flat: the test of one curve for all the others."""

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
class SoundComparison:
    """The tests and differences to trust, where those that were asked for would mislead."""

    code: str
    standard_errors: str
    label: str
    """Such as "allowing for unequal scatter". It is empty if only flat groups were set aside."""
    group_tests: GroupTests
    groups: tuple[Group | FailedGroup, ...]


@dataclass(frozen=True)
class GroupedFit:
    """One model fitted to each of several groups, and how they compare."""

    model: Model
    data: Data
    groups: tuple[Group | FailedGroup, ...]
    """In order of first appearance."""
    pooled: Pooled
    shared: tuple[str, ...] = ()
    tests: GroupTests = field(default_factory=GroupTests)
    notes: tuple[Note, ...] = ()
    """Those on the whole. Each group's result has its own."""
    sound: SoundComparison | None = None
    keeps_usual_errors: bool = False

    @property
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
    def allowance(self) -> str:
        """What the tests behind the claims allow for, if they are not those that were asked for."""
        return self.sound.label if self.sound and not self.keeps_usual_errors else ""

    @property
    def with_sound_errors(self) -> "GroupedFit":
        """Return the result with the tests and differences to trust."""
        if self.sound is None or self.keeps_usual_errors:
            return self
        return replace(self, tests=self.sound.group_tests, groups=self.sound.groups)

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
        return self.with_sound_errors.tests.claims(1 - self.data.options.confidence)
