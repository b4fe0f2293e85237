"""The array types that pass between layers, and the few operations that all layers need."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Points = Sequence[Floats]
"""One array for each predictor, all of one length."""

BLOCK_ROWS = 8192
"""So many doubles take 64 kB, and a few such arrays fit in the processor's cache."""
TINY = 1e-300
"""This is added to a size that may be 0, so that it can be divided by."""
NORMAL_QUARTILE = 0.6745
"""The median size of normal scatter, in standard deviations."""


def blocks(count: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Return the slices that cut so many rows into runs of this size."""
    return (slice(start, start + size) for start in range(0, count, size))


def median_size(values: Floats) -> float:
    """Return the median of the absolute values, several times as quickly as NumPy on few rows."""
    middle = (len(values) - 1) // 2, len(values) // 2
    arranged = np.partition(np.abs(values), middle)
    return float(arranged[middle[0]] + arranged[middle[1]]) / 2
