"""The kinds of fit that these solvers give."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Points
from ...fitting.fit import LineFit, RobustLine


@dataclass(frozen=True, kw_only=True)
class YorkLine(LineFit):
    misfit: float

    @property
    def chi_squared(self) -> float:
        return self.misfit


@dataclass(frozen=True, kw_only=True)
class ResistantLine(RobustLine):
    robust_deviation: float
    """The scatter of the points that are not wild."""

    @property
    def reading_deviation(self) -> float:
        return self.robust_deviation


@dataclass(frozen=True, kw_only=True)
class ComparisonLine(LineFit):
    """One method of measurement against another. β is tested against 1, and α against 0.

    The bias at a level is the line less that level, and so are the ends of its interval.
    """

    scatter: float
    """Of a new y about the line, at the mean of x."""
    is_proportional: bool = False
    """Whether the scatter grows in proportion to x."""

    @property
    def reading_deviation(self) -> float:
        return self.scatter

    def reading_deviations(self, points: Points) -> Floats:
        if self.is_proportional:
            return np.asarray(self.scatter * np.abs(points[0]) / self.sample.predictors[0].mean())
        return np.full(len(points[0]), self.scatter)


@dataclass(frozen=True, kw_only=True)
class PassingBablokLine(ComparisonLine, RobustLine):
    pass
