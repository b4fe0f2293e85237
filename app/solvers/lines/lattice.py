"""A column as whole steps of its own resolution, so that ties are those of the typed decimals."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ..exact.decimals import as_integers
from ..exact.limbs import LIMB_BITS

Wholes = NDArray[Any]
"""Integers: the machine's where they fit, and Python's where they do not."""

_MOST_DIGITS = 100
"""The product of two such integers still converts to a double."""
_EXACT_IN_A_DOUBLE = 2**53
"""Every whole number below this is a double."""
_PROBE_ROWS = 1000
"""So many values show the step to which all were rounded."""


@dataclass(frozen=True)
class Lattice:
    """Each value is origin + resolution·steps."""

    origin: Fraction
    resolution: Fraction
    steps: Wholes
    span: int
    """The largest step. The least is 0."""

    @classmethod
    def of(cls, values: Floats) -> "Lattice":
        """Return the coarsest lattice that holds all these values."""
        column = as_integers(values, _MOST_DIGITS)
        limbs = column.limbs(slice(None))
        wholes = np.zeros(len(values), np.int64 if limbs.bound < _EXACT_IN_A_DOUBLE else object)
        for digits in limbs.digits[::-1]:
            wholes = (wholes << LIMB_BITS) + digits.astype(np.int64)
        least = int(wholes.min())
        stride = int(np.gcd.reduce(wholes - least)) or 1
        steps = (wholes - least) // stride
        span = int(steps.max())
        if span < _EXACT_IN_A_DOUBLE:
            steps = steps.astype(np.int64)
        return cls(least * column.unit, stride * column.unit, steps, span)


def rounding_step(x: Floats, y: Floats) -> float:
    """Return the step to which y seems to have been rounded."""
    levels = np.unique(y)
    if len(levels) < 3:
        # One gap may be no more than the distance to a wild point.
        return float(as_integers(levels, _MOST_DIGITS).unit)
    stride = 1 + len(y) // _PROBE_ROWS
    if 2 * len(levels) <= len(np.unique(x[::stride] + 1j * y[::stride])):
        # Levels that recur at many x are the steps, even if a transform has made them uneven.
        return float(np.diff(levels).min())
    return float(Lattice.of(levels[:_PROBE_ROWS]).resolution)
