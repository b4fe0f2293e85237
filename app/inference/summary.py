"""Figures about a fit as a whole: the spread of its data, and the analysis of variance."""

from dataclasses import dataclass
from fractions import Fraction
from math import nan

from scipy import special

from ..arrays import Floats
from ..fitting.fit import Fit
from ..fitting.parts import NormalEquations
from ..fitting.sample import Sample
from ..fitting.statistics import rounded, square_root
from ..solvers.exact.sums import squares_about_mean

_LEAST_RELATIVE_SPREAD = 0.01
"""Where σ is less than this share of the mean, floating point would lose more than two digits."""


@dataclass(frozen=True)
class Spread:
    """A column's standard deviation, with n − 1 and with n as the divisor."""

    sample: float
    population: float


@dataclass(frozen=True)
class AnovaSource:
    """One row of the analysis of variance."""

    degrees_of_freedom: int
    sum_of_squares: float
    mean_square: float


@dataclass(frozen=True)
class Anova:
    """The total sum of squares, split into what the model explains and what it leaves."""

    regression: AnovaSource
    residual: AnovaSource
    total: AnovaSource
    f: float
    """F is NaN with absolute error bars, or with standard errors other than the usual."""
    p: float


def spreads(sample: Sample, equations: NormalEquations | None) -> dict[str, Spread]:
    """Return the unweighted standard deviations by field: the predictors, then the response.

    They are exact if the sample was fitted exactly, from `equations`.
    """
    columns = [*sample.predictors, sample.response]
    summed = _summed_squares(sample, equations) if equations and not sample.weighting else {}
    squares = [
        summed[index] if index in summed else _squares(column, is_exact=bool(equations))
        for index, column in enumerate(columns)
    ]
    fields = [*sample.predictor_fields, sample.response_field]
    return {
        field: Spread(
            square_root(total / (sample.size - 1)) if sample.size > 1 else nan,
            square_root(total / sample.size),
        )
        for field, total in zip(fields, squares, strict=True)
    }


def _squares(values: Floats, *, is_exact: bool) -> Fraction:
    """Return the sum of squares about the mean, to as many digits as the fit itself has."""
    if not is_exact:
        mean = float(values.sum()) / len(values)
        deviations = values - mean
        squares = float(deviations @ deviations)
        if max(1e-200, len(values) * (_LEAST_RELATIVE_SPREAD * mean) ** 2) < squares < 1e200:
            return Fraction(squares)
    return squares_about_mean(values)


def _summed_squares(sample: Sample, equations: NormalEquations) -> dict[int, Fraction]:
    """Return the squares about the mean of each column that the normal equations hold."""
    terms, sums, count = equations.terms, equations.sums, len(sample.predictors)
    if terms[0] != ():
        return {}
    places = {index: terms.index((index,)) for index in range(count) if (index,) in terms}
    return {
        index: sums[at][at] - sums[0][at] ** 2 / sample.size
        for index, at in (places | {count: -1}).items()
    }


def anova(fit: Fit) -> Anova:
    """Return the analysis of variance of a linear model."""
    statistics = fit.statistics
    terms = statistics.free_parameters - 1
    explained = statistics.null_deviance - statistics.deviance
    # F takes the scatter to be equal and unknown. Otherwise it could contradict the intervals.
    is_testable = fit.covariance.estimator == "usual" and statistics.known_variance is None
    f = nan
    if is_testable and terms and statistics.mean_square:
        f = rounded(explained / terms / statistics.mean_square)

    def source(count: int, squares: Fraction) -> AnovaSource:
        return AnovaSource(count, rounded(squares), rounded(squares / count) if count else nan)

    return Anova(
        source(terms, explained),
        source(statistics.degrees_of_freedom, statistics.deviance),
        source(statistics.size - 1, statistics.null_deviance),
        f,
        float(special.fdtrc(terms, statistics.degrees_of_freedom, f)),
    )
