"""Does one row decide the fit alone?"""

import numpy as np

from ...messages import Note
from ..diagnostics import Diagnostics
from .findings import CheckContext
from .outliers import note_on_rows

_HIGH_LEVERAGE = 0.8
"""The fit at such a row is four fifths its own value, and one fifth all the others'."""
_HIGH_LEVERAGE_AMONG_FEW = 0.98
"""Of a handful of rows one usually lies well out, so it takes more."""


def influence(
    diagnostics: Diagnostics, context: CheckContext, decided: str, *, is_flat: bool
) -> Note | None:
    """Return a warning on a row of high leverage that the other rows do not bear out.

    `decided` names what such a row decides. A curve's end points always weigh heavily, so unless
    the fit `is_flat`, only a leverage of 1 counts.
    """
    fit, statistics = diagnostics.fit, diagnostics.fit.statistics
    if statistics.degrees_of_freedom < 2:
        return None
    mean = statistics.free_parameters / statistics.size
    least = max(_HIGH_LEVERAGE, 2 * mean, min(4 * mean, _HIGH_LEVERAGE_AMONG_FEW))
    if not diagnostics.largest_leverage > least:
        return None
    index = int(diagnostics.leverages.argmax())
    if (leverage := diagnostics.leverages[index]) < 1:
        if not is_flat or (fit.sample.weighting and not fit.sample.weighting.is_even):
            return None
        # Alone, it decides when the other rows contradict, or cannot confirm, a clear effect there.
        effect = abs(fit.fitted[index] - fit.sample.response.mean())
        odds = leverage / (1 - leverage)
        doubt = max(abs(fit.residuals[index]) * odds, statistics.standard_error * np.sqrt(odds))
        if not (doubt > effect / 2 and effect > 2 * statistics.standard_error):
            return None
    predicate = (
        f"alone decides {decided}: the other rows do "
        "not bear it out. Check it, and add measurements between it and the rest."
    )
    # Without a row of leverage 1 the model could not be fitted at all.
    return note_on_rows("influential", predicate, fit, [index], context, can_exclude=leverage < 1)
