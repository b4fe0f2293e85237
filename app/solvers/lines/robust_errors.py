"""The scatter about a robust line, and the covariance of its height and slope.

The textbook errors need the density of the scatter at zero, or its high moments, which few or
rounded points do not show. But least squares on the points that are not wild has errors that can be
trusted, and how far the robust line lies from that one is known. Together they give its errors.
"""

from dataclasses import dataclass
from math import copysign, sqrt

import numpy as np
from scipy import special

from ...arrays import NORMAL_QUARTILE, Floats, Mask, median_size
from .centred import line_covariance
from .losses import HUBER_CORNER, rising_root

_ROUNDING_DEVIATION = 1 / sqrt(12)
"""The scatter that rounding alone makes, in steps."""
_WILD = 4.0
"""Normal scatter goes beyond this many standard deviations once in 16,000 points."""
_COVERAGE = 0.95
"""The level at which the errors are exact. Other levels scale from it, as for any other error."""


@dataclass(frozen=True)
class TrimmedLine:
    """The least-squares line through a robust line's residuals, without the wild ones."""

    size: int
    kept: int
    centre: float
    squares: float
    """The mean of the x that were kept, and their sum of squares about it."""
    height: float
    """The line's height at the centre."""
    slope: float
    deviation: float
    step: float
    """The step to which y was rounded."""

    @classmethod
    def of(cls, x: Floats, residuals: Floats, step: float) -> "TrimmedLine":
        """Return the trimmed line of these residuals, of which there must be three or more."""
        # A line can pass through any two points, so the two nearest say nothing of the scatter.
        sizes = np.partition(np.abs(residuals), 1)[2:]
        rough = max(median_size(sizes) / NORMAL_QUARTILE, step / 2)
        first = cls._through(x, residuals, np.abs(residuals) <= _WILD * rough, step)
        misses = np.abs(residuals - first.height - first.slope * (x - first.centre))
        return cls._through(x, residuals, misses <= _WILD * first.deviation, step)

    @classmethod
    def _through(cls, x: Floats, y: Floats, is_kept: Mask, step: float) -> "TrimmedLine":
        size = len(x)
        if is_kept.sum() > 2 and np.ptp(x[is_kept]) > 0:
            x, y = x[is_kept], y[is_kept]
        centre, height = float(x.mean()), float(y.mean())
        offsets = x - centre
        squares = float(offsets @ offsets)
        slope = float(offsets @ y) / squares
        misses = y - height - slope * offsets
        deviation = max(sqrt(misses @ misses / (len(x) - 2)), _ROUNDING_DEVIATION * step)
        return cls(size, len(x), centre, squares, height, slope, deviation, step)

    @property
    def slope_error(self) -> float:
        """The standard error of the robust line's slope."""
        return self._allowing_for(self.slope, self.deviation / sqrt(self.squares))

    def covariance(self, follows_median: bool) -> Floats:
        """Return the covariance of the robust line's height and slope."""
        errors = self.deviation / np.sqrt([self.kept, self.squares])
        gaps = np.array([self.height, self.slope])
        if follows_median:
            # More than chance and rounding explain is skew, which parts a median from a mean.
            gaps[0] = copysign(min(abs(gaps[0]), 3 * errors[0] + self.step / 2), gaps[0])
        variances = np.square([*map(self._allowing_for, gaps, errors)])
        # The gaps in height and slope are one displacement, so their part is fully correlated.
        rise, turn = parts = gaps / self._critical_value
        displacement = [rise - self.centre * turn, turn]
        independent = line_covariance(self.centre, *(variances - parts**2))
        return np.asarray(independent + np.outer(displacement, displacement))

    @property
    def _critical_value(self) -> float:
        return float(special.stdtrit(self.size - 2, (1 + _COVERAGE) / 2))

    def _allowing_for(self, gap: float, error: float) -> float:
        """Return the error whose t interval, moved by the gap, covers as often as in place."""
        shift = abs(gap) / error

        def excess(beyond: float) -> float:
            ends = special.stdtr(self.kept - 2, [beyond, -beyond - 2 * shift])
            return float(ends[0] - ends[1]) - _COVERAGE

        reach = shift + rising_root(excess, 1.5, 1.0, tolerance=1e-10)
        return error * reach / self._critical_value


def huber_covariance(x: Floats, residuals: Floats, step: float) -> Floats | None:
    """Return Huber's covariance H1, or None where ties shrink his scale below the rounding."""
    size, scale = len(x), median_size(residuals) / NORMAL_QUARTILE
    if scale < max(_ROUNDING_DEVIATION * step, 1e-12 * np.abs(residuals).max()):
        return None
    corner = HUBER_CORNER * scale
    inside, pulls = np.mean(np.abs(residuals) <= corner), residuals.clip(-corner, corner)
    correction = 1 + 2 / size * (1 - inside) / inside
    return _as_least_squares(x, (correction / inside) ** 2 * (pulls @ pulls) / (size - 2))


def light_tailed_covariance(x: Floats, residuals: Floats, exponent: float) -> Floats | None:
    """Return the asymptotic covariance for a power above 2, if it beats least squares.

    Only then would the distance from least squares overstate the error.
    """
    size, largest = len(x), np.abs(residuals).max()
    sizes = np.abs(residuals) / largest
    squared_pulls = sizes ** (2 * exponent - 2)
    stiffness = (exponent - 1) * np.mean(sizes ** (exponent - 2))
    # The few largest residuals carry these sums, and the fit has made them too small.
    carriers = squared_pulls.sum() ** 2 / (squared_pulls @ squared_pulls)
    variance = squared_pulls.sum() / (size - 2) * ((1 + exponent / carriers) / stiffness) ** 2
    if carriers < 2 * exponent or variance >= np.var(residuals / largest):
        return None
    return _as_least_squares(x, variance * largest**2)


def _as_least_squares(x: Floats, variance: float) -> Floats:
    return line_covariance(x.mean(), variance / len(x), variance / (len(x) * x.var()))
