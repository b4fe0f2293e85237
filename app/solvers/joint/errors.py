"""The covariance of a joint fit of curves, as one small factor for each group."""

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.covariance import Distribution
from ...fitting.fit import Estimate
from ..nonlinear.triangles import DEPENDENT, column_sizes, triangulate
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

    # A group that has run away may have slopes beyond the range of doubles.
    sizes = column_sizes(np.nan_to_num(triangles, posinf=0, neginf=0))
    sizes[:, split:] = sizes[:, split:].max(axis=0, initial=0)
    triangles = np.nan_to_num(triangles / sizes[:, None], posinf=0, neginf=0)

    own_inverse, own_unknown = _inverses(triangles[:, :split, :split])
    follows = -own_inverse @ triangles[:, :split, split:]
    # A held or idle own parameter leaves its row to the shared ones.
    left = triangles[:, :, split:] + triangles[:, :, :split] @ follows
    stacked = triangulate(left.reshape(1, count * width, len(shared)).mT)
    common, shared_unknown = _inverses(stacked)

    factors = np.zeros((count, width, width))
    factors[:, : len(shared), shared] = common.mT
    factors[:, : len(shared), own] = (follows @ common).mT
    factors[:, len(shared) :, own] = own_inverse.mT
    factors[:, :, order] /= sizes[:, None]
    unknown = np.empty((count, width), bool)
    unknown[:, shared] = shared_unknown
    unknown[:, own] = own_unknown | (follows[:, :, shared_unknown[0]] != 0).any(axis=2)
    return factors, unknown & ~held


def _inverses(triangles: Floats) -> tuple[Floats, Mask]:
    """Pseudo-inverses, and the columns that take part in a direction with no effect."""
    left, strengths, directions = np.linalg.svd(triangles)
    is_seen = strengths > 100 * DEPENDENT
    inverses = directions.mT * np.where(is_seen, 1 / strengths, 0)[:, None] @ left.mT
    is_idle = (np.abs(directions) * ~is_seen[:, :, None] > 1e-6).any(axis=1)
    return inverses, is_idle


def on_log_scale(estimate: Estimate, distribution: Distribution) -> Estimate:
    """With the interval of its logarithm, which never reaches zero."""
    reach = distribution.critical_value * estimate.standard_error / estimate.value
    low, high = (estimate.value * np.exp([-reach, reach])).tolist()
    return Estimate(estimate.name, estimate.value, estimate.standard_error, low, high)
