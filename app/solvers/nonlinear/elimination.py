"""Fit away some columns of many small least-squares problems, however dependent they are."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask
from .r_factors import DEPENDENT, column_sizes

_INVOLVED = 1e-6
"""A parameter with less than this share in a direction of no effect is there by rounding alone."""


@dataclass(frozen=True)
class Elimination:
    """Every column of [Jacobian, residuals] regressed on the free columns, for each problem."""

    whiteners: Floats
    """The inverse of the free columns' factor, a row for each direction, the strongest first."""
    coefficients: Floats
    """A column for each one regressed. The last, of the residuals, is the Gauss-Newton step."""
    remainders: Floats
    """What the free columns leave of each column."""
    unidentifiable: Mask
    """The free parameters that can change with no effect on the fit."""


def eliminate(r_factors: Floats, held: Mask) -> Elimination:
    """Return the regression on the columns that are not `held`. Leading axes are the problems."""
    r_factors = np.where(np.isfinite(r_factors), r_factors, 0)
    is_free = ~held[..., None, :]
    columns = r_factors[..., :-1] * is_free
    sizes = column_sizes(columns)[..., None, :]
    images, strengths, directions = np.linalg.svd(columns / sizes, full_matrices=False)
    is_seen = strengths[..., None] > DEPENDENT
    whiteners = np.where(is_seen & is_free, directions / strengths[..., None] / sizes, 0)
    explained = is_seen * (images.mT @ r_factors)
    return Elimination(
        whiteners,
        whiteners.mT @ explained,
        r_factors - images @ explained,
        (np.abs(directions) * ~is_seen > _INVOLVED).any(axis=-2) & ~held,
    )
