"""Checks of a robust line that wild points cannot sway."""

from dataclasses import replace
from math import sqrt

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...messages import Note
from ...solvers.exact.models import fit_line
from ..diagnostics import capped_residuals
from ..residual_sample import rows_to_test
from .findings import CheckContext, Finding

_LEAST_Z = 3.0
"""About one sound sample in 400 passes this."""
_LEAST_CORRELATION = 0.25
"""On large data anything is significant. This is about a tripling from end to end."""


def without_wild_points(fit: Fit) -> Fit | None:
    """Return least squares on the data with wild points drawn in, or None if there are none."""
    residuals = capped_residuals(fit)
    if np.array_equal(residuals, fit.residuals):
        return None
    return fit_line(replace(fit.sample, response=fit.fitted + residuals), Options())


def growing_scatter(fit: Fit, context: CheckContext) -> Finding | None:
    """Return unequal scatter, found by Spearman's correlation of x with the residuals' size."""
    rows, ranks = rows_to_test(fit.sample.size), []
    for values in (fit.sample.predictors[0][rows], np.abs(fit.residuals[rows])):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        ranks.append((counts.cumsum() - counts / 2)[places])
    correlation = float(np.corrcoef(ranks)[0, 1])
    z = abs(correlation) * sqrt(len(ranks[0]) - 1)
    if not (z > _LEAST_Z and abs(correlation) > _LEAST_CORRELATION):
        return None
    message = (
        f"The scatter {'grows' if correlation > 0 else 'shrinks'} as {context.predictor_names[0]} "
        "rises, and this line’s errors assume that it is equal. Least squares can allow for that, "
        "with weights or HC3 errors."
    )
    return Finding(Note("unequal_scatter", message, "warning"), z * z / 2)
