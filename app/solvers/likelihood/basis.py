"""A model's terms as orthonormal columns, so that neither units nor origins cost any digits."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ...arrays import Floats, Points, blocks
from ...formula.evaluation import value_of
from ...formula.expression import Expression

_LEAST_OWN_SHARE = 1e-13
"""The share of a term's squares that the earlier terms must leave. Less may be only rounding."""


class DependentTermsError(ValueError):
    """Some term can be worked out from the others."""


@dataclass(frozen=True)
class Basis:
    """The linear predictor is `coefficients @ columns(points) + offsets(points)`."""

    terms: Mapping[str, Expression]
    """What each parameter multiplies, with the intercept first."""
    fixed: Mapping[str, float]
    centres: Floats
    """What is subtracted from each free term."""
    whitener: Floats
    """This matrix makes the centred terms orthogonal, with a mean square of 1."""

    @classmethod
    def of(
        cls, terms: Mapping[str, Expression], fixed: Mapping[str, float], points: Points
    ) -> tuple["Basis", Floats]:
        """Return the basis for these rows, and its columns there."""
        columns = _evaluated([terms[name] for name in terms if name not in fixed], points)
        centres = np.zeros(len(columns))
        if next(iter(terms)) not in fixed:
            centres[1:] = columns[1:].mean(axis=1)
            columns -= centres[:, None]
        whitener = _whitener(columns)
        for block in blocks(columns.shape[1]):
            columns[:, block] = whitener @ columns[:, block]
        return cls(terms, fixed, centres, whitener), columns

    @property
    def names(self) -> tuple[str, ...]:
        """Return the names of the free parameters."""
        return tuple(name for name in self.terms if name not in self.fixed)

    @property
    def to_parameters(self) -> Floats:
        """Return the matrix that turns coefficients of the columns into the free parameters."""
        matrix = self.whitener.T.copy()
        matrix[0] -= self.centres @ matrix
        return matrix

    def columns(self, points: Points) -> Floats:
        """Return the orthonormal columns at each point, a row for each."""
        terms = _evaluated([self.terms[name] for name in self.names], points)
        return self.whitener @ (terms - self.centres[:, None])

    def offsets(self, points: Points) -> Floats | None:
        """Return the part of the linear predictor that the fixed parameters give, if any does."""
        known = {name: value for name, value in self.fixed.items() if name in self.terms}
        if not any(known.values()):
            return None
        terms = _evaluated([self.terms[name] for name in known], points)
        return np.asarray([*known.values()] @ terms)


@np.errstate(all="ignore")
def _evaluated(terms: list[Expression], points: Points) -> Floats:
    columns = np.empty((len(terms), len(points[0])))
    for column, term in zip(columns, terms, strict=True):
        column[:] = value_of(term, {}, points)
    return columns


def _whitener(columns: Floats) -> Floats:
    products = columns @ columns.T / columns.shape[1]
    sizes = np.sqrt(products.diagonal())
    if not np.isfinite(products).all():
        raise OverflowError
    if not sizes.all():
        raise DependentTermsError
    try:
        root = np.linalg.cholesky(products / np.outer(sizes, sizes))
    except np.linalg.LinAlgError:
        raise DependentTermsError from None
    if root.diagonal().min() ** 2 < _LEAST_OWN_SHARE:
        raise DependentTermsError
    return np.asarray(linalg.solve_triangular(root, np.diag(1 / sizes), lower=True))
