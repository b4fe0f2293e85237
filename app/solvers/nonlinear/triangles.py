"""Many small least-squares problems at once.

Each is kept as the triangle R of the QR decomposition of [columns, residuals]. It holds all that
the rows say, in (p + 1)² numbers, without squaring the condition number as normal equations do.
"""

from functools import cache

import numpy as np

from ...arrays import Floats, Mask

DEPENDENT = 1e-13
"""A column with less than this share of its length clear of the others adds only rounding."""
_TINY = 1e-300


def triangulate(columns: Floats) -> Floats:
    """From (problems, columns, rows), with no fewer rows than columns."""
    width = columns.shape[1]
    packed = np.linalg.qr(columns.mT, mode="raw")[0]
    triangles: Floats = packed[:, :, :width].mT * _upper(width)
    return triangles


def squared_lengths(vectors: Floats) -> Floats:
    """Along the last axis. What is undefined counts as infinitely long."""
    lengths: Floats = np.fmin(np.vecdot(vectors, vectors), np.inf)
    return lengths


def column_sizes(matrices: Floats) -> Floats:
    sizes: Floats = np.abs(matrices).max(axis=-2, initial=_TINY)
    return sizes


def dependent(triangles: Floats) -> Mask:
    """The columns that those before them already span."""
    columns = triangles[:, :, :-1]
    return np.abs(columns.diagonal(0, 1, 2)) < DEPENDENT * column_sizes(columns)


def restrained(
    triangles: Floats, held: Mask, damping: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """Triangles that can be solved, and the size that each column was divided by.

    Held columns are taken out, and `damping` resists a step along the rest.
    """
    count, width, _ = triangles.shape
    sizes = column_sizes(triangles)
    sizes[:, -1] = 1
    stacked = np.zeros((count, width, 2 * width))
    np.divide(triangles.mT, sizes[:, :, None], out=stacked[:, :, :width])
    stacked[:, :-1][held] = 0
    second_diagonal = stacked.reshape(count, 2 * width * width)[:, width :: 2 * width + 1]
    second_diagonal[:, :-1] = damping / sizes[:, :-1] + held + DEPENDENT**2
    return triangulate(stacked), sizes[:, :-1]


def solve(
    triangles: Floats, held: Mask | None = None, damping: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """The least-squares step for each problem, and the fall in SSE that it promises.

    Unless told which columns to hold, it holds the dependent ones.
    """
    if triangles.shape[1] == 2:  # one column, as in most built-in curves: spare LAPACK's overhead
        slope, residual = triangles[:, 0, :1], triangles[:, 0, 1:]
        is_out = (slope == 0) if held is None else held | (slope == 0)
        share = np.where(is_out, 0, 1 / (1 + (damping / slope) ** 2))
        return np.where(is_out, 0, share * residual / slope), (share * residual**2)[:, 0]
    solvable, sizes = restrained(triangles, dependent(triangles) if held is None else held, damping)
    explained = solvable[:, :-1, -1:]
    steps = np.linalg.solve(solvable[:, :-1, :-1], explained)[:, :, 0] / sizes
    return steps, squared_lengths(explained[:, :, 0])


@cache
def _upper(width: int) -> Floats:
    return np.triu(np.ones((width, width)))
