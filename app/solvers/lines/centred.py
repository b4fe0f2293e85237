"""What lines found in floating point share: coordinates near zero, and the way back to a Fit."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ..exact.decimals import typed_decimal
from ..exact.models import system_of
from ..exact.solver import solve
from ..exact.surface import Centre
from .lattice import rounding_step

Line = tuple[Fraction, Fraction]
"""The intercept and the slope."""


@dataclass(frozen=True)
class CentredColumn:
    """A column in coordinates near zero."""

    centre: Centre
    values: Floats
    """The values less the centre's origin, over its scale."""

    @classmethod
    def about_median(cls, values: Floats) -> "CentredColumn":
        """Return the column about its median. An outlier would drag a mean far away."""
        middle = np.partition(values, len(values) // 2)[len(values) // 2]
        spread = np.abs(values - middle).mean() or 1.0
        centre = Centre(typed_decimal(middle), 2.0 ** round(np.log2(spread)))
        return cls(centre, centre.offsets(values) / centre.scale)


class CentredPoints:
    """A sample in centred coordinates, with its exact least-squares line."""

    def __init__(self, sample: Sample, options: Options) -> None:
        self.sample, self.system = sample, system_of(sample)
        self.least_squares = solve(self.system, options)
        self.x = CentredColumn.about_median(sample.predictors[0])
        self.y = CentredColumn.about_median(sample.response)

    def line(self, height: float, slope: float) -> Line:
        """Return the line in the data's coordinates that has this centred height and slope."""
        x, y = self.x.centre, self.y.centre
        beta = Fraction(slope) * Fraction(y.scale) / Fraction(x.scale)
        return y.origin + Fraction(height) * Fraction(y.scale) - beta * x.origin, beta

    def centred(self, line: Line) -> tuple[float, float]:
        """Return a line's height and slope in the centred coordinates."""
        x, y = self.x.centre, self.y.centre
        alpha, beta = line
        return float(alpha + beta * x.origin - y.origin) / y.scale, float(beta) * x.scale / y.scale

    def residuals(self, line: Line) -> Floats:
        """Return a line's residuals in the centred coordinates."""
        height, slope = self.centred(line)
        return self.y.values - height - slope * self.x.values

    @property
    def are_collinear(self) -> bool:
        return self.least_squares.statistics.deviance == 0

    @cached_property
    def rounding_step(self) -> float:
        """The step to which y seems to have been rounded, in the centred coordinates."""
        return rounding_step(self.sample.predictors[0], self.sample.response) / self.y.centre.scale

    def line_through(self, first: int, second: int) -> Line:
        """Return the exact line through two of the rows."""
        x1, x2 = map(typed_decimal, self.sample.predictors[0][[first, second]])
        y1, y2 = map(typed_decimal, self.sample.response[[first, second]])
        beta = (y2 - y1) / (x2 - x1)
        return y1 - beta * x1, beta

    def through_means(self, slope: Fraction) -> Line:
        """Return the exact line with this slope through the mean of the points."""
        return self.system.mean(-1) - slope * self.system.mean(1), slope

    @property
    def least_squares_line(self) -> Line:
        return self.through_means(self.system.about_means(1, -1) / self.system.about_means(1, 1))

    def fit(self, method: str, line: Line, covariance: Floats, error_method: str) -> Fit:
        """Return the fit of a line, given the covariance of its centred height and slope.

        A covariance that holds NaN gives a line with no errors.
        """
        is_known = np.isfinite(covariance).all()
        variances, directions = np.linalg.eigh(covariance if is_known else np.eye(2))
        root = np.sqrt(variances.clip(0))[:, None] * directions.T / self.x.centre.scale
        mine, theirs = self.x.centre, self.system.centres[0]
        to_parameters = [[mine.scale, 0], [-float(mine.origin), 1]]
        to_surface = [[mine.scale, 0], [float(theirs.origin - mine.origin), theirs.scale]]
        solution = self.system.solution(
            line,
            self.system.names,
            self.least_squares.statistics.confidence,
            parameter_factor=root @ to_parameters,
            surface_factor=root @ to_surface,
            scale=(self.y.centre.scale if root.any() else 0.0) if is_known else np.nan,
            minimises_deviance=False,
        )
        beside = {self.least_squares.method: self.least_squares}
        return self.system.fit(solution, method, error_method=error_method, alternatives=beside)


def line_covariance(centre: float, height_variance: float, slope_variance: float) -> Floats:
    """Return the covariance of the height at 0 and the slope, independent at `centre`."""
    lever = np.array([-centre, 1])
    return np.asarray(slope_variance * np.outer(lever, lever) + np.diag([height_variance, 0]))
