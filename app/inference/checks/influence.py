"""Does one row decide the fit alone?"""

import numpy as np

from ...fitting.fit import Fit
from ...messages import Note
from ..diagnostics import Diagnostics
from .findings import CheckContext
from .outliers import note_on_rows

_HIGH_LEVERAGE = 0.8
"""The fit at such a row is four fifths its own value, and one fifth all the others'."""
_HIGH_LEVERAGE_AMONG_FEW = 0.98
"""Of a handful of rows one usually lies well out, so it takes more."""


def influence(diagnostics: Diagnostics, context: CheckContext) -> Note | None:
    """Return a warning on a row of high leverage that the other rows do not bear out."""
    fit, statistics = diagnostics.fit, diagnostics.fit.statistics
    if statistics.degrees_of_freedom < 2:
        return None
    mean = statistics.free_parameters / statistics.size
    least = max(_HIGH_LEVERAGE, 2 * mean, min(4 * mean, _HIGH_LEVERAGE_AMONG_FEW))
    if not diagnostics.largest_leverage > least:
        return None
    index = int(diagnostics.leverages.argmax())
    if (leverage := diagnostics.leverages[index]) < 1:
        if not _is_flat(fit) or (fit.sample.weighting and not fit.sample.weighting.is_even):
            return None
        # Alone, it decides when the other rows contradict, or cannot confirm, a clear effect there.
        effect = abs(fit.fitted[index] - fit.sample.response.mean())
        odds = leverage / (1 - leverage)
        doubt = max(abs(fit.residuals[index]) * odds, statistics.standard_error * np.sqrt(odds))
        if not (doubt > effect / 2 and effect > 2 * statistics.standard_error):
            return None
    predicate = (
        f"alone decides {'the slope' if fit.is_line else 'part of this fit'}: the other rows do "
        "not bear it out. Check it, and add measurements between it and the rest."
    )
    # Without a row of leverage 1 the model could not be fitted at all.
    return note_on_rows("influential", predicate, fit, [index], context, can_exclude=leverage < 1)


def _is_flat(fit: Fit) -> bool:
    """Return whether the fit is a line or a plane. A curve's end points always weigh heavily."""
    if not fit.is_linear or len(fit.sample.predictors) == 1:
        return fit.is_line
    return all(len(set(term)) == len(term) for term in fit.terms)
