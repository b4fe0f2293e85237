"""How far a fit may be from the truth, and the distribution that turns that into intervals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot, inf

import numpy as np
from scipy import special

from ..arrays import Floats


@dataclass(frozen=True)
class Distribution:
    """Student's t, or z where the degrees of freedom are infinite."""

    degrees_of_freedom: float
    confidence: float

    @cached_property
    def critical_value(self) -> float:
        """The multiple of a standard error that spans a two-sided interval."""
        return self.quantile((1 + self.confidence) / 2)

    def quantile(self, probability: float) -> float:
        """Return the value below which the distribution has this probability."""
        if self.degrees_of_freedom == inf:
            return float(special.ndtri(probability))
        return float(special.stdtrit(self.degrees_of_freedom, probability))

    def p_value(self, t: float) -> float:
        """Return the two-sided p-value of a t or z statistic."""
        if self.degrees_of_freedom == inf:
            return 2 * float(special.ndtr(-abs(t)))
        return 2 * float(special.stdtr(self.degrees_of_freedom, -abs(t)))


@dataclass(frozen=True)
class Covariance:
    """A covariance as a factor: each row is how far one independent error moves the fit.

    Each error has the size `scale`. The factor is held twice, for the same errors. Far from the
    origin the parameters' terms cancel, and only the surface's own centred coefficients give a band
    all its digits.
    """

    names: tuple[str, ...]
    """The free parameters."""
    parameter_factor: Floats
    """A column for each of `names`."""
    surface_factor: Floats
    """A column for each row of `Surface.gradient`."""
    scale: float
    distribution: Distribution
    estimator: str = "usual"
    """The kind of errors, by its name in the field `standard_errors`."""
    allowance: str = ""
    """A phrase such as "allowing for unequal scatter". It is empty for the usual errors."""

    @property
    @np.errstate(all="ignore")
    def matrix(self) -> Floats:
        """The covariance matrix of the free parameters."""
        factor = self.scale * self.parameter_factor
        return np.asarray(factor.T @ factor)

    @np.errstate(all="ignore")
    def standard_error(self, slopes: Mapping[str, float]) -> float:
        """Return the standard error of a quantity that has these slopes, by the delta method."""
        gradient = [slopes.get(name, 0.0) for name in self.names]
        return self.scale * hypot(*(self.parameter_factor @ gradient))

    def mixed(self, mixing: Floats) -> "Covariance":
        """Return the covariance with its errors recombined, as a sandwich estimator does."""
        return replace(
            self,
            parameter_factor=mixing @ self.parameter_factor,
            surface_factor=mixing @ self.surface_factor,
        )
