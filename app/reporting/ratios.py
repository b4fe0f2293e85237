"""Odds ratios and rate ratios: the coefficients of a logit or a log link, exponentiated."""

from math import inf

import numpy as np

from ..fitting.fit import Estimate, Glm
from ..rounding import Rounded, to_digits, to_uncertainty
from .single.named import NamedFit, ParameterRow


def ratio_rows(named: NamedFit, glm: Glm) -> list[tuple[ParameterRow, Estimate]]:
    """Return each free coefficient of a term with its ratio, if the link gives ratios a meaning."""
    rows = named.parameters[1:] if glm.family.ratio_name and named.terms else []
    return [(row, ratio_of(row)) for row in rows if not row.fixed]


@np.errstate(over="ignore")
def ratio_of(coefficient: Estimate) -> Estimate:
    """Return the exponential of a coefficient, with its error and its interval."""
    value, low, high = np.exp([coefficient.value, coefficient.low, coefficient.high]).tolist()
    return Estimate(coefficient.name, value, value * coefficient.standard_error, low, high)


def ratio_text(figure: float, ratio: Estimate) -> Rounded:
    """Round a ratio or an end of its interval, to two digits or more, and never onto 1."""
    share = ratio.standard_error / ratio.value if 0 < ratio.value < inf else inf
    if not (0 < figure < inf and share > 0):
        return to_digits(figure, 2)
    uncertainty = figure * min(share, 1)
    if 0 < abs(figure - 1) < uncertainty:
        uncertainty = abs(figure - 1) * 3
    return to_uncertainty(figure, uncertainty)
