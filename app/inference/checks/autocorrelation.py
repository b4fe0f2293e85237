"""Does each residual follow the one before it?"""

from collections.abc import Callable, Sequence
from math import isnan, log, nan, sqrt

import numpy as np
from scipy import special

from ...arrays import Floats
from ...fitting.fit import Fit
from ...messages import InputError, Note
from ..diagnostics import Diagnostics
from ..residual_sample import ResidualSample
from ..standard_errors import AR1, NEWEY_WEST, newey_west_suffices, with_standard_errors
from .findings import SMOOTH_SHARE, CheckContext, Finding
from .shape import BEND

_CRITICAL_Z = float(special.ndtri(1 - 0.0075))
"""This check's share of the 3% or so of sound samples that may get some warning."""
_CRITICAL_Z_WHERE_IT_DECIDES = float(special.ndtri(1 - 0.05))
"""A short series hides much of its autocorrelation, so less will do where a trend rests on it."""
_CRITICAL_Z_TOGETHER = 2.0
"""Between groups a false alarm brings no warning, and only costs a little power."""
_FEWEST_ROWS = 10
"""With fewer, a run of like residuals is too common to mean anything."""
_LEAST_CORRELATION = 0.15
"""Below this, the usual errors are less than a sixth too small."""


def autocorrelation(
    diagnostics: Diagnostics,
    tested: ResidualSample,
    context: CheckContext,
    is_decisive: Callable[[Fit], bool] = lambda _: False,
) -> Finding | None:
    """Return first-order autocorrelation of the residuals, or the bend that looks like it.

    Less evidence will do if it `is_decisive` for what the fit would claim.
    """
    has_one_x = len(tested.predictors) == 1
    correlation, z = _serial_correlation(diagnostics, tested)
    if not (z > _CRITICAL_Z_WHERE_IT_DECIDES and correlation > _LEAST_CORRELATION):
        return None
    if z <= _CRITICAL_Z and not is_decisive(diagnostics.fit):
        return None
    if tested.is_only_rounding or not (has_one_x or _may_be_in_series(tested)):
        return None

    evidence = -diagnostics.fit.statistics.degrees_of_freedom * log(1 - correlation**2) / 2
    if has_one_x and tested.smooth_share > SMOOTH_SHARE:
        return Finding(BEND, evidence)
    order_name = f"in order of {context.predictor_names[0]}" if has_one_x else "down the rows"
    message = (
        f"Each residual follows the one before it {order_name} (ρ = {correlation:.2f}), as in a "
        "series that wanders or under a curve of the wrong shape, so the usual errors mislead."
    )
    remedies = context.remedies("Allow for autocorrelation", standard_errors=AR1.name)
    allowed_for_by = [AR1]
    if newey_west_suffices(diagnostics.fit.sample.size, correlation):
        remedies += context.remedies("Use Newey-West errors", standard_errors=NEWEY_WEST.name)
        allowed_for_by.append(NEWEY_WEST)
    note = Note("autocorrelation", message, "warning", remedies=remedies)
    return Finding(note, evidence, AR1, tuple(allowed_for_by))


def overturns_the_trend(line: Fit) -> bool:
    """Return whether a line's slope is significant only if the rows are taken as independent."""
    significance = 1 - line.statistics.confidence
    if not (line.covariance.estimator == "usual" and line.slope.p < significance):
        return False
    try:
        return with_standard_errors(line, AR1, {}).slope.p >= significance
    except InputError:
        return True


def are_autocorrelated_together(groups: Sequence[Diagnostics]) -> bool:
    """Return whether the residuals of several groups, taken together, follow one another."""
    found = []
    for diagnostics in groups:
        diagnostics = diagnostics.with_shared_fixed
        if not (tested := diagnostics.residual_sample):
            return False
        correlation, z = _serial_correlation(diagnostics, tested)
        if isnan(z) or (z > 0 and tested.is_only_rounding):
            return False
        found.append((correlation, z))
    correlation, z = np.mean(found, axis=0)
    return bool(z * sqrt(len(found)) > _CRITICAL_Z_TOGETHER and correlation > _LEAST_CORRELATION)


def _serial_correlation(diagnostics: Diagnostics, tested: ResidualSample) -> tuple[float, float]:
    """Return the correlation of neighbouring residuals and its z, or NaN if they are no series.

    Replicates make none: what they have in common is a lack of fit.
    """
    if tested.size < _FEWEST_ROWS or tested.has_replicates:
        return nan, nan
    if tested.is_thinned:
        residuals = _neighbours(diagnostics, tested)
        spare, expected = len(residuals), 0.0
    else:
        has_one_x = len(tested.predictors) == 1
        order = tested.places.argsort(kind="stable") if has_one_x else slice(None)
        residuals, basis = tested.residuals[order], tested.basis[:, order]
        spare = tested.degrees_of_freedom
        expected = -float(np.vdot(basis[:, 1:], basis[:, :-1])) / spare
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    return correlation, (correlation - expected) * sqrt(spare + 4)


def _may_be_in_series(tested: ResidualSample) -> bool:
    """Return False for rows that were sorted by y, which puts the residuals in order too."""
    steps = np.diff(tested.response)
    return bool((steps > 0).any() and (steps < 0).any())


def _neighbours(diagnostics: Diagnostics, tested: ResidualSample) -> Floats:
    """Return the residuals in series. Of many rows out of order, only the middle ones count."""
    (x, *others), residuals = diagnostics.fit.sample.predictors, diagnostics.scaled_residuals
    steps = np.diff(tested.predictors[0])
    if others or (steps >= 0).all() or (steps <= 0).all():
        return residuals
    outside = int(tested.size * (1 - 1 / tested.rows_each) / 2)
    low, high = np.sort(tested.predictors[0])[[outside, -1 - outside]]
    middle = np.flatnonzero((x >= low) & (x <= high))
    return residuals[middle[np.argsort(x[middle], kind="stable")]]
