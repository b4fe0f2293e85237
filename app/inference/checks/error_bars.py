"""Do the points scatter more than their error bars allow?"""

from math import inf, sqrt

from ...fitting.fit import Fit
from ...messages import Note
from ...rounding import p_is, statistic
from ..goodness import chi_squared_test
from ..standard_errors import Allowance, widened
from .findings import CheckContext, SoundErrors, Verdict

_LEVEL = 0.001
"""Error bars are seldom known to better than a fifth, so only a gross misfit is worth a warning."""
_SCALED = Allowance("scaled", "scaled to the scatter", "")


def error_bars(fit: Fit, context: CheckContext) -> Verdict:
    """Return a warning and scaled errors, if the fit's errors rest on bars that χ² rejects."""
    if fit.covariance.distribution.degrees_of_freedom < inf:
        return Verdict()
    test = chi_squared_test(fit)
    if test is None or not test.p < _LEVEL:
        return Verdict()
    growth = sqrt(test.reduced)
    errors = widened(fit, growth, test.degrees_of_freedom)
    message = (
        f"The points scatter {statistic(growth, 2 if growth < 99 else 3).typeset} times as far as "
        f"their error bars allow (χ² = {statistic(test.chi_squared).typeset} on "
        f"{test.degrees_of_freedom:,} degrees of freedom, {p_is(test.p)}): the bars are too "
        "small, or the model is wrong."
    )
    remedies = context.remedies("Scale the errors to the scatter", errors="scaled")
    note = Note("error_bars", message, "warning", remedies=remedies)
    return Verdict((note,), SoundErrors.scaled(note.code, fit, errors, _SCALED, context.bounds))
