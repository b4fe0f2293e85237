"""Results that only a trend or a comparison of two methods has."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["higher", "lower", "none", "unknown"]
"""How y reads against x. "none" where no bias is shown, and "unknown" where the points are too
few or too tied to give an interval."""


@dataclass(frozen=True)
class MannKendall:
    """The test for a trend that only rises or only falls."""

    s: int
    """Rising pairs of points less falling ones."""
    tau: float
    """Kendall's tau-b."""
    p: float
    """Two-sided, with the corrections for ties and continuity."""


@dataclass(frozen=True)
class Agreement:
    """How far two methods of measurement differ. Differences are y − x."""

    mean_difference: float
    mean_low: float
    mean_high: float
    """The confidence interval of the mean difference."""
    standard_deviation: float
    low_limit: float
    high_limit: float
    """Bland and Altman's limits of agreement: the mean ± z standard deviations."""
    constant_bias: Verdict
    """From α's interval against 0."""
    proportional_bias: Verdict
    """From β's interval against 1."""
