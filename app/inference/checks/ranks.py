"""Unequal scatter about a robust line, judged by ranks, which wild points cannot sway."""

from math import sqrt

import numpy as np

from ...fitting.fit import Fit
from ...messages import Note
from ..survey import MOST_ROWS, chosen_rows
from .findings import Finding, Setting

_LEAST_Z = 3.0
_LEAST_CORRELATION = 0.25


def growing_misses(fit: Fit, setting: Setting) -> Finding | None:
    """By Spearman's correlation of x with the size of the residuals."""
    size = fit.sample.size
    rows = chosen_rows(size) if size > MOST_ROWS else slice(None)
    ranks = []
    for values in (fit.sample.predictors[0][rows], np.abs(fit.residuals[rows])):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        ranks.append((counts.cumsum() - counts / 2)[places])
    correlation = float(np.corrcoef(ranks)[0, 1])
    z = abs(correlation) * sqrt(len(ranks[0]) - 1)
    if not (z > _LEAST_Z and abs(correlation) > _LEAST_CORRELATION):
        return None
    message = (
        f"The scatter {'grows' if correlation > 0 else 'shrinks'} as {setting.predictor_names[0]} "
        "rises, and this line’s errors assume that it is equal. Least squares can allow for that, "
        "with weights or HC3 errors."
    )
    return Finding(Note("unequal_scatter", message, "warning"), z * z / 2)
