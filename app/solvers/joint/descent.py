"""Gauss-Newton in the shared parameters, with every group at its own minimum after each step.

The groups' own parameters are eliminated, which leaves one small problem for the shared ones, so
the work is linear in the number of groups. Each group descends at its own pace, and one that runs
away holds up no other.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Mask
from ..nonlinear.descent import SETTLED
from ..nonlinear.problem import stepped
from ..nonlinear.r_factors import eliminate_in_all, solve, solve_within
from ..nonlinear.trials import Starts
from .problems import GroupProblems, Refinement

_MOST_STEPS = 60
"""A sound fit needs about six. Only a shared value that runs away uses them all."""
_PATIENCE = 6
"""The steps in a row that may gain nothing. By then a failing one is a 4,000th of its length."""
_POSITIVE_REACH = (-0.8, 4)
"""A step may divide or multiply a positive constant by five, since its slope holds no further."""
_FOLLOWING_REACH = 0.5
"""The share of its size by which a group's nonlinear parameter may follow the shared ones."""
_SSE_ROUNDING = 1e-12
"""A rise in SSE below this share of it may be rounding, so the gradient judges such a step."""


@dataclass
class JointStarts(Starts):
    """The values that joint descents begin from. `samples` says which hypothesis each is for.

    Arrays are by start, then by group where they differ between groups, and then by parameter.
    """

    is_shared: Mask


@dataclass
class JointTrials(JointStarts):
    """Where each start of a joint fit has got to."""

    r_factors: Floats
    sses: Floats
    settled: Mask
    """Whether each group is at its own minimum."""
    step: Floats
    """The Gauss-Newton step of the shared parameters."""
    pull: Floats
    """Half of the fall in SSE for a unit rise in each shared parameter."""
    promised: Floats
    """The fall in SSE that the step promises."""
    following: Floats
    """How a group's own parameters move for a unit step in each shared one."""

    @property
    def sse(self) -> Floats:
        return np.asarray(self.sses.sum(axis=1))


def joint_trials_at(groups: GroupProblems, refine: Refinement, starts: JointStarts) -> JointTrials:
    """Return the trials that hold these shared values, with each group's own values refined."""
    count, size, width = starts.values.shape
    each_group = Starts(np.tile(np.arange(size), count), starts.values.reshape(-1, width))
    held = starts.is_shared.repeat(size, axis=0)
    own = groups.refined(refine, each_group, held)
    # A runaway is at no minimum, and cannot make the long move by which it would seem to follow.
    own_steps, _ = solve(own.r_factors, own.pinned | held)
    is_running = np.abs(own_steps) > _FOLLOWING_REACH * np.abs(own.values)
    held = held | own.pinned | (is_running & ~groups.model.is_linear)
    values = own.values.reshape(count, size, width)
    sses, settled = own.sse.reshape(count, size), own.settled.reshape(count, size)
    r_factors = own.r_factors.reshape(count, size, width + 1, width + 1)
    elimination, reduced = eliminate_in_all(r_factors, held.reshape(values.shape))
    step, promised, _ = solve_within(reduced, *_reach(groups, values[:, 0]), ~starts.is_shared)
    pull = np.vecmat(reduced[:, :, -1], reduced[:, :, :-1])
    following = -elimination.coefficients[..., :-1]
    figures = r_factors, sses, settled, step, pull, promised, following
    return JointTrials(starts.samples, values, starts.is_shared, *figures)


def descend_jointly(
    groups: GroupProblems, refine: Refinement, starts: JointStarts, tolerance: float
) -> JointTrials:
    """Return where the starts get to, once a step promises less than `tolerance` of their SSE."""
    trials = joint_trials_at(groups, refine, starts)
    lengths, idle = np.ones(len(trials)), np.zeros(len(trials))
    for _ in range(_MOST_STEPS):
        is_promising = trials.promised > tolerance * trials.sse + groups.sse_rounding
        is_unsettled = ~trials.settled.all(axis=1) & (idle == 0)
        is_going = (is_promising | is_unsettled) & (idle < _PATIENCE) & (trials.sse < np.inf)
        if not (active := np.flatnonzero(is_going)).size:
            break
        here, length = trials[active], lengths[active]
        there = joint_trials_at(groups, refine, replace(here, values=_ahead(groups, here, length)))
        gain = 1 - there.sse / here.sse
        is_better = (gain > 0) | ((gain > -_SSE_ROUNDING) & (there.promised < here.promised))
        trials[active[is_better]] = there[is_better]
        idle[active] = np.where(gain > max(tolerance, SETTLED), 0, idle[active] + 1)
        # Where groups differ much, Gauss-Newton misjudges the curvature. A secant corrects that.
        secant = np.vecdot(here.pull, here.step) / np.vecdot(here.pull - there.pull, here.step)
        corrected = np.where(secant > 0, length * secant, 2 * length).clip(1 / 4, 8)
        lengths[active] = np.where(is_better, corrected, length / 4)
    return trials


def _reach(groups: GroupProblems, shared: Floats) -> tuple[Floats, Floats]:
    """Return how far down and up one step may take each shared value."""
    low, high = groups.shared_bounds
    is_positive = (low == 0) & (high == np.inf) & (shared > 0) & ~groups.model.is_linear
    down, up = (share * shared for share in _POSITIVE_REACH)
    return np.where(is_positive, down, low - shared), np.where(is_positive, up, high - shared)


def _ahead(groups: GroupProblems, here: JointTrials, lengths: Floats) -> Floats:
    """Return all the values after these multiples of the trials' steps."""
    shared = here.values[:, 0]
    step = (lengths[:, None] * here.step).clip(*_reach(groups, shared))
    moves = np.nan_to_num(np.matvec(here.following, step[:, None]))
    excess = np.abs(moves / here.values)[..., groups.model.linear :] / _FOLLOWING_REACH
    own = here.values + moves / np.fmax.reduce(excess, axis=2, initial=1, keepdims=True)
    shared = stepped(shared, step, *groups.shared_bounds)
    return np.where(here.is_shared[:, None], shared[:, None], own)
