"""The errors and intervals of a batch of minima."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.statistics import FitStatistics
from .curve import UNBOUNDED
from .problem import Problem
from .profiles.intervals import profile_intervals
from .trials import Trials
from .triangles import DEPENDENT, column_sizes


@dataclass(frozen=True)
class Uncertainty:
    """Each array is by minimum, and then by parameter."""

    whiteners: Floats
    errors: Floats
    intervals: Floats
    unidentifiable: Mask
    """The parameters that can change with no effect on the curve."""


def uncertainty_of(
    problem: Problem, best: Trials, statistics: Sequence[FitStatistics], *, profiled: bool
) -> Uncertainty:
    """A parameter on a bound has no standard error, and the others' are those with it fixed."""
    units, held = problem.units[best.samples, None], problem.on_bounds(best)
    jacobians = best.triangles[:, :-1, :-1] * units[:, None]
    whiteners, unidentifiable = _whitened(jacobians, held)
    spreads = np.where(unidentifiable | held, np.nan, np.hypot.reduce(whiteners, 1, initial=0))
    deviations = np.array([[each.deviation] for each in statistics])
    reaches = deviations * [[each.distribution.critical_value] for each in statistics]
    ends = best.values + np.multiply.outer([-1, 1], reaches * spreads)
    # A runaway is one that Gauss-Newton would still move by far more than its own size.
    pulls = np.vecmat(best.triangles[:, :-1, -1] * units, jacobians)
    steps = np.abs(np.vecmat(np.matvec(whiteners, pulls), whiteners))
    is_running = (steps > 10 * np.abs(best.values)) & (steps > 1e-4 * deviations * spreads)
    is_open = unidentifiable | (is_running & ~problem.model.is_phase)
    ends = problem.clipped(best.samples, np.where(is_open, np.reshape(UNBOUNDED, (2, 1, 1)), ends))
    intervals = ends.transpose(1, 2, 0)
    # One with no effect at the estimate may still have limits, as a step's position does.
    unidentifiable &= ~problem.idle(best)
    # The usual interval is the profile interval if the model is linear, or as good as exact.
    is_bounded = np.isfinite([problem.low, problem.high]).any()
    if profiled and (problem.model.nonlinear_names or is_bounded):
        rises = np.square(reaches / units)[:, 0]
        if (some := rises > 1e4 * problem.noise(best.samples, best.sse)).any():
            wanted = ~unidentifiable[some]
            intervals[some] = profile_intervals(problem, best[some], rises[some], wanted)
    return Uncertainty(whiteners, deviations * spreads, intervals, unidentifiable)


def _whitened(triangles: Floats, held: Mask) -> tuple[Floats, Mask]:
    """Each Jacobian's whitening, and which parameters it cannot see."""
    triangles = np.where(np.isfinite(triangles) & ~held[:, None], triangles, 0)
    sizes = column_sizes(triangles)[:, None]
    _, strengths, directions = np.linalg.svd(triangles / sizes)
    seen = strengths[:, :, None] > DEPENDENT
    unidentifiable = np.where(seen, 0, np.abs(directions)).max(axis=1) > 1e-6
    whiteners = np.where(seen & ~held[:, None], directions / strengths[:, :, None] / sizes, 0)
    return whiteners, unidentifiable & ~held
