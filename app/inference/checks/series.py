"""Does each residual follow the one before it?"""

from math import log, pi, sqrt

import numpy as np
from scipy import special

from ...arrays import Floats
from ...messages import Note
from ..diagnostics import Diagnostics
from ..standard_errors import AR1, NEWEY_WEST
from ..survey import Survey
from .findings import Finding, Setting
from .shape import BEND

_CRITICAL_Z = float(special.ndtri(1 - 0.0075))
_FEWEST_ROWS = 10
# Below this the usual errors are less than a sixth too small.
_LEAST_CORRELATION = 0.15
_SMOOTH_SHARE = 0.8


def autocorrelation(diagnostics: Diagnostics, survey: Survey, setting: Setting) -> Finding | None:
    """Replicates make no series: what they have in common is a lack of fit."""
    if survey.size < _FEWEST_ROWS or survey.has_replicates:
        return None
    has_one_x = len(survey.predictors) == 1
    if survey.is_thinned:
        residuals = _neighbours(diagnostics, survey)
        spare, expected = len(residuals), 0.0
    else:
        order = survey.places.argsort(kind="stable") if has_one_x else slice(None)
        residuals, basis = survey.residuals[order], survey.basis[:, order]
        spare = survey.degrees_of_freedom
        expected = -float(np.vdot(basis[:, 1:], basis[:, :-1])) / spare
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    if not correlation > max(expected + _CRITICAL_Z / sqrt(spare + 4), _LEAST_CORRELATION):
        return None
    if survey.is_only_rounding or not (has_one_x or _may_be_in_series(survey)):
        return None

    evidence = -diagnostics.fit.statistics.degrees_of_freedom * log(1 - correlation**2) / 2
    if has_one_x and _smooth_share(survey) > _SMOOTH_SHARE:
        return Finding(BEND, evidence)
    order_name = f"in order of {setting.predictor_names[0]}" if has_one_x else "down the rows"
    message = (
        f"Each residual follows the one before it {order_name} (ρ = {correlation:.2f}), as in a "
        "series that wanders or under a curve of the wrong shape, so the usual errors mislead."
    )
    remedies = (
        *setting.remedies("Allow for autocorrelation", standard_errors=AR1.name),
        *setting.remedies("Use Newey-West errors", standard_errors=NEWEY_WEST.name),
    )
    note = Note("autocorrelation", message, "warning", remedies=remedies)
    return Finding(note, evidence, AR1, (AR1, NEWEY_WEST))


def _may_be_in_series(survey: Survey) -> bool:
    """Rows that were sorted by y have residuals in order too, which says nothing of them."""
    steps = np.diff(survey.response)
    return bool((steps > 0).any() and (steps < 0).any())


def _neighbours(diagnostics: Diagnostics, survey: Survey) -> Floats:
    """Residuals in series. Of many rows that are out of order, only the middle ones are sorted."""
    (x, *others), residuals = diagnostics.fit.sample.predictors, diagnostics.scaled_residuals
    steps = np.diff(survey.predictors[0])
    if others or (steps >= 0).all() or (steps <= 0).all():
        return residuals
    outside = int(survey.size * (1 - 1 / survey.rows_each) / 2)
    low, high = np.sort(survey.predictors[0])[[outside, -1 - outside]]
    middle = np.flatnonzero((x >= low) & (x <= high))
    return residuals[middle[np.argsort(x[middle], kind="stable")]]


def _smooth_share(survey: Survey) -> float:
    """The part of SSE in the two slowest waves that the model cannot follow."""
    angles = pi * (survey.places + 0.5) / survey.place_count
    waves = survey.apart(np.cos(np.outer(np.arange(len(survey.basis) + 2), angles)))
    slowest = np.linalg.svd(waves, full_matrices=False).Vh[:2]
    return float(np.square(slowest @ survey.residuals).sum())
