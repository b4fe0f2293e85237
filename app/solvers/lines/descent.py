"""The nearest minimum of a function of one variable, from its derivative."""

from collections.abc import Callable

import scipy

_MOST_DOUBLINGS = 64
"""After this many, a step is beyond the digits of where it started."""


def descend(
    derivative: Callable[[float], float], start: float, step: float, tolerance: float = 1e-15
) -> float:
    """Return where the derivative is 0, after walking downhill in doubling steps to bracket it."""
    near, stride = start, -step if derivative(start) > 0 else step
    for _ in range(_MOST_DOUBLINGS):
        if stride * derivative(far := near + stride) >= 0:
            # SciPy loads `optimize` at its first use, which spares other processes its memory.
            return float(
                scipy.optimize.brentq(derivative, near, far, xtol=1e-18, rtol=tolerance, disp=False)
            )
        near, stride = far, 2 * stride
    return near
