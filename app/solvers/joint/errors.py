"""The covariance of a joint fit of curves, as one small factor for each group."""

import numpy as np

from ...arrays import Floats, Mask
from ..nonlinear.triangles import DEPENDENT, column_sizes
from .descent import JointProblem


def joint_factors(
    problem: JointProblem, values: Floats, is_shared: Mask, held: Mask
) -> tuple[Floats, Mask]:
    """Each factor's first rows are the errors common to all groups, and the rest its own.

    Also gives the parameters that can change with no effect on the curves.
    """
    count, width = values.shape
    own, shared = np.flatnonzero(~is_shared), np.flatnonzero(is_shared)
    order, split = np.append(own, shared), len(own)
    ends = np.searchsorted(problem.owners, np.arange(count + 1))
    triangles = np.zeros((count, width, width))
    for group in range(count):
        slopes = problem.columns(values, slice(ends[group], ends[group + 1]))[:-1]
        triangle = np.linalg.qr((slopes * ~held[group][:, None])[order].T, mode="r")
        triangles[group, : len(triangle)] = triangle

    own_inverse, own_unknown = _inverses(triangles[:, :split, :split])
    follows = -own_inverse @ triangles[:, :split, split:]
    # A held or idle own parameter leaves its row to the shared ones.
    left = triangles[:, :, split:] + triangles[:, :, :split] @ follows
    stacked = np.linalg.qr(left.reshape(count * width, len(shared)), mode="r")
    common, shared_unknown = _inverses(stacked[None], column_sizes(triangles).max(axis=0)[split:])

    factors = np.zeros((count, width, width))
    factors[:, : len(shared), shared] = common.mT
    factors[:, : len(shared), own] = (follows @ common).mT
    factors[:, len(shared) :, own] = own_inverse.mT
    unknown = np.empty((count, width), bool)
    unknown[:, shared] = shared_unknown
    unknown[:, own] = own_unknown | (follows[:, :, shared_unknown[0]] != 0).any(axis=2)
    return factors, unknown & ~held


def _inverses(triangles: Floats, sizes: Floats | None = None) -> tuple[Floats, Mask]:
    """Pseudo-inverses, and the columns that take part in a direction with no effect."""
    sizes = column_sizes(triangles) if sizes is None else sizes[None]
    left, strengths, directions = np.linalg.svd(triangles / sizes[:, None])
    is_seen = strengths > 100 * DEPENDENT
    inverses = directions.mT * np.where(is_seen, 1 / strengths, 0)[:, None] @ left.mT
    is_idle = (np.abs(directions) * ~is_seen[:, :, None] > 1e-6).any(axis=1)
    return inverses / sizes[:, :, None], is_idle
