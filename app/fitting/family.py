"""The distribution of a response about its fitted mean, as in a generalized linear model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .sample import Sample


def _identity(values: Floats) -> Floats:
    return values


@dataclass(frozen=True)
class Link:
    """The transforms of x and of y under which a curve is a straight line."""

    predictor: Callable[[Floats], Floats] = _identity
    response: Callable[[Floats], Floats] = _identity
    response_back: Callable[[Floats], Floats] = _identity


@dataclass(frozen=True)
class Family:
    """All that tests, residuals and intervals need to know about a kind of response.

    A fit's surface always gives the mean of the response, never the linear predictor.
    """

    name: str
    link: Link
    link_slope: Callable[[Floats], Floats]
    """The derivative of the link by the mean."""
    variance: Callable[[Floats], Floats]
    """The variance of a row of size 1 that has this mean, apart from the scale."""
    deviances: Callable[[Floats, Floats], Floats]
    """Each row's deviance at size 1, from its response and its mean."""
    estimates_scale: bool
    """Whether the scale comes from the residuals, which calls for t and F rather than z and χ²."""

    @property
    def is_normal(self) -> bool:
        """Whether the deviance is a sum of squares, so that R² and its like have a meaning."""
        return self is NORMAL

    def weights(self, sample: Sample, means: Floats) -> Floats:
        """Return each row's weight in the least-squares problem that the fit solves at its end."""
        return sample.prior_weights / self.variance(means)

    def residuals(self, sample: Sample, means: Floats) -> Floats:
        """Return the deviance residuals, whose squares sum to the deviance."""
        deviances = sample.prior_weights * self.deviances(sample.response, means).clip(0)
        return np.asarray(np.copysign(np.sqrt(deviances), sample.response - means))


NORMAL = Family(
    name="normal",
    link=Link(),
    link_slope=np.ones_like,
    variance=np.ones_like,
    deviances=lambda response, means: np.square(response - means),
    estimates_scale=True,
)
