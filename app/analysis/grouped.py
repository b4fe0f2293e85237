"""The result for data in groups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan

from ..fitting.fit import Estimate
from ..fitting.nested import FTest
from ..inference.claims import Claims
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
    claims: Claims = field(default_factory=Claims)
    """Whether the groups differ. Each group's result has the claims about its own curve."""

    @property
    def fitted(self) -> list[Group]:
        return [group for group in self.groups if isinstance(group, Group)]
