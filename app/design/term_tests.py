"""Type II tests: does each term add anything to the model that lacks its interactions?"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan

import numpy as np
from scipy import linalg, special

from ..arrays import Floats
from ..fitting.fit import Fit
from ..fitting.nested import FTest
from .terms import Term


@dataclass(frozen=True)
class TermTest(FTest):
    term: str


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


def _test(label: str, fit: Fit, own: list[str], given: list[str]) -> TermTest:
    df1, df2 = len(own), fit.covariance.distribution.degrees_of_freedom
    parts = _independent_parts(fit, given + own)[-df1:]
    f = float(parts @ parts) / df1
    if df2 == inf:
        return TermTest(f, df1, None, float(special.chdtrc(df1, f * df1)), label)
    return TermTest(f, df1, round(df2), float(special.fdtrc(df1, df2, f)), label)


@np.errstate(all="ignore")
def _independent_parts(fit: Fit, names: list[str]) -> Floats:
    """Each estimate in standard errors, given those before it."""
    covariance, values = fit.covariance, fit.values
    factor = covariance.parameter_factor[:, [*map(covariance.names.index, names)]]
    sizes = np.abs(factor).max(axis=0)
    triangle = np.linalg.qr(np.nan_to_num(factor / sizes), mode="r")
    if not (covariance.scale > 0 and np.diag(triangle).all()):
        return np.full(len(names), nan)
    estimates = np.array([values[name] for name in names]) / sizes / covariance.scale
    return np.asarray(linalg.solve_triangular(triangle, estimates, trans="T", check_finite=False))
