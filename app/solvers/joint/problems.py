"""The groups of a joint fit, each as a problem of the nonlinear solver.

With the shared values held, the groups are independent. So everything that finds one curve's
minimum finds theirs, for every group and for many choices of what is shared at once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add

import numpy as np

from ...arrays import Floats, Integers, Mask
from ...fitting.pooling import PooledSamples
from ..nonlinear.curve import Bounds
from ..nonlinear.model import PreparedModel
from ..nonlinear.problem import Problem, problem_of
from ..nonlinear.thinning import WORTH_CONDENSING, condensed
from ..nonlinear.trials import Starts, Trials

Refinement = Callable[[Problem, Starts, Mask], Trials]
"""This returns where each start leads, while the parameters that the mask marks are held."""


@dataclass(frozen=True)
class GroupProblems:
    """Groups of about one size are in one `Problem`, so that their number costs little."""

    problems: list[Problem]
    members: list[Integers]
    """The groups in each of the problems, ascending."""
    unit: float
    """The size of a residual whose square is an SSE of 1."""
    scales: Floats
    """What takes each group's residuals from its own unit and weights to the common ones."""

    @classmethod
    def of(cls, model: PreparedModel, bounds: Bounds, pool: PooledSamples) -> "GroupProblems":
        """Return the groups, in classes whose sizes differ by less than a factor of two."""
        classes = np.array([sample.size.bit_length() for sample in pool.samples])
        members = [np.flatnonzero(classes == each) for each in np.unique(classes)]
        samples = ([pool.samples[index] for index in each.tolist()] for each in members)
        problems = [problem_of(model, bounds, each) for each in samples]
        units = _by_group(members, [problem.units for problem in problems])
        unit = float(units.max())
        return cls(problems, members, unit, units / unit * np.sqrt([*map(float, pool.shares)]))

    @property
    def model(self) -> PreparedModel:
        return self.problems[0].model

    @cached_property
    def low(self) -> Floats:
        return _by_group(self.members, [problem.low for problem in self.problems])

    @cached_property
    def high(self) -> Floats:
        return _by_group(self.members, [problem.high for problem in self.problems])

    @cached_property
    def shared_bounds(self) -> tuple[Floats, Floats]:
        """The low and high bounds of a value that must suit every group."""
        return self.low.max(axis=0), self.high.min(axis=0)

    @cached_property
    def sse_rounding(self) -> float:
        """The SSE that the rounding of y alone leaves."""
        lengths = _by_group(self.members, [problem.resolution for problem in self.problems])
        return float(np.square(lengths * self.scales).sum())

    def condensed(self) -> "GroupProblems":
        """Return the groups with a few hundred rows in place of very many, or else themselves."""
        if all(problem.size <= WORTH_CONDENSING for problem in self.problems):
            return self
        return replace(self, problems=[*map(condensed, self.problems)])

    def refined(self, refine: Refinement, starts: Starts, held: Mask) -> Trials:
        """Return where each start leads, on the common scale. Its `samples` are the groups."""
        parts, places = [], []
        for problem, groups in zip(self.problems, self.members, strict=True):
            if (chosen := np.flatnonzero(np.isin(starts.samples, groups))).size:
                own = Starts(groups.searchsorted(starts.samples[chosen]), starts.values[chosen])
                parts.append(refine(problem, own, held[chosen]))
                places.append(chosen)
        trials = reduce(add, parts)[np.concatenate(places).argsort()]
        trials.samples, scales = starts.samples, self.scales[starts.samples]
        trials.r_factors *= scales[:, None, None]
        trials.sse *= np.square(scales)
        return trials


def _by_group(members: list[Integers], figures: list[Floats]) -> Floats:
    return np.concatenate(figures)[np.concatenate(members).argsort()]
