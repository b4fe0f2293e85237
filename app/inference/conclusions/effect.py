"""Does a curve follow the data better than a flat line, allowing for all that was searched?

The F test against a flat line is right for a model that is linear in its parameters. A search
for a period or a peak's place has many chances to match noise. By Hotelling's tube formula, the
chance that the best of a family of shapes fits noise so well is about that of the F test, times
the number of clearly different shapes in the family. That number is estimated here from the
formula and the points, so nothing is fitted again. benchmarks/claims.py measures the outcome.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import inf, log, nan, pi

import numpy as np

from ...arrays import Floats
from ...design.terms import Term
from ...fitting.fit import Fit
from ...fitting.nested import FTest
from ...fitting.statistics import FitStatistics, rounded
from ...formula.derivatives import derivative, linear_parts
from ...formula.evaluation import evaluate
from ...formula.expression import Call, Equation, Expression, Variable
from ...formula.structure import nodes, symbols, terms, variables
from ..claims import WHOLE, Claim, Evidence
from ..residual_sample import rows_to_test

_SHAPES_OF_A_WAVE = 1.0
"""A wave counts this many for each half cycle that the points resolve. The tube formula gives 0.45
for a sine."""
_SHAPES_OF_A_PEAK = 0.7
"""A narrow peak, a dip or a jump can stand on any x, and counts this many for each of them."""
_SHAPES_OF_A_STEP = 0.5
"""Smooth steps at nearby places are much alike, and count this many times the logarithm of the
number of different x."""

_CLOSE_FIT = 0.8
"""A curve with this R² that still fails the test lacks points, and may well have an effect."""
_FEWEST_SPARE_POINTS = 2
"""With one degree of freedom, even an R² of 0.99 fails, so a failure shows nothing."""


def effect_claims(
    evidence: Evidence, shapes: Callable[[Fit], float], baseline: FitStatistics | None = None
) -> Iterator[Claim]:
    """Yield the claim of an effect and, for a model of several terms, the claim of each.

    `shapes` gives the number of shapes that were searched. A `baseline` is a simpler fit to test
    against, in place of a flat line.
    """
    fit = evidence.fit
    if not fit.covariance.names or not variables(fit.equations[0].expression):
        return
    whole = _effect_p_value(evidence, shapes, baseline)
    yield Claim("effect", WHOLE, whole)
    tests = {test.term: test for test in evidence.term_tests}
    for term in evidence.design.terms:
        if test := tests.get(term.label):
            p = test.p
            if evidence.leaves_no_scatter:
                p = float(not any(fit.values[each.name] for each in term.coefficients))
            # A term counts only if the whole model does, so more terms bring no more false claims.
            yield Claim(kind_of_claim(term), term.name, float(np.maximum(p, whole)), test=test)


def kind_of_claim(term: Term) -> str:
    """Return `trend` for a numeric predictor, and `term` for a category, a square or a product."""
    return "trend" if isinstance(term.coefficients[0].expression, Variable) else "term"


def _effect_p_value(
    evidence: Evidence, shapes: Callable[[Fit], float], baseline: FitStatistics | None
) -> float:
    """Return the p-value against a flat line, or NaN where there are too few points to tell."""
    fit = evidence.fit.error_scale[0]
    statistics = fit.statistics
    if statistics.null_deviance == 0:
        return 1.0
    gain = (baseline.deviance if baseline else statistics.null_deviance) - statistics.deviance
    df1 = max(len(fit.covariance.names) - (baseline.free_parameters if baseline else 1), 1)
    df2 = fit.covariance.distribution.degrees_of_freedom
    if statistics.exact_variance is None:
        return nan
    if statistics.exact_variance == 0:
        return 0.0
    inflation = _variance_inflation(fit)
    if fit.shared and fit.covariance.estimator == "usual":
        # A noisy group must not borrow the precision of the others.
        own = replace(statistics, joint=None).exact_variance or statistics.exact_variance
        inflation = max(rounded(own / statistics.exact_variance), 1)
    if df2 == 0:
        # The residuals wander so smoothly that all of them together are worth one.
        inflation, df2 = statistics.degrees_of_freedom, 1
    f = max(rounded(gain / statistics.exact_variance), 0.0) / df1 / (inflation or nan)
    p = FTest.of(f, df1, df2).p
    if p > 0 and df1 > 1:
        p = min(p * shapes(fit), 1.0)
    is_close = gain > Fraction(_CLOSE_FIT) * (gain + statistics.deviance)
    lacks_points = df2 < _FEWEST_SPARE_POINTS or (df2 < inf and is_close)
    return nan if lacks_points and p >= evidence.significance else p


def _variance_inflation(fit: Fit) -> float:
    """Return how many times as much the curve's shape varies as the usual errors suppose.

    This is Rao and Scott's first-order correction, for errors of any other kind.
    """
    covariance = fit.covariance
    if covariance.estimator == "usual":
        return 1.0
    rows = rows_to_test(fit.sample.size)
    weights = np.ones(fit.sample.size)[rows] if fit.weights is None else fit.weights[rows]
    gradient = fit.surface.gradient([column[rows] for column in fit.sample.predictors])

    def variance_about_mean(factor: Floats) -> float:
        moves = factor @ gradient
        moves -= np.average(moves, axis=1, weights=weights, keepdims=True)
        return float(np.square(moves).sum(axis=0) @ weights)

    usual = variance_about_mean(fit.whitener)
    ratio = np.divide(variance_about_mean(covariance.surface_factor), usual)
    return float(ratio * np.square(covariance.scale / fit.statistics.deviation))


def one_shape(fit: Fit) -> float:
    """Return 1, for a model that is linear in its parameters and so was not searched for."""
    return 1.0


def shapes_of_peaks(fit: Fit) -> float:
    """Return about how many clearly different shapes a curve has, if it can stand on any point."""
    return _shapes(fit, is_local=True)


def shapes_searched(fit: Fit) -> float:
    """Return about how many clearly different shapes, like the one found, the search could try."""
    return _shapes(fit, is_local=_turns(fit) or _jumps(fit.equations[0].expression))


def _shapes(fit: Fit, *, is_local: bool) -> float:
    equation, predictors = fit.equations[0], fit.sample.predictors
    free = frozenset(fit.covariance.names)
    phases, components = _searched_parts(equation.expression, free)
    places = min(fit.sample.size, int(np.prod([float(len(np.unique(x))) for x in predictors])))
    each = _SHAPES_OF_A_PEAK * places if is_local else _SHAPES_OF_A_STEP * log(places)
    shapes = max(each, 1.0) ** components
    for phase in phases:
        # Unevenly spaced points also resolve waves that are shorter than their mean spacing.
        half_cycles = float(np.ptp(evaluate(Equation(phase, equation.values), predictors))) / pi
        shapes *= _SHAPES_OF_A_WAVE * max(places, 2 * half_cycles)
    return shapes


@lru_cache(maxsize=64)
def _searched_parts(
    expression: Expression, free: frozenset[str]
) -> tuple[tuple[Expression, ...], int]:
    """Return the phase of each wave with a free frequency, and how many other terms bend."""
    phases: dict[str, Expression] = {}
    components = 0
    for term, _ in terms(expression):
        waves = {
            name: node.argument
            for node in nodes(term)
            if isinstance(node, Call) and node.function in ("sin", "cos", "tan")
            for index in variables(node.argument)
            for name in free.intersection(symbols(derivative(node.argument, Variable(index))))
        }
        phases |= waves
        if not waves and variables(term) and linear_parts(term) is None:
            components += 1
    return tuple(phases.values()), components


def _jumps(expression: Expression) -> bool:
    """Return whether the formula can jump at a place that a parameter sets."""
    calls = (node for node in nodes(expression) if isinstance(node, Call))
    return any(call.function in ("step", "sign") and symbols(call) for call in calls)


def _turns(fit: Fit) -> bool:
    """Return whether the fitted curve has a peak or a dip between the ends of the data."""
    is_at_end = np.any([(x == x.min()) | (x == x.max()) for x in fit.sample.predictors], axis=0)
    return bool(np.ptp(fit.fitted) > np.ptp(fit.fitted[is_at_end]) * 1.01)
