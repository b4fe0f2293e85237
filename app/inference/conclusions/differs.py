"""Test whether groups' estimates differ, when each group has errors of its own.

The usual F statistic is kept, since weights from many rough variances would raise false alarms.
It is divided by its mean under the groups' own errors, and both of its degrees of freedom are
Satterthwaite's. That is Brown and Forsythe's test, with Mehrotra's correction, for any estimates.
For one parameter of two groups it is Welch's t test.
"""

from dataclasses import dataclass
from math import nan

import numpy as np

from ...arrays import Floats
from ...fitting.nested import FTest


@dataclass(frozen=True)
class GroupEstimates:
    """The same few estimates from each group. The first axis of every array is the group."""

    values: Floats
    usual_errors: Floats
    """A factor of the covariance that weights each group, with a column for each estimate."""
    own_errors: Floats
    """A factor of the covariance that each group really has."""
    shared_errors: Floats
    """How each error of the shared parameters, which is common to all groups, moves them."""
    degrees_of_freedom: Floats
    """The degrees of freedom of each group's own errors."""


@np.errstate(all="ignore")
def corrected_test(groups: GroupEstimates, usual: FTest | None = None) -> FTest:
    """Return the test that all groups have the same values.

    Given the `usual` test of deviances, it is that one corrected, which suits a curve better than
    a Wald test does.
    """
    count, width = groups.values.shape
    roots = np.asarray(np.linalg.qr(groups.usual_errors, "r"))
    if not ((roots.diagonal(0, 1, 2) != 0).all() and np.isfinite(groups.own_errors).all()):
        return FTest(nan, (count - 1) * width, 0, nan)
    whiteners = np.linalg.inv(roots.mT)
    gaps = np.matvec(whiteners, groups.values - groups.values[0]).ravel()

    # Fit common values to the groups' estimates. A shared error is a further unknown, which is
    # itself observed as 0 with a variance of 1.
    common = groups.shared_errors.shape[1]
    design = np.concatenate([whiteners, whiteners @ groups.shared_errors.mT], axis=2)
    design = np.vstack([design.reshape(count * width, -1), np.eye(common, width + common, width)])
    basis = np.linalg.qr(design).Q
    gaps = np.append(gaps, np.zeros(common))
    misses = gaps - basis @ (gaps @ basis)

    # The mean and the variance of the squared misses, under each group's own covariance.
    errors = groups.own_errors @ whiteners.mT
    covariances = errors.mT @ errors
    parts, of_shared = basis[: count * width].reshape(count, width, -1), basis[count * width :]
    explained = parts.mT @ covariances @ parts
    means = covariances.trace(0, 1, 2) - explained.trace(0, 1, 2)
    mean = means.sum() + common - np.square(of_shared).sum()
    half_variance = (
        np.square(covariances).sum()
        - 2 * np.square(covariances @ parts).sum()
        + common
        - 2 * np.square(of_shared).sum()
        + np.square(explained.sum(axis=0) + of_shared.T @ of_shared).sum()
    )
    df1 = float(np.round(mean**2 / half_variance, 9))
    df2 = float(mean**2 / (means**2 / groups.degrees_of_freedom).sum())
    f = float((usual.f * (count - 1) * width if usual else misses @ misses) / mean)
    return FTest.of(f, df1, df2) if df1 > 0 else FTest(nan, (count - 1) * width, 0, nan)
