"""The checks of a fit to yes/no outcomes or to counts."""

from math import sqrt

import numpy as np
from scipy import special

from ...fitting.family import Family
from ...fitting.fit import Fit, Glm
from ...fitting.glm import Dispersion
from ...messages import Note
from ...rounding import p_is, statistic
from ..residual_sample import rows_to_test
from ..standard_errors import Allowance, widened
from .collinearity import HIGH_VIF, collinearity_note, unweighted_vifs
from .findings import CheckContext, SoundErrors, Verdict

_LEVEL, _LEVEL_FOR_FEW_ROWS, _FEW_ROWS = 0.05, 0.1, 30
"""With few rows the test of dispersion has little power. At 0.05, the intervals of an LD50 from
tanks that vary would cover it 91% of the time, and at 0.1 they cover it 92%."""
_LEAST_DISPERSION = 1.1
"""Less would widen the errors by under 5%, however clear the test of many rows makes it."""
_CURVATURE_LEVEL = 0.002
"""The test of dispersion already warns many sound samples, so this one gets a small share."""

OVERDISPERSED = Allowance(
    "scaled",
    "allowing for overdispersion",
    "Errors are scaled by the root of the dispersion, and intervals use t.",
)


def check_glm(fit: Fit, glm: Glm, context: CheckContext) -> Verdict:
    """Return the warnings on a fit, and wider errors if its counts vary more than they should."""
    shape = _separation(fit, glm, context) if glm.is_separated else None
    notes = [shape or _curvature(fit, glm, context), _collinearity(fit, context)]
    dispersion, sound = glm.dispersion, None
    if fit.covariance.estimator == "usual" and is_excessive(dispersion):
        notes.append(note := overdispersion_note(dispersion, fit.family))
        errors = widened(fit, sqrt(dispersion.ratio), dispersion.degrees_of_freedom)
        sound = SoundErrors.scaled(note.code, fit, errors, OVERDISPERSED, context.bounds)
    return Verdict(tuple(filter(None, notes)), sound)


def _collinearity(fit: Fit, context: CheckContext) -> Note | None:
    numeric = [i for i, column in enumerate(context.dataset.predictors) if not column.levels]
    if len(numeric) < 2 or all(each.vif <= HIGH_VIF for each in fit.parameters[1:]):
        return None
    return collinearity_note(numeric, unweighted_vifs(fit.sample, numeric), context)


def is_excessive(dispersion: Dispersion) -> bool:
    """Return whether the errors must allow for the dispersion."""
    level = _LEVEL_FOR_FEW_ROWS if dispersion.degrees_of_freedom <= _FEW_ROWS else _LEVEL
    return dispersion.can_exceed and dispersion.ratio > _LEAST_DISPERSION and dispersion.p < level


def _separation(fit: Fit, glm: Glm, context: CheckContext) -> Note:
    """Return the warning that the estimates are Firth's, as the usual ones would be infinite."""
    names, family = context.predictor_names, glm.family
    cause = family.separation.format(model=names[0] if len(names) == 1 else "The model")
    advice = family.separation_advice
    if "beta" in fit.values:  # The slope of a lethal dose; those of terms are numbered.
        cause, advice = "Fewer than two doses give a partial response", "Add doses in between"
    message = (
        f"{cause}, so the usual estimates would be infinite. These are Firth’s, which are finite. "
        f"The direction of such an effect can be trusted, but hardly its size. {advice}."
    )
    return Note("separation", message, "warning")


def overdispersion_note(dispersion: Dispersion, family: Family) -> Note:
    """Return the warning that counts vary more than their family supposes."""
    message = (
        f"The counts vary more than {family.name} counts do (overdispersion: Pearson’s χ² = "
        f"{statistic(dispersion.chi_squared, 3).typeset} on {dispersion.degrees_of_freedom:,} "
        f"degrees of freedom, {p_is(dispersion.p)}), or the curve has the wrong shape. Errors "
        f"that allow for it are {statistic(sqrt(dispersion.ratio), 3).typeset} times as wide."
    )
    return Note("overdispersion", message, "warning")


def _curvature(fit: Fit, glm: Glm, context: CheckContext) -> Note | None:
    """Return a warning if the square of the linear predictor would add to the model.

    This is the score form of Pregibon's test of the link.
    """
    if fit.statistics.degrees_of_freedom < 3:
        return None
    sample, family, rows = fit.sample, glm.family, rows_to_test(fit.sample.size)
    points = [column[rows] for column in sample.predictors]
    linear = glm.on_link_scale.values(points)
    mean, complement, slope = family.curve(linear)
    roots = np.sqrt(sample.prior_weights[rows] / (mean * complement)) * np.isfinite(linear)
    square = np.nan_to_num((linear - np.median(linear)) ** 2, posinf=0) * slope * roots
    basis = np.nan_to_num(fit.surface.gradient(points) * roots).T
    own = square - basis @ np.linalg.lstsq(basis, square)[0]
    if not own @ own > 1e-12 * (square @ square):  # As with categories, it adds nothing new.
        return None
    residuals = (sample.response[rows] - mean) * roots
    explained = (own @ residuals) ** 2 / (own @ own)
    # What the bend leaves of Pearson's χ² is overdispersion, which must not pass for a bend.
    spare = len(residuals) - basis.shape[1] - 1
    rest = (residuals @ residuals - explained) / spare if glm.dispersion.can_exceed else 1
    p = float(special.fdtrc(1, spare, explained / max(rest, 1)))
    if not p < _CURVATURE_LEVEL:
        return None
    message = (
        f"The data bend away from this curve ({p_is(p)}): on the {family.link.name} scale they "
        "do not follow a straight line."
    )
    return Note(
        "curvature", message, "warning", remedies=context.remedies("Add squares", squares="on")
    )
