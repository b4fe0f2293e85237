"""Solve many small least-squares problems at once.

Each is kept as the factor R of the QR decomposition of [columns, residuals]. It holds all that
the rows say, in (p + 1)² numbers, without squaring the condition number as normal equations do.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...arrays import TINY, Floats, Mask

DEPENDENT = 1e-13
"""A column with less than this share of its length clear of the others adds only rounding. Every
test of rank in the fitting of curves has this one cutoff."""
_INVOLVED = 1e-6
"""A parameter with less than this share in a direction of no effect is there by rounding alone."""


def factorize(columns: Floats) -> Floats:
    """Return the R factors of (problems, columns, rows), with no fewer rows than columns."""
    width = columns.shape[1]
    packed = np.linalg.qr(columns.mT, mode="raw")[0]
    r_factors: Floats = packed[:, :, :width].mT * _upper(width)
    return r_factors


@cache
def _upper(width: int) -> Floats:
    return np.triu(np.ones((width, width)))


def squared_lengths(vectors: Floats) -> Floats:
    """Return the squared lengths along the last axis. An undefined one is infinite."""
    lengths: Floats = np.fmin(np.vecdot(vectors, vectors), np.inf)
    return lengths


def column_sizes(matrices: Floats) -> Floats:
    """Return the sum of each column's magnitudes, which cannot overflow as squares would."""
    sizes: Floats = np.einsum("...ij->...j", np.abs(matrices)) + TINY
    return sizes


def dependent(r_factors: Floats) -> Mask:
    """Return which columns are spanned by those before them."""
    columns = r_factors[:, :, :-1]
    return np.abs(columns.diagonal(0, 1, 2)) < DEPENDENT * column_sizes(columns)


def regularized(
    r_factors: Floats, held: Mask, damping: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """Return R factors that can be solved, and the size that each column was divided by.

    Held columns are taken out, and `damping` resists a step along the rest.
    """
    count, width, _ = r_factors.shape
    sizes = column_sizes(r_factors)
    sizes[:, -1] = 1
    stacked = np.zeros((count, width, 2 * width))
    np.divide(r_factors.mT, sizes[:, :, None], out=stacked[:, :, :width])
    stacked[:, :-1][held] = 0
    second_diagonal = stacked.reshape(count, 2 * width * width)[:, width :: 2 * width + 1]
    second_diagonal[:, :-1] = damping / sizes[:, :-1] + held + DEPENDENT**2
    return factorize(stacked), sizes[:, :-1]


def solve(r_factors: Floats, held: Mask, damping: Floats | float = 0.0) -> tuple[Floats, Floats]:
    """Return the least-squares step for each problem, and the fall in SSE that it promises.

    Held columns take no step, and nor do dependent ones.
    """
    if r_factors.shape[1] == 2:  # One column, as in most built-in curves, needs no call of LAPACK.
        slope, residual = r_factors[:, 0, :1], r_factors[:, 0, 1:]
        is_out = held | (slope == 0)
        share = np.where(is_out, 0, 1 / (1 + (damping / slope) ** 2))
        return np.where(is_out, 0, share * residual / slope), (share * residual**2)[:, 0]
    solvable, sizes = regularized(r_factors, held, damping)
    is_dependent = np.abs(solvable.diagonal(0, 1, 2)[:, :-1]) < DEPENDENT
    if is_dependent.any():
        solvable, sizes = regularized(r_factors, held | is_dependent, damping)
    explained = solvable[:, :-1, -1:]
    steps = np.linalg.solve(solvable[:, :-1, :-1], explained)[:, :, 0] / sizes
    return steps, squared_lengths(explained[:, :, 0])


def solve_within(
    r_factors: Floats, low: Floats, high: Floats, held: Mask, damping: Floats | float = 0.0
) -> tuple[Floats, Floats, Mask]:
    """Return what `solve` does with each step from `low` to `high`, and which those limits pin."""
    steps, promised = solve(r_factors, held, damping)
    pinned = (steps < low) | (steps > high)
    if pinned.any():
        some = np.flatnonzero(pinned.any(axis=1))
        resistance = damping[some] if isinstance(damping, np.ndarray) else damping
        steps[some], promised[some], pinned[some] = _pivoted(
            r_factors[some], steps[some], low[some], high[some], held[some], resistance
        )
    return steps, promised, pinned


def _pivoted(
    r_factors: Floats, steps: Floats, low: Floats, high: Floats, held: Mask, damping: Floats | float
) -> tuple[Floats, Floats, Mask]:
    """Pin the steps that pass a limit, and free those that pull away from one, until none do."""
    columns, residuals = r_factors[:, :, :-1], r_factors[:, :, -1]
    pinned = (steps < low) | (steps > high)
    rest = r_factors.copy()
    for turn in range(4 * r_factors.shape[1]):
        limits = np.where(pinned, np.minimum(np.maximum(steps, low), high), 0)
        rest[:, :, -1] = residuals - np.matvec(columns, limits)
        steps = limits + solve(rest, held | pinned, damping)[0]
        change = np.matvec(columns, steps)
        pull = np.vecmat(residuals - change, columns) - damping**2 * steps
        pulls_away = np.where(steps == low, pull > 0, pull < 0)
        wrong = np.where(pinned, pulls_away, (steps < low) | (steps > high))
        if not wrong.any():
            break
        # Changing all at once is quick but can cycle. One at a time cannot (Murty's rule).
        pinned = pinned ^ (wrong if turn < 2 else wrong & (wrong.cumsum(axis=1) == 1))
    promised = np.vecdot(change, 2 * residuals - change) - squared_lengths(damping * steps)
    return np.minimum(np.maximum(steps, low), high), promised, pinned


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
    """Return the regression on the columns that are not `held`, however dependent they are."""
    r_factors = np.where(np.isfinite(r_factors), r_factors, 0)
    is_free = ~held[..., None, :]
    columns = r_factors[..., :-1] * is_free
    sizes = column_sizes(columns)[..., None, :]
    images, strengths, directions = np.linalg.svd(columns / sizes, full_matrices=False)
    is_seen = strengths[..., None] > DEPENDENT
    whiteners = np.where(is_seen & is_free, directions / strengths[..., None] / sizes, 0)
    explained = is_seen * (images.mT @ r_factors)
    unidentifiable = (np.abs(directions) * ~is_seen > _INVOLVED).any(axis=-2) & ~held
    remainders = r_factors - images @ explained
    return Elimination(whiteners, whiteners.mT @ explained, remainders, unidentifiable)


def eliminate_in_all(r_factors: Floats, held: Mask) -> tuple[Elimination, Floats]:
    """Return each group's elimination, and the R factor of what is left of all groups together.

    Arrays are by problem and then by group.
    """
    elimination = eliminate(r_factors, held)
    is_absorbed = column_sizes(elimination.remainders) < DEPENDENT * column_sizes(r_factors)
    remainders = elimination.remainders * ~is_absorbed[..., None, :]
    return elimination, factorize(remainders.reshape(len(r_factors), -1, r_factors.shape[-1]).mT)
