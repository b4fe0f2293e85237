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


def blocks(count: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Cut rows into runs whose temporaries stay in the processor's cache."""
    return (slice(start, start + size) for start in range(0, count, size))
