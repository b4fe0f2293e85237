"""Type II tests: does each term add anything to the model that lacks its interactions?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan, nan

import numpy as np
from scipy import linalg

from ..arrays import Floats
from ..fitting.fit import DevianceRises, Fit
from ..fitting.nested import FTest
from ..formula.evaluation import evaluate
from ..formula.expression import Equation
from .terms import Term


@dataclass(frozen=True)
class TermTest(FTest):
    """The test that all the coefficients of one term are 0."""

    term: str


def term_tests(
    terms: Sequence[Term], fit: Fit, about_means: bool, deviance_rises: DevianceRises | None
) -> tuple[TermTest, ...]:
    """Return a test of each term, from the covariance, so that it follows the chosen errors.

    Given `deviance_rises`, the tests are of the likelihood ratio.

    With `about_means`, a predictor that has a square is tested by its slope at its mean. Its
    coefficient is the slope at 0, which depends on where the scale happens to start.
    """
    names = fit.covariance.names
    factor = dict(zip(names, fit.covariance.parameter_factor.T, strict=True))
    values, tests = fit.values, []
    centred = [*_squared_terms(terms, fit)] if about_means else []
    for linear, square, mean in centred:
        values[linear] += 2 * mean * values[square]
        factor[linear] = factor[linear] + 2 * mean * factor[square]
    for term in terms:
        if own := [each.name for each in term.coefficients if each.name in factor]:
            larger = [other for other in terms if term.is_within(other)]
            given = [each.name for other in larger for each in other.coefficients]
            given = [name for name in given if name in factor]
            is_centred = any(linear == term.name for linear, _, _ in centred)
            statistic = nan
            if deviance_rises and not is_centred:
                without_both, without_given = deviance_rises([[*given, *own], given]).tolist()
                statistic = max(without_both - without_given, 0.0)
            if isnan(statistic):
                parts = _independent_parts(
                    np.array([values[name] for name in (*given, *own)]),
                    np.array([factor[name] for name in (*given, *own)]).T,
                    fit.covariance.scale,
                )[-len(own) :]
                statistic = float(parts @ parts)
            tests.append(_test(term.label, fit, statistic, len(own)))
    return tuple(tests)


def _squared_terms(terms: Sequence[Term], fit: Fit) -> Iterator[tuple[str, str, float]]:
    """Yield the names of each free coefficient and that of its square, with the term's mean."""
    free = {term.factors: term.name for term in terms if term.name in fit.covariance.names}
    for factors, name in free.items():
        (base, power), *others = factors
        if power == 1 and not others and (square := free.get(((base, 2),))):
            values = evaluate(Equation(base, {}), fit.sample.predictors)
            yield name, square, float(np.average(values, weights=fit.sample.weights))


def _test(label: str, fit: Fit, chi_squared: float, df1: int) -> TermTest:
    test = FTest.of(chi_squared / df1, df1, fit.covariance.distribution.degrees_of_freedom)
    return TermTest(test.f, df1, test.df2 and round(test.df2), test.p, label)


@np.errstate(all="ignore")
def _independent_parts(estimates: Floats, factor: Floats, scale: float) -> Floats:
    """Return each estimate in standard errors, given those before it."""
    sizes = np.abs(factor).max(axis=0)
    triangle = np.linalg.qr(np.nan_to_num(factor / sizes), mode="r")
    if not (scale > 0 and np.diag(triangle).all()):
        return np.full(len(estimates), nan)
    scaled = estimates / sizes / scale
    return np.asarray(linalg.solve_triangular(triangle, scaled, trans="T", check_finite=False))
