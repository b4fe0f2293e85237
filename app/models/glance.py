"""A short search that tells whether a curve is worth a full one."""

import numpy as np

from ..fitting.options import Options
from ..fitting.sample import Sample
from ..solvers.nonlinear.bounds import stated_bounds
from ..solvers.nonlinear.curve import Curve
from ..solvers.nonlinear.descent import descend
from ..solvers.nonlinear.model import prepare
from ..solvers.nonlinear.problem import problem_of
from ..solvers.nonlinear.search.minimum import REVIEW_ROWS
from ..solvers.nonlinear.search.rounds import Search
from ..solvers.nonlinear.thinning import STAND_IN_ROWS, condensed, sampled

_STEPS = 4
"""With fewer, the best model of the library is missed in a few seeded problems of a hundred."""
_TOLERANCE = _DAMPING = 1e-2


@np.errstate(all="ignore")
def promised_share(curve: Curve, sample: Sample) -> float:
    """Return the share of Σy² that a full search is expected to leave, or NaN if that is unknown.

    It is what Gauss-Newton promises after a few steps from the first starts, so it errs low.
    """
    model = prepare(curve.expression, curve.names)
    problem = problem_of(model, stated_bounds(curve, Options()), [sample])
    review = sampled(problem, REVIEW_ROWS)
    search = Search(condensed(review, STAND_IN_ROWS), review, curve.effort)
    starts, damping = search.first_starts(np.arange(1)), _DAMPING if search.names[1:] else 0
    trials = descend(search.problem, starts, _STEPS, tolerance=_TOLERANCE, damping=damping)
    if not (trials.sse < np.inf).any():
        return np.nan
    best = trials[np.argsort(trials.sse)[:1]]
    triangle = (best if search.problem is problem else problem.tried(best)).r_factors[0]
    return float(np.square(triangle[-1, -1] / np.linalg.norm(problem.response * problem.scales)))
