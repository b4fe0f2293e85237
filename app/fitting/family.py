"""The distribution of a response about its fitted mean, as in a generalized linear model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from ..arrays import Floats
from .links import Link
from .sample import Sample


@dataclass(frozen=True)
class Family(ABC):
    """All that tests, residuals and intervals need to know about a kind of response.

    A fit's surface always gives the mean of the response, never the linear predictor.
    """

    link: Link

    name: ClassVar[str]
    """What a sentence calls the distribution."""
    r_name: ClassVar[str]
    """The function that gives this family in R."""
    estimates_scale: ClassVar[bool] = False
    """Whether the scale comes from the deviance, which calls for t and F rather than z and χ²."""
    is_proportion: ClassVar[bool] = False
    """Whether the mean is a share of a row's size, which is then its trials and not an exposure."""

    @abstractmethod
    def variance(self, means: Floats) -> Floats:
        """Return the variance of a row of size 1 that has each mean, apart from the scale."""

    @abstractmethod
    def deviances(self, response: Floats, means: Floats) -> Floats:
        """Return the deviance that each row has at size 1."""

    def weights(self, sample: Sample, means: Floats) -> Floats:
        """Return each row's weight in the least-squares problem that the fit solves at its end."""
        return sample.prior_weights / self.variance(means)

    def residuals(self, sample: Sample, means: Floats) -> Floats:
        """Return the deviance residuals, whose squares sum to the deviance."""
        deviances = sample.prior_weights * self.deviances(sample.response, means).clip(0)
        return np.asarray(np.copysign(np.sqrt(deviances), sample.response - means))

    def r_squared(self, left: Fraction, whole: Fraction) -> Fraction | None:
        """Return the share of a sum of squares that is explained, or None if there is none."""
        return None

    @property
    def is_normal(self) -> bool:
        return self is NORMAL


class Normal(Family):
    """A measured response, whose deviance is the sum of its squared residuals."""

    name = "normal"
    r_name = "gaussian"
    estimates_scale = True

    def variance(self, means: Floats) -> Floats:
        return np.ones_like(means)

    def deviances(self, response: Floats, means: Floats) -> Floats:
        return np.square(response - means)

    def r_squared(self, left: Fraction, whole: Fraction) -> Fraction | None:
        return 1 - left / whole if whole else None


NORMAL = Normal(Link())
