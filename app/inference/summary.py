"""Figures about a fit as a whole: the spread of its data, χ² and the analysis of variance."""

from dataclasses import dataclass
from fractions import Fraction
from math import nan

from scipy import special

from ..fitting.fit import (
    ExactFit,
    Fit,
    LeastSquaresFit,
    LinearFit,
)
from ..fitting.statistics import rounded, square_root
from ..solvers.exact.sums import squares_about_mean
from .prediction import ErrorScale


@dataclass(frozen=True)
class Spread:
    sample: float
    population: float


@dataclass(frozen=True)
class Source:
    degrees_of_freedom: int
    sum_of_squares: float
    mean_square: float


@dataclass(frozen=True)
class Anova:
    regression: Source
    residual: Source
    total: Source
    f: float
    p: float


def spreads(fit: Fit) -> dict[str, Spread]:
    """Unweighted standard deviations, by field: the predictors, then the response."""
    sample = fit.sample
    columns = [*sample.predictors, sample.response]
    if isinstance(fit, ExactFit) and not sample.weighting:
        equations = fit.normal_equations
        sums = equations.sums
        indexes = [*(equations.terms.index((i,)) for i in range(len(sample.predictors))), -1]
        squares = [sums[i][i] - sums[0][i] ** 2 / sample.size for i in indexes]
    else:
        squares = [squares_about_mean(column) for column in columns]
    fields = [*sample.predictor_fields, sample.response_field]
    return {
        field: Spread(
            square_root(total / (sample.size - 1)) if sample.size > 1 else nan,
            square_root(total / sample.size),
        )
        for field, total in zip(fields, squares, strict=True)
    }


def anova(fit: Fit) -> Anova | None:
    """Only a linear least-squares fit with no fixed parameter splits the total exactly."""
    is_linear = isinstance(ErrorScale.of(fit).fit, LinearFit)
    if not (is_linear and isinstance(fit, LeastSquaresFit)) or any(p.fixed for p in fit.parameters):
        return None
    statistics = fit.statistics
    terms, explained = statistics.free_parameters - 1, statistics.about_mean - statistics.sse
    f = rounded(explained / terms / statistics.mean_square) if statistics.mean_square else nan

    def source(count: int, squares: Fraction) -> Source:
        return Source(count, rounded(squares), rounded(squares / count) if count else nan)

    return Anova(
        source(terms, explained),
        source(statistics.degrees_of_freedom, statistics.sse),
        source(statistics.size - 1, statistics.about_mean),
        f,
        float(special.fdtrc(terms, statistics.degrees_of_freedom, f)),
    )
