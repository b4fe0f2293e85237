"""Test a model against a simpler one that it contains."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan

from scipy import special

from .statistics import FitStatistics, rounded


@dataclass(frozen=True)
class FTest:
    """An F test. A correction for unequal scatter can make its degrees of freedom fractional."""

    f: float
    df1: float
    df2: float | None
    """This is None where the variance is known. The test is then of χ² = f·df1."""
    p: float

    @classmethod
    def of(cls, f: float, df1: float, df2: float) -> "FTest":
        """Return the test of this statistic, which is one of χ² if `df2` is infinite."""
        if df2 == inf:
            return cls(f, df1, None, float(special.chdtrc(df1, f * df1)))
        return cls(f, df1, df2, float(special.fdtrc(df1, df2, f)))

    @classmethod
    def of_extra_squares(
        cls, extra: Fraction, df1: int, sse: Fraction, df2: int, known_variance: Fraction | None
    ) -> "FTest":
        """Return the test, where `extra` is what the simpler model adds to `sse`."""
        extra = max(extra, Fraction(0))
        if known_variance is not None:
            return cls.of(rounded(extra / known_variance / df1), df1, inf)
        if df2 < 1 or not (sse or extra):
            return cls(nan, df1, df2, nan)
        return cls.of(rounded(extra * df2 / (sse * df1)) if sse else inf, df1, df2)


def nested_test(simpler: FitStatistics, fuller: FitStatistics) -> FTest:
    """Return the test of a fit against a fuller one of the same rows, whose model contains it."""
    return FTest.of_extra_squares(
        simpler.deviance - fuller.deviance,
        fuller.free_parameters - simpler.free_parameters,
        fuller.deviance,
        fuller.degrees_of_freedom,
        fuller.known_variance,
    )
