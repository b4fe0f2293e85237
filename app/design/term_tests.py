"""Type II tests: does each term add anything to the model that lacks its interactions?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan

import numpy as np
from scipy import linalg, special

from ..fitting.fit import Fit
from .terms import Term


@dataclass(frozen=True)
class TermTest:
    term: str
    f: float
    """With absolute error bars, χ² over `df1`."""
    df1: int
    df2: float
    """Infinite with absolute error bars."""
    p: float


def term_tests(terms: Sequence[Term], fit: Fit) -> tuple[TermTest, ...]:
    """They are taken from the covariance, and so follow the chosen standard errors."""
    free = set(fit.covariance.names)
    tests = []
    for term in terms:
        if own := [each.name for each in term.coefficients if each.name in free]:
            larger = [other for other in terms if term.is_within(other)]
            given = [each.name for other in larger for each in other.coefficients]
            tests.append(_test(term.label, fit, own, [name for name in given if name in free]))
    return tuple(tests)


@np.errstate(all="ignore")
def _test(label: str, fit: Fit, own: list[str], given: list[str]) -> TermTest:
    covariance, values, names = fit.covariance, fit.values, given + own
    df1, df2 = len(own), covariance.distribution.degrees_of_freedom
    factor = covariance.parameter_factor[:, [*map(covariance.names.index, names)]]
    sizes = np.abs(factor).max(axis=0)
    if not (covariance.scale > 0 and np.isfinite(factor).all() and sizes.all()):
        return TermTest(label, nan, df1, df2, nan)
    # The triangle turns the estimates into independent parts, each given those before it.
    triangle = np.linalg.qr(factor / sizes, mode="r")
    if not np.diag(triangle).all():
        return TermTest(label, nan, df1, df2, nan)
    estimates = np.array([values[name] for name in names]) / sizes / covariance.scale
    parts = linalg.solve_triangular(triangle, estimates, trans="T", check_finite=False)[-df1:]
    f = float(parts @ parts) / df1
    p = special.chdtrc(df1, f * df1) if df2 == inf else special.fdtrc(df1, df2, f)
    return TermTest(label, f, df1, df2, float(p))
