"""The results that only some models or methods have. Each is an optional part of a `Fit`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Monomial = tuple[int, ...]
"""The columns that a term multiplies, in order: () is 1, and (0, 0) is the first one squared."""

Bias = Literal["higher", "lower", "none", "unknown"]
"""How y reads against x. It is "none" where no bias is shown, and "unknown" where the points are
too few or too tied to give an interval."""

Curvature = Literal["maximum", "minimum", "saddle"]


@dataclass(frozen=True)
class NormalEquations:
    """The exact sums that a linear fit was solved from, and its exact solution."""

    terms: tuple[Monomial, ...]
    """The term that each parameter multiplies."""
    sums: tuple[tuple[Fraction, ...], ...]
    """Σw·a·b for each pair of terms, with the response as a last term."""
    solution: tuple[Fraction, ...]


@dataclass(frozen=True)
class Scatter:
    """The scatter of a new observation, where a method does not take it from the residuals' SSE."""

    deviation: float
    """The standard deviation, at the mean of x."""
    is_proportional: bool = False
    """Whether it grows in proportion to x."""


@dataclass(frozen=True)
class MannKendall:
    """The test for a trend that only rises or only falls."""

    s: int
    """The number of rising pairs of points, less the number of falling ones."""
    tau: float
    """Kendall's tau-b."""
    z: float
    """The size of S in standard deviations, if the points are independent."""
    p: float
    """Two-sided, corrected for ties and continuity, and for any autocorrelation found."""


@dataclass(frozen=True)
class Agreement:
    """How far two methods of measurement differ. Differences are y − x.

    In a fit that has this part, β is tested against 1 and α against 0.
    """

    mean_difference: float
    mean_low: float
    mean_high: float
    """The confidence interval of the mean difference."""
    standard_deviation: float
    low_limit: float
    high_limit: float
    """Bland and Altman's limits of agreement: the mean ± z standard deviations."""
    limit_margin: float
    """Half the width of the confidence interval of either limit."""
    bias_p: float
    """The p-value of one test of the constant and the proportional bias together."""
    constant_bias: Bias
    """The side of 0 on which α's interval lies, if that test finds a bias."""
    proportional_bias: Bias
    """The side of 1 on which β's interval lies, if that test finds a bias."""


@dataclass(frozen=True)
class NormalDistances:
    """How near the points lie to a saturation curve, measured at right angles to it."""

    acf: float
    """The axes conversion factor: the units of x that count as one unit of y."""
    eta_star_squared: float


@dataclass(frozen=True)
class StationaryPoint:
    """The peak, dip or saddle of a second-order surface."""

    x: tuple[float, ...]
    y: float
    """Like `x`, it is in the original units, and NaN where there is no such value."""
    kind: Curvature
    extrapolated: bool
    as_fitted: tuple[float, ...]
    """x and then y, on the transformed scales."""
