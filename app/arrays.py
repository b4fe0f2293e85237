"""Names for the array types that pass between layers."""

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


def blocks(count: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Return the slices that cut so many rows into runs of this size."""
    return (slice(start, start + size) for start in range(0, count, size))
