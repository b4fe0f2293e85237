"""The rows that a model is fitted to."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from .weighting import Weighting


@dataclass(frozen=True)
class Sample:
    """The arrays that a solver takes. All values are finite, and none is larger than 1e150."""

    predictors: tuple[Floats, ...]
    response: Floats
    rows: Integers
    """The data row of each value, from 1. Replicates share theirs."""
    predictor_fields: tuple[str, ...] = ("x",)
    """The form field of each predictor, which also names it in messages."""
    response_field: str = "y"
    weighting: Weighting | None = None
    x_errors: Floats | None = None
    sizes: Floats | None = None
    """The trials or the exposure of each row of counts. The response is the count over this."""
    replicate_variances: Floats | None = None
    """If each response is a mean of replicates, this is their mean squared distance from it."""

    @property
    def size(self) -> int:
        return len(self.response)

    @property
    def weights(self) -> Floats | None:
        return self.weighting.weights if self.weighting else None

    @property
    def prior_weights(self) -> Floats:
        """Each row's size or weight, whichever it has, or else 1."""
        given = self.weights if self.sizes is None else self.sizes
        return np.ones(self.size) if given is None else given

    @property
    def has_absolute_errors(self) -> bool:
        return self.weighting is not None and self.weighting.absolute

    @cached_property
    def about_mean(self) -> Fraction:
        """The weighted sum of the squares of the response about its mean."""
        shifted = self.response - self.response[0]
        return self.sum_of_squares(shifted - np.average(shifted, weights=self.weights))

    @cached_property
    def about_zero(self) -> Fraction:
        """The weighted sum of the squares of the response."""
        return self.sum_of_squares(self.response)

    @np.errstate(all="ignore")
    def sum_of_squares(self, values: Floats) -> Fraction:
        """Return the weighted sum of the squares of one finite value for each row."""

        def total(values: Floats) -> float:
            return float(values @ (values if self.weights is None else values * self.weights))

        if 1e-200 < (plain := total(values)) < 1e200:
            return Fraction(plain)
        # A power of two keeps the squares in range and changes no digit.
        exponent = math.frexp(max(values.max(), -values.min()))[1]
        return Fraction(total(np.ldexp(values, -exponent))) * Fraction(4) ** exponent
