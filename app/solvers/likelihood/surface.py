"""A fitted probability or rate as a `Surface`."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask, Points, blocks
from ...fitting.glm import GlmFamily
from ...fitting.links import Curve
from .basis import Basis

_NEARLY_ZERO = 1e-150
"""The square of this is still a double."""


@dataclass(frozen=True)
class MeanSurface:
    """The surface's own coefficients are those of the basis, and then the natural response."""

    family: GlmFamily
    basis: Basis
    coefficients: Floats
    natural: float | None = None
    """The share that responds with no dose. It is None for a model that has no doses."""
    estimates_natural: bool = False

    @np.errstate(all="ignore")
    def values(self, points: Points) -> Floats:
        """Return the mean, kept just clear of where its variance would be 0."""
        means = np.empty(len(points[0]))
        for block in blocks(len(means)):
            means[block] = self.curve([column[block] for column in points])[0]
        return means.clip(_NEARLY_ZERO, np.nextafter(self.family.largest_mean, 0))

    def residuals(self, points: Points, response: Floats) -> Floats:
        return response - self.values(points)

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        _, complement, slope = self.curve(points)
        gradient = slope * self.basis.columns(self._dosed(points))
        if self.natural is None or not self.estimates_natural:
            return gradient
        return np.vstack([gradient, complement / (1 - self.natural)])

    def linear_predictor(self, points: Points) -> Floats:
        """Return the linear predictor at each point."""
        values, offsets = self.coefficients @ self.basis.columns(points), self.basis.offsets(points)
        return values if offsets is None else values + offsets

    def curve(self, points: Points) -> Curve:
        """Return the mean, its complement and its slope at each point."""
        curve = self.family.curve(self.linear_predictor(self._dosed(points)))
        return curve if self.natural is None else with_natural(curve, self.natural, points[0] == 0)

    def _dosed(self, points: Points) -> Points:
        """Return the points with some dose in place of none, whose logarithm is not finite."""
        return points if self.natural is None else [np.where(points[0] == 0, 1, points[0])]


@dataclass(frozen=True)
class LinkSurface:
    """The link of the mean. Without a natural response, that is the linear predictor."""

    mean: MeanSurface

    @np.errstate(all="ignore")
    def values(self, points: Points) -> Floats:
        if not self.mean.natural:
            values = self.mean.linear_predictor(points)
            is_dose = self.mean.natural is not None
            return np.where(points[0] == 0, -np.inf, values) if is_dose else values
        # Both links of a lethal dose are symmetric, and the complement keeps its digits near 1.
        return -self.mean.family.link.response(self.mean.curve(points)[1])

    def residuals(self, points: Points, response: Floats) -> Floats:
        return response - self.values(points)

    @np.errstate(all="ignore")
    def gradient(self, points: Points) -> Floats:
        if not self.mean.natural:
            return self.mean.basis.columns(points)
        return self.mean.gradient(points) / self.mean.family.curve(self.values(points))[2]


def with_natural(curve: Curve, natural: Floats | float, controls: Mask) -> Curve:
    """Return natural + (1 − natural)·F, where F is the curve, and is 0 for the controls."""
    mean, complement, slope = curve
    return (
        natural + (1 - natural) * np.where(controls, 0, mean),
        (1 - natural) * np.where(controls, 1, complement),
        (1 - natural) * np.where(controls, 0, slope),
    )
